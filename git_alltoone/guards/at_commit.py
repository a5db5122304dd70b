"""Judging what is staged. Every commit waits for this, so one that passes reads no memory."""

import os
from contextlib import suppress

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.disk.folder import Folder
from git_alltoone.disk.lock import INHERITED
from git_alltoone.git.file_changes import ask_staged
from git_alltoone.git.repo import Repo
from git_alltoone.guards.guard import Guard, breaks
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.local_place import local_repo

if TYPE_CHECKING:
    from git_alltoone.model.findings import Finding

_CACHE = "guards"
_NONE = "no-guards"  # While it is newer than memory, hooks/shim.sh doesn't start us.


def judge_commit(repo: Repo) -> "list[Finding]":
    """Our own commits pass, as do those that replay others."""
    keeper = local_repo(repo) or repo
    local, stamps = Folder(keeper.git_dir, keeper.our_folder), _stamps(keeper)
    is_exempt = INHERITED in os.environ or bool(repo.operation)
    staged = list if is_exempt else ask_staged(repo, "HEAD", with_lines=True)
    cached, changes = [Guard(*guard) for guard in read_cache(local, _CACHE, stamps) or ()], staged()
    if cached and not breaks(cached, changes):
        return []
    from git_alltoone.git.commit_kind import is_amend
    from git_alltoone.guards.in_force import in_force, unspent
    from git_alltoone.guards.messages import findings_of
    from git_alltoone.project.finding import project_of

    try:
        guards, skipped = in_force(project := project_of(repo))
    except Refusal:
        return []  # The check of memory tells of that.
    if not (skipped or project.change_files.reverts) and stamps == _stamps(keeper):
        write_cache(local, _CACHE, guards, stamps)
        with suppress(OSError, Refusal):
            # The revert of a gathered change may bring a guard back, and touches no file.
            local.remove(_NONE) if guards or project.change_files.has_gathered else local.write(_NONE, b"")
    found = breaks(guards, changes, unspent(repo))
    if found and repo.has("SQUASH_MSG"):
        from git_alltoone.guards.brought import not_squashed

        found = not_squashed(repo, found)
    if found and is_amend(repo):  # It replaces HEAD, so it may take a change back, or add to one.
        whole = breaks(guards, ask_staged(repo, "HEAD^", with_lines=True)(), unspent(repo, "HEAD^"))
        causes = {(one.guard.id, one.cause) for one in whole}
        found = [one for one in found if (one.guard.id, one.cause) in causes]
    return findings_of(found, project.is_local) + (skipped if changes else [])


def _stamps(repo: Repo) -> str:
    """Changes whenever memory may have."""
    found = []
    for name in (*names.MEMORY, names.HANDOFF_IN_CAPITALS, names.FOLDER):
        with suppress(OSError):
            stat = os.lstat(os.path.join(repo.root, name))
            found.append((name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    with suppress(Refusal):
        changes = Folder(repo.root).stamps(names.CHANGES)
        return ascii((found, changes, changes and _reverts(repo), found or repo.head()))
    return ""


def _reverts(repo: Repo) -> list[str]:
    from git_alltoone.git.log import recent_reverts  # A direct project needs none.

    return recent_reverts(repo, bounds.RECENT_COMMITS)
