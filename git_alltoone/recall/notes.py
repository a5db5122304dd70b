"""Writing notes, one or many. Each goes to the file that its scope, kind and month choose."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from git_alltoone.formats import notes as note_lines
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import term
from git_alltoone.memory.apply_to_text import usual_file
from git_alltoone.model import bounds
from git_alltoone.model.changes import note_change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import CONVENTION, FACT, KINDS, MOODS, PRIVATE, SCOPES, WORK, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.project.note_files import NoteFile, note_file_of, private_note_files, tracked_note_files
from git_alltoone.project.overlay import shown
from git_alltoone.project.private_notes import ANSWERS, LOG
from git_alltoone.project.project import Project
from git_alltoone.saving.placing import Placing
from git_alltoone.saving.write import write_beside
from git_alltoone.text.cleaning import clean
from git_alltoone.text.dates import instant
from git_alltoone.text.secrets import mask, refuse_secrets

_FEW = 20  # For this many notes, searching a file for their text is quicker than parsing it.
_ANSWER = 3000  # Characters of an agent's answer that the log keeps.


class Remembered(NamedTuple):
    note: Note
    is_new: bool
    notices: list[str]


def remember(
    project: Project, text: str, kind: str = FACT, scope: str = WORK, mood: int = 0, paths: Sequence[str] = ()
) -> Remembered:
    """`project` may be the global memory. Saying the same again on one day adds nothing."""
    note = checked(Note(text, kind, scope, local_time(), mood))
    if stored := (placing := Placing(project)).stored(paths):
        note = note._replace(text=placing.line(note.text, stored), paths=stored)
    project.refuse_if_paused()
    with project.locked():
        note_file = note_file_of(project, note_change(note)) or NoteFile(shown(project), usual_file(note))
        for old in _held([note_file], [note]):
            if _content(old) == _content(note) and (old.day == note.day or kind == CONVENTION):
                return Remembered(old, False, [])
        is_new_file = project.repo and not project.writes_changes and not note_file.folder.has(note_file.name)
        notices = write_beside(project, [note_change(note)])[1]
        is_tracked = scope != PRIVATE and not isinstance(project, GlobalMemory)
        if is_new_file and is_tracked and not project.settings["autocommit"]:
            message = _(
                "{name} is new, so git commit -a may miss it; git alltoone pack takes it", name=note_file.name
            )
            notices.append(message)
        return Remembered(note, True, notices)


def for_everywhere(here: Project, text: str, paths: Sequence[str]) -> str:
    """The paths mean nothing in another project, so a global note or lesson keeps only the package's name."""
    placing = Placing(here)
    return placing.line(text, placing.stored(paths)) if paths and text.strip() else text


def new_notes(project: Project, notes: Iterable[Note]) -> list[Note]:
    """Those that memory lacks, checked and dated. One that is refused stops them all.

    A note with no date gets today's, and counts as known if memory has it under any date.
    """
    return _missing(list(map(checked, notes)), [*tracked_note_files(project), *private_note_files(project)])


def add_notes(project: Project, notes: Iterable[Note]) -> list[Note]:
    """Adds those that memory lacks, and gives them. Nothing is committed."""
    project.refuse_if_paused()
    with project.locked():
        new = new_notes(project, notes)
        write_beside(project, list(map(note_change, new)), commit=False)
    return new


def as_logged(message: Note) -> Note | None:
    """Nobody can reword what is already said, so its secrets are masked and a long one is cut."""
    text = mask(message.text, is_chat=True)
    if message.ref and len(text) > _ANSWER:
        text = mask(f"{text[: _ANSWER // 2]} … {text[-_ANSWER // 2 :]}", is_chat=True)
    text = text[: bounds.ITEM_CHARACTERS].strip().encode(errors="replace").decode()
    with suppress(Refusal):  # One that is empty, or still looks like a secret, must not stop the others.
        return checked(message._replace(text=text, scope=PRIVATE))
    return None


def add_to_log(project: Project, turns: Sequence[Note]) -> list[Note]:
    """Adds to this clone's private log, and gives the user's messages that were new.

    A turn with a `ref` is the answer to the message that has that id `as_logged`, and is kept only beside it.
    """
    turns = list(filter(None, map(as_logged, turns)))
    messages, answers = ([turn for turn in turns if bool(turn.ref) == side] for side in (False, True))
    project.refuse_if_paused()
    with project.locked():
        new = _unlogged(project, LOG, messages)
        earlier = {answer.ref for answer in answers} - {message.id for message in new}
        lost = earlier - {old.id for old in _logged_since(project, answers)} if earlier else earlier
        kept = _unlogged(project, ANSWERS, [answer for answer in answers if answer.ref not in lost])
        write_beside(
            project, [note_change(turn, place=ANSWERS if turn.ref else LOG) for turn in (*new, *kept)]
        )
    return new


def _unlogged(project: Project, room: str, turns: Sequence[Note]) -> list[Note]:
    """A forked chat repeats its past under another name, and the clock's zone may have changed."""
    held = _held(_months_since(project, room, turns), turns)
    known = {(old.text, instant(old.at)) for old in held}
    return [turn for turn in _missing(turns, ()) if (turn.text, instant(turn.at)) not in known]


def _logged_since(project: Project, turns: Sequence[Note]) -> Iterable[Note]:
    return (old for month in _months_since(project, LOG, turns) for old in note_lines.parse(month.body()))


def _months_since(project: Project, room: str, turns: Sequence[Note]) -> list[NoteFile]:
    """From the one before that of the earliest turn."""
    first = min((turn.at[:7] for turn in turns), default="")
    months = sorted(private_note_files(project, room), key=lambda file: file.month)
    return months[max(sum(file.month < first for file in months) - 1, 0) :]


def local_time() -> str:
    """Now, as a note holds it."""
    stamp = time.strftime("%Y-%m-%d %H:%M:%S%z")
    return f"{stamp[:-2]}:{stamp[-2:]}"


def checked(note: Note) -> Note:
    for field, choices in (("kind", KINDS), ("scope", SCOPES), ("mood", MOODS)):
        if getattr(note, field) not in choices:
            message = _("a note can't have that {field}", field=term(field))
            raise Refusal(message, _("give one of {choices}", choices=", ".join(map(str, choices))))
    if note.thread or note.ref or note.paths:
        refuse_secrets(note.thread, note.ref, *note.paths)
    return note._replace(text=clean(note.text, N_("the note")), at=note_lines.checked_time(note.at))


def _missing(notes: Sequence[Note], note_files: Sequence[NoteFile]) -> list[Note]:
    known = {(_content(old), at) for old in _held(note_files, notes) for at in (old.at, "")}
    new, today = [], clock.today()
    for note in notes:
        if (_content(note), note.at) not in known:
            new.append(note._replace(at=note.at or today))
            known |= {(_content(note), at) for at in (new[-1].at, "")}
    return new


def _held(note_files: Sequence[NoteFile], like: Sequence[Note]) -> Iterable[Note]:
    """At least those that have the text of one of these."""
    for note_file in note_files if like else ():
        text = note_file.body()
        if len(like) > _FEW or not note_file.month:
            yield from note_lines.parse(text, note_file.usual_kind)
        else:
            yield from (old for note in like for old in note_lines.with_text(text, note.text))


def _content(note: Note) -> Note:
    return note._replace(at="")
