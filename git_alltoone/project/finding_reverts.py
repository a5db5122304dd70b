"""Commits that revert others. A gathered change has no file, so git's own revert undoes nothing."""

from contextlib import suppress

from git_alltoone.disk.cache import cached
from git_alltoone.disk.folder import Folder
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import read_blobs
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git_alltoone.changes.pending import Revert

_CACHE = "reverts.json"

Paths = tuple[str, ...]


def find_reverts(repo: Repo, cache: Folder) -> list["Revert"]:
    """The last word on each change file that one touched. History is fixed, so they are kept by HEAD."""
    if not (head := repo.head_from_files()):
        return []
    found = cached(cache, _CACHE, head, lambda: reverts_at(repo, head))
    return [(commit, is_undone, files) for commit, is_undone, files in found]


def reverts_at(repo: Repo, head: str) -> list["Revert"]:
    from git_alltoone.git.log import messages  # Needed once for each HEAD.

    lines = messages(repo, head, bounds.RECENT_COMMITS)[::-1]
    if not any("This reverts commit" in message for _, message in lines):
        return []
    from git_alltoone.changes.reverts import Commit, after_reverts, targets  # Most histories have none.

    blobs: dict[str, str] = {}
    edits = _edits(repo, [ids[0] for ids, _ in lines if len(ids) < 3], blobs)
    history = [Commit(ids[0], tuple(ids[1:]), text, *edits.get(ids[0], ())) for ids, text in lines]

    def effect_of(commit: str, depth: int = 0) -> dict[str, bool]:
        """For one that is older, or was rebased. The revert of a gather brings no files of its own."""
        ids, message = next(iter(messages(repo, commit, 1)), ([], ""))
        if depth < 10 and (earlier := targets(message)):
            return {path: not did for each in earlier for path, did in effect_of(each, depth + 1).items()}
        own = _edits(repo, [" ".join(ids[:2])], blobs) if ids else {}
        return {path: True for added, *_ in own.values() for path in added}

    named = {target for commit in history for target in targets(commit.message)}
    others = {t: effect_of(t) for t in sorted(named) if not any(c.id.startswith(t) for c in history)}
    words = after_reverts(history, others)
    with suppress(Refusal):
        wanted = {
            names.CHANGES_README: f"HEAD:./{names.CHANGES_README}",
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
    from git_alltoone.git.diffs import file_changes

    found = file_changes(repo, commits, names.CHANGES_GLOB, names.STATE)
    blobs |= {path: blob for own in found.values() for path, (_, blob) in own.items()}
    statuses = {commit: {path: own[path][0] for path in own} for commit, own in found.items()}
    return {
        commit: (
            tuple(path for path, status in own.items() if status == "A" and path != names.STATE),
            tuple(path for path, status in own.items() if status == "D" and names.STATE not in own),
            tuple(path for path, status in own.items() if status == "D" and names.STATE in own),
        )
        for commit, own in statuses.items()
    }
