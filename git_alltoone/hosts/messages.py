"""Who said what in a line of a transcript of Claude Code, Codex or DSH."""

import re
from datetime import UTC, datetime

from git_alltoone.formats.decoding import BOM
from git_alltoone.hosts.loose_json import Record, text_at, value_at
from git_alltoone.model.quick_typing import Any

# What Claude Code files under the user's name, though the user never typed it.
_CLAUDE_INSERTS = re.compile(
    r"<(system-reminder|ide_\w+|(?:local-)?command-\w+|bash-\w+|task-notification|[\w-]+-hook)>.*?(?:</\1>|\Z)"
    r"|\A\[Request interrupted by user[^]]*]|\AStop hook feedback:.*",
    re.DOTALL,
)
# Claude Code's commands whose arguments ask nothing of the agent.
_FOR_THE_HOST = (
    "add-dir", "agents", "clear", "color", "compact", "config", "context", "copy", "effort", "export", "fast",
    "feedback", "hooks", "login", "mcp", "memory", "model", "output-style", "permissions", "plugin", "rename",
    "resume", "rewind", "sandbox", "theme",
)  # fmt: skip


def typed(host: str, record: Record) -> str:
    """What the user typed."""
    return {"claude": _claude, "codex": _codex, "dsh": _dsh}[host](record).replace(BOM, "").strip()


def answered(host: str, record: Record) -> str:
    """What the agent said to the user, without its reasoning, its tool calls and its subagents."""
    if host == "claude":
        is_answer = record.get("type") == "assistant" and not record.get("isSidechain")
        is_answer &= (
            text_at(record, "message", "model") != "<synthetic>"
        )  # The host's word, such as an error.
        content = value_at(record, "message", "content") if is_answer else ""
    elif host == "codex":
        is_answer = text_at(record, "payload", "role") == "assistant"
        content = value_at(record, "payload", "content") if is_answer else _codex_event(record, "Agent")
    else:
        is_answer = record.get("type") == "assistant/message"
        content = value_at(record, "data", "message", "content") if is_answer else ""
    if isinstance(content, list):
        content = [block for block in content if text_at(block, "type") not in ("reasoning", "thinking")]
    return _words(content).strip()


def folder_of(record: Record) -> str | None:
    """Where the chat is held, if this line says. None for a subagent's, whose "user" is another agent."""
    if value_at(record, "payload", "source", "subagent") or record.get("origin") == "subagent":
        return None
    return (text_at(record, "cwd") or text_at(record, "payload", "cwd")).replace("\0", "")


def time_of(record: Record) -> datetime | None:
    stamp = record.get("timestamp", record.get("time"))
    try:
        if isinstance(stamp, int | float):
            return datetime.fromtimestamp(stamp / 1000, UTC)
        return datetime.fromisoformat(str(stamp)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _words(content: Any) -> str:
    blocks = content if isinstance(content, list) else [{"text": content}]
    return "\n".join(text for block in blocks if (text := text_at(block, "text")))


def _claude(record: Record) -> str:
    is_inserted = any(
        record.get(key) for key in ("isMeta", "isCompactSummary", "isSidechain", "toolUseResult")
    )
    if is_inserted:
        return ""
    content = value_at(record, "message", "content") if record.get("type") == "user" else _queued(record)
    text = _words(content)
    return _slash_command(text) or _CLAUDE_INSERTS.sub("", text)


def _queued(record: Record) -> Any:
    """What was typed during a turn. The host queues its own notices and other agents' words alike."""
    queued = record.get("attachment")
    is_typed = (
        text_at(queued, "type") == "queued_command"
        and text_at(queued, "commandMode") in ("", "prompt")
        and text_at(queued, "origin", "kind") in ("", "human", "user")
        and not value_at(queued, "isMeta")
    )
    return value_at(queued, "prompt") if is_typed else ""


def _slash_command(text: str) -> str:
    """With its arguments, if it has any and they are for the agent."""
    if not text.lstrip().startswith("<command-"):
        return ""
    name = re.search(r"<command-name>/?([^<]*)</command-name>", text)
    arguments = re.search(r"<command-args>\s*(\S.*)</command-args>", text, re.DOTALL)
    return f"/{name[1]} {arguments[1]}" if name and arguments and name[1] not in _FOR_THE_HOST else ""


def _codex(record: Record) -> str:
    return _codex_event(record, "User")


def _codex_event(record: Record, who: str) -> str:
    event = record.get("payload") if record.get("type") == "event_msg" else None
    if text_at(event, "type") == "item_completed" and text_at(event, "item", "type") == f"{who}Message":
        return _words(value_at(event, "item", "content"))
    return text_at(event, "message") if text_at(event, "type") == f"{who.lower()}_message" else ""


def _dsh(record: Record) -> str:
    is_human = record.get("type") == "user/message" and text_at(record, "data", "source", "kind") == "user"
    return _words(value_at(record, "data", "content")) if is_human else ""
