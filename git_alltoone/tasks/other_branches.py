"""What the other work trees and the unmerged branches have done to memory.

Each is compared with the place where it left the default branch. That depends on nothing here, so the result
is kept, by a branch's commit and by the sizes and times of a work tree's files.
"""

import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.branches import Branch, current_branch, trunks
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import files_at
from git_alltoone.git.work_trees import work_trees
from git_alltoone.model import names
from git_alltoone.model.claims import Activity
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import Item
from git_alltoone.model.names import Files
from git_alltoone.project.project import Project
from git_alltoone.tasks.branch_activity import activity_between

_CACHE = "elsewhere.json"
_BRANCHES = 100  # The newest.


class OtherBranches:
    """Ask for the work trees before the branches, or a commit in between would hide what it holds."""

    def __init__(self, project: Project, repo: Repo, patience: float) -> None:
        """After `patience` seconds, what was never compared is left for the next time."""
        self._project, self._repo = project, repo
        self._deadline = time.monotonic() + patience
        self._files_at: Callable[[str], Files] = cache(partial(files_at, repo, fetch=False))
        self._known: dict[str, list[list[object]]] = read_cache(project.local, _CACHE) or {}
        self._used: dict[str, list[list[object]]] = {}
        self.is_whole = True

    def in_work_trees(self) -> list[Activity]:
        """What they have not committed, and what they have committed on no branch."""
        activities: list[Activity] = []
        for tree in (tree for tree in work_trees(self._repo) if tree.root != self._repo.root):
            branch = current_branch(tree)
            found = self._activities(
                f"{tree.root} {_stamps(tree)}", partial(self._of_tree, tree, bool(branch))
            )
            activities += (
                d._replace(where=branch or os.path.basename(tree.root), at=time.time()) for d in found
            )
        return activities

    def on_branches(self, branches: Sequence[Branch], head: str) -> list[Activity]:
        main, activities, seen = trunks(branches), list[Activity](), {head}
        bases = [branch.commit for branch in main]
        for branch in (*main, *sorted(branches[:_BRANCHES], key=lambda b: b.ref.startswith("refs/remotes/"))):
            if branch.commit in seen or branch.target or not head:
                continue
            seen.add(branch.commit)
            # The default branch itself may be ahead of this one, and is compared with where they parted.
            others = [head] if branch in main or not bases else bases
            key = f"{branch.commit} {head if others == [head] else ''}"
            found = self._activities(key, partial(self._of_commit, branch.commit, others))
            activities += (activity._replace(where=branch.name, at=branch.time) for activity in found)
        if self._used.keys() - self._known.keys():
            write_cache(self._project.local, _CACHE, self._used)
        return activities

    def _activities(self, key: str, find: Callable[[], list[Activity]]) -> list[Activity]:
        if key in self._known:
            self._used[key] = self._known[key]
        elif time.monotonic() > self._deadline:
            self.is_whole = False
        else:
            self._used[key] = []
            with suppress(Refusal, OSError):  # Broken memory there is no fault here.
                self._used[key] = json.loads(
                    json.dumps([[d.did, d.item[:3], *d[2:6], d.tags] for d in find()])
                )
        return [_read(*row) for row in self._used.get(key, ())]  # type: ignore[arg-type]

    def _of_commit(self, commit: str, others: list[str]) -> list[Activity]:
        from git_alltoone.git.diffs import memory_differs  # Needed once for each commit.
        from git_alltoone.git.merges import merge_base

        fork = merge_base(self._repo, commit, *others)
        if fork in ("", commit) or not memory_differs(self._repo, fork, commit):
            return []
        return activity_between(self._files_at(fork), self._files_at(commit))

    def _of_tree(self, tree: Repo, is_on_branch: bool) -> list[Activity]:
        files, start = Project(tree.root, tree).read(notes=True), tree.commit_id("HEAD")
        if not is_on_branch:
            from git_alltoone.git.merges import merge_base

            start = merge_base(self._repo, "HEAD", start)
        return activity_between(self._files_at(start), files) if start else []


def _read(
    did: str, item: list[str], texts: list[str], remark: str, date: str, was_reopened: bool, tags: list[str]
) -> Activity:
    return Activity(did, Item(*item), tuple(texts), remark, date, was_reopened, tags=tuple(tags))


def _stamps(tree: Repo) -> str:
    watched = (*names.MEMORY, names.HANDOFF_IN_CAPITALS, names.CHANGES)
    paths = [
        *(f"{tree.root}/{name}" for name in watched),
        f"{tree.git_dir}/HEAD",
        f"{tree.git_dir}/logs/HEAD",
    ]
    stamps = []
    for path in paths:
        with suppress(OSError):
            found = os.lstat(path)
            stamps.append((found.st_ino, found.st_size, found.st_mtime_ns))
    # A folder's own time may be too coarse to show a second write, so its newest file counts too.
    with suppress(OSError, ValueError):
        newest = max(name for name in os.listdir(f"{tree.root}/{names.CHANGES}") if name[0].isdigit())
        stamps.append((0, os.lstat(f"{tree.root}/{names.CHANGES}/{newest}").st_size, 0))
    return str(hash(tuple(stamps)))
