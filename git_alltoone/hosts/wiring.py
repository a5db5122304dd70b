"""The additions that wire a host. Paths are from the project's root, or absolute in the user's folders."""

import json
import os
from pathlib import Path

from git_alltoone.formats.templates import document
from git_alltoone.hosts.additions import SERVER, SERVER_COMMAND, Addition, Block, OwnFile, TomlServer
from git_alltoone.hosts.json_additions import HOOK_VERB, Handler, JsonFile, JsonSetting, Member, Name, Rules
from git_alltoone.hosts.table import EDIT, END, EVENTS, FOR_LOCAL, GUARD, STATUS, SUBAGENT, Hooks, Host

_READS = (
    *("resume", "recall", "about", "why", "log", "diff", "story", "stats", "check", "budget", "help"),
    *("todo list", "todo show", "question list"),
)
# What these close or reword keeps its text in the archive.
_WRITES = (
    *(
        f"todo {action}"
        for action in ("add", "plan", "done", "edit", "drop", "reopen", "start", "stop", "note", "move")
    ),
    *(f"question {action}" for action in ("add", "pause", "resolve")),
    *("decide", "file add", "lesson", "remember", "pin", "unpin", "confirm", "pack", "pause", "unpause"),
)
_TOOLS = ("resume", "recall", "remember", "todo", "decide", "question", "pack")

ALLOWED_PATTERNS = tuple(f"git alltoone {verb} *" for verb in (*_READS, *_WRITES))
ASKED_PATTERN = "git alltoone *--yes*"  # A rule to ask outranks those that allow.


def permissions(host: Host) -> list[JsonSetting]:
    """For the file that has the host's hooks.

    Gemini gets none: one command in its `tools.allowed` makes it refuse all others.
    """
    if host.name not in ("claude", "qwen"):
        return []
    commands = (f"Bash({pattern})" for pattern in ALLOWED_PATTERNS)
    return [
        Rules(("permissions", "allow"), (*commands, *(f"mcp__{SERVER}__{tool}" for tool in _TOOLS))),
        Rules(("permissions", "ask"), (f"Bash({ASKED_PATTERN})",)),
    ]


SKILL = "memory-protocol"

# Claude skips every AGENTS.md once it finds a CLAUDE.md, even a teammate's own or one above the project.
# A rule brings ours in all the same, and turns none off.
CLAUDE_RULE = OwnFile(".claude/rules/alltoone.md", "@../../AGENTS.md")


def project_additions(host: Host) -> list[Addition]:
    """The first is this host's alone, so it tells whether the host is wired. Others may be shared."""
    if not host.skills:
        return []
    additions = _settings(host)
    if host.name == "opencode":
        additions.insert(0, OwnFile(".opencode/plugins/alltoone.js", _opencode_plugin(host)))
    additions += [protocol_skill(host.skills), *commands(host, host.commands)]
    if host.imports_into:
        additions += [CLAUDE_RULE, agents_import(host)]
    return additions


def local_additions(host: Host) -> list[Addition]:
    """In the user's own folder, where they serve every work tree, and no `git clean` reaches them."""
    if host.name == "opencode":
        code = _opencode_plugin(host).replace('"opencode", event]', f'"opencode", event, "{FOR_LOCAL}"]')
        return [OwnFile(os.path.join(host.folder(), "plugins", "alltoone-local.js"), code)]
    if not host.hooks:
        return []
    settings = (*handlers(host.name, host.hooks, FOR_LOCAL), *permissions(host))
    return [
        JsonFile(host.user_hooks, settings, {} if host.hooks.grouped else {"version": 1}, host.json_allows)
    ]


def _opencode_plugin(host: Host) -> str:
    rules = dict.fromkeys(ALLOWED_PATTERNS, "allow") | {ASKED_PATTERN: "ask"}
    return f"{plugin_code(host)}\nconst RULES = {json.dumps(rules, indent=2)}\n"


def agents_import(host: Host) -> Block:
    return Block(host.imports_into, "@AGENTS.md")


def user_skill(host: Host) -> Addition:
    return protocol_skill(os.path.join(host.folder(), "skills"))


def retired(host: Host) -> list[Addition]:
    """What an earlier release wrote, for `add` to take out: a status line, and what kept it from git."""
    line = Member(("statusLine",), {"type": "command", "command": _hook_command(host.name, STATUS, False)})
    files: list[Addition] = [
        JsonFile(".claude/settings.local.json", (line,)),
        Block(".claude/.gitignore", "settings.local.json"),
    ]
    return files if host.name == "claude" else []


