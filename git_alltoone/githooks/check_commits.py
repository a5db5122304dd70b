"""Judging commits: the one being made, and those that are about to be pushed or merged."""

import os
from collections.abc import Sequence
from functools import cache

from git_alltoone.checks.commit import Snapshot, errors, fault_of, judge
from git_alltoone.checks.files import KEY_FILE_MISSING, REPAIR, broken
from git_alltoone.formats.config import read_settings
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.git.index import Index, unmerged_paths
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import existing, files_at, has_path
from git_alltoone.githooks import shared_edits
from git_alltoone.locale import _
from git_alltoone.memory.parsed_files import if_readable
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.findings import ERROR, PRIVATE_NOTE, SECRET, WARNING, Finding, is_healthy
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import DEFAULTS
from git_alltoone.project.last_good_copy import find_damage
from git_alltoone.project.project import Project, need_repo
from git_alltoone.saving.commit import memory_paths
from git_alltoone.saving.key_file_check import with_renames_excused
from git_alltoone.text.cleaning import quoted

# Set for the commit that puts the shared files back as they once were. That is no damage, and no version.
PUT_BACK = "ALLTOONE_PUT_BACK"


class Staged(NamedTuple):
    commit: Snapshot
    parents: list[Snapshot]
    is_replayed: bool

    @property
    def holds_memory(self) -> bool:
        is_changed = self.commit.files != (self.parents[0].files if self.parents else {})
        return is_changed and any(snapshot.is_ours for snapshot in (self.commit, *self.parents))


def read_staged(repo: Repo) -> Staged:
    index, heads = Index(repo), ("HEAD", "MERGE_HEAD") if repo.has("MERGE_HEAD") else ("HEAD",)
    asked = [repo.ask_commit_id(head) for head in heads]
    commit = Snapshot(index.files(), index.holds(names.SCRATCH_FOLDER))
    ids = (found for answer in asked if (found := answer()))
    parents = [_snapshot(repo, at, commit.tracks_scratch) for at in ids]
    return Staged(commit, parents, bool(repo.operation) or repo.has("SQUASH_MSG") or PUT_BACK in os.environ)


def judge_staged(project: Project, staged: Staged) -> list[Finding]:
    findings = _judge(project, staged.commit, staged.parents, staged.is_replayed)
    if staged.is_replayed or not staged.parents or not staged.commit.is_ours:
        return findings
    old, named = staged.parents[0].files, {finding.subject for finding in findings}
    changed = [
        name for name in names.items_only(old).keys() - named if old[name] != staged.commit.files.get(name)
    ]
    damaged = [broken(one.error) for one in find_damage(project, staged.commit.files, changed, old)]
    findings = damaged + findings
    return findings + shared_edits.in_commit(old, staged.commit.files) if is_healthy(findings) else findings


def check_staged(project: Project) -> list[Finding]:
    repo = need_repo(project)
    if unmerged := unmerged_paths(repo, *memory_paths(project)):
        message = _("git could not merge {unmerged}", unmerged=", ".join(unmerged))
        return [Finding("unfinished-merge", ERROR, message, REPAIR)]
    from git_alltoone.guards.at_commit import judge_commit  # The hook has its own call.

    return judge_commit(project.code or repo) + judge_staged(project, read_staged(repo))


def check_range(project: Project, typed: str) -> list[Finding]:
    repo = project.code or need_repo(project)
    start, dots, end = typed.replace("...", "..").rpartition("..")
    ends = {name: repo.commit_id(name) for name in [end or "HEAD"] + ([start or "HEAD"] if dots else [])}
    for name in (name for name, commit in ends.items() if not commit):
        message = _("{name} is not a commit in this clone", name=quoted(name))
        raise Refusal(message, _("fetch it, and give a range such as main..HEAD"))
    tip = ends[end or "HEAD"]
    from git_alltoone.guards.in_range import judge_range  # A commit needs none.

    if project.is_local:
        return judge_range(repo, ends[start or "HEAD"] if dots else "", tip, project)
    if not dots:
        return judge_range(repo, "", tip) + check_commits(project, repo, tip, [])
    base = ends[start or "HEAD"]
    findings = judge_range(repo, base, tip) + check_commits(project, repo, tip, [base])
    return findings + shared_edits.in_range(repo, base, start or "HEAD", tip)


def check_commits(project: Project, repo: Repo, tip: str, known: Sequence[str]) -> list[Finding]:
    """Judges the commits that `tip` has and `known` lacks.

    A fault that a later commit has mended only warns, since nobody could get past it without rewriting
    history. A secret is the exception: it leaks from any commit.
    """
    from git_alltoone.audit.remerge import find_suspects, finding_of, unmended
    from git_alltoone.git.revisions import all_touching, all_with_parents

    span = (tip, "--not", *known)
    commits, touching = all_with_parents(repo, *span), all_touching(repo, *span, paths=names.PATHSPECS)
    if not touching:
        return []

    @cache
    def faults(commit: str) -> dict[tuple[str, str], Finding]:
        return {fault_of(finding): finding for finding in errors(_snapshot(repo, commit))}

    found = {}
    for commit, *parents in reversed(commits):
        for fault, finding in faults(commit).items() if commit in touching else ():
            if not any(fault in faults(parent) for parent in parents):
                found[fault] = _in_commit(finding, commit, is_mended=fault not in faults(tip))
    last = _snapshot(repo, tip)
    left = [f._replace(level=WARNING) for f in _judge(project, last, [], True) if fault_of(f) not in found]
    listed = [finding.subject for finding in left if finding.code == KEY_FILE_MISSING]
    there = existing(repo, tip, listed) if listed else set()
    suspects = find_suspects(project, repo, commits)
    dropped = [finding_of(*pair) for pair in unmended(repo, suspects, last.files)]
    return [*found.values(), *dropped, *(f for f in left if f.subject not in there)]


def _in_commit(finding: Finding, commit: str, is_mended: bool) -> Finding:
    finding = finding._replace(
        message=_("commit {commit}: {cause}", commit=commit[:10], cause=finding.message)
    )
    if finding.code in (SECRET, PRIVATE_NOTE):
        return finding._replace(
            fix=_("take it out of that commit with: git rebase --interactive {commit}~", commit=commit[:10])
        )
    if is_mended:
        return finding._replace(level=WARNING, fix=_("none is needed, since a later commit mended it"))
    return finding._replace(fix=_("{fix}, then: git alltoone pack", fix=finding.fix))


def _snapshot(repo: Repo, commit: str, with_scratch: bool = True) -> Snapshot:
    tracks_scratch = with_scratch and has_path(repo, commit, names.SCRATCH_FOLDER)
    return Snapshot({name: data for name, data in files_at(repo, commit).items() if data}, tracks_scratch)


def _judge(project: Project, commit: Snapshot, parents: list[Snapshot], replayed: bool) -> list[Finding]:
    """By the limits that the commit itself sets."""
    try:
        settings, findings = {**DEFAULTS, **_settings(commit.files)}, []
    except Unreadable as error:
        is_old = any(if_readable(_settings, parent.files) is None for parent in parents)
        settings, findings = (
            dict(DEFAULTS),
            [broken(error)._replace(level=WARNING if is_old else ERROR)],
        )
    return findings + with_renames_excused(project, judge(commit, parents, settings, project.holds, replayed))


def _settings(files: Files) -> dict[str, object]:
    return read_settings(
        names.CONFIG, decode_merged(names.CONFIG, files.get(names.CONFIG, b"")), local=False
    )[0]
