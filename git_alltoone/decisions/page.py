"""The forms that change the goal, decisions, questions, key files and lessons, and the marks on any item."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from git_alltoone.decisions import correcting, decide, goal_and_questions, key_files, pins
from git_alltoone.decisions.confirm import confirm as confirm_item
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.web import forms
from git_alltoone.web.actions import act, seen_item, told
from git_alltoone.web.forms import typed
from git_alltoone.web.request import Done

pages = Blueprint("items", __name__)


@pages.post("/goal")
def set_goal() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        forms.refuse_if_moved_on(goal := read(project).memory.goal)
        if not forms.edits({"text": goal}):
            return Done("unchanged")
        return told(goal_and_questions.set_goal(project, typed("text"), yes=True), "goal")

    return act(action)


@pages.post("/decisions/add")
def add_decision() -> ResponseReturnValue:
    """A form that was drawn for a decision supersedes it."""

    def action(project: Project) -> Done:
        old = [seen_item(project, DECISION).id] if "seen" in request.form else []
        fields, pin = forms.typed_fields(DECISION), bool(typed("pin"))
        made = decide.decide(project, typed("text"), typed("why"), old, True, fields, pin)
        return told(made, "superseded" if old else "decided")

    return act(action)


@pages.post("/decisions/revoke")
def revoke() -> ResponseReturnValue:
    return act(lambda project: told(decide.revoke(project, seen_item(project, DECISION).id, yes=True)))


@pages.post("/questions/add")
def ask() -> ResponseReturnValue:
    paths = forms.typed_lines("in")
    return act(lambda project: told(goal_and_questions.add_question(project, typed("text"), paths), "asked"))


@pages.post("/questions/resolve")
def resolve() -> ResponseReturnValue:
    return act(
        lambda p: told(goal_and_questions.resolve_question(p, seen_item(p, QUESTION).id, typed("text")))
    )


@pages.post("/files/remove")
def remove_file() -> ResponseReturnValue:
    return act(lambda project: told(key_files.remove_file(project, seen_item(project, FILE).id)))


@pages.post("/items/correct")
def correct() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        item = seen_item(project, QUESTION, FILE, LESSON)
        edits = forms.edits({"text": item.text, "role": item.reason, "cause": item.reason, "fix": item.fix})
        own = {FILE: ("role",), LESSON: ("cause", "fix")}.get(item.kind, ())
        fields = {name: edits[name] for name in own if name in edits}
        return told(correcting.correct(project, item.kind, item.id, edits.get("text", item.text), **fields))

    return act(action)


@pages.post("/items/pin")
def pin() -> ResponseReturnValue:
    return act(lambda project: told(pins.pin(project, typed("ref"))))


@pages.post("/items/unpin")
def unpin() -> ResponseReturnValue:
    return act(lambda project: told(pins.unpin(project, typed("ref"))))


@pages.post("/items/confirm")
def confirm() -> ResponseReturnValue:
    return act(lambda project: told(confirm_item(project, typed("ref"))))
