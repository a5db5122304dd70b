"""What happened to each item between two states of the memory files."""

from collections.abc import Iterator
from functools import lru_cache

from git_alltoone.changes.narrowing import narrowed
from git_alltoone.changes.overlay import as_gathered
from git_alltoone.changes.pending import read_pending
from git_alltoone.formats import json_text, notes, vocabulary
from git_alltoone.formats.archive import ROLE, Archive
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.lessons import read_lessons
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.record_file import has_seal
from git_alltoone.formats.state import RESUME_LOG, TRIGGERS, read_state
from git_alltoone.memory.details import set_details
from git_alltoone.memory.formatters import spelt_alike
from git_alltoone.memory.identity import Identities
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.memory import QUEUED, without
from git_alltoone.memory.parsed_files import missing, parse_files
from git_alltoone.model import items as kinds
from git_alltoone.model import names
from git_alltoone.model.changes import (
    ADDED,
    CHANGED,
    FAILED,
    FIRST,
    NEXT,
    NOTE,
    REMOVED,
    SESSION,
    SETTING,
    Change,
    Field,
)
from git_alltoone.model.fields import NO_DETAILS
from git_alltoone.model.items import Closed, Header, Item, View, by_key
from git_alltoone.model.names import Files
from git_alltoone.model.notes import CONVENTION, FACT, PRIVATE, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.records.fate import Fate
from git_alltoone.records.item_fields import fields_of
from git_alltoone.records.new_record import successor_of
from git_alltoone.records.record_set import Records
from git_alltoone.text.escaping import escape

_LISTED = (kinds.GOAL, kinds.DECISION, kinds.TASK, kinds.QUESTION, kinds.FILE, kinds.LESSON)
_ORDER = (*_LISTED, CONVENTION, NOTE, SETTING, SESSION)


class _Side(NamedTuple):
    """Of the long files, it has only what the other side lacks."""

    live: dict[str, Item]
    endings: list[Closed]
    tasks: tuple[Item, ...]
    lessons: dict[str, Item]  # From lessons.md. One that only the handoff has may be old.
    notes: dict[Item, tuple[str, Note]]  # Each with the name of its file.


def diff(before: Files, after: Files) -> list[Change]:
    """Raises Unreadable. Each state has its change files laid over it. One with no hot files is empty.

    Folding and moving up from the backlog are no changes: the item is as live as it was.
    """
    if (told := _only_added_changes(before, after)) is not None:
        return told
    before, after = spelt_alike(as_gathered(before), as_gathered(after))
    pairs = {
        name: _narrow(name, before.get(name, b""), after.get(name, b""))
        for name in {*before, *after} - {names.RECORDS}
    }
    old, new = (
        _side(files, {name: pairs[name][at] for name in files if name in pairs})
        for at, files in enumerate((before, after))
    )
    old, new = _without_hidden(old, new, before), _without_hidden(new, old, after)
    added, gone, changed = _differences(old.live, new.live)
    # An item that was ticked by hand has no date, and ends no second time when the archive takes it in.
    known = {(entry.item.key, entry.state, entry.date) for entry in old.endings}
    answers = {(entry.item.key, entry.answer) for entry in old.endings}
    endings = [
        e
        for e in new.endings
        if known.isdisjoint((e.item.key, e.state, day) for day in (e.date, ""))
        or (e.answer and (e.item.key, e.answer) not in answers)
    ]
    if names.RECORDS in before:  # A task that comes up again may leave the very same line in the archive.
        closed = by_key(entry.item for entry in endings)
        entries_of = (
            _archive(after).about(item) for item in gone if item.key not in closed and item.kind in QUEUED
        )
        endings += (entries[-1] for entries in entries_of if entries and entries[-1].ended)
    ended, was_ended = ({entry.item.key for entry in entries} for entries in (endings, old.endings))
    changes = [
        Change(item, kinds.REOPENED if item.key in was_ended else FAILED if item.status == FAILED else ADDED)
        for item in added
        if (item.key in new.lessons or not _has_lesson(before, item)) and not _was_a_rival(before, item)
    ]
    # What came and went between the two states has left its trace in the archive alone.
    seen = old.live.keys() | new.live | was_ended
    passing = (e.item for e in endings if e.item.key not in seen and not _was_stored(before, e.item))
    passing = (item for item in passing if item.kind != kinds.GOAL and not _was_a_rival(before, item))
    changes = [Change(item, ADDED) for item in passing] + changes + changed
    changes += [Change(entry.item, entry.state, entry.successor, entry.answer) for entry in endings]
    listed = (new.live[e.item.key] for e in endings if e.item.key in new.live)
    afresh = by_key(item for item in listed if _has_ended(after, item) and _is_afresh(item, before, after))
    again = [Change(item, ADDED) for item in afresh.values()]
    changes = [change for change in changes if change not in again] + again
    changes += [
        Change(item, REMOVED)
        for item in gone
        if item.key not in ended
        and item.kind != SESSION
        and not _lives_on_or_had_ended(item, new, before, after)
    ]
    changes += _detail_changes(before.get(names.DETAILS, b""), after.get(names.DETAILS, b""))
    first = next((task for task in old.tasks if task.key in new.live and task.key not in afresh), None)
    if first and new.tasks and (top := new.tasks[0]).key != first.key:
        if top.key in old.live:
            changes.append(Change(top, NEXT))
        elif not any(c.did == kinds.REWORDED and c.successor == top.line for c in changes):
            changes = [c._replace(place=FIRST) if c == Change(top, ADDED) else c for c in changes]
    found = old.notes | new.notes
    whole = (_with_note(change, found) for change in dict.fromkeys(changes))
    return sorted(whole, key=lambda change: _ORDER.index(change.item.kind))


