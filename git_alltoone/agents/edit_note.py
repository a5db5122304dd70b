"""What memory has on a file, told to a chat when it first edits that file."""

import os
import zlib
from contextlib import suppress

from git_alltoone.agents.subagents import pinned_decisions
from git_alltoone.briefing.size_limit import CAP
from git_alltoone.hints.said_once import open_chat, read_chat
from git_alltoone.hosts.calls import Call
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import GROUP
from git_alltoone.project.project import Project

_MOST_ITEMS, _MOST_FILES, _MOST_MARKS = 6, 20, 500


def about_edited(project: Project, call: Call, with_pins: bool = False) -> str:
    """A file for which there is no room is told of at its next edit.

    `with_pins` is for a subagent that could be told nothing at its start.
    """
    start = call.folder or os.getcwd()
    heard = read_chat(project, call.session).files.split()
    paths = {_mark(call.subagent, start, path): path for path in call.edited}
    texts = {
        mark: _about(project, paths[mark], start)
        for mark in [m for m in paths if m not in heard][:_MOST_FILES]
    }
    if with_pins and (pins := _mark(call.subagent, "", "")) not in heard:
        texts = {pins: pinned_decisions(project, call.session), **texts}
    if not texts:
        return ""
    told = ""
    with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
        heard = chat.files.split()  # A call at the same moment may have got there first.
        for mark, text in texts.items():
            if mark not in heard and len((more := f"{told}\n{text}".strip()).encode()) <= CAP:
                told = more
                heard.append(mark)
        chat.files = " ".join(heard[-_MOST_MARKS:])
    return told


def _about(project: Project, path: str, start: str) -> str:
    from git_alltoone.recall.about import about, as_text  # A file's later edits need none of it.

    with suppress(Refusal):  # The file is outside the project, or memory is broken, which the briefing says.
        found = about(project, [path], start, GROUP)  # A private note is found by asking for it.
        return as_text(found, _MOST_ITEMS)
    return ""


def _mark(subagent: str, start: str, path: str) -> str:
    """A subagent has a context of its own, so what it was told is still news to the chat."""
    place = os.path.normpath(os.path.join(start, path))
    return f"{zlib.crc32(ascii((subagent, place)).encode()):x}"
