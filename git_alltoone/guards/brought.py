"""What a merge or a squash only brings along from commits that exist, and so is not to blame for."""

import re
from collections.abc import Sequence

from git_alltoone.disk.folder import Folder
from git_alltoone.git.file_changes import changes_between
from git_alltoone.git.merges import independent_commits, merged_tree
from git_alltoone.git.repo import Repo
from git_alltoone.guards.guard import Break, breaks, broken_guards

_MOST_SQUASHED = 500


def not_brought(repo: Repo, found: Sequence[Break], ours: str, tips: Sequence[str]) -> list[Break]:
    """Those of the breaks that merging these commits into `ours` doesn't account for."""
    guards = broken_guards(found)
    brought = set[tuple[str, tuple[str, str]]]()
    for tip in tips if found else ():
        tree = merged_tree(repo, ours, tip)
        if not tree or (changes := changes_between(repo, ours, tree, with_lines=True)) is None:
            return []
        brought |= {(one.guard.id, one.cause) for one in breaks(guards, changes)}
    return [one for one in found if (one.guard.id, one.cause) not in brought]


def not_squashed(repo: Repo, found: Sequence[Break]) -> list[Break]:
    """Git's message for a squash outlasts one that was given up, so it excuses only the commits it names."""
    message = (Folder(repo.git_dir).read("SQUASH_MSG") or b"").decode(errors="replace")
    named = re.findall(r"(?m)^commit ([0-9a-f]{40,64})\b", message)[:_MOST_SQUASHED]
    return not_brought(repo, found, "HEAD", independent_commits(repo, named)) if named and found else []
