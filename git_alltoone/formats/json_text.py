"""JSON objects, read strictly, and rewritten so that comments and untouched members keep their bytes."""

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
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_scan = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str  # In a list, its value in canonical form.
    value: Any
    lead: str  # The white space and comments before it.
    start: int
    value_start: int
    end: int
    trail: str  # What stands between it and its comma.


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


def without_comments(text: str) -> str:
    """Spaces take their place, so every line and position is the same. One that is never closed stays."""

    def blanked(match: re.Match[str]) -> str:
        is_comment = match[0].startswith("//") or re.fullmatch(r"(?s)/\*.*\*/", match[0])
        return re.sub(r"[^\r\n]", " ", match[0]) if is_comment else match[0]

    return re.sub(f"{_STRING}|{_COMMENT}", blanked, text)


def without_last_commas(text: str) -> str:
    """Of a text with no comments. A space takes the place of a comma before a closing bracket."""
    return re.sub(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])", lambda match: match[1] or " ", text)


def rewrite(text: str, wanted: Json, is_settings: bool = False) -> str:
    """`text`, changed as little as it takes to read as `wanted`.

    In our own files a new or changed item of a list takes one line, so that git merges it whole.
    Another program's settings may have comments and last commas, and what is added there is spread out.
    """
    editor = _Editor(text := text or "{}\n", is_settings)
    start = editor.strict.index("{")
    value, end = _scan(editor.strict, start)
    whole = _Member("", value, "", start, start, end, "")
    return text[:start] + editor.changed(whole, wanted, line_end(text)) + text[end:]


class _Editor:
    """`indent` is a line end and the white space of the line that a value starts on."""

    def __init__(self, text: str, is_settings: bool) -> None:
        self._text, self._is_settings = text, is_settings
        self._plain = without_comments(text) if is_settings else text
        self.strict = without_last_commas(self._plain) if is_settings else text

    def changed(self, old: _Member, wanted: Any, indent: str) -> str:
        if not (isinstance(old.value, dict | list) and isinstance(wanted, type(old.value))):
            return self._comments(old.value_start, old.end, indent) + _dump(wanted)
        members, comma, closing = self._members(old.value_start)
        usual = _layout(members[-1].lead) if members else indent + "  "
        if len(members) == 1 and "\n" not in usual:
            usual = " "
        inner = usual[usual.rfind("\n") - ("\r" in usual) :] if "\n" in usual else indent
        items = list(wanted.items()) if isinstance(wanted, dict) else [(canonical(v), v) for v in wanted]
        places = _places(members, [key for key, __ in items], self._is_settings and isinstance(wanted, list))
        leads, left_over = self._leads(members, set(places), inner)
        closing, parts = _joined(left_over, closing), list[str]()
        for (key, value), place in zip(items, places, strict=True):
            if place is None:
                name = f"{_dump(key)}: " if isinstance(wanted, dict) else ""
                lead, part = _joined(closing, usual), name + self._new(value, bool(name), usual, inner)
                closing = _layout(closing) if members or (closing.strip() and "\n" in closing) else indent
            else:
                lead, part = leads[place], self._kept(members[place], value, inner)
            if members and not parts and not lead.strip():
                lead = _layout(members[0].lead)
            elif place == 0 and parts:
                lead = lead or usual
            parts.append(lead + part)
        body = ",".join(parts) + comma + closing if parts else closing if closing.strip() else ""
        return self._text[old.value_start] + body + self._text[old.end - 1]

    def _kept(self, old: _Member, wanted: Any, indent: str) -> str:
        is_item = old.start == old.value_start
        if (is_item and not self._is_settings) or canonical(old.value) == canonical(wanted):
            return self._text[old.start : old.end] + old.trail
        return self._text[old.start : old.value_start] + self.changed(old, wanted, indent) + old.trail

    def _new(self, value: Any, has_key: bool, lead: str, indent: str) -> str:
        if self._is_settings:
            return _dump(value, 2 if "\n" in lead else None).replace("\n", indent)
        if not (has_key and isinstance(value, dict | list)):
            return _dump(value)
        blank = "{}" if isinstance(value, dict) else "[]"
        return _Editor(blank, False).changed(_Member("", json.loads(blank), "", 0, 0, 2, ""), value, indent)

    def _members(self, at: int) -> tuple[list[_Member], str, str]:
        """Of the object or list that starts here. Also its last comma if any, and what follows that."""
        text, plain, strict = self._text, self._plain, self.strict
        members, is_object, at = list[_Member](), plain[at] == "{", at + 1
        while plain[start := _skip(plain, at)] not in "]}":
            key, value_start = "", start
            if is_object:
                key, after = _scan(strict, start)
                value_start = _skip(plain, _skip(plain, after) + 1)
            value, end = _scan(strict, value_start)
            is_last = plain[after := _skip(plain, end)] != ","
            key, trail = key if is_object else canonical(value), "" if is_last else text[end:after]
            members.append(_Member(key, value, text[at:start], start, value_start, end, trail))
            if is_last:
                return members, "", text[end:after]
            at = after + 1
        return members, "," if members else "", text[at:start]

    def _leads(self, members: list[_Member], kept: set[int | None], indent: str) -> tuple[list[str], str]:
        """The comments of a member that goes stand before the next. Also gives those that have no next."""
        leads, carried = [], ""
        for place, member in enumerate(members):
            leads.append(lead := _joined(carried, member.lead))
            end = member.end + len(member.trail)
            carried = "" if place in kept else lead + self._comments(member.start, end, indent)
        return leads, carried

    def _comments(self, start: int, end: int, indent: str) -> str:
        """Those in a part that is about to go, a line each."""
        found = re.findall(f"{_STRING}|({_COMMENT})", self._text[start:end]) if self._is_settings else []
        return "".join(comment + indent for comment in found if comment)


def _places(members: list[_Member], keys: list[str], edits_items: bool) -> list[int | None]:
    """The member that becomes each wanted one. With `edits_items`, also one whose place it takes."""
    free: dict[str, list[int]] = {}
    for place, member in enumerate(members):
        free.setdefault(member.key, []).append(place)
    places = [free[key].pop(0) if free.get(key) else None for key in keys]
    for at in range(len(places)) if edits_items else ():
        following = 1 + max((place for place in places[:at] if place is not None), default=-1)
        if places[at] is None and following < len(members) and following not in places:
            places[at] = following
    return places


def _layout(gap: str) -> str:
    """The white space after a gap's comments. Spaces at the end of a comment's line are the comment's."""
    blank = gap[len(gap.rstrip()) :]
    return blank.lstrip(" \t") if blank != gap and "\n" in blank else blank


def _joined(earlier: str, gap: str) -> str:
    """The gap, after the comments of an earlier one. A comment keeps the end of its line."""
    if not earlier.strip():
        return gap
    if gap.lstrip(" \t").startswith(("\r\n", "\n")):
        return earlier.removesuffix(_layout(earlier)) + gap
    return earlier + gap.lstrip(" \t")


def _skip(raw: str, at: int) -> int:
    while at < len(raw) and raw[at] in _BLANK:
        at += 1
    return at


def _dump(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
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
