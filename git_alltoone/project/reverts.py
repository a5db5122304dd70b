"""Commits that revert others. A gathered change has no file, so git's own revert undoes nothing."""

import json
from contextlib import suppress

from git_alltoone import __version__
from git_alltoone.disk.folder import Folder
from git_alltoone.git.repo import Repo, records
from git_alltoone.git.trees import read_blobs
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git_alltoone.changes.waiting import Revert

_CACHE = "reverts.json"
_RECENT = 500  # Commits.

Paths = tuple[str, ...]


def find_reverts(repo: Repo, cache: Folder) -> list["Revert"]:
    """The last word on each change file that one touched. History is fixed, so they are kept by HEAD."""
    if not (head := repo.head_from_files()):
        return []
    with suppress(ValueError, TypeError, Refusal):
        known, kept = json.loads(cache.read(_CACHE) or b"")
        if known == [__version__, head]:
            return [(commit, is_undone, files) for commit, is_undone, files in kept]
    found = _reverts(repo, head)
    with suppress(OSError):
        cache.write(_CACHE, json.dumps([[__version__, head], found]).encode())
    return found


def _reverts(repo: Repo, head: str) -> list["Revert"]:
    options = ("-z", f"--max-count={_RECENT}", "--date-order", "--no-show-signature", "--format=%H %P%n%B")
    log = [record.partition("\n") for record in records(repo.ask("log", *options, head, "--")())]
    if not any("This reverts commit" in message for _, _, message in log):
        return []
    from git_alltoone.changes.reverts import Commit, after_reverts, targets  # Most histories have none.

    lines = [(ids.split(), message) for ids, _, message in reversed(log)]
    blobs: dict[str, str] = {}
    edits = _edits(repo, [ids[0] for ids, _ in lines if len(ids) < 3], blobs)
    history = [Commit(ids[0], tuple(ids[1:]), text, *edits.get(ids[0], ())) for ids, text in lines]

    def effect_of(commit: str, depth: int = 0) -> dict[str, bool]:
        """For one that is older, or was rebased. The revert of a gather brings no files of its own."""
        found = repo.text("log", "--max-count=1", "--no-show-signature", "--format=%H %P%n%B", commit, "--")
        ids, _, message = found.partition("\n")
        if depth < 10 and (earlier := targets(message)):
            return {path: not did for each in earlier for path, did in effect_of(each, depth + 1).items()}
        own = _edits(repo, [" ".join(ids.split()[:2])], blobs) if ids else {}
        return {path: True for added, *_ in own.values() for path in added}

    named = {target for commit in history for target in targets(commit.message)}
    others = {t: effect_of(t) for t in sorted(named) if not any(c.id.startswith(t) for c in history)}
    words = after_reverts(history, others)
    with suppress(Refusal):
        wanted = {
            names.CHANGES_README: f"HEAD:{names.CHANGES_README}",
            **{path: blobs[path] for path in words},
        }
        files = read_blobs(repo, wanted, fetch=False) if words else {}
        return [
            (word.commit, not word.is_there, {path: files[path].decode(errors="replace")})
            for path, word in sorted(words.items())
            if path in files
        ]
    return []


def _edits(repo: Repo, commits: list[str], blobs: dict[str, str]) -> dict[str, tuple[Paths, Paths, Paths]]:
    """The change files that each added, deleted without gathering, and gathered. Adds to `blobs`."""
    options = ("--stdin", "--root", "-r", "-z", "--no-renames", "--", names.CHANGES_GLOB, names.STATE)
    fields = iter(
        records(repo.run("diff-tree", *options, stdin="".join(f"{c}\n" for c in commits).encode()).out)
    )
    statuses: dict[str, dict[str, str]] = {}
    own: dict[str, str] = {}
    for field in fields:
        if not field.startswith(":"):
            own = statuses.setdefault(field, {})
            continue
        *_, old, new, status = field.split()
        own[path := next(fields)] = status
        blobs[path] = old if status == "D" else new
    return {
        commit: (
            tuple(path for path, status in own.items() if status == "A" and path != names.STATE),
            tuple(path for path, status in own.items() if status == "D" and names.STATE not in own),
            tuple(path for path, status in own.items() if status == "D" and names.STATE in own),
        )
        for commit, own in statuses.items()
    }
