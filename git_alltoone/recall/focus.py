"""Memory as it is seen from one package's folder: its own items first, then what is common."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.task_board import Board
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import DECISION, LESSON, QUESTION, TASK, Item
from git_alltoone.model.notes import PRIVATE, Note, visible_to
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.text.packages import COMMON, OTHER, OWN, Place, is_named_in, read_line

KINDS = (TASK, DECISION, QUESTION, LESSON)


class Focus:
    def __init__(self, place: Place, memory: Memory, notes: Sequence[Note] = ()) -> None:
        """`notes` are those that say where they apply."""
        self.place, self.memory, self.notes, self.all_details = place, memory, notes, AllDetails(memory)
        items = (item for kind in KINDS for item in memory.live(kind)) if memory.details else ()
        self._paths = {
            item.key: (item.text, paths) for item in items if (paths := self.all_details.of(item).paths)
        }
        lines = (*self._paths.values(), *((note.text, note.paths) for note in notes))
        self._known = {package for text, paths in lines for package in read_line(text, paths).packages}
        self._standings = {key: self.standing(*line) for key, line in self._paths.items()}

    def standing(self, text: str, paths: Sequence[str]) -> int:
        return self.place.standing(text, paths, self._known)

    def of(self, item: Item) -> int:
        return self._standings.get(item.key, COMMON)

    @cached_property
    def of_notes(self) -> dict[Note, int]:
        return {note: self.standing(note.text, note.paths) for note in self.notes}

    @property
    def has_packages(self) -> bool:
        return bool(self._known) or any(any(self.place.packages(*line)) for line in self._paths.values())

    def shown(self, items: Iterable[Item]) -> list[Item]:
        """Another package's only if it is pinned."""
        kept = (item for item in items if self.of(item) != OTHER or self.all_details.of(item).pinned)
        return sorted(kept, key=self.of)

    def left_out(self, kind: str) -> int:
        return len(items := self.memory.live(kind)) - len(self.shown(items))

    def board(self, board: Board) -> Board:
        """A task that this agent holds stays, wherever it is."""
        tasks = sorted(board.tasks, key=lambda task: self.of(task.item))
        return board._replace(
            tasks=[task for task in tasks if self.of(task.item) != OTHER or task.is_mine],
            of_other_packages=[task for task in tasks if self.of(task.item) == OTHER and not task.is_mine],
        )

    def ids(self, but_named_in: str = "") -> tuple[set[str], set[str]]:
        """As recall knows them, closed items' too: the package's own, and those of the others."""
        from git_alltoone.search.documents import OUTCOME  # A briefing loads no search.

        found: dict[int, set[str]] = {OWN: set(), COMMON: set(), OTHER: set()}
        lines = [(note.text, note.paths, [note.id]) for note in self.notes]
        for item, ids, details, __ in self.memory.details.entries():
            if details.paths:
                lines.append((item.text, details.paths, [*ids, item.id, item._replace(kind=OUTCOME).id]))
        for text, paths, own_ids in lines:
            standing = self.standing(text, paths)
            if standing == OTHER and but_named_in:
                packages = self.place.packages(text, paths, self._known)
                standing = COMMON if any(is_named_in(but_named_in, one) for one in packages) else OTHER
            found[standing].update(own_ids)
        common = {i.id for kind in KINDS for i in self.memory.live(kind) if self.of(i) == COMMON}
        return found[OWN] - common, found[OTHER] - found[
            OWN
        ] - common  # An item may have changed its package.


def focus_of(project: Project, memory: Memory, reader: str = "") -> Focus | None:
    """None at the top, and where memory has no packages. Without a `reader` it knows no notes."""
    if not (place := project.place):
        return None
    focus = Focus(place, memory, placed_notes(project, reader) if reader else ())
    return focus if focus.has_packages else None


def in_focus(project: Project, memory: Memory, board: Board) -> Board:
    return focus.board(board) if (focus := focus_of(project, memory)) else board


def placed_notes(project: Project, reader: str) -> list[Note]:
    """Those that say where they apply, oldest first."""
    found: list[Note] = []
    for lister in (tracked_note_files, *([private_note_files] if reader == PRIVATE else [])):
        with suppress(Refusal, OSError):  # `check` names a file that can't be read.
            for file in lister(project):
                if b" in=" in (data := file.folder.read(file.name) or b""):
                    from git_alltoone.formats.notes import with_paths

                    notes = with_paths(data.decode("utf-8-sig", errors="replace"), file.usual_kind)
                    found += (note._replace(scope=PRIVATE) if file.is_private else note for note in notes)
    return [note for note in found if note.scope in visible_to(reader)]
