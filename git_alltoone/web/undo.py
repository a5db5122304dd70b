"""Taking back what one action did, also after others have written, as long as its own items are untouched."""

from collections.abc import Sequence

from git_alltoone.memory.details import Cards
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.undo import way_back
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import MovedOn
from git_alltoone.model.items import GOAL, Item
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.claims import Held, open_register, read_register
from git_alltoone.saving.claims_upkeep import after_write
from git_alltoone.saving.write import write, write_beside
from git_alltoone.stale.marks import CONFIRMED


class Undo:
    """Make it before the action and `seal` it after, under one hold of the register's and the writers' locks.

    The global memory can be given too.
    """

    def __init__(self, project: Project, *others: Project) -> None:
        self._project, self._owners = project, (project, *others)
        self._steps: list[tuple[Project, list[Change], bool]] = []  # Each says if it needs the hot files.
        self._items: list[Item] = []
        self._left: object = None
        self._claims = self._claims_left = _holds(project)
        self._confirmed = _confirmed_here(project)  # Once sealed: the lines that the action added.

    def seal(self) -> bool:
        """Whether there is anything to take back."""
        for owner in self._owners:
            while owner.writes:
                changes, before = owner.writes.pop()
                if back := way_back(changes, before):
                    self._steps.append((owner, back, before is not None))
                    self._items += (change.item for change in (*changes, *back) if before)
        self._left, self._claims_left = self._state(), _holds(self._project)
        self._confirmed = [line for line in _confirmed_here(self._project) if line not in self._confirmed]
        return bool(self._steps or self._confirmed) or self._claims.keys() != self._claims_left.keys()

    def __call__(self) -> list[str]:
        """Gives the notices."""
        self._project.refuse_if_paused()
        made = self._claims_left.keys() - self._claims.keys()
        ended = [self._claims[key] for key in self._claims.keys() - self._claims_left.keys()]
        with open_register(self._project) as slot, self._project.locked():
            now = _holds(self._project)
            if self._state() != self._left or not made <= now.keys():
                raise MovedOn
            notices = [notice for step in self._steps for notice in _take(*step)]
            if self._confirmed:
                rest = (line for line in _confirmed_here(self._project) if line not in self._confirmed)
                self._project.shared.write(CONFIRMED, b"".join(rest))
            kept = [held for key, held in now.items() if key not in made]
            taken = {text for held in kept for text in held.texts}
            slot[0] = slot[0]._replace(held=(*kept, *(h for h in ended if taken.isdisjoint(h.texts))))
        return list(dict.fromkeys((*notices, *after_write(self._project, is_urgent=bool(made or ended)))))

    def _state(self) -> object:
        return _state_of(self._items, read(self._project).memory) if self._items else None


def _take(owner: Project, changes: list[Change], needs_memory: bool) -> list[str]:
    return write(owner, lambda _: changes).notices if needs_memory else write_beside(owner, changes)[1]


def _state_of(items: Sequence[Item], memory: Memory) -> object:
    cards = Cards(memory)
    return [memory.goal if i.kind == GOAL else (cards.wordings.live(i), cards.of(i)) for i in items]


def _holds(project: Project) -> dict[Held, Held]:
    """By all but its time, which any activity moves."""
    return {held._replace(at=0): held for held in read_register(project).held}


def _confirmed_here(project: Project) -> list[bytes]:
    """A note that not everybody sees has no card, and is confirmed in this clone alone."""
    return (project.shared.read(CONFIRMED) or b"").splitlines(keepends=True)
