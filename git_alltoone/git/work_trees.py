"""A clone's work trees: linked ones, sparse ones and submodules."""

import os
from collections.abc import Iterable
from contextlib import suppress

from git_alltoone.git.repo import Repo, open_repo, records


def work_trees(repo: Repo) -> list[Repo]:
    """Those that are still there. Git's own list is read, since starting git would take longer."""
    roots, listed = [os.path.dirname(repo.common_dir)], os.path.join(repo.common_dir, "worktrees")
    for name in sorted(os.listdir(listed)) if os.path.isdir(listed) else ():
        with suppress(OSError), open(os.path.join(listed, name, "gitdir"), "rb") as file:
            roots.append(os.path.dirname(os.path.join(listed, name, os.fsdecode(file.read(4096)).strip())))
    found = filter(None, (open_repo(os.path.realpath(root)) for root in roots))
    ours = os.path.realpath(repo.common_dir)
    return [tree.below(repo.prefix) for tree in found if os.path.realpath(tree.common_dir) == ours]


def work_tree_paths(repo: Repo) -> list[str]:
    """As git lists them: the main one or the bare repository first, and also those that are gone."""
    lines = records(repo.ask("worktree", "list", "--porcelain", "-z")())
    return [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]


def is_submodule(repo: Repo) -> bool:
    return bool(repo.text("rev-parse", "--show-superproject-working-tree"))


def skipped_paths(repo: Repo, *pathspecs: str) -> list[str]:
    """The tracked files that a sparse checkout leaves out."""
    listed = records(repo.ask("ls-files", "-t", "-z", "--", *pathspecs)())
    return [entry[2:] for entry in listed if entry.startswith("S ")]


def widen_checkout(repo: Repo, paths: Iterable[str]) -> bool:
    """False where `git sparse-checkout disable` has left only its file behind."""
    if is_sparse := repo.config_is_true("core.sparseCheckout"):
        repo.must(*_widening(repo, paths))
    return is_sparse


def widening_command(repo: Repo, paths: Iterable[str]) -> str:
    return " ".join(["git", *_widening(repo, paths)])


def _widening(repo: Repo, paths: Iterable[str]) -> list[str]:
    """A cone takes folders, and has the top's files anyway."""
    if repo.config_is_true("core.sparseCheckoutCone"):
        places = {path.partition("/")[0] for path in paths if "/" in path}
    else:
        places = {"/" + path.partition("/")[0] for path in paths}
    return ["sparse-checkout", "add", *sorted(places)]
