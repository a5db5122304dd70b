"""The search of recent merges for a dropped side, in steps small enough that no briefing waits for it.

A merge is first told by its files' ids, then by their lines, and last by a replay, which alone can name what
was dropped. A commit never changes, so each verdict is kept as soon as it is reached.
"""

import sys
from collections.abc import Sequence

from git_alltoone.audit.merge import DOUBTFUL, DROPPED, LACKING, ONE_SIDED, SEEMS_WHOLE, UNSEEN, WHOLE, Merge
from git_alltoone.audit.recent_history import recent_history
from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.repo import Repo
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import Item
from git_alltoone.model.quick_typing import Any, NamedTuple
from git_alltoone.project.project import Project

_CACHE = "audit.json"

_WAITING = (ONE_SIDED, DOUBTFUL, UNSEEN)  # The most suspicious first.


class Budget(NamedTuple):
    quick_audits: int = sys.maxsize  # How many merges may have their lines compared.
    replays: int = sys.maxsize
    replays_all: bool = False  # Also those that seem whole, and those that lacked something before.


UNHURRIED, THOROUGH = Budget(), Budget(quick_audits=0, replays_all=True)


def briefing_budget(memory_bytes: int) -> Budget:
    """About as much work as the briefing itself. Both kinds of look grow with the memory's size."""
    return Budget(max(2_500_000 // (memory_bytes + 20_000), 1), 60_000 // (memory_bytes + 10_000))


class AuditResult(NamedTuple):
    state: str = UNSEEN
    lost: Sequence[Sequence[Any]] = ()  # The fields of each item.
    revived: Sequence[Sequence[Any]] = ()


class Audit(NamedTuple):
    dropped: dict[Merge, tuple[list[Item], list[Item]]]  # Oldest first, with what each lost and revived.
    waiting: list[Merge]  # Those that the budget didn't reach.
    one_sided: list[Merge]  # Of those, the ones that took a file from one side though the other changed it.


def audit(project: Project, repo: Repo, merges: Sequence[Merge], budget: Budget) -> Audit:
    """`merges` are newest first."""
    if not merges:
        return Audit({}, [], [])
    kept = {Merge(*merge): AuditResult(*found) for merge, found in read_cache(project.local, _CACHE) or ()}
    verdicts = {merge: kept.get(merge, AuditResult()) for merge in merges}

    def having(*states: str) -> list[Merge]:
        return [merge for state in states for merge in merges if verdicts[merge].state == state]

    if unseen := having(UNSEEN):
        from git_alltoone.audit.quick_audit import quick_audit  # A finished audit needs none of this.

        verdicts |= {
            merge: AuditResult(state)
            for merge, state in quick_audit(repo, unseen, budget.quick_audits).items()
        }
        write_cache(project.local, _CACHE, list(verdicts.items()))
    due = having(ONE_SIDED, DOUBTFUL) + (having(UNSEEN, SEEMS_WHOLE, LACKING) if budget.replays_all else [])
    for merge in due[: budget.replays]:
        verdicts[merge] = _replayed(repo, merge)
        write_cache(project.local, _CACHE, list(verdicts.items()))
    dropped = {
        merge: ([Item(*item) for item in verdicts[merge].lost], [Item(*i) for i in verdicts[merge].revived])
        for merge in reversed(having(DROPPED))
    }
    return Audit(dropped, having(*_WAITING), having(ONE_SIDED))


def suspects(project: Project, repo: Repo, head: str, budget: Budget = THOROUGH) -> list[Merge]:
    """The recent merges that dropped a side when they were made, oldest first."""
    merges = recent_history(project, repo, head, thorough=budget.replays_all).merges
    return list(audit(project, repo, merges, budget).dropped)


def _replayed(repo: Repo, merge: Merge) -> AuditResult:
    from git_alltoone.audit.remerge import dropped_by  # Slow to import, and seldom needed.

    try:
        dropped = dropped_by(repo, merge)
    except Refusal:
        return AuditResult(LACKING)
    return AuditResult(DROPPED, *dropped) if dropped else AuditResult(WHOLE)
