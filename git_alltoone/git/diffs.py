"""What differs between commits. Many commits' diffs come from few processes, and in bounded room."""

import os
import re
from collections.abc import Iterator, Sequence

from git_alltoone.git.repo import Repo, records
from git_alltoone.git.revisions import ask_parents
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple

AT_ONCE = 200  # So many ids or names fit in a pipe, and on a command line.
_HEADER = "--format=%x01%H %at"

_MOST_BYTES = 4 * 2**20


def memory_differs(repo: Repo, *commits: str) -> bool | None:
    """Between two commits, or between one and its parent. None where the clone lacks them."""
    out = repo.ask("diff-tree", "-r", *commits, "--", *names.PATHSPECS)()
    return None if out is None else bool(out)


def paths_changed(repo: Repo, old: str, new: str) -> list[str]:
    return records(repo.ask("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)())


def changes_since(repo: Repo, old: str, new: str) -> tuple[int, list[str]]:
    """How many commits other than merges lie between, and the paths that differ."""
    count = repo.ask("rev-list", "--count", "--no-merges", f"{old}..{new}", "--")
    paths = paths_changed(repo, old, new)
    return int(count() or 0), paths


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
    parents = {ids[0]: ids[1] for ids in ask_parents(repo, "HEAD", count)() if len(ids) == 2}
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


def file_changes(repo: Repo, commits: Sequence[str], *paths: str) -> dict[str, dict[str, tuple[str, str]]]:
    """For each commit and path: git's letter for the change, and the blob that came or was deleted."""
    options = ("--stdin", "--root", "-r", "-z", "--no-renames", "--", *paths)
    stdin = "".join(f"{commit}\n" for commit in commits).encode()
    fields = iter(records(repo.run("diff-tree", *options, stdin=stdin).out))
    found: dict[str, dict[str, tuple[str, str]]] = {}
    own: dict[str, tuple[str, str]] = {}
    for field in fields:
        if field.startswith(":"):
            *_, old, new, status = field.split()
            own[next(fields)] = status, old if status == "D" else new
        else:
            own = found.setdefault(field, {})
    return found
