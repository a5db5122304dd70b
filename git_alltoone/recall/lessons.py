"""Lessons across projects: the global ones, and noticing when a second project meets the same one."""

import os
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.disk.folder import Folder
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.state import read_state
from git_alltoone.locale import N_, _
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import (
    LESSON,
    Item,
)
from git_alltoone.project import clock
from git_alltoone.project.global_memory import cache_folder, lessons_in, open_global, set_up_global
from git_alltoone.project.local_place import LOCAL
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome, Planned, carry_out
from git_alltoone.saving.placing import Placing
from git_alltoone.saving.write import write_beside
from git_alltoone.text.cleaning import clean
from git_alltoone.text.secrets import refuse_secrets

_PROJECTS = "projects"  # In the cache: the folders in which this user has recorded a lesson, a line each.
_MOST_PROJECTS = 50


def add_global_lesson(lesson: Item) -> bool:
    """False if it said so already. A known lesson gains the new cause and fix."""
    refuse_secrets(*lesson)
    dated = lesson._replace(date=lesson.date or clock.today())
    return write_beside(set_up_global(), [Change(dated, ADDED)])[0]


def promotion_hints(project: Project, lesson: Item) -> list[str]:
    """Call it when the project has recorded the lesson. It never fails, since the lesson is safe."""
    for root in _other_projects(project):
        from git_alltoone.text.overlap import has_alike  # A user with one project never needs it.

        with suppress(Refusal, OSError):
            other = Project(root, None)
            if not has_alike(lesson.text, [known.text for known in lessons_in(other)]):
                continue
            if has_alike(lesson.text, [known.text for known in lessons_in(open_global())]):
                return []
            if _name(other) != _name(project):  # Otherwise it is another clone of this one.
                message = _(
                    "{name} met this too; to share it: git alltoone promote {id}",
                    name=_name(other) if other.root.endswith(LOCAL) else other.name,
                    id=lesson.id,
                )
                return [message]
    return []


def _other_projects(project: Project) -> list[str]:
    cache, roots = Folder(cache_folder()), []
    with suppress(Refusal, OSError):
        roots = os.fsdecode(cache.read(_PROJECTS) or b"").splitlines()
        if project.root not in roots:
            cache.write(_PROJECTS, os.fsencode("\n".join([project.root, *roots[:_MOST_PROJECTS]])))
    return [root for root in roots if root != project.root]


def _name(project: Project) -> str:
    return read_state(_text(project, names.STATE)).view.header.project


def _text(project: Project, name: str) -> str:
    return decode_merged(name, project.files.read(name) or b"")


def lesson_of(text: str, cause: str = "", fix: str = "", topic: str = "") -> Item:
    cause, fix, topic = (clean(part, required=False) for part in (cause, fix, topic))
    return Item(LESSON, clean(text, N_("the lesson")), cause, fix=fix, topic=" ".join(topic.split()))


def add_lesson(project: Project, lesson: Item, paths: Sequence[str] = ()) -> Outcome:
    stored = (placing := Placing(project)).stored(paths)

    def plan(memory: Memory) -> Planned:
        item, added = placing.added(lesson, stored, AllDetails(memory))
        return item, [added]

    return carry_out(project, ADDED, plan)
