"""Reading and changing settings, the trigger phrases among them."""

import json
from contextlib import suppress

from git_alltoone.formats import vocabulary
from git_alltoone.formats.config import with_setting
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.json_text import canonical
from git_alltoone.formats.state import TRIGGERS
from git_alltoone.locale import N_, _
from git_alltoone.memory.memory import Memory
from git_alltoone.model.changes import CHANGED, SETTING, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import ERROR
from git_alltoone.model.items import Item
from git_alltoone.model.settings import SETTINGS, WORKFLOW
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.saving.write import write, write_beside
from git_alltoone.text.cleaning import clean, quoted

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def triggers(memory: Memory) -> list[str]:
    """The phrases that start a resume."""
    return list(memory.triggers) or default_triggers()


def default_triggers() -> list[str]:
    return vocabulary.spellings("texts", "triggers")


def all_settings(project: Project) -> dict[str, object]:
    return {**project.settings, TRIGGERS: triggers(read(project).memory)}


def get_setting(project: Project, key: str) -> object:
    return all_settings(project)[key] if key == TRIGGERS else project.settings[_known(key)]


def set_setting(project: Project, key: str, typed: str) -> list[str]:
    """`typed` is the value as a user would type it. Gives the notices."""
    typed = clean(typed, N_("the value"), required=False)
    if key == TRIGGERS:
        return write(project, lambda __: [_setting(key, _phrases(typed))]).notices
    value = _value(_known(key), typed)
    if key == WORKFLOW:
        from git_alltoone.pull_requests.switching import switch  # Slow to import.

        return switch(project, str(value))
    if not SETTINGS[key].local:
        return write_beside(project, [_setting(key, value)])[1]
    with project.locked():
        name = project.local_config
        old = decode_merged(name, project.shared.read(name) or b"")
        if old or value != SETTINGS[key].default:
            project.shared.write(name, with_setting(name, old, key, value).encode())
    return []


def set_settings(project: Project, typed: dict[str, str]) -> list[str]:
    """All of them or none. What memory may still refuse goes first: the workflow, and then the triggers."""
    for key, text in typed.items():
        text = clean(text, N_("the value"), required=False)
        if key == TRIGGERS:
            _phrases(text)
        else:
            _value(_known(key), text)
    with project.locked():
        for finding in project.read_settings()[1] if typed else ():
            if finding.level == ERROR:
                raise Refusal(finding.message, finding.fix)
        keys = sorted(typed, key=lambda key: (key != WORKFLOW, key != TRIGGERS, _is_local(key)))
        return list(dict.fromkeys(notice for key in keys for notice in set_setting(project, key, typed[key])))


def _is_local(key: str) -> bool:
    return key in SETTINGS and SETTINGS[key].local


def _setting(key: str, value: object) -> Change:
    return Change(Item(SETTING, key, canonical(value)), CHANGED)


def _known(key: str) -> str:
    if key not in SETTINGS:
        message = _("there is no setting {key}", key=quoted(key))
        raise Refusal(message, _("see them with: git alltoone config"))
    return key


def _value(key: str, typed: str) -> object:
    setting, value = SETTINGS[key], None
    with suppress(KeyError, ValueError):
        kind = type(setting.default)
        value = _TRUTH[typed.lower()] if kind is bool else kind(typed)
    if not setting.accepts(value):
        message = _("{key} can't be {typed}", key=key, typed=quoted(typed))
        raise Refusal(message, _("give {expected}", expected=setting.expected))
    return value


def _phrases(typed: str) -> tuple[str, ...]:
    """A JSON list, or phrases between commas. None at all brings the defaults back."""
    parts = typed.replace("，", ",").replace("、", ",").replace("\n", ",").split(",")
    if typed.startswith("["):
        try:
            parts = [clean(part, required=False) for part in json.loads(typed)]
        except (ValueError, AttributeError, RecursionError):
            message = _("{triggers} is not a JSON list of texts", triggers=TRIGGERS)
            raise Refusal(message, _("put commas between the phrases")) from None
    return tuple(dict.fromkeys(filter(None, (part.strip() for part in parts))))
