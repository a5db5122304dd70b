"""The state that hand edits are found against: HEAD, or a local snapshot of our own last write."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress

from git_alltoone.git.trees import BASELINE, ask_baseline
from git_alltoone.memory.load import Baseline
from git_alltoone.memory.parsed_files import ParsedFiles, if_readable, parse_files, same_stamp
from git_alltoone.memory.version_stamp import headers_of, is_older
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.project import Project

_SNAPSHOT = "snapshot.json"
_LOOK_BACK = 50  # Versions.


class Past(NamedTuple):
    head: str  # The id of HEAD; empty in a plain folder and before the first commit.
    files: Files  # The hot and the cold ones.


def ask_head(project: Project) -> Callable[[], Past]:
    if not project.repo:
        return lambda: Past("", {})
    answer = ask_baseline(project.repo)
    return lambda: Past(*answer())


def find_baseline(project: Project, files: Files, parsed: ParsedFiles, head: Past) -> Baseline | None:
    """None where no past state can be trusted, and then nothing counts as removed."""
    found = _latest_baseline(project, files, parsed, head)
    if not found or found.parsed is parsed:
        return _with_agreed_goal(project, found)
    found = found._replace(last_write=if_readable(parse_files, _read_snapshot(project).files))
    # A file with an older header came from a checkout or an editor's old buffer, and never had what it lacks.
    stale = [h for h in parsed.headers if all(is_older(h, other) for other in found.parsed.headers)]
    return _with_agreed_goal(project, _committed_with(project, stale) if stale else found)


def _with_agreed_goal(project: Project, baseline: Baseline | None) -> Baseline | None:
    """A goal that was edited in one copy may have been committed so, where there are no hooks."""
    if baseline and len(_goals(baseline.parsed)) > 1:
        for files in _versions(project, names.HANDOFF, names.STATE):
            if (parsed := if_readable(parse_files, files)) and len(_goals(parsed)) == 1:
                return baseline._replace(goal=parsed.context.goal)
    return baseline


def _goals(parsed: ParsedFiles) -> set[str]:
    return {parsed.handoff.view.goal, parsed.context.goal} - {""}


def _latest_baseline(project: Project, files: Files, parsed: ParsedFiles, head: Past) -> Baseline | None:
    """A hand edit may change one header or none, so a past state with either header is the one before it."""

    def matches(past: Files) -> bool:
        return any(same_stamp(old, new) for old in headers_of(past) for new in parsed.headers)

    def baseline(past: Files, exact: bool) -> Baseline | None:
        is_same = all(past.get(name) == files.get(name) for name in BASELINE)
        found = parsed if is_same else if_readable(parse_files, past)
        return Baseline(found, exact) if found else None

    snapshot = _read_snapshot(project)
    if snapshot.head == head.head and all(snapshot.files.get(name) == files.get(name) for name in BASELINE):
        return Baseline(parsed, True)
    matching = filter(None, (baseline(past, True) for past in (head.files, snapshot.files) if matches(past)))
    if found := next(matching, None):
        return next(matching, found) if found.parsed.differences() else found
    if snapshot.head == head.head:
        # Nobody types microseconds, so a header with them came through git, as from a stash.
        is_typed = not all(clock.is_our_stamp(header.updated) for header in parsed.headers)
        return baseline(snapshot.files, is_typed) or baseline(head.files, is_typed)
    stashed = _over_new_head(project, snapshot, head)
    return baseline(stashed, True) if matches(stashed) else baseline(head.files, False)


def _committed_with(project: Project, headers: list[Header]) -> Baseline | None:
    for files in _versions(project, names.STATE):
        if all(any(same_stamp(old, header) for old in headers_of(files)) for header in headers):
            return Baseline(parsed, False) if (parsed := if_readable(parse_files, files)) else None
    return None


def _versions(project: Project, *paths: str) -> Iterator[Files]:
    """Of the last commits that changed these files, newest first."""
    if repo := project.repo:
        from git_alltoone.git.revisions import list_commits  # Most writes look at no older commit.

        for commit in list_commits(repo, "HEAD", most=_LOOK_BACK, paths=list(map(project.real_name, paths))):
            yield ask_baseline(repo, commit)()[1]


def keep_snapshot(project: Project, head: str, files: Files) -> None:
    texts = {name: files[name].decode() for name in BASELINE if name in files}
    with suppress(OSError):  # The write itself is done, and HEAD will serve.
        project.local.write(_SNAPSHOT, json.dumps({"head": head, "files": texts}).encode())


def _read_snapshot(project: Project) -> Past:
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        data = json.loads(project.local.read(_SNAPSHOT) or b"{}")
        return Past(str(data["head"]), {name: text.encode() for name, text in data["files"].items()})
    return Past("?", {})


def _over_new_head(project: Project, snapshot: Past, head: Past) -> Files:
    """Our last write as a stash would have carried it over a pull."""
    from git_alltoone.merge.files import merge_files  # Slow to import, and seldom needed here.

    if project.repo and snapshot.head.isalnum():
        with suppress(Unreadable):
            return merge_files(ask_baseline(project.repo, snapshot.head)()[1], head.files, snapshot.files)
    return {}
