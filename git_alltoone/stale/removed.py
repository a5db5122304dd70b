"""The paths and the definitions that HEAD's history took away. Each commit is read once, as it arrives."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from git_alltoone.git.removals import Removal, deleted_definitions, deleted_paths
from git_alltoone.git.repo import Repo
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.stale.caches import read_cache, write_cache

COMMITS = 1000  # The most that a quick look reads.
_DEEPER = 20  # How many times further a thorough look goes.
_KEPT = 2 * 2**20  # Characters of names, the newest first.


class Scan(NamedTuple):
    cache: str
    read: Callable[[Repo, Sequence[str], int], tuple[list[Removal], bool]]
    size: int  # The most bytes of diffs that a quick look reads.


PATHS = Scan("paths", deleted_paths, 2**20)
SYMBOLS = Scan("symbols", deleted_definitions, 4 * 2**20)


def removals(
    project: Project, repo: Repo, head: str, depth: str, scan: Scan, thorough: bool
) -> list[Removal]:
    """Newest first. `depth` changes when a shallow clone gets more history."""
    kept = read_cache(project, scan.cache)
    if not kept or kept["depth"] != depth or (thorough and kept["has_gaps"]):
        kept = {"head": "", "removals": [], "has_gaps": False}
    known = [Removal(*removal) for removal in kept["removals"]]
    if (old := kept["head"]) == head:
        return known
    factor = _DEEPER if thorough else 1
    most = COMMITS * factor
    arrived = repo.ask("rev-list", f"--max-count={most}", head, *([f"^{old}"] if old else []), "--")
    # A switch of branch or a rebase leaves commits behind.
    left = repo.ask("rev-list", old, f"^{head}", "--")() if old else b""
    commits = (arrived() or b"").decode().split()
    if left is None:  # Git has pruned the old HEAD.
        known, commits, left = [], repo.text("rev-list", f"--max-count={most}", head, "--").split(), b""
    new, is_whole = scan.read(repo, commits, scan.size * factor)
    abandoned = set(left.decode().split())
    found = new + [removal for removal in known if removal.commit not in abandoned]
    sizes = accumulate((len(removal.names) + 100 for removal in found), initial=0)
    found = [removal for removal, size in zip(found, sizes, strict=False) if size < _KEPT]
    has_gaps = not thorough and (kept["has_gaps"] or not is_whole or len(commits) == most)
    write_cache(project, scan.cache, {"head": head, "depth": depth, "has_gaps": has_gaps, "removals": found})
    return found
