"""The merge of what files say. Both twins go through it, so they still agree afterwards."""

from collections.abc import Callable

from git_alltoone.formats.item_lines import join_parts
from git_alltoone.merge.lists import merge_keys, pick
from git_alltoone.model.items import (
    DECISION,
    GOAL,
    GOAL_DISPUTE,
    TASK,
    Header,
    Item,
    Items,
    View,
    by_key,
    goal_list,
)  # fmt: skip
from git_alltoone.model.quick_typing import TypeVar
from git_alltoone.text.dates import instant

T = TypeVar("T")

NOTHING = View(Header(), {})

_ONE_VALUE = ("text", "date", "status")  # Fields that can't hold two values. The lesser wins.


def tie_break(ours: Header, theirs: Header, order: Callable[[T], str] = str) -> Callable[[T, T], T]:
    """Settles a value that both sides changed: the later `updated` wins, and then the greater text."""

    def settle(our_value: T, their_value: T) -> T:
        our_rank = instant(ours.updated), order(our_value)
        return our_value if our_rank > (instant(theirs.updated), order(their_value)) else their_value

    return settle


def merge_views(base: View, ours: View, theirs: View, keep_edited: bool = False) -> View:
    """`keep_edited` lets an item that one side changed survive the other's removing it."""
    lists = {
        name: merge_items(base.of(name), ours.of(name), theirs.of(name), keep_edited)
        for name in {**ours.lists, **theirs.lists}
    }
    goal = pick(base.goal, ours.goal, theirs.goal, tie_break(ours.header, theirs.header))
    if not goal and base.goal not in (ours.goal, theirs.goal):
        goal = ours.goal or theirs.goal
    if GOAL in lists:
        lists[GOAL] = goal_list(goal)
    if losers := {ours.goal, theirs.goal} - {base.goal, goal, ""}:
        dispute = Item(TASK, GOAL_DISPUTE + losers.pop())
        lists[TASK] = tuple(by_key((dispute, *lists.get(TASK, ()))).values())
    return View(merge_headers(base.header, ours.header, theirs.header), lists)


def merge_headers(base: Header, ours: Header, theirs: Header) -> Header:
    # Git skips the driver for a file that only one side changed, so the stamp has to come out as git's would.
    version, updated = pick(base[:2], ours[:2], theirs[:2], _next_stamp)
    others = (
        pick(*values, tie_break(ours, theirs)) for values in zip(base[2:], ours[2:], theirs[2:], strict=True)
    )
    return Header(version, updated, *others)


def merge_items(base: Items, ours: Items, theirs: Items, keep_edited: bool = False) -> Items:
    old, our, their = by_key(base), by_key(ours), by_key(theirs)
    sides = (our, their) if keep_edited else ()
    edited = [key for side in sides for key, item in side.items() if _is_edited(old.get(key, item), item)]
    return tuple(
        _merge_item(old.get(key), our[key], their[key])
        if key in our and key in their
        else our.get(key) or their[key]
        for key in merge_keys(list(old), list(our), list(their), edited)
    )


def merge_field(name: str, base: str, ours: str, theirs: str) -> str:
    """One rule for every field, known here or not: where both sides changed it, both values are kept."""

    def settle(one: str, other: str) -> str:
        if name in _ONE_VALUE:
            return min(one, other)
        both = sorted((one, other))
        return "".join(both) if name == "detail" else join_parts(*both)

    return pick(base, ours, theirs, settle)


def _next_stamp(ours: tuple[int, str], theirs: tuple[int, str]) -> tuple[int, str]:
    return max(ours[0], theirs[0]) + 1, max(ours[1], theirs[1], key=lambda text: (instant(text), text))


def _is_edited(old: Item, new: Item) -> bool:
    """A new date, or another spelling of the same key, is no edit."""
    return new._replace(text=old.text, date=old.date) != old


def _merge_item(base: Item | None, ours: Item, theirs: Item) -> Item:
    if ours == theirs:
        return ours
    base = base or Item(ours.kind, "")
    merged = Item(*map(merge_field, Item._fields, base, ours, theirs))
    if ours.kind != DECISION:
        return merged
    # Its what and its why are one line, which two spellings may split at different dashes.
    old, our, their = ((item.text, item.reason) for item in (base, ours, theirs))
    text, reason = pick(old, our, their, lambda one, other: min(one, other))
    return merged._replace(text=text, reason=reason)
