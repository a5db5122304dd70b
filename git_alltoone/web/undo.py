"""Taking back one action. It restores exactly what was there, and only if what it touches is still exactly
as the action left it. Otherwise it refuses.
"""

from collections.abc import Collection, Sequence

from git_alltoone.changes.overlay import lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.changes.undoing_items import ItemsUndo, State
from git_alltoone.changes.undoing_notes import NotesUndo
from git_alltoone.memory.identity import Identities
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.memory.undo import way_back
from git_alltoone.model import names
from git_alltoone.model.changes import REMOVED, SETTING, Change
from git_alltoone.model.claims import STARTED, is_same_task
from git_alltoone.model.errors import MovedOn
from git_alltoone.model.items import TASK
from git_alltoone.project import clock
from git_alltoone.project.forgotten import FORGOTTEN, is_committed
from git_alltoone.project.note_files import NoteFile
from git_alltoone.project.overlay import shown
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.claims import Held, Lost, Register, keys_of, open_register, read_register
from git_alltoone.saving.claims_upkeep import after_write
from git_alltoone.saving.draft import finish
from git_alltoone.saving.transaction import Transaction
from git_alltoone.saving.write import write, write_beside
from git_alltoone.stale.marks import CONFIRMED


class Undo:
    """Make it before the action and `seal` it after, under one hold of the register's and the writers' locks.

    The global memory can be given too. Notes with any of the `words` count as touched.
    """

    def __init__(self, project: Project, *others: Project, words: Collection[str] = ()) -> None:
        self._project, self._words = project, words
        self._parts = [_Files(owner) for owner in (project, *others)]
        self._register = self._register_left = read_register(project)
        self._tasks: list[Sequence[str]] = []  # The names of each that the action is about.
        self._open: list[str] = []

    def seal(self) -> bool:
        """Whether there is anything that can be taken back."""
        project, self._register_left = self._project, read_register(self._project)
        claimed = _holds(self._register) ^ _holds(self._register_left)
        tasks = {c.item for one in project.writes for c in one.changes if c.item.kind == TASK}
        identities = Identities(read(project).memory) if tasks else None
        self._tasks = [*(held.texts for held in claimed), *(identities.names(t) for t in tasks if identities)]
        self._parts = [part for part in self._parts if part.seal(self._words)]
        self._open = _open_tasks(project, self._tasks)
        return bool(self._parts or claimed) and not self._has_displaced_a_row()

    def _has_displaced_a_row(self) -> bool:
        """Of the remote's: another clone's claim, or a closing. We can't put those back."""
        before, keys = self._register, [key for task in self._tasks for key in keys_of(task)]
        gone = (row for row in before.remote if row.is_of(keys) and row not in self._register_left.remote)
        return any((row.clone, row.state) != (before.clone, STARTED) for row in gone)

    @property
    def words(self) -> str:
        """Of what comes back."""
        found = (*(part.words for part in self._parts), *(() if self._parts else self._open))
        return next(filter(None, found), "")

    def __call__(self) -> list[str]:
        """Gives the notices."""
        project = self._project
        for owner in (project, *(part.owner for part in self._parts)):
            owner.refuse_if_paused()
        with open_register(project) as slot, project.locked():
            held, lost = self._claims_in(slot[0])
            left, old = self._claims_in(self._register_left), self._claims_in(self._register)
            is_as_left = _holds(Register(held=held)) == _holds(Register(held=left[0]))
            if not (is_as_left and {*left[1]} - {*old[1]} <= {*lost}):  # Its holder may have been told.
                raise MovedOn
            if _open_tasks(project, self._tasks) != self._open:
                raise MovedOn
            plans = [part.plan() for part in self._parts]
            notices = [n for part, plan in zip(self._parts, plans, strict=True) for n in part.restore(plan)]
            has_claims = _holds(Register(held=held)) != _holds(Register(held=old[0]))
            if has_claims:
                slot[0] = slot[0]._replace(
                    held=(*(one for one in slot[0].held if one not in held), *old[0]),
                    lost=tuple(one for one in slot[0].lost if one not in lost or one in old[1]),
                )
        is_urgent = has_claims or any(c.item.kind == TASK for plan in plans for c in plan)
        return list(dict.fromkeys((*notices, *after_write(project, is_urgent=is_urgent))))

    def _claims_in(self, register: Register) -> tuple[tuple[Held, ...], tuple[Lost, ...]]:
        def is_touched(held: Held) -> bool:
            return any(is_same_task(held.texts, task) for task in self._tasks)

        lost = tuple(one for one in register.lost if is_touched(one.held))
        return tuple(filter(is_touched, register.held)), lost


