"""Where changes become files, under either workflow. Every verb, tool, form and importer comes here."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property

from git_alltoone.formats.decoding import decode
from git_alltoone.formats.state import refuse_newer
from git_alltoone.memory.apply import is_for_memory
from git_alltoone.model import names
from git_alltoone.model.changes import Change
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.model.records import Trace
from git_alltoone.project.baseline import keep_snapshot
from git_alltoone.project.last_good_copy import keep_copies, refuse_damage
from git_alltoone.project.note_files import NoteFile, note_file_of, refuse_tracked, saving_private
from git_alltoone.project.overlay import shown
from git_alltoone.project.project import Project
from git_alltoone.saving.draft import Draft, Written, open_shared
from git_alltoone.saving.key_file_check import note_key_files
from git_alltoone.saving.shared_store import SharedStore

if TYPE_CHECKING:
    from git_alltoone.saving.change_store import ChangeStore


class Transaction:
    """Open, stage, save. The caller holds the lock. After `stage`, nothing is refused any more."""

    def __init__(self, project: Project, gathering: bool = False) -> None:
        """With `gathering` it goes to the shared files under either workflow."""
        self.project = project
        self.files: Mapping[str, bytes | None] = {}  # Each tracked file that changes. None removes it.
        self.private: dict[NoteFile, bytes] = {}
        self.old_texts: dict[str, str] = {}  # Of the files of notes and settings that the changes are for.
        self.written: Written | None = None
        self._is_gathering = gathering

    @cached_property
    def _store(self) -> "SharedStore | ChangeStore":
        if self._is_gathering or not self.project.writes_changes:
            return SharedStore(self.project)
        from git_alltoone.saving.change_store import ChangeStore  # A direct project needs none.

        return ChangeStore(self.project)

    def open(self, files: Files | None = None, after_merge: bool = False) -> Draft:
        """Memory as it is, for `finish`. Notes and settings need none.

        `files` stands in for the shared files, and then only those are read and written.
        """
        shared = open_shared(self.project, files, after_merge and files is not None)
        self._is_gathering |= files is not None
        return self._store.open(shared) if files is None else shared

    def stage(self, changes: Sequence[Change], written: Written | None = None) -> "Transaction":
        """`written` is what `finish` made of the draft with these changes."""
        own = [change for change in changes if not (written and is_for_memory(change))]
        texts = _apply_to_files(self.project, own, self.old_texts) if own else {}
        tracked = {file.name: data for file, data in texts.items() if not file.is_private}
        self.written, self.private = written, {file: data for file, data in texts.items() if file.is_private}
        if written or tracked:
            changes = [change for change in changes if not note_file_of(self.project, change)]
            self.files = self._store.stage(changes, written, tracked)
        return self

    def save(self) -> None:
        """The tracked files are written all at once."""
        project, written = self.project, self.written
        with saving_private(self.private):
            project.save(self.files)
        if written and project.repo:
            note_key_files(project, written.memory, written.made)
        if project.has_claims:
            from git_alltoone.saving.claims import show_activity  # One person alone may never claim a task.

            show_activity(project)
        files = {
            name: data for name, data in self.files.items() if data is not None and names.is_shared(name)
        }
        if written:
            on_disk = self._store.saved({**written.draft.files, **files})
            keep_copies(project, written.draft.head.head, files)
            keep_snapshot(project, written.draft.head.head, on_disk)
        elif self.files:
            self._store.saved(files)
            keep_copies(project, project.repo.commit_id("HEAD") if project.repo and files else "", files)


def _apply_to_files(
    project: Project, changes: Sequence[Change], olds: dict[str, str]
) -> dict[NoteFile, bytes]:
    from git_alltoone.memory.apply_to_text import (  # A task or a decision needs neither.
        apply_to_text,
        file_of,
    )

    groups: dict[NoteFile, list[Change]] = {}
    folder = shown(project)
    for change in changes:
        file = note_file_of(project, change) or NoteFile(folder, file_of(change))
        groups.setdefault(file, []).append(change._replace(trace=Trace(os.urandom(6).hex())))
    tracked = {file.name for file in groups if not file.is_private}
    if tracked == {names.CONFIG}:
        refuse_newer({names.STATE: project.files.read(names.STATE) or b""})
    else:
        found = project.read(notes=any(map(names.is_notes, tracked)))
        refuse_newer(found)
        refuse_damage(project, found, {*names.COLD, *tracked} - {names.CONFIG})
    texts = {}
    for file, group in groups.items():
        refuse_tracked(project, file)
        olds[file.name] = old = file.read()
        if (text := apply_to_text(file.name, old, group)) != old:
            texts[file] = text.encode()
            decode(file.name, texts[file])  # A file that would be too large to read again is refused now.
    return texts
