"""The files that hold notes, at either level: tracked ones, and the private ones that git never sees."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from git_alltoone.disk.folder import Folder
from git_alltoone.formats.decoding import BOM, decode_merged
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.changes import REMOVED, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import CONVENTION, FACT, PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.overlay import shown
from git_alltoone.project.private_notes import PRIVATE_NOTES, ROOMS, months, write_private
from git_alltoone.project.project import Project


class NoteFile(NamedTuple):
    folder: Folder
    name: str

    @property
    def is_private(self) -> bool:
        return self.name.partition("/")[0] in ROOMS

    @property
    def usual_kind(self) -> str:
        return CONVENTION if self.name == names.CONVENTIONS else FACT

    @property
    def month(self) -> str:
        return "" if self.name == names.CONVENTIONS else self.name[-10:-3]

    def read(self) -> str:
        return decode_merged(self.name, self.folder.read(self.name) or b"")

    def body(self) -> str:
        return self.read().removeprefix(BOM)


def tracked_note_files(project: Project) -> list[NoteFile]:
    folder = shown(project)
    return [NoteFile(folder, names.CONVENTIONS), *_months(folder, names.NOTES)]


def private_note_files(project: Project, room: str = PRIVATE_NOTES) -> list[NoteFile]:
    plain = Project(project.root, None).shared
    if not (project.repo and plain.has(room)):
        return _months(project.shared, room)
    project.shelter_private_notes()
    return [*_months(project.shared, room), *_months(plain, room)]


def note_file_of(project: Project, change: Change) -> NoteFile | None:
    """The private file that a change goes to, if it is not for a tracked one."""
    note, room = change.note, change.place.partition("/")[0]
    if not note or not (room in ROOMS if room else note.scope == PRIVATE):
        return None
    if change.did == REMOVED:
        return next(file for file in private_note_files(project, room) if file.name == change.place)
    name = change.place if "/" in change.place else f"{room or PRIVATE_NOTES}/{note.at[:7]}.md"
    return NoteFile(project.private, name)


def refuse_tracked(project: Project, note_file: NoteFile) -> None:
    if note_file.is_private:
        path = note_file.folder.path(note_file.name)
        repo = project.enclosing if note_file.folder is project.shared else project.repo
        if repo and repo.tracks(f":(literal){path}"):
            message = _("git tracks {path}, so it can't keep a private note", path=path)
            raise Refusal(message, f"git rm --cached {path}")


@contextmanager
def saving_private(files: Mapping[NoteFile, bytes]) -> Iterator[None]:
    """They are put back if the rest of the write fails. The caller holds the lock."""
    with ExitStack() as way_back:
        for (folder, name), data in files.items():
            old = folder.read(name)
            write_private(folder, name, data)
            way_back.callback(
                partial(folder.remove, name) if old is None else partial(write_private, folder, name, old)
            )
        yield
        way_back.pop_all()


def _months(folder: Folder, room: str) -> list[NoteFile]:
    return [NoteFile(folder, name) for name in months(folder, room)]
