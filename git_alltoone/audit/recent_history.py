"""What HEAD's history says about memory: how far the code has moved on, and which merges are recent.

A commit's id fixes its whole history, so the answer is kept by that id. Only the original of a squash or
cherry-pick can arrive later, and a thorough look seeks it again.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from git_alltoone.audit.merge import Merge
from git_alltoone.git.repo import Repo, records
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

TRAILER = "Alltoone-Remerged"
_PICKS = "picks.json"  # The commits of a rebase that dropped a side.
_CACHE = "survey.json"
_NAMED_FILES = 20
RECENT = 100  # Commits.
_NEWEST = 10  # Of those, how many a briefing tests for being a squash or a cherry-pick.


class RecentHistory(NamedTuple):
    key: str = ""
    last_change: str = ""  # The newest commit that changed memory.
    behind: int = 0  # Commits since then.
    changed: tuple[str, ...] = ()  # The first of the files that those changed.
    changed_count: int = 0
    tracks_scratch: bool = False
    merges: tuple[Merge, ...] = ()  # The recent ones, newest first; see the audit.
    is_unknown: bool = False  # Git could not walk the history, as in a clone without its trees.

    @property
    def head(self) -> str:
        return self.key.partition(" ")[0]


def recent_history(project: Project, repo: Repo, head: str, thorough: bool = False) -> RecentHistory:
    if not head:
        return RecentHistory()
    shallow = os.path.join(repo.common_dir, "shallow")
    key = f"{head} {os.stat(shallow).st_mtime_ns if os.path.exists(shallow) else ''}"
    old = RecentHistory()
    with suppress(ValueError, TypeError):
        kept = RecentHistory(**json.loads(project.local.read(_CACHE) or b"{}"))
        old = kept._replace(merges=tuple(Merge(*merge) for merge in kept.merges))
    if old.key == key and not thorough:
        return old
    is_as_deep = old.key.partition(" ")[2] == key.partition(" ")[2]
    new = _look(project, repo, head, old if is_as_deep else RecentHistory(), thorough)._replace(key=key)
    with suppress(OSError):
        project.local.write(_CACHE, json.dumps(new._asdict()).encode())
    return new


def merges_among(
    project: Project, repo: Repo, commits: Sequence[list[str]], copies: Sequence[Merge]
) -> list[Merge]:
    """Of commits with their parents, newest first: the merges that no later commit has mended or accepted."""
    picks = {pick.commit: pick for pick in (*copies, *_read_picks(project))}
    merges = [
        picks.get(commit) or Merge(commit, parents[0], parents[1])
        for commit, *parents in commits
        if commit in picks or len(parents) == 2
    ]
    trailers = ("log", "-200", f"--format=%(trailers:key={TRAILER},valueonly)")
    mended = repo.text(*trailers, commits[0][0], "--") if merges else ""
    return [merge for merge in merges if merge.commit not in mended]


def keep_picks(project: Project, picks: list[Merge]) -> None:
    """Only the hook after a rebase is told which commit became which."""
    project.local.write(_PICKS, json.dumps([*_read_picks(project), *picks][-100:]).encode())
    project.local.remove(_CACHE)


def _read_picks(project: Project) -> list[Merge]:
    with suppress(ValueError, TypeError):
        return [Merge(*pick) for pick in json.loads(project.local.read(_PICKS) or b"[]")]
    return []


def _look(project: Project, repo: Repo, head: str, old: RecentHistory, thorough: bool) -> RecentHistory:
    recent = repo.ask("rev-list", "--parents", f"--max-count={RECENT}", head, "--")
    scratch = repo.ask("ls-tree", "--name-only", head, "--", names.SCRATCH_FOLDER)
    last = _last_change(repo, head, old)
    found = RecentHistory(last_change=last or "", tracks_scratch=bool(scratch()), is_unknown=last is None)
    if last and last != head:
        count = repo.ask("rev-list", "--count", "--no-merges", f"{last}..{head}", "--")
        changed = records(repo.ask("diff-tree", "-r", "--name-only", "-z", "--no-renames", last, head)())
        named = tuple(changed[:_NAMED_FILES])
        found = found._replace(behind=int(count() or 0), changed=named, changed_count=len(changed))
    commits = [line.split() for line in (recent() or b"").decode().splitlines()]
    ids = [commit for commit, *_ in commits]
    unseen = (
        ids if thorough else list(takewhile(lambda commit: not old.key.startswith(commit), ids[:_NEWEST]))
    )
    from git_alltoone.audit.squashes import find_copies  # Needed only once for each HEAD.

    known = [merge for merge in old.merges if merge.commit not in unseen]
    merges = merges_among(project, repo, commits, [*known, *find_copies(repo, unseen)])
    return found._replace(merges=tuple(merges))


def _last_change(repo: Repo, head: str, old: RecentHistory) -> str | None:
    """Where HEAD has only moved forward and left memory alone, the long walk back is not made again."""
    before = old.key.partition(" ")[0]
    if old.last_change and old.behind > 100:
        left_behind = repo.ask("rev-list", "--max-count=1", f"{head}..{before}", "--")
        touched = repo.ask("rev-list", "--max-count=1", f"{before}..{head}", "--", *names.PATHSPECS)
        if (left_behind(), touched()) == (b"", b""):
            return old.last_change
    last = repo.ask("rev-list", "--max-count=1", head, "--", *names.PATHSPECS)()
    return None if last is None else last.decode().strip()
