"""Packing together with the note that one chat leaves for the next one's opening."""

from git_alltoone.briefing.opening import latest
from git_alltoone.briefing.opening_text import REF, Handover, as_text, thread_after
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import term
from git_alltoone.memory.memory import Memory, last_sessions
from git_alltoone.model.changes import Change, note_change
from git_alltoone.model.notes import EVENT, PRIVATE, Note
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.project.project import Project
from git_alltoone.recall.notes import add_notes, checked, local_time
from git_alltoone.saving.pack import Packed, pack
from git_alltoone.text.cleaning import clean


def pack_with_handover(
    project: Project,
    handover: Handover,
    mood: int,
    scope: str,
    note: str,
    failed: bool,
    chat: str,
    auto: bool = False,
) -> Packed:
    """A pack that is refused leaves no note either. Nor is one left that says the same as the last."""
    new = _note(handover, mood, scope)

    def leave(memory: Memory) -> list[Change]:
        left = new._replace(thread=thread_after(last_sessions(memory), project.writes_changes))
        last = latest([project], f"ref={REF}", PRIVATE)
        if last and last.day == left.day and last._replace(at=left.at) == left:
            return []
        return [note_change(left)]

    return pack(project, note, failed, chat, auto, leave)


def leave_outside(memory: GlobalMemory, handover: Handover, mood: int, scope: str) -> str:
    """Outside any project there is nothing to pack, and the note is all. Says what was done."""
    add_notes(memory, [_note(handover, mood, scope)])
    return _(
        "This folder has no memory, so the {scope} note for the next opening is in the global one",
        scope=term(scope),
    )


def _note(handover: Handover, mood: int, scope: str) -> Note:
    parts = (" ".join(clean(part, N_("the note"), required=False).split()) for part in handover)
    return checked(
        Note(as_text(Handover(*parts)) or "progress: …", EVENT, scope, local_time(), mood, ref=REF)
    )
