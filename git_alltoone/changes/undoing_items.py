"""Taking back what one action did to items, exactly or not at all. Pure."""

from collections.abc import Callable, Iterator, Sequence

from git_alltoone.memory.identity import Identities
from git_alltoone.memory.memory import DATED, QUEUED, Memory
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.memory.task_board import board_of
from git_alltoone.model.changes import CHANGED, COLD, FIRST, HOT, NEXT, NOTE, STORED, Change
from git_alltoone.model.errors import Inexact, MovedOn
from git_alltoone.model.items import DECISION, GOAL, LESSON, REOPENED, TASK, Item, Items, by_key, of_kind
from git_alltoone.model.notes import CONVENTION
from git_alltoone.records.fate import LISTED
from git_alltoone.records.item_fields import fields_of

State = tuple[Memory, ParsedFiles]
Facts = dict[tuple[str, str], object]  # By an item's key, and what it is about.

_LINE, _DETAILS, _STARTED, _WAITS, _SHELF, _HEADING, _ENDING = _TOPICS = (
    "line", "details", "started", "waits", "shelf", "heading", "ending",
)  # fmt: skip
_ROUNDS = 4  # Putting one item back may make room for another to move.


class ItemsUndo:
    """It holds only what the action touched: the items that it names, and whatever else it altered."""

    def __init__(self, done: Sequence[Change], back: Sequence[Change], before: State, after: State) -> None:
        self._back = list(back)
        self._named = list(by_key(change.item for change in (*done, *back)).values())
        was, left = _facts(before, self._named), _facts(after, self._named)
        # A commit writes down the claims on any task, and that is no part of the action.
        touched = {at for at in was.keys() | left if was.get(at) != left.get(at) and at[1] != _STARTED}
        touched |= {(_key(item), topic) for item in self._named for topic in _TOPICS}
        self._left = {at: left.get(at) for at in touched}
        self._was = {at: was.get(at) for at in touched}
        # The archive tells of an item that was added and taken back.
        reopened = {change.item.key for change in done if change.did == REOPENED}
        self._unchecked = {(item.key, _ENDING) for item in self._named if item.key not in reopened}
        self._lists = _lists(before[0])
        moved = (c.item for c in done if c.item.kind == TASK and (c.did == NEXT or c.place == FIRST))
        fates = before[0].records.fates
        self._ranks = {task.key: fate.rank for task in moved if (fate := fates.live(task))}

    @property
    def words(self) -> str:
        """Of what comes back."""
        lines = (self._was[_key(item), _LINE] for item in self._named)
        return next((line[0] for line in lines if isinstance(line, tuple)), "")

    def changes(self, now: State, trial: Callable[[list[Change]], State]) -> list[Change]:
        """`trial` says what memory would be after some changes."""
        facts = _facts(now, self._named)
        if any(facts.get(at) != value for at, value in self._left.items()):
            raise MovedOn
        wanted, changes, ranks = facts | self._was, self._back, self._ranks
        for __ in range(_ROUNDS):
            result = trial(changes)
            if moves := list(self._moves(result[0], wanted, ranks)):
                changes, ranks = [*changes, *moves], {}
                continue
            got = _facts(result, self._named)
            if all(got.get(at) == wanted.get(at) for at in (got.keys() | wanted) - self._unchecked):
                return changes
            break
        raise Inexact

    def _moves(self, memory: Memory, wanted: Facts, ranks: dict[str, float]) -> Iterator[Change]:
        """Those that the items still need, to be in the right list and in their old order."""
        hot, lists, identities = by_key(memory.hot), _lists(memory), Identities(memory)
        touched = {key for key, topic in self._was if topic in (_LINE, _SHELF)}

        def shelf_of(item: Item) -> str:
            return HOT if item.key in hot else COLD

        def move(item: Item, place: str) -> Change:
            return Change(identities.live(item) or item, CHANGED, place=place)

        for item in (item for kind in QUEUED for item in memory.live(kind)):
            shelf = wanted.get((item.key, _SHELF), shelf_of(item))
            if (shelf != shelf_of(item) or item.key in ranks) and (fate := memory.records.fates.live(item)):
                yield from [move(item, f"{shelf} rank {ranks.get(item.key, fate.rank)!r}")] if shelf else ()
        for (kind, shelf), present in lists.items():
            due = by_key(
                item
                for item in memory.live(kind)
                if shelf == STORED or wanted.get((item.key, _SHELF)) == shelf
            )
            old = [item for item in map(identities.known, self._lists[kind, shelf]) if item.key in due]
            known = by_key(old)
            order = [item.key for item in present if item.key in known]
            is_in_order = order == [item.key for item in old] or (kind, shelf) == (DECISION, COLD)
            astray = due.keys() - by_key(present) if shelf != STORED else set()
            for key, above in _above([*old, *(due[key] for key in due if key not in known)]).items():
                is_misplaced = not is_in_order and key in touched and _has_moved(key, old, order)
                if key in astray or is_misplaced:
                    yield move(due[key], f"{shelf} after {above}")
        for lesson in lists[LESSON, HOT]:
            if wanted.get((lesson.key, _SHELF)) == COLD:
                yield move(lesson, f"{COLD} after nothing")


def _above(items: Sequence[Item]) -> dict[str, str]:
    """For each, the id of the one before it."""
    return dict(zip((item.key for item in items), ("nothing", *(item.id for item in items)), strict=False))


def _has_moved(key: str, old: Sequence[Item], order: list[str]) -> bool:
    keys = [item.key for item in old]
    return key in order and set(keys[: keys.index(key)]) != set(order[: order.index(key)])


def _lists(memory: Memory) -> dict[tuple[str, str], Items]:
    """Those whose lines stay where they are put. The lines of other items follow their ranks."""
    return {
        **{(kind, HOT): of_kind(memory.hot, kind) for kind in DATED},
        (DECISION, COLD): memory.folded_decisions(),
        (LESSON, STORED): memory.lessons,
    }


def _key(item: Item) -> str:
    return GOAL if item.kind == GOAL else item.key


def _facts(state: State, named: Sequence[Item]) -> Facts:
    """Of all that is live, and of how the named items ended."""
    memory, parsed = state
    board, hot = board_of(memory), by_key(memory.hot)
    live = by_key(item for kind in LISTED for item in memory.live(kind))
    facts: Facts = {(GOAL, _LINE): (memory.goal,)}
    for key, item in live.items():
        facts[key, _LINE] = item.text, item.topic, [value.split() for value in fields_of(item).values()]
        facts[key, _SHELF] = HOT if key in hot else COLD
        details = board.all_details.of(item)
        facts[key, _DETAILS], facts[key, _STARTED] = details._replace(started=()), details.started
    for task in board.tasks:
        facts[task.item.key, _WAITS] = {other.key for other in task.waits_for}
    for file in (parsed.handoff, parsed.backlog):
        for (at, __), entry in file.entries.items():
            if file.roles[at].inherited and entry.item.key in live:
                facts[entry.item.key, _HEADING] = file.document.sections[at].title
    for note in (item for item in memory.details.items() if item.kind in (NOTE, CONVENTION)):
        facts[note.key, _DETAILS] = board.all_details.of(note)
    for item in (item for item in named if item.kind in LISTED and item.key not in live):
        endings = [(entry.state, entry.date, entry.successor, entry.answer) for entry in memory.endings(item)]
        facts[item.key, _ENDING] = endings[-1:], board.all_details.of(item)
    return facts
