"""What commits took away or renamed, and what a commit still has."""

import os
import re
from collections.abc import Collection, Sequence

from git_alltoone.git.diffs import AT_ONCE, by_commit, diffs
from git_alltoone.git.repo import QUIETLY, Repo, records
from git_alltoone.git.trees import has_path
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.definitions import SOURCE_FILES, defined_in

# A name that is left only in a changelog or in memory is gone from the code.
_NOT_CODE = (*names.PATHSPECS, *(f"*{end}" for end in (*names.MARKDOWN, ".rst", ".adoc")), "CHANGE*", "NEWS*")
_CODE = tuple(f":(exclude){pattern}" for pattern in _NOT_CODE)

_MOST_MOVES = 50


class Removal(NamedTuple):
    commit: str
    time: int  # When it was authored, which a rebase keeps.
    names: str  # One a line.


def deleted_paths(repo: Repo, commits: Sequence[str], most_bytes: int) -> tuple[list[Removal], bool]:
    """In the order of the commits, and whether all of those were read. A rename deletes its old path."""
    out, is_whole = diffs(repo, commits, most_bytes, "-z", "--name-only", "--diff-filter=D")
    found = []
    for commit, time, body in by_commit(os.fsdecode(out), "\0"):
        paths = filter(str.isprintable, body.removeprefix("\n").split("\0")[:-1])
        found.append(Removal(commit, time, "\n".join(path for path in paths if not names.memory_name(path))))
    return [removal for removal in found if removal.names], is_whole


def deleted_definitions(repo: Repo, commits: Sequence[str], most_bytes: int) -> tuple[list[Removal], bool]:
    """Like `deleted_paths`. A definition that was only moved or edited is among them."""
    sources = (f"*.{end}" for end in SOURCE_FILES.split())
    out, is_whole = diffs(repo, commits, most_bytes, "-p", "-U0", "--diff-filter=DM", "--", *sources)
    found = (
        Removal(commit, time, "\n".join(sorted(defined_in(re.findall(r"\n-([^\r\n]*)", body)))))
        for commit, time, body in by_commit(out.decode("latin-1"), "\n")
    )
    return [removal for removal in found if removal.names], is_whole


def renames_in(repo: Repo, commits: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each commit, the new paths by the old."""
    out, _ = diffs(repo, commits, 2**24, "-z", "-M", "--name-status", "--diff-filter=R")
    parts = ((commit, body.split("\0")) for commit, _, body in by_commit(os.fsdecode(out), "\0"))
    return {commit: dict(zip(found[1::3], found[2::3], strict=False)) for commit, found in parts}


def words_in_code(repo: Repo, commit: str, words: Collection[str]) -> set[str]:
    """A line of comment is no code. Where the code can't be read, all of them may be in it."""
    if (lines := _grep(repo, words, "--word-regexp", "-h", commit, "--", *_CODE)) is None:
        return set(words)
    code = re.sub(r"(?m)^[ \t]*(?://|/\*|\* |#+ (?! *define)|-- ).*", "", lines)
    return set(words).intersection(re.findall(r"\w+", code, re.ASCII))


def may_differ(repo: Repo, old: str, new: str, words: Sequence[str]) -> bool:
    """Whether a line of code with one of the words came or went between two commits."""
    asked = ("diff-tree", "-r", "--name-only", f"-G{'|'.join(words)}", old, new, "--", *_CODE)
    return len(words) > AT_ONCE or repo.ask(*asked)() != b""


def memory_lines(repo: Repo, revisions: Sequence[str], pieces: Collection[str]) -> dict[str, list[str]]:
    """For each revision, the lines of its memory that hold one of the pieces, and those around them."""
    found: dict[str, list[str]] = {revision: [] for revision in revisions}
    for start in range(0, len(revisions), AT_ONCE):
        text = _grep(repo, pieces, "-z", "-C3", *revisions[start : start + AT_ONCE], "--", *names.PATHSPECS)
        for revision, line in re.findall(r"(?m)^([^:\n]+):[^\0\n]*\0(.*)", text or ""):
            found[revision].append(line)
    return found


def _grep(repo: Repo, pieces: Collection[str], *options: str) -> str | None:
    plain = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-I", "-F")
    done = repo.run("grep", *plain, "-f", "-", *options, stdin="\n".join(pieces).encode(), env=QUIETLY)
    return None if done.code > 1 or done.err else done.out.decode(errors="replace")


def moved_to(repo: Repo, path: str) -> list[str]:
    """Each path that it has had since, in HEAD's history. A folder's last slash is kept."""
    trail, since = [path.rstrip("/")], "HEAD"
    while len(trail) <= _MOST_MOVES and (commit := _last_removal(repo, trail[-1], since)):
        if not (new := _new_path(repo, commit, trail[-1])):
            break
        trail.append(new)
        since = f"{commit}..HEAD"
    return [found + ("/" if path.endswith("/") else "") for found in trail[1:]]


def _last_removal(repo: Repo, path: str, span: str) -> str:
    if has_path(repo, "HEAD", f":(literal){path}"):
        return ""
    return repo.text("rev-list", "--max-count=1", span, "--", f":(literal){path}")


def _new_path(repo: Repo, commit: str, path: str) -> str:
    options = ("-r", "-z", "-M", "--name-status", "--diff-filter=R")
    found = records(repo.run("diff-tree", *options, f"{commit}^", commit, "--").out)
    return new_path(dict(zip(found[1::3], found[2::3], strict=True)), path)


def new_path(renames: dict[str, str], path: str) -> str:
    """A folder has moved only if all that was moved out of it went to one place."""
    places = set()
    for old, new in renames.items():
        if old == path:
            return new
        if old.startswith(f"{path}/"):
            places.add(new.removesuffix(old[len(path) :]) if new.endswith(old[len(path) :]) else "")
    return places.pop() if len(places) == 1 else ""
