"""context/state.json. Its schema is schemas/state.schema.json, which a test holds to this reader."""

from git_alltoone.formats import json_text
from git_alltoone.formats.item_lines import as_one
from git_alltoone.formats.json_text import Json
from git_alltoone.formats.markdown import is_placeholder
from git_alltoone.locale import N_, _
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import FILE, GOAL, TASK, Header, Item, View, by_key, goal_list
from git_alltoone.model.names import STATE, Files
from git_alltoone.model.quick_typing import Any, NamedTuple

FORMAT = 3
TRIGGERS = "unpack_triggers"
RESUME_LOG = "resume_log"
EMPTY: Json = {
    "project": "", "version": 1, "updated": "", "chat_ref": "", "goal": "",
    "files": [], "todo": [], RESUME_LOG: [],
}  # fmt: skip

_LOG_FIELDS = {"v": int, "chat": str, "ok": bool, "note": str}
_KINDS = {
    int: N_("a whole number"),
    str: N_("text"),
    bool: N_("true or false"),
    list: N_("a list"),
    dict: N_("an object"),
}


class State(NamedTuple):
    text: str
    data: Json
    view: View

    @property
    def is_newer(self) -> bool:
        return bool(self.data.get("format", FORMAT) > FORMAT)


def read_state(text: str) -> State:
    data = json_text.read_object(STATE, text)
    _check(data)
    updated = data["updated"].strip()
    header = Header(
        int(data["version"]), "" if is_placeholder(updated) else updated, data["project"], data["chat_ref"]
    )
    tasks = (Item(TASK, task.strip()) for task in data["todo"] if task.strip())
    files = (Item(FILE, entry["path"].strip(), entry.get("role", "").strip()) for entry in data["files"])
    by_path: dict[str, list[Item]] = {}
    for file in files:
        by_path.setdefault(file.text, []).append(file)
    lists = {
        GOAL: goal_list(data["goal"].strip()),
        TASK: tuple(by_key(tasks).values()),
        FILE: tuple(as_one(copies) for path, copies in by_path.items() if path),
    }
    return State(text, data, View(header, lists))


def with_view(data: Json, view: View) -> Json:
    """`data` saying what `view` says, with every key that we don't know kept."""
    entries = {entry["path"].strip(): entry for entry in reversed(data["files"])}
    files = []
    for item in view.of(FILE):
        entry = entries.get(item.text, {"path": item.text, "role": item.reason})
        files.append(
            entry if entry.get("role", "").strip() == item.reason else {**entry, "role": item.reason}
        )
    return {
        **with_header(data, view.header),
        "goal": data["goal"] if data["goal"].strip() == view.goal else view.goal,
        "files": files,
        "todo": [item.text for item in view.of(TASK)],
    }


def with_header(data: Json, header: Header) -> Json:
    version = data["version"] if int(data["version"]) == header.version else header.version
    changes = {"project": header.project, "updated": header.updated, "chat_ref": header.chat_ref}
    return {**data, **changes, "version": version}


def _check(data: Json) -> None:
    if "format" in data:
        _expect(data["format"], int, "format")
    for key, example in EMPTY.items():
        if key not in data:
            _refuse(data, _('the key "{key}" is missing', key=key))
        if not (key == "version" and _is_quoted_number(data[key])):
            _expect(data[key], type(example), key, data)
    if int(data["version"]) < 0:
        _refuse(data, _('"version" must not be negative'))
    _expect(data.get(TRIGGERS, []), list, TRIGGERS)
    for key in ("todo", TRIGGERS):
        for at, text in enumerate(data.get(key, [])):
            _expect(text, str, f"{key}[{at}]", data)
    for at, entry in enumerate(data["files"]):
        _expect(entry, dict, f"files[{at}]", data)
        _expect(entry.get("path"), str, f"files[{at}].path", data)
        _expect(entry.get("role", ""), str, f"files[{at}].role", data)
    for at, entry in enumerate(data[RESUME_LOG]):
        _expect(entry, dict, f"{RESUME_LOG}[{at}]", data)
        for key, kind in _LOG_FIELDS.items():
            if key in entry and not (key == "v" and _is_quoted_number(entry[key])):
                _expect(entry[key], kind, f"{RESUME_LOG}[{at}].{key}", data)


def _is_quoted_number(value: Any) -> bool:
    return isinstance(value, str) and value.isascii() and value.isdecimal() and len(value) < 10


def _expect(value: Any, kind: type, where: str, data: Json | None = None) -> None:
    if type(value) is not kind and not (kind is int and type(value) is float and value.is_integer()):
        _refuse(data or {}, _('"{where}" must be {expected}', where=where, expected=_(_KINDS[kind])))


def _refuse(data: Json, cause: str) -> None:
    if data.get("format", FORMAT) > FORMAT:
        raise newer_format(data)
    raise Unreadable(STATE, cause, "wrong-type")


def refuse_newer(files: Files) -> None:
    """For a write that doesn't read the hot files, and so works when they are broken."""
    try:
        state = read_state(files.get(STATE, b"").decode(errors="replace"))
    except Unreadable:
        return
    if state.is_newer:
        raise newer_format(state.data)


def newer_format(data: Json) -> Unreadable:
    cause = _(
        "has format {format}, and this version knows only up to {known}, so it is read-only",
        format=data["format"],
        known=FORMAT,
    )
    return Unreadable(STATE, cause, "newer-format", _("upgrade git-alltoone"))
