"""What differs between hosts. Paths are from the project's root, except `home`."""

import os
from collections.abc import Mapping
from types import MappingProxyType

from git_alltoone.locale import N_, _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple

START, PROMPT, COMPACT, STOP, END = EVENTS = ("start", "prompt", "compact", "stop", "end")
EDIT = "edit"  # Of a file. What we say reaches the agent with the tool's result.
GUARD = "guard"  # Before an edit. What we say denies it, and reaches the agent as the reason.
SUBAGENT = "subagent"  # Its start. What we say reaches the subagent alone.
STATUS = "status"  # A token count between hooks, from a plugin of ours.
PACKAGED = "packaged"  # Follows the event in a hook of the plugin or the extension.
FOR_LOCAL = "local"  # Likewise in a hook in the user's own settings, which serves local memories alone.
NO_COUNT = N_("no token count")
COMMENTS, LAST_COMMAS = N_("comments"), N_("a comma before a closing bracket")

# A host's answer to an event, as JSON text in which TEXT stands for what we have to say.
Replies = Mapping[str, str]


class Hooks(NamedTuple):
    path: str
    events: tuple[str, ...] = ("SessionStart", "UserPromptSubmit", "PreCompact", "Stop", "SessionEnd")
    edit: tuple[str, ...] = ()  # The event, and a pattern for the tools that edit.
    guard: tuple[str, ...] = ()  # Likewise before an edit, where `edit` is missing or comes after it.
    subagent: str = ""  # The event.
    grouped: bool = True  # Handlers sit in groups that may have a matcher.
    timeout: tuple[str, int] = ("timeout", 30)
    longest_end: int = 0  # The host's limit on that timeout at a chat's end, if it has one.
    shows_stderr: bool = False  # Even of a hook that succeeds.
    earlier_matcher: str = ""  # Of `edit`, in the wiring of an earlier release.
    cries_compaction: bool = False  # It sends that event at every turn, and nothing after a real one.
    sizes_at_stop: bool = False  # It gives the size of its window only when a turn ends.


class Host(NamedTuple):
    name: str
    title: str
    home: str
    home_variable: str = ""  # It moves `home`.
    parent_variable: str = ""  # It moves the folder that holds `home`.
    programs: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # A project that has one of these is worked on in this host.
    imports_into: str = ""  # The instruction file of a host that skips AGENTS.md where it finds that file.
    skills: str = ".agents/skills"
    commands: str = ""  # NAME stands for the command's.
    resume_command: str = "unpack"  # Most hosts have a /resume of their own.
    hooks: Hooks | None = None
    replies: Replies = MappingProxyType({})
    mcp: str = ""
    json_allows: tuple[str, ...] = ()
    meter: str = NO_COUNT
    next_step: str = ""

    @property
    def user_hooks(self) -> str:
        """The file of hooks that hold in every folder. Empty for a host that has none."""
        return os.path.join(self.folder(), *self.hooks.path.split("/")[1:]) if self.hooks else ""

    def folder(self) -> str:
        moved, parent = (os.environ.get(v, "").strip() for v in (self.home_variable, self.parent_variable))
        below = parent and os.path.join(parent, os.path.basename(self.home))
        return os.path.abspath(os.path.expanduser(moved or below or self.home))


def _replies(prompt_event: str = "UserPromptSubmit", edit_event: str = "PreToolUse") -> Replies:
    named = {START: "SessionStart", PROMPT: prompt_event, EDIT: edit_event, SUBAGENT: "SubagentStart"}
    return {event: _NESTED % name for event, name in named.items()} | {STOP: _ANOTHER_TURN, GUARD: _DENIED}


_NESTED = '{"hookSpecificOutput": {"hookEventName": "%s", "additionalContext": TEXT}}'
_ANOTHER_TURN = '{"decision": "block", "reason": TEXT}'
_DENIAL = '"permissionDecision": "deny", "permissionDecisionReason": TEXT'
_DENIED = f'{{"hookSpecificOutput": {{"hookEventName": "PreToolUse", {_DENIAL}}}}}'
_DENIED_IN_CURSOR = '{"permission": "deny", "agent_message": TEXT, "user_message": TEXT}'
_FLAT = '{"additionalContext": TEXT}'
_TO_OUR_PLUGIN = dict.fromkeys((START, PROMPT, EDIT, GUARD, SUBAGENT, STOP), _FLAT)
# Copilot's CLI reads only the keys at the top, and Copilot in VS Code only the nested ones.
_TO_COPILOT = {
    **{event: f"{_FLAT[:-1]}, {nested[1:]}" for event, nested in _replies().items()},
    GUARD: f"{{{_DENIAL}, {_DENIED[1:]}",
    STOP: '{"decision": "block", "reason": TEXT, '
    '"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": TEXT}}',
}