def protocol() -> str:
    """For places outside a project's own AGENTS.md, where there may be no memory, or either workflow."""
    with_the_tool = document("agents_block.md").partition("**Without the tool**")[0]
    return _template("anywhere.md").replace("PROTOCOL\n\n", with_the_tool)


def plugin_code(host: Host) -> str:
    """For a host that has no command hooks."""
    return _template("call.js").replace("HOST", host.name) + "\n" + _template(f"{host.name}.js")


def _settings(host: Host) -> list[Addition]:
    entries: dict[str, list[JsonSetting]] = {}
    if host.hooks:
        entries[host.hooks.path] = handlers(host.name, host.hooks) + permissions(host)
    if host.mcp.endswith(".json"):
        entries.setdefault(host.mcp, []).append(server(host))
    if host.name == "gemini":
        entries[host.mcp].append(Name(("context", "fileName"), "AGENTS.md", "GEMINI.md"))
    frames = {host.hooks.path: {"version": 1}} if host.hooks and not host.hooks.grouped else {}
    additions: list[Addition] = [
        JsonFile(path, tuple(ours), frames.get(path, {}), host.json_allows) for path, ours in entries.items()
    ]
    return [*additions, TomlServer(host.mcp)] if host.mcp.endswith(".toml") else additions


def server(host: Host) -> JsonSetting:
    if host.name == "opencode":
        return Member(("mcp", SERVER), {"type": "local", "command": list(SERVER_COMMAND)})
    return Member(("mcpServers", SERVER), {"command": SERVER_COMMAND[0], "args": list(SERVER_COMMAND[1:])})


def handlers(host: str, hooks: Hooks, mark: str = "") -> list[JsonSetting]:
    found: list[JsonSetting] = []
    names = dict(zip(EVENTS, hooks.events, strict=True))
    of_tools = {event: tools for event, tools in ((EDIT, hooks.edit), (GUARD, hooks.guard)) if tools}
    names |= {event: tools[0] for event, tools in of_tools.items()}
    names |= {SUBAGENT: hooks.subagent} if hooks.subagent else {}
    for event, name in names.items():
        command = _hook_command(host, f"{event} {mark}".strip(), hooks.shows_stderr)
        timeout = hooks.longest_end if event == END and hooks.longest_end else hooks.timeout[1]
        handler = {"type": "command", "command": command, hooks.timeout[0]: timeout}
        matcher = {"matcher": of_tools[event][1]} if event in of_tools else {}
        item = {**matcher, **({"hooks": [handler]} if hooks.grouped else handler)}
        earlier = (
            item | {"matcher": hooks.earlier_matcher} if event == EDIT and hooks.earlier_matcher else None
        )
        found.append(Handler(("hooks", name), item, earlier))
    return found


def _hook_command(host: str, event: str, shows_stderr: bool) -> str:
    """It succeeds without the tool, and means the same to sh and PowerShell; cmd passes the rest on to us."""
    call = f"git {HOOK_VERB} {host} {event}"
    if shows_stderr:
        # No redirection suits every shell, but git runs an alias in sh everywhere.
        return f'git -c "alias.quietly=!unset GIT_DIR; {call} 2>/dev/null" quietly ; exit 0'
    return f"{call} ; exit 0"


def protocol_skill(folder: str) -> OwnFile:
    return OwnFile(
        f"{folder}/{SKILL}/SKILL.md", _skill(SKILL, _template("protocol-description.txt"), protocol())
    )


def commands(host: Host, pattern: str) -> list[OwnFile]:
    """NAME in the pattern of their paths stands for each one's."""
    return [_command(pattern, host.resume_command, "resume"), _command(pattern, "handoff", "handoff")]


def _command(pattern: str, name: str, template: str) -> OwnFile:
    description, _, prompt = _template(f"{template}.md").partition("\n\n")
    path = pattern.replace("NAME", name)
    if path.endswith("SKILL.md"):
        return OwnFile(path, _skill(name, description, prompt))
    if path.endswith(".toml"):
        return OwnFile(path, f"description = {json.dumps(description)}\nprompt = '''\n{prompt}'''")
    return OwnFile(path, f"---\ndescription: {json.dumps(description)}\n---\n\n{prompt}")


def _skill(name: str, description: str, body: str) -> str:
    quoted = json.dumps(description.strip(), ensure_ascii=False)
    return f"---\nname: {name}\ndescription: {quoted}\n---\n\n{body}"


def _template(name: str) -> str:
    return Path(__file__).with_name("templates").joinpath(name).read_text(encoding="utf-8")
