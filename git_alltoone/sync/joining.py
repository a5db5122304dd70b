"""The first sync of a memory that has a repository of its own."""

from git_alltoone.git.branches import branch_names, rename_branch
from git_alltoone.git.merges import merge_base, merge_unrelated, start_from
from git_alltoone.git.remotes import fetch_all, remote_names, set_upstream
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import has_path
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.project.project import Project


def join(memory: Project, repo: Repo, is_untouched: bool = False) -> None:
    """Finds the branch that the other machines use, so that adding a remote is enough.

    A memory that `is_untouched` holds only guesses, and gives way to theirs.
    """
    branch, remotes = repo.head_ref().removeprefix("refs/heads/"), remote_names(repo)
    remote = "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else ""
    if not (branch and remote):
        return
    if not repo.commit_id("@{upstream}"):
        fetch_all(repo, remote)
        theirs = branch_names(repo, remote)
        if len(theirs) == 1 and branch not in theirs:
            rename_branch(repo, branch := theirs[0])
        set_upstream(repo, branch, remote)
    # Another release's starter guides, or a hosting site's README, make another first commit.
    if not (other := repo.commit_id("@{upstream}")) or merge_base(repo, "HEAD", other):
        return
    if is_untouched and has_path(repo, other, names.STATE):
        start_from(repo, other, memory.lock_env)
    elif (merged := merge_unrelated(repo, other, memory.lock_env)).code:
        fix = _("git pull --no-rebase --allow-unrelated-histories, resolve the conflict, and sync again")
        message = _(
            "could not merge with {remote}, and nothing is lost:\n{output}", remote=remote, output=merged.said
        )
        raise Refusal(message, fix)
