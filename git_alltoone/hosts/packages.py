"""The Claude Code plugin and the Gemini CLI extension, which `make plugins` writes into this repository."""

import json
from collections.abc import Mapping
from pathlib import Path

from git_alltoone import __version__
from git_alltoone.hosts import wiring
from git_alltoone.hosts.additions import SERVER
from git_alltoone.hosts.json_additions import JsonFile, JsonSetting
from git_alltoone.hosts.table import HOSTS, PACKAGED, Host

_ABOUT = {
    "name": SERVER,
    "description": "Memory that lives in the project's git repository. Needs git alltoone",
}
_AUTHOR = {"name": "The git-alltoone authors"}


def package_files() -> dict[str, str]:
    return _plugin(HOSTS["claude"], "plugins/claude") | _extension(HOSTS["gemini"])


def _plugin(host: Host, folder: str) -> dict[str, str]:
    """It has no version, so that Claude takes each commit for one."""
    skills = [
        wiring.protocol_skill(f"{folder}/skills"),
        *wiring.commands(host, f"{folder}/skills/NAME/SKILL.md"),
    ]
    market = {**_ABOUT, "owner": _AUTHOR, "plugins": [{**_ABOUT, "source": f"./{folder}"}]}
    return {
        ".claude-plugin/marketplace.json": _json(market),
        f"{folder}/.claude-plugin/plugin.json": _json({**_ABOUT, "author": _AUTHOR}),
        f"{folder}/.mcp.json": _json({}, wiring.server(host)),
        f"{folder}/hooks/hooks.json": _hooks(host),
        **{skill.path: skill.body for skill in skills},
    }


def _extension(host: Host) -> dict[str, str]:
    """Gemini looks for an extension only at a repository's root."""
    context = "plugins/gemini/GEMINI.md"
    manifest = {**_ABOUT, "version": __version__, "contextFileName": context}
    return {
        "gemini-extension.json": _json(manifest, wiring.server(host)),
        "hooks/hooks.json": _hooks(host),
        context: wiring.protocol(),
        **{command.path: f"{command.body}\n" for command in wiring.commands(host, "commands/NAME.toml")},
    }


def _hooks(host: Host) -> str:
    assert host.hooks
    return _json({}, *wiring.handlers(host.name, host.hooks, PACKAGED))


def _json(frame: Mapping[str, object], *settings: JsonSetting) -> str:
    return json.dumps(json.loads(JsonFile("", settings, frame).added("")), indent=2) + "\n"


if __name__ == "__main__":
    for name, text in package_files().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
