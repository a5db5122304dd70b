"""From the changes of one write to the change file that holds them."""

from collections.abc import Sequence

from git_alltoone import wording
from git_alltoone.changes.overlay import fixing_places
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.git.status import read_status
from git_alltoone.memory.apply import is_for_memory
from git_alltoone.memory.apply_to_text import file_of, usual_file
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, REMOVED, SESSION, SETTING, Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Item
from git_alltoone.model.settings import PULL_REQUESTS, WORKFLOW
from git_alltoone.project.project import Project
from git_alltoone.records.fate import LISTED
from git_alltoone.saving.change_file import Proposal, open_proposal
from git_alltoone.saving.draft import Draft, Written


def proposed(
    project: Project,
    changes: Sequence[Change],
    draft: Draft | None,
    written: Written | None,
    altered: set[str],
) -> tuple[Proposal, dict[str, bytes | None]]:
    """Also gives the files to save. A change that alters nothing is left out.

    `altered` names the files of notes and settings that the changes would alter.
    """
    if draft and draft.proposal:
        start, lang = draft.proposal, draft.budget.lang
    else:
        status = read_status(project.repo, [names.CHANGES]) if project.repo else None
        start, lang = open_proposal(project, {}, status), _language(project)
    made = written.made if written else ()
    made = [*fixing_places(made, draft.memory, start.queue), *made] if draft else made
    alters_state = bool(written and written.files)
    others = (c for c in changes if c.note or c.item.kind in (SESSION, SETTING))
    telling = [*made, *(c for c in others if (alters_state if is_for_memory(c) else file_of(c) in altered))]
    proposal = start.with_changes(list(map(_briefly, telling)), lang)
    files = dict(draft.unsaved if draft else {})
    files |= {path: text.encode() or None for path, text in proposal.shortened.items()}
    if proposal.text != start.text:
        files[proposal.path] = proposal.text.encode() or None
        if project.settings[WORKFLOW] == PULL_REQUESTS and not project.files.has(names.CHANGES_README):
            files[names.CHANGES_README] = wording.document("changes_readme.md").encode()
    return proposal, files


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
