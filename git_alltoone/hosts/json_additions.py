"""Our entries in a host's JSON settings. Everything else in the file keeps its bytes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.json_text import Json, read_object, rewrite, without_comments, without_last_commas
from git_alltoone.hosts.additions import unparsable
from git_alltoone.hosts.loose_json import text_at, value_at
from git_alltoone.hosts.table import COMMENTS, LAST_COMMAS
from git_alltoone.locale import _
from git_alltoone.model.errors import Unreadable

HOOK_VERB = "alltoone agent-hook"


class JsonSetting(Protocol):
    """Works on the value at `keys`. None is no value, and `was` is the trace of the one we found."""

    @property
    def keys(self) -> tuple[str, ...]: ...
    def is_in(self, value: Any) -> bool: ...
    def added(self, value: Any) -> Any: ...
    def removed(self, value: Any, was: Any) -> Any: ...
    def trace(self, value: Any) -> Any: ...


@dataclass(frozen=True)
class Member:
    """A key that we set if it is free. Once the user has changed it, it is theirs."""

    keys: tuple[str, ...]
    value: Json

    def is_in(self, value: Any) -> bool:
        return bool(value == self.value)

    def added(self, value: Any) -> Any:
        return self.value if value is None else value

    def removed(self, value: Any, was: Any) -> Any:
        return was if self.is_in(value) else value

    def trace(self, value: Any) -> Any:
        return value if self.is_in(value) else None


@dataclass(frozen=True)
class Handler:
    """Our command in an event's list of hooks, alone or in a group."""

    keys: tuple[str, ...]
    item: Json
    earlier: Json | None = None  # The item as an earlier release wrote it, which `add` brings up to date.

    def is_in(self, value: Any) -> bool:
        return isinstance(value, list) and _without_ours(value) != value

    def added(self, value: Any) -> Any:
        if not self.is_in(value):
            return [*_listed(value), self.item]
        return [self.item if self.earlier and entry == self.earlier else entry for entry in value]

    def removed(self, value: Any, was: Any) -> Any:
        return (_without_ours(value) or was) if self.is_in(value) else value

    def trace(self, value: Any) -> Any:
        return [] if value == [] else None


@dataclass(frozen=True)
class Name:
    """A name in a setting that takes one or a list, and replaces `default` when set."""

    keys: tuple[str, ...]
    name: str
    default: str

    def is_in(self, value: Any) -> bool:
        return value == self.name or (isinstance(value, list) and self.name in value)

    def added(self, value: Any) -> Any:
        if value is None:
            return [self.name, self.default]
        return (
            value
            if self.is_in(value)
            else [*([value] if isinstance(value, str) else _listed(value)), self.name]
        )

    def removed(self, value: Any, was: Any) -> Any:
        if value == self.added(was):
            return was
        if was is not None and not self.is_in(was) and isinstance(value, list):
            return [name for name in value if name != self.name]
        return value

    def trace(self, value: Any) -> Any:
        return value


@dataclass(frozen=True)
class Rules:
    """Ours in a list of permissions. One that the user had there already stays theirs."""

    keys: tuple[str, ...]
    rules: tuple[str, ...]

    def is_in(self, value: Any) -> bool:
        return isinstance(value, list) and any(rule in value for rule in self.rules)

    def added(self, value: Any) -> Any:
        return [*_listed(value), *(rule for rule in self.rules if rule not in _listed(value))]

    def removed(self, value: Any, was: Any) -> Any:
        if not self.is_in(value):
            return value
        rest = [rule for rule in value if rule not in self.rules or rule in (was or ())]
        return rest if rest or was == [] else None

    def trace(self, value: Any) -> Any:
        return [rule for rule in value if rule in self.rules] if isinstance(value, list) else None


@dataclass(frozen=True)
class JsonFile:
    path: str
    entries: tuple[JsonSetting, ...]
    frame: Mapping[str, Any] = field(default_factory=dict)  # What a new file starts with.
    allows: tuple[str, ...] = ()  # What its host takes that JSON doesn't.

    def is_in(self, text: str) -> bool:
        data = self._read(text)
        return any(isinstance(e, Handler) and e.is_in(value_at(data, *e.keys)) for e in self.entries)

    def added(self, text: str) -> str:
        data = self._read(text) or dict(self.frame)
        for entry in self.entries:
            try:
                data = _with(data, entry.keys, entry.added(value_at(data, *entry.keys)), {})
            except TypeError:
                cause = _("{keys} is not of the type that the host expects", keys=".".join(entry.keys))
                raise unparsable(self.path, cause) from None
        return self._rewritten(text, data)

    def removed(self, text: str, trace: str) -> str:
        data = found = self._read(text)
        was = self._read(trace)
        for entry in self.entries:
            value = value_at(data, *entry.keys)
            if (rest := entry.removed(value, value_at(was, *entry.keys))) != value:
                data = _with(data, entry.keys, rest, was)
        if data != found and data in ({}, self.frame) and data != was:
            data = {}
        is_users = data or trace.strip() or data == found or without_comments(text) != text
        return self._rewritten(text, data) if is_users else ""

    def trace(self, text: str) -> str:
        """The containers on the way to our entries, with none of the user's settings, which may be secret."""
        if not text.removeprefix(BOM).strip():
            return ""
        data = self._read(text)
        kept = {key: data[key] for key in self.frame if key in data}
        for entry in self.entries:
            for depth in range(1, len(entry.keys)):
                if value_at(data, *entry.keys[:depth]) == {}:
                    kept = _with(kept, entry.keys[:depth], {}, {})
            if (value := entry.trace(value_at(data, *entry.keys))) is not None:
                kept = _with(kept, entry.keys, value, {})
        return json.dumps(kept)

    def _rewritten(self, text: str, data: Json) -> str:
        if data == self._read(text):
            return text
        if "{" not in without_comments(text):  # It is blank, or holds only comments.
            text = f"{text.rstrip()}\n{{}}\n" if text.removeprefix(BOM).strip() else "{}\n"
        return rewrite(text, data, is_settings=True)

    def _read(self, text: str) -> Json:
        plain = without_comments(text)
        strict = without_last_commas(plain)
        for extra, has_it in ((COMMENTS, plain != text), (LAST_COMMAS, strict != plain)):
            if has_it and extra not in self.allows:
                raise unparsable(
                    self.path, _("has {extra}, which its host is not known to accept", extra=_(extra))
                )
        try:
            return read_object(self.path, strict) if strict.removeprefix(BOM).strip() else {}
        except Unreadable as error:
            raise unparsable(self.path, error.cause) from None


def _with(data: Any, keys: tuple[str, ...], value: Any, was: Any) -> Json:
    """`data` with `value` at `keys`. None takes the key out, and with it containers that only it needed."""
    if not isinstance(data, dict):
        raise TypeError
    key = keys[0]
    if keys[1:]:
        value = _with({} if data.get(key) is None else data[key], keys[1:], value, value_at(was, key))
        if not value and value_at(was, key) is None:
            value = None
    return {k: v for k, v in data.items() if k != key} if value is None else {**data, key: value}


def _listed(value: Any) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise TypeError
    return value or []


def _without_ours(items: list[Any]) -> list[Any]:
    rest = []
    for item in items:
        group = value_at(item, "hooks")
        if group and isinstance(group, list):
            if others := _without_ours(group):
                rest.append({**item, "hooks": others})
        elif HOOK_VERB not in text_at(item, "command"):
            rest.append(item)
    return rest
