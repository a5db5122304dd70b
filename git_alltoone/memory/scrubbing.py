"""Taking out of the records the words that must not stay."""

from collections.abc import Callable

from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.record_file import record_file
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model import names
from git_alltoone.model.changes import REMOVED
from git_alltoone.model.fields import FIELDS
from git_alltoone.model.items import LESSON, Item
from git_alltoone.model.names import Files
from git_alltoone.model.records import FORGOTTEN, RANK, STATE, TEXT, Record, is_adopted, short_hash
from git_alltoone.records.fate import Fates
from git_alltoone.records.record_set import Records
from git_alltoone.text.secrets import mask

_LEFT_OF_IT = (STATE, FORGOTTEN, RANK, "since", "pinned")  # Of a forgotten lesson, in case of a revert.
_FREE_TEXT = ("detail", "cause", "fix", "progress", "outcome", *(row.name for row in FIELDS if row.kind))


def scrub(recorder: Recorder) -> None:
    """Of the items that it touched. One that is forgotten before any commit leaves no record at all."""
    uncommitted = {key for c in recorder.made if c.trace and not c.is_committed for key in c.trace.keys}
    for key in recorder.touched:
        if key in uncommitted:
            recorder.fates.drop(key)
        else:
            _scrub(recorder.fates, key)


def forgotten_with_words(fates: Fates, details: DetailsFile) -> dict[str, Item]:
    """By key, the forgotten lessons to which a merge has brought another clone's writes."""
    keys = (key for r in fates.records.values() if r.writes.get(STATE) == REMOVED for key in r.keys)
    return {
        key: Item(LESSON, "")
        for key in keys
        if details.with_key(key) or any(record.writes.keys() - _LEFT_OF_IT for record in fates.stored(key))
    }


def _scrub(fates: Fates, key: str) -> None:
    """A forgotten lesson leaves only a hash, and so does a secret once its item has no more use for it."""
    if not (fate := fates.of(key)):
        return
    is_forgotten = any(closing.writes[STATE] == REMOVED for closing in fate.closings)
    for record in fates.stored(key):
        if is_forgotten:
            writes = {name: value for name, value in record.writes.items() if name in _LEFT_OF_IT}
        else:
            past = [
                name for name in record.writes if not fate.is_open or record not in fate.heads.get(name, ())
            ]
            writes = record.writes | {name: mask(record.writes[name]) for name in past}
        if TEXT in record.writes and record._replace(writes=writes).wording != record.wording:
            writes[FORGOTTEN] = short_hash(record.wording.key)
        if writes != record.writes:
            fates.rewrite(record._replace(writes=writes))


def forget_replaced(fates: Fates, records: Records, committed: Callable[[], Files]) -> None:
    """A value that is replaced before any commit has it must reach none. It may be a password."""
    new = [
        record
        for tag, record in fates.records.items()
        if record.saw and record.keys and tag not in records.file.tags
    ]
    pairs = [(record, old) for record in new for old in map(fates.records.get, record.saw) if old]
    if not (pairs := [(record, old) for record, old in pairs if _values(record) & _values(old)]):
        return
    known = record_file(committed().get(names.RECORDS, b"").decode(errors="replace")).tags
    for record, old in pairs:
        if old.tag not in known and not is_adopted(old.tag) and record.keys == (old.keys or (old.tag,)):
            old = fates.records[old.tag]
            fates.rewrite(old._replace(writes=old.writes | dict.fromkeys(_values(record) & _values(old), "")))


def _values(record: Record) -> set[str]:
    """The fields that hold free text, and of which the archive keeps no old version."""
    return {name for name in record.writes if name.partition(" ")[0] in _FREE_TEXT}
