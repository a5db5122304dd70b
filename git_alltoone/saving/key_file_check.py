"""Telling a key file that was renamed or deleted from a path that was mistyped by hand."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from git_alltoone.git.trees import has_path
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import Change
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.items import FILE
from git_alltoone.project.project import Project

_KNOWN = "key-files"  # In `Project.local`: the paths that were there once, or that a verb was given.
_KEPT = 1000


def note_key_files(project: Project, memory: Memory, changes: Sequence[Change]) -> None:
    known, given = _known(project), {change.item.text for change in changes if change.item.kind == FILE}
    listed = (file.text for file in memory.live(FILE) if file.text not in known)
    if new := [path for path in listed if path in given or project.holds(path)]:
        with suppress(OSError):
            project.local.write(_KNOWN, "\0".join([*known, *new][-_KEPT:]).encode())


def with_renames_excused(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    from git_alltoone.checks.files import KEY_FILE_MISSING  # A write needs none.

    return [
        f._replace(level=WARNING)
        if (f.code, f.level) == (KEY_FILE_MISSING, ERROR) and _was_there(project, f.subject)
        else f
        for f in findings
    ]


def _was_there(project: Project, path: str) -> bool:
    repo = project.code
    return path in _known(project) or bool(repo and "\0" not in path and has_path(repo, "HEAD", path))


def _known(project: Project) -> list[str]:
    return (project.local.read(_KNOWN) or b"").decode(errors="replace").split("\0")
