"""Commits' messages, searches of history, and the pager that `git log` would use."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress

from git_alltoone.git.repo import Repo, records
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple

_MOST = 300
_PLAINLY = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature")
_CODE = (".", *(f":(exclude){path}" for path in names.PATHSPECS))
_LOG = ("log", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-show-signature", "--no-relative")
_FORMAT = "--format=%x01%H%n%P%n%ct%n%ae %at%n%s%n%b"


class Commit(NamedTuple):
    id: str
    parents: list[str]
    committed: int  # In seconds since 1970.
    authorship: str  # Its author and author's time, which a cherry-pick keeps.
    subject: str
    body: str
    changes: dict[str, tuple[str, str]]  # Each path's content id before and after. A merge has none.


def read_commits(repo: Repo, ids: Sequence[str]) -> list[Commit]:
    """Passes over the ids that this clone lacks."""
    return _log(repo, "--no-walk=unsorted", "--ignore-missing", *ids) if ids else []


def commits_beside(repo: Repo, tip: str, visited: Sequence[str], since: int) -> list[Commit]:
    """What the branches and the `visited` commits have and `tip` lacks. Children come before parents."""
    limits = ("--date-order", f"--max-count={_MOST}", f"--max-age={max(since, 0)}", "--ignore-missing")
    return _log(repo, *limits, "--branches", "--remotes", *visited, f"^{tip}")


def messages(repo: Repo, tip: str, most: int) -> list[tuple[list[str], str]]:
    """Of the newest commits, children first: each one's id followed by its parents', and its message."""
    order = ["--date-order"] if most > 1 else []  # Sorting may walk all of history.
    options = ("-z", f"--max-count={most}", *order, "--no-show-signature", "--format=%H %P%n%B")
    entries = (entry.partition("\n") for entry in records(repo.ask("log", *options, tip, "--")()))
    return [(ids.split(), message) for ids, _, message in entries]


def recent_reverts(repo: Repo, most: int) -> list[str]:
    """Among the newest commits."""
    log = repo.ask("log", "-z", f"--max-count={most}", "--no-show-signature", "--format=%H %B")()
    return [entry.partition(" ")[0] for entry in records(log) if "This reverts commit" in entry]


def messages_with_addresses(repo: Repo, *tips: str, most: int) -> list[list[str]]:
    """Of the newest commits: the short id, the author's and the committer's address, and the message."""
    options = (f"--max-count={most}", "--no-show-signature", "-z", "--format=%h%n%ae%n%ce%n%B")
    entries = records(repo.ask("log", *options, "--ignore-missing", *tips, "--")())
    return [entry.split("\n", 3) for entry in entries]


def trailer_values(repo: Repo, tip: str, key: str, most: int) -> str:
    return repo.text("log", f"-{most}", f"--format=%(trailers:key={key},valueonly)", tip, "--")


def commits_with_trailer(repo: Repo, key: str, most: int, tip: str = "HEAD") -> list[tuple[str, str]]:
    """Those that have one, with its value, newest first."""
    listed = repo.text(
        "log", f"-{most}", *_PLAINLY, f"--format=%H %(trailers:key={key},valueonly)", tip, "--"
    )
    return [(row[0], row[1]) for row in map(str.split, listed.splitlines()) if row[1:] and row[1].isalnum()]


def commits_with_words(repo: Repo, words: str, *span: str, paths: Sequence[str], most: int = -1) -> list[str]:
    """Those that put the words into these files or took them out, newest first."""
    options = (f"--max-count={most}", "--format=%H", f"-S{words}")
    return repo.text("log", *_PLAINLY, *options, *span, "--", *paths).split()


def last_authorship(repo: Repo, words: str, span: str, paths: Sequence[str]) -> str:
    """The author's address and time, of the last commit that changed a line with these words."""
    pattern = "".join(f"\\{c}" if c in ".[^$*+?(){|\\" else c for c in words)
    return repo.text("log", *_PLAINLY, "-1", "--format=%ae %at", f"-G{pattern}", span, "--", *paths)


def commit_that_added(repo: Repo, path: str) -> str:
    return repo.text("log", "-1", "--no-show-signature", "--format=%H", "--diff-filter=A", "--", path)


def oldest_to_bring(repo: Repo, commits: list[str], words: str, paths: Sequence[str]) -> tuple[str, int]:
    """With its time, the one that brought the words into these files, or with no words added them."""
    lines = _log_of(
        repo, commits, "--format=%H %ct", f"-S{words}" if words else "--diff-filter=A", "--", *paths
    )
    commit, _, seconds = lines[-1].partition(" ") if lines else ("", "", "0")
    return commit, int(seconds)


