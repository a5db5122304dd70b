"""What an agent is told unasked, at a prompt and when it starts a task."""

import os
from contextlib import suppress

from git_alltoone.hints import choosing
from git_alltoone.hints.said_once import open_chat
from git_alltoone.hosts.recent_chats import CHAT_VARIABLES
from git_alltoone.model.errors import Refusal
from git_alltoone.model.notes import PRIVATE
from git_alltoone.past.request import read_wording
from git_alltoone.project.project import Project

_MOST_MARKS = 400


def on_request(project: Project, request: str, session: str, reader: str = PRIVATE) -> str:
    """Empty unless something clearly bears on it. A chat with no name can't be told from any other."""
    if not (project.settings["speak_up"] and choosing.is_request(wording := read_wording(request))):
        return ""
    # Many prompts ask for nothing, and need no index.
    from git_alltoone.hints.composing import compose
    from git_alltoone.hints.recorded import recorded_on
    from git_alltoone.past.past import AT_A_PROMPT, Results
    from git_alltoone.recall.library import Library

    past, recorded = Results([], [], {}), []
    with Library(project, reader, waiting=AT_A_PROMPT) as library:
        with suppress(Refusal, OSError):  # A busy index or a full disk is not worth a word at every prompt.
            past = library.past.search(wording, session) if library.past else past
        with suppress(Refusal, OSError):
            recorded = recorded_on(library, wording, past.weights)
    quotes = choosing.bearing(recorded, past.chats, past.commits)
    if not (quotes and session):
        return compose(quotes, wording.sought)[0]
    with suppress(Refusal, OSError):
        with open_chat(project, session) as chat:
            text, told = compose(choosing.untold(quotes, marks := chat.told.split()), wording.sought)
            marks += (mark for quote in told for mark in choosing.marks_of(quote))
            chat.told = " ".join(marks[-_MOST_MARKS:])
        return text
    return ""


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
