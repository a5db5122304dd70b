"""Notes from JSON lines, a memory folder of DSH or Claude Code, or the neuron plugin's database."""

import os
from collections.abc import Callable

from git_alltoone.git.repo import repo_around
from git_alltoone.importers import claude_memory, dsh, jsonl, neuron
from git_alltoone.importers.claude_memory import memory_folder
from git_alltoone.importers.found import Found
from git_alltoone.locale import _
from git_alltoone.memory.recorder import with_known_lesson
from git_alltoone.model.items import Item, by_key
from git_alltoone.model.notes import PRIVATE, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.finding import is_initialised, locate
from git_alltoone.project.global_memory import lessons_in, open_global, set_up_global
from git_alltoone.project.project import Project
from git_alltoone.setup.init import init
from git_alltoone.transfer.importing import import_found

READERS: dict[str, Callable[[str], list[Note]]] = {
    "jsonl": jsonl.read_notes,
    "dsh": dsh.read_notes,
    "neuron": neuron.read_notes,
    "claude-memory": claude_memory.read_notes,
    "private": lambda path: [note._replace(scope=PRIVATE) for note in jsonl.read_notes(path)],
}
_LESSONS_IN = {"dsh": dsh.lessons_in, "claude-memory": claude_memory.lessons_in}


class ImportedNotes(NamedTuple):
    added: list[Note]
    known: int  # How many memory had already.
    notices: list[str]


def import_notes(
    project: Project | None, format_: str, path: str = "", dry_run: bool = False, yes: bool = False
) -> ImportedNotes:
    """With no project, into the global memory. A project that has no memory yet gets one."""
    notices = []
    if project and format_ == "dsh" and path and dsh.is_the_users(path):
        project, notices = None, [_("that is DSH's memory of every project, so it goes to the global memory")]
    if project and format_ == "private" and not is_initialised(project):
        project, notices = None, [_("this folder has no memory, so they go to the global one")]
    notes = READERS[format_](path or _usual_path(project, format_))
    if project and not is_initialised(project) and not dry_run:
        notices = [_("created memory in {folder}", folder=project.root), *init(project, yes=yes).notices]
    target = project or (open_global() if dry_run else set_up_global())
    spell = _LESSONS_IN.get(format_)
    as_lessons = {note: spelt for note in notes if spell and (spelt := spell(note))}
    lessons, telling = _new_lessons(target, as_lessons) if as_lessons else ([], [])
    found = Found([], [], [], [note for note in notes if note not in as_lessons], lessons)
    done = import_found(target, format_, path, found, dry_run, yes)
    added = done.notes + (telling if done.changes else [])
    return ImportedNotes(added, len(notes) - len(added), notices + done.notices)


def _new_lessons(target: Project, as_lessons: dict[Note, list[Item]]) -> tuple[list[Item], list[Note]]:
    """The lessons that say something new, and the notes that they came from."""
    known, lessons, notes = by_key(lessons_in(target)), [], []
    for note, found in as_lessons.items():
        for lesson in found:
            old = known.get(lesson.key)
            lesson = lesson._replace(topic="" if old else lesson.topic, date=lesson.date or clock.today())
            if (new := with_known_lesson(lesson, old)) != old:
                known[new.key] = new
                lessons.append(lesson)
                notes.append(note)
    return lessons, list(dict.fromkeys(notes))


def _usual_path(project: Project | None, format_: str) -> str:
    if format_ == "neuron":
        return neuron.usual_path()
    if format_ == "claude-memory":
        return _claudes_folder(project or locate())
    return project.code_files.path(".dsh/memory") if project else os.path.join(dsh.dsh_home(), "memory")


def _claudes_folder(project: Project) -> str:
    """All the work trees of a repository share that of the first."""
    repo = repo_around(project.code_root)
    is_usual = repo and os.path.basename(repo.common_dir) == ".git"
    first = [os.path.dirname(os.path.realpath(repo.common_dir))] if repo and is_usual else []
    return memory_folder([*first, project.code_root])