def code_subjects(repo: Repo, commits: list[str], since: str) -> list[tuple[str, int, str]]:
    """The id, the time and the subject of each that changed more than memory."""
    limits = ["--no-merges", *([f"--since={since}"] if since else [])]
    lines = _log_of(repo, commits, *limits, "--format=%H %ct %s", "--", *_CODE)
    return [(commit, int(time), subject) for commit, time, subject in (line.split(" ", 2) for line in lines)]


def code_commits(repo: Repo, *span: str) -> list[str]:
    """The short id and the subject of each that changed more than memory."""
    options = ("--no-merges", "--full-history", "--no-show-signature", "--format=%h %s")
    return repo.text("log", *options, *span, "--", *_CODE).splitlines()


def subjects_with_file(repo: Repo, path: str, data: bytes | None, since: int, visits: int) -> list[str]:
    """Of commits on any branch or in a reflog that changed the file, and with `data` to or from that."""
    options = ["--full-history", "--no-merges", "--root", "--no-show-signature", "--no-patch", "--format=%s."]
    if data is not None:
        blob = repo.read("hash-object", "--stdin", f"--path={path}", stdin=data).decode().strip()
        options.append(f"--find-object={blob}")

    def subjects(*commits: str) -> list[str]:
        return repo.text("log", *options, *commits, "--", f":(literal){path}").splitlines()

    if found := subjects("--all", "--reflog", f"--max-age={max(since, 0)}"):
        return found
    from git_alltoone.git.reflogs import earlier_tips  # A commit may be given any date.

    visited = earlier_tips(repo, "HEAD", visits)
    return subjects("--no-walk", *visited) if visited else []


def paths_touched(repo: Repo, span: str, *paths: str) -> list[str]:
    return records(repo.must("log", "--name-only", "-z", "--format=", "--no-renames", span, "--", *paths))


def patches_of(repo: Repo, *span: str) -> bytes:
    return repo.must("log", *_PLAINLY, "--format=", "--patch", *span, "--")


def patch_of(repo: Repo, commit: str, paths: Sequence[str]) -> bytes:
    """With no context."""
    return repo.ask("show", *_PLAINLY, "--format=", "--unified=0", commit, "--", *paths)() or b""


def _log_of(repo: Repo, commits: list[str], *options: str) -> list[str]:
    """Of just these commits, so that no walk goes back through a long history."""
    asked = ("log", "--no-walk=unsorted", "--stdin", "-z", "--no-renames", *_PLAINLY, *options)
    return records(repo.ask(*asked, stdin=os.fsencode("\n".join(commits) + "\n"))()) if commits else []


def _log(repo: Repo, *args: str) -> list[Commit]:
    text = (repo.ask(*_LOG, _FORMAT, *args, "--")() or b"").decode(errors="replace")
    commits = []
    # A message can't hold a null, so nothing in one can pass for the start of a commit.
    for entry in f"\0{text}".split("\0\x01")[1:]:
        head, *raw = entry.split("\0")
        if found := re.fullmatch(r"(\w+)\n(.*)\n(\d+)\n(.*)\n(.*)\n((?s:.*))", head):
            fields = {path: line.split() for line, path in zip(raw[::2], raw[1::2], strict=False)}
            changes = {path: (each[2], each[3]) for path, each in fields.items() if len(each) == 5}
            commits.append(
                Commit(found[1], found[2].split(), int(found[3]), found[4], found[5], found[6], changes)
            )
    return commits


@contextmanager
def paged(repo: Repo | None) -> Iterator[None]:
    """Only on a terminal. The pager's name comes from the user's own settings, never from a tracked file."""
    command = repo.text("var", "GIT_PAGER") if repo and sys.stdout.isatty() else ""
    if command in ("", "cat"):
        yield
        return
    import subprocess  # Slow to import.

    environment = {"LESS": "FRX", "LV": "-c", **os.environ}
    # Git runs an alias in the shell that it ships with, so this works on Windows too.
    words = ["git", "-c", f"alias.alltoone-pager=!{command}", "alltoone-pager"]
    pager = subprocess.Popen(
        words, stdin=subprocess.PIPE, env=environment, encoding="utf-8", errors="replace", bufsize=1
    )
    assert pager.stdin
    try:
        with suppress(BrokenPipeError), redirect_stdout(pager.stdin):  # The reader may quit before the end.
            yield
    finally:
        with suppress(BrokenPipeError):
            pager.stdin.close()
        pager.wait()
