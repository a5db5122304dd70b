"""The changes that wait in context/changes/, in their order."""

from collections.abc import Sequence
from functools import lru_cache

from git_alltoone.formats import ledger
from git_alltoone.formats.change_file import Entry, EntryIds, order_of, read_entries, write_entry
from git_alltoone.formats.notes import private_lines
from git_alltoone.formats.records import read_records
from git_alltoone.formats.secrets import HOW_TO_ALLOW, find_secrets
from git_alltoone.formats.text import decode_merged
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import PRIVATE_NOTE, SECRET
from git_alltoone.model.names import Files
from git_alltoone.model.notes import PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.rules.succession import Succession


class Queue(NamedTuple):
    entries: list[Entry]  # Those that were never gathered.
    paths: list[str]  # Of the files that could be read. One that came back may have nothing new.
    skipped: list[Unreadable]
    ledger: str


def read_queue(files: Files) -> Queue:
    text = files.get(names.LEDGER, b"").decode(errors="replace")
    queue, known = Queue([], [], [], text), ledger.gathered_ids(text)
    for path in sorted(filter(names.is_change, files), key=lambda path: (order_of(path) or 0, path)):
        try:
            queue.entries.extend(entry for entry in _sound(path, files[path]) if entry.id not in known)
            queue.paths.append(path)
        except Unreadable as error:
            queue.skipped.append(error)
    return queue


def with_changes(queue: Queue, path: str, text: str, changes: Sequence[Change], lang: str) -> str:
    """The text of the file that comes last in the queue, with these changes at its end."""
    succession = Succession(queue.ledger, [*changes, *(entry.change for entry in queue.entries)])
    for entry in queue.entries:
        succession.take(entry)
    ids, parts = EntryIds(path), [text]
    for record in read_records(text):
        ids.next(record)
    for change in changes:
        entry = Entry(change, succession.seen_by(change))
        parts.append(write_entry(entry, lang))
        succession.take(entry._replace(id=ids.next(read_records(parts[-1])[0])))
    return "".join(parts)


@lru_cache(10_000)  # A walk through history meets each file many times.
def _sound(path: str, data: bytes) -> list[Entry]:
    text = decode_merged(path, data)
    # One that only its place gives away may have been committed long ago. The gate tells that from a new one.
    for secret in (secret for secret in find_secrets(text) if secret.has_known_shape):
        fix = f"take it out of {path} and say where it is kept, or, {HOW_TO_ALLOW}"
        raise Unreadable(path, f"line {secret.line} holds a secret ({secret.shape})", SECRET, fix)
    entries = read_entries(path, text)
    if any(_is_private(entry.change) for entry in entries):
        fix = "take it out, and keep it with: git alltoone remember TEXT --scope private"
        raise Unreadable(path, "holds a private note", PRIVATE_NOTE, fix)
    return entries


def _is_private(change: Change) -> bool:
    return change.note.scope == PRIVATE if change.note else bool(private_lines(change.item.detail))
