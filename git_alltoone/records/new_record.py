"""From a change to its record. Its words give the content, and its trace says whose and after what."""

from collections.abc import Iterator

from git_alltoone.model.changes import (
    ADDED,
    CHANGED,
    NEXT,
    REMOVED,
    RESTORED,
    REVERTED,
    SESSION,
    SETTING,
    Change,
    Field,
)
from git_alltoone.model.fields import LISTS, YES
from git_alltoone.model.items import DECISION, FILE, GOAL, REOPENED, REWORDED, TASK, Item, successor
from git_alltoone.model.records import (
    ANSWER,
    AT,
    CHANGE,
    DOUBT,
    NOTE_ID,
    RANK,
    STATE,
    SUCCESSOR,
    TEXT,
    UNDONE,
    VALUE,
    WHY,
    Record,
    Trace,
    short_hash,
)
from git_alltoone.records.fate import LISTED, WAITS
from git_alltoone.records.item_fields import fields_of

OPENING = (ADDED, REOPENED)


def is_closing(change: Change) -> bool:
    return change.item.kind in LISTED and change.did not in (
        *OPENING,
        CHANGED,
        NEXT,
        REWORDED,
        REVERTED,
        RESTORED,
    )


def successor_of(change: Change, old: Item) -> Item:
    """The item as a rewording leaves it."""
    return successor(old, change.successor)


def record_of(change: Change, trace: Trace) -> Record:
    """Of a note's words it keeps nothing, so that forgetting the note leaves none."""
    is_about_changes = change.note or change.did in (REVERTED, RESTORED)
    kind = CHANGE if is_about_changes else change.item.kind
    return Record(trace.tag, kind, trace.keys, change.date, trace.saw, dict(_writes(change, trace)))


def _writes(change: Change, trace: Trace) -> Iterator[tuple[str, str]]:
    item, did = change.item, change.did
    if did in (REVERTED, RESTORED):
        yield UNDONE, YES if did == REVERTED else ""
    elif item.kind == GOAL:
        yield VALUE, "" if did == REMOVED else change.successor or item.text
        yield AT, trace.at
    elif item.kind in (SETTING, SESSION):
        yield VALUE, "" if did == REMOVED else item.reason
    elif change.note:
        yield from [(NOTE_ID, change.id)] if did == ADDED else ()
    else:
        yield from _of_a_new_item(change) if not trace.keys or did == ADDED else ()
        yield from _wording(successor_of(change, item)) if did == REWORDED else ()
        if did == REOPENED:
            yield from ((STATE, ""), (DOUBT, ""))
        elif is_closing(change):
            yield STATE, did
            yield from ((n, v) for n, v in ((SUCCESSOR, change.successor), (ANSWER, change.answer)) if v)
        yield from [(RANK, trace.rank)] if trace.rank else ()
        yield from _fields(change.fields, trace)


def _of_a_new_item(change: Change) -> Iterator[tuple[str, str]]:
    item = change.item
    since = "" if item.kind in (TASK, FILE) else item.date or change.date
    yield from _wording(item)
    yield from (
        pair for pair in (*fields_of(item).items(), ("since", since), ("topic", item.topic)) if pair[1]
    )


def _wording(item: Item) -> Iterator[tuple[str, str]]:
    yield TEXT, item.text
    if item.kind == DECISION:
        yield WHY, item.reason


def _fields(fields: tuple[Field, ...], trace: Trace) -> Iterator[tuple[str, str]]:
    """Each entry of a list is a field of its own, named by its text or by the item that it waits for."""
    waits, first = iter(trace.waits), int(trace.turn[:9]) if trace.turn.isdecimal() else 1
    for turn, (name, old, new) in enumerate(fields, first):
        if name not in LISTS:
            yield name, new
            continue
        entries = next(waits, "").split("+") if name in WAITS else [""]
        yield from (
            (f"{name} {entry or short_hash(new or old)}", new and f"{turn} {new}") for entry in entries
        )
