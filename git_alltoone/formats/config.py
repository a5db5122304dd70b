"""context/config.json and its local counterpart: the settings that differ from the defaults."""

import re
from contextlib import suppress

from git_alltoone.formats.decoding import BOM, decode_merged
from git_alltoone.formats.json_text import Json, read_object, rewrite
from git_alltoone.locale import _
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import Any
from git_alltoone.model.settings import DEFAULTS, PULL_REQUESTS, SETTINGS, WORKFLOW, Settings

_KEY = r"""(?m)(?:^|[{,])[ \t]*["']?([\w.$@-]+)["']?[ \t]*:"""


def read_settings(name: str, text: str, local: bool) -> tuple[Json, list[str]]:
    """The valid settings by their dotted names, and why the others were ignored."""
    values, complaints = {}, []
    for key, value in _flatten(_object(name, text)).items():
        setting = SETTINGS.get(key)
        if type(value) is float and value.is_integer():
            value = int(value)
        if setting is None:  # A later release may know it.
            if not isinstance(value, dict) and any(known.startswith(f"{key}.") for known in SETTINGS):
                complaints.append(_("{key} is ignored, since it must be an object", key=key))
        elif setting.local and not local:
            complaints.append(_("{key} is ignored here, since only each clone may set it", key=key))
        elif not setting.accepts(value):
            message = _("{key} is ignored, since it must be {expected}", key=key, expected=setting.expected)
            complaints.append(message)
        else:
            values[key] = value
    return values, complaints


def is_foreign(data: bytes) -> bool:
    """Whether a context/config.json is the project's own file, which only shares the name of ours.

    It is, if it has a key that is no setting and sets nothing of ours. One that is not JSON is told by what
    looks like its keys, so that our own file with a slip in it is still known.
    """
    text = data[: bounds.HOT_FILE_BYTES].decode("utf-8-sig", errors="replace")
    try:
        found = _object(names.CONFIG, text)
    except Unreadable:
        known = {part for key in SETTINGS for part in (key, *key.split("."))}
        keys = set(re.findall(_KEY, text))
        return bool(keys - known) if keys else text.lstrip().startswith(("[", "/", "#"))
    return not all(map(_is_setting, found)) and not read_settings(names.CONFIG, text, local=False)[0]


def settings_in(files: Files) -> Settings:
    """Those that a state of the files sets. One that can't be read gives way to the defaults."""
    with suppress(Unreadable):
        text = decode_merged(names.CONFIG, files.get(names.CONFIG, b""))
        return {**DEFAULTS, **read_settings(names.CONFIG, text, local=False)[0]}
    return DEFAULTS


def uses_pull_requests(files: Files) -> bool:
    return (
        PULL_REQUESTS.encode() in files.get(names.CONFIG, b"")
        and settings_in(files)[WORKFLOW] == PULL_REQUESTS
    )


def holds_only_settings(text: str) -> bool:
    try:
        return all(map(_is_setting, _object(names.CONFIG, text)))
    except Unreadable:
        return False


def with_setting(name: str, text: str, key: str, value: Any) -> str:
    data = _object(name, text)
    group, __, leaf = key.rpartition(".")
    if group:
        data.pop(key, None)
        if not isinstance(data.get(group), dict):
            data[group] = {}
    holder = data[group] if group else data
    holder[leaf] = value
    if value == SETTINGS[key].default:
        del holder[leaf]
    if group and not holder:
        del data[group]
    return rewrite(text if "{" in text else "", data)


def _is_setting(key: str) -> bool:
    return key == "$schema" or any(key in (known, known.partition(".")[0]) for known in SETTINGS)


def _object(name: str, text: str) -> Json:
    return read_object(name, text) if text.removeprefix(BOM).strip() else {}


def _flatten(data: Json) -> Json:
    flat = dict(data)
    for group, members in data.items():
        if isinstance(members, dict):
            flat |= {f"{group}.{key}": value for key, value in members.items()}
    return flat
