"""What a chat left unfinished: the user's last requests of substance, and a command that still fails."""

import re
from collections import deque
from collections.abc import Iterator

from git_alltoone.hosts.failures import Failure, last_failure
from git_alltoone.hosts.last_turn import CALL, MOST_BYTES, RESULT, lines_backwards
from git_alltoone.hosts.loose_json import Record, record_of
from git_alltoone.hosts.messages import answered, time_of, typed
from git_alltoone.hosts.recent_chats import ChatFile
from git_alltoone.hosts.tool_calls import Ending, Use, ending_in, uses_in
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.small_talk import is_small_talk

_MOST_REQUESTS = 5
_MOST_USES = 100
_FURTHER = 2**23  # Bytes that are read for more requests, once there is one.
_SHORT = 40  # Characters of a reply that means little without its question.


class Request(NamedTuple):
    text: str  # Empty where the user only said to go on.
    at: float
    question: str = ""  # The agent's, which this answers.


def last_requests(chat: ChatFile) -> tuple[list[Request], str, bool]:
    """The newest first, the agent's last words after that one, and whether the whole chat holds none."""
    found: list[Request] = []
    answer, room, reply = "", MOST_BYTES, None
    for line in lines_backwards(chat.path):
        room -= len(line) + 1
        if room < 0 or (len(found) >= _MOST_REQUESTS and not reply):
            break
        if RESULT.search(line, 0, 1000) or (answer and CALL.search(line, 0, 1000)):
            reply = None  # It was typed while the agent worked.
            continue
        record = record_of(line)
        if text := typed(chat.host, record):
            reply = Request("" if is_small_talk(text) else text, _time(chat, record))
            if reply.text in (request.text for request in found) or len(found) >= _MOST_REQUESTS:
                reply = None
            elif reply.text:
                found.append(reply)
                room = min(room, _FURTHER)
        elif text := answered(chat.host, record):
            answer = answer or ("" if any(request.text for request in found) else text)
            if reply and len(reply.text) < _SHORT and (question := _question(text)):
                found[len(found) - bool(reply.text) :] = [reply._replace(question=question)]
            reply = None
    return found, answer, room > 0 and not any(request.text for request in found)


def failure_in(chats: list[ChatFile]) -> Failure | None:
    """The chats are in a row, the newest first."""
    return last_failure(use for chat in chats for use in _uses(chat))


def _uses(chat: ChatFile) -> Iterator[tuple[Use, Ending | None, float]]:
    """The newest first. Calls that were made together are answered in any order."""
    results, count = deque[bytes](maxlen=30), 0
    for line in lines_backwards(chat.path):
        if RESULT.search(line, 0, 1000):
            results.appendleft(line)
        elif CALL.search(line):
            for use in reversed(uses_in(record := record_of(line))):
                if use.command or use.is_edit:
                    mark = f'{use.id}"'.encode()
                    result = next((result for result in results if mark in result), None)
                    yield use, ending_in(record_of(result), use) if result else None, _time(chat, record)
            if (count := count + 1) >= _MOST_USES:
                return


def _question(text: str) -> str:
    """The paragraph that an answer ends with, if it asks more than whether to go on."""
    last = text.rpartition("\n\n")[2].strip()
    if not last.endswith(("?", "？")):
        return ""
    return "" if is_small_talk(re.split(r"[.!。！]\s*", last[-300:])[-1]) else last


def _time(chat: ChatFile, record: Record) -> float:
    return moment.timestamp() if (moment := time_of(record)) else chat.written
