"""The changes that wait in context/changes/, in their order, and what reverts have done to gathered ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from git_alltoone.formats.change_file import Entry, first_line, order_of, read_entries
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.notes import private_lines
from git_alltoone.formats.record_file import record_file
from git_alltoone.locale import _
from git_alltoone.memory.migration import gathered_before
from git_alltoone.memory.undo import way_back
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, REMOVED, RESTORED, REVERTED, SESSION, Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import PRIVATE_NOTE, SECRET
from git_alltoone.model.items import LESSON
from git_alltoone.model.names import Files
from git_alltoone.model.notes import PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import CHANGE, NOTE_ID, STATE, Trace, short_hash, undo_key
from git_alltoone.records.fate import Fates
from git_alltoone.records.new_record import record_of
from git_alltoone.records.record_set import Records
from git_alltoone.text.likeness import is_alike
from git_alltoone.text.secrets import HOW_TO_ALLOW, find_secrets

# A commit that reverts others, whether their changes are undone after it, and the files that hold those.
Revert = tuple[str, bool, dict[str, str]]


class Pending(NamedTuple):
    entries: list[Entry]  # Those that were never gathered.
    paths: list[str]  # Of the files that could be read. One that came back may have nothing new.
    skipped: list[Unreadable]
    records: str
    ledger: str


def read_pending(files: Files, reverts: Sequence[Revert] = ()) -> Pending:
    """`reverts` are oldest first."""
    records, ledger = (
        files.get(name, b"").decode(errors="replace") for name in (names.RECORDS, names.LEDGER)
    )
    pending, found = Pending([], [], [], records, ledger), list[Entry]()
    for path in sorted(filter(names.is_change, files), key=lambda path: (order_of(path) or 0, path)):
        try:
            found += _sound(path, files[path])
            pending.paths.append(path)
        except Unreadable as error:
            pending.skipped.append(error)
    known = record_file(records).tags | gathered_before(ledger) if found or reverts else set()
    back = [entry for entry in found if entry.id in known]
    if back or reverts:
        fates = Records(records).fates
        pending.entries.extend(_undoings(fates, known, reverts, back))
        pending.entries.extend(_corrections(fates, back))
    pending.entries.extend(entry for entry in found if entry.id not in known)
    return pending


def _corrections(fates: "Fates", back: list[Entry]) -> Iterator[Entry]:
    """Made in review, of a change that a stacked branch has landed first. A note replaces the old one."""
    for entry in back:
        if entry.change.trace and fates.is_news(record_of(entry.change, entry.change.trace)):
            old = fates.records[entry.id].writes.get(NOTE_ID, "") if entry.id in fates.records else ""
            yield entry._replace(change=entry.change._replace(successor=old)) if old else entry


def _undoings(
    fates: "Fates", known: set[str], reverts: Sequence[Revert], back: list[Entry]
) -> Iterator[Entry]:
    """The last word on each gathered change counts. A file that is there again has landed again,
    unless history has a revert of it that no landing followed.
    """
    last: dict[str, tuple[Entry, str, bool]] = {}
    for commit, is_undone, files in reverts:
        for entry in read_pending({path: text.encode() for path, text in files.items()}).entries:
            last[entry.id] = entry, short_hash(commit, entry.id), is_undone
    back = [entry for entry in back if entry.id not in last or not last[entry.id][2]]
    last = {tag: verdict for tag, verdict in last.items() if tag in known and verdict[1] not in known}
    last |= {entry.id: (entry, "", False) for entry in back}
    verdicts = sorted(last.values(), key=lambda verdict: verdict[0].order)
    # What is undone goes last first: a task that was added and closed is reopened, and then dropped.
    for entry, tag, is_undone in [v for v in reversed(verdicts) if v[2]] + [v for v in verdicts if not v[2]]:
        if is_undone == fates.is_undone(entry.id):
            continue
        saw = tuple(record.tag for record in fates.stored(undo_key(entry.id)))
        trace = Trace(tag or short_hash(entry.id, *saw), (undo_key(entry.id),), saw)
        did = REVERTED if is_undone else RESTORED
        yield Entry(Change(entry.change.item, did, trace=trace), id=trace.tag)
        record = fates.records.get(entry.id)
        if record and (record.kind, record.writes.get(STATE)) == (LESSON, REMOVED) and record.keys:
            others = (r for key in record.keys for r in fates.stored(key) if r != record)
            standing = (
                r for r in others if not (last[r.tag][2] if r.tag in last else fates.is_undone(r.tag))
            )
            # No record has a forgotten lesson's words. They come back, unless somebody else forgot it too.
            if is_undone and not any(r.writes.get(STATE) == REMOVED for r in standing):
                words = Change(entry.change.item, ADDED, trace=Trace(short_hash(trace.tag), record.keys))
                yield Entry(words, id=short_hash(trace.tag))
        elif (not record or record.kind == CHANGE) and entry.change.item.kind != SESSION:
            # Nor has any those of a note, and format 2 kept no records at all.
            for at, change in enumerate(way_back([entry.change], None) if is_undone else [entry.change]):
                change = change._replace(trace=None, undoes=entry.id)
                yield Entry(change, id=short_hash(trace.tag, str(at))[:10], is_way_back=is_undone)


@lru_cache(10_000)  # A walk through history meets each file many times.
def _sound(path: str, data: bytes) -> list[Entry]:
    text = decode_merged(path, data)
    # One that only its place gives away may have been committed long ago. The gate tells that from a new one.
    for secret in (secret for secret in find_secrets(text) if secret.has_known_shape):
        fix = _("take it out of {path} and say where it is kept, or, {hint}", path=path, hint=_(HOW_TO_ALLOW))
        raise Unreadable(
            path,
            _("line {line} holds a secret ({secret})", line=secret.line, secret=_(secret.shape)),
            SECRET,
            fix,
        )
    entries = _without_copied_records(read_entries(path, text), first_line(path).strip() in text[:200])
    if any(_is_private(entry.change) for entry in entries):
        fix = _("take it out, and keep it with: git alltoone remember TEXT --scope private")
        raise Unreadable(path, _("holds a private note"), PRIVATE_NOTE, fix)
    return entries


def _without_copied_records(entries: list[Entry], is_own_file: bool) -> list[Entry]:
    """A change that was copied and given other words is a new one. A correction stays where it was."""
    first: dict[str, Change] = {}
    found = []
    for entry in entries:
        change, earlier = entry.change, first.setdefault(entry.id, entry.change)
        is_copy = not is_own_file or (earlier is not change and not is_alike(earlier.item, change.item))
        # Only the checksum of an addition covers its words.
        if (
            (trace := change.trace)
            and is_copy
            and (trace.keys or not entry.id.endswith(record_of(change, trace).checksum))
        ):
            change = change._replace(trace=None)
            entry = entry._replace(change=change, id=short_hash(entry.path, ascii(change))[:10])
        found.append(entry)
    return found


def _is_private(change: Change) -> bool:
    return change.note.scope == PRIVATE if change.note else bool(private_lines(change.item.detail))
