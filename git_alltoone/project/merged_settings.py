"""config.json as the records have it, where a merge has brought an old value back."""

from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.record_file import SETTING_LINE, has_seal
from git_alltoone.model import names
from git_alltoone.model.names import Files


def with_recorded_settings(files: Files) -> dict[str, bytes]:
    """The files that change. Only a merge, which leaves no seal, can make any."""
    config, records = files.get(names.CONFIG, b""), files.get(names.RECORDS, b"")
    if has_seal(records) or f"\n{SETTING_LINE}".encode() not in records:
        return {}
    from git_alltoone.memory.apply_to_text import apply_to_text
    from git_alltoone.records.settings import overruled, relisted

    text = records.decode(errors="replace")
    if not (changes := overruled(config, text)):
        return {}
    new = apply_to_text(names.CONFIG, decode_merged(names.CONFIG, config), changes).encode()
    return {names.CONFIG: new, names.RECORDS: relisted(text, changes).encode()} if new != config else {}
