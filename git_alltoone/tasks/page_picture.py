"""The picture of what waits for what: an item a row, each below all that it waits for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, zip_longest
from typing import NamedTuple

from git_alltoone.memory.task_board import Task
from git_alltoone.model.items import Item, Items, by_key

_STEP, _WIDTH = 20, 80


class Row(NamedTuple):
    item: Item
    task: Task | None  # A question has none.
    lane: int
    waits_for: Items
    sources: list[int]  # The lanes that lead to it.
    passing: list[int]  # Those that go on below it, but for its own.
    leads_on: bool


class Picture(NamedTuple):
    rows: list[Row]
    left_out: int  # Blocked tasks.

    @property
    def step(self) -> float:
        """Between two lanes, in pixels. Many lanes move closer, so that the names keep their room."""
        return round(min(_STEP, _WIDTH / max(1, *(row.lane for row in self.rows))), 2)


def draw(tasks: Sequence[Task], most: int, around: Item | None = None) -> Picture:
    """Of the first blocked tasks, or of those that a chain of waits leads to or from `around`."""
    waits = {task.item.key: task.waits_for for task in tasks if task.waits_for}
    blocked = [task.item for task in tasks if task.waits_for]
    if around:
        blocked = _linked(around, blocked, waits)
    waits = {item.key: waits[item.key] for item in blocked[:most]}
    order = _in_order(blocked[:most], waits)
    last_use = {other.key: at for at, item in enumerate(order) for other in waits.get(item.key, ())}
    known = {task.item.key: task for task in tasks} if order else {}
    rows, lanes = [], dict[str, int]()
    for at, item in enumerate(order):
        sources = sorted(lanes[other.key] for other in waits.get(item.key, ()))
        lanes = {key: lane for key, lane in lanes.items() if last_use[key] > at}
        # It goes on in a lane that ends at it, so a chain is one straight line.
        lane = next(free for free in chain(sources, count()) if free not in lanes.values())
        task, leads_on = known.get(item.key), item.key in last_use
        rows.append(Row(item, task, lane, waits.get(item.key, ()), sources, [*lanes.values()], leads_on))
        lanes |= {item.key: lane} if leads_on else {}
    return Picture(rows, len(blocked[most:]))


def _linked(start: Item, blocked: list[Item], waits: Mapping[str, Items]) -> list[Item]:
    """The nearest first."""
    followers: dict[str, list[Item]] = {}
    for item in blocked:
        for other in waits[item.key]:
            followers.setdefault(other.key, []).append(item)
    both = zip_longest(_reached(start, waits), _reached(start, followers))
    return [item for item in by_key(filter(None, chain(*both))).values() if item.key in waits]


def _reached(start: Item, links: Mapping[str, Iterable[Item]]) -> list[Item]:
    found, seen = [start], {start.key}
    for item in found:
        new = [other for other in links.get(item.key, ()) if other.key not in seen]
        seen.update(other.key for other in new)
        found += new
    return found


def _in_order(items: list[Item], waits: Mapping[str, Items]) -> list[Item]:
    """Each comes after what it waits for. The board has broken any circle."""
    placed: dict[str, Item] = {}
    stack = items[::-1]
    while stack:
        if unplaced := [other for other in waits.get(stack[-1].key, ()) if other.key not in placed]:
            stack += unplaced[::-1]
        else:
            placed.setdefault(stack[-1].key, stack.pop())
    return list(placed.values())
