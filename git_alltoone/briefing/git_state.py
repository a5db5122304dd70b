"""Where the work stands, from git alone, so that it is true also after a chat that died without a word."""

import json
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from git_alltoone import __version__
from git_alltoone.formats.archive import plain_run
from git_alltoone.formats.json_text import Json
from git_alltoone.git.branches import Branch, current_branch, default_branch
from git_alltoone.git.repo import Repo, records
from git_alltoone.git.status import Status, ask_status
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

_CACHE = "work.json"
_LOOK_BACK = 200  # Commits.
_SUBJECTS = 20
_OUR_SUBJECT = (
    r"(?:^| )ctx: (?:(?:changes after )?v\d+\b|optimize \(|(?:keep|turn|remove) th\w+ (?:me|branch))"
)


class Work(NamedTuple):
    branch: str = ""  # Empty on none, and in a plain folder.
    default: str = ""  # The branch that work lands on.
    ahead: int = 0
    behind: int = 0
    commits: Sequence[tuple[int, str]] = ()  # Of code since the last note, newest first: time and subject.
    more_commits: int = 0
    noted_at: str = ""  # The time of the last note's commit, for a note that has none of its own.
    operation: str = ""
    dirty: Mapping[str, str] = {}  # For each file of code that is not committed, git's letters for its state.
    is_listed: bool = True  # False where the work tree is too large for `dirty` to be found at once.
    is_in_git: bool = False
    landed: Sequence[str] = ()  # The branches of the last notes, where their work is in this one.


def ask_work(project: Project, is_complete: bool) -> Callable[[Sequence[Branch], Sequence[Json]], Work]:
    """Starts a question to git. The answer needs the clone's branches, and the last sessions."""
    if not (repo := project.repo):
        return lambda *_: Work()
    is_listed = is_complete or not repo.is_large
    asked = ask_status(repo, []) if is_listed else lambda: Status(repo.commit_id("HEAD"), {})

    def work(branches: Sequence[Branch], sessions: Sequence[Json]) -> Work:
        if not (status := asked()):
            return Work()
        session, branch = (
            max(sessions, key=lambda entry: str(entry.get("at", "")), default={}),
            current_branch(repo),
        )
        found = (
            _of_history(project, repo, status.head, default_branch(branches), session)
            if status.head
            else Work()
        )
        away = [entry for entry in sessions if entry.get("branch") not in (None, "", branch)]
        if away and branch and status.head:
            from git_alltoone.briefing.landed import landed  # Most notes are of this branch.

            found = found._replace(landed=landed(project, repo, status.head, branches, away))
        dirty = {
            path: state.replace(".", "")
            for path, state in status.changes.items()
            if not (names.memory_name(path) or path.startswith(f"{names.SCRATCH_FOLDER}/"))
        }
        return found._replace(
            branch=branch,
            operation=repo.operation,
            dirty=dirty,
            is_listed=is_listed,
            is_in_git=True,
        )

    return work


def _of_history(project: Project, repo: Repo, head: str, default: Branch | None, session: Json) -> Work:
    """All this is fixed by two commits and the note, so it is kept by those."""
    at, note = str(session.get("at", "")), str(session.get("note", ""))
    key = [__version__, head, default and default.ref, default and default.commit, at or note[:200]]
    with suppress(ValueError, TypeError):
        known, kept = json.loads(project.local.read(_CACHE) or b"")
        if known == key:
            return Work(*kept)
    counts = (
        repo.ask("rev-list", "--left-right", "--count", f"{head}...{default.commit}", "--")
        if default
        else None
    )
    recent = repo.text("rev-list", f"--max-count={_LOOK_BACK}", head, "--").split()
    noted, seconds = _commit_of_note(repo, recent, at or plain_run(note))
    lines = (line.partition(" ") for line in _code_subjects(repo, recent, noted, "" if noted else at))
    subjects = [(int(when), subject) for when, _, subject in lines if not _is_ours(subject)]
    ahead, behind = map(int, ((counts and counts()) or b"0 0").split())
    noted_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)) if noted and note else ""
    name = default.name if default else ""
    found = Work("", name, ahead, behind, subjects[:_SUBJECTS], len(subjects[_SUBJECTS:]), noted_at)
    with suppress(OSError):
        project.local.write(_CACHE, json.dumps([key, found]).encode())
    return found


def _is_ours(subject: str) -> bool:
    """Our commits also change files beside memory, such as AGENTS.md. The user may have set a prefix."""
    return "ctx: " in subject and bool(re.search(_OUR_SUBJECT, subject))


def _commit_of_note(repo: Repo, recent: list[str], words: str) -> tuple[str, int]:
    """The oldest recent commit that brought these words into memory, or with none the one that made it."""
    wanted = (
        [f"-S{words}", "--", names.STATE, names.ARCHIVE, names.CHANGES]
        if words
        else ["--diff-filter=A", "--", names.STATE]
    )
    lines = _log(repo, recent, "--format=%H %ct", *wanted)
    commit, _, seconds = lines[-1].partition(" ") if lines else ("", "", "0")
    return commit, int(seconds)


def _code_subjects(repo: Repo, recent: list[str], noted: str, since: str) -> list[str]:
    if noted:
        recent = repo.text("rev-list", f"--max-count={_LOOK_BACK}", recent[0], f"^{noted}", "--").split()
    code = (f":(exclude){path}" for path in names.PATHSPECS)
    return _log(
        repo,
        recent,
        "--no-merges",
        "--format=%ct %s",
        *([f"--since={since}"] if since else []),
        "--",
        ".",
        *code,
    )


def _log(repo: Repo, commits: list[str], *options: str) -> list[str]:
    """Of just these commits, so that no walk goes back through a long history."""
    if not commits:
        return []
    plainly = (
        "--no-walk=unsorted",
        "--stdin",
        "-z",
        "--no-show-signature",
        "--no-textconv",
        "--no-ext-diff",
        "--no-renames",
    )
    return records(repo.ask("log", *plainly, *options, stdin=os.fsencode("\n".join(commits) + "\n"))())
