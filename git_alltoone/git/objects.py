"""The little that history needs from git's object store, and a reader that asks the git program."""

import re
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Protocol

from git_alltoone.git.repo import Repo
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple

_OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: str
    time: datetime  # When it was authored, in the author's zone.
    subject: str
    is_cut_off: bool = False  # A shallow clone lacks its parents.


class Missing(Refusal):
    def __init__(self, object_id: str) -> None:
        super().__init__(
            _(
                "this clone lacks part of its history (the object {object_id}) and could not fetch it",
                object_id=object_id[:10],
            ),
            _("try again when the remote can be reached, or run: git fetch --refetch"),
        )


class Objects(Protocol):
    def walk(self, tip: str) -> Iterator[str]: ...

    def commit(self, commit_id: str) -> Commit: ...

    def tree(self, tree_id: str, only: Collection[str] = ()) -> dict[str, str]:
        """The ids of its files and folders. A folder's name ends in a slash."""

    def blob(self, blob_id: str) -> bytes: ...

    def changed_paths(self, old: str, new: str) -> list[str]: ...

    def close(self) -> None: ...


def in_local_zone(time: datetime) -> datetime:
    """So that the times of two clones can be compared. One that the system can't convert stays as it is."""
    try:
        return time.astimezone()
    except (OverflowError, OSError, ValueError):
        return time


def moment(seconds: int, zone_minutes: int) -> datetime:
    """Git stores any number, so one that is no time counts as 1970."""
    try:
        return datetime.fromtimestamp(seconds, timezone(timedelta(minutes=zone_minutes)))
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def subject_of(message: bytes) -> str:
    return message.strip().partition(b"\n")[0].decode(errors="replace").strip()


class GitObjects:
    def __init__(self, repo: Repo, remote: str = "") -> None:
        """`remote` is where a partial clone gets what it lacks."""
        self._repo = repo
        self._remote = remote
        self._env: dict[str, str] = {}
        self._reader: subprocess.Popen[bytes] | None = None

    def walk(self, tip: str) -> Iterator[str]:
        if self._remote:
            self._fetch_memory(tip)
        return iter(self._repo.must("rev-list", "--date-order", tip, "--").decode().split())

    def commit(self, commit_id: str) -> Commit:
        head, __, message = self._read(commit_id).partition(b"\n\n")
        text = head.decode(errors="replace")
        author = re.search(r"(?m)^author (.*?) ?<[^<>\n]*> (-?\d{1,18}) ([+-])(\d\d)(\d\d)", text)
        name, seconds, sign, hours, minutes = author.groups() if author else ("", "0", "+", "0", "0")
        time = moment(int(seconds), int(sign + hours) * 60 + int(sign + minutes))
        parents = tuple(re.findall(r"(?m)^parent (\w+)$", text))
        return Commit(commit_id, text.split()[1], parents, name, time, subject_of(message))

    def tree(self, tree_id: str, only: Collection[str] = ()) -> dict[str, str]:
        entries = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(tree_id) // 2), self._read(tree_id))
        found = (
            (name.decode(errors="replace") + ("/" if int(mode) == 40000 else ""), at)
            for mode, name, at in entries
            if mode != b"160000"
        )
        return {name: at.hex() for name, at in found if not only or name in only}

    def blob(self, blob_id: str) -> bytes:
        return self._read(blob_id)

    def changed_paths(self, old: str, new: str) -> list[str]:
        options = ("-r", "-z", "--name-only", "--no-renames", "--no-commit-id", "--root")
        done = self._repo.top.run("diff-tree", *options, *filter(None, (old, new)), "--", env=self._env)
        if done.code:
            raise Missing(new)
        return sorted(done.out.decode(errors="replace").split("\0")[:-1])

    def close(self) -> None:
        if self._reader:
            with suppress(OSError):
                self._reader.communicate()
            self._reader = None

    def _read(self, object_id: str) -> bytes:
        self._reader = self._reader or subprocess.Popen(
            ["git", "-C", self._repo.root, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._repo.environment(self._env),
        )
        assert self._reader.stdin and self._reader.stdout
        with suppress(OSError):
            self._reader.stdin.write(f"{object_id}\n".encode())
            self._reader.stdin.flush()
            head = self._reader.stdout.readline().split()
            if len(head) == 3 and len(data := self._reader.stdout.read(int(head[2]) + 1)) > int(head[2]):
                return data[:-1]
        self.close()
        self._env = _OFFLINE  # A remote that failed once is not waited for again.
        raise Missing(object_id)

    def _fetch_memory(self, tip: str) -> None:
        """In one request. Left to itself, git would make one for each version of each file."""
        options = ("--objects", "--missing=print", "--full-history")
        listed = self._repo.run("rev-list", *options, tip, "--", *names.PATHSPECS, env=_OFFLINE).out
        if wanted := [line[1:] for line in listed.splitlines() if line.startswith(b"?")]:
            quietly = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc")
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *quietly, "--filter=blob:none")
            if self._repo.run(*fetch, "--stdin", "--", self._remote, stdin=b"\n".join(wanted) + b"\n").code:
                self.close()
                self._env = _OFFLINE


def promisor_remote(repo: Repo) -> str:
    """Empty unless this is a partial clone."""
    keys = repo.text("config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$", "true").split("\n")
    remote = keys[0].removeprefix("remote.").removesuffix(".promisor")
    return remote or repo.config("extensions.partialClone")
