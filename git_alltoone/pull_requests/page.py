"""The screen that previews a gather, and then does exactly what it showed or nothing."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from git_alltoone.project.project import Project
from git_alltoone.pull_requests.gather import default_branch_if_elsewhere, gather
from git_alltoone.web.actions import act
from git_alltoone.web.forms import refuse_if_moved_on
from git_alltoone.web.request import Done, page, visit

pages = Blueprint("gather", __name__, url_prefix="/settings")


@pages.get("/gather")
def show_gather() -> str:
    project = visit().project()
    visit().healthy()
    return page(
        "gather.html", plan=gather(project, dry_run=True), default=default_branch_if_elsewhere(project)
    )


@pages.post("/gather")
def run_gather() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        refuse_if_moved_on(gather(project, dry_run=True).changes)
        done = gather(project, yes="warned" in request.form)
        return Done("gathered" if done.is_applied else "unchanged", done.committed, done.notices)

    return act(action, "gather.show_gather", then="settings.show")
