"""The Settings page. Saving writes only the fields that the user changed."""

import json
from collections.abc import Mapping, Sequence

from flask import Blueprint
from flask.typing import ResponseReturnValue

from git_alltoone.formats.state import TRIGGERS
from git_alltoone.model.errors import MovedOn
from git_alltoone.model.findings import is_healthy
from git_alltoone.model.settings import SETTINGS, WORKFLOW
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading, read
from git_alltoone.settings import config
from git_alltoone.web import forms
from git_alltoone.web.actions import act
from git_alltoone.web.request import Done, page, visit

pages = Blueprint("settings", __name__)

GROUPS = {
    "agent": ("lang", TRIGGERS, "session_start", "speak_up", "autocommit", "auto_snapshot", "previous_chat"),
    "team": (WORKFLOW, "claims", "claim_minutes"),
    "recall": ("half_life_days", "stale_days", "auto_ingest"),
    "limits": tuple(key for key in SETTINGS if key.startswith("limits.")),
}


@pages.get("/settings")
def show() -> str:
    values, project = _values(visit().healthy()), visit().project()
    faults = project.read_settings()[1]
    return page(
        "settings.html",
        groups=GROUPS,
        settings=SETTINGS,
        values=values,
        faults=faults,
        is_readable=is_healthy(faults),
        can_gather=project.writes_changes or project.change_files.size,
    )


@pages.post("/settings")
def save() -> ResponseReturnValue:
    return act(_save, "settings.show")


def _save(project: Project) -> Done:
    before = _values(read(project))
    if not (edits := forms.edits(before)):
        return Done("unchanged")
    gathers = WORKFLOW in edits and project.change_files.size
    notices, after = _set(project, edits), _values(read(project))

    def undo() -> Sequence[str]:
        if any(value != after[key] for key, value in _values(read(project)).items() if key in edits):
            raise MovedOn
        if WORKFLOW in edits and project.change_files.size:  # To switch back would gather and commit them.
            raise MovedOn
        return _set(project, {key: str(before[key]) for key in edits})

    return Done("saved", notices=notices, undo=None if gathers else undo)


def _set(project: Project, texts: Mapping[str, str]) -> list[str]:
    typed = dict(texts)
    if TRIGGERS in typed:  # As a list, so that a phrase may hold a comma. The usual ones are not stored.
        phrases = typed[TRIGGERS].split("\n")
        typed[TRIGGERS] = json.dumps(
            [] if phrases == config.default_triggers() else phrases, ensure_ascii=False
        )
    return config.set_settings(project, typed)


def _values(reading: Reading) -> dict[str, object]:
    values = {**reading.settings, TRIGGERS: "\n".join(config.triggers(reading.memory))}
    return {key: values[key] for keys in GROUPS.values() for key in keys}
