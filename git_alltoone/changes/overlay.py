"""Laying the waiting changes over the shared files. Readers show the result, and `gather` saves it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from git_alltoone.changes.pending import Pending, Revert, read_pending
from git_alltoone.formats import notes
from git_alltoone.formats.change_file import Entry
from git_alltoone.formats.config import settings_in
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.json_text import canonical
from git_alltoone.formats.record_file import has_seal
from git_alltoone.formats.state import TRIGGERS
from git_alltoone.memory.apply import log_entry, with_records, with_triggers
from git_alltoone.memory.apply_to_text import apply_to_text, file_of
from git_alltoone.memory.budget import Budget, language
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.memory import QUEUED, Memory, without
from git_alltoone.memory.migration import gathered_before, sparing_older_lesson
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.memory.recorder import Recorder
from git_alltoone.memory.render import render, render_cold, render_hot
from git_alltoone.model import names
from git_alltoone.model.changes import (
    ADDED,
    CHANGED,
    FIRST,
    NEXT,
    REMOVED,
    RESTORED,
    REVERTED,
    SESSION,
    SETTING,
    Change,
)
from git_alltoone.model.items import TASK, Item, by_key
from git_alltoone.model.names import Files
from git_alltoone.model.notes import CONVENTION, FACT
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import CHANGE, GATHERED, RANK, Record, Trace, short_hash
from git_alltoone.model.settings import SETTINGS, Settings
from git_alltoone.records.fate import named_key
from git_alltoone.records.new_record import is_closing, record_of
from git_alltoone.records.settings import BEFORE, recorded, relisted, setting_fates


class Laid(NamedTuple):
    files: dict[str, bytes]  # All of them, with their headers as they were.
    unmatched: list[Entry]  # Written by hand, about no item. They go on waiting.


def as_gathered(files: Files, today: str = "", reverts: Sequence[Revert] = ()) -> Files:
    """The shared files of any state, such as a commit's, with its own changes laid over them."""
    return dict(_laid(files, today, reverts) if reverts else _as_gathered(tuple(files.items()), today))


@lru_cache(2)  # The report after a merge and its audit ask for the same state.
def _as_gathered(state: tuple[tuple[str, bytes], ...], today: str) -> Files:
    return _laid(dict(state), today, ())


def _laid(files: Files, today: str, reverts: Sequence[Revert]) -> Files:
    shared, pending = names.shared(files), read_pending(files, reverts)
    if names.STATE not in files or not (pending.entries or _needs_settling(shared)):
        return shared
    return lay_over(shared, pending, today or "1970-01-01").files


def _needs_settling(files: Files) -> bool:
    """Only a merge leaves lines that the records overrule. It also leaves no seal."""
    return names.RECORDS in files and not has_seal(files[names.RECORDS])


def lay_over(files: Files, pending: Pending, today: str, with_months: bool = True) -> Laid:
    """Raises Unreadable if one of the files is broken."""
    laid = dict(files)
    for name, changes in beside_memory(pending, today).items():
        if with_months or not names.is_notes(name):
            laid[name] = text_with(name, laid.get(name, b""), changes)
        if name == names.CONFIG:
            laid[names.RECORDS] = relisted(
                decode_merged(names.RECORDS, laid.get(names.RECORDS, b"")), changes
            ).encode()
    laid = {name: data for name, data in laid.items() if data or name in files}
    parsed, settings = parse_files(laid), settings_in(laid)
    budget = Budget(parsed, settings, language(parsed, settings))
    start = read_memory(parsed, today)
    memory, unmatched = memory_with(start, pending, budget, settings_in(files))
    if back := _closed_and_back(start, pending):
        # A line that stays in its file keeps its place and its date, so theirs are taken out first.
        cut = start._replace(hot=without(start.hot, back), backlog=without(start.backlog, back))
        texts = render_hot(cut, parsed, budget.lang) | render_cold(cut, parsed, budget.lang)
        laid |= {name: text.encode() for name, text in texts.items() if text != parsed.texts.get(name)}
        parsed = parse_files(laid)
    texts = render(memory, parsed, budget.lang)
    return Laid(
        laid | {name: text.encode() for name, text in texts.items() if text != parsed.texts.get(name)},
        unmatched,
    )


