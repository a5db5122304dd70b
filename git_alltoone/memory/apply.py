"""Applying changes to a memory: they become records, and the lines follow.

Nothing is refused here. Whoever makes a change has asked the user and checked the text.
"""

import json
from collections.abc import Iterable

from git_alltoone.formats.json_text import Json
from git_alltoone.formats.state import TRIGGERS
from git_alltoone.memory.budget import SHOWN_LESSONS, Budget, fold_lesson
from git_alltoone.memory.memory import DATED, NO_DISPUTES, QUEUED, Memory
from git_alltoone.model.changes import ADDED, CHANGED, FAILED, LATER, REMOVED, SESSION, SETTING, Change
from git_alltoone.model.items import DECISION, LESSON, REOPENED, Item, by_key, of_kind
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from git_alltoone.memory.recorder import Recorder


def is_for_memory(change: Change) -> bool:
    """Notes and settings have files to themselves, and `apply_to_text` is for those."""
    if change.item.kind == SETTING:
        return change.item.text == TRIGGERS
    return change.note is None


class Applied(NamedTuple):
    memory: Memory
    made: list[Change]  # What was left to do of the changes, with their traces.


def apply(
    memory: Memory, changes: Iterable[Change], budget: Budget, seed: str, now: str = "", version: int = 0
) -> Applied:
    """`seed` is random, and `now` the time. A session's entry names the `version` to come.

    The caller folds afterwards, and refills the room that was freed.
    """
    changes = list(filter(is_for_memory, changes))
    recorded = [change for change in changes if change.item.kind not in (SESSION, SETTING)]
    made: list[Change] = []
    if recorded:
        from git_alltoone.memory.recorder import Recorder  # A session's note needs no records.

        recorder = Recorder(memory, seed, now)
        for change in recorded:
            recorder.ask(change)
        is_whole = memory.disputes != NO_DISPUTES or any(_bears_on_others(c, recorder) for c in recorder.made)
        memory, made = with_records(recorder, budget, is_whole, recorded), recorder.made
    for change in changes:
        if change.item.kind == SESSION:
            memory = with_session(memory, change, version)
        elif change.item.kind == SETTING:
            memory = with_triggers(memory, "" if change.did == REMOVED else change.item.reason)
    return Applied(memory, made)


def _bears_on_others(change: Change, recorder: "Recorder") -> bool:
    """What comes back may bring an old dispute with it, and needs its place. So does an imported lesson."""
    is_dated = change.did == ADDED and change.item.kind in DATED
    is_repeat = is_dated and len(recorder.fates.keys_with(change.item)) > 1
    return change.did == REOPENED or is_repeat or (is_dated and change.place == LATER)


def with_records(recorder: "Recorder", budget: Budget, is_whole: bool, asked: list[Change]) -> Memory:
    """What is new goes into the hot files if it fits there and nothing is waiting for its turn."""
    from git_alltoone.memory.settle import put_back, settled

    memory = put_back(settled(recorder, is_whole), recorder, (*QUEUED, DECISION))
    lessons = [c for c in asked if c.item.kind == LESSON and c.did in (ADDED, CHANGED)]
    if kinds := {change.item.kind for change in recorder.made if change.did not in (CHANGED, REMOVED)} & {
        *QUEUED
    }:
        memory = budget.refill(budget.fold(memory), kinds, with_later=False)
    if lessons:
        memory = put_back(_with_lessons_shown(memory, lessons), recorder, [LESSON])
        while len(of_kind(memory.hot, LESSON)) > SHOWN_LESSONS:
            memory = fold_lesson(memory) or memory
    return memory


def with_session(memory: Memory, change: Change, version: int) -> Memory:
    return memory._replace(log=(*memory.log, {"v": version, **log_entry(change)}))


def with_triggers(memory: Memory, value: str) -> Memory:
    return memory._replace(triggers=tuple(json.loads(value or "[]")))


def log_entry(change: Change) -> Json:
    """What a session's change says in the resume log, but for the version."""
    entry: Json = {"chat": "", "ok": change.did != FAILED, "note": change.item.text}
    return entry | {field.name: field.new for field in change.fields}


def _with_lessons_shown(memory: Memory, changes: list[Change]) -> Memory:
    """The handoff repeats the newest ones."""
    stored = by_key(memory.lessons)
    for change in (change for change in changes if change.item.key in stored):
        if topic := change.value("topic") or (change.item.topic if change.did == ADDED else ""):
            stored[change.item.key] = stored[change.item.key]._replace(topic=topic)
    new = (
        Item(LESSON, c.item.text)
        for c in changes
        if c.did == ADDED and c.place != LATER and c.item.key in stored
    )
    return memory._replace(hot=tuple(by_key((*memory.hot, *new)).values()), lessons=tuple(stored.values()))
