"""The verbs `config`, `track` and `pause`."""

import json
import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.githooks.track import track
from git_alltoone.locale import _
from git_alltoone.project.finding import find_project
from git_alltoone.project.global_memory import open_global, set_up_global
from git_alltoone.project.project import Project
from git_alltoone.settings.config import all_settings, get_setting, set_setting
from git_alltoone.settings.pause import pause, unpause


@verb(
    "config [KEY [VALUE]] [--global] [--json]",
    "List, show or change the settings. --global is for lang, the language outside any project",
)
def config(call: Call) -> None:
    key = call.value("KEY")
    project = _global_memory(key, call.flag("VALUE")) if call.flag("--global") else call.project()
    if call.flag("VALUE"):
        tell_all(set_setting(project, key, call.text("VALUE")))
    values = {key: get_setting(project, key)} if key else all_settings(project)
    if call.flag("--json"):
        show_json(values)
    elif key and not call.flag("VALUE"):
        show(_as_typed(values[key]))
    else:
        show("\n".join(f"{name} = {_as_typed(value)}" for name, value in values.items()))


@verb("track PATH...", "Give other Markdown files our merge driver")
def run_track(call: Call) -> None:
    added = track(call.project(), call.values("PATH"), os.getcwd())
    show("\n".join(_("Tracking {pattern}", pattern=pattern) for pattern in added) or _("Tracked already"))
    if added:
        show(_("Commit .gitattributes, so that every clone merges them this way"))


def _global_memory(key: str, to_write: bool) -> Project:
    if key != "lang":
        raise WrongUsage(_("--global goes only with the setting lang"))
    return set_up_global() if to_write else open_global()


def _as_typed(value: object) -> str:
    return (
        ", ".join(value)
        if isinstance(value, list)
        else value
        if isinstance(value, str)
        else json.dumps(value)
    )


@verb("pause", "Stop writes and reminders in this clone. Merging stays safe")
def run_pause(call: Call) -> None:
    if pause(call.project()):
        show(_("Paused memory in this clone. To go on: git alltoone unpause"))
    else:
        show(_("Memory is already paused in this clone. To go on: git alltoone unpause"))


@verb("unpause", "Let memory be written again")
def run_unpause(call: Call) -> None:
    show(_("Memory is on again") if unpause(find_project()) else _("Memory is not paused"))
