"""Starting a task and giving it back. Among a clone's work trees, no two agents get the same one."""

from collections.abc import Callable

from git_alltoone.formats.details_file import read_claim, write_claim
from git_alltoone.locale import _
from git_alltoone.memory.details import Cards, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_live
from git_alltoone.memory.task_board import Board, Task, keys_here
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.claims import Held, as_claim, is_mine, new_hold, open_register
from git_alltoone.saving.write import write
from git_alltoone.tasks.team_view import ask_others, shared_view
from git_alltoone.text.cleaning import quoted

_PATIENCE = 30.0  # Seconds. A claim must not be made with half of the branches unread.


class Started(NamedTuple):
    task: Task
    notices: list[str]


class Stopped(NamedTuple):
    tasks: list[Item]
    notices: list[str]

    def text(self) -> str:
        lines = [_("task {id} given back: {text}", id=task.id, text=quoted(task.text)) for task in self.tasks]
        return "\n".join(lines) or _("You have no claim to give back")


def start(project: Project, ref: str = "", take: bool = False) -> Started:
    """With no `ref`, the first task that is ready. `take` gets one that is not."""
    project.refuse_if_paused()
    ask_others(project, patience=_PATIENCE)()  # What is slow is done before anybody has to wait for it.
    with open_register(project) as slot:
        register = slot[0]
        others, memory = ask_others(project, register, _PATIENCE)(), read(project).memory
        board = shared_view(memory, others).board
        task = board.task(find_live(memory, TASK, ref)) if ref else _first_ready(board)
        notices = _objections(task)
        if notices and not take and not task.is_mine:
            raise Refusal(
                f"{quoted(task.item.text)} {notices[0]}",
                _("choose another task, or: git alltoone todo start {id} --take", id=task.item.id),
            )
        hold = new_hold(project, board.cards.wordings.names(task.item))
        claim = as_claim(project, hold)
        assert claim
        kept = (
            held
            for held in register.held
            if as_claim(project, held) and not _is_of(board.cards, held, task.item)
        )
        slot[0] = register._replace(held=(*kept, hold))
        notices = [_("it {text}", text=text) for text in notices]
        if not (task.is_mine and task.details.started):
            line = write_claim(claim._replace(clone=register.clone))
            notices += _set_started(project, task.item, lambda __: (line,))
    if project.private is not project.shared:
        notices.append(_("the git directory is read-only here, so to other work trees this claim is advice"))
    return Started(task._replace(claim=claim), notices)


def stop(project: Project, ref: str = "") -> Stopped:
    """With no `ref`, gives back every task that this agent has."""
    project.refuse_if_paused()
    with open_register(project) as slot:
        register, memory = slot[0], read(project).memory
        board = shared_view(memory, ask_others(project, register)()).board
        tasks = [board.task(find_live(memory, TASK, ref))] if ref else [t for t in board.tasks if t.is_mine]
        for task in (task for task in tasks if task.claim and not task.is_mine):
            fix = _("to take it over: git alltoone todo start {id} --take", id=task.item.id)
            raise Refusal(f"{quoted(task.item.text)} {_objections(task)[0]}", fix)
        items, notices = [task.item for task in tasks if task.is_mine], []
        for item in items:
            notices += _set_started(project, item, lambda lines: _of_others(lines, register.clone))
        mine = [held for held in register.held if is_mine(project, held)]
        given = [held for held in mine if not ref or _is_of(board.cards, held, tasks[0].item)]
        slot[0] = register._replace(held=tuple(held for held in register.held if held not in given))
    return Stopped(items, list(dict.fromkeys(notices)))


def _first_ready(board: Board) -> Task:
    if task := next((task for task in board.tasks if task.is_ready), None):
        return task
    if not board.tasks:
        raise Refusal(_("there is no open task"), "git alltoone todo add TEXT")
    message = _("no task is ready: each open one is started, blocked or closed elsewhere")
    raise Refusal(
        message, _("see why with: git alltoone todo list, and merge the branches that have closed some")
    )


def _objections(task: Task) -> list[str]:
    found = []
    if task.claim and not task.is_mine:
        advice = _(", in another clone, where a claim is only advice") if task.claim.clone else ""
        found.append(_("was started by {holder}{advice}", holder=quoted(task.claim.holder), advice=advice))
    if task.closed_in:
        found.append(_("was closed in {where}", where=quoted(task.closed_in)))
    if task.waits_for:
        message = _("waits for {items}", items=", ".join(quoted(item.text) for item in task.waits_for[:3]))
        found.append(message)
    return found


def _is_of(cards: Cards, held: Held, item: Item) -> bool:
    return keys_here(cards, TASK, held.texts) == [item.key]


def _of_others(lines: tuple[str, ...], clone: str) -> tuple[str, ...]:
    return tuple(line for line in lines if not (claim := read_claim(line, ())) or claim.clone != clone)


def _set_started(
    project: Project, item: Item, edit: Callable[[tuple[str, ...]], tuple[str, ...]]
) -> list[str]:
    """Writes the claim down for other clones, which see it once they have fetched its commit."""

    def plan(memory: Memory) -> list[Change]:
        old = Cards(memory).of(item)
        return set_details(item, old, old._replace(started=edit(old.started)))

    return write(project, plan).notices
