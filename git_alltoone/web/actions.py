"""What every form has in common: it acts once, goes back to its screen, and can be undone."""

import secrets
from collections.abc import Callable

from flask import Blueprint, current_app, redirect, request
from flask.typing import ResponseReturnValue

from git_alltoone.model.errors import MovedOn, Refusal
from git_alltoone.model.items import REWORDED, Item
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.records.new_record import successor_of
from git_alltoone.saving.claims import register_locked
from git_alltoone.saving.outcome import Outcome, keep
from git_alltoone.web import forms
from git_alltoone.web.request import Done, as_refusal, visit
from git_alltoone.web.undo import Undo

pages = Blueprint("actions", __name__)

_KEPT = 100  # Actions.
_UNDONE = "undone"


def act(action: Callable[[Project], Done], usual: str = "now.show", then: str = "") -> ResponseReturnValue:
    """A refusal is shown on the form's screen, or else on `usual`. So is a result, unless `then` is given."""
    here = visit()
    asked = request.args.get("on", "")
    here.screen = asked if asked.partition(".")[2].startswith("show") and _exists(asked) else usual
    form = [request.path, *request.form.items(multi=True)]
    key = forms.fingerprint(form) if "once" in request.form else secrets.token_hex(8)
    try:
        with here.visits.acting:
            if key not in (done := here.visits.done):
                done[key] = _carry_out(action)
                for old in list(done)[:-_KEPT]:
                    del done[old]
    except (Refusal, OSError) as error:
        here.refusal, here.unshown = as_refusal(error), forms.edited()
        del here.sight  # It may be from before a wait for the lock.
        return current_app.make_response((current_app.view_functions[here.screen](), 409))  # type: ignore[arg-type]
    here.screen = then or here.screen
    return redirect(here.link(done=key, at=here.asked_at), 303)


def told(outcome: Outcome, word: str = "") -> Done:
    word = word if word and outcome.did != "unchanged" else outcome.did
    return Done(
        word, outcome.item.text, [*outcome.more, *outcome.notices], [task.text for task in outcome.made_ready]
    )


def seen_item(project: Project, *kinds: str) -> Item:
    """The item that the form was drawn for, if every part of it is still as it was."""
    reading, seen = read(project), request.form.get("seen")
    for item in (item for kind in kinds for item in reading.memory.live(kind)):
        if forms.fingerprint(item) == seen:
            if item.key in reading.unsure:
                keep(project, item)
                project.writes.clear()  # An undo leaves it listed, as it was shown.
            return item
    raise MovedOn


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    def take_back(project: Project) -> Done:
        known, key = visit().visits.done, forms.typed("ref")
        if not ((done := known.get(key)) and done.undo):
            return Done("unchanged")
        notices = done.undo()
        del known[key]
        return Done(_UNDONE, done.was, notices, keys=done.keys)

    return act(take_back)


def _exists(endpoint: str) -> bool:
    return endpoint in current_app.view_functions


def _carry_out(action: Callable[[Project], Done]) -> Done:
    visit().healthy()
    project = visit().project()
    with register_locked(project), project.locked():
        way_back = Undo(project)
        done = action(project)
        return done if done.undo or done.word == _UNDONE else with_undo(done, project, way_back)


def with_undo(done: Done, project: Project, way_back: Undo) -> Done:
    changes = [change for write in project.writes for change in write.changes]
    reworded = (successor_of(change, change.item) for change in changes if change.did == REWORDED)
    keys = {item.key for item in (*(change.item for change in changes), *reworded)}
    return done._replace(undo=way_back, was=way_back.words, keys=keys) if way_back.seal() else done
