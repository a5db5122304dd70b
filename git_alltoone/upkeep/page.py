"""Tidy and optimize: a preview, and then exactly what it showed or nothing."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from git_alltoone.model.errors import MovedOn
from git_alltoone.project.project import Project
from git_alltoone.recall import queries
from git_alltoone.recall.library import Library
from git_alltoone.upkeep.optimize import optimize
from git_alltoone.web.actions import act
from git_alltoone.web.forms import refuse_if_moved_on
from git_alltoone.web.request import Done, page, visit

pages = Blueprint("upkeep", __name__, url_prefix="/settings")


@pages.get("/tidy")
def show_tidy() -> str:
    with Library(visit().project()) as library:
        return page("tidy.html", plan=queries.tidy(library, dry_run=True))


@pages.post("/tidy")
def run_tidy() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        with Library(project) as library:
            refuse_if_moved_on(queries.tidy(library, dry_run=True))
            tidied = queries.tidy(library)

        def undo() -> list[str]:
            with Library(project) as library:
                sunk = {note.id for note in queries.sunk(library)}
                if any(n.id not in sunk for n in tidied.sunk) or any(n.id in sunk for n in tidied.raised):
                    raise MovedOn
                queries.untidy(library, tidied)
            return []

        return Done("tidied", undo=undo)

    return act(action, "upkeep.show_tidy", then="settings.show")


@pages.get("/optimize")
def show_optimize() -> str:
    return page("optimize.html", plan=optimize(visit().project(), dry_run=True))


@pages.post("/optimize")
def run_optimize() -> ResponseReturnValue:
    def action(project: Project) -> Done:
        refuse_if_moved_on(optimize(project, dry_run=True).cleanups)
        done = optimize(project)
        return Done("optimized", done.committed, done.notices)

    return act(action, "upkeep.show_optimize", then="settings.show")
