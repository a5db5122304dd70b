"""Reading a form. It carries a fingerprint of what it showed, and acts only if that is still so."""

from collections.abc import Mapping

from flask import request

from git_alltoone.model.digest import digest
from git_alltoone.model.errors import MovedOn
from git_alltoone.model.fields import FLAG, LIST, LISTS, NO_DETAILS, REF, YES, Details, Row, is_set, rows_of
from git_alltoone.web.text import shown

_UNTYPED = ("from", "once", "seen", "ref", "place", "pin")  # Hidden fields, and plain choices.


def fingerprint(shown: object) -> str:
    return digest(ascii(shown).encode(), size=8)


def refuse_if_moved_on(now: object) -> None:
    if request.form.get("seen") != fingerprint(now):
        raise MovedOn


def as_sent(value: object) -> str:
    """As a browser sends a field back that nobody touched."""
    return str(shown(str(value).lower() if type(value) is bool else str(value))).strip()


def typed(name: str) -> str:
    """A ticked box comes after the hidden field that stands for an empty one, so the last value counts."""
    return "".join(request.form.getlist(name)[-1:]).replace("\r\n", "\n").strip()


def typed_lines(name: str) -> list[str]:
    return [line.strip() for line in typed(name).split("\n") if line.strip()]


def edited() -> dict[str, str]:
    """The fields that the user has typed in."""
    texts = {name: typed(name) for name in request.form if name.partition(".")[0] not in _UNTYPED}
    return {name: text for name, text in texts.items() if not showed(name, text)}


def edits(values: Mapping[str, object]) -> dict[str, str]:
    """Of these fields, those that were edited. `values` is what memory says of them now."""
    found = {name: text for name, text in edited().items() if name in values}
    if not all(showed(name, values[name]) for name in found):
        raise MovedOn
    return found


def showed(name: str, value: object) -> bool:
    return request.form.get(f"seen.{name}") == fingerprint(as_sent(value))


def field_values(kind: str, details: Details = NO_DETAILS) -> dict[Row, str]:
    """What the inputs of a kind's fields hold."""
    values = ((row, getattr(details, row.name)) for row in rows_of(kind))
    texts = {
        row: "\n".join(value[: 1 if row.shape == REF else None]) if row.name in LISTS else value
        for row, value in values
    }
    return {row: YES * is_set(text) if row.shape == FLAG else text for row, text in texts.items()}


def typed_fields(kind: str, now: Details | None = None) -> dict[str, list[str]]:
    """Those that are filled in. With `now`, which is what memory has, those that were edited."""
    values = field_values(kind, now or NO_DETAILS)
    keys = (
        edits({row.key: text for row, text in values.items()})
        if now
        else [r.key for r in values if typed(r.key)]
    )
    return {r.key: typed_lines(r.key) if r.shape == LIST else [typed(r.key)] for r in values if r.key in keys}
