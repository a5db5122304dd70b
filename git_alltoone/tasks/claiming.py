"""Starting a task and giving it back. No two agents of a clone get the same one, nor with `remote` of any."""

from collections.abc import Callable

from git_alltoone.formats.details_file import read_claim
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails, set_details
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_live
from git_alltoone.memory.task_board import Board, Task, keys_here
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK, Item, by_key
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.recall.focus import in_focus
from git_alltoone.saving.claims import (
    Held,
    Register,
    as_claim,
    is_mine,
    is_there,
    new_hold,
    open_register,
    read_register,
)
from git_alltoone.saving.claims_upkeep import after_write, tell_of_lost
from git_alltoone.saving.write import write
from git_alltoone.tasks.listing import Shown
from git_alltoone.tasks.team_view import ask_others, shared_view, with_register
from git_alltoone.text.cleaning import quoted

_PATIENCE = 30.0  # Seconds. A claim must not be made with half of the branches unread.
_MOST_HELD = 500


class Started(NamedTuple):
    shown: Shown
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
    chosen: list[Started] = []
    with open_register(project) as slot:
        others, memory = ask_others(project, slot[0], _PATIENCE)(), read(project).memory

        def choose(register: Register) -> Register:
            board = shared_view(memory, with_register(project, others, register)).board
            item = find_live(memory.seen_from(project.place), TASK, ref) if ref else None
            register, started = _claim(project, register, in_focus(project, memory, board), item, take)
            chosen[:] = [started]
            return register

        if project.settings[CLAIMS_AT] == REMOTE:
            slot[0], cause = _through_the_remote(project, slot, memory, choose)
        else:
            slot[0], cause = choose(slot[0]), ""
        slot[0], notices = tell_of_lost(project, slot[0])
    notices += chosen[0].notices
    if cause:
        notices.append(
            _("claimed in this clone alone, since the remote did not take it: {cause}", cause=cause)
        )
    if project.private is not project.shared:
        notices.append(_("the git directory is read-only here, so to other work trees this claim is advice"))
    return Started(chosen[0].shown, notices)


def _through_the_remote(
    project: Project, slot: list[Register], memory: Memory, choose: Callable[[Register], Register]
) -> tuple[Register, str]:
    from git_alltoone.saving.remote_claims import exchange  # It loads subprocess.

    def noting(register: Register) -> Register:
        slot[0] = slot[0]._replace(remote=register.remote)  # So that `todo list` can show why this refuses.
        return choose(register)

    return exchange(project, slot[0], memory, noting)


def _claim(
    project: Project, register: Register, board: Board, item: Item | None, take: bool
) -> tuple[Register, Started]:
    task = board.task(item) if item else _first_ready(board)
    objections = _objections(task)
    if objections and not take and not task.is_mine:
        fix = _("choose another task, or: git alltoone todo start {id} --take", id=task.item.id)
        raise Refusal(f"{quoted(task.item.text)} {objections[0]}", fix)
    hold = new_hold(project, board.all_details.identities.names(task.item))._replace(is_taken=take)
    claim = as_claim(project, hold)
    assert claim
    for held in register.held:
        if _is_of(board.all_details, held, task.item) and not is_mine(project, held):
            register = register.without(held, claim.who, claim.branch)
    others = (held for held in register.held if not _is_of(board.all_details, held, task.item))
    kept = [held for held in others if is_there(held)][-_MOST_HELD:]
    shown = Shown(task._replace(claim=claim, rivals=() if take else task.rivals), board.all_details)
    return register._replace(held=(*kept, hold)), Started(shown, [_("it {text}", text=t) for t in objections])


def stop(project: Project, ref: str = "") -> Stopped:
    """With no `ref`, gives back every task that this agent has."""
    project.refuse_if_paused()
    with open_register(project) as slot:
        register, memory = slot[0], read(project).memory
        board = shared_view(memory, ask_others(project, register)()).board
        here = memory.seen_from(project.place)
        tasks = [board.task(find_live(here, TASK, ref))] if ref else [t for t in board.tasks if t.is_mine]
        for task in (task for task in tasks if task.claim and not task.is_mine):
            fix = _("to take it over: git alltoone todo start {id} --take", id=task.item.id)
            raise Refusal(f"{quoted(task.item.text)} {_objections(task)[0]}", fix)
        items = [task.item for task in tasks if task.is_mine]
        mine = [held for held in register.held if is_mine(project, held)]
        given = [held for held in mine if not ref or _is_of(board.all_details, held, tasks[0].item)]
        slot[0] = register._replace(held=tuple(held for held in register.held if held not in given))
    is_written = any(
        _of_others(task.details.started, register.clone) != task.details.started for task in tasks
    )
    notices = (
        write(project, lambda now: _unwritten(now, items, register.clone), False).notices
        if is_written
        else []
    )
    return Stopped(items, notices + after_write(project, is_urgent=bool(given)))


def own_task(project: Project, memory: Memory) -> str:
    """The id of the one task that this agent holds, for a verb that was given no REF."""
    register, all_details = read_register(project), AllDetails(memory)
    held = (one for one in register.held if is_mine(project, one))
    if (
        len(tasks := by_key(filter(None, (all_details.identities.named(TASK, one.texts) for one in held))))
        == 1
    ):
        return next(iter(tasks.values())).id
    listed = "".join(f"\n  {task.id}  {quoted(task.text)}" for task in tasks.values())
    message = _("you hold several tasks:{listed}", listed=listed) if tasks else _("you hold no task")
    message = "; ".join((*tell_of_lost(project, register)[1], message))
    raise Refusal(message, _("give the task's id, or a part of its text"))


def _first_ready(board: Board) -> Task:
    if task := next((task for task in board.tasks if task.is_ready), None):
        return task
    if count := sum(task.is_ready for task in board.of_other_packages):
        raise Refusal(
            _(
                "no task of this package is ready, nor a common one; ready in other packages: {count}",
                count=count,
            ),
            _("see them with git alltoone todo list --all --ready, and name the one to start"),
        )
    if not (board.tasks or board.of_other_packages):
        raise Refusal(_("there is no open task"), "git alltoone todo add TEXT")
    message = _("no task is ready: each open one is started, blocked or closed elsewhere")
    raise Refusal(
        message, _("see why with: git alltoone todo list, and merge the branches that have closed some")
    )


def _objections(task: Task) -> list[str]:
    found = []
    if task.claim and not task.is_mine:
        advice = _(", in another clone, where a claim is only advice") if task.claim.is_advice else ""
        found.append(_("was started by {holder}{advice}", holder=quoted(task.claim.holder), advice=advice))
    if task.closed_in:
        found.append(_("was closed in {where}", where=quoted(task.closed_in)))
    if task.put_off_until:
        found.append(_("is put off until {day}", day=quoted(task.put_off_until)))
    if task.waits_for:
        message = _("waits for {items}", items=", ".join(quoted(item.text) for item in task.waits_for[:3]))
        found.append(message)
    return found


def _is_of(all_details: AllDetails, held: Held, item: Item) -> bool:
    return keys_here(all_details, TASK, held.texts) == [item.key]


def _of_others(lines: tuple[str, ...], clone: str) -> tuple[str, ...]:
    return tuple(line for line in lines if not (claim := read_claim(line, ())) or claim.clone != clone)


def _unwritten(memory: Memory, tasks: list[Item], clone: str) -> list[Change]:
    """Takes back what a pack has told other clones."""
    own = ((task, AllDetails(memory).of(task)) for task in tasks)
    return [
        c
        for task, old in own
        for c in set_details(task, old, old._replace(started=_of_others(old.started, clone)))
    ]
