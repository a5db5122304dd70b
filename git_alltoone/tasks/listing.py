"""Looking at the tasks: the list, and one task in full."""

from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.memory.as_json import task_json
from git_alltoone.memory.details import AllDetails, marks_of
from git_alltoone.memory.refs import find
from git_alltoone.memory.task_board import Board, Task
from git_alltoone.model.items import TASK, Closed, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading, read
from git_alltoone.recall.focus import in_focus
from git_alltoone.tasks.team_view import ask_others, shared_view
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask


class Listing(NamedTuple):
    reading: Reading
    board: Board

    def tasks(self, only_ready: bool = False) -> list[Task]:
        return [task for task in self.board.tasks if task.is_ready or not only_ready]

    def left_out(self, only_ready: bool = False) -> int:
        return sum(task.is_ready or not only_ready for task in self.board.of_other_packages)

    def lines(self, only_ready: bool = False) -> list[str]:
        waiting, lines = by_key(self.reading.memory.backlog), []
        for depth, task in self.board.as_tree(self.tasks(only_ready)):
            marks = _marks(task._replace(parent=None) if depth else task, self.board.all_details)
            if task.item.key in waiting:
                marks.append(_("backlog"))
            if task.item.key in self.reading.unsure:
                marks.append(_("see git alltoone check"))
            line = "  ".join([task.item.id, "  " * depth + task.item.text, *(f"[{mark}]" for mark in marks)])
            lines.append(printable(mask(line)))
        if count := self.left_out(only_ready):
            command = "git alltoone todo list --all" + " --ready" * only_ready
            lines.append(
                _("In other packages: {count}. To see them: {command}", count=count, command=command)
            )
        return lines


class Shown(NamedTuple):
    task: Task
    all_details: AllDetails
    ended: str = ""  # How, if it is closed.

    def as_json(self) -> dict[str, object]:
        return task_json(self.task, self.all_details) | ({"status": self.ended} if self.ended else {})

    def text(self) -> str:
        task, details = self.task, self.task.details
        message = _("  status: {status}", status=term(self.ended or task.status))
        lines = [f"{task.item.id}  {task.item.text}", message]
        lines += (f"  {mark}" for mark in _marks(task._replace(waits_for=(), answers=()), self.all_details))
        lines += (f"  {_('subtask')}: {other.id}  {other.text}" for other in task.subtasks)
        for other in dict.fromkeys((*task.after, *task.held_up_by)):
            label = _("waits for") if other in task.waits_for else _("came after")
            lines.append(f"  {label}: {other.id}  {other.text}")
            lines += (
                _("    answer: {answer}", answer=answer)
                for question, answer in task.answers
                if question == other
            )
        lines += (_("  progress: {text}", text=text) for text in details.progress)
        if details.outcome:
            lines.append(_("  outcome: {outcome}", outcome=details.outcome))
        if task.description:
            lines += ("", *task.description.expandtabs(4).split("\n"))
        return "\n".join(printable(mask(line)) for line in lines)


def listing(project: Project) -> Listing:
    others = ask_others(project)()
    reading = read(project)
    return Listing(reading, in_focus(project, reading.memory, shared_view(reading.memory, others).board))


def show_task(project: Project, ref: str) -> Shown:
    """Also a closed one, by its id or its whole text."""
    reading, board = listing(project)
    found = find(reading.memory.seen_from(project.place), TASK, ref)
    item, ended = (found.item, found.state) if isinstance(found, Closed) else (found, "")
    return Shown(board.task(item), board.all_details, ended)


def _marks(task: Task, all_details: AllDetails) -> list[str]:
    marks = marks_of(task.details)
    if task.claim:
        mark = _("started by you") if task.is_mine else _("started by {who}", who=task.claim.holder)
        marks.append(
            _("{mark}, in another clone, so only advice", mark=mark) if task.claim.is_advice else mark
        )
    marks += (_("also started by {who}", who=claim.holder) for claim in task.rivals)
    marks += [_("part of: {text}", text=task.parent.id)] if task.parent else []
    if count := len(task.subtasks) + (closed := all_details.closed_subtasks(task.item)):
        marks.append(_("subtasks closed: {closed} of {count}", closed=closed, count=count))
    if task.put_off_until not in ("", task.details.not_before):
        marks.append(_("not before {value}", value=task.put_off_until))
    if task.held_up_by:
        marks.append(_("waits for {items}", items=", ".join(other.id for other in task.held_up_by)))
    marks += (f"{question.text} → {answer}" for question, answer in task.answers)
    if task.closed_in:
        marks.append(_("closed in {where}", where=task.closed_in))
    return marks
