"""Carrying a note or a lesson to the global memory, correcting a note, and removing one for good."""

from git_alltoone.formats import notes
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import all_of
from git_alltoone.memory.details import AllDetails, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, REMOVED, Change, note_change
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.fields import NO_DETAILS, DetailsEntry
from git_alltoone.model.items import LESSON, Item, Items, by_key
from git_alltoone.model.notes import CONVENTION, GLOBAL, PRIVATE, PROJECT, WORK, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.forgotten import is_committed, mark_in_this_clone
from git_alltoone.project.global_memory import GlobalMemory, lessons_in, set_up_global
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.overlay import shown
from git_alltoone.project.private_notes import ANSWERS, LOG
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.recall.lessons import add_global_lesson, lesson_of
from git_alltoone.recall.library import Library
from git_alltoone.recall.notes import add_notes
from git_alltoone.saving.write import write, write_beside
from git_alltoone.search.documents import Document
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.packages import read_line, without_typed


class Promoted(NamedTuple):
    document: Document
    is_new: bool


class Forgotten(NamedTuple):
    copies: list[Document]
    notices: list[str]


def promote(library: Library, ref: str) -> Promoted:
    """Copies it, since the project's other readers don't have this global memory. Private stays private."""
    document = _find(library, ref, PROJECT)[0]
    project = library.owner_of(document)
    project.refuse_if_paused()
    if not document.is_note:
        lessons = [lesson for lesson in read(project).memory.live(LESSON) if lesson.id == document.id]
        return Promoted(document, any(add_global_lesson(lesson) for lesson in lessons))
    found = _notes_of(library, document)
    added = add_notes(set_up_global(), [note._replace(scope=document.scope, paths=()) for note in found[:1]])
    return Promoted(document, bool(added))


def forget(library: Library, ref: str, yes: bool = False, only_global: bool = False) -> Forgotten:
    """Removes every copy, at both levels."""
    copies = _find(library, ref, GLOBAL if only_global else "")
    for copy in copies:
        library.owner_of(copy).refuse_if_paused()
    if not yes:
        question = _(
            "Remove {text} from {copies}?",
            text=quoted(copies[0].text),
            copies=all_of(c.source for c in copies),
        )
        raise NeedsYes(question)
    notices = _remove_all(library, copies)
    if any(copy.scope != PRIVATE and library.owner_of(copy).repo for copy in copies):
        notices.append(_("any commit that holds it still does"))
    return Forgotten(copies, notices)


def correct(library: Library, ref: str, text: str) -> list[str]:
    """Gives every copy of a note new words, where it stands. It keeps its date, labels and pin.

    Gives the notices. A note that becomes just like another is that one from then on.
    """
    copies = [copy for copy in _find(library, ref, "") if copy.is_note]
    text = clean(text, N_("the note"))
    for copy in copies:
        library.owner_of(copy).refuse_if_paused()
    notices = []
    for copy in copies:
        for note in _notes_of(library, copy)[:1]:
            line = read_line(note.text, note.paths)
            corrected = note._replace(text=line.prefix + without_typed(text, line.packages))
            notices += _replace(library, copy, note, corrected) if corrected != note else []
    _scrub(library)
    return notices


def correct_global_lesson(library: Library, old: Item, text: str, cause: str, fix: str) -> list[str]:
    """It keeps its place, its date and its topic."""
    typed, lessons = lesson_of(text, cause, fix), lessons_in(library.home)
    if typed.key != old.key and typed.key in by_key(lessons):
        raise Refusal(_("another lesson has these words"), _("give other words, or forget this one"))
    above = ["nothing", *(lesson.id for lesson in lessons)][lessons.index(old)]
    new = old._replace(text=typed.text, reason=typed.reason, fix=typed.fix)
    return write_beside(library.home, [Change(old, REMOVED), Change(new, ADDED, below=above)])[1]


def _remove_all(library: Library, copies: list[Document]) -> list[str]:
    notices = [notice for copy in copies for notice in _remove(library, copy)]
    _scrub(library)
    return notices


def _scrub(library: Library) -> None:
    library.engine.scrub()
    if library.past:
        library.past.drop_chats()


