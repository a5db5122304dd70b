"""What changed inside settings, and in the keys of state.json that we don't know. Pure."""

import json
from collections.abc import Iterator
from functools import lru_cache

from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.json_text import Json, canonical
from git_alltoone.formats.state import EMPTY, TRIGGERS, read_state
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, KEY, REMOVED, SETTING, Change, Field
from git_alltoone.model.items import Item
from git_alltoone.model.names import Files

_KNOWN = {*EMPTY, TRIGGERS, "format"}


def with_json_keys(changes: list[Change], before: Files, after: Files) -> list[Change]:
    """A setting then names the places in its value that differ, and each unknown key has a change."""
    changes = [_of_setting(change) if change.item.kind == SETTING else change for change in changes]
    old, new = (_unknown(files.get(names.STATE, b"")) for files in (before, after))
    for key in {**old, **new}:
        if key not in old or key not in new:
            value = canonical({**old, **new}[key])
            changes.append(Change(Item(KEY, key, value), ADDED if key in new else REMOVED))
        elif canonical(old[key]) != canonical(new[key]) and (fields := tuple(_fields(old[key], new[key]))):
            changes.append(Change(Item(KEY, key, canonical(new[key])), CHANGED, fields=fields))
    return changes


def _of_setting(change: Change) -> Change:
    """One from a change file may not say what it replaced."""
    pairs = ((json.loads(old), json.loads(new)) for _, old, new in change.fields if old and new)
    return change._replace(fields=tuple(field for pair in pairs for field in _fields(*pair)) or change.fields)


@lru_cache(8)
def _unknown(data: bytes) -> Json:
    """A key in a file's entry is named by that file."""
    if not data:
        return {}
    state = read_state(decode_merged(names.STATE, data)).data
    found = {key: value for key, value in state.items() if key not in _KNOWN}
    for entry in state["files"]:
        found |= {f"files[{entry['path']}].{k}": v for k, v in entry.items() if k not in ("path", "role")}
    return found


def _fields(old: object, new: object) -> Iterator[Field]:
    from deepdiff import DeepDiff  # Slow to import, and most versions change no such value.
    from deepdiff.helper import notpresent

    try:
        found = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0)
    except RecursionError:
        yield Field("value", canonical(old), canonical(new))
        return
    places: dict[str, list[str]] = {}
    for level in (level for levels in found.values() for level in levels):
        steps = (
            f"[{step}]" if isinstance(step, int) else f".{step}" for step in level.path(output_format="list")
        )
        sides = places.setdefault("".join(steps).removeprefix(".") or "value", ["", ""])
        for at, value in enumerate((level.t1, level.t2)):
            sides[at] = sides[at] if value is notpresent else canonical(value)
    yield from (Field(place, *sides) for place, sides in sorted(places.items()))
