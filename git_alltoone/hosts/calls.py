"""What a host sends to a hook, and what it expects back."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from git_alltoone.hosts.loose_json import count_at, record_of, text_at
from git_alltoone.hosts.table import EDIT, GUARD, GUESTS, PROMPT, Host
from git_alltoone.hosts.tokens import Fill
from git_alltoone.hosts.tool_edits import ToolEdit, tool_edits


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
    edits: Sequence[ToolEdit]
    ends_subagent: bool  # Gemini's, whose own calls can't be told from the chat's.

    @property
    def edited(self) -> tuple[str, ...]:
        """The files, as the agent named them."""
        return tuple(path for edit in self.edits for path in (edit.path, edit.moves_to) if path)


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
        tool_edits(_first(sent, "tool_name", "toolName"), sent.get("tool_input") or sent.get("toolArgs"))
        if _may_edit(sent)
        else (),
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


def can_deny(host: Host, event: str) -> bool:
    """Most hosts have one event before an edit, both for denying it and for telling of the file."""
    return event == GUARD or (event == EDIT and bool(host.hooks and not host.hooks.guard))


def hears_at_prompt(host: Host) -> bool:
    return "TEXT" in host.replies.get(PROMPT, "")


def _may_edit(sent: dict[str, Any]) -> bool:
    """VS Code ignores a hook's matcher, and calls it for every tool."""
    tool = text_at(sent, "tool_name")
    return not tool or bool(re.search("(?i)edit|write|create|replace|patch|delete", tool))


def _guest(sent: dict[str, Any]) -> str:
    if "cursor_version" in sent:
        return "cursor"
    # Only Copilot sends a time. Its CLI doesn't name a transcript after the chat, and VS Code has a folder.
    *folders, name = re.split(r"[/\\]", text_at(sent, "transcript_path"))
    is_claudes = name == f"{text_at(sent, 'session_id')}.jsonl" and folders[-1:] != ["transcripts"]
    return "copilot" if "timestamp" in sent and not is_claudes else ""


def _first(sent: Any, *keys: str) -> str:
    return next((text for key in keys if (text := text_at(sent, key))), "")
