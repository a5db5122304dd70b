"""Listing a key file, and taking it off the list."""

import os

from git_alltoone.locale import N_, _
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import ADDED, REMOVED, Change
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.items import DROPPED, FILE, Item, by_key
from git_alltoone.project.project import Project
from git_alltoone.records.item_fields import changed
from git_alltoone.saving.outcome import Outcome, Planned, carry_out, closing
from git_alltoone.text.cleaning import clean, quoted


def add_file(project: Project, path: str, role: str, yes: bool = False, start: str = "") -> Outcome:
    """`path` is from the folder `start`, or else from the project's root."""
    file = Item(FILE, existing_path(project, path, start), clean(role, N_("the role")))

    def plan(memory: Memory) -> Planned:
        old = by_key(memory.live(FILE)).get(file.key)
        if old is None or old.reason == file.reason:
            return file, [Change(file, ADDED)]
        if old.reason and not yes:
            question = _(
                "Rewrite the role of {text}, now {reason}?", text=quoted(old.text), reason=quoted(old.reason)
            )
            raise NeedsYes(question)
        return file, [changed(old, role=file.reason)]

    return carry_out(project, ADDED, plan)


def existing_path(project: Project, path: str, start: str = "") -> str:
    if not project.holds(found := key_path(project, clean(path, N_("the path")), start)):
        message = _("{path} is not a file or folder in {folder}", path=quoted(path), folder=project.code_root)
        raise Refusal(message, _("give the path of one that is"))
    return found


def remove_file(project: Project, path: str, start: str = "") -> Outcome:
    def plan(memory: Memory) -> Planned:
        listed = by_key(memory.live(FILE)).get(Item(FILE, key_path(project, path, start)).key)
        return closing(memory, FILE, listed.id if listed else path, DROPPED)

    return carry_out(project, REMOVED, plan)


def key_path(project: Project, path: str, start: str) -> str:
    """From the root, with forward slashes. A folder keeps the slash that was typed after it."""
    typed = path.replace("\\", "/")
    places = [
        os.path.normpath(os.path.join(folder, typed))
        for folder in (start or project.code_root, project.code_root)
    ]
    place = next(filter(os.path.lexists, places), places[0])
    if not project.holds(place):  # It may be spelt through a link to the project's folder.
        place = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
    if os.path.splitdrive(place)[0] != os.path.splitdrive(project.code_root)[0]:
        return typed
    return os.path.relpath(place, project.code_root).replace(os.sep, "/") + (
        "/" if typed.endswith("/") else ""
    )
