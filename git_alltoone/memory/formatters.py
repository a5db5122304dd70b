"""Memory as it was written, whatever a Markdown formatter has done to its files since."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from git_alltoone.formats import vocabulary
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.names import Files


def looks_formatted(files: Files) -> bool:
    """We write no blank line between a heading of the handoff and its text, and formatters always do."""
    if re.search(rb"\n# .*\n\r?\n[^#\r\n]", files.get(names.HANDOFF, b"")):
        return True
    texts = [data for name, data in files.items() if name.endswith(".md")]
    return any(mark[:1] in data and mark in data for data in texts for mark in (b"\\_", b"\\*", b"**"))


def as_written(files: Files, earlier: Mapping[str, list[str]]) -> dict[str, bytes]:
    """`earlier` has, for each file, texts that hold entries as they were once spelt."""
    from git_alltoone.formats import formatters  # Most projects never need it.

    result, archive = dict(files), ""
    # The archive comes first, since it says which new spellings were rewordings that somebody meant.
    for name in sorted(files.keys() & earlier.keys(), key=lambda name: name != names.ARCHIVE):
        if name.endswith(".md") and files[name].decode(errors="ignore").encode() == files[name]:
            text = files[name].decode()
            spellings = formatters.plainest([text, *earlier[name]])
            text = formatters.respelled(text, spellings, partial(_is_successor, archive))
            archive = text.replace("\r\n", "\n") if name == names.ARCHIVE else archive
            result[name] = text.encode()
    with suppress(Unreadable):
        result[names.HANDOFF] = parse_files(result).texts[names.HANDOFF].encode()
    return result


def spelt_alike(one: Files, other: Files) -> tuple[Files, Files]:
    """Two states of memory, with no difference left that is only a formatter's."""
    if not (looks_formatted(one) or looks_formatted(other)):
        return one, other
    changed = [name for name in one.keys() & other.keys() if one[name] != other[name]]
    texts = {name: [side[name].decode(errors="replace") for side in (one, other)] for name in changed}
    return as_written(one, texts), as_written(other, texts)


def _is_successor(archive: str, entry: str) -> bool:
    return any(f"- {label}: {entry}\n" in archive for label in vocabulary.spellings("fields", "successor"))
