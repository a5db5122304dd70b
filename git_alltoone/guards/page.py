"""The form that sets a decision's guard."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from git_alltoone.guards import commands
from git_alltoone.memory.details import AllDetails
from git_alltoone.model.items import DECISION
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.web import forms
from git_alltoone.web.actions import act, seen_item, told
from git_alltoone.web.request import Done

pages = Blueprint("guards", __name__)


@pages.post("/decisions/guard")
def set_guard() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        decision = seen_item(project, DECISION)
        if not (given := forms.typed_fields(DECISION, AllDetails(read(project).memory).of(decision))):
            return Done("unchanged", decision.text)
        return told(commands.set_guard(project, decision.id, given, yes=True), "guarded")

    return act(action)
