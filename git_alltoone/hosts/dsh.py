"""DSH: our plugin, the rows that mount it and the MCP server, and presets for its older versions."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.marked_block import with_block
from git_alltoone.hosts.additions import SERVER, Addition, Block, OwnFile, unparsable
from git_alltoone.hosts.table import HOSTS
from git_alltoone.hosts.wiring import plugin_code
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal

_ROWS = "agent.cordis.yml"
_PRESETS = (
    ("memory-enhanced", "standard", "DSH_STANDARD_PRESET"),
    ("memory-enhanced-ptc", "code", "DSH_CODE_PRESET"),
)
_SERVER_ROW = f"""\
- insert:
    - id: {SERVER}
      name: '@deepseek-ai/dsh-mcp-client'
      config: {{serverName: {SERVER}, transport: stdio, command: git, args: [alltoone, mcp]}}"""
# DSH writes an empty list as [], which no row can follow, and won't start on a file with no list.
_SET_ASIDE = "# alltoone:was "


@dataclass(frozen=True)
class PatchRow(Block):
    body: str = _SERVER_ROW

    def added(self, text: str) -> str:
        if self._is_server_alone(text):
            return with_block(self.path, text, self.body)
        rows = _rows(self.path, text)
        if any(_text(row, "id") == SERVER for patch in rows for row in _items(_member(patch, "insert"))):
            return text
        wanted = super().added(text if rows else re.sub(r"(?m)^(\ufeff?)(?=\[ *])", rf"\1{_SET_ASIDE}", text))
        try:
            _rows(self.path, wanted)
        except Refusal:
            raise unparsable(self.path, _("its rows don't each start a line with a dash")) from None
        return wanted

    def removed(self, text: str, trace: str) -> str:
        rest = super().removed(self.added(text) if self._is_server_alone(text) else text, trace)
        if rest == text or _rows(self.path, rest):
            return re.sub(rf"{_SET_ASIDE}.*\n?", "", rest) if rest != text else text
        if _SET_ASIDE in rest:
            return rest.replace(_SET_ASIDE, "")
        return rest.rstrip() + "\n[]\n" if rest.strip() else ""

    def _is_server_alone(self, text: str) -> bool:
        """As the first release wrote it."""
        return self.is_in(text) and with_block(self.path, text, _SERVER_ROW) == text


def mounted() -> list[Addition]:
    """The plugin, and the rows."""
    host = HOSTS["dsh"]
    plugin = Path(host.folder(), f"{SERVER}.mjs")
    row = f"    - id: {SERVER}-hooks\n      name: {_quoted(plugin.as_uri())}"
    return [
        OwnFile(str(plugin), plugin_code(host)),
        PatchRow(str(plugin.with_name("cordis.patch.yml")), f"{_SERVER_ROW}\n{row}"),
    ]


def preset_files() -> list[Addition]:
    """Enough of the presets to remove them, whatever became of their bases."""
    return [
        OwnFile(str(_presets() / name / file), "")
        for name, __, __ in _PRESETS
        for file in (_ROWS, "preset.yml")
    ]


def derived_presets(protocol: str) -> tuple[list[Addition], list[str]]:
    """Copies of the user's presets with `protocol` added to the persona, and which were skipped."""
    additions: list[Addition] = []
    skipped = []
    for order, (name, base, variable) in enumerate(_PRESETS, 10):
        named = os.environ.get(variable, "").strip()
        places = [Path(named).expanduser()] if named else [folder / base for folder in _preset_folders()]
        source = next((file for place in places for file in (place / _ROWS, place) if file.is_file()), None)
        if source is None:
            missing = (
                _("{variable} names no preset", variable=variable)
                if named
                else _("no {base} preset folder was found", base=base)
            )
            skipped.append(_("skipped the preset {name}: {missing}", name=name, missing=missing))
            continue
        try:
            rows = _with_persona(str(source), source.read_text(encoding="utf-8-sig"), protocol)
        except (OSError, UnicodeError) as error:
            raise unparsable(str(source), _("can't be read as UTF-8 text ({error})", error=error)) from None
        about = f"name: {name}\ndescription: The {base} preset with AllToOne memory\norder: {order}"
        additions += (
            OwnFile(str(_presets() / name / f), body) for f, body in ((_ROWS, rows), ("preset.yml", about))
        )
    return additions, skipped


def _presets() -> Path:
    return Path(HOSTS["dsh"].folder(), ".agent-presets")


def _preset_folders() -> Iterator[Path]:
    """The user's own, then those of the installed package."""
    yield _presets()
    shipped = "config/agent-presets"
    package = f"node_modules/@deepseek-ai/dsh/{shipped}"
    yield Path(HOSTS["dsh"].folder(), "profiles", package)
    if program := shutil.which("dsh"):
        yield Path(program).resolve().parent.parent / shipped
        yield Path(program).parent / package  # npm on Windows puts a script here instead of a link.


def _with_persona(path: str, text: str, protocol: str) -> str:
    """Only the persona's text is rewritten, since the rest may hold JavaScript tags and comments."""
    rows = _rows(path, text)
    persona = next((row for row in rows if _text(row, "name") == "@deepseek-ai/dsh-persona"), None)
    if persona is None:
        row = f"- id: persona\n  name: '@deepseek-ai/dsh-persona'\n  config:\n    text: {_quoted(protocol)}\n"
        derived = f"{text.rstrip()}\n\n{row}"
    else:
        config = _member(persona, "config")
        node = _member(config, "text") or _member(config, "suffix") or _member(config, "prefix")
        if not isinstance(node, yaml.ScalarNode) or node.tag != "tag:yaml.org,2002:str":
            raise unparsable(path, _("its persona has no plain text to add to"))
        start = node.start_mark.index
        end = start + len(text[start : node.end_mark.index].rstrip())
        derived = text[:start] + _quoted(f"{node.value.rstrip()}\n\n{protocol}") + text[end:]
    _rows(path, derived)
    return derived


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _rows(path: str, text: str) -> list[yaml.Node]:
    try:
        top = yaml.compose(text.removeprefix(BOM), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise unparsable(
            path, _("not YAML at line {line}", line=mark.line + 1) if mark else _("not YAML")
        ) from None
    if not isinstance(top, yaml.SequenceNode) and top is not None and top.value:
        raise unparsable(path, _("is not a list of rows"))
    return _items(top)


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _member(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for name, value in pairs if name.value == key), None)


def _text(node: yaml.Node, key: str) -> object:
    return getattr(_member(node, key), "value", None)
