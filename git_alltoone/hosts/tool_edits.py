"""What a host's editing tool is about to do, from its arguments. Pure."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from git_alltoone.hosts.loose_json import record_of, text_at, value_at

_PATH = ("file_path", "filePath", "notebook_path", "path", "target_file")
_WHOLE = ("content", "contents", "file_text")
_OLD, _NEW = ("old_string", "oldString", "old_str"), ("new_string", "newString", "new_str")
_LOOSE = ("new_source", "newCode", "code", "insert_text")  # Lines whose place the tool works out.
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple", "expected_replacements")
_FILE = r"(?m)^\*\*\* (Add|Update|Delete) File: (.*\S)[ \t]*\n(?:\*\*\* Move to: (.*\S)[ \t]*\n)?"


class Replacement(NamedTuple):
    old: str
    new: str
    is_everywhere: bool = False


class ToolEdit(NamedTuple):
    path: str  # As the agent named it.
    whole: str | None = None  # The file's new content.
    replacements: tuple[Replacement, ...] = ()
    deletes: bool = False
    moves_to: str = ""

    def applied(self, text: str) -> str:
        """Tools also match loosely. What finds no exact place here goes to the end, as far as it is new."""
        if self.whole is not None:
            return self.whole
        for old, new, is_everywhere in self.replacements:
            if old and old in text:
                text = text.replace(old, new, -1 if is_everywhere else 1)
            elif old != new:
                known = {line.strip() for line in (old or text).split("\n")}
                added = [line for line in new.split("\n") if line.strip() not in known or not text]
                text += "\n" * (text[-1:] not in ("", "\n")) + "\n".join(added) + "\n"
        return text


def tool_edits(tool: str, given: Any) -> list[ToolEdit]:
    """A tool's arguments are an object, the same as JSON text, or a bare patch."""
    fields = (
        (record_of(given.encode(errors="replace")) or {"input": given}) if isinstance(given, str) else given
    )
    if path := _text(fields, _PATH):
        return [] if text_at(fields, "command") == "view" else [_of_a_file(tool, path, fields)]
    if isinstance(parts := value_at(fields, "replacements") or value_at(fields, "files"), list):
        found: dict[str, ToolEdit] = {}
        for part in parts:
            if path := (part if isinstance(part, str) else _text(part, _PATH)):
                edit, before = _of_a_file(tool, path, part), found.get(path, ToolEdit(path))
                found[path] = edit._replace(replacements=before.replacements + edit.replacements)
        return list(found.values())
    return list(_of_a_patch(_text(fields, ("command", "patchText", "input", "patch")) or ""))


def _of_a_file(tool: str, path: str, fields: Any) -> ToolEdit:
    parts = edits if isinstance(edits := value_at(fields, "edits"), list) else [fields]
    replacements = (
        Replacement(
            _text(part, _OLD) or "", new, any(value_at(part, key) not in (None, False) for key in _EVERYWHERE)
        )
        for part in parts
        if (new := _text(part, (*_NEW, *_LOOSE))) is not None
    )
    return ToolEdit(path, _text(fields, _WHOLE), tuple(replacements), deletes="delete" in tool.lower())


def _of_a_patch(patch: str) -> Iterator[ToolEdit]:
    parts = re.split(_FILE, f"{patch}\n")[1:]
    for did, path, moves_to, body in (parts[at : at + 4] for at in range(0, len(parts), 4)):
        hunks = [
            hunk.split("\n") for hunk in re.split(r"(?m)^@@.*\n", re.split(r"(?m)^\*\*\* End P", body)[0])
        ]
        sides = [
            ["\n".join(line[1:] for line in hunk if line[:1] in (" ", sign)) for sign in "-+"]
            for hunk in hunks
        ]
        whole = f"{sides[0][1]}\n" if did == "Add" else None
        replacements = tuple(Replacement(old, new) for old, new in sides)
        yield ToolEdit(path, whole, replacements, did == "Delete", moves_to or "")


def _text(fields: Any, keys: tuple[str, ...]) -> str | None:
    named = (key for key in keys if isinstance(value_at(fields, key), str))
    return next((text_at(fields, key).replace("\r\n", "\n") for key in named), None)
