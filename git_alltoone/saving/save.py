"""Where changes become files: every verb, tool, form and importer comes through `prepare` and `save`."""

import os
from collections.abc import Mapping, Sequence

from git_alltoone.formats.decoding import decode, decode_merged
from git_alltoone.formats.markdown import line_end
from git_alltoone.formats.state import refuse_newer
from git_alltoone.formats.users_own_files import is_old_format
from git_alltoone.memory.apply import is_for_memory
from git_alltoone.model import names
from git_alltoone.model.changes import SETTING, Change
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.model.records import Trace
from git_alltoone.model.settings import SETTINGS
from git_alltoone.project import clock
from git_alltoone.project.baseline import keep_snapshot
from git_alltoone.project.last_sound import keep_copies, refuse_damage
from git_alltoone.project.note_files import NoteFile, note_file_of, refuse_tracked, saving_private
from git_alltoone.project.project import CLAIMS, Project
from git_alltoone.project.with_changes import shown
from git_alltoone.saving.draft import Draft, Written
from git_alltoone.saving.key_file_check import note_key_files

if TYPE_CHECKING:
    from git_alltoone.saving.change_file import Proposal


class Prepared(NamedTuple):
    """All that a write will do. Nothing in it can be refused any more."""

    files: Mapping[str, bytes | None]  # The new content of each tracked file that changes. None removes it.
    private: dict[NoteFile, bytes]
    draft: Draft | None
    proposal: "Proposal | None" = None
    written: Written | None = None


def prepare(
    project: Project, changes: Sequence[Change], draft: Draft | None = None, written: Written | None = None
) -> Prepared:
    """`written` is what `finish` made of the draft with these changes. Notes and settings need neither."""
    own = [change for change in changes if not (draft and is_for_memory(change))]
    texts = _apply_to_files(project, own) if own else {}
    files = {file.name: data for file, data in texts.items() if not file.is_private}
    private = {file: data for file, data in texts.items() if file.is_private}
    if draft.proposal if draft else files and project.writes_changes:
        from git_alltoone.saving.proposing import proposed  # A direct project needs none.

        tracked = [change for change in changes if not note_file_of(project, change)]
        proposal, saved = proposed(project, tracked, draft, written, set(files))
        return Prepared(saved, private, draft, proposal, written)
    if names.CONFIG in files:
        files |= _with_records(
            changes, {**draft.files, **written.files} if draft and written else project.read()
        )
    if not (draft and written):
        return Prepared(files, private, draft)
    saved = {**draft.unsaved, **written.files, **files}
    if project.repo and _makes_a_file(project, saved):
        from git_alltoone.saving.marked_blocks import with_new_rules  # Needed once in a project's life.

        saved |= with_new_rules(project)
    return Prepared(saved, private, draft, written=written)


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


def save(project: Project, prepared: Prepared) -> None:
    """The caller holds the lock. The tracked files are written all at once."""
    _, private, draft, proposal, written = prepared
    with saving_private(private):
        project.save(prepared.files)
    if written and project.repo:
        note_key_files(project, written.memory, written.made)
    files = {
        name: data for name, data in prepared.files.items() if data is not None and names.is_shared(name)
    }
    if project.shared.has(CLAIMS) or project.local.spare.has(CLAIMS):
        from git_alltoone.saving.claims import show_activity  # One person alone may never claim a task.

        show_activity(project)
    if proposal:
        from git_alltoone.saving.change_file import let_grow

        let_grow(project, proposal)
    if draft:
        keep_copies(project, draft.head.head, files)
        keep_snapshot(project, draft.head.head, proposal.shared if proposal else {**draft.files, **files})
    elif files:
        keep_copies(project, project.repo.commit_id("HEAD") if project.repo else "", files)


def _apply_to_files(project: Project, changes: Sequence[Change]) -> dict[NoteFile, bytes]:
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
        if (text := apply_to_text(file.name, old := file.read(), group)) != old:
            texts[file] = text.encode()
            decode(file.name, texts[file])  # A file that would be too large to read again is refused now.
    return texts
