"""Taking out of the records the words that must not stay."""

from git_alltoone.formats.secrets import mask
from git_alltoone.model.changes import REMOVED
from git_alltoone.model.records import FORGOTTEN, STATE, TEXT, short_hash
from git_alltoone.rules.fate import Fates
from git_alltoone.rules.recorder import Recorder


def scrub(recorder: Recorder) -> None:
    """Of the items that it touched. One that is forgotten before any commit has it leaves no record at all."""
    uncommitted = {key for c in recorder.made if c.trace and not c.is_committed for key in c.trace.keys}
    for key in recorder.touched:
        if key in uncommitted:
            recorder.fates.drop(key)
        else:
            _scrub(recorder.fates, key)


def _scrub(fates: Fates, key: str) -> None:
    """A forgotten lesson leaves only a hash, and so does a secret once its item has no more use for it."""
    if not (fate := fates.of(key)):
        return
    is_forgotten = any(closing.writes[STATE] == REMOVED for closing in fate.closings)
    for record in fates.stored(key):
        if is_forgotten:
            writes = {name: value for name, value in record.writes.items() if name in (STATE, FORGOTTEN)}
        else:
            past = [
                name for name in record.writes if not fate.is_open or record not in fate.heads.get(name, ())
            ]
            writes = record.writes | {name: mask(record.writes[name]) for name in past}
        if TEXT in record.writes and record._replace(writes=writes).wording != record.wording:
            writes[FORGOTTEN] = short_hash(record.wording.key)
        if writes != record.writes:
            fates.rewrite(record._replace(writes=writes))
