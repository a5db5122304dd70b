"""Saving a write as a change file, as the pull-requests workflow does. The shared files stay as they are."""

import os
from collections.abc import Sequence

from git_alltoone.changes.overlay import fixing_places, lay_over
from git_alltoone.checks.commit import keeps_shared_files
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.templates import document
from git_alltoone.git.status import Status, read_status
from git_alltoone.git.trees import files_at
from git_alltoone.locale import _
from git_alltoone.locale.terms import counted
from git_alltoone.memory.apply import is_for_memory
from git_alltoone.memory.apply_to_text import file_of, usual_file
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, REMOVED, SESSION, SETTING, Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Item
from git_alltoone.model.names import Files
from git_alltoone.model.settings import PULL_REQUESTS, WORKFLOW
from git_alltoone.project import clock
from git_alltoone.project.last_good_copy import unformatted
from git_alltoone.project.overlay import laid_over
from git_alltoone.project.project import Project
from git_alltoone.records.fate import LISTED
from git_alltoone.saving.change_file import NewChangeFile, let_grow, open_change_file
from git_alltoone.saving.draft import Draft, Written, as_checked_out, finish, twins_in_step


class ChangeStore:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._opened: NewChangeFile | None = None
        self._staged: NewChangeFile | None = None

    def open(self, shared: Draft) -> Draft:
        """A hand edit of an item goes to the change file too, and its own file is put back."""
        project = self._project
        paths = (project.real_name(names.HANDOFF), names.FOLDER)
        status = read_status(project.repo, paths) if project.repo else None
        changes, unsaved, told = _hand_edits(project, shared, status)
        files = {name: data for name, data in {**shared.files, **unsaved}.items() if data is not None}
        self._opened = new_file = open_change_file(project, files, status).with_changes(
            changes, shared.budget.lang
        )
        if changes:
            laid: Files = lay_over(files, new_file.pending, clock.today(), with_months=False).files
            unsaved[new_file.path] = new_file.text.encode()
        else:
            laid = laid_over(project, files)[0]
        return shared.starting_from(laid)._replace(unsaved=unsaved, is_shared=False, told=tuple(told))

    def stage(
        self, changes: Sequence[Change], written: Written | None, texts: Files
    ) -> dict[str, bytes | None]:
        """A change that alters nothing is left out."""
        project = self._project
        if written and self._opened:
            start, lang = self._opened, written.draft.budget.lang
        else:
            status = read_status(project.repo, [names.CHANGES]) if project.repo else None
            start, lang = open_change_file(project, {}, status), _language(project)
        alters_state = bool(written and written.files)
        others = (c for c in changes if c.note or c.item.kind in (SESSION, SETTING))
        telling = [c for c in others if (alters_state if is_for_memory(c) else file_of(c) in texts)]
        made = (
            (*fixing_places(written.made, written.draft.memory, start.pending), *written.made)
            if written
            else ()
        )
        self._staged = new_file = start.with_changes(list(map(_briefly, (*made, *telling))), lang)
        files = dict(written.draft.unsaved if written else {})
        files |= {path: text.encode() or None for path, text in new_file.shortened.items()}
        if new_file.text != start.text:
            files[new_file.path] = new_file.text.encode() or None
            if project.settings[WORKFLOW] == PULL_REQUESTS and not project.files.has(names.CHANGES_README):
                files[names.CHANGES_README] = document("changes_readme.md").encode()
        return files

    def saved(self, shared: Files) -> Files:
        assert self._staged
        let_grow(self._project, self._staged)
        return self._staged.shared


def _hand_edits(
    project: Project, shared: Draft, status: Status | None
) -> tuple[list[Change], dict[str, bytes | None], list[str]]:
    """The changes that they amount to, the files to save, and the notices."""
    repo = project.repo
    dirty = filter(None, map(names.memory_name, status.changes)) if status else names.HOT
    if not any(map(names.is_shared, dirty)):
        return [], {}, []
    found = project.read(notes=True)
    committed = files_at(repo, shared.head.head) if repo and shared.head.head else {}
    is_replayed = repo and (repo.operation or repo.has("SQUASH_MSG"))
    if is_replayed or not keeps_shared_files(committed, found):
        return [], dict(finish(shared).files), shared.notices
    from git_alltoone.changes.from_shared_files import as_changes  # Most writes meet no hand edit.

    base, edited = unformatted(project, names.items_only(committed), names.items_only(found))
    finish(shared)  # It refuses a secret.
    in_step, pending = twins_in_step(shared), project.change_files.pending()
    changes, undone = as_changes(
        base, {**edited, **in_step}, pending, clock.today(), lambda __: os.urandom(8).hex()
    )
    undone = {name: committed.get(name) if data == base.get(name) else data for name, data in undone.items()}
    unsaved = as_checked_out({**in_step, **undone}, found)
    if not changes:
        return [], unsaved, []
    copy = project.keep_copy({name: found[name] for name in unsaved.keys() & found}, clock.now())
    told = _("a hand edit became {changes} in context/changes/", changes=counted(len(changes), "change"))
    return changes, unsaved, [_("{told}; the files as they were edited are in {copy}", told=told, copy=copy)]


def _briefly(change: Change) -> Change:
    """Without what a reader of the change knows anyway."""
    item = change.item
    if change.note and change.did == ADDED and change.note.at and change.place == usual_file(change.note):
        return change._replace(place="")
    if change.trace and change.trace.keys and item.kind in LISTED and change.did not in (CHANGED, REMOVED):
        return change._replace(item=Item(item.kind, item.text, "" if item.line == item.text else item.reason))
    return change


def _language(project: Project) -> str:
    if (chosen := project.settings["lang"]) != "auto":
        return str(chosen)
    try:
        data = project.files.read(project.real_name(names.HANDOFF)) or b""
        return read_list_file(names.HANDOFF, decode_merged(names.HANDOFF, data)).lang
    except Unreadable:
        return "en"
