"""The few words that a chat opens with."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from git_alltoone.briefing.model import Overview
from git_alltoone.briefing.opening_text import REF, Handover, from_text, is_overtaken, render
from git_alltoone.briefing.resume import laid_out, resume_either
from git_alltoone.briefing.size_limit import CAP, Briefing
from git_alltoone.formats import notes
from git_alltoone.locale import N_, _, speaking
from git_alltoone.memory.memory import last_sessions
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import PRIVATE, SELF, Note, visible_to
from git_alltoone.project.finding import NoMemory
from git_alltoone.project.global_memory import open_global
from git_alltoone.project.note_files import NoteFile, private_note_files, tracked_note_files
from git_alltoone.project.project import Project
from git_alltoone.text.dates import instant

_STALE_SECONDS = 7 * 86_400  # Memory that moved on this long after the note knows better where we are.
ON_START = N_(
    "If the user's first message is a greeting, asks to continue or names no task, give the goal, what is "
    "decided, what is in progress and the next step in 3 to 5 lines, ask whether to go on, and wait. Ask "
    'only once: a later "continue" means yes.'
)


def opening(project: Project, overview: Overview) -> str:
    """At most 250 characters, for the reader of `overview`. Memory fills in what no note says."""
    memory = overview.reading.memory
    note = latest([project], f"ref={REF}", overview.reader)
    last = last_sessions(memory)
    sessions = list(filter(overview.is_of_this_branch, overview.sessions))
    if note and (
        is_overtaken(note.thread, last)
        or not any(map(overview.is_of_this_branch, last or [{}]))
        or instant(memory.header.updated) - instant(note.at) > _STALE_SECONDS
    ):
        note = None
    handover = from_text(note.text) if note else Handover()
    step = task.item.text + overview.answers(task, 100) if (task := overview.shared.board.next) else ""
    if not (handover.topic or handover.progress.strip("…")):
        logged = "; ".join(entry["note"] for entry in sessions if entry.get("note"))
        handover = handover._replace(progress=logged or step or _("no open tasks"))
    if not handover.ask:
        is_told = step in ("", handover.progress)
        handover = handover._replace(
            ask=_("Shall we go on?") if is_told else _("Shall we go on with “{step}”?", step=step)
        )
    identity = latest([project, open_global()], SELF, overview.reader)
    who = (memory.header.project, identity.text if identity else memory.goal)
    return render(who, handover, note.mood if note else 0)


def opening_here(find: Callable[[], Project], reader: str) -> str:
    """Of the project that `find` gives. Outside any, of the global memory, if that has something to say."""
    try:
        return opening(*resume_either(find, reader))
    except NoMemory:
        identity, note = (latest([open_global()], word, reader) for word in (SELF, f"ref={REF}"))
        if not (identity or note):
            raise
    from git_alltoone.project.guesses import language_of  # A project names its language.

    handover = from_text(note.text) if note else Handover()
    who = identity.text if identity else ""
    with speaking(language_of(" ".join([who, *handover]))):
        if not (handover.topic or handover.progress.strip("…")):
            handover = handover._replace(progress=_("nothing is noted yet"))
        handover = handover._replace(ask=handover.ask or _("What shall we do?"))
        return render([who or _("a chat outside any project")], handover, note.mood if note else 0)


def latest(owners: list[Project], word: str, reader: str) -> Note | None:
    """By its time, since a merge orders two clones' notes by their text. The first owner with one wins."""
    for owner in owners:
        found: list[Note] = []
        with suppress(Refusal, OSError):
            found += _of_last_month(tracked_note_files(owner), word, reader)
        with suppress(Refusal, OSError):
            found += _of_last_month(private_note_files(owner), word, reader) if reader == PRIVATE else ()
        if found:
            return max(reversed(found), key=lambda note: instant(note.at))
    return None


def _of_last_month(note_files: list[NoteFile], word: str, reader: str) -> list[Note]:
    for note_file in sorted(note_files, key=lambda note_file: note_file.month, reverse=True):
        labelled = notes.labelled(note_file.folder.read(note_file.name) or b"", word)
        if found := [note for note in labelled if note.scope in visible_to(reader)]:
            return found
    return []


def for_a_chat(project: Project, overview: Overview, hints: Sequence[str] = (ON_START,)) -> Briefing:
    """The opening, the briefing and the hints, which share the briefing's room."""
    lead = opening(project, overview)
    foot = " ".join(map(_, hints))
    text, cut = laid_out(overview, cap=CAP - len((lead + foot).encode()) - 3)
    return Briefing(f"{lead}\n\n{text}\n{foot}", cut)