def readable_header(files: Files) -> Header:
    """Raises Unreadable for a state that can't be compared with another."""
    views = _hot_views(files)
    for name in names.shared(files).keys() - set(names.HOT):
        if b"<" in files[name] and b"<<<<<<<" in files[name]:  # One byte is far quicker to rule out.
            decode_merged(name, files[name])
    return views[0].header if views else Header()


def _only_added_changes(before: Files, after: Files) -> list[Change] | None:
    """What new change files say, where they are all that differs. Laying all of them over would take long."""
    new = after.keys() - before.keys()
    if (
        not new
        or not all(map(names.is_change, new))
        or any(after.get(n) != data for n, data in before.items())
    ):
        return None
    found = []
    for entry in read_pending(
        {name: after[name] for name in after.keys() & {*new, names.LEDGER, names.RECORDS}}
    ).entries:
        change = entry.change._replace(date="", trace=None)
        if change.did in (kinds.REWORDED, kinds.REPLACED):
            found.append(Change(successor_of(change, change.item), ADDED))
        found.append(change._replace(fields=()) if change.item.kind == SESSION else change)
    return found


def _differences(old: dict[str, Item], new: dict[str, Item]) -> tuple[list[Item], list[Item], list[Change]]:
    """What was added, what is gone, and what changed in a field."""
    changed = []
    for key, item in new.items():
        if old.get(key, item) != item:
            was, now = fields_of(old[key]), fields_of(item)
            differing = sorted(name for name in now if was[name].split() != now[name].split())
            if fields := tuple(Field(name, was[name], now[name]) for name in differing):
                changed.append(Change(item, CHANGED, fields=fields))
    return [new[key] for key in new if key not in old], [old[key] for key in old if key not in new], changed


def _detail_changes(before: bytes, after: bytes) -> Iterator[Change]:
    if before == after:
        return
    texts = (decode_merged(names.DETAILS, data) for data in narrowed(before, after, with_headings=False))
    old, new = ({entry.key: entry for entry in DetailsFile(text).entries()} for text in texts)
    for key, entry in {**old, **new}.items():
        yield from set_details(
            entry.item, *(side[key].details if key in side else NO_DETAILS for side in (old, new))
        )


def _with_note(change: Change, found: dict[Item, tuple[str, Note]]) -> Change:
    if change.item not in found or change.did == CHANGED:
        return change
    name, note = found[change.item]
    return change._replace(place=name, note=note)


def _narrow(name: str, old: bytes, new: bytes) -> tuple[bytes, bytes]:
    if name in (*names.HOT, names.CONFIG):
        return old, new
    return narrowed(old, new, with_headings=name != names.ARCHIVE)


def _side(files: Files, narrow: Files) -> _Side:
    texts = {name: decode_merged(name, data) for name, data in narrow.items() if name not in names.HOT}
    backlog = _view(names.BACKLOG, narrow.get(names.BACKLOG, b""))
    views = [*_hot_views(files), backlog]
    entries = Archive(texts.get(names.ARCHIVE, "")).entries()
    listed = [
        item
        for view in views
        for name in (*_LISTED, kinds.FOLDED, SETTING, SESSION)
        for item in view.of(name)
    ]
    folded = [e.item for e in entries if (e.item.kind, e.state) == (kinds.DECISION, kinds.FOLDED)]
    lessons = read_lessons(texts.get(names.LESSONS, ""))
    config = json_text.read_object(names.CONFIG, texts.get(names.CONFIG, "").strip("\ufeff \r\n") or "{}")
    remembered = dict(_notes(texts))
    live = by_key((*lessons, *listed, *folded, *remembered, *_settings(config)))
    marked = [
        Closed(item, state, "")
        for name, state in ((kinds.TICKED, kinds.DONE), (kinds.RESOLVED, kinds.RESOLVED))
        for view in views
        for item in view.of(name)
        if item.key not in live and not _archive(files).about(item)
    ]
    endings = [entry for entry in entries if entry.ended and entry.item.kind not in (ROLE, kinds.LOG)]
    tasks = views[0].of(kinds.TASK)
    return _Side(live, endings + marked, tasks, by_key(lessons), remembered)


