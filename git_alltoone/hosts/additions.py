"""The things that we put in a host's files, each able to add itself to a text and take itself out.

A file that doesn't exist is the empty text. A trace is what removal must know of the file as we found it.
"""

import re
import tomllib
import zlib
from dataclasses import dataclass
from typing import Any, Protocol

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.marked_block import has_block, with_block, without_block
from git_alltoone.locale import _
from git_alltoone.model.errors import Unreadable

SERVER = "alltoone"
SERVER_COMMAND = ("git", "alltoone", "mcp")

_SEAL = re.compile(r"(Written by git alltoone, which leaves it alone once edited\. Seal )(\w{8})")


class LeftAlone(Exception):
    """The place is the user's. The message says why."""


class Addition(Protocol):
    @property
    def path(self) -> str: ...
    def is_in(self, text: str) -> bool: ...
    def added(self, text: str) -> str: ...
    def removed(self, text: str, trace: str) -> str: ...
    def trace(self, text: str) -> str: ...


def unparsable(path: str, cause: str) -> Unreadable:
    return Unreadable(
        path,
        _("{cause}, so nothing was changed", cause=cause),
        fix=_("correct {path}, then run this again", path=path),
    )


@dataclass(frozen=True)
class OwnFile:
    """A whole file. Its seal tells an older version of ours from one that the user has edited."""

    path: str
    body: str

    def is_in(self, text: str) -> bool:
        return _SEAL.search(text) is not None

    def added(self, text: str) -> str:
        if text.strip() and not self.is_in(text):
            raise LeftAlone(_("it is not ours"))
        self._spare_edits(text)
        comment = {"md": "<!-- %s -->", "js": "// %s", "mjs": "// %s"}.get(
            self.path.rpartition(".")[2], "# %s"
        )
        seal = "Written by git alltoone, which leaves it alone once edited. Seal 00000000"
        wanted = _sealed(f"{self.body.rstrip()}\n\n{comment % seal}\n")
        return text if _plain(text) == wanted else wanted

    def removed(self, text: str, trace: str) -> str:
        self._spare_edits(text)
        return "" if self.is_in(text) else text

    def trace(self, text: str) -> str:
        return ""

    def _spare_edits(self, text: str) -> None:
        if _sealed(_plain(text)) != _plain(text):
            raise LeftAlone(_("it was edited"))


@dataclass(frozen=True)
class Block:
    """Marked lines in a file of the user's."""

    path: str
    body: str

    def is_in(self, text: str) -> bool:
        return has_block(self.path, text)

    def added(self, text: str) -> str:
        if re.search(r"\r(?!\n)", text):
            raise unparsable(self.path, _("has lines that end in a bare CR"))
        has_lines = f"\n{self.body}\n" in f"\n{_plain(text)}\n"
        return text if has_lines or self.is_in(text) else with_block(self.path, text, self.body)

    def removed(self, text: str, trace: str) -> str:
        rest = without_block(self.path, text)
        if self.is_in(text) and _plain(with_block(self.path, text, self.body)) != _plain(text):
            raise LeftAlone(_("our block in it was edited"))
        return rest

    def trace(self, text: str) -> str:
        return ""


@dataclass(frozen=True)
class TomlServer(Block):
    """The MCP server's table in Codex's config."""

    body: str = f'[mcp_servers.{SERVER}]\ncommand = "git"\nargs = ["alltoone", "mcp"]'

    def added(self, text: str) -> str:
        servers = self._read(text).get("mcp_servers", {})
        if isinstance(servers, dict) and SERVER in servers:
            return text
        wanted = super().added(text)
        try:
            self._read(wanted)
        except Unreadable:
            raise unparsable(
                self.path, _("mcp_servers is not written as [mcp_servers.NAME] tables")
            ) from None
        return wanted

    def removed(self, text: str, trace: str) -> str:
        servers = self._read(text).get("mcp_servers", {})
        rest = super().removed(text, trace)
        # Keys below the block's end belong to our table, and would fall to the one above it.
        if rest != text and servers.get(SERVER) != self._read(self.body)["mcp_servers"][SERVER]:
            raise LeftAlone(_("our server in it has settings of yours"))
        return rest

    def _read(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text.removeprefix(BOM))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise unparsable(self.path, _("not TOML: {error}", error=error)) from None


def _plain(text: str) -> str:
    """Without what git and editors change unasked."""
    return text.removeprefix(BOM).replace("\r\n", "\n").rstrip() + "\n"


def _sealed(text: str) -> str:
    checksum = zlib.crc32(_SEAL.sub(r"\1", text).encode())
    return _SEAL.sub(rf"\g<1>{checksum:08x}", text)
