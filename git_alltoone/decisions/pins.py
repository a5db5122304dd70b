"""Marks that the user sets on an item or a note of any kind, such as a pin."""

from collections.abc import Callable

from git_alltoone.formats import notes
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import NoMatch, already_closed, find_among, find_any
from git_alltoone.model.changes import NOTE, note_change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import YES, Details
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, TASK, Closed, Item, by_key
from git_alltoone.model.notes import CONVENTION, WORK
from git_alltoone.project.note_files import tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome, Planned, carry_out
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.fragments import has_fragment, starts_id


def pin(project: Project, ref: str) -> Outcome:
    return mark(project, ref, "pinned", lambda __, details: details._replace(pinned=YES))


def unpin(project: Project, ref: str) -> Outcome:
    return mark(project, ref, "unpinned", lambda __, details: details._replace(pinned=""))


def mark(project: Project, ref: str, did: str, edit: Callable[[Item, Details], Details]) -> Outcome:
    def plan(memory: Memory) -> Planned:
        item = _find(project, memory, ref)
        old = AllDetails(memory).of(item)
        return item, set_details(item, old, edit(item, old))

    return carry_out(project, did, plan)


def _find(project: Project, memory: Memory, ref: str) -> Item:
    """A note is looked for only where no item matches. Its entry names it by its text, for all to see."""
    try:
        found = find_any(memory, (DECISION, TASK, QUESTION, FILE, LESSON), ref)
    except NoMatch:
        if (entry := memory.details.with_id(ref.strip())) and entry.item.kind in (NOTE, CONVENTION):
            return entry.item  # Also where the note itself was deleted by hand.
        held = (
            note for file in tracked_note_files(project) for note in notes.parse(file.body(), file.usual_kind)
        )
        ref = ref.strip()
        matching = (
            n for n in held if n.scope == WORK and (starts_id(n.id, ref) or has_fragment(n.text, ref))
        )
        items = list(by_key(note_change(note).item for note in matching).values())
        if note := items[0] if len(items) == 1 else find_among(items, ref):
            return note
        fix = _("find its id with: git alltoone recall WORDS")
        message = _("no item, and no note that everybody sees, matches {ref}", ref=quoted(ref))
        raise Refusal(message, fix) from None
    if isinstance(found, Closed):
        raise already_closed(found)
    return found
