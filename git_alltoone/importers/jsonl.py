"""Notes from any program: a JSON object a line."""

import json
from typing import Any

from git_alltoone.importers.found import checked, read_text
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import KINDS, MOODS, SCOPES, WORK, Note
from git_alltoone.text.dates import note_time

_EXAMPLE = '{"text": "Deploys stop on Fridays", "kind": "convention", "at": "2026-03-01T14:05:00+03:00"}'


def read_notes(path: str) -> list[Note]:
    notes = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                note = _note(json.loads(line))
            except (ValueError, RecursionError) as error:
                cause = (
                    _("not JSON ({cause})", cause=error.msg)
                    if isinstance(error, json.JSONDecodeError)
                    else error
                )
                message = _(
                    "{path}, line {number}: {cause}, so nothing was imported",
                    path=path,
                    number=number,
                    cause=cause,
                )
                raise Refusal(message, _("make it a line like {example}", example=_EXAMPLE)) from None
            notes.append(checked(note, _("{path}, line {number}", path=path, number=number)))
    return notes


def _note(value: Any) -> Note:
    if not isinstance(value, dict):
        raise ValueError(_("not a JSON object"))
    # A `Scope` that went unread would publish a private note.
    fields = {key.strip().lower(): field for key, field in value.items() if field not in (None, "")}
    if "at" not in fields and "date" in fields:  # As `recall --json` calls it.
        fields["at"] = fields["date"]
    text = fields.get("text")
    if not isinstance(text, str) or not text.strip():
        raise ValueError(_('"text" is missing or is not text'))
    try:
        at = note_time(str(fields["at"])) if "at" in fields else ""
    except ValueError:
        raise ValueError(_('"at" is not an ISO 8601 time')) from None
    note = Note(
        text.strip(),
        _one_of(fields, "kind", KINDS, "fact"),
        _one_of(fields, "scope", SCOPES, WORK),
        at,
        int(_one_of(fields, "mood", tuple(map(str, MOODS)), "0")),
        _name(fields, "thread"),
        _name(fields, "ref"),
        _paths(fields),
    )
    try:
        f"{note.text}{note.thread}{note.ref}{''.join(note.paths)}".encode()
    except UnicodeError:
        raise ValueError(_("holds half of a surrogate pair")) from None
    return note


def _one_of(fields: dict[str, Any], key: str, choices: tuple[str, ...], default: str) -> str:
    value = str(fields.get(key, default)).strip().lower().removesuffix(".0")
    if value not in choices:
        raise ValueError(_('"{key}" must be one of {choices}', key=key, choices=", ".join(choices)))
    return value


def _name(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if type(value) not in (str, int) or len(str(value)) > 500:
        raise ValueError(_('"{key}" must be a whole number, or text of up to 500 characters', key=key))
    return str(value)


def _paths(fields: dict[str, Any]) -> tuple[str, ...]:
    """Another tool may mean something else by the key."""
    paths = fields.get("in")
    return tuple(path for path in paths if isinstance(path, str) and path) if isinstance(paths, list) else ()
