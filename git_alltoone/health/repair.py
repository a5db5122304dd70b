"""Mending memory without loss: unfinished and one-sided merges, markers, missing files, and hand edits."""

from collections.abc import Iterable

from git_alltoone.audit.audit import suspects
from git_alltoone.audit.recent_history import TRAILER
from git_alltoone.audit.remerge import mend, unmended
from git_alltoone.checks.files import OVER_LIMIT, REPAIR, lockstep
from git_alltoone.git.index import commit_nothing
from git_alltoone.git.status import read_status
from git_alltoone.git.trees import files_at
from git_alltoone.health.lost_files import bring_back
from git_alltoone.health.missing_files import completed
from git_alltoone.health.unfinished_merge import (
    conclude,
    has_conflicts,
    markers_merged,
    merged_from_stages,
    stage,
)
from git_alltoone.locale import N_, _
from git_alltoone.memory.memory import QUEUED
from git_alltoone.memory.parsed_files import if_readable, parse_files
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.findings import Finding
from git_alltoone.model.items import DECISION, REOPENED
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.last_good_copy import WATCHED, find_damage, last_written
from git_alltoone.project.project import Project, need_repo
from git_alltoone.saving.commit import memory_paths, prefixed, refuse_mid_operation
from git_alltoone.saving.draft import finish
from git_alltoone.saving.pack import save_and_commit
from git_alltoone.saving.transaction import Transaction

_OTHER_WAYS = N_("git alltoone repair --from-history (the last healthy commit), or --reinit (afresh)")


class Repaired(NamedTuple):
    steps: list[str]
    notices: list[str]


def repair(project: Project, with_staging: bool = False) -> Repaired:
    with project.locked():
        try:
            widened = (
                [_("Added memory to the sparse checkout")] if project.check_out(project.left_out) else []
            )
            widened += _brought_back(project)
            steps, notices = _repair(project, with_staging)
            while has_conflicts(project):  # A rebase stops at each of its commits.
                more = _repair(project, with_staging)
                steps, notices = steps + more.steps, notices + more.notices
            return Repaired(list(dict.fromkeys(widened + steps)), list(dict.fromkeys(notices)))
        except Unreadable as error:
            if not error.repairable:
                raise
            fix = _("correct {path} by hand, or choose one of: {ways}", path=error.path, ways=_(_OTHER_WAYS))
            raise Refusal(_("{cause}; mending that would be a guess", cause=error.message), fix) from None


def beyond_repair(finding: Finding) -> Finding:
    """A finding that `repair` has just left, with a fix that doesn't lead back to it."""
    if finding.code == OVER_LIMIT:
        return finding._replace(
            fix=_("close or shorten items, or raise limits.{subject}", subject=finding.subject)
        )
    if finding.fix in (REPAIR, Unreadable(finding.subject, "").fix):
        return finding._replace(fix=_("correct it by hand, or choose one of: {ways}", ways=_(_OTHER_WAYS)))
    return finding


def keep_merges(project: Project) -> Repaired:
    """Records, in a commit with no change, that the sides which merges dropped were meant to go."""
    repo = need_repo(project)
    refuse_mid_operation(repo)
    with project.locked():
        found = suspects(project, repo, repo.commit_id("HEAD"))
        merges = [merge.commit for merge, __ in unmended(repo, found, project.read(notes=True))]
        if merges:
            message = prefixed(project, "ctx: keep the merge as it is\n\n") + _trailers(merges)
            commit_nothing(repo, message, project.lock_env)
    return Repaired([_("Kept the merge {merge} as it is", merge=merge[:10]) for merge in merges], [])


def _brought_back(project: Project) -> list[str]:
    repo = project.repo
    back = bring_back(project, repo, read_status(repo, memory_paths(project))) if repo else []
    return [_("Brought back {back}", back=", ".join(back))] if back else []


def _trailers(merges: list[str]) -> str:
    return "".join(f"{TRAILER}: {merge}\n" for merge in merges)