def _closed_and_back(start: Memory, pending: Pending) -> set[str]:
    added = {entry.change.item.key for entry in pending.entries if entry.change.did == ADDED}
    closed = {entry.change.item.key for entry in pending.entries if is_closing(entry.change)}
    return added & closed & {item.key for item in (*start.hot, *start.backlog) if item.kind != TASK}


def memory_with(
    memory: Memory, pending: Pending, budget: Budget, old_settings: Settings | None = None
) -> tuple[Memory, list[Entry]]:
    """Also gives the changes that match no item."""
    recorder, start = Recorder(memory), memory
    for record in (
        GATHERED,
        *(Record(tag, CHANGE, (), "", (), {}) for tag in sorted(gathered_before(pending.ledger))),
    ):
        recorder.fates.add(record)
    for key in _settings_changed(pending):
        value = list(memory.triggers) if key == TRIGGERS else (old_settings or {}).get(key)
        name = named_key(Item(SETTING, key))
        if value not in (None, []) and not recorder.fates.has_key(name):
            recorder.fates.add(Record(name, SETTING, (name,), "", (), {BEFORE: canonical(value)}))
    unmatched = [entry for entry in _in_turn(pending.entries) if not _take(recorder, entry)]
    memory = with_records(recorder, budget, True, recorder.made)
    if any(change.item.key == Item(SETTING, TRIGGERS).key for change in recorder.made):
        memory = with_triggers(memory, recorded(recorder.fates, TRIGGERS).item.reason)
    # The briefing shows the sessions of the highest version, so those that another followed get a lower one.
    sessions = [c for c in recorder.made if c.item.kind == SESSION and c.did not in (REVERTED, RESTORED)]
    followed = {tag for change in sessions if change.trace for tag in change.trace.saw}
    for is_last in (False, True):
        entries = (log_entry(c) for c in sessions if c.trace and (c.trace.tag not in followed) == is_last)
        memory = memory._replace(
            log=(*memory.log, *({"v": start.header.version + is_last, **e} for e in entries))
        )
    memory, hot = budget.fold(memory), by_key(memory.hot)
    if any(map(is_closing, recorder.made)) or any(i.kind in QUEUED and i.key not in hot for i in start.hot):
        memory = budget.fold(budget.refill(memory))
    return memory, unmatched


def fixing_places(made: Sequence[Change], memory: Memory, pending: Pending) -> Iterator[Change]:
    """An addition in a hand-written change file goes after all that lands before it is gathered.

    So a write that puts an item after it also records where it stood. Of two such ranks the lower counts.
    That goes for a closed one too, since a revert may bring it back.
    """
    kinds = {c.item.kind for c in made if c.trace and c.trace.rank and c.did != NEXT and c.place != FIRST}
    for entry in (e for e in pending.entries if not e.change.trace and e.change.item.kind in kinds):
        fate = memory.records.fates.of(entry.id)
        if fate and fate.wording.text and [head.tag for head in fate.heads.get(RANK, ())] == [entry.id]:
            rank = fate.heads[RANK][0].writes[RANK]
            change, trace = Change(fate.item, CHANGED, date=memory.today), Trace("", fate.keys, rank=rank)
            tag = short_hash(entry.id, rank)[:8] + record_of(change, trace).checksum
            yield change._replace(trace=trace._replace(tag=tag))


def _in_turn(entries: list[Entry]) -> Iterator[Entry]:
    """Each after those that its writer saw, so that the archive tells the story in order."""
    waiting: dict[str, list[Entry]] = {}
    for entry in entries:
        waiting.setdefault(entry.id, []).append(entry)
    for entry in entries:
        path = [waiting.pop(entry.id, [])]  # A change and its correction have one tag.
        while path:
            trace = path[-1][0].change.trace if path[-1] else None
            if earlier := [tag for tag in (*trace.keys, *trace.saw) if tag in waiting] if trace else None:
                path.append(waiting.pop(earlier[0]))
            else:
                versions = path.pop()
                yield from versions if len(versions) < 2 else [max(versions, key=_precedence)]


