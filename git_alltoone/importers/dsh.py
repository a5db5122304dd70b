"""A `.dsh/memory` folder, of a project or of the user. DSH's plugins keep loose Markdown there."""

import os
import re
from pathlib import Path

from git_alltoone.formats import markdown
from git_alltoone.formats.lessons import spelt_lessons, split_label
from git_alltoone.importers.found import checked, read_text
from git_alltoone.importers.loose_notes import cut, entries, markdown_files
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import Item
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import day_in

# The kind of a file's notes, by the words in its path.
_KINDS = {
    "lesson": "lesson|pitfall|教训|经验|урок",
    "convention": "convention|guide|rule|规范|约定",
    "preference": r"preference|\buser\b|偏好",
}


def dsh_home() -> str:
    return os.environ.get("DSH_HOME") or os.path.expanduser("~/.dsh")


def is_the_users(path: str) -> bool:
    """Whether `read_notes` would take the user's own memory folder there."""
    folder = _folder(path)
    return folder is not None and folder.resolve() == Path(dsh_home(), "memory").resolve()


def read_notes(path: str) -> list[Note]:
    if (folder := _folder(path)) is None:
        raise Refusal(_("{path}: no such folder", path=path), _("give the path of a .dsh/memory folder"))
    # A cloned repository could link to any file on this machine.
    if any(
        p.is_symlink() for p in (folder, folder.parent) if p.name in ("memory", ".dsh") and p != Path(path)
    ):
        raise Refusal(_("{folder}: is a symbolic link", folder=folder), _("give the path that it leads to"))
    notes: list[Note] = []
    for file in markdown_files(folder):
        name = file.relative_to(folder).as_posix()
        kind = next((kind for kind, words in _KINDS.items() if re.search(words, name.lower())), "fact")
        document = markdown.parse(read_text(str(file)).replace("\r\n", "\n"))
        for text in (text for __, texts in entries(document, file) for text in texts):
            notes += (
                checked(Note(part, kind, at=day_in(text.partition("\n")[0]), ref=f"dsh:{name}"), str(file))
                for part in cut(text)
            )
    return notes


def lessons_in(note: Note) -> list[Item]:
    """Empty unless symptoms, causes and fixes are all that the note's section holds."""
    sections = [s for s in markdown.parse(f"## {note.text}\n").sections if s.level]
    found = spelt_lessons(sections[0]) if len(sections) == 1 and not split_label(note.text)[0] else []
    if not found or sum(len(places) for places, __ in found) < len(sections[0].blocks):
        return []
    return [lesson._replace(date=note.day) for __, lesson in found]


def _folder(path: str) -> Path | None:
    return next(
        (p for p in (Path(path, ".dsh/memory"), Path(path, "memory"), Path(path)) if p.is_dir()), None
    )
