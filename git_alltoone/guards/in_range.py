"""Judging the commits that a branch would bring, as CI does for a pull request."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from git_alltoone.changes.overlay import as_gathered
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.details_file import may_hold_guards
from git_alltoone.git.file_changes import changes_between, changes_of, empty_tree, files_in, messages_of
from git_alltoone.git.merges import merge_base
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import all_with_parents
from git_alltoone.git.trees import files_at
from git_alltoone.guards.brought import not_brought
from git_alltoone.guards.guard import FORBID, Break, Guard, breaks, broken_guards
from git_alltoone.guards.in_force import in_force, unspent
from git_alltoone.guards.messages import WEAKENED, findings_of
from git_alltoone.guards.reading import exceptions_of, is_weaker, sound_guards
from git_alltoone.locale import _
from git_alltoone.memory.load import read_memory
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model.errors import Refusal
from git_alltoone.model.file_changes import FileChange
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.project.finding_reverts import reverts_at
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import quoted

_NOTHING = (":!.",)


def judge_range(repo: Repo, base: str, tip: str, local: Project | None = None) -> list[Finding]:
    """By the guards that would hold once `tip` is merged into `base`, which may be empty.

    Those of a `local` memory hold for every commit.
    """
    fork = merge_base(repo, base, tip) if base else ""
    at = cache(lambda commit: in_force(local) if local else _guards_at(repo, commit))
    (own, skipped), theirs, shared = at(tip), at(base)[0], at(fork)[0]
    guards = [g for g in own if not _is_unchanged(g, shared) or _is_unchanged(g, theirs)]
    guards += (g for g in theirs if not _is_unchanged(g, shared) and not _is_unchanged(g, guards))
    weakened = [g for g in shared if _same(g, theirs) and not _is_unchanged(g, own)]
    if not (guards or weakened):
        return skipped
    if base and not fork and repo.is_shallow():
        raise Refusal(
            _("this shallow clone lacks the range's start, so guards can't judge it"), "git fetch --unshallow"
        )
    changes = changes_between(repo, fork or empty_tree(repo), tip, with_lines=True)
    if changes is None:
        raise Refusal(
            _("this clone lacks the content of the range, so guards can't judge it"), "git fetch --refetch"
        )

    def excepted(guard: Guard) -> list[str]:
        """An exception that the range itself makes holds for all of it."""
        old, new = _same(guard, shared), _same(guard, own)
        made = [text for text in (new.allowed if new else ()) if not old or text not in old.allowed]
        return [*(one.path for one in exceptions_of(made)), *unspent(repo, fork or empty_tree(repo))(guard)]

    found = breaks(guards, changes, excepted)
    if found:
        causes = _made_by_commits(
            repo, base, tip, found, lambda g, commit: _binds(g, theirs) or _binds(g, at(commit)[0])
        )
        found = [one for one in found if (one.guard.id, one.cause) in causes]
    files = files_in(repo, tip) if weakened else []
    named = (
        _weakened(g, new, breaks([g], changes)) for g in weakened if is_weaker(new := _same(g, own), g, files)
    )
    distinct = list({(one.guard.id, *one[1:4]): one for one in found}.values())
    return [*findings_of(distinct, bool(local)), *named, *skipped]


def _made_by_commits(
    repo: Repo, base: str, tip: str, found: Sequence[Break], binds: Callable[[Break, str], bool]
) -> set[tuple[str, tuple[str, str]]]:
    """Not by the revert of a commit that exists, or before the range itself set the guard."""
    messages = messages_of(repo, tip, base)
    # The range as a whole lacks what is needed, even if a commit had it and another took it back.
    guards = [guard._replace(needs=_NOTHING) if guard.needs else guard for guard in broken_guards(found)]
    causes = set()
    for merge, ours, *theirs in _merges(repo, base, tip):
        own = breaks(guards, changes_between(repo, ours, merge, with_lines=True) or [])
        typed = not_brought(repo, own, ours, theirs)
        causes |= {(one.guard.id, one.cause) for one in typed if binds(one, merge)}
    for commit, changes in changes_of(repo, list(messages), with_lines=True, may_fetch=True).items():
        if not (own := breaks(guards, changes)):
            continue
        named = re.findall(r"(?m)^This reverts commit ([0-9a-f]{7,64})", messages[commit])[:20]
        undone = [change for other in named for change in _undoing(repo, other)]
        brought_back = {(one.guard.id, one.cause) for one in breaks(guards, undone)}
        causes |= {(one.guard.id, one.cause) for one in own if binds(one, commit)} - brought_back
    return causes


def _merges(repo: Repo, base: str, tip: str) -> list[list[str]]:
    return [row for row in all_with_parents(repo, tip, *([f"^{base}"] if base else [])) if len(row) > 2]


def _undoing(repo: Repo, named: str) -> list[FileChange]:
    commit = repo.commit_id(named)
    return (changes_between(repo, commit, f"{commit}^", with_lines=True) if commit else None) or []


def _binds(one: Break, guards: list[Guard]) -> bool:
    """Whether one of these guards has the rule that was broken."""
    guard = _same(one.guard, guards)
    if not guard or not guard.covers()(one.path):
        return False
    return one.pattern in guard.forbid if one.how == FORBID else bool(getattr(guard, one.how))


def _guards_at(repo: Repo, commit: str) -> tuple[list[Guard], list[Finding]]:
    files = files_at(repo, commit) if commit else {}
    if not may_hold_guards(files):
        return [], []
    try:
        reverts = reverts_at(repo, commit) if uses_pull_requests(files) else []
        return sound_guards(read_memory(parse_files(as_gathered(files, reverts=reverts)), ""))
    except Refusal:
        return [], []  # The check of memory tells of that.


def _same(guard: Guard, others: list[Guard]) -> Guard | None:
    return next((other for other in others if set(other.ids) & set(guard.ids)), None)


def _is_unchanged(guard: Guard, others: list[Guard]) -> bool:
    return bool((other := _same(guard, others)) and other.rules == guard.rules)


def _weakened(old: Guard, new: Guard | None, unseen: list[Break]) -> Finding:
    if new:
        message = _("this range weakens the guard of decision {id}: {text}", id=old.id, text=quoted(old.text))
    else:
        message = _("this range ends the guard of decision {id}: {text}", id=old.id, text=quoted(old.text))
    if unseen:
        message = _(
            "{message}. It would have stopped the change to {path}",
            message=message,
            path=quoted(unseen[0].path),
        )
    return Finding(WEAKENED, WARNING, message, _("make sure in review that this is meant"), old.id)
