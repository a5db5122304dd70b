"""Adding, editing and closing tasks, with their details."""

from collections.abc import Sequence

from git_alltoone.locale import N_, _, ngettext
from git_alltoone.locale.terms import first_of
from git_alltoone.memory.details import AllDetails, Given, also_in, fields_between, set_details, with_typed
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_among, find_any, find_closed, find_live, refuse_taken_words
from git_alltoone.memory.task_board import board_of, leads_to, rank, subtask
from git_alltoone.model.changes import ADDED, CHANGED, FIRST, LATER, NEXT, Change, Field
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import Details
from git_alltoone.model.items import DONE, DROPPED, QUESTION, REOPENED, REWORDED, TASK, Closed, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project import clock
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.project import Project
from git_alltoone.saving.outcome import Outcome, Planned, carry_out, closing
from git_alltoone.saving.placing import Placing
from git_alltoone.saving.write import write
from git_alltoone.text.cleaning import clean, quoted
from git_alltoone.text.escaping import printable


class Edit(NamedTuple):
    fields: Given
    after: Sequence[str] = ()  # Each is a REF to a task or a question.
    not_after: Sequence[str] = ()


NO_EDIT = Edit({})


def add_task(
    project: Project, text: str, first: bool = False, later: bool = False, edit: Edit = NO_EDIT
) -> Outcome:
    words, place = Item(TASK, clean(text, N_("the task"))), ""
    if first or later:
        place = FIRST if first else LATER

    placing = Placing(project)
    typed = placing.stored(edit.fields.get("in", ()))

    def plan(memory: Memory) -> Planned:
        parent, all_details = _parent_in(memory, edit), AllDetails(memory)
        paths = all_details.of(parent).paths if parent and "in" not in edit.fields else typed
        task = placing.item(words, paths, all_details)
        if parent:
            task = subtask(task, parent, {one.item.key: one.parent for one in board_of(memory).tasks})
        old = all_details.if_open(task)
        new = also_in(_edited(memory, task, old, edit), paths)
        fields = fields_between(old, _put_first(memory, task, new) if first else new)
        return task, [Change(task, ADDED, fields=fields, place=place)]

    return carry_out(project, ADDED, plan)


def edit_task(project: Project, ref: str, text: str | None = None, edit: Edit = NO_EDIT) -> Outcome:
    wording = None if text is None else clean(text, N_("the task"))
    if wording is None and edit == NO_EDIT:
        message = _("there is nothing to change")
        raise Refusal(message, _("give the new wording, or an option such as --detail"))

    placing = Placing(project)
    typed = placing.stored(edit.fields.get("in", ()))

    def plan(memory: Memory) -> Planned:
        task, all_details = find_live(memory, TASK, ref), AllDetails(memory)
        old = all_details.of(task)
        new = _edited(memory, task, old, edit)
        if "in" in edit.fields:
            new = new._replace(paths=typed)
        elif not old.paths and (parent := _parent_in(memory, edit)):
            new = new._replace(paths=all_details.of(parent).paths)
        changes = set_details(task, old, new) + _new_waits(memory, task, edit)
        if wording is None and new.paths == old.paths:
            return task, changes
        reworded = placing.reworded(task, wording or task.text, old.paths, new.paths, all_details)
        refuse_taken_words(memory, task, reworded)
        changes += [Change(task, REWORDED, reworded.text)] if wording or reworded != task else []
        return reworded, changes + _moved_subtasks(memory, placing, task, new.paths)

    return carry_out(project, CHANGED if wording is None else REWORDED, plan)


def _moved_subtasks(memory: Memory, placing: Placing, top: Item, paths: tuple[str, ...]) -> list[Change]:
    """Those that are where their parent was go with it."""
    board, changes, parents = board_of(memory), [], [top]
    was = board.all_details.of(top).paths
    for parent in parents if paths != was else ():
        for item in board.task(parent).subtasks:
            if item not in parents and (old := board.all_details.of(item)).paths == was:
                parents.append(item)
                refuse_taken_words(
                    memory, item, new := placing.reworded(item, item.text, was, paths, board.all_details)
                )
                changes += set_details(item, old, old._replace(paths=paths))
                changes += [Change(item, REWORDED, new.text)] if new != item else []
    return changes


