"""JSON objects that are read strictly and rewritten with untouched members keeping their bytes."""

import json
import re

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.markdown import line_end
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import NotJson, Unreadable
from git_alltoone.model.quick_typing import Any, NamedTuple

Json = dict[str, Any]

_BLANK = " \t\r\n"
_scan = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    lead: str  # The white space before it.
    name: str  # `"key": ` as typed; empty in a list.
    raw: str
    key: str | None
    value: Any


def read_object(name: str, text: str) -> Json:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
        found: Json = {}
        for key, value in pairs:
            if key in found:
                raise Unreadable(name, _("the key {key} appears twice", key=canonical(key)), "duplicate-key")
            found[key] = value
        return found

    too_deep = Unreadable(
        name, _("is nested more than {limit} levels deep", limit=bounds.JSON_DEPTH), "too-large"
    )
    try:
        value = json.loads(text.removeprefix(BOM), object_pairs_hook=without_repeats)
        if "\\u" in text:
            canonical(value).encode()
    except json.JSONDecodeError as error:
        raise NotJson(name, error.lineno, error.msg) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Unreadable(
            name, _("holds half of a surrogate pair, or a number with too many digits")
        ) from None
    if not isinstance(value, dict):
        raise Unreadable(name, _("must be a JSON object"), "wrong-type")
    if _is_too_deep(value):
        raise too_deep
    return value


def canonical(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def rewrite(text: str, wanted: Json) -> str:
    """`text`, changed as little as it takes to read as `wanted`."""
    text = text or "{}\n"
    start = text.index("{")
    __, end = _scan(text, start)
    return text[:start] + _rewritten(text[start:end], wanted, line_end(text)) + text[end:]


def _rewritten(raw: str, wanted: Any, indent: str) -> str:
    """`indent` is a line end and the white space of the line that the value starts on."""
    if not isinstance(wanted, dict | list) or not wanted or raw[:1] != "[{"[isinstance(wanted, dict)]:
        return _dump(wanted)
    members, closing = _members(raw)
    usual = members[-1].lead if members else indent + "  "
    if len(members) == 1 and "\n" not in usual:
        usual = " "
    inner = usual[usual.rfind("\n") - ("\r" in usual) :] if "\n" in usual else indent
    parts = []
    if isinstance(wanted, dict):
        named = {member.key: member for member in members}
        for key, value in wanted.items():
            blank = "[]" if isinstance(value, list) else "{}" if isinstance(value, dict) else ""
            old = named.get(key) or _Member(usual, f"{_dump(key)}: ", blank, key, None)
            same = key in named and canonical(old.value) == canonical(value)
            parts.append((old.lead, old.name + (old.raw if same else _rewritten(old.raw, value, inner))))
    else:
        known = {canonical(member.value): member.raw for member in members}
        parts = [(usual, known.get(canonical(value)) or _dump(value)) for value in wanted]
    first = members[0].lead if members else usual
    body = ",".join((lead or usual if at else first) + part for at, (lead, part) in enumerate(parts))
    return raw[0] + body + (closing if members else indent) + raw[-1]


def _members(raw: str) -> tuple[list[_Member], str]:
    """The members of a valid object or list, and the white space before its closing bracket."""
    members: list[_Member] = []
    at = end = 1
    while (start := _skip(raw, at)) < len(raw) - 1:
        key, value_start = None, start
        if raw[0] == "{":
            key, after = _scan(raw, start)
            value_start = _skip(raw, _skip(raw, after) + 1)
        value, end = _scan(raw, value_start)
        members.append(_Member(raw[at:start], raw[start:value_start], raw[value_start:end], key, value))
        at = _skip(raw, end) + 1
    return members, raw[end:-1]


def _skip(raw: str, at: int) -> int:
    while at < len(raw) and raw[at] in _BLANK:
        at += 1
    return at


def _dump(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if text.isprintable():
        return text
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]", lambda m: f"\\u{ord(m[0]):04x}", text)


def _is_too_deep(value: Json) -> bool:
    level: list[Any] = [value]
    for __ in range(bounds.JSON_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True