def _without_hidden(side: _Side, other: _Side, files: Files) -> _Side:
    """Before there were records, a merge left the line of an item that one clone moved and another closed."""
    if names.RECORDS in files or not (own := side.live.keys() - other.live):
        return side
    archive, marks = _archive(files), files.get(names.BACKLOG, b"")
    moved = (i for i in map(side.live.__getitem__, own) if i.kind == kinds.DECISION or i.id.encode() in marks)
    if not (ended := [item for item in moved if any(entry.ended for entry in archive.about(item))]):
        return side
    identities = Identities(read_memory(parse_files(files), ""))
    hidden = {item.key for item in ended if not identities.live(item)}
    live = {key: item for key, item in side.live.items() if key not in hidden}
    return side._replace(live=live, tasks=without(side.tasks, hidden))


def _hot_views(files: Files) -> list[View]:
    """The handoff comes last, since its twins say more of each item."""
    order = (names.STATE, names.DECISIONS, names.QUESTIONS, names.HANDOFF)
    if absent := [name for name in order if name not in files]:
        if names.STATE in files or names.DECISIONS in files:
            raise missing(absent[0])
        return []
    return [_view(name, files[name]) for name in order]


@lru_cache(32)
def _view(name: str, data: bytes) -> View:
    text = decode_merged(name, data)
    if name != names.STATE:
        return read_list_file(name, text).view
    state = read_state(text)
    sessions = tuple(
        Item(SESSION, entry.get("note", ""), status=FAILED if entry.get("ok") is False else "")
        for entry in state.data[RESUME_LOG]
        if entry.get("note") or entry.get("ok") is False
    )
    triggers = tuple(_settings({TRIGGERS: state.data[TRIGGERS]} if state.data.get(TRIGGERS) else {}))
    return state.view._replace(lists=state.view.lists | {SESSION: sessions, SETTING: triggers})


def _notes(texts: dict[str, str]) -> Iterator[tuple[Item, tuple[str, Note]]]:
    for name in sorted(name for name in texts if name == names.CONVENTIONS or names.is_notes(name)):
        is_convention = name == names.CONVENTIONS
        for note in notes.parse(texts[name], CONVENTION if is_convention else FACT):
            if note.scope != PRIVATE and not (is_convention and note.text in _introductions()):
                yield Item(CONVENTION if is_convention else NOTE, note.text), (name, note)


def _introductions() -> list[str]:
    return vocabulary.spellings("texts", "intro.conventions")


def _settings(values: json_text.Json, prefix: str = "") -> Iterator[Item]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            yield Item(SETTING, prefix + name, json_text.canonical(value))


def _lives_on_or_had_ended(item: Item, new: _Side, before: Files, after: Files) -> bool:
    """A line can leave a file without the item leaving: it was folded, or a merge had left it behind."""
    if item.kind == kinds.LESSON:
        return _has_lesson(after, item)
    if item.kind == kinds.DECISION and item._replace(reason="").key in new.live:
        return True
    if any(entry.state != kinds.REOPENED for entry in _archive(after).about(item)):
        return True
    # Of two rival wordings only one is shown, and the other has no line in the archive.
    fate = _fate(after, item)
    return bool(fate and fate.wording.text and fate.wording.key != item.key)


def _was_a_rival(files: Files, item: Item) -> bool:
    """Whether these words were already one side of a dispute, in which the other side was shown."""
    fate = None if has_seal(files.get(names.RECORDS, b"")) else _fate(files, item)
    return bool(fate and fate.is_open and item.key in by_key(fate.wordings).keys() - {fate.wording.key})


def _is_afresh(item: Item, before: Files, after: Files) -> bool:
    """Whether these words are open, with no closing against them, as an item that was not open before."""
    if not ((fate := _fate(after, item)) and fate.is_open and not fate.closings):
        return False
    old = _fate(before, item)
    return not (old and old.is_open and set(old.keys) & set(fate.keys))


def _fate(files: Files, item: Item) -> Fate | None:
    return Records(files.get(names.RECORDS, b"").decode(errors="replace")).fates.meant_by(item)


def _has_ended(files: Files, item: Item) -> bool:
    return any(entry.ended for entry in _archive(files).about(item)[-1:])


def _was_stored(files: Files, item: Item) -> bool:
    """Whether the archive knew the item before, as when another clone had closed it too."""
    return bool(_archive(files).about(item))


def _has_lesson(files: Files, item: Item) -> bool:
    data = files.get(names.LESSONS, b"")
    if item.kind != kinds.LESSON:
        return False
    return f"] {escape(item.text)}\n".encode() in data or item.key in by_key(read_lessons(data.decode()))


def _archive(files: Files) -> Archive:
    return Archive(files.get(names.ARCHIVE, b"").decode(errors="replace"))
