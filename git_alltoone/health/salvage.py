"""For a briefing: memory with as much of each cold file as can be read. Nothing may be written from it."""

from git_alltoone.formats.decoding import decode_merged, size_limit
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.names import Files
from git_alltoone.project.project import Project


def read_what_opens(project: Project, notes: bool) -> tuple[dict[str, bytes], list[Unreadable]]:
    """Like `Project.read`, and also gives why a cold file could not be opened."""
    closed = []
    months = (f"{names.NOTES}/{name}" for name in project.files.names(names.NOTES)) if notes else ()
    for name in (*names.items_only(dict.fromkeys(names.MEMORY, b"")), *filter(names.is_notes, months)):
        try:
            project.files.read(project.real_name(name), 0)
        except Unreadable as error:
            closed.append((name, error))
        except PermissionError as error:
            closed.append(
                (name, Unreadable(name, error.strerror or "", fix=_("check the file's permissions")))
            )
    for fault in (error for name, error in closed if name in names.HOT):
        raise fault
    return project.read(notes, without=[name for name, __ in closed]), [error for __, error in closed]


def salvaged(files: Files) -> tuple[dict[str, bytes], list[Unreadable]]:
    """The files, and what is wrong with the cold ones. A byte that is not UTF-8 becomes U+FFFD."""
    kept, faults = dict(files), []
    for name in sorted(names.items_only(files).keys() - set(names.HOT)):
        try:
            decode_merged(name, files[name])
        except Unreadable as error:
            faults.append(error)
            kept[name] = _legible(name, files[name])
    return kept, faults


def _legible(name: str, data: bytes) -> bytes:
    """Nothing of a file in another encoding altogether, or of one whose fault lies elsewhere."""
    if len(data) > size_limit(name):
        return b""
    text = data.decode(errors="replace")
    try:
        decode_merged(name, text.encode())
    except Unreadable:
        return b""
    return text.encode() if 10 * text.count("\ufffd") < len(text) else b""
