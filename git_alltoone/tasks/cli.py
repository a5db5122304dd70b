"""The verbs for tasks."""

from git_alltoone.cli.call import Call, field_options, verb
from git_alltoone.cli.terminal import present, show, show_json, tell_all
from git_alltoone.formats.decoding import decode
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import TASK
from git_alltoone.tasks.commands import (
    Edit,
    add_plan,
    add_task,
    drop_task,
    edit_task,
    finish_task,
    move_first,
    note_progress,
    reopen_task,
)

_DETAILS = f"{field_options(TASK)} [--after REF]..."


@verb(
    f"todo add TEXT [--first|--later] {_DETAILS}",
    "Add a task: last, as the next step, or to the backlog. --after names what it waits for",
)
def todo_add(call: Call) -> None:
    text, first, later = call.text("TEXT"), call.flag("--first"), call.flag("--later")
    present(add_task(call.project(), text, first, later, _edit(call)))


@verb(
    "todo plan FILE [--parent REF] [--in GLOB]...",
    "Add a nested Markdown checklist, all of it or nothing. FILE may be - for stdin",
)
def todo_plan(call: Call) -> None:
    name = call.value("FILE")
    with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
        data = file.read(bounds.PLAN_BYTES + 1)
    name = "stdin" if name == "-" else name
    if len(data) > bounds.PLAN_BYTES:
        raise Refusal(
            _("{name} is larger than {limit} bytes", name=name, limit=bounds.PLAN_BYTES), _("split it")
        )
    lines, notices = add_plan(
        call.project(), decode(name, data), name, call.value("--parent"), call.values("--in")
    )
    show("\n".join(lines))
    tell_all(notices)


@verb(
    "todo start [REF] [--take] [--json]",
    "Claim a task, by default the first that is ready. --take takes it over",
)
def todo_start(call: Call) -> None:
    from git_alltoone.hints.speaking import on_task
    from git_alltoone.tasks import claiming  # It looks at other branches, and a plain write doesn't.

    shown, notices = claiming.start(project := call.project(), call.value("REF"), call.flag("--take"))
    hints = on_task(project, shown.task.item.text, shown.task.details.description)
    if call.flag("--json"):
        show_json(shown.as_json() | {"hints": hints})
    else:
        show(f"{shown.text()}\n\n{hints}".rstrip())
    tell_all(notices)


@verb("todo note [REF] TEXT", "Record progress on a task, by default the one that you hold")
def todo_note(call: Call) -> None:
    present(note_progress(call.project(), _if_given(call, "REF"), call.text("TEXT")))


@verb("todo stop [REF]", "Give a task back, by default each that you have started")
def todo_stop(call: Call) -> None:
    from git_alltoone.tasks import claiming

    stopped = claiming.stop(call.project(), call.value("REF"))
    show(stopped.text())
    tell_all(stopped.notices)


@verb(
    "todo done [REF] [--note TEXT]",
    "Close a task as done, with its outcome; by default the one that you hold",
)
def todo_done(call: Call) -> None:
    present(finish_task(call.project(), _if_given(call, "REF"), call.text("--note")))


@verb("todo drop REF [--why TEXT]", "Close a task that won't be done")
def todo_drop(call: Call) -> None:
    present(drop_task(call.project(), call.text("REF"), call.text("--why")))


@verb("todo reopen REF", "Undo a close: the task is open again, with its details")
def todo_reopen(call: Call) -> None:
    present(reopen_task(call.project(), call.text("REF")))


@verb(
    f"todo edit REF [TEXT] {_DETAILS} [--not-after REF]...",
    "Reword a task or change its details. An empty value clears one",
)
def todo_edit(call: Call) -> None:
    present(edit_task(call.project(), call.value("REF"), _if_given(call, "TEXT"), _edit(call)))


@verb("todo move REF --first", "Make a task the next step")
def todo_move(call: Call) -> None:
    present(move_first(call.project(), call.value("REF")))


@verb("todo show REF [--json]", "Show a task with all its details")
def todo_show(call: Call) -> None:
    from git_alltoone.tasks.listing import show_task

    shown = show_task(call.project(), call.value("REF"))
    if call.flag("--json"):
        show_json(shown.as_json())
    else:
        show(shown.text())


@verb(
    "todo list [--ready] [--all] [--json]",
    "List the open tasks with their ids, or only those that can be started",
)
def todo_list(call: Call) -> None:
    from git_alltoone.memory.as_json import task_json
    from git_alltoone.tasks.listing import listing

    found, only_ready = listing(call.project()), call.flag("--ready")
    if call.flag("--json"):
        tasks, count = found.tasks(only_ready), found.left_out(only_ready)
        others = {"other_packages": count} if count else {}
        show_json({"todo": [task_json(task, found.board.all_details) for task in tasks], **others})
    elif lines := found.lines(only_ready):
        show("\n".join(lines))


def _edit(call: Call) -> Edit:
    return Edit(call.fields(TASK), tuple(call.values("--after")), tuple(call.values("--not-after")))


def _if_given(call: Call, name: str) -> str | None:
    return call.text(name) if call.flag(name) else None
