"""Bringing the lines into step with the records: an item with records is listed if, and as, they say."""

import re
from collections.abc import Collection, Iterable

from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.memory.disputes import disputes_in
from git_alltoone.memory.listing import lines_by_words
from git_alltoone.memory.memory import DATED, QUEUED, Memory, below, without
from git_alltoone.memory.recorder import Recorder, goals_of
from git_alltoone.memory.scrubbing import forgotten_with_words, scrub
from git_alltoone.memory.task_board import subtask
from git_alltoone.model.changes import ADDED, BEFORE, FIRST, HOT, NEXT, NOTE, PUT_BACK, STORED, Change
from git_alltoone.model.fields import NO_DETAILS, DetailsEntry
from git_alltoone.model.items import (
    DECISION,
    FOLDED,
    GOAL,
    GOAL_DISPUTE,
    LESSON,
    OPEN,
    REWORDED,
    TASK,
    Item,
    Items,
    by_key,
    is_rival_goal,
    of_kind,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.records import LATER_RANKS, TEXT
from git_alltoone.records.fate import LISTED, Fate, Fates, named_key
from git_alltoone.records.item_fields import fields_of, with_fields
from git_alltoone.records.new_record import OPENING, is_closing


def settled(recorder: Recorder, is_whole: bool) -> Memory:
    """Unless `is_whole`, only the items that the recorder touched are looked at.

    A task that needs a line gets one in the backlog, unless it goes ahead of a hot one. The caller refills.
    """
    if is_whole:
        recorder.touched |= forgotten_with_words(recorder.fates, recorder.memory.details)
    _tell_packages_apart(recorder, is_whole)
    _tell_subtasks_apart(recorder, is_whole)
    memory, fates = recorder.memory._replace(archive=recorder.archive_edits.archive), recorder.fates
    touched = [fate for fate in map(fates.whole, recorder.touched) if fate]
    if is_whole:
        live, words = fates.all_live(), None
    else:
        live = {fate.wording.key: fate for fate in touched if fate.is_open and fate.wording.kind in LISTED}
        words = {r.wording.key for key in recorder.touched for r in fates.stored(key) if TEXT in r.writes}
        live |= {key: f for key in words - live.keys() if (f := fates.live(Item(*key.split(":", 1))))}
    # Where the words were closed and have come again, the old line is not the new item's.
    closed = {change.item.key for change in recorder.made if is_closing(change)}
    if back := closed & {change.item.key for change in recorder.made if change.did == ADDED}:
        hot, backlog, folded = (without(items, back) for items in (memory.hot, memory.backlog, memory.folded))
        old = [entry for entry in memory.archive.in_state(DECISION, FOLDED) if entry.item.key in back]
        archive = memory.archive.with_changes(cut=old)
        memory = memory._replace(hot=hot, backlog=backlog, folded=folded, archive=archive)
    memory = _with_lines(memory, fates, live, words, recorder.made)
    memory = memory._replace(details=_with_entries(recorder, [*touched, *live.values()], is_whole))
    scrub(recorder)
    memory = memory._replace(records=memory.records.with_fates(fates))
    if not is_whole:
        return memory
    # A lesson that was put off, as an imported one is, counts as older than the others of its day.
    dated = sorted((f.rank < LATER_RANKS, f.rank, key) for key, f in live.items() if f.wording.kind in DATED)
    memory = memory._replace(places={key: at for at, (*_, key) in enumerate(dated)})
    return memory._replace(disputes=disputes_in(memory, live, recorder))


def _tell_packages_apart(recorder: Recorder, is_whole: bool) -> None:
    """Clones may each have made a package of the same name. Their items then get the whole paths."""
    fates = recorder.fates
    found = fates.all_live().values() if is_whole else filter(None, map(fates.whole, list(recorder.touched)))
    for both in [fate for fate in found if fate.keys[1:] and fate.is_open and fate.entries("paths")]:
        from git_alltoone.text.packages import read_line, whole_prefix  # Few items were added twice.

        own = (fate for fate in map(fates.of, both.keys) if fate and fate.is_open)
        lines = [(fate, read_line(fate.wording.text, fates.details(fate).paths)) for fate in own]
        if len({line.packages for __, line in lines} - {()}) > 1:
            for fate, line in lines:
                apart = fate.wording._replace(text=whole_prefix(line.packages) + line.words)
                if apart != fate.wording:
                    recorder.write(Change(fate.wording, REWORDED, apart.line), fate)


def _tell_subtasks_apart(recorder: Recorder, is_whole: bool) -> None:
    """Clones may have added the same words under two parents. Those are two tasks, so one is reworded."""
    fates = recorder.fates
    found = fates.all_live().values() if is_whole else filter(None, map(fates.whole, list(recorder.touched)))
    for both in [fate for fate in found if fate.keys[1:] and fate.is_open and fate.entries("parent")]:
        own = [
            (fate, fates.details(fate).parent)
            for fate in filter(None, map(fates.of, both.keys))
            if fate.is_open
        ]
        first = min(parents for __, parents in own if parents)
        for fate, parents in own:
            if parents and set(parents).isdisjoint(first):
                apart = subtask(fate.wording, Item(TASK, parents[0]), {fate.wording.key: None})
                recorder.write(Change(fate.wording, REWORDED, apart.text), fate)


def _with_lines(
    memory: Memory, fates: Fates, live: dict[str, Fate], words: set[str] | None, made: list[Change]
) -> Memory:
    archived = memory.archive.in_state(DECISION, FOLDED)
    # The handoff repeats a lesson's first line alone, which will do only for one that has no more.
    repeats = (x for x in of_kind(memory.hot, LESSON) if x.key in live and len(live[x.key].records) > 1)
    listed = lines_by_words(
        memory._replace(hot=without(memory.hot, by_key(repeats))), memory.folded_decisions()
    )
    unlisted = dict.fromkeys(live.keys() - listed.keys())
    renamed: dict[str, Fate | None] = {}
    renested = set(memory.renested)

    def now(line: Item) -> Item | None:
        """A reworded item takes the place of its old line."""
        key = line.key
        if key in live:
            recorded = _as_recorded(line, live[key])
            renested.update([key] if recorded.detail != line.detail else [])
            return recorded
        if words is not None and key not in words:
            return line
        if not (keys := fates.keys_with(line)):
            return None if memory.records.is_reverted(line.key) else line
        if key not in renamed:
            others = (f for f in map(fates.whole, keys) if f and f.is_open and f.wording.key in unlisted)
            if new := renamed.setdefault(key, next(others, None)):
                del unlisted[new.wording.key]
        if not (new := renamed[key]):
            return None
        return _as_recorded(line._replace(text=new.wording.text, reason=new.item.reason), new)

    def lines(items: Iterable[Item]) -> Items:
        return tuple(by_key(filter(None, map(now, items))).values())

    def repeated(lesson: Item) -> Item | None:
        fate = fates.meant_by(lesson) if words is None or lesson.key in words else None
        return (lesson._replace(text=fate.wording.text) if fate.is_open else None) if fate else now(lesson)

    shown = tuple(filter(None, map(repeated, of_kind(memory.hot, LESSON))))
    hot = lines(item for item in memory.hot if item.kind != LESSON and not is_rival_goal(item))
    backlog = without(lines(item for item in memory.backlog if not is_rival_goal(item)), by_key(hot))
    outdated = {entry: new for entry in archived if (new := now(entry.item)) != entry.item}
    goals = goals_of(fates.live(Item(GOAL, "")))
    rivals = tuple(Item(TASK, GOAL_DISPUTE + goal) for goal in goals[1:])
    memory = memory._replace(
        goal=goals[0] if goals else "",
        hot=(*rivals, *hot, *by_key(shown).values()),
        backlog=backlog,
        folded=tuple(by_key((*lines(memory.folded), *filter(None, outdated.values()))).values()),
        lessons=lines(memory.lessons),
        archive=memory.archive.with_changes(cut=outdated) if outdated else memory.archive,
    )
    missing = sorted(
        (live[key] for key in unlisted), key=lambda fate: (fate.rank, fate.item.date, fate.wording)
    )
    opened = {change.item.key for change in made if change.did in OPENING} | unlisted.keys()
    memory = memory._replace(
        hot=(*memory.hot, *(fate.item for fate in missing if fate.wording.kind == DECISION)),
        backlog=(*memory.backlog, *(fate.item for fate in missing if fate.wording.kind in QUEUED)),
        lessons=(*memory.lessons, *(fate.item for fate in missing if fate.wording.kind == LESSON)),
        renested=frozenset(renested),
        spent=without(memory.spent, opened & live.keys()),
    )
    return _in_their_places(memory, fates, made, unlisted.keys())


def _as_recorded(line: Item, fate: Fate) -> Item:
    was = fields_of(line)
    values = {name: fate.value(name) or (OPEN if name == "status" else "") for name in was}
    differing = {name: value for name, value in values.items() if value.split() != was[name].split()}
    return with_fields(line, differing) if differing else line


def _in_their_places(memory: Memory, fates: Fates, made: list[Change], unlisted: Collection[str]) -> Memory:
    """A task that was put ahead goes over the budget if it has to: nothing moves back to the backlog."""
    ranks = {
        item.key: fate.rank if (fate := fates.live(item)) else -LATER_RANKS
        for item in (*memory.hot, *memory.backlog)
        if item.kind in QUEUED
    }
    added = {c.item.key for c in made if c.did == ADDED and c.place != FIRST}
    moved = {
        key
        for c in made
        if c.did == NEXT or c.place == FIRST or c.place.startswith(BEFORE)
        if c.trace
        for key in c.trace.keys or (c.trace.tag,)
    }
    ahead = {fate.wording.key for fate in map(fates.of, moved) if fate} | (set(unlisted) - added)
    last = max((ranks[task.key] for task in of_kind(memory.hot, TASK)), default=-LATER_RANKS)
    up = [task for task in of_kind(memory.backlog, TASK) if task.key in ahead and ranks[task.key] < last]
    first = {c.item.key for c in made if c.did == NEXT or c.place == FIRST}
    up += (task for task in of_kind(memory.backlog, TASK) if task.key in first and task not in up)
    memory = memory._replace(ranks=ranks)
    return memory._replace(
        hot=memory.in_order((*memory.hot, *up)), backlog=memory.in_order(without(memory.backlog, by_key(up)))
    )


def put_back(memory: Memory, recorder: Recorder, kinds: Collection[str]) -> Memory:
    """Moves items to where an undo says that they were. This alone takes one down to the backlog.

    Whatever has moved an item since then counts, and a later closing lets the backlog move up again.
    """
    made = recorder.made
    if not any(change.place and re.fullmatch(PUT_BACK, change.place) for change in made):
        return memory
    places: dict[tuple[str, bool], tuple[int, Item, str, str]] = {}
    for at, change in enumerate(made):
        keys = change.trace.keys if change.trace and change.item.kind in kinds else ()
        if not (keys and (fate := recorder.fates.of(keys[0])) and fate.is_open):
            continue
        item, place = fate.wording, re.fullmatch(PUT_BACK, change.place)
        if place:
            places[item.key, place[1] == STORED] = at, item, place[1], place[3]
        elif change.did in (NEXT, *OPENING) or change.place:
            places.pop((item.key, False), None)
    freed_at = max((at for at, change in enumerate(made) if is_closing(change)), default=-1)
    for at, item, shelf, above in sorted(places.values()):
        memory = _moved(memory, item, shelf, above)
        if shelf != HOT and at > freed_at:
            memory = memory._replace(held_back=memory.held_back | {item.key})
    return memory._replace(hot=memory.in_order(memory.hot), backlog=memory.in_order(memory.backlog))


def _moved(memory: Memory, item: Item, shelf: str, above: str) -> Memory:
    if not (line := by_key(memory.live(item.kind)).get(item.key)):
        return memory
    if shelf == STORED:
        return memory._replace(lessons=below(memory.lessons, line, above))
    line, own = Item(LESSON, line.text) if item.kind == LESSON else line, {item.key}
    if shelf == HOT:
        archived = [entry for entry in memory.archive.about(item) if entry.state == FOLDED]
        return memory._replace(
            hot=below(memory.hot, line, above),
            backlog=without(memory.backlog, own),
            folded=without(memory.folded, own),
            archive=memory.archive.with_changes(cut=archived) if archived else memory.archive,
        )
    if item.kind == DECISION and item.key in by_key(memory.hot):
        memory = memory._replace(folded=below(memory.folded, line, above))
    elif item.kind in QUEUED:
        memory = memory._replace(backlog=below(memory.backlog, line, above))
    return memory._replace(hot=without(memory.hot, own))


def _with_entries(recorder: Recorder, concerned: list[Fate], is_whole: bool) -> DetailsFile:
    file, fates = recorder.memory.details, recorder.fates
    if not is_whole and any(change.did == REWORDED for change in recorder.made):  # Waits show the new words.
        concerned = [*concerned, *filter(None, map(fates.live, file.items()))]
    named = {
        named_key(item): item
        for item in (*(file.items() if is_whole else ()), *recorder.touched.values())
        if item.kind in (NOTE, CONVENTION)
    }
    entries = [
        entry._replace(details=NO_DETAILS)
        for key in recorder.touched
        if not fates.of(key) and (entry := file.with_key(key))
    ]
    for fate in {fate.keys: fate for fate in (*concerned, *filter(None, map(fates.of, named)))}.values():
        item = named.get(fate.keys[0], fate.wording)
        own, details = details_of(file, fates, fate, item), fates.details(fate) if item.text else NO_DETAILS
        if not own and details == NO_DETAILS:
            continue
        key = fate.keys[0] if item.kind in LISTED else item.id
        kept = next(
            (entry for entry in own if entry.key in fate.keys or item.kind not in LISTED),
            DetailsEntry(item, (key,)),
        )
        ids = tuple(
            dict.fromkeys((*kept.ids, *(() if kept in own and kept.item.key == item.key else (item.id,))))
        )
        unknown = (
            tuple(dict.fromkeys(line for entry in own for line in entry.unknown))
            if own != [kept]
            else kept.unknown
        )
        wanted = DetailsEntry(
            kept.item if kept.item.key == item.key or not item.text else item, ids, details, unknown
        )
        if own != [wanted]:
            entries += [*(entry._replace(details=NO_DETAILS, unknown=()) for entry in own), wanted]
    return file.with_entries(entries) if entries else file


def details_of(file: DetailsFile, fates: Fates, fate: Fate, item: Item) -> list[DetailsEntry]:
    """Its own, and any with its words that is no other item's, as one that somebody typed."""
    if not file:
        return []
    strays = (entry for entry in file.named(item) if fate.is_open and not fates.has_key(entry.key))
    return [*filter(None, map(file.with_key, fate.keys)), *strays]
