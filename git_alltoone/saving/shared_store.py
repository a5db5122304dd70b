"""Saving a write in the shared files themselves, as the direct workflow and `gather` do."""

import os
from collections.abc import Mapping, Sequence

from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.markdown import line_end
from git_alltoone.formats.users_own_files import is_old_format
from git_alltoone.model import names
from git_alltoone.model.changes import SETTING, Change
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.model.settings import SETTINGS
from git_alltoone.project import clock
from git_alltoone.project.last_good_copy import refuse_damage
from git_alltoone.project.project import Project
from git_alltoone.saving.draft import Draft, Written, finish

if TYPE_CHECKING:
    pass


class SharedStore:
    def __init__(self, project: Project) -> None:
        self._project = project

    def open(self, shared: Draft) -> Draft:
        """The waiting changes go into the shared files too, and their own files are removed."""
        project = self._project
        if not (project.change_files.texts or project.change_files.size):
            return shared
        from git_alltoone.changes.overlay import lay_over  # A direct project needs none.

        found, pending = project.read(notes=True), project.change_files.pending()
        refuse_damage(project, found, filter(names.is_notes, project.change_files.targets))
        taken_in = finish(shared)
        files, unmatched = lay_over(
            {**names.shared(found), **shared.files, **taken_in.files}, pending, clock.today()
        )
        unsaved: dict[str, bytes | None] = {
            name: data for name, data in files.items() if data != found.get(name)
        }
        kept = {entry.path for entry in unmatched}
        unsaved |= dict.fromkeys(
            path for path in (*pending.paths, names.LEDGER) if path in found.keys() - kept
        )
        return shared.starting_from(files)._replace(unsaved=unsaved, told=tuple(taken_in.notices))

    def stage(
        self, changes: Sequence[Change], written: Written | None, texts: Files
    ) -> dict[str, bytes | None]:
        """The files to save. `texts` has those of notes and settings as the changes leave them."""
        project = self._project
        files: dict[str, bytes | None] = (
            {**written.draft.unsaved, **written.files, **texts} if written else {**texts}
        )
        if names.CONFIG in texts:
            files |= _with_records(
                changes, {**written.draft.files, **written.files} if written else project.read()
            )
        if written and project.repo and _makes_a_file(project, files):
            from git_alltoone.saving.marked_blocks import with_new_rules  # Needed once in a project's life.

            files |= with_new_rules(project)
        return files

    def saved(self, shared: Files) -> Files:
        """Is given the shared files as readers now see them, and gives them as they are on the disk."""
        return shared


def _with_records(changes: Sequence[Change], files: Files) -> dict[str, bytes]:
    """Of changes to the settings. Memory that has no records yet gets none for those alone."""
    from git_alltoone.records.settings import relisted

    if names.RECORDS not in files:
        return {}
    own = [
        c._replace(date=clock.today()) for c in changes if c.item.kind == SETTING and c.item.text in SETTINGS
    ]
    text = decode_merged(names.RECORDS, files[names.RECORDS])
    return {
        names.RECORDS: relisted(text, own, os.urandom(8).hex()).replace("\n", line_end(text[:200])).encode()
    }


def _makes_a_file(project: Project, saved: Mapping[str, bytes | None]) -> bool:
    """Of those that our blocks from an earlier release know nothing of."""
    state = project.files.read(names.STATE) or b""
    is_migrated = names.RECORDS in saved and (is_old_format(state) or not project.files.has(names.RECORDS))
    return is_migrated or (names.DETAILS in saved and not project.files.has(names.DETAILS))
