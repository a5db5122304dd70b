"""The clone's branches."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from git_alltoone.git import queries
from git_alltoone.git.repo import Repo
from git_alltoone.model.quick_typing import NamedTuple

_USUAL = ("main", "master", "trunk", "develop")


class Branch(NamedTuple):
    ref: str
    commit: str
    time: int  # Of that commit.
    is_current: bool
    target: str  # What a symbolic reference, such as a remote's HEAD, stands for.

    @property
    def name(self) -> str:
        return self.ref.split("/", 2)[2]

    @property
    def is_remote(self) -> bool:
        return self.ref.startswith("refs/remotes/")


def ask_branches(repo: Repo) -> Callable[[], list[Branch]]:
    """Local and remote ones, the newest first."""
    answer = repo.ask(*queries.BRANCHES)

    def branches() -> list[Branch]:
        rows = (
            line.replace("[ ]", "[]").split(" ") for line in os.fsdecode(answer() or b"").split("\n")[:-1]
        )
        found = (
            Branch(ref, commit, int(time or 0), mark == "[*]", to) for ref, commit, time, mark, to in rows
        )
        return sorted(found, key=lambda branch: -branch.time)

    return branches


def default_branch(branches: Sequence[Branch], remote: str = "origin") -> Branch | None:
    """The one that the others land on: our copy of the remote's, or with no remote a local one."""
    by_ref = {branch.ref: branch for branch in branches}
    heads = (by_ref.get(f"refs/remotes/{remote}/HEAD"), *(b for b in branches if b.target))
    wanted = [head.target for head in heads if head]
    wanted += (f"{folder}/{name}" for folder in (f"refs/remotes/{remote}", "refs/heads") for name in _USUAL)
    return next((by_ref[ref] for ref in wanted if ref in by_ref), None)


def trunks(branches: Sequence[Branch]) -> list[Branch]:
    """The default branch, and the local branch of its name."""
    if not (default := default_branch(branches)):
        return []
    local = f"refs/heads/{default.ref.split('/', 3)[-1]}" if default.ref.startswith("refs/remotes/") else ""
    return [*(branch for branch in branches if branch.ref == local), default]


def current_branch(repo: Repo) -> str:
    """Empty where HEAD is on none."""
    if os.path.isdir(os.path.join(repo.common_dir, "reftable")):
        return repo.text("branch", "--show-current")
    for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
        with suppress(OSError), open(os.path.join(repo.git_dir, name), "rb") as file:
            _, found, branch = os.fsdecode(file.readline(4096)).strip().partition("refs/heads/")
            if found:
                return branch
    return ""


def branch_with(repo: Repo, path: str) -> str:
    """The most recent local branch that has this file."""
    options = ("--count=10", "--sort=-committerdate", "--format=%(refname:short)", "refs/heads")
    branches = repo.text("for-each-ref", *options).split()
    return next((name for name in branches if repo.text("ls-tree", f"refs/heads/{name}", "--", path)), "")


def branch_names(repo: Repo, remote: str = "") -> list[str]:
    """The local ones, or those of a remote as they were last fetched."""
    folder, depth = (f"refs/remotes/{remote}/", 3) if remote else ("refs/heads", 2)
    listed = repo.text("for-each-ref", f"--format=%(refname:lstrip={depth})", folder).split()
    return [name for name in listed if name != "HEAD"]


def rename_branch(repo: Repo, name: str) -> None:
    repo.must("branch", "--move", "--", name)
