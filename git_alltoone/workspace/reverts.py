"""Commits that revert others. Once a change is gathered its file is gone, so git's own revert undoes nothing."""

import json
import re
from contextlib import suppress

from git_alltoone import __version__
from git_alltoone.gitio.repo import Repo, records
from git_alltoone.gitio.trees import read_blobs
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.store.folder import Folder

if TYPE_CHECKING:
    from git_alltoone.rules.queue import Revert

_CACHE = "reverts.json"
_RECENT = 500  # Commits.


def find_reverts(repo: Repo, cache: Folder) -> list["Revert"]:
    """Those that touch change files, oldest first. A commit's history is fixed, so they are kept by HEAD."""
    if not (head := repo.commit_id("HEAD")):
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
    options = ("-z", f"--max-count={_RECENT}", "--date-order", "--no-show-signature", "--format=%H %B")
    commits = (record.partition(" ") for record in records(repo.ask("log", *options, head, "--")()))
    effects: dict[str, list[tuple[bool, dict[str, str]]]] = {}
    found: list[Revert] = []
    for commit, _, message in reversed(list(commits)):
        for target in _targets(message):
            for was_undone, files in effects.get(target) or _effects_of(repo, target):
                effects.setdefault(commit, []).append((not was_undone, files))
                found.append((commit, not was_undone, files))
    for commit, _, files in [revert for revert in found if revert[1]]:
        # The same pull request may have landed again since, as a new commit.
        for path, text in files.items():
            later = (
                "log",
                "--max-count=1",
                "--format=%H",
                "--full-history",
                "--no-renames",
                "--diff-filter=A",
            )
            again = repo.text(*later, f"{commit}..{head}", "--", f":(literal){path}")
            if again and not any(
                path in other and is_undone and at != commit and _is_after(repo, at, again)
                for at, is_undone, other in found
            ):
                found.append((again, False, {path: text}))
    return found


def _is_after(repo: Repo, commit: str, other: str) -> bool:
    return repo.ask("merge-base", "--is-ancestor", other, commit)() is not None


def _targets(message: str) -> list[str]:
    return re.findall(r"This reverts commit ([0-9a-f]{7,64})\b", message)


def _effects_of(repo: Repo, commit: str, depth: int = 0) -> list[tuple[bool, dict[str, str]]]:
    """A revert that brings back the files of a gather has added no change of its own."""
    message = repo.text("log", "--max-count=1", "--no-show-signature", "--format=%B", commit, "--")
    if depth < 10 and (targets := _targets(message)):
        return [(not undone, files) for t in targets for undone, files in _effects_of(repo, t, depth + 1)]
    options = ("-r", "-z", "--no-renames", "--diff-filter=A")
    fields = records(repo.ask("diff-tree", *options, f"{commit}^", commit, "--", names.CHANGES_GLOB)())
    blobs = {path: about.split()[3] for about, path in zip(fields[::2], fields[1::2], strict=True)}
    with suppress(Refusal):
        wanted = {names.CHANGES_README: f"HEAD:{names.CHANGES_README}", **blobs}
        files = read_blobs(repo, wanted, fetch=False) if blobs else {}
        if texts := {path: data.decode(errors="replace") for path, data in files.items() if path in blobs}:
            return [(False, texts)]
    return []