def _repair(project: Project, with_staging: bool) -> Repaired:
    repo, found = project.repo, project.read(notes=True)
    status = read_status(repo, memory_paths(project)) if repo else None
    unmerged = status.having("UU") if status else []
    files, steps, merges, lost = dict(found), [], [], list[Change]()
    if repo and unmerged:
        files |= merged_from_stages(repo, files)
        steps.append(_("Merged both sides of {unmerged}", unmerged=", ".join(unmerged)))
    if marked := markers_merged(
        repo, {n: data for n, data in files.items() if n in unmerged or not names.is_change(n)}
    ):
        files |= marked
        steps.append(_("Merged the conflicts left in {marked}", marked=", ".join(marked)))
    committed = files_at(repo, status.head) if repo and status and status.head else {}
    damaged = find_damage(
        project, files, {*WATCHED, *filter(names.is_notes, {*files, *committed})}, committed
    )
    known = {**committed, **last_written(project, committed), **{one.name: one.known for one in damaged}}
    if rebuilt := completed(files, known, [one.name for one in damaged]):
        files |= rebuilt
        steps.append(_("Put back what was missing from {rebuilt}", rebuilt=", ".join(rebuilt)))
    if repo and status and not unmerged and not repo.operation:
        for merge, dropped in unmended(repo, suspects(project, repo, status.head), files):
            # A write since the merge has taken their missing lines for a hand edit.
            lost += (Change(item, REOPENED) for item in dropped.lost if item.kind in (*QUEUED, DECISION))
            files = mend(repo, merge, files)
            merges.append(merge.commit)
            steps.append(_("Merged both sides of {commit} again", commit=merge.commit[:10]))
    # Markers that were committed came from a merge too, and a merge is mended by a commit.
    with_commit = bool(merges or any(committed.get(name) == found[name] for name in marked))
    with_commit &= bool(repo and not repo.operation and not unmerged)
    # What was committed out of step, as from a browser, can be mended only in the shared files.
    if project.writes_changes and not (unmerged or marked or merges or _is_out_of_step(committed)):
        # Once the files are whole, a write takes their hand edits in as changes.
        mended = {name: files[name] for name in rebuilt}
        notices = _kept_copies(project, found, mended)
        project.save(mended)
        draft = (transaction := Transaction(project)).open()
        transaction.stage((), finish(draft)).save()
        steps += [_("Wrote {files}", files=", ".join(transaction.files))] if transaction.files else []
        steps += [_("Staged memory")] if repo and with_staging and stage(project, repo) else []
        return Repaired(steps, notices + draft.notices)
    transaction, is_merged = Transaction(project), bool(unmerged or marked or merges)
    written = finish(transaction.open(files, is_merged), lost, refill=not is_merged, packing=with_commit)
    mended = {name: data for name, data in {**files, **written.files}.items() if data != found.get(name)}
    written = written._replace(files=mended)
    if (own := [name for name in written.files if written.files[name] != files.get(name)]) and not steps:
        steps.append(_("Brought {own} into step", own=", ".join(own)))
    replaced = (*marked, *rebuilt, *filter(None, map(names.memory_name, unmerged)))
    notices = written.notices + _kept_copies(project, found, replaced)
    transaction.stage((), written)
    if with_commit:
        message = f"ctx: v{written.memory.header.version}\n\n" + _trailers(merges)
        if save_and_commit(transaction, message).changed:
            steps.append(_("Committed ctx: v{version}", version=written.memory.header.version))
    else:
        transaction.save()
    if repo and unmerged:
        steps += conclude(project, repo)
    elif repo and with_staging and stage(project, repo):
        steps.append(_("Staged memory"))
    return Repaired(steps, notices)


def _is_out_of_step(files: Files) -> bool:
    return bool((parsed := if_readable(parse_files, files)) and lockstep(parsed))


def _kept_copies(project: Project, found: Files, replaced: Iterable[str]) -> list[str]:
    files = {name: found[name] for name in replaced if found.get(name, b"").strip()}
    return (
        [_("the files as they were are in {copy}", copy=project.keep_copy(files, clock.now()))]
        if files
        else []
    )
