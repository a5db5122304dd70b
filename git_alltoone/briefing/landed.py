"""Whether the work that a note of another branch tells of is in this one, by a merge, squash or rebase."""

import json
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.formats.json_text import Json
from git_alltoone.git.branches import Branch, default_branch
from git_alltoone.git.repo import Repo, records
from git_alltoone.model import names
from git_alltoone.project.project import Project

_CACHE = "landed.json"
_NOTES = (names.STATE, names.ARCHIVE, names.CHANGES)


def landed(
    project: Project, repo: Repo, head: str, branches: Sequence[Branch], sessions: Sequence[Json]
) -> list[str]:
    """The branches of those sessions whose work is here. That is fixed by a few commits, and kept by them."""
    default = default_branch(branches)
    asked = [
        (name, str(at), [branch.commit for branch in branches if _is_called(branch, name)])
        for name, at in ((str(session["branch"]), session.get("at")) for session in sessions)
        if at and not (default and _is_called(default, name))
    ]
    if not asked:
        return []
    key = ascii((head, asked))
    with suppress(ValueError, TypeError):
        known, kept = json.loads(project.local.read(_CACHE) or b"")
        if known == key:
            return list(map(str, kept))
    found = [name for name, at, tips in asked if _has_landed(repo, head, at, tips)]
    with suppress(OSError):
        project.local.write(_CACHE, json.dumps([key, found]).encode())
    return found


def _is_called(branch: Branch, name: str) -> bool:
    return name == (branch.name if branch.ref.startswith("refs/heads/") else branch.name.partition("/")[2])


def _has_landed(repo: Repo, head: str, at: str, tips: Sequence[str]) -> bool:
    """A note that is not committed here only came along with the work tree."""
    if not (at.isprintable() and repo.text("grep", "-l", "-F", "-e", at, head, "--", *_NOTES)):
        return False
    return not tips or any(_has_code_of(repo, head, at, tip) for tip in tips)


def _has_code_of(repo: Repo, head: str, at: str, tip: str) -> bool:
    """Somebody may have picked the memory alone. What the branch did after its note doesn't matter."""
    plainly = ("--format=%H", "--no-show-signature", "--no-textconv", "--no-ext-diff")
    noted = repo.text("log", *plainly, f"-S{at}", tip, f"^{head}", "--", *_NOTES).split()
    if not noted:
        return True
    if not (fork := repo.text("merge-base", head, tip)):
        return False

    def code(commit: str) -> set[str]:
        paths = records(repo.ask("diff-tree", "-r", "-z", "--name-only", "--no-renames", fork, commit)())
        return {path for path in paths if not names.memory_name(path)}

    return code(noted[-1]) & code(tip) <= code(head)
