"""New memory files that were deleted before any commit had them, as `git clean` does."""

import os

from git_alltoone.git.branches import branch_names, current_branch
from git_alltoone.git.reflogs import branch_history
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import Status
from git_alltoone.git.trees import has_path
from git_alltoone.locale import _
from git_alltoone.locale.terms import first_of
from git_alltoone.model import names
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.project import uncommitted
from git_alltoone.project.project import Project
from git_alltoone.project.uncommitted import Copy

_NAMED = 5
_SLACK = 86_400  # Seconds by which a commit's clock may be behind ours.
_VISITED = 200  # Commits.
_OF_A_STASH = ("untracked files on ", "index on ")


def find_lost(project: Project, repo: Repo, status: Status) -> list[Copy]:
    """Those that belong on this branch. Also drops the copies that a commit has made needless."""
    local, gone = project.local, []
    newest = uncommitted.newest(local)
    for place, name in uncommitted.places(local).items():
        if newest.get(name) == place and project.files.has(name):
            if _is_committed(project, status, name):
                uncommitted.drop(local, place)
        elif (copy := uncommitted.read_copy(local, place, name)) and copy.data != project.files.read(name):
            gone.append(copy)
    lost = []
    for copy in _of_this_branch(repo, gone):
        if not (subjects := _commits_with(repo, copy)):
            lost.append(copy)
        elif not all(subject.startswith(_OF_A_STASH) for subject in subjects):
            uncommitted.drop(local, copy.place)
    return lost


def lost_findings(project: Project, repo: Repo, status: Status) -> list[Finding]:
    if not (lost := [copy for copy in find_lost(project, repo, status) if copy.name != names.CHANGES_README]):
        return []
    for copy in lost:
        uncommitted.set_aside(project.local, copy)
    paths = list(dict.fromkeys(copy.name for copy in lost))
    named = first_of(paths, _NAMED)
    copies = os.path.dirname(project.local.path(lost[0].place))
    message = _("memory was deleted before any commit had it: {named}", named=named)
    fix = _(
        "git alltoone repair brings it back; if it was meant to go, delete its copy in {copies}",
        copies=copies,
    )
    return [Finding("lost-write", WARNING, message, fix)]


def bring_back(project: Project, repo: Repo, status: Status) -> list[str]:
    """Gives the files' names. The caller holds the lock."""
    from git_alltoone.merge.files import merge_file  # Slow to import, and a briefing needs none.

    lost = [uncommitted.set_aside(project.local, copy) for copy in find_lost(project, repo, status)]
    files: dict[str, bytes] = {}
    for copy in lost:
        since = files.get(copy.name) or project.files.read(copy.name)
        is_merged = since and names.is_shared(copy.name)
        files[copy.name] = merge_file(copy.name, b"", copy.data, since or b"") if is_merged else copy.data
    project.save(files)
    for copy in lost:
        uncommitted.drop(project.local, copy.place)
    return list(files)


def _is_committed(project: Project, status: Status, name: str) -> bool:
    """The status may be older than the file, so git is asked before a copy goes."""
    if (name in status.changes and status.changes[name][0] in "?A") or name in status.ignored:
        return False
    return bool(project.repo and has_path(project.repo, "HEAD", name))


def _of_this_branch(repo: Repo, copies: list[Copy]) -> list[Copy]:
    """What was written on a branch that is gone has no better place than here."""
    if all(current_branch(repo) in copy.branches for copy in copies):
        return copies
    own = branch_history(repo).branches
    existing = branch_names(repo)
    return [c for c in copies if any(name in own or name not in existing for name in c.branches)]


def _commits_with(repo: Repo, copy: Copy) -> list[str]:
    """Their subjects. A change file is known by its name, and any other by its content too."""
    from git_alltoone.git.log import subjects_with_file

    data = None if names.is_change(copy.name) else copy.data
    return subjects_with_file(repo, copy.name, data, copy.made - _SLACK, _VISITED)