class _Files:
    """What the action did to the project's files, or to the global memory's."""

    def __init__(self, owner: Project) -> None:
        self.owner = owner
        self._items: ItemsUndo | None = None
        self._notes: dict[str, NotesUndo] = {}
        # This clone's own marks. Once sealed: the lines that the action added.
        self._marks = {name: self._lines(name) for name in (CONFIRMED, FORGOTTEN)}

    def seal(self, words: Collection[str]) -> bool:
        owner = self.owner
        writes, owner.writes = owner.writes, []
        texts = {name: text for one in reversed(writes) for name, text in one.texts.items()}
        texts.pop(names.CONFIG, None)
        self._notes = {name: NotesUndo(name, text, self._text(name), words) for name, text in texts.items()}
        steps = [
            (own, one.before)
            for one in writes
            if one.before and (own := [c for c in one.changes if not c.note and c.item.kind != SETTING])
        ]
        if steps:
            back = [change for own, before in reversed(steps) for change in way_back(own, before[0])]
            done = [change for own, __ in steps for change in own]
            self._items = ItemsUndo(done, back, steps[0][1], _state(owner))
        added = {name: [x for x in self._lines(name) if x not in old] for name, old in self._marks.items()}
        self._marks = {name: lines for name, lines in added.items() if lines}
        return bool(self._items or self._notes or self._marks)

    @property
    def words(self) -> str:
        found = (part.words for part in self._notes.values())
        return next(filter(None, found), self._items.words if self._items else "")

    def plan(self) -> list[Change]:
        """Refuses, or gives the changes that restore it all."""
        changes = [
            c._replace(is_committed=is_committed(self.owner, name, c.item.text)) if c.did == REMOVED else c
            for name, part in self._notes.items()
            for c in part.changes(self._text(name))
        ]
        return changes + (self._items.changes(_state(self.owner), self._trial) if self._items else [])

    def restore(self, changes: list[Change]) -> list[str]:
        owner, notices = self.owner, []
        with owner.locked():
            if self._items:
                notices = write(owner, lambda __: changes, with_claims=False).notices
            elif changes:
                notices = write_beside(owner, changes)[1]
            for name, added in self._marks.items():
                owner.shared.write(name, b"".join(line for line in self._lines(name) if line not in added))
        return notices

    def _trial(self, changes: list[Change]) -> State:
        """What a reader would see after the changes. Nothing is saved."""
        owner, today = self.owner, clock.today()
        transaction = Transaction(owner)
        transaction.stage(changes, finish(transaction.open(), changes))
        found = {**owner.read(notes=True), **transaction.files}
        files = {name: data for name, data in found.items() if data is not None}
        if (pending := read_pending(files, owner.change_files.reverts)).entries:
            files = lay_over(names.shared(files), pending, today, with_months=False).files
        parsed = parse_files(names.shared(files))
        return read_memory(parsed, today), parsed

    def _text(self, name: str) -> str:
        file = NoteFile(shown(self.owner), name)
        return (file._replace(folder=self.owner.private) if file.is_private else file).read()

    def _lines(self, name: str) -> list[bytes]:
        return (self.owner.shared.read(name) or b"").splitlines(keepends=True)


def _state(project: Project) -> State:
    reading = read(project)
    return reading.memory, reading.parsed


def _open_tasks(project: Project, tasks: list[Sequence[str]]) -> list[str]:
    """The present words of each. A claim on one that was closed or reworded since must stay as it is."""
    identities = Identities(read(project).memory) if tasks else None
    found = (identities.named(TASK, task) for task in tasks if identities)
    return [task.text if task else "" for task in found]


def _holds(register: Register) -> set[Held]:
    """Without their times, which any activity moves."""
    return {held._replace(at=0) for held in register.held}
