"""Commits' messages and changes, in batches for an index.

These are plumbing commands, so they run no textconv, external diff or gpg, and nothing here can fetch.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.git.repo import QUIETLY, Repo
from git_alltoone.model.quick_typing import NamedTuple

# Git 2.39 fetches what a partial clone lacks whatever GIT_NO_LAZY_FETCH says, unless it has no way to.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none"}
_MOST_BYTES = 4_000_000  # Of one answer.
_DIFF = ("diff-tree", "--stdin", "--always", "-r", "--root", "--diff-merges=first-parent", "--no-renames")
_NO_CODE = ("lock", "sum", "json", "svg", "map", "min.js", "md", "rst", "txt", "po", "csv")
_HEADER = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"


class RawCommit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    day: str  # In the author's zone.
    author: str  # With the address.
    message: str


class Held(NamedTuple):
    """What a clone has of its old commits."""

    trees: bool
    blobs: bool


def walk(repo: Repo, starts: Sequence[str], count: int) -> list[RawCommit] | None:
    """The newest commits that these reach. Fewer if their messages are huge, and None if git can't."""
    options = ("--no-commit-header", "--encoding=UTF-8", "--format=%x00%H %P%x00%at %as %an <%ae>%x00%B")
    stdin = "".join(f"{start}\n" for start in starts).encode()
    answer = repo.ask(
        "rev-list", f"-{count}", *options, "--stdin", stdin=stdin, env=_OFFLINE, most=_MOST_BYTES
    )
    if (out := answer()) is None:
        return None
    fields = out.decode(errors="replace").split("\0")[1:]
    if len(out) == _MOST_BYTES and len(fields) > 3:
        del fields[(len(fields) - 1) // 3 * 3 :]  # The last one is cut, and the next walk starts with it.
    commits = []
    for ids, about, message in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        (own, *parents), (time, day, author) = ids.split(), about.split(" ", 2)
        seconds = int(time) if time.isdecimal() and len(time) < 12 else 0
        commits.append(RawCommit(own, tuple(parents), seconds, day if seconds else "", author, message))
    return commits


def left_behind(repo: Repo, old: str, new: str, seconds: float) -> list[str] | None:
    """What `old` reaches and `new` doesn't. None if `old` is gone, or if git needs longer."""
    import subprocess  # Slow to import, and only a rebase or a switch needs it.

    command = ["git", "-C", repo.root, "rev-list", old, f"^{new}", "--"]
    with suppress(subprocess.SubprocessError):
        env = repo.environment(QUIETLY | _OFFLINE)
        done = subprocess.run(command, input=b"", capture_output=True, env=env, timeout=seconds, check=True)
        return done.stdout.decode().split()
    return None


def has_more_than(repo: Repo, count: int) -> bool:
    return bool(repo.ask("rev-list", f"--skip={count}", "-1", "HEAD", "--", env=_OFFLINE)())


def cut_off(repo: Repo) -> list[str]:
    """The commits whose parents a shallow clone lacks. Each seems to add every file."""
    try:
        with open(os.path.join(repo.common_dir, "shallow"), encoding="ascii") as file:
            return sorted(file.read().split())
    except FileNotFoundError:
        return []


def held(repo: Repo) -> Held:
    keys = r"^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$"
    lines = repo.text("config", "--get-regexp", keys).splitlines()
    filters = [line.rpartition(" ")[2] for line in lines if ".partialclonefilter " in line]
    return Held(not lines or (bool(filters) and all(name.startswith("blob:") for name in filters)), not lines)


def changed_paths(repo: Repo, commits: Sequence[str]) -> dict[str, list[str]]:
    """Of as many as one answer holds, from the first on."""
    out = _ask_of(repo, commits, *_DIFF, "--name-only", "-z")
    found: dict[str, list[str]] = {}
    paths: list[str] = []
    for part in out.split("\0")[:-1]:
        if len(found) < len(commits) and part == commits[len(found)]:
            paths = found[part] = []
        else:
            paths.append(part)
    return found


def patches(repo: Repo, commits: Sequence[str]) -> dict[str, str]:
    """With no context, and without data files and large ones. Of as many as one answer holds."""
    options = (
        "--patch",
        "--unified=0",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "--ignore-submodules",
    )
    but = (f":(exclude)*.{ending}" for ending in _NO_CODE)
    out = _ask_of(repo, commits, "-c", "core.bigFileThreshold=300k", *_DIFF, *options, "--", *but)
    parts = re.split(rf"\n({_HEADER})(?=\n)", f"\n{out}")
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def _ask_of(repo: Repo, commits: Sequence[str], *args: str) -> str:
    """Git answers while it reads, so the ids must fit in a pipe."""
    stdin = "".join(f"{commit}\n" for commit in commits).encode()
    return (repo.ask(*args, stdin=stdin, env=_OFFLINE, most=_MOST_BYTES)() or b"").decode(errors="replace")
