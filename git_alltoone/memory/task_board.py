"""The open tasks as agents share them: in order, each ready, started or blocked."""

from collections.abc import Iterable, Sequence

from git_alltoone.memory.details import Cards
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import FIRST
from git_alltoone.model.claims import STARTED, Claim, Deed
from git_alltoone.model.fields import LAST, PRIORITIES, USUAL_PRIORITY, Details
from git_alltoone.model.items import DONE, DROPPED, OPEN, TASK, Item, Items
from git_alltoone.model.last_answer import keeps_last_answer
from git_alltoone.model.quick_typing import NamedTuple

BLOCKED = "blocked"


class Task(NamedTuple):
    item: Item
    details: Details
    after: Items = ()  # All that it comes after, in their present wording.
    waits_for: Items = ()  # Those of them that are open here.
    claim: Claim | None = None
    closed_in: str = ""  # The work tree or unmerged branch that has closed it.
    answers: tuple[tuple[Item, str], ...] = ()  # To the questions that it waited for.

    @property
    def status(self) -> str:
        if self.claim:
            return STARTED
        return BLOCKED if self.waits_for else OPEN

    @property
    def is_ready(self) -> bool:
        return self.status == OPEN and not self.closed_in

    @property
    def is_mine(self) -> bool:
        return bool(self.claim and self.claim.is_mine)

    @property
    def description(self) -> str:
        """With what somebody has typed under its line."""
        return "\n\n".join(filter(None, (self.details.description, self.item.detail.strip())))


class Board(NamedTuple):
    tasks: list[Task]  # The most urgent first, and otherwise in the order of the list.
    cards: Cards
    circles: list[tuple[Item, Item]]  # Each is a task and one that it can't wait for.

    @property
    def next(self) -> Task | None:
        """This agent's own task, or else the first that anybody may start."""
        own = (task for task in self.tasks if task.is_mine and not task.closed_in)
        return next(own, None) or next((task for task in self.tasks if task.is_ready), None)

    def task(self, item: Item) -> Task:
        """Also of one that is closed. If another clone reworded it meanwhile, its card went along."""
        if live := next((task for task in self.tasks if task.item.key == item.key), None):
            return live
        holder = item if self.cards.card(item) else self.cards.wordings.known(item)
        return _task(self.cards, holder)._replace(item=item)


def board_of(
    memory: Memory, claims: Sequence[Claim] = (), deeds: Sequence[Deed] = (), cards: Cards | None = None
) -> Board:
    """Of several claims on one task, the first counts."""
    own = _unclaimed(memory)
    tasks, cards, circles = list(own.tasks), cards or own.cards, set(own.circles)
    holders = {key: claim for claim in reversed(claims) for key in keys_here(cards, TASK, claim.texts)}
    closings = (deed for deed in reversed(deeds) if deed.item.kind == TASK and deed.did in (DONE, DROPPED))
    closers = {key: deed.where for deed in closings for key in keys_here(cards, TASK, deed.texts)}
    for at, task in enumerate(tasks) if holders or closers or circles else ():
        key = task.item.key
        if not (key in holders or key in closers or (circles and task.waits_for)):
            continue
        waits_for = tuple(other for other in task.waits_for if (task.item, other) not in circles)
        tasks[at] = task._replace(waits_for=waits_for, claim=holders.get(key), closed_in=closers.get(key, ""))
    return Board(tasks, cards, own.circles)


@keeps_last_answer
def _unclaimed(memory: Memory) -> Board:
    cards = Cards(memory)
    tasks = sorted((_task(cards, item) for item in memory.live(TASK)), key=lambda task: rank(task.details))
    return Board(tasks, cards, list(_circles(tasks)))


def rank(details: Details) -> int:
    return {FIRST: -1, LAST: len(PRIORITIES)}.get(details.put, int(details.priority or USUAL_PRIORITY))


def keys_here(cards: Cards, kind: str, texts: Iterable[str]) -> list[str]:
    """The key of the live item that somebody else knows by these wordings. Empty if there is none."""
    return [item.key] if (item := cards.wordings.named(kind, texts)) else []


def leads_to(board: Board, start: Item, goal: Item) -> bool:
    """Whether the one task comes after the other, directly or through others."""
    after = {task.item.key: task.waits_for for task in board.tasks}
    seen, waiting = {start.key}, [start.key]
    while waiting:
        new = {other.key for other in after.get(waiting.pop(), ())} - seen
        seen |= new
        waiting += new
    return goal.key in seen


def _task(cards: Cards, item: Item) -> Task:
    details = cards.of(item)
    if not (details.after or details.questions):
        return Task(item, details)
    waits = cards.waits(item)
    after, waits_for = tuple(wait.item for wait in waits), tuple(wait.item for wait in waits if wait.is_open)
    answers = tuple((wait.item, answer) for wait in waits for answer in wait.answers)
    return Task(item, details, after, waits_for, answers=answers)


def _circles(tasks: list[Task]) -> dict[tuple[Item, Item], None]:
    """One wait of each circle that a merge has made. Without those, some task of it can be started."""
    waits = {task.item.key: iter(task.waits_for) for task in tasks if task.waits_for}
    found: dict[tuple[Item, Item], None] = {}
    for task in tasks:
        path = {task.item.key: task.item} if task.item.key in waits else {}
        while path:
            last = next(reversed(path.values()))
            if (other := next(waits[last.key], None)) is None:
                del waits[last.key], path[last.key]
            elif other.key in path:
                found[last, other] = None
            elif other.key in waits:
                path[other.key] = other
    return found