def _replace(library: Library, document: Document, old: Note, new: Note | None) -> list[str]:
    """In one write. With no new note, the old one is forgotten."""
    owner, file = library.owner_of(document), library.file_of(document)
    with owner.locked():
        text, usual, changes = file.body(), file.usual_kind, list[Change]()
        if new and new.id not in (note.id for note in notes.parse(text, usual)):
            below, spelling = notes.place_of(text, old, new, old.id, usual)
            changes.append(note_change(new, ADDED, file.name)._replace(below=below, spelling=spelling))
        removal = note_change(old, REMOVED, file.name)._replace(
            is_committed=is_committed(owner, file.name, old.text),
            below=notes.place_of(text, old, old, "", usual)[0],
        )
        changes += [removal, *_answers_to(owner, file.name, old.id)]
        all_details = [] if file.is_private else _card_changes(owner, old, new)
        notices = (
            write(owner, lambda __: all_details + changes).notices
            if all_details
            else write_beside(owner, changes)[1]
        )
        if not old.ref:
            mark_in_this_clone(owner, old.text)
        return notices


def _card_changes(project: Project, old: Note, new: Note | None) -> list[Change]:
    """An entry repeats the words that it is on, and serves every note that has them."""
    item = note_change(old).item
    if not (entry := _card_of(project, item.id)) or old.scope != WORK:
        return []
    changes = []
    if new and entry.details.pinned:
        known = AllDetails(read(project).memory).of(heir := note_change(new).item)
        changes += set_details(heir, known, known._replace(pinned=entry.details.pinned))
    held = (
        note for file in tracked_note_files(project) for note in notes.parse(file.body(), file.usual_kind)
    )
    if not any(n.id != old.id and n.scope == WORK and note_change(n).item == item for n in held):
        changes += set_details(entry.item, entry.details, NO_DETAILS)
    return changes


def _remove(library: Library, document: Document) -> list[str]:
    if document.is_note:
        return [
            n for note in _notes_of(library, document)[:1] for n in _replace(library, document, note, None)
        ]
    owner = library.owner_of(document)
    with owner.locked():
        if entry := _card_of(owner, document.id):
            write(owner, lambda __: set_details(entry.item, entry.details, NO_DETAILS))
        mark_in_this_clone(owner, document.id)
        if isinstance(owner, GlobalMemory):
            return write_beside(owner, _removals(lessons_in(owner), document.id))[1]

        def plan(memory: Memory) -> list[Change]:
            removals = _removals(memory.live(LESSON), document.id)
            return [
                c._replace(is_committed=is_committed(owner, names.LESSONS, c.item.text)) for c in removals
            ]

        return write(owner, plan).notices


def _answers_to(project: Project, name: str, message_id: str) -> list[Change]:
    """An agent repeats what it was told."""
    return [
        note_change(answer, REMOVED, month.name)
        for month in (private_note_files(project, ANSWERS) if name.startswith(f"{LOG}/") else ())
        if message_id in (text := month.body())
        for answer in notes.parse(text)
        if answer.ref == message_id
    ]


def _card_of(project: Project, item_id: str) -> DetailsEntry | None:
    if isinstance(project, GlobalMemory) or not shown(project).has(names.DETAILS):
        return None
    return next((entry for entry in read(project).memory.details.entries() if entry.item.id == item_id), None)


def _removals(lessons: Items, lesson_id: str) -> list[Change]:
    return [Change(lesson, REMOVED) for lesson in lessons if lesson.id == lesson_id]


def _notes_of(library: Library, document: Document) -> list[Note]:
    note_file = library.file_of(document)
    return [note for note in notes.parse(note_file.body(), note_file.usual_kind) if note.id == document.id]


def _find(library: Library, ref: str, level: str) -> list[Document]:
    """Every copy of the one note or lesson that `ref` names."""
    found = library.engine.find(ref.strip(), level)
    if not found:
        where = {PROJECT: _(" of this project"), GLOBAL: _(" of the global memory")}.get(level, "")
        message = "; ".join(
            [_("no note or lesson{where} matches {ref}", where=where, ref=quoted(ref)), *library.problems]
        )
        raise Refusal(message, _("find its id with: git alltoone recall WORDS"))
    if found[1:] and library.focus:
        ours = library.focus.ids()[0]
        found = [document for document in found if document.id in ours] or found
    if len(distinct := {d.text if d.kind == CONVENTION else d.id: d for d in found}) > 1:
        choices = "".join(f"\n  {d.id}  {quoted(d.text)}" for d in list(distinct.values())[:10])
        message = _("{ref} matches several:{choices}", ref=quoted(ref), choices=choices)
        raise Refusal(message, _("give one of the ids"))
    return found
