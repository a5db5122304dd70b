"""The clone's stashes, which all its work trees share."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from git_alltoone.git.repo import Repo, records
from git_alltoone.model.quick_typing import NamedTuple

LOG = "logs/refs/stash"


class Stash(NamedTuple):
    name: str
    commit: str
    time: int
    message: str  # Empty where git made one up, which is the subject of another commit.
    files: Sequence[str] = ()


def stashes_on(repo: Repo, branch: str) -> list[Stash]:
    """The newest first, without their files."""
    found, on = [], branch or "(no branch)"
    for place, (commit, time, subject) in enumerate(_entries(repo)):
        if subject.startswith((f"WIP on {on}: ", f"On {on}: ")):
            message = subject.partition(": ")[2] if subject.startswith("On ") else ""
            found.append(Stash(f"stash@{{{place}}}", commit, int(time), message))
    return found


def ask_files(repo: Repo, stash: Stash) -> Callable[[], list[str]]:
    """With the untracked ones, which are in a third parent."""
    offline, names = {"GIT_ALLOW_PROTOCOL": "none"}, ("-r", "-z", "--name-only")
    answers = (
        repo.ask("diff-tree", *names, "--no-renames", f"{stash.commit}^", stash.commit, "--", env=offline),
        repo.ask("ls-tree", *names, f"{stash.commit}^3", env=offline),
    )
    return lambda: [path for answer in answers for path in records(answer())]


def _entries(repo: Repo) -> list[tuple[str, str, str]]:
    """Git's own log is read, since starting git would take longer."""
    if os.path.isdir(os.path.join(repo.common_dir, "reftable")):
        lines = repo.text("log", "--walk-reflogs", "--no-show-signature", "--format=%H %ct %gs", "refs/stash")
        return re.findall(r"(?m)^(\w+) (\d+) (.*)", lines)
    with suppress(OSError), open(os.path.join(repo.common_dir, LOG), "rb") as file:
        lines = file.read().decode(errors="replace")
        return re.findall(r"(?m)^\w+ ([0-9a-f]+) [^\t\n]*> (\d{1,11}) \S+\t?(.*)", lines)[::-1]
    return []
