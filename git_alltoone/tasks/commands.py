"""Adding, editing and closing tasks, with their details."""

from collections.abc import Sequence

from git_alltoone.locale import N_, _
from git_alltoone.memory.details import Cards, Given, fields_between, set_details, with_typed
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_among, find_any, find_closed, find_live, refuse_taken_words
from git_alltoone.memory.task_board import board_of, leads_to, rank
from git_alltoone.model.changes import ADDED, CHANGED, FIRST, LATER, NEXT, Change, Field
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import Details
from git_alltoone.model.items import DONE, DROPPED, QUESTION, REOPENED, REWORDED, TASK, Closed, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome, Planned, carry_out, closing
from git_alltoone.text.cleaning import clean, quoted


class Edit(NamedTuple):
    fields: Given
    after: Sequence[str] = ()  # Each is a REF to a task or a question.
    not_after: Sequence[str] = ()


NO_EDIT = Edit({})


def add_task(
    project: Project, text: str, first: bool = False, later: bool = False, edit: Edit = NO_EDIT
) -> Outcome:
    task, place = Item(TASK, clean(text, N_("the task"))), ""
    if first or later:
        place = FIRST if first else LATER

    def plan(memory: Memory) -> Planned:
        old = Cards(memory).if_open(task)
        new = _edited(memory, task, old, edit)
        fields = fields_between(old, _put_first(memory, task, new) if first else new)
        return task, [Change(task, ADDED, fields=fields, place=place)]

    return carry_out(project, ADDED, plan)


def edit_task(project: Project, ref: str, text: str | None = None, edit: Edit = NO_EDIT) -> Outcome:
    wording = None if text is None else clean(text, N_("the task"))
    if wording is None and edit == NO_EDIT:
        message = _("there is nothing to change")
        raise Refusal(message, _("give the new wording, or an option such as --detail"))

    def plan(memory: Memory) -> Planned:
        task = find_live(memory, TASK, ref)
        old = Cards(memory).of(task)
        changes = set_details(task, old, _edited(memory, task, old, edit)) + _new_waits(memory, task, edit)
        if wording is None:
            return task, changes
        refuse_taken_words(memory, task, task._replace(text=wording))
        return task._replace(text=wording), [*changes, Change(task, REWORDED, wording)]

    return carry_out(project, CHANGED if wording is None else REWORDED, plan)


def move_first(project: Project, ref: str) -> Outcome:
    def plan(memory: Memory) -> Planned:
        task = find_live(memory, TASK, ref)
        old = Cards(memory).of(task)
        return task, [Change(task, NEXT, fields=fields_between(old, _put_first(memory, task, old)))]

    return carry_out(project, NEXT, plan)


def note_progress(project: Project, ref: str, text: str) -> Outcome:
    text = clean(text, N_("the note"))

    def plan(memory: Memory) -> Planned:
        task = find_live(memory, TASK, ref)
        old = Cards(memory).of(task)
        if old.progress and old.progress[-1].endswith(f": {text}"):  # The command was run twice.
            return task, []
        line = f"{clock.minute()} {chat_name()}".rstrip() + f": {text}"
        return task, set_details(task, old, old._replace(progress=(*old.progress, line)))

    return carry_out(project, "noted", plan)


def finish_task(project: Project, ref: str, note: str = "") -> Outcome:
    return _close(project, ref, DONE, clean(note, N_("the note"), required=False))


def drop_task(project: Project, ref: str, why: str = "") -> Outcome:
    return _close(project, ref, DROPPED, clean(why, N_("the reason"), required=False))


def reopen_task(project: Project, ref: str) -> Outcome:
    """The task keeps its place and its details, but for its outcome."""

    def plan(memory: Memory) -> Planned:
        task = find_closed(memory, TASK, ref)
        old = Cards(memory).of(task)
        return task, [Change(task, REOPENED, fields=fields_between(old, old._replace(outcome="")))]

    return carry_out(project, REOPENED, plan)


def _close(project: Project, ref: str, state: str, outcome: str) -> Outcome:
    from git_alltoone.saving.claims import give_up  # Adding a task needs no claims.

    texts: list[str] = []

    def plan(memory: Memory) -> Planned:
        task, changes = closing(memory, TASK, ref, state)
        cards = Cards(memory)
        old = cards.of(task)
        texts.extend(cards.wordings.names(task))
        new = old._replace(started=(), put="", outcome=outcome or ("" if changes else old.outcome))
        if changes:
            return task, [changes[0]._replace(fields=fields_between(old, new))]
        return task, set_details(task, old, new)

    done = carry_out(project, state, plan)
    give_up(project, texts)
    return done


def _edited(memory: Memory, task: Item, details: Details, edit: Edit) -> Details:
    details = with_typed(details, edit.fields)
    if "priority" in edit.fields:
        details = details._replace(put="")
    for ref in edit.not_after:
        details = _not_after(memory, task, details, ref)
    for ref in edit.after:
        details = _after(memory, task, details, ref)
    return details


def _after(memory: Memory, task: Item, details: Details, ref: str) -> Details:
    found = find_any(memory, (TASK, QUESTION), ref)
    other, board = found.item if isinstance(found, Closed) else found, board_of(memory)
    if leads_to(board, other, task):
        message = _(
            "{text} can't come after {other_text}: that would make a circle",
            text=quoted(task.text),
            other_text=quoted(other.text),
        )
        raise Refusal(message, _("end one of the waits with: git alltoone todo edit REF --not-after REF"))
    if other.text in (details.questions if other.kind == QUESTION else details.after):
        return details
    if other.kind == QUESTION:
        return details._replace(questions=(*details.questions, other.text))
    return details._replace(after=(*details.after, other.text))


def _new_waits(memory: Memory, task: Item, edit: Edit) -> list[Change]:
    """For an open item with the words of a closed one that the task came after. Its details read the same."""
    if not edit.after:
        return []
    others = (find_any(memory, (TASK, QUESTION), ref) for ref in edit.after)
    ended = by_key(wait.item for wait in Cards(memory).waits(task) if not wait.is_open)
    again = (other for other in others if isinstance(other, Item) and other.key in ended)
    fields = tuple(Field("after" if other.kind == TASK else "questions", "", other.text) for other in again)
    return [Change(task, CHANGED, fields=fields)] if fields else []


def _not_after(memory: Memory, task: Item, details: Details, ref: str) -> Details:
    """The REF is looked for among what the task comes after, where it may be a closed item too."""
    board = board_of(memory)
    unwanted = find_among(board.task(task).after, ref) or find_any(memory, (TASK, QUESTION), ref)
    key = (unwanted.item if isinstance(unwanted, Closed) else unwanted).key

    def others(kind: str, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(text for text in texts if Item(kind, text).key != key)

    return details._replace(after=others(TASK, details.after), questions=others(QUESTION, details.questions))


def _put_first(memory: Memory, task: Item, details: Details) -> Details:
    """The top of the list is enough, unless another task is more urgent."""
    cards = Cards(memory)
    is_behind = any(
        rank(cards.of(other)) < rank(details) for other in memory.live(TASK) if other.key != task.key
    )
    return details._replace(put=FIRST) if is_behind else details
