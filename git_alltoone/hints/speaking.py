"""What an agent is told unasked, at a prompt and when it starts a task."""

import os
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.hints import choosing
from git_alltoone.hints.said_once import open_chat
from git_alltoone.hosts.recent_chats import CHAT_VARIABLES
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import PRIVATE
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past.quotes import Quote
from git_alltoone.past.request import Wording, read_wording
from git_alltoone.project.project import Project

_MOST_MARKS = 400
_MOST_PASSED_OVER = 5


class Preview(NamedTuple):
    text: str = ""
    told: Sequence[Quote] = ()
    passed_over: Sequence[Quote] = ()  # The nearest misses.
    silence: str = ""  # Why there is no text.


def on_request(project: Project, request: str, session: str, reader: str = PRIVATE) -> str:
    """Empty unless something clearly bears on it. A chat with no name can't be told from any other."""
    if not (project.settings["speak_up"] and choosing.is_request(wording := read_wording(request))):
        return ""
    # Many prompts ask for nothing, and need no index.
    from git_alltoone.hints.composing import compose

    quotes = choosing.bearing(*_found(project, wording, session, reader))
    if not (quotes and session):
        return compose(quotes, wording.sought)[0]
    with suppress(Refusal, OSError):
        with open_chat(project, session) as chat:
            text, told = compose(choosing.untold(quotes, marks := chat.told.split()), wording.sought)
            marks += (mark for quote in told for mark in choosing.marks_of(quote))
            chat.told = " ".join(marks[-_MOST_MARKS:])
        return text
    return ""


def preview(project: Project, request: str) -> Preview:
    """What a chat that has heard nothing yet would be told. Nothing is marked as said."""
    if not project.settings["speak_up"]:
        return Preview(silence="off")
    if not choosing.is_request(wording := read_wording(request)):
        return Preview(silence="no request")
    from git_alltoone.hints.composing import compose

    found = _found(project, wording, "", PRIVATE)
    text, told = compose(choosing.bearing(*found), wording.sought)
    others = (quote for group in found for quote in group if quote not in told)
    nearest = sorted(others, key=lambda quote: -quote.found.strength)[:_MOST_PASSED_OVER]
    return Preview(text, told, nearest, "" if text else "no match")


def on_task(project: Project, text: str, description: str, reader: str = PRIVATE) -> str:
    session = next(filter(None, map(os.environ.get, CHAT_VARIABLES)), "")
    return on_request(project, f"{text}\n{description}", session, reader)


def index_some_more(project: Project, is_start: bool) -> None:
    """At a chat's start the user is waiting, as at a prompt. After a turn they are reading."""
    if project.settings["speak_up"]:
        from git_alltoone.past.past import AFTER_A_TURN, AT_A_PROMPT, Past

        with (
            suppress(Refusal, OSError),
            Past(project, True, AT_A_PROMPT if is_start else AFTER_A_TURN) as past,
        ):
            past.update()


def _found(project: Project, wording: Wording, session: str, reader: str) -> tuple[list[Quote], ...]:
    """What was recorded, then chats, then commits."""
    from git_alltoone.hints.recorded import recorded_on
    from git_alltoone.past.past import AT_A_PROMPT, Results
    from git_alltoone.recall.library import Library

    past, recorded = Results([], [], {}), []
    with Library(project, reader, waiting=AT_A_PROMPT) as library:
        with suppress(Refusal, OSError):  # A busy index or a full disk is not worth a word at every prompt.
            past = library.past.search(wording, session) if library.past else past
        with suppress(Refusal, OSError):
            recorded = recorded_on(library, wording, past.weights)
    return recorded, past.chats, past.commits
