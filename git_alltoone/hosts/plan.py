"""Changes to hosts' files, all worked out before any is made, so that one bad config stops them all."""

import os
import re
from contextlib import suppress
from typing import Any

from git_alltoone.hosts.additions import SERVER, Addition, LeftAlone, OwnFile, unparsable
from git_alltoone.hosts.json_additions import HOOK_VERB
from git_alltoone.hosts.loose_json import text_at, value_at
from git_alltoone.locale import _
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Refusal


class Plan:
    """For the files of a project, or of a host's own folder. Files go by their real paths."""

    def __init__(self, root: str, found: Any, is_project: bool = True) -> None:
        self.root = root
        # How each file was before we first touched it, for the removal to restore.
        self.found: dict[str, Any] = dict(found) if isinstance(found, dict) else {}
        self.notices: list[str] = []
        self._is_project = is_project
        self._before: dict[str, str | None] = {}
        self._after: dict[str, str | None] = {}
        self._spared_folders: set[str] = set()

    def place(self, name: str) -> str:
        """A user's links are followed anywhere, and a project's only to its own ordinary files."""
        real = os.path.realpath(os.path.join(self.root, name))
        if self._is_project:
            inside = real.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")
            if os.path.isabs(inside) or ".git" in inside.lower().split("/") or names.memory_name(inside):
                raise LeftAlone(_("a symbolic link leads it out of the project's own files"))
        return real

    def text(self, name: str) -> str:
        path = self.place(name)
        if path not in self._before:
            self._before[path] = self._after[path] = _read(name, path)
        return self._after[path] or ""

    def has(self, addition: Addition) -> bool:
        text = ""
        try:
            text = self.text(addition.path)
            return addition.is_in(text)
        except (Refusal, LeftAlone, OSError):
            return HOOK_VERB in text

    def add(self, addition: Addition, is_first_time: bool) -> None:
        """Unless `is_first_time`, what the file holds may be our own earlier work."""
        try:
            path, text = self.place(addition.path), self.text(addition.path)
            wanted = addition.added(text)
        except LeftAlone as reason:
            self.notices.append(_("left {path} alone: {reason}", path=addition.path, reason=reason))
            return
        if is_first_time and self._before[path] == self._after[path]:
            self.found[self._key(path)] = {
                "trace": addition.trace(text),
                "blank": None if text.strip() else self._before[path],
                "empty_folder": self._key(folder) if (folder := _empty_folder_above(path)) else None,
            }
        self._after[path] = wanted

    def lacks_record(self, addition: Addition) -> str:
        """The path of a file that we share with the user, if it was wired in some other clone."""
        name = self._key(self.place(addition.path))
        is_shared = not isinstance(addition, OwnFile) and self._mentions_us(addition.path)
        return name if is_shared and name not in self.found else ""

    def recall(self, addition: Addition, text: str) -> None:
        """Takes `text` for the file as it was before it was wired."""
        try:
            trace = addition.trace(text)
        except Refusal:
            trace = "{}"
        self.found[self._key(self.place(addition.path))] = {
            "trace": trace,
            "blank": "" if text.strip() else text,
        }

    def remove(self, addition: Addition) -> None:
        try:
            path = self.place(addition.path)
            was = self.found.get(self._key(path))
            if not self._mentions_us(addition.path):
                return
            rest = addition.removed(self.text(addition.path), text_at(was, "trace"))
        except LeftAlone as reason:
            self.notices.append(_("left {path} alone: {reason}", path=addition.path, reason=reason))
            return
        if re.search(rf'"{SERVER}"\s*:', rest) and addition.path.endswith(".json"):
            self.notices.append(_("left our server in {path}: it has settings of yours", path=addition.path))
        blank = value_at(was, "blank")
        self._after[path] = blank if isinstance(blank, str) and not (blank + rest).strip() else rest or None
        self._spared_folders.add(text_at(was, "empty_folder"))
        self.found.pop(self._key(path), None)

    def changes(self) -> dict[str, bytes | None]:
        """By path from the root. None removes a file."""
        return {
            self._key(path): None if text is None else text.encode(errors="surrogateescape")
            for path, text in self._after.items()
            if text != self._before[path]
        }

    def prune(self) -> None:
        """Takes away the folders that the removals have emptied."""
        for name, data in self.changes().items():
            with suppress(OSError):
                while data is None and (name := os.path.dirname(name)) and name not in self._spared_folders:
                    if os.path.isabs(name):
                        break
                    os.rmdir(os.path.join(self.root, name))

    def _mentions_us(self, name: str) -> bool:
        """A file that doesn't is none of our business, whether or not we could parse it."""
        try:
            return SERVER in self.text(name)
        except Refusal:
            return False

    def _key(self, path: str) -> str:
        return path.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")


def _read(name: str, path: str) -> str | None:
    if not os.path.lexists(path):
        if os.path.isfile(above := _first_above(path)):
            message = _("{above} is a file, and {name} needs a folder of that name", above=above, name=name)
            raise Refusal(message, _("move it out of the way"))
        return None
    if not os.path.isfile(path) or os.path.getsize(path) > bounds.HOT_FILE_BYTES:
        raise unparsable(name, _("is not a file of at most {limit} MB", limit=bounds.HOT_FILE_BYTES // 2**20))
    with open(path, "rb") as file:
        data = file.read()
    if b"\0" in data:
        message = _("{name}: is UTF-16 or not text, so nothing was changed", name=name)
        raise Refusal(message, _("save {name} as UTF-8", name=name))
    return data.decode(errors="surrogateescape")


def _first_above(path: str) -> str:
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _empty_folder_above(path: str) -> str:
    above = _first_above(path)
    return above if os.path.isdir(above) and not os.listdir(above) else ""
