"""Carrying a note or a lesson to the global memory, correcting a note, and removing one for good."""

from git_alltoone.formats import notes
from git_alltoone.formats.archive import plain_run
from git_alltoone.git.log import commits_with_words
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import all_of
from git_alltoone.memory.details import set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import REMOVED, Change, note_change
from git_alltoone.model.errors import NeedsYes, Refusal
from git_alltoone.model.fields import NO_DETAILS, Card, Details
from git_alltoone.model.items import LESSON, Items
from git_alltoone.model.notes import CONVENTION, GLOBAL, PRIVATE, PROJECT, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.forgotten import mark_in_this_clone
from git_alltoone.project.global_memory import GlobalMemory, lessons_in, set_up_global
from git_alltoone.project.note_files import private_note_files
from git_alltoone.project.private_notes import ANSWERS, LOG
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.project.with_changes import shown
from git_alltoone.recall.lessons import add_global_lesson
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
    """Gives every copy of a note new words. It keeps its date, labels and pin. Gives the notices."""
    copies = [copy for copy in _find(library, ref, "") if copy.is_note]
    text = clean(text, N_("the note"))
    if not copies or text == copies[0].text:
        return []
    for copy in copies:
        library.owner_of(copy).refuse_if_paused()
    for copy in copies:  # The new words are saved first, so that a failure loses nothing.
        owner, name = library.owner_of(copy), library.file_of(copy).name
        for note in _notes_of(library, copy)[:1]:
            line = read_line(note.text, note.paths)
            corrected = note._replace(text=line.prefix + without_typed(text, line.packages))
            if corrected == note:
                return []
            write_beside(owner, [new := note_change(corrected, place=name)])
            for card in _cards_of(owner, copy):
                _change_cards(owner, set_details(new.item, NO_DETAILS, Details(pinned=card.details.pinned)))
    return _remove_all(library, copies)


def _remove_all(library: Library, copies: list[Document]) -> list[str]:
    notices = [notice for copy in copies for notice in _remove(library, copy)]
    library.engine.scrub()
    if library.past:
        library.past.drop_chats()
    return notices


def _remove(library: Library, document: Document) -> list[str]:
    owner = library.owner_of(document)
    with owner.locked():
        for card in _cards_of(owner, document):
            _change_cards(owner, set_details(card.item, card.details, NO_DETAILS))
        if document.is_note:
            name = library.file_of(document).name
            found = _notes_of(library, document)[:1]
            for note in (note for note in found if not note.ref):
                mark_in_this_clone(owner, note.text)
            is_committed = _is_committed(owner, name, document.text)
            removals = [
                note_change(note, REMOVED, name)._replace(is_committed=is_committed) for note in found
            ]
            return write_beside(owner, [*removals, *_answers_to(owner, name, document.id)])[1]
        mark_in_this_clone(owner, document.id)
        if isinstance(owner, GlobalMemory):
            return write_beside(owner, _removals(lessons_in(owner), document.id))[1]

        def plan(memory: Memory) -> list[Change]:
            removals = _removals(memory.live(LESSON), document.id)
            return [
                c._replace(is_committed=_is_committed(owner, names.LESSONS, c.item.text)) for c in removals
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


def _is_committed(project: Project, name: str, text: str) -> bool:
    """Whether a commit of any branch may have it. Then a merge can bring it back."""
    if not project.repo:
        return isinstance(project, GlobalMemory)
    if not (words := plain_run(text.partition("\n")[0])):
        return True
    paths = (name, names.CHANGES, project.real_name(names.HANDOFF))
    return bool(commits_with_words(project.repo, words, "--all", paths=paths, most=1))


def _cards_of(project: Project, document: Document) -> list[Card]:
    """A pin repeats the text that it is on."""
    if isinstance(project, GlobalMemory) or not shown(project).has(names.DETAILS):
        return []
    return [
        card
        for card in read(project).memory.details.cards()
        if card.item.id == document.id or (document.is_note and card.item.text == document.text)
    ]


def _change_cards(project: Project, changes: list[Change]) -> None:
    if changes:
        write(project, lambda __: changes)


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
