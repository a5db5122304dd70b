"""What commits took away, and what a commit still has. No question here fetches or walks all of history."""

import os
import re
from collections.abc import Collection, Sequence

from git_alltoone.git.diffs import AT_ONCE, by_commit, diffs
from git_alltoone.git.repo import QUIETLY, Repo, records
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.definitions import SOURCE_FILES, defined_in

# A name that is left only in a changelog or in memory is gone from the code.
_NOT_CODE = (*names.PATHSPECS, *(f"*{end}" for end in (*names.MARKDOWN, ".rst", ".adoc")), "CHANGE*", "NEWS*")
_CODE = tuple(f":(exclude){pattern}" for pattern in _NOT_CODE)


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


def paths_at(repo: Repo, commit: str) -> list[str] | None:
    listed = repo.ask("ls-tree", "-r", "-t", "-z", "--name-only", commit)()
    return None if listed is None else records(listed)


def ignored(repo: Repo, paths: Collection[str]) -> set[str]:
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    out = repo.run("check-ignore", "--no-index", "-z", "--stdin", stdin=asked, env=QUIETLY).out
    return {path.removeprefix("./") for path in records(out)}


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


def unaware_of(repo: Repo, commit: str, head: str) -> list[str]:
    """The tips of the lines of work that went on without the commit, until a merge joined them to it."""
    listed = repo.text("rev-list", "--ancestry-path", "--parents", f"{commit}..{head}", "--")
    later = [line.split() for line in reversed(listed.splitlines())]
    aware = {commit, *(ids[0] for ids in later)}
    return list(dict.fromkeys(parent for ids in later for parent in ids[1:] if parent not in aware))


def _grep(repo: Repo, pieces: Collection[str], *options: str) -> str | None:
    plain = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-I", "-F")
    done = repo.run("grep", *plain, "-f", "-", *options, stdin="\n".join(pieces).encode(), env=QUIETLY)
    return None if done.code > 1 or done.err else done.out.decode(errors="replace")
