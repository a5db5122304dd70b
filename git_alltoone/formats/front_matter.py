"""Front matter, which is flat YAML between two `---` lines, and the header that handoff.md keeps in it."""

import json
import re
from itertools import pairwise

from git_alltoone.formats.markdown import is_placeholder, line_end, split_lines, unwrap
from git_alltoone.locale import _
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import Header
from git_alltoone.model.names import HANDOFF


def find_front(text: str, lines_above: int, key: str = "") -> tuple[str, str, str]:
    """The text above the front matter, the front matter with its two rules, and the text below it.

    Editors and agents put a title on top, so `lines_above` lines may come first. With a `key`, any block
    that has that key counts, however odd its other lines. Without front matter, all is "below".
    """
    lines = split_lines(text)
    rules = [at for at, line in enumerate(lines) if line.strip(" \t\r\n\ufeff") in ("---", "...")]
    for start, end in pairwise(rules[:4]):
        inner = lines[start + 1 : end]
        if start <= lines_above and (key in map(field_name, inner) if key else _is_yaml(inner)):
            return "".join(lines[:start]), "".join(lines[start : end + 1]), "".join(lines[end + 1 :])
    return "", "", text


def _is_yaml(lines: list[str]) -> bool:
    """Tells front matter from Markdown that happens to stand between two horizontal rules."""
    keys = [line for line in lines if line.strip() and not line.startswith(("#", " ", "\t", "- "))]
    has_heading = any(not above.strip() and line.startswith("#") for above, line in pairwise(lines))
    return bool(keys) and all(field_name(line) or ": " in line for line in keys) and not has_heading


def split_front(text: str) -> tuple[str, str]:
    """Of handoff.md: all up to the end of its header, and the rest. Without a header the first is empty."""
    above, front, below = find_front(text, lines_above=11, key="version")
    if front:
        return above + front, below
    return _from_heading(text) or ("", text)


def _from_heading(text: str) -> tuple[str, str] | None:
    """A formatter that knows no front matter reads it as a rule and a heading, and saves it as those."""
    if not (match := re.match(r"(\ufeff?)(?:_{3,}|\*{3,}|-{3,})\s+## (.*\bversion: .*?)(\r?\n)", text)):
        return None
    line = re.sub(r"\\([\\*_\[\]<#&`])", r"\1", match[2])
    fields = re.findall(r"""[\w-]+: (?:"(?:\\.|[^"\\])*"|.*?)(?= [\w-]+: |$)""", line)
    return match[1] + "".join(part + match[3] for part in ("---", *fields, "---")), text[match.end() :]


def field_name(line: str) -> str:
    name, colon, __ = line.partition(":")
    name = name.rstrip().strip("\"'")
    return name.lower() if colon and name.replace("-", "_").isidentifier() else ""


def split_fields(front: str) -> list[str]:
    """Each key with the lines indented under it, and each other line on its own."""
    fields: list[str] = []
    for line in split_lines(front):
        if (
            fields
            and field_name(fields[-1])
            and line.startswith((" ", "\t", "- "))
            and line.strip("- \t\r\n")
        ):
            fields[-1] += line
        else:
            fields.append(line)
    return fields


def read_fields(front: str) -> dict[str, str]:
    """The top-level values. A folded or wrapped one is joined."""
    return {field_name(field): _read_value(field) for field in split_fields(front) if field_name(field)}


def read_header(front: str) -> Header:
    if not front:
        raise Unreadable(HANDOFF, _("has no front matter with a version between two --- lines"), "wrong-type")
    fields: dict[str, str] = {}
    for field in split_fields(front):
        if (name := field_name(field)) in Header._fields:
            if name in fields:
                raise Unreadable(HANDOFF, _('the key "{name}" appears twice', name=name), "duplicate-key")
            fields[name] = _read_value(field)
    version = fields.pop("version", "").removeprefix("v")
    if not version.isdecimal() or len(version) > 18:
        raise Unreadable(HANDOFF, _('"version" must be a whole number'), "wrong-type")
    return Header(int(version), **fields)


def with_header(front: str, header: Header) -> str:
    """Rewrites only the lines whose values change."""
    old = read_header(front)
    lines = split_fields(front)
    for name, was, value in zip(Header._fields, old, header, strict=True):
        if was == value:
            continue
        at = next((at for at, line in enumerate(lines) if field_name(line) == name), None)
        line = f"{name}: {_spelling(name, value)}{line_end(front)}"
        if at is None:
            lines.insert(-1, line)
        else:
            lines[at] = line
    return "".join(lines)


def read_scalar(raw: str) -> str:
    if raw.startswith('"'):
        try:
            return str(json.JSONDecoder().raw_decode(raw)[0]).encode(errors="replace").decode()
        except ValueError:
            return raw.strip('"')
    if raw.startswith("'"):
        return raw[1:].replace("''", "\0").partition("'")[0].replace("\0", "'")
    value = f" {raw}".partition(" #")[0].strip()
    return "" if is_placeholder(value) else value


def _read_value(field: str) -> str:
    first, *rest = field.partition(":")[2].split("\n")
    if first.strip() in (">", ">-", ">+", "|", "|-", "|+"):
        return unwrap(rest)
    return read_scalar(unwrap([first, *rest]))


def _spelling(name: str, value: object) -> str:
    text = str(value)
    if name == "version" or (name == "updated" and text and not text.strip("0123456789TZ:.+-")):
        return text
    is_word = text[:1].isalpha() and text == text.strip() and all(c.isalnum() or c in " _./-" for c in text)
    if is_word and text.lower() not in ("true", "false", "null", "yes", "no", "on", "off", "y", "n"):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):04x}", quoted)
