"""What HEAD's history says about memory: how far the code has moved on, and which merges are recent.

A commit's id fixes its whole history, so the answer is kept by that id. Only the original of a squash or
cherry-pick can arrive later, and a thorough look seeks it again.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from git_alltoone.audit.merge import Merge
from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import ask_paths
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
    head: str = ""
    last_change: str = ""  # The newest commit that changed memory.
    behind: int = 0  # Commits since then.
    changed: tuple[str, ...] = ()  # The first of the files that those changed.
    changed_count: int = 0
    tracks_scratch: bool = False
    merges: tuple[Merge, ...] = ()  # The recent ones, newest first; see the audit.
    is_unknown: bool = False  # Git could not walk the history, as in a clone without its trees.


def recent_history(project: Project, repo: Repo, head: str, thorough: bool = False) -> RecentHistory:
    if not head:
        return RecentHistory()
    old = RecentHistory(*read_cache(project.local, _CACHE, depth := repo.depth_stamp) or ())
    old = old._replace(merges=tuple(Merge(*merge) for merge in old.merges))
    if old.head == head and not thorough:
        return old
    new = _look(project, repo, head, old, thorough)._replace(head=head)
    write_cache(project.local, _CACHE, new, depth)
    return new


def merges_among(
    project: Project, repo: Repo, commits: Sequence[list[str]], copies: Sequence[Merge]
) -> list[Merge]:
    """Of commits with their parents, newest first: the merges that no later commit has mended or accepted."""
    from git_alltoone.git.log import trailer_values

    picks = {pick.commit: pick for pick in (*copies, *_read_picks(project))}
    merges = [
        picks.get(commit) or Merge(commit, parents[0], parents[1])
        for commit, *parents in commits
        if commit in picks or len(parents) == 2
    ]
    mended = trailer_values(repo, commits[0][0], TRAILER, most=200) if merges else ""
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
    from git_alltoone.git.diffs import changes_since
    from git_alltoone.git.revisions import ask_parents

    recent, scratch = ask_parents(repo, head, RECENT), ask_paths(repo, head, names.SCRATCH_FOLDER)
    last = _last_change(repo, head, old)
    found = RecentHistory(last_change=last or "", tracks_scratch=bool(scratch()), is_unknown=last is None)
    if last and last != head:
        behind, changed = changes_since(repo, last, head)
        found = found._replace(
            behind=behind, changed=tuple(changed[:_NAMED_FILES]), changed_count=len(changed)
        )
    commits = recent()
    ids = [commit for commit, *_ in commits]
    unseen = ids if thorough else list(takewhile(lambda commit: commit != old.head, ids[:_NEWEST]))
    from git_alltoone.audit.squashes import find_squashes  # Needed only once for each HEAD.

    known = [merge for merge in old.merges if merge.commit not in unseen]
    merges = merges_among(project, repo, commits, [*known, *find_squashes(repo, unseen)])
    return found._replace(merges=tuple(merges))


def _last_change(repo: Repo, head: str, old: RecentHistory) -> str | None:
    """Where HEAD has only moved forward and left memory alone, the long walk back is not made again."""
    from git_alltoone.git.revisions import ask_commits

    if old.last_change and old.behind > 100:
        left_behind = ask_commits(repo, f"{head}..{old.head}", most=1)
        touched = ask_commits(repo, f"{old.head}..{head}", most=1, paths=names.PATHSPECS)
        if (left_behind(), touched()) == ([], []):
            return old.last_change
    last = ask_commits(repo, head, most=1, paths=names.PATHSPECS)()
    return None if last is None else "".join(last)
