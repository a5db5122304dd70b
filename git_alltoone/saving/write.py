"""The one way that memory changes: under the lock, make the changes, save them, and commit if asked to."""

from collections.abc import Callable, Sequence

from git_alltoone.locale import _
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.project.note_files import note_file_of
from git_alltoone.project.project import Project, Write
from git_alltoone.saving.draft import Written, finish
from git_alltoone.saving.transaction import Transaction
from git_alltoone.text.secrets import mask

# Looks at memory as it is under the lock, and says what is to change. It may refuse.
Plan = Callable[[Memory], Sequence[Change]]


def write(project: Project, plan: Plan, with_claims: bool = True) -> Written:
    """Without `with_claims`, the caller sees to those afterwards."""
    written = _write(project, plan)
    return written._replace(notices=written.notices + _about_claims(project)) if with_claims else written


def _about_claims(project: Project) -> list[str]:
    if not project.has_claims:
        return []
    from git_alltoone.saving.claims_upkeep import after_write  # One person alone may never claim a task.

    return after_write(project)


def _write(project: Project, plan: Plan) -> Written:
    project.refuse_if_paused()
    with project.locked():
        draft = (transaction := Transaction(project)).open()
        changes = plan(draft.memory.seen_from(project.place))
        if not draft.is_shared and _ends_a_secret(changes):
            draft = (transaction := Transaction(project, gathering=True)).open()
        transaction.stage(changes, written := finish(draft, changes)).save()
        files = {name: data or b"" for name, data in transaction.files.items()}
        if files or transaction.private:
            project.writes.append(Write(changes, transaction.old_texts, (draft.memory, draft.parsed)))
        return written._replace(files=files, notices=written.notices + autocommit(project))


def write_beside(project: Project, changes: Sequence[Change], commit: bool = True) -> tuple[bool, list[str]]:
    """Like `write`, for notes, settings and the global memory, which don't depend on the hot files.

    Gives whether a file changed, and the notices.
    """
    is_changed, notices = _write_beside(project, changes, commit)
    return is_changed, notices + _about_claims(project)


def _write_beside(project: Project, changes: Sequence[Change], commit: bool) -> tuple[bool, list[str]]:
    with project.locked():
        is_tracked = project.change_files.is_ours and not all(
            note_file_of(project, change) for change in changes
        )
        if is_tracked and (_ends_a_secret(changes) if project.writes_changes else project.change_files.texts):
            written = _write(project, lambda __: changes)  # It goes to the shared files, after what waits.
            return bool(written.files), written.notices
        (transaction := Transaction(project).stage(changes)).save()
        if transaction.files or transaction.private:
            project.writes.append(Write(changes, transaction.old_texts))
        is_private = bool(transaction.private) and not transaction.files
        is_quiet = not commit or is_private or isinstance(project, GlobalMemory)
        return bool(transaction.files or transaction.private), [] if is_quiet else autocommit(project)


def _ends_a_secret(changes: Sequence[Change]) -> bool:
    """A change file would repeat the text that it ends, so this one goes straight to the shared files."""
    texts = (
        text for change in changes for text in (change.item.line, *(field.old for field in change.fields))
    )
    return any(mask(text) != text for text in texts)


def autocommit(project: Project) -> list[str]:
    """Commits memory if the setting asks for it. The write stands either way, so a failure is a notice."""
    if project.repo and (operation := project.repo.operation):
        stage = _("stage this before you go on, with: git alltoone repair --stage")
        message = _(
            "a {operation} is under way, and aborting it would discard this write; {stage}",
            operation=operation,
            stage=stage,
        )
        return [message]
    if not (project.repo and project.settings["autocommit"]):
        return []
    from git_alltoone.saving.pack import pack  # Slow to import, and most projects never need it here.

    try:
        pack(project, is_routine=True)
    except Refusal as refusal:
        return [_("written, but not committed: {cause}", cause=refusal.message)]
    return []
