"""Saving the session: hand edits taken in, a note in the resume log, and one commit of memory alone."""

from collections.abc import Callable
from contextlib import nullcontext

from git_alltoone.checks.commit import Snapshot, judge
from git_alltoone.formats.config import uses_pull_requests
from git_alltoone.formats.users_own_files import is_old_format
from git_alltoone.git.branches import current_branch
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import ask_status, first_ignored, read_status
from git_alltoone.git.trees import ask_files, files_at
from git_alltoone.locale import N_, _
from git_alltoone.memory.apply import log_entry
from git_alltoone.memory.memory import Memory, last_sessions
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, FAILED, SESSION, Change, Field
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.items import Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.baseline import keep_snapshot
from git_alltoone.project.chat_name import note_pack
from git_alltoone.project.last_good_copy import refuse_damage
from git_alltoone.project.project import Project
from git_alltoone.saving import claims_upkeep
from git_alltoone.saving.commit import (
    commit,
    committed_or_nothing,
    ignored_memory,
    memory_paths,
    refuse_mid_operation,
    tracking_repo,
)
from git_alltoone.saving.draft import Draft, Written, chat_of, finish
from git_alltoone.saving.key_file_check import with_renames_excused
from git_alltoone.saving.other_branches import strangers
from git_alltoone.saving.transaction import Transaction
from git_alltoone.text.cleaning import clean


class Packed(NamedTuple):
    version: int
    changed: bool  # Where git tracks memory, whether there is a new commit.
    notices: list[str]
    warnings: list[Finding]
    committed: bool
    subject: str  # Of the commit.
    wrote_more: bool = False  # Whether `also` had anything to add.


def pack(
    project: Project,
    note: str = "",
    failed: bool = False,
    chat: str = "",
    auto: bool = False,
    also: Callable[[Memory], list[Change]] | None = None,
    is_routine: bool = False,
) -> Packed:
    """`auto` marks a snapshot that no one asked for. Neither that nor a routine commit wraps a chat up.

    `also` is given the memory with its note, and gives notes for the same commit.
    """
    project.refuse_if_paused()
    with project.locked():
        draft = (transaction := Transaction(project)).open()
        if auto and not draft.parsed.in_lockstep:
            raise Refusal(_("the two headers differ, and a snapshot mends nothing"), "git alltoone repair")
        changes = session_changes(project, draft, note, failed, chat)
        changes += claims_upkeep.as_advice(project, draft.memory) if project.has_claims else []
        written = finish(draft, changes, chat=chat, source="auto-snapshot" if auto else "", packing=True)
        more = also(written.memory) if also else []
        transaction.stage([*changes, *more], written)
        repo = tracking_repo(project)
        is_unasked = auto or is_routine
        packed = _committed(transaction, repo, _subject(transaction, written, is_unasked), is_unasked)
        if not is_unasked:
            note_pack(project)
    told = claims_upkeep.after_write(project) if project.has_claims and not is_unasked else []
    is_changed = packed.changed or bool(more and not repo)
    return packed._replace(changed=is_changed, notices=packed.notices + told, wrote_more=bool(more))


def save_and_commit(transaction: Transaction, message: str) -> Packed:
    """Checks, writes and commits, so that a clone without hooks is as safe as one with them.

    What is staged comes from `finish(..., packing=True)`.
    """
    repo = tracking_repo(project := transaction.project)
    gathers = any(data is None and names.is_change(name) for name, data in transaction.files.items())
    with committed_or_nothing(project) if gathers and project.repo else nullcontext():
        return _committed(transaction, repo, message)


def subject_of(written: Written) -> str:
    return f"ctx: v{written.memory.header.version}"


def _subject(transaction: Transaction, written: Written, is_unasked: bool = False) -> str:
    """Under pull requests a commit makes no version, so it says what its change files do."""
    project = transaction.project
    if written.draft.is_shared:
        return subject_of(written)
    from git_alltoone.changes.summary import summary  # A direct project needs none.

    status = read_status(project.repo, [names.CHANGES]) if project.repo else None
    repo = project.repo
    others = strangers(project, repo, status.having("??")) if repo and status and is_unasked else {}
    waiting = {
        path: text.encode()
        for path, text in project.change_files.texts.items()
        if status and path in status.changes and not others.get(path)
    }
    files = {
        path: data
        for path, data in {**waiting, **transaction.files}.items()
        if data and names.is_change(path)
    }
    return f"ctx: {summary(files) or f'changes after v{written.memory.header.version}'}"


