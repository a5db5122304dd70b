"""The one list merge behind every file, so that twins merged apart still agree.

The result depends on nothing but the three sequences of keys, and not on which side is ours.
"""

from collections.abc import Callable, Iterable, Sequence

from git_alltoone.model.quick_typing import TypeVar
from git_alltoone.text.order import longest_rising

T = TypeVar("T")


def pick(base: T, ours: T, theirs: T, settle: Callable[[T, T], T]) -> T:
    """The side that changed; `settle` decides when both did, in different ways."""
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    return settle(ours, theirs)


def numbered(keys: Iterable[str]) -> list[str]:
    """Makes repeated keys distinct, for lists in which a repeat is content and not a duplicate."""
    seen: dict[str, int] = {}
    result = []
    for key in keys:
        seen[key] = count = seen.get(key, 0) + 1
        result.append(key if count == 1 else f"{key}\0{count}")
    return result


def merge_keys(
    base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], keep: Iterable[str] = ()
) -> list[str]:
    """What one side removed stays removed, unless in `keep`; what either added is there once.

    Each side's additions and moves stay next to the base key that they followed.
    """
    place = {key: index for index, key in enumerate(dict.fromkeys(base))}
    removed = place.keys() - (set(ours) & set(theirs)) - set(keep)
    our_runs, their_runs = _runs(place, ours), _runs(place, theirs)
    moved = {key for runs in (our_runs, their_runs) for run in runs.values() for key in run}

    merged: list[str] = []
    for index, key in [(-1, None), *enumerate(place)]:
        if key is not None and key not in moved:
            merged.append(key)
        for slot in (2 * index, 2 * index + 1):
            if slot in our_runs or slot in their_runs:
                merged += _interleave(our_runs.get(slot, []), their_runs.get(slot, []))
    return [key for key in dict.fromkeys(merged) if key not in removed]


def _runs(place: dict[str, int], side: Sequence[str]) -> dict[int, list[str]]:
    """The side's new and moved keys by slot: 2i is in place of base key i, and 2i + 1 is after it."""
    keys = list(dict.fromkeys(side))
    present = {place[key] for key in keys if key in place}
    unmoved = longest_rising([place[key] for key in keys if key in place])
    runs: dict[int, list[str]] = {}
    last = -1
    for key in keys:
        if key in place and place[key] in unmoved:
            last = place[key]
            continue
        replaces = last + 1 < len(place) and last + 1 not in present
        runs.setdefault(2 * (last + 1) if replaces else 2 * last + 1, []).append(key)
    return runs


def _interleave(one: list[str], other: list[str]) -> list[str]:
    """Two runs added at one spot, lined up on the keys they share and otherwise kept whole."""
    one, other = sorted((one, other))
    shared = set(one) & set(other)
    ahead: dict[str | None, tuple[list[str], list[str]]] = {}
    for side, run in enumerate((one, other)):
        waiting: list[str] = []
        for key in [*run, None]:
            if key is None or key in shared:
                ahead.setdefault(key, ([], []))[side].extend(waiting)
                waiting = []
            else:
                waiting.append(key)
    result = []
    for key, stretches in ahead.items():
        first, second = sorted(stretches)
        result += [*first, *second] if key is None else [*first, *second, key]
    return result
