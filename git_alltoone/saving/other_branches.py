"""New memory files that came along from another branch, as untracked files do."""

import os
from collections.abc import Sequence
from functools import cache

from git_alltoone.git.branches import current_branch
from git_alltoone.git.reflogs import branch_history
from git_alltoone.git.repo import Repo
from git_alltoone.project import uncommitted
from git_alltoone.project.project import Project


def strangers(project: Project, repo: Repo, paths: list[str]) -> dict[str, str]:
    """Those of these untracked files that may be another branch's, each with that branch if it is known."""
    places, here = uncommitted.newest(project.local), cache(lambda: branch_history(repo))
    branch, found = current_branch(repo), {}
    for path in paths:
        copy = uncommitted.read_copy(project.local, places[path], path) if path in places else None
        if copy and branch and copy.branches == (branch,):
            continue
        written: Sequence[str | None] = copy.branches if copy else ()
        if not (written and branch):  # By hand, or on a HEAD that has no name to know it by.
            written = [*written, here().branch_at(os.lstat(os.path.join(project.root, path)).st_mtime)]
        if others := [name for name in written if name not in here().branches]:
            found[path] = others[0] or ""
    return found
