"""Which commit last touched a line. Nothing here fetches, or runs a textconv or an external diff."""

import os
import re
from collections.abc import Collection

from git_alltoone.git.repo import QUIETLY, Repo, records
from git_alltoone.model.quick_typing import NamedTuple

_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none"}
_AROUND = 8  # Lines. Git knows a move by its length, and one line may be too short.
_IGNORE_FILE = ".git-blame-ignore-revs"
_MOST_BYTES = 1_000_000  # Of that file.
_MOST_PATCH = 8_000_000  # Bytes.
_ENTRY = rb"(?ms)^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(.*?)^filename ([^\n]*)\n"


class FileAt(NamedTuple):
    commit: str
    path: str


class Touch(NamedTuple):
    file: FileAt
    before: FileAt | None  # None where the commit made the file.


def blame(repo: Repo, file: FileAt, lines: Collection[int]) -> dict[int, tuple[Touch, int]]:
    """With each line's place in that commit, counted from 0. Those that the clone can't tell are left out."""
    span = f"-L{max(min(lines) + 1 - _AROUND, 1)},{max(lines) + 1 + _AROUND}"
    options = ("--incremental", "--root", "-M", "-C20", "--no-textconv", "--no-ignore-revs-file", span)
    # A partial clone stops git half way, and what it has said by then is true.
    out = repo.run("blame", *options, file.commit, "--", file.path, env=QUIETLY | _OFFLINE).out
    found: dict[int, tuple[Touch, int]] = {}
    for commit, there, here, count, about, path in re.findall(_ENTRY, out):
        previous = re.search(rb"(?m)^previous (\w+) (.*)", about)
        before = FileAt(previous[1].decode(), _unquoted(previous[2])) if previous else None
        touch = Touch(FileAt(commit.decode(), _unquoted(path)), before)
        found |= {int(here) - 1 + at: (touch, int(there) - 1 + at) for at in range(int(count))}
    return {line: found[line] for line in lines if line in found}


def removed_lines(repo: Repo, commit: str, parent: str) -> dict[str, dict[int, str]]:
    """By file and by their place in the parent, counted from 0."""
    options = ("-r", "-p", "-U0", "--no-renames", "--diff-filter=DM", "--no-textconv", "--no-ext-diff")
    env = _OFFLINE | {"GIT_DIFF_OPTS": ""}
    patch = repo.ask("diff-tree", *options, "--no-prefix", parent, commit, "--", env=env, most=_MOST_PATCH)()
    found: dict[str, dict[int, str]] = {}
    for part in (patch or b"").split(b"\ndiff --git "):
        if name := re.search(rb"(?m)^--- (.*?)\t?$", part):
            lines = found.setdefault(_unquoted(name[1]), {})
            for start, hunk in re.findall(rb"(?m)^@@ -(\d+).*\n((?:-.*\n?)*)", part):
                removed = hunk.decode(errors="surrogateescape").removesuffix("\n").split("\n")
                lines |= {at: line[1:] for at, line in enumerate(removed, int(start) - 1) if line}
    return found


def content(repo: Repo, file: FileAt) -> bytes | None:
    return repo.ask("cat-file", "blob", f"{file.commit}:{file.path}", env=_OFFLINE)()


def has_file(repo: Repo, file: FileAt) -> bool:
    listed = repo.ask("ls-tree", "-z", file.commit, "--", f":(literal){file.path}", env=_OFFLINE)()
    return b" blob " in (listed or b"")[:12]


def staged_from(repo: Repo, head: str, path: str) -> str:
    """The name that the file had before a rename that is not committed."""
    options = ("--cached", "-M", "--diff-filter=R", "--name-status", "-z", "--no-textconv", "--no-ext-diff")
    fields = records(repo.ask("diff-index", *options, head, "--", env=_OFFLINE)())
    return dict(zip(fields[2::3], fields[1::3], strict=True)).get(path, "")


def last_to_touch(repo: Repo, head: str, path: str) -> str:
    return (
        (repo.ask("rev-list", "-1", head, "--", f":(literal){path}", env=_OFFLINE)() or b"").decode().strip()
    )


def ignored_revisions(repo: Repo) -> tuple[str, ...]:
    """Ids, or their starts. Git itself would refuse a missing file, or a line that is not a whole id."""
    named = records(repo.ask("config", "-z", "--type=path", "--get-all", "blame.ignoreRevsFile")())
    inside = tuple(os.path.join(os.path.realpath(top), "") for top in (repo.root, repo.common_dir))
    found = []
    for name in (_IGNORE_FILE, *named):
        path = os.path.realpath(os.path.join(repo.root, name))
        if path.startswith(inside) and os.path.isfile(path) and os.access(path, os.R_OK):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                found += re.findall(r"(?m)^[ \t]*([0-9a-f]{4,64})(?![^\s#])", file.read(_MOST_BYTES).lower())
    return tuple(found)


def ancestry(repo: Repo, head: str, since: int) -> dict[str, list[str]]:
    """Each commit since then with its parents, the newest first, and a child always before its parent."""
    out = repo.ask("rev-list", "--parents", "--date-order", f"--max-age={max(since, 0)}", head, "--")()
    return {ids[0]: ids[1:] for ids in map(str.split, (out or b"").decode().splitlines())}


def _unquoted(path: bytes) -> str:
    is_quoted = path.startswith(b'"')
    return os.fsdecode(path[1:-1].decode("unicode_escape").encode("latin-1") if is_quoted else path)
