"""What a host sends to a hook, and what it expects back."""

import json
import re
from typing import Any, NamedTuple

from git_alltoone.hosts.loose_json import count_at, record_of, text_at, value_at
from git_alltoone.hosts.table import GUESTS, PROMPT, Host
from git_alltoone.hosts.tokens import Fill


class Call(NamedTuple):
    session: str
    subagent: str  # Its id, if the call is from one and not from the chat's own agent.
    folder: str
    transcript: str
    prompt: str
    source: str  # Why the chat starts, in the host's word, such as `startup`, `resume` or `compact`.
    is_manual: bool  # The user asked for this compaction.
    is_unwelcome_stop: bool  # The turn was forced by a hook or cut short, so another must not follow.
    guest: str  # The host that sent it, if it went to a hook of Claude's and is not from Claude.
    fill: Fill
    edited: tuple[str, ...]  # The files that a tool is given, as the agent named them.
    ends_subagent: bool  # Gemini's, whose own calls can't be told from the chat's.


def read_call(data: bytes) -> Call:
    """Whatever is missing or of another type reads as empty."""
    sent = record_of(data)
    roots = sent.get("workspace_roots")
    prompt = _first(sent, "submitted_prompt", "prompt")
    if prompt.startswith("<hook_context>"):  # Gemini, headless: the start hook's text comes first.
        prompt = prompt.rpartition("</hook_context>")[2]
    return Call(
        _first(sent, "session_id", "sessionId", "conversation_id"),
        text_at(sent, "agent_id"),
        text_at(sent, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else ""),
        _first(sent, "transcript_path", "transcriptPath"),
        prompt.strip(),
        text_at(sent, "source"),
        text_at(sent, "trigger") == "manual",
        bool(sent.get("stop_hook_active") or sent.get("loop_count"))
        or text_at(sent, "status") in ("aborted", "error"),
        _guest(sent),
        Fill(
            count_at(sent, "input_tokens"),
            count_at(sent, "context_limit")
            or count_at(sent, "context_window", "context_window_size")
            or count_at(sent, "context_window_size"),
        ),
        _edited(sent.get("tool_input") or sent.get("toolArgs")) if _may_edit(sent) else (),
        text_at(sent, "tool_name") == "invoke_agent",
    )


def caller(host: Host, call: Call) -> Host:
    """Who is to be answered, when a hook of `host` gets this call."""
    return GUESTS.get(call.guest, host) if host.name == "claude" else host


def reply(host: Host, event: str, text: str) -> str:
    """For stdout. JSON is ASCII, so that no shell in between can spoil it."""
    form = host.replies.get(event, "")
    if "TEXT" not in form:
        return form
    return form.replace("TEXT", json.dumps(text)) if text else ""


def hears_at_prompt(host: Host) -> bool:
    return "TEXT" in host.replies.get(PROMPT, "")


def _may_edit(sent: dict[str, Any]) -> bool:
    """VS Code ignores a hook's matcher, and calls it for every tool."""
    tool = text_at(sent, "tool_name")
    return not tool or bool(re.search("(?i)edit|write|create|replace|patch", tool))


def _edited(given: Any) -> tuple[str, ...]:
    """A tool's arguments are an object, the same as JSON text, or a bare patch."""
    fields = (
        (record_of(given.encode(errors="replace")) or {"input": given}) if isinstance(given, str) else given
    )
    if path := _first(fields, "file_path", "filePath", "notebook_path", "path"):
        return (path,)
    if isinstance(parts := value_at(fields, "replacements") or value_at(fields, "files"), list):
        return tuple(filter(None, (p if isinstance(p, str) else text_at(p, "filePath") for p in parts)))
    patch = _first(fields, "command", "patchText", "input")
    return tuple(re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", patch))


def _guest(sent: dict[str, Any]) -> str:
    if "cursor_version" in sent:
        return "cursor"
    # Only Copilot sends a time. Its CLI doesn't name a transcript after the chat, and VS Code has a folder.
    *folders, name = re.split(r"[/\\]", text_at(sent, "transcript_path"))
    is_claudes = name == f"{text_at(sent, 'session_id')}.jsonl" and folders[-1:] != ["transcripts"]
    return "copilot" if "timestamp" in sent and not is_claudes else ""


def _first(sent: Any, *keys: str) -> str:
    return next((text for key in keys if (text := text_at(sent, key))), "")
