"""Switching a project between the direct workflow and the one for pull requests."""

from contextlib import suppress

from git_alltoone.formats.config import with_setting
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.marked_block import has_block, with_block
from git_alltoone.formats.templates import document
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.model.records import GATHERED
from git_alltoone.model.settings import DIRECT, PULL_REQUESTS, WORKFLOW
from git_alltoone.project.project import Project, refuse_if_local
from git_alltoone.pull_requests.gather import gather
from git_alltoone.saving.draft import Written, finish
from git_alltoone.saving.marked_blocks import AGENTS, as_bytes, block_bodies, read_users_file
from git_alltoone.saving.transaction import Transaction
from git_alltoone.saving.write import autocommit


def switch(project: Project, workflow: str) -> list[str]:
    """Gives the notices. Like any write it commits nothing, but switching back gathers first."""
    project.refuse_if_paused()
    if workflow == PULL_REQUESTS:
        refuse_if_local(project)
    with project.locked():
        if project.settings[WORKFLOW] == workflow == DIRECT:
            return []
        notices = []
        if workflow == DIRECT and (gathered := gather(project, yes=True)).committed:
            notices.append(_("gathered what waited, in {committed}", committed=gathered.committed))
        if not write_switch(project, workflow):
            return notices
        notices += autocommit(project)
    if project.repo and not project.settings["autocommit"]:
        notices.append(_("to commit the switch: git alltoone pack"))
    if workflow == PULL_REQUESTS:
        message = _("a branch from before the switch lands after: git alltoone repair --to-changes BASE")
        notices.append(message)
    return notices


def write_switch(project: Project, workflow: str, with_stamp: bool = True) -> list[str]:
    """Gives the files that it changed. The caller holds the lock."""
    files = switched_files(project, project.read(), workflow)
    if not (with_stamp and names.CONFIG in files):
        project.save(files)
        return list(files)
    # Hand edits that were made before the switch are taken in the old way.
    draft = (transaction := Transaction(project, gathering=workflow == DIRECT)).open()
    if not draft.is_shared:  # A branch from before the switch, which has change files already.
        project.save(files)
        return list(files)
    if workflow == DIRECT:
        fates = draft.memory.records.fates.copy()
        fates.add(GATHERED)
        draft = draft._replace(memory=draft.memory._replace(records=draft.memory.records.with_fates(fates)))
    written = finish(draft._replace(unsaved=draft.unsaved or {names.STATE: draft.files[names.STATE]}))
    files = {**written.files, **switched_files(project, {**draft.files, **written.files}, workflow)}
    transaction.stage((), Written(draft, written.memory, files, [])).save()
    return list(files)


def switched_files(project: Project, found: Files, workflow: str) -> dict[str, bytes]:
    """What has to change for these shared files to be under that workflow."""
    has_changes = workflow == PULL_REQUESTS
    if has_changes:
        refuse_foreign_changes(project)
    config = with_setting(
        names.CONFIG, decode_merged(names.CONFIG, found.get(names.CONFIG, b"")), WORKFLOW, workflow
    )
    files = {names.CONFIG: config.encode()} if config.encode() != found.get(names.CONFIG) else {}
    if has_changes and not project.files.has(names.CHANGES_README):
        files[names.CHANGES_README] = document("changes_readme.md").encode()
    with suppress(Refusal):
        path, text = read_users_file(project, AGENTS)
        if (
            has_block(AGENTS, text)
            and (new := with_block(AGENTS, text, block_bodies(has_changes)[AGENTS])) != text
        ):
            files[path] = as_bytes(new)
    return files


def refuse_foreign_changes(project: Project) -> None:
    if not project.change_files.is_ours and project.files.names(names.CHANGES):
        message = _("context/changes/ holds the project's own files, and this workflow needs that folder")
        raise Refusal(message, _("move them to another folder, and run this again"))
