"""The paths and the definitions that HEAD's history took away. Each commit is read once, as it arrives."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.removals import Removal, deleted_definitions, deleted_paths
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import ask_commits, list_commits
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

COMMITS = 1000  # The most that a quick look reads.
_DEEPER = 20  # How many times further a thorough look goes.
_KEPT = 2 * 2**20  # Characters of names, the newest first.


class Scan(NamedTuple):
    cache: str
    read: Callable[[Repo, Sequence[str], int], tuple[list[Removal], bool]]
    size: int  # The most bytes of diffs that a quick look reads.


PATHS = Scan("stale/paths", deleted_paths, 2**20)
SYMBOLS = Scan("stale/symbols", deleted_definitions, 4 * 2**20)


def removals(
    project: Project, repo: Repo, head: str, depth: str, scan: Scan, thorough: bool
) -> list[Removal]:
    """Newest first. `depth` changes when a shallow clone gets more history."""
    kept = read_cache(project.local, scan.cache, depth)
    if not kept or (thorough and kept["has_gaps"]):
        kept = {"head": "", "removals": [], "has_gaps": False}
    known = [Removal(*removal) for removal in kept["removals"]]
    if (old := kept["head"]) == head:
        return known
    factor = _DEEPER if thorough else 1
    most = COMMITS * factor
    arrived = ask_commits(repo, head, *([f"^{old}"] if old else []), most=most)
    # A switch of branch or a rebase leaves commits behind.
    left = ask_commits(repo, old, f"^{head}")() if old else []
    commits = arrived() or []
    if left is None:  # Git has pruned the old HEAD.
        known, commits, left = [], list_commits(repo, head, most=most), []
    new, is_whole = scan.read(repo, commits, scan.size * factor)
    abandoned = set(left)
    found = new + [removal for removal in known if removal.commit not in abandoned]
    sizes = accumulate((len(removal.names) + 100 for removal in found), initial=0)
    found = [removal for removal, size in zip(found, sizes, strict=False) if size < _KEPT]
    has_gaps = not thorough and (kept["has_gaps"] or not is_whole or len(commits) == most)
    write_cache(project.local, scan.cache, {"head": head, "has_gaps": has_gaps, "removals": found}, depth)
    return found
