"""The user's own files, where they stand in the place of a memory that is about to be made."""

import os

from git_alltoone.formats import vocabulary
from git_alltoone.formats.config import holds_only_settings
from git_alltoone.formats.decoding import decode_merged, size_limit
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import NeedsYes, Refusal, Unreadable
from git_alltoone.project.finding import refuse_bare
from git_alltoone.project.project import Project

_INTROS = {names.BACKLOG: "backlog", names.ARCHIVE: "archive", names.CONVENTIONS: "conventions"}


def refuse_foreign_files(project: Project, yes: bool = False, but: str = "") -> list[str]:
    """For a project that has no memory yet. `but` is a file that will be moved. Gives the notices."""
    refuse_bare(project)
    notices = _refuse_other_case(project)
    _refuse_hot(project, but)
    months = (f"{names.NOTES}/{name}" for name in project.files.names(names.NOTES))
    wanted = (*names.COLD, names.CONFIG, *filter(names.is_notes, months))
    theirs = [name for name in wanted if project.files.has(name) and not _is_ours(project, name)]
    if theirs and not yes:
        question = _(
            "Take over {theirs} as memory, which git alltoone edits, tidies and commits? To keep a file "
            "as your own, move it to another name first.",
            theirs=", ".join(theirs),
        )
        raise NeedsYes(question)
    return notices


def _is_ours(project: Project, name: str) -> bool:
    """Refuses a file that could not be memory even with a yes."""
    fix = _("move it to another name (if git tracks it: git mv {name} NEW), and run this again", name=name)
    try:
        text = decode_merged(name, project.files.read(name, size_limit(name)) or b"")
    except Unreadable as error:
        raise Refusal(
            _("{cause}, and memory needs that name, so nothing was written", cause=error.message), fix
        ) from None
    if name == names.CONFIG and not holds_only_settings(text):
        message = _(
            "{name} is not a file of our settings, which need that name, so nothing was written", name=name
        )
        raise Refusal(message, fix)
    if name not in _INTROS:
        return False
    unwrapped = " ".join(text.split())
    return any(intro in unwrapped for intro in vocabulary.spellings("texts", f"intro.{_INTROS[name]}"))


def _refuse_hot(project: Project, but: str) -> None:
    for name in map(project.real_name, names.HOT):
        if name != but and project.files.has(name):
            fix = _("rename it to {name}.old and run init again", name=name)
            if "/" not in name:
                fix = _(
                    "{fix}; or have it renamed and taken in: git alltoone import handoff {name}",
                    fix=fix,
                    name=name,
                )
            message = _("{name} exists and is not an AllToOne file, so nothing was written", name=name)
            raise Refusal(message, fix)
    for name in (names.FOLDER, names.NOTES):
        if project.files.has(name) and not os.path.isdir(project.files.path(name)):
            message = _("{name} is a file, and memory needs a folder of that name", name=name)
            raise Refusal(message, _("rename it and run init again"))


def _refuse_other_case(project: Project) -> list[str]:
    """On macOS and Windows, Context/ is context/, and git would record our files under the wrong name."""
    notices = []
    for name in (names.FOLDER, names.NOTES, *names.MEMORY):
        folder = name.rpartition("/")[0]
        listed = [f"{folder}/{entry}".lstrip("/") for entry in project.files.names(folder)]
        for path in listed:
            if path.lower() != name or path in (name, names.HANDOFF_IN_CAPITALS):
                continue
            clash = _("{path} differs only in case from {name}, which memory needs", path=path, name=name)
            is_one_file = name not in listed and project.files.has(name)
            if is_one_file or _git_ignores_case(project):
                message = _("{clash}, and here they are one name, so nothing was written", clash=clash)
                fix = _(
                    "move it to another name (if git tracks it: git mv {path} NEW), and run this again",
                    path=path,
                )
                raise Refusal(message, fix)
            message = _("{clash}; rename it before anybody clones this on macOS or Windows", clash=clash)
            notices.append(message)
    return notices


def _git_ignores_case(project: Project) -> bool:
    repo = project.repo or project.enclosing
    return bool(repo and repo.config_is_true("core.ignorecase"))
