"""Which of some names HEAD no longer has, and the commit that took each away. Each commit is read once."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.removals import (
    Removal,
    deleted_definitions,
    deleted_paths,
    may_differ,
    new_path,
    renames_in,
    words_in_code,
)
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import ask_commits, list_commits
from git_alltoone.git.status import matching_ignore_rules
from git_alltoone.git.trees import paths_at
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.text.mentions import is_match

# A file in these is somebody else's, and goes by the name of its product: vue.js.
_BORROWED = {"node_modules", "vendor", "third_party", "bower_components"}
_MOST_MOVES = 10

COMMITS = 1000  # The most that a quick look reads.
_DEEPER = 20  # How many times further a thorough look goes.
_KEPT = 2 * 2**20  # Characters of names, the newest first.


class Gone(NamedTuple):
    commit: str
    time: int
    path: str = ""  # In full. A symbol has none.
    now: str = ""  # Where the file is now, if it was renamed.


def gone_paths(
    project: Project,
    repo: Repo,
    head: str,
    removals: Sequence[Removal],
    names: Collection[str],
    are_whole: bool = False,
) -> dict[str, Gone]:
    found = _last_removals(removals, names)
    present = paths_at(repo, head) if found else None
    if present is None:
        return {}
    exact, endings = set(present), "".join(f"/{path}\0" for path in present)

    def is_there(name: str, path: str) -> bool:
        """Half a path is still right for any file that ends so. A whole one is right for one file only."""
        name = name.rstrip("/")
        is_half = not are_whole and (name != path or "/" not in name)
        return name in exact or (is_half and f"/{name}\0" in endings)

    found = {name: gone for name, gone in found.items() if not is_there(name, gone.path)}
    # A file that is only no longer tracked, such as .env, is still in use.
    spellings = [gone.path + end for gone in found.values() for end in ("", "/")]
    untracked = {path.rstrip("/") for path in matching_ignore_rules(repo, spellings)} if found else set()
    found = {n: g for n, g in found.items() if g.path not in untracked and not project.holds(g.path)}
    return _followed(project, repo, removals, found, exact)


def gone_symbols(
    project: Project, repo: Repo, head: str, removals: Sequence[Removal], names: Collection[str]
) -> dict[str, Gone]:
    """A symbol is gone once its definition was removed and no code names it."""
    found, wanted = dict[str, Gone](), set(names)
    for removal in removals:
        for name in wanted.intersection(removal.names.split("\n")):
            found.setdefault(name, Gone(removal.commit, removal.time))
    if not found:
        return {}
    kept = read_cache(project.local, "stale/words") or {}
    in_code: dict[str, bool] = kept.get("in_code", {})
    if in_code and kept["head"] != head and may_differ(repo, kept["head"], head, list(in_code)):
        in_code = {}
    if unknown := found.keys() - in_code.keys():
        there = words_in_code(repo, head, unknown)
        in_code |= {name: name in there for name in unknown}
    if unknown or kept["head"] != head:
        write_cache(project.local, "stale/words", {"head": head, "in_code": in_code})
    return {name: gone for name, gone in found.items() if not in_code[name]}


def _last_removals(removals: Sequence[Removal], names: Collection[str]) -> dict[str, Gone]:
    by_end: dict[str, list[str]] = {}
    for name in names:
        by_end.setdefault(name.rstrip("/").rpartition("/")[2], []).append(name)
    found: dict[str, Gone] = {}
    for removal in removals:
        for path in _with_folders(removal.names.split("\n"), by_end):
            for name in by_end[path.rpartition("/")[2]]:
                is_whole = name.rstrip("/") == path and (name not in found or found[name].path != path)
                if is_whole or (name not in found and _may_stand_for(name, path)):
                    found[name] = Gone(removal.commit, removal.time, path)
    return found


def _with_folders(paths: list[str], ends: Collection[str]) -> Iterator[str]:
    """The paths, and the folders that held them, whose last part is one of the ends."""
    for path in paths:
        parts = path.split("/")
        yield from ("/".join(parts[: at + 1]) for at, part in enumerate(parts) if part in ends)


def _may_stand_for(name: str, path: str) -> bool:
    """Two words with a slash between, such as client/server, are a path only from the top."""
    is_spelt_out = name.endswith("/") or "." in name or "/" not in name
    return is_spelt_out and is_match(name, path) and _BORROWED.isdisjoint(path.split("/"))


def _followed(
    project: Project, repo: Repo, removals: Sequence[Removal], found: dict[str, Gone], present: set[str]
) -> dict[str, Gone]:
    """Through each later rename. Where the trail ends in a deletion, there is no new path."""
    kept = (read_cache(project.local, "stale/moves") or {}) if found else {}
    moves, trails = dict(kept), dict(found)
    for _ in range(_MOST_MOVES):
        if unknown := [step for step in trails.values() if f"{step.commit} {step.path}" not in moves]:
            renames = renames_in(repo, list({step.commit for step in unknown}))
            moves |= {f"{s.commit} {s.path}": new_path(renames.get(s.commit, {}), s.path) for s in unknown}
        places = {name: moves[f"{step.commit} {step.path}"] for name, step in trails.items()}
        found |= {name: found[name]._replace(now=place) for name, place in places.items() if place in present}
        later = _last_removals(removals, set(places.values()) - present - {""})
        if not (trails := {name: later[place] for name, place in places.items() if place in later}):
            break
    if moves != kept:
        write_cache(project.local, "stale/moves", moves)
    return found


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
