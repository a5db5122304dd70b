"""The changes that take others back. They are changes like any other, so history keeps both."""

from collections.abc import Iterator, Sequence

from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import ADDED, CHANGED, LATER, NEXT, REMOVED, SETTING, Change, Field
from git_alltoone.model.fields import LISTS
from git_alltoone.model.items import (
    DECISION,
    DROPPED,
    GOAL,
    LESSON,
    REOPENED,
    REPLACED,
    REVOKED,
    REWORDED,
    Item,
    by_key,
)
from git_alltoone.records.item_fields import with_fields
from git_alltoone.records.new_record import OPENING, successor_of

_ENDINGS = {DECISION: REVOKED, LESSON: REMOVED}


def way_back(changes: Sequence[Change], before: Memory | None) -> list[Change]:
    """`before` is the memory that they were made to. Without it, each is taken to have had its effect.

    A setting's change doesn't say what it replaced, so it is left out. So are the items' places.
    """
    return [back for change in reversed(changes) for back in _reversed(change, before)]


def _reversed(change: Change, before: Memory | None) -> Iterator[Change]:
    item, did = change.item, change.did
    if item.kind == SETTING:
        return
    if change.note or (item.kind == LESSON and not before and did in (ADDED, REMOVED)):
        yield change._replace(did=ADDED if did == REMOVED else REMOVED, trace=None)
    elif item.kind == GOAL and did == REPLACED:
        yield Change(Item(GOAL, change.successor), REPLACED, item.text)
    elif item.kind == GOAL:
        yield from () if before and before.goal else [Change(item, REMOVED)]
    else:
        if fields := tuple(Field(name, new, old) for name, old, new in change.fields):
            fields = _in_order(item, fields, before) if before else fields
            yield Change(with_fields(item, {f.name: f.new for f in fields}), CHANGED, fields=fields)
        if did != CHANGED:
            yield from _in_its_list(change, before) if before else _opposite(change)


def _in_order(item: Item, fields: tuple[Field, ...], before: Memory) -> tuple[Field, ...]:
    """An entry goes to the end of its list, so those that came after it are written again too."""
    details, back = AllDetails(before).of(item), [f for f in fields if f.name in LISTS and f.new]
    entries = list[Field]()
    for name in dict.fromkeys(field.name for field in back):
        old = [Field(name, "", text) for text in getattr(details, name)]
        entries += old[next((at for at, field in enumerate(old) if field in back), len(old)) :]
    return (*(field for field in fields if field not in entries), *entries)


def _opposite(change: Change) -> Iterator[Change]:
    if change.did == REWORDED:
        yield Change(successor_of(change, change.item), REWORDED, change.item.line)
    elif change.did in OPENING:
        yield Change(change.item, _ENDINGS.get(change.item.kind, DROPPED))
    elif change.did != NEXT:
        yield Change(change.item, REOPENED)


def _in_its_list(change: Change, before: Memory) -> Iterator[Change]:
    item, did = change.item, change.did
    live = by_key(before.live(item.kind))
    if did == REWORDED and (new := successor_of(change, item)).key not in live:
        yield Change(new, REWORDED, item.line)
    elif did in OPENING and item.key not in live:
        if did == REOPENED and (endings := before.endings(item)):
            last = endings[-1]
            yield Change(item, last.state, last.successor, last.answer, date=last.date)
        else:
            yield Change(item, _ENDINGS.get(item.kind, DROPPED))
    elif did not in (*OPENING, NEXT) and item.key in live:
        if item.kind == LESSON:
            yield Change(live[item.key], ADDED, place="" if item.key in by_key(before.hot) else LATER)
        else:
            yield Change(live[item.key], REOPENED)
