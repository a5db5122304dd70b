"""The end of a chat: when the user last spoke, and what the agent did after that."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from git_alltoone.hosts.loose_json import record_of
from git_alltoone.hosts.messages import answered, folder_of, time_of, typed
from git_alltoone.hosts.recent_chats import ChatFile
from git_alltoone.model.quick_typing import NamedTuple

_BLOCK = 2**18
MOST_BYTES = 2**24  # Of a transcript's end.
_HEAD_LINES = 50
_PACKED_LINES = 20_000  # Of a compressed transcript, which can be read only from its start.
CALL = re.compile(rb'"type": ?"(?:tool_use|function_call|custom_tool_call|tool/call)"')
RESULT = re.compile(rb'"type": ?"(?:tool_result|function_call_output|tool/result|assistant/chunk)"')
_CHUNK = re.compile(rb'"type": ?"assistant/chunk"')


class ToolCall(NamedTuple):
    at: float
    is_resume: bool


class Turn(NamedTuple):
    at: float
    calls: list[ToolCall]  # The newest first.
    awaits_briefing: bool  # The last thing that the agent did was to ask for one.


def chat_folder(chat: ChatFile) -> str:
    """Empty for a subagent's chat, and where the transcript doesn't say."""
    folders = (folder_of(record_of(line)) for line in islice(_lines(chat.path), _HEAD_LINES))
    return next((folder or "" for folder in folders if folder != ""), "")


def last_turn(chat: ChatFile, enough_calls: int, since: float) -> Turn | None:
    """Of a long one, only its end: this many calls, and all that came after `since`."""
    answer, calls, awaits_briefing = "", list[ToolCall](), False
    for line in lines_backwards(chat.path):
        if RESULT.search(line, 0, 1000):  # Most of a transcript, and not worth parsing.
            continue
        record = record_of(line)
        at = moment.timestamp() if (moment := time_of(record)) else chat.written
        if (len(calls) >= enough_calls and at < since) or typed(chat.host, record):
            return Turn(at, calls, awaits_briefing)
        if CALL.search(line):
            is_resume = bool(re.search(rb'alltoone[\W_]{1,8}(?:name\W+)?(?:resume|unpack)|"resume"', line))
            awaits_briefing |= is_resume and not (answer or calls)
            calls.append(ToolCall(at, is_resume))
        answer = answer or answered(chat.host, record)
    return None


def _lines(path: str) -> Iterator[bytes]:
    """As far as they can be read: the host may be writing, or have died doing so."""
    if not path.endswith(".zstd"):
        with suppress(OSError), open(path, "rb") as file:
            yield from file
        return
    from git_alltoone.hosts.transcripts import DAMAGE, open_transcript  # Slow to import.

    with suppress(*DAMAGE), open_transcript(path) as packed:
        yield from packed


def lines_backwards(path: str) -> Iterator[bytes]:
    if path.endswith(".zstd"):
        yield from reversed(deque((x for x in _lines(path) if not _CHUNK.search(x, 0, 40)), _PACKED_LINES))
        return
    with suppress(OSError), open(path, "rb") as file:
        size, rest = file.seek(0, os.SEEK_END), b""
        for end in range(size, max(0, size - MOST_BYTES), -_BLOCK):
            start = file.seek(max(0, end - _BLOCK))
            rest, *lines = (file.read(end - start) + rest).split(b"\n")
            yield from reversed(lines)
        yield rest
