"""The open tasks as agents share them: in order, each ready, started or blocked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import FIRST
from git_alltoone.model.claims import STARTED, Activity, Claim
from git_alltoone.model.fields import LAST, NO_DETAILS, PRIORITIES, USUAL_PRIORITY, Details
from git_alltoone.model.items import DONE, DROPPED, OPEN, TASK, Item, Items
from git_alltoone.model.last_answer import keeps_last_answer
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.dates import iso_date

BLOCKED = "blocked"


class Task(NamedTuple):
    item: Item
    details: Details
    after: Items = ()  # All that it comes after, in their present wording.
    waits_for: Items = ()  # Those of them and of its parents' that are open here, and its open subtasks.
    claim: Claim | None = None
    closing: Activity | None = None  # By another work tree, or by a branch that has not landed.
    answers: tuple[tuple[Item, str], ...] = ()  # To the questions that it waited for.
    parent: Item | None = None  # While that is open.
    subtasks: Items = ()  # The open ones.
    put_off_until: str = ""  # The day, if it or a parent's is yet to come.
    rank: int = USUAL_PRIORITY  # A subtask with no priority has its parent's.
    rivals: tuple[Claim, ...] = ()  # Further claims on it, from clones that had not seen each other's.
    left: Claim | None = None  # In this work tree, by a chat that seems to have ended. It may have lapsed.

    @property
    def closed_in(self) -> str:
        return self.closing.where if self.closing else ""

    @property
    def is_blocked(self) -> bool:
        return bool(self.waits_for or self.put_off_until)

    @property
    def held_up_by(self) -> Items:
        """What it waits for, but for its own subtasks."""
        return tuple(other for other in self.waits_for if other not in self.subtasks)

    @property
    def status(self) -> str:
        if self.claim:
            return STARTED
        return BLOCKED if self.is_blocked else OPEN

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
    all_details: AllDetails
    circles: list[tuple[Item, Item]]  # Each is a task and one that it can't wait for.
    of_other_packages: Sequence[Task] = ()  # Than the one that it is seen from. They are not among `tasks`.

    @property
    def next(self) -> Task | None:
        """This agent's own task, one that was left in its work tree, or the first that anybody may start."""
        tasks = [task for task in self.tasks if not task.closed_in]
        own = (task for task in tasks if task.is_mine)
        left = (task for task in tasks if task.left and not task.is_blocked)
        return (
            next(own, None)
            or max(left, key=lambda task: task.left.at if task.left else 0, default=None)
            or next((task for task in tasks if task.is_ready), None)
        )

    def task(self, item: Item) -> Task:
        """Also of one that is closed. If another clone reworded it meanwhile, its entry went along."""
        if live := next(
            (t for t in chain(self.tasks, self.of_other_packages) if t.item.key == item.key), None
        ):
            return live
        holder = item if self.all_details.entry(item) else self.all_details.identities.known(item)
        return _task(self.all_details, holder)._replace(item=item)

    def as_tree(self, tasks: Sequence[Task]) -> list[tuple[int, Task]]:
        """Each with its depth, below its parent if that is among them. Families keep their order."""
        known = {task.item: task for task in tasks}
        places: dict[Item, int] = {}
        lines = {item: [*reversed(list(_above(known, task))), task] for item, task in known.items()}
        paths = {
            item: [places.setdefault(one.item, len(places)) for one in line] for item, line in lines.items()
        }
        return [(len(paths[item]) - 1, known[item]) for item in sorted(known, key=paths.__getitem__)]


def board_of(
    memory: Memory,
    claims: Sequence[Claim] = (),
    activities: Sequence[Activity] = (),
    all_details: AllDetails | None = None,
) -> Board:
    """Of several claims on one task, the first counts."""
    own = _unclaimed(memory)
    tasks, all_details, circles = list(own.tasks), all_details or own.all_details, set(own.circles)
    holders: dict[str, list[Claim]] = {}
    for claim in claims:
        for key in keys_here(all_details, TASK, claim.texts):
            if all((one.clone, one.who) != (claim.clone, claim.who) for one in holders.setdefault(key, [])):
                holders[key].append(claim)
    closings = (
        activity
        for activity in reversed(activities)
        if activity.item.kind == TASK and activity.did in (DONE, DROPPED)
    )
    closers = {key: activity for activity in closings for key in keys_here(all_details, TASK, activity.texts)}
    for at, task in enumerate(tasks) if holders or closers or circles else ():
        key = task.item.key
        if not (key in holders or key in closers or (circles and task.waits_for)):
            continue
        waits_for = tuple(other for other in task.waits_for if (task.item, other) not in circles)
        own_claims = holders.get(key, [])
        task = task._replace(waits_for=waits_for, closing=closers.get(key))
        tasks[at] = task._replace(claim=next(iter(own_claims), None), rivals=tuple(own_claims[1:]))
    return Board(tasks, all_details, own.circles)


