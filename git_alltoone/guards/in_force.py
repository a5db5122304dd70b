"""The guards in the work tree's memory, and their exceptions."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from git_alltoone.formats.details_file import may_hold_guards
from git_alltoone.git.file_changes import ids_at
from git_alltoone.git.repo import Repo
from git_alltoone.guards.guard import Guard
from git_alltoone.guards.reading import exceptions_of, sound_guards
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import Finding
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read


def in_force(project: Project) -> tuple[list[Guard], list[Finding]]:
    """A guard holds as soon as it is set, committed or not. Raises Refusal for memory that can't be read."""
    return sound_guards(read(project).memory)


def unspent(repo: Repo | None, commit: str = "HEAD") -> Callable[[Guard], Sequence[str]]:
    """For a change on top of this commit: the paths for which a guard has an exception."""

    def paths(guard: Guard) -> list[str]:
        allowed = exceptions_of(guard.allowed)
        ids = ids_at(repo, commit, [one.path for one in allowed]) if repo else [""] * len(allowed)
        return [one.path for one, object_id in zip(allowed, ids, strict=True) if one.holds_for(object_id)]

    return paths


def may_have_guards(project: Project) -> bool:
    """False is sure, and is found without parsing memory."""
    files = project.files
    with suppress(Refusal, OSError):
        paths = (names.DETAILS, *(f"{names.CHANGES}/{name}" for name in files.names(names.CHANGES)))
        return may_hold_guards({path: files.read(path) or b"" for path in paths})
    return True
