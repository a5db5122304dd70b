"""What the hooks remember of the latest chats, so that each thing is said once. It never leaves the clone."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from git_alltoone.disk.lock import locked
from git_alltoone.hosts.loose_json import record_of
from git_alltoone.model.quick_typing import Any
from git_alltoone.project.project import Project

_FILE = "chats.json"
_KEPT = 50


class Chat:
    used = 0  # Tokens, as the host last counted them.
    window = 0
    said = 0  # The highest threshold of the meter that the chat has heard of.
    said_no_window = False
    has_stopped = False  # A turn has ended.
    briefed = ""  # The clone's count of pauses when the chat got the briefing. Empty while it has none.
    files = ""  # A mark for each file that the chat or a subagent has edited, and so has heard about.
    told = ""  # A mark for each line of its briefing, and for each quotation that it was given since.
    # The code and the memory as they were at the chat's start, or when memory last changed.
    head = ""
    edits = ""
    memory = ""
    reminded_at = ""  # The memory as it was at the last reminder.

    def __init__(self, saved: Any = None) -> None:
        for name, value in saved.items() if isinstance(saved, dict) else ():
            if not name.startswith("_") and type(value) is type(getattr(Chat, name, Chat)):
                setattr(self, name, value)


@contextmanager
def open_chat(project: Project, session: str) -> Iterator[Chat]:
    """Two calls at once take turns. Raises if the chat can't be saved, so that nothing is said twice."""
    with locked(project.local.path("chats.lock"), patience=5):
        chats, name = _read(project), session[:100]
        chat = Chat(saved := chats.pop(name, {}))
        yield chat
        if vars(chat) != saved:
            latest = [*chats.items(), (name, vars(chat))][-_KEPT:]
            project.local.write(_FILE, json.dumps(dict(latest)).encode())


def read_chat(project: Project, session: str) -> Chat:
    return Chat(_read(project).get(session[:100]))


def latest_chat(project: Project) -> Chat:
    return Chat(next(reversed(_read(project).values()), None))


def marks_in(briefing: str) -> list[str]:
    return [*map(line_mark, briefing.split("\n")), *re.findall(r"\[([0-9a-f]{8})\b", briefing)]


def line_mark(line: str) -> str:
    """The same for an item and for its line in a briefing, which has labels around it."""
    text = re.split(r" [—→] | [\[(#]", re.sub(r"^(?:- )?(?:\[[^]]*] )*", "", line))[0]
    letters = re.sub(r"[\W_]", "", text)[:80]
    return f"{zlib.crc32(letters.encode(errors='replace')):x}"


def _read(project: Project) -> dict[str, Any]:
    return record_of(project.local.read(_FILE) or b"")
