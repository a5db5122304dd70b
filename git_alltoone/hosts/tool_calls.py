"""The commands that an agent ran and how they ended, in a transcript of Claude Code, Codex or DSH."""

import re

from git_alltoone.hosts.loose_json import Record, count_at, record_of, text_at, value_at
from git_alltoone.model.quick_typing import Any, NamedTuple

_EDITORS = ("edit", "multiedit", "write", "notebookedit", "apply_patch", "str_replace_editor")
_EXIT_CODE = r"(?m)^(?:(?:Error: )?Exit code:? |Process exited with code |\[exit code: )(-?\d+)\]?$"
# It was refused, stopped by the user, or left to run, so it neither passed nor failed.
_NO_OUTCOME = (
    r"(?i)\A(?:<tool_use_error>|The user doesn't|Permission (?:to|for) |PreToolUse|This command requires)"
    r"|\ACommand running in background|\[Request interrupted|(?m:^Process running with session)"
    r"|\A[^\n]*(?:requested permissions|requires? approval|was blocked|rejected by user|aborted by user)"
)


class Use(NamedTuple):
    id: str
    command: str  # Empty for any tool but a shell.
    is_edit: bool


class Ending(NamedTuple):
    is_error: bool
    output: str


def uses_in(record: Record) -> list[Use]:
    blocks = _blocks(record, "tool_use") or [record.get("payload") or record.get("data")]
    return [] if record.get("isSidechain") else list(map(_use, blocks))


def ending_in(record: Record, use: Use) -> Ending | None:
    """None where the command didn't run to an end."""
    blocks = _blocks(record, "tool_result") or _blocks(value_at(record, "data"), "tool-result")
    block = next((one for one in blocks if text_at(one, "tool_use_id") in ("", use.id)), None)
    content = value_at(block, "content") or value_at(record, "payload", "output")
    parts = content if isinstance(content, list) else [{"text": content}]
    text = "\n".join(text_at(part, "text") for part in parts)
    is_error = bool(value_at(block, "is_error") or value_at(block, "isError"))
    if "payload" in record and text.startswith("{") and "metadata" in (inner := record_of(text.encode())):
        return Ending(bool(count_at(inner, "metadata", "exit_code")), text_at(inner, "output"))
    if re.search(_NO_OUTCOME, text[:300]):
        return None
    # Each host has its place for the code, and elsewhere such a line is the command's own.
    where = text.partition("\nOutput:")[0] if "payload" in record else text[-30:] if "data" in record else ""
    code = re.search(_EXIT_CODE, where)
    output = text.partition("\nOutput:")[2] if "payload" in record and "\nOutput:" in text else text
    return Ending(is_error or bool(code and code[1] != "0"), re.sub(_EXIT_CODE, "", output))


def _blocks(record: Any, kind: str) -> list[Any]:
    content = value_at(record, "message", "content")
    return [block for block in content if text_at(block, "type") == kind] if isinstance(content, list) else []


def _use(block: Any) -> Use:
    given = value_at(block, "input") or record_of(text_at(block, "arguments").encode())
    command = value_at(given, "command") or value_at(given, "cmd")
    if isinstance(command, list):  # Most often a shell, its option and a script.
        words = list(map(str, command))
        command = words[2] if words[2:] and words[1] in ("-c", "-lc", "-Command") else " ".join(words)
    name = text_at(block, "name").lower()
    is_edit = name in _EDITORS or str(command).startswith("apply_patch")
    own = text_at(block, "call_id") or text_at(block, "callId") or text_at(block, "id")
    return Use(own, "" if is_edit else text_at({"": command}, ""), is_edit)
