"""The newest commits with the files that each changed, and what they wrote into memory."""

import os
import re
from collections.abc import Sequence

from git_alltoone.git.diffs import by_commit, diffs
from git_alltoone.git.repo import Repo
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple

_MOST_BYTES = 4 * 2**20


class Changed(NamedTuple):
    parent: str
    code: list[str]
    has_memory: bool
    starts_memory: bool


class Written(NamedTuple):
    added: list[str]
    removed: list[str]


def recent_commits(repo: Repo, count: int) -> dict[str, Changed]:
    """By id, newest first. A merge is left out."""
    listed = repo.text("rev-list", "--parents", f"--max-count={count}", "HEAD", "--").splitlines()
    parents = {ids[0]: ids[1] for ids in map(str.split, listed) if len(ids) == 2}
    out, _ = diffs(repo, list(parents), _MOST_BYTES, "-z", "--name-status")
    found = {}
    for commit, _, body in by_commit(os.fsdecode(out), "\0"):
        fields = body.removeprefix("\n").split("\0")
        states = dict(zip(fields[1::2], fields[::2], strict=False))
        code = [path for path in states if not names.memory_name(path)]
        found[commit] = Changed(
            parents[commit], code, len(code) < len(states), states.get(names.STATE) == "A"
        )
    return found


def written_in(repo: Repo, commits: Sequence[str]) -> dict[str, Written]:
    """The lines of memory that each commit added and removed."""
    out, _ = diffs(repo, commits, _MOST_BYTES, "-p", "-U0", "--", *names.PATHSPECS)
    return {
        commit: Written(re.findall(r"\n\+(?!\+\+ )(.*)", body), re.findall(r"\n-(?!-- )(.*)", body))
        for commit, _, body in by_commit(out.decode(errors="replace"), "\n")
    }
