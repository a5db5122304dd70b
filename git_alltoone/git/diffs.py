"""The diffs of many commits, from few processes and in bounded room."""

import re
from collections.abc import Iterator, Sequence

from git_alltoone.git.repo import Repo

AT_ONCE = 200  # So many ids or names fit in a pipe, and on a command line.
_HEADER = "--format=%x01%H %at"


def diffs(repo: Repo, commits: Sequence[str], most_bytes: int, *options: str) -> tuple[bytes, bool]:
    """What `git diff-tree` says of each, and whether that is all. A merge has no diff."""
    out = b""
    for start in range(0, len(commits), AT_ONCE):
        ids = "".join(f"{commit}\n" for commit in commits[start : start + AT_ONCE]).encode()
        asked = ("-c", "core.bigFileThreshold=512k", "diff-tree", "--stdin", "-r", _HEADER, *options)
        part = repo.ask(*asked, stdin=ids, most=most_bytes - len(out))()
        out += part or b""
        if part is None or len(out) >= most_bytes:
            return out[: max(out.rfind(b"\n"), out.rfind(b"\0")) + 1], False
    return out, True


def by_commit(out: str, end: str) -> Iterator[tuple[str, int, str]]:
    """Each commit with its author's time and its diff. `end` is what ends a record."""
    parts = re.split(rf"(?:\A|(?<={end}))\x01([0-9a-f]{{40,64}}) (\d*){end}", out)
    for commit, time, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield commit, int(time[:18] or 0), body
