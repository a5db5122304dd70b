"""The context meter: the host's own token count against its window, and never a guess."""

from contextlib import suppress

from git_alltoone import wording
from git_alltoone.agents.meter_levels import Level
from git_alltoone.agents.said_once import Chat, latest_chat
from git_alltoone.hosts.calls import Call
from git_alltoone.hosts.table import NO_COUNT, Host
from git_alltoone.hosts.tokens import Fill, last_fill
from git_alltoone.model.errors import Refusal
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read

# A fill this low after a warning means that the host has compacted the chat, whether or not it told us.
_COMPACTED_BELOW = 60
_LEFT_BY_COMPACTION = 2 / 3  # At most. Gemini keeps 30% of a chat, and adds a summary.


def take_count(chat: Chat, host: Host, call: Call) -> None:
    """Some hosts count only at one event, so the chat keeps the last count for the others."""
    if host.meter == NO_COUNT:  # Cursor does send tokens, but they are a whole turn's bill.
        return
    fill = call.fill if call.fill.used else last_fill(host.name, call.transcript)
    chat.window = call.fill.window or (fill or Fill()).window or chat.window
    if fill is not None:
        if host.hooks and host.hooks.cries_compaction and fill.used < chat.used * _LEFT_BY_COMPACTION:
            chat.briefed = chat.files = ""
        chat.used = fill.used


def level_of(project: Project, chat: Chat) -> Level | None:
    window = chat.window or (chat.used and project.settings["context_window"])
    return Level(chat.used, window) if chat.used and window else None


def warning(project: Project, chat: Chat, least: int = 0) -> str:
    """What the chat has not heard yet, if the fill has reached `least` percent."""
    level = level_of(project, chat)
    if level is None:
        if least or not chat.used or chat.said_no_window:
            return ""
        chat.said_no_window = True
        return wording.phrase(language_of(project), "meter.no_window", used=chat.used)
    if level.percent < _COMPACTED_BELOW:
        chat.said = 0
    if level.threshold <= chat.said or level.percent < least:
        return ""
    chat.said = level.threshold
    return level.advice(language_of(project))


def last_level(project: Project) -> Level:
    chat = latest_chat(project)
    if level := level_of(project, chat):
        return level
    if chat.used:
        message = f"the host counted {chat.used} tokens in the latest chat, but gave no size of its window"
        raise Refusal(message, "git alltoone config context_window TOKENS")
    fix = "give the numbers that your agent shows, as in: git alltoone budget 47/465"
    raise Refusal("no host has given a token count for the latest chat", fix)


def language_of(project: Project) -> str:
    with suppress(Refusal):
        return read(project).lang
    return "en"