def add_plan(
    project: Project, text: str, name: str, parent: str = "", paths: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """All of its tasks in one write, or none. Gives the lines of the result, and the notices."""
    from git_alltoone.tasks.plan import plan_changes, read_plan  # A single task needs none.

    lines, notices, placing = list[str](), list[str](), Placing(project)
    stored = placing.stored(paths)

    def plan(memory: Memory) -> list[Change]:
        top = find_live(memory, TASK, parent) if parent else None
        all_details = AllDetails(memory)

        def placed(
            task: Item, typed: Sequence[str], above: tuple[str, ...] | None
        ) -> tuple[Item, tuple[str, ...]]:
            usual = stored if paths or not top else all_details.of(top).paths
            own = placing.stored(typed) if typed else usual if above is None else above
            return placing.item(task, own, all_details), own

        try:
            if not (steps := read_plan(text)):
                raise Refusal(_("it has no tasks"), _("write each on a line that starts with - [ ]"))
            tasks, changes, ticked, closed = plan_changes(memory, steps, top, placed)
        except Refusal as refusal:
            raise Refusal(
                _("{name}: {cause}; nothing was added", name=name, cause=refusal.message), refusal.fix
            ) from None
        known = by_key(memory.live(TASK))
        lines[:] = (printable(f"{task.id}  {'  ' * depth}{task.text}") for depth, task in tasks)
        new = sum(task.key not in known for __, task in tasks)
        lines.append(ngettext("Added {count} task", "Added {count} tasks", new))
        notices[:] = [_("ticked boxes that were left out: {count}", count=ticked)] if ticked else []
        if closed:
            texts = first_of([quoted(task.text) for task in closed], 5)
            notices.append(_("closed already, and so left out: {texts}", texts=texts))
        return changes

    written = write(project, plan)
    return lines, notices + written.notices


def move_first(project: Project, ref: str) -> Outcome:
    def plan(memory: Memory) -> Planned:
        task = find_live(memory, TASK, ref)
        old = AllDetails(memory).of(task)
        return task, [Change(task, NEXT, fields=fields_between(old, _put_first(memory, task, old)))]

    return carry_out(project, NEXT, plan)


def note_progress(project: Project, ref: str | None, text: str) -> Outcome:
    text = clean(text, N_("the note"))

    def plan(memory: Memory) -> Planned:
        task = find_live(memory, TASK, _or_own(project, memory, ref))
        old = AllDetails(memory).of(task)
        if old.progress and old.progress[-1].endswith(f": {text}"):  # The command was run twice.
            return task, []
        line = f"{clock.minute()} {chat_name()}".rstrip() + f": {text}"
        return task, set_details(task, old, old._replace(progress=(*old.progress, line)))

    return carry_out(project, "noted", plan)


def finish_task(project: Project, ref: str | None, note: str = "") -> Outcome:
    return _close(project, ref, DONE, clean(note, N_("the note"), required=False))


def drop_task(project: Project, ref: str, why: str = "") -> Outcome:
    return _close(project, ref, DROPPED, clean(why, N_("the reason"), required=False))


def reopen_task(project: Project, ref: str) -> Outcome:
    """The task keeps its place and its details, but for its outcome."""

    def plan(memory: Memory) -> Planned:
        task = find_closed(memory, TASK, ref)
        old = AllDetails(memory).of(task)
        return task, [Change(task, REOPENED, fields=fields_between(old, old._replace(outcome="")))]

    done = carry_out(project, REOPENED, plan, with_claims=False)
    from git_alltoone.saving.claims_upkeep import after_write  # Adding a task needs no claims.

    return done._replace(notices=done.notices + after_write(project, is_urgent=True))


def _close(project: Project, ref: str | None, state: str, outcome: str) -> Outcome:
    texts, holders, notices = list[str](), list[str](), list[str]()
    is_shared = project.has_claims or project.settings[CLAIMS_AT] == REMOTE

    def plan(memory: Memory) -> Planned:
        task, changes = closing(memory, TASK, _or_own(project, memory, ref), state)
        all_details = AllDetails(memory)
        old = all_details.of(task)
        if is_shared or old.started:
            from git_alltoone.tasks.closing_claims import holders_of

            texts[:], holders[:] = (
                all_details.identities.names(task),
                holders_of(project, memory, task) if changes else [],
            )
        if left := board_of(memory).task(task).subtasks if changes and memory.details else ():
            notices.append(
                _("its subtasks stay open: {texts}", texts=first_of([quoted(t.text) for t in left], 3))
            )
        new = old._replace(started=(), put="", outcome=outcome or ("" if changes else old.outcome))
        if changes:
            return task, [changes[0]._replace(fields=fields_between(old, new))]
        return task, set_details(task, old, new)

    done = carry_out(project, state, plan, with_claims=False)
    if texts:
        from git_alltoone.tasks.closing_claims import (
            after_closing,  # One person alone may never claim a task.
        )

        notices += after_closing(project, done.item, texts, state, holders)
    return done._replace(notices=done.notices + notices)


def _or_own(project: Project, memory: Memory, ref: str | None) -> str:
    """No REF at all means the one task that this agent holds."""
    if ref is not None:
        return ref
    from git_alltoone.tasks.claiming import own_task

    return own_task(project, memory)


def _parent_in(memory: Memory, edit: Edit) -> Item | None:
    ref = "".join(edit.fields.get("parent", ())).strip()
    return find_live(memory, TASK, ref) if ref else None


def _edited(memory: Memory, task: Item, details: Details, edit: Edit) -> Details:
    """All but its paths, which go with its line."""
    details = with_typed(details, edit.fields)._replace(paths=details.paths)
    if "priority" in edit.fields:
        details = details._replace(put="")
    if "parent" in edit.fields:
        if (parent := _parent_in(memory, edit)) and leads_to(board_of(memory), task, parent):
            message = _(
                "{text} can't be a part of {other_text}: that would make a circle",
                text=quoted(task.text),
                other_text=quoted(parent.text),
            )
            raise Refusal(message, _("choose another parent"))
        details = details._replace(parent=(parent.text,) if parent else ())
    for ref in edit.not_after:
        details = _not_after(memory, task, details, ref)
    for ref in edit.after:
        details = _after(memory, task, details, ref)
    return details


def _after(memory: Memory, task: Item, details: Details, ref: str) -> Details:
    found = find_any(memory, (TASK, QUESTION), ref)
    other, board = found.item if isinstance(found, Closed) else found, board_of(memory)
    parents = [Item(TASK, text) for text in details.parent]  # The task itself may not be on the board yet.
    if any(leads_to(board, other, one) for one in (task, *parents)):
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
    ended = by_key(wait.item for wait in AllDetails(memory).waits(task) if not wait.is_open)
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
    board = board_of(memory)
    is_behind = any(other.rank < rank(details) for other in board.tasks if other.item.key != task.key)
    is_behind |= bool(details.parent) or bool(board.task(task).subtasks)  # Their ranks depend on each other.
    return details._replace(put=FIRST) if is_behind else details
