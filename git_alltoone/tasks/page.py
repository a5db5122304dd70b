"""The forms that change a task."""

from collections.abc import Callable

from flask import Blueprint
from flask.typing import ResponseReturnValue

from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails
from git_alltoone.model.items import TASK, Item
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.tasks import claiming, commands
from git_alltoone.tasks.commands import Edit
from git_alltoone.web import forms
from git_alltoone.web.actions import act, seen_item, told
from git_alltoone.web.forms import typed
from git_alltoone.web.request import Done

pages = Blueprint("tasks", __name__, url_prefix="/tasks")


@pages.post("/add")
def add() -> ResponseReturnValue:
    """A form that was drawn for a task adds a subtask."""

    def action(project: Project) -> Done:
        parent = {"parent": [seen_item(project, TASK).id]} if typed("seen") else {}
        place, edit = typed("place"), Edit(forms.typed_fields(TASK) | parent, forms.typed_lines("after"))
        made = commands.add_task(project, typed("text"), place == "first", place == "later", edit)
        return told(made, "waiting" if made.is_waiting else "")

    return act(action)


@pages.post("/plan")
def plan() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        lines, notices = commands.add_plan(project, typed("text"), _("Plan"), paths=forms.typed_lines("in"))
        return Done("added", lines[-1], notices)

    return act(action)


@pages.post("/done")
def finish() -> ResponseReturnValue:
    return _act(lambda project, task: told(commands.finish_task(project, task.id, typed("outcome"))))


@pages.post("/drop")
def drop() -> ResponseReturnValue:
    return _act(lambda project, task: told(commands.drop_task(project, task.id, typed("outcome"))))


@pages.post("/reopen")
def reopen() -> ResponseReturnValue:
    return act(lambda project: told(commands.reopen_task(project, typed("ref"))))


@pages.post("/reword")
def edit() -> ResponseReturnValue:
    def action(project: Project, task: Item) -> Done:
        edit = Edit(forms.typed_fields(TASK, AllDetails(read(project).memory).of(task)))
        if (text := forms.edits({"text": task.text}).get("text")) is None and not edit.fields:
            return Done("unchanged", task.text)
        return told(commands.edit_task(project, task.id, text, edit))

    return _act(action)


@pages.post("/after")
def wait() -> ResponseReturnValue:
    return _act(lambda p, task: told(commands.edit_task(p, task.id, edit=Edit({}, after=[typed("after")]))))


@pages.post("/not-after")
def stop_waiting() -> ResponseReturnValue:
    return _act(lambda p, task: told(commands.edit_task(p, task.id, edit=Edit({}, not_after=[typed("ref")]))))


@pages.post("/first")
def move_first() -> ResponseReturnValue:
    return _act(lambda project, task: told(commands.move_first(project, task.id)))


@pages.post("/note")
def note() -> ResponseReturnValue:
    return _act(lambda project, task: told(commands.note_progress(project, task.id, typed("text"))))


@pages.post("/keep")
def keep() -> ResponseReturnValue:
    return _act(lambda project, task: Done("kept", task.text, commands.add_task(project, task.text).notices))


@pages.post("/start")
def start() -> ResponseReturnValue:
    return _act(lambda project, task: Done("started", task.text, claiming.start(project, task.id).notices))


@pages.post("/take")
def take() -> ResponseReturnValue:
    return _act(lambda p, task: Done("started", task.text, claiming.start(p, task.id, take=True).notices))


@pages.post("/stop")
def stop() -> ResponseReturnValue:
    def action(project: Project, task: Item) -> Done:
        stopped = claiming.stop(project, task.id)
        return Done("stopped" if stopped.tasks else "unchanged", task.text, stopped.notices)

    return _act(action)


def _act(action: Callable[[Project, Item], Done]) -> ResponseReturnValue:
    return act(lambda project: action(project, seen_item(project, TASK)))