def session_changes(project: Project, draft: Draft, note: str, failed: bool, chat: str) -> list[Change]:
    """The entry for the resume log, unless it is empty or the log has it already."""
    memory, note = draft.memory, clean(note, N_("the note"), required=False)
    if not (note or failed):
        return []
    who = Field("chat", "", chat_of(draft, chat))
    where = [Field("branch", "", branch)] if project.code and (branch := current_branch(project.code)) else []
    change = Change(Item(SESSION, note), FAILED if failed else ADDED, fields=(who, *where))
    version = memory.header.version
    for last in last_sessions(memory):
        is_current = not draft.head.files or last.get("v") in (version, version + (not draft.is_shared))
        if is_current and log_entry(change).items() <= last.items():
            return []
    # To the millisecond, so that the time alone finds the commit that has the note.
    return [change._replace(fields=(*change.fields, Field("at", "", clock.now()[:23] + "Z")))]


def _vetted(project: Project, repo: Repo | None, transaction: Transaction) -> list[Finding]:
    """Every refusal is here, before the first write. Gives the warnings."""
    if repo:
        refuse_mid_operation(repo)
    if transaction.files:
        project.refuse_if_left_out()
    findings = _check(project, transaction)
    for finding in findings:
        if finding.level == ERROR:
            raise Refusal(_("{cause}, so nothing was committed", cause=finding.message), finding.fix)
    hot = list(map(project.real_name, names.HOT))
    if repo and first_ignored(repo, *hot):
        for ignored in ignored_memory(ask_status(repo, memory_paths(project), ignored=True)()):
            raise Refusal(_("{cause}; nothing was committed", cause=ignored.message), ignored.fix)
    return findings


def _committed(transaction: Transaction, repo: Repo | None, message: str, auto: bool = False) -> Packed:
    project, written = transaction.project, transaction.written
    assert written
    findings = _vetted(project, repo, transaction)
    transaction.save()
    version = written.memory.header.version
    if not repo:
        return Packed(
            version, bool(transaction.files), written.notices, findings + _not_committed(project), False, ""
        )
    findings += ignored_memory(ask_status(repo, memory_paths(project), ignored=True)())
    paths = [*memory_paths(project), *_blocks(project, repo, written.draft)]
    if auto:  # Nobody asked for it, so what another branch wrote stays out.
        others = strangers(project, repo, read_status(repo, paths).having("??"))
        paths += [f":(exclude,literal){path}" for path, branch in others.items() if branch]
    if committed := commit(project, message, paths, repo):
        keep_snapshot(project, repo.commit_id("HEAD"), project.read())
        if not repo.head_ref():
            warning = _("HEAD is on no branch, so this commit is easy to lose")
            findings.append(Finding("detached-head", WARNING, warning, "git switch -c BRANCH"))
    return Packed(version, committed, written.notices, findings, committed, message.partition("\n")[0])


def _blocks(project: Project, repo: Repo, draft: Draft) -> list[str]:
    """A switch of workflow, a migration and the first details edit our blocks in the user's files."""
    has_first_details = names.DETAILS not in draft.head.files and project.files.has(names.DETAILS)
    is_first = is_old_format(draft.head.files.get(names.STATE, b"")) or has_first_details
    if not (project.change_files.is_ours or is_first):
        return []
    from git_alltoone.saving.marked_blocks import AGENTS, ATTRIBUTES, with_only_our_edits

    committed = ask_files(repo, "HEAD", [names.CONFIG])()[1]
    if uses_pull_requests(committed) != uses_pull_requests(project.read()):
        return with_only_our_edits(project, repo, (AGENTS, ATTRIBUTES))
    return with_only_our_edits(project, repo, [ATTRIBUTES]) if is_first else []


def _not_committed(project: Project) -> list[Finding]:
    if not project.repo:
        return []
    message = _("nothing was committed, since git doesn't track the memory in {folder}", folder=project.root)
    fix = _(
        "in {folder}, git add {handoff} context, then pack again",
        folder=project.root,
        handoff=project.real_name(names.HANDOFF),
    )
    return [Finding("uncommitted", WARNING, message, fix)]


def _check(project: Project, transaction: Transaction) -> list[Finding]:
    found, repo = {**project.read(notes=True), **transaction.files}, project.repo
    files = {name: data for name, data in found.items() if data is not None and names.memory_name(name)}
    head = transaction.written.draft.head.head if transaction.written else ""
    parents = [Snapshot(files_at(repo, head))] if repo and head else []
    months = {
        name for state in (files, *(p.files for p in parents)) for name in state if names.is_notes(name)
    }
    refuse_damage(project, files, months - transaction.files.keys(), parents[0].files if parents else {})
    settings, findings = project.read_settings()
    findings += (f for f in project.change_files.skipped if f.subject not in files)
    judged = judge(Snapshot(files), parents, settings, project.holds, replayed=not repo)
    return findings + with_renames_excused(project, judged)