def with_left(board: Board, claims: Sequence[Claim]) -> Board:
    """A task stays with whoever has claimed it since."""
    left = {key: claim for claim in claims for key in keys_here(board.all_details, TASK, claim.texts)}

    def marked(task: Task) -> Task:
        is_taken = task.is_mine or (task.claim and task.claim.clone)
        return task if is_taken or task.item.key not in left else task._replace(left=left[task.item.key])

    return board._replace(tasks=list(map(marked, board.tasks))) if left else board


@keeps_last_answer
def _unclaimed(memory: Memory) -> Board:
    all_details = AllDetails(memory)
    tasks = [_task(all_details, item, memory.today) for item in memory.live(TASK)]
    tasks = sorted(
        _in_families(tasks) if any(task.parent for task in tasks) else tasks, key=lambda task: task.rank
    )
    return Board(tasks, all_details, list(_circles(tasks)))


def rank(details: Details) -> int:
    return {FIRST: -1, LAST: len(PRIORITIES)}.get(details.put, int(details.priority or USUAL_PRIORITY))


def keys_here(all_details: AllDetails, kind: str, texts: Iterable[str]) -> list[str]:
    """The key of the live item that somebody else knows by these wordings. Empty if there is none."""
    return [item.key] if (item := all_details.identities.named(kind, texts)) else []


def leads_to(board: Board, start: Item, goal: Item) -> bool:
    """Whether the one task comes after the other, directly or through others."""
    after = {task.item.key: task.waits_for for task in board.tasks}
    seen, waiting = {start.key}, [start.key]
    while waiting:
        new = {other.key for other in after.get(waiting.pop(), ())} - seen
        seen |= new
        waiting += new
    return goal.key in seen


def subtask(task: Item, parent: Item | None, parents: Mapping[str, Item | None]) -> Item:
    """The task, in words that no open task under another parent has. `parents` has all open tasks, by key."""
    if not parent:
        return task
    spelt = [
        task,
        *(task._replace(text=f"{task.text} ({name})") for name in (clipped(parent.text, 60), parent.id)),
    ]
    own = (item for item in spelt if item.key in parents and parents[item.key] == parent)
    return next(own, None) or next((item for item in spelt if item.key not in parents), spelt[-1])


def _in_families(tasks: list[Task]) -> Iterator[Task]:
    """What holds a parent up or puts it off does so to its subtasks, and it waits for them."""
    known = {task.item: task for task in tasks}
    below: dict[Item | None, list[Item]] = {}
    for task in tasks:
        below.setdefault(task.parent, []).append(task.item)
    for task in tasks:
        line, subtasks = [task, *_above(known, task)], tuple(below.get(task.item, ()))
        inherited = (
            other
            for parent in line[1:]
            for other in parent.waits_for
            if other not in known or parent not in _above(known, known[other])
        )
        ranked = [one for one in line if one.details.put] or [one for one in line if one.details.priority]
        yield task._replace(
            waits_for=tuple(dict.fromkeys((*task.waits_for, *inherited, *subtasks))),
            subtasks=subtasks,
            put_off_until=max(one.put_off_until for one in line),
            rank=(ranked or line)[0].rank,
        )


def _above(known: Mapping[Item, Task], task: Task) -> Iterator[Task]:
    """Its parent first. A merge may have made a circle of them."""
    seen = {task.item}
    while task.parent and task.parent in known and task.parent not in seen:
        task = known[task.parent]
        seen.add(task.item)
        yield task


def _task(all_details: AllDetails, item: Item, today: str = "") -> Task:
    details = all_details.of(item)
    if details is NO_DETAILS:
        return Task(item, details)
    day = iso_date(details.not_before)
    until = day if today and day > today and day[:1].isdecimal() else ""
    task = Task(item, details, parent=all_details.parent(item), put_off_until=until, rank=rank(details))
    if not (details.after or details.questions):
        return task
    waits = all_details.waits(item)
    after, waits_for = tuple(wait.item for wait in waits), tuple(wait.item for wait in waits if wait.is_open)
    answers = tuple((wait.item, answer) for wait in waits for answer in wait.answers)
    return task._replace(after=after, waits_for=waits_for, answers=answers)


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