_HOSTS = (
    Host(
        "claude",
        "Claude Code",
        "~/.claude",
        "CLAUDE_CONFIG_DIR",
        programs=("claude",),
        signs=(".claude", "CLAUDE.md"),
        imports_into="CLAUDE.md",
        skills=".claude/skills",
        commands=".claude/skills/NAME/SKILL.md",
        hooks=Hooks(
            ".claude/settings.json",
            edit=("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit"),
            subagent="SubagentStart",
            sizes_at_stop=True,
        ),
        # It shows a blocked stop to the user as a hook's error.
        replies={**_replies(), STOP: _NESTED % "Stop"},
        mcp=".mcp.json",
        meter=N_("real count and window"),
        next_step=N_("approve the MCP server when it asks"),
    ),
    Host(
        "codex",
        "Codex",
        "~/.codex",
        "CODEX_HOME",
        programs=("codex",),
        signs=(".codex",),
        commands=".codex/skills/NAME/SKILL.md",
        hooks=Hooks(
            ".codex/hooks.json", edit=("PreToolUse", "apply_patch"), subagent="SubagentStart", longest_end=3
        ),
        replies=_replies(),
        mcp=".codex/config.toml",
        meter=N_("real count and window"),
        next_step=N_("trust the project, then approve each hook in /hooks"),
    ),
    Host(
        "gemini",
        "Gemini CLI",
        "~/.gemini",
        parent_variable="GEMINI_CLI_HOME",
        programs=("gemini",),
        signs=(".gemini", "GEMINI.md"),
        commands=".gemini/commands/NAME.toml",
        hooks=Hooks(
            ".gemini/settings.json",
            ("SessionStart", "BeforeAgent", "PreCompress", "AfterAgent", "SessionEnd"),
            edit=("AfterTool", "^(replace|write_file|invoke_agent)$"),  # BeforeTool takes no text.
            guard=("BeforeTool", "^(replace|write_file)$"),
            earlier_matcher="^(replace|write_file)$",
            timeout=("timeout", 30_000),
            shows_stderr=True,
            cries_compaction=True,
        ),
        replies={**_replies("BeforeAgent", "AfterTool"), GUARD: '{"decision": "deny", "reason": TEXT}'},
        mcp=".gemini/settings.json",
        json_allows=(COMMENTS,),
        meter=N_("real count; window only from the setting context_window"),
        next_step=N_("trust the folder when it asks"),
    ),
    Host(
        "qwen",
        "Qwen Code",
        "~/.qwen",
        "QWEN_HOME",
        programs=("qwen",),
        signs=(".qwen", "QWEN.md"),
        commands=".qwen/commands/NAME.md",
        hooks=Hooks(
            ".qwen/settings.json",
            edit=("PostToolUse", "^(edit|write_file)$"),
            guard=("PreToolUse", "^(edit|write_file|notebook_edit)$"),
            shows_stderr=True,
        ),
        replies=_replies(edit_event="PostToolUse"),  # It drops the text of PreToolUse and SubagentStart.
        mcp=".qwen/settings.json",
        json_allows=(COMMENTS,),
        meter=N_("real count and window"),
        next_step=N_("run: qwen mcp approve alltoone"),
    ),
    Host(
        "cursor",
        "Cursor",
        "~/.cursor",
        programs=("cursor", "cursor-agent"),
        signs=(".cursor", ".cursorrules"),
        commands=".cursor/skills/NAME/SKILL.md",
        hooks=Hooks(
            ".cursor/hooks.json",
            ("sessionStart", "beforeSubmitPrompt", "preCompact", "stop", "sessionEnd"),
            guard=("preToolUse", "Write|StrReplace|Edit|Delete"),
            grouped=False,
        ),
        replies={
            START: '{"additional_context": TEXT}',
            PROMPT: '{"continue": true}',
            GUARD: _DENIED_IN_CURSOR,
            STOP: '{"followup_message": TEXT}',
        },
        mcp=".cursor/mcp.json",
        next_step=N_("enable the MCP server in its settings"),
    ),
    Host(
        "copilot",
        "Copilot CLI",
        "~/.copilot",
        "COPILOT_HOME",
        programs=("copilot",),
        signs=(".github/copilot-instructions.md",),
        commands=".github/skills/NAME/SKILL.md",
        hooks=Hooks(
            ".github/hooks/alltoone.json",
            ("sessionStart", "userPromptSubmitted", "preCompact", "agentStop", "sessionEnd"),
            edit=("preToolUse", "edit|create|apply_patch"),
            subagent="subagentStart",
            grouped=False,
            timeout=("timeoutSec", 30),
        ),
        replies=_TO_COPILOT,
        mcp=".mcp.json",
        next_step=N_("trust the folder when it asks"),
    ),
    Host(
        "opencode",
        "OpenCode",
        "~/.config/opencode",
        "OPENCODE_CONFIG_DIR",
        "XDG_CONFIG_HOME",
        programs=("opencode",),
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        commands=".opencode/commands/NAME.md",
        replies=_TO_OUR_PLUGIN,
        mcp="opencode.json",
        json_allows=(COMMENTS, LAST_COMMAS),
        meter=N_("real count and window"),
    ),
    Host(
        "dsh",
        "DSH",
        "~/.dsh",
        "DSH_HOME",
        programs=("dsh",),
        signs=(".dsh",),
        skills=".dsh/skills",
        commands=".dsh/skills/NAME/SKILL.md",
        resume_command="resume",
        replies=_TO_OUR_PLUGIN,
        meter=N_("real count and window"),
        next_step=N_("start it in the project's folder, which is where the MCP server looks for memory"),
    ),
    Host("agnes", "Agnes", "~/.agnes", programs=("agnes",), skills=""),
)

HOSTS = {host.name: host for host in _HOSTS}

# The hosts that also run Claude's hooks, with the answers that each takes from those.
GUESTS = {
    "cursor": HOSTS["cursor"]._replace(
        replies={START: _NESTED % "SessionStart", STOP: _ANOTHER_TURN, GUARD: _DENIED}
    ),
    "copilot": HOSTS["copilot"],
}


def host_named(name: str) -> Host:
    """By its name or its title, in any letter case."""
    typed = name.strip(" ,").lower().replace("-", " ")
    for host in _HOSTS:
        if typed in (host.name, host.title.lower()):
            return host
    message = _("no host is called {name}", name=repr(name))
    raise Refusal(message, _("choose from {hosts}", hosts=", ".join(HOSTS)))