def _precedence(entry: Entry) -> tuple[bool, bool, str]:
    trace = entry.change.trace
    return record_of(entry.change, trace).precedence if trace else (False, False, "")


def _take(recorder: Recorder, entry: Entry) -> bool:
    change = entry.change
    if entry.is_of_format_2:
        recorder.of_format_2.add(entry.id)
    elif entry.is_way_back:
        change = sparing_older_lesson(change, recorder.fates)
    if entry.path and change.trace and recorder.is_about_another(change, change.trace):
        change = change._replace(trace=None)
    if change.trace:
        recorder.take(change)
    elif change.item.kind == SESSION and entry.follows is None:  # Nothing says that it came after another.
        recorder.write(change, recorder.fates.live(change.item), entry.id, is_rival=True)
    elif change.item.kind == SESSION:
        recorder.take(change._replace(trace=Trace(entry.id, (named_key(change.item),), entry.follows or ())))
    elif not recorder.ask(change, entry.id, entry.follows):
        return False
    # Neither one that had nothing left to do, nor an add that its closing has overtaken, may act later.
    overtaken = (
        change.trace.saw if change.note and change.trace else entry.follows if is_closing(change) else ()
    )
    for tag in (entry.id, *(overtaken or ())):
        if tag not in recorder.fates.records:
            recorder.fates.add(Record(tag, CHANGE, (), "", (), {}))
    return True


def beside_memory(pending: Pending, today: str) -> dict[str, list[Change]]:
    """The changes to notes and settings, by the file that each is for."""
    found: dict[str, list[Change]] = {}
    for change in (with_its_time(entry.change, today) for entry in pending.entries if entry.change.note):
        found.setdefault(file_of(change), []).append(change)
    if keys := _settings_changed(pending):
        fates = setting_fates(pending.records, pending.entries)
        found[names.CONFIG] = [recorded(fates, key) for key in keys if key in SETTINGS]
    return found


def with_its_time(change: Change, today: str) -> Change:
    if change.note and change.did == ADDED and not (change.note.at or change.place):
        return change._replace(note=change.note._replace(at=change.date or today))
    return change


def _settings_changed(pending: Pending) -> list[str]:
    return list(dict.fromkeys(e.change.item.text for e in pending.entries if e.change.item.kind == SETTING))


def text_with(name: str, data: bytes, changes: Sequence[Change]) -> bytes:
    """A note that the file has already is not added again: two branches may have imported it."""
    text, new = decode_merged(name, data), []
    usual = CONVENTION if name == names.CONVENTIONS else FACT
    held = {note.id for note in notes.parse(text, usual)} if name != names.CONFIG else set()
    for change in _each_after_its_place(changes, set(held)):
        if not change.note or change.did == REMOVED or change.undoes or change.id not in held:
            new.append(change)
            (held.discard if change.did == REMOVED else held.add)(change.id)
    return apply_to_text(name, text, new).encode()


def _each_after_its_place(changes: Sequence[Change], held: set[str]) -> Iterator[Change]:
    """A note waits for the one that it goes below, which a later correction may have written anew."""
    if not any(change.below for change in changes):
        yield from changes
        return
    coming = {change.id for change in changes if change.did == ADDED}
    waiting: list[Change] = []

    def is_early(change: Change) -> bool:
        above = (name for name in re.findall(r"\w+", change.below) if name in held or name in coming)
        return next(above, change.id) not in (*held, change.id)

    for change in changes:
        if change.did == ADDED:
            waiting.append(change)
        else:
            yield from (one for one in waiting if one.id == change.id)
            waiting = [one for one in waiting if one.id != change.id]
            held.discard(change.id)
            coming.discard(change.id)
            yield change
        while ready := next((one for one in waiting if not (one.below and is_early(one))), None):
            waiting.remove(ready)
            held.add(ready.id)
            yield ready
    yield from waiting
