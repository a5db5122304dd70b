"""Judging an agent's edit before it is made."""

from collections.abc import Sequence

from git_alltoone.git.index import unmerged_paths
from git_alltoone.git.status import ignored
from git_alltoone.git.trees import blob_at
from git_alltoone.guards.guard import FORBID, Break, Guard, breaks
from git_alltoone.guards.in_force import in_force, unspent
from git_alltoone.guards.messages import findings_of
from git_alltoone.model.file_changes import FileChange, between
from git_alltoone.model.findings import Finding
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project


class Edit(NamedTuple):
    path: str  # From the project's top.
    old: bytes | None  # The file as it is. None if there is none.
    new: bytes | None  # As the edit would leave it. None if it is deleted.
    moved_from: str = ""


def judge_edits(project: Project, edits: Sequence[Edit]) -> list[Finding]:
    """What a change needs beside it can't be known yet, so that waits for the commit."""
    guards = [guard._replace(needs=()) for guard in in_force(project)[0]]
    changes = [_change(edit, edit.old) for edit in edits if edit.old != edit.new or edit.moved_from]
    found = breaks(guards, changes, unspent(project.code))
    return findings_of(
        _as_a_commit_would(project, guards, edits, found) if found else found, project.is_local
    )


def _as_a_commit_would(
    project: Project, guards: list[Guard], edits: Sequence[Edit], found: list[Break]
) -> list[Break]:
    """An edit may put back what HEAD has, or follow one with an exception. Ignored files are no code,
    and a conflict in a frozen file has to be resolved.
    """
    if not (repo := project.code):
        return found
    committed = ((edit, blob_at(repo, "HEAD", edit.moved_from or edit.path)) for edit in edits)
    changes = [
        _change(edit, old) for edit, old in committed if _lines(old) != _lines(edit.new) or edit.moved_from
    ]
    causes = {(one.guard.id, one.cause) for one in breaks(guards, changes, unspent(repo))}
    untracked = ignored(repo.root, [one.path for one in found if one.how == FORBID])
    return [
        one
        for one in found
        if (one.guard.id, one.cause) in causes
        if not (one.path in untracked if one.how == FORBID else unmerged_paths(repo, f":(literal){one.path}"))
    ]


def _change(edit: Edit, old: bytes | None) -> FileChange:
    return between(edit.path, old or b"", edit.new or b"")._replace(moved_from=edit.moved_from)


def _lines(data: bytes | None) -> list[bytes] | None:
    return None if data is None else data.splitlines()
