"""The last words of this work tree's previous chat, if it has not packed. They are stored nowhere."""

import os
import time
from collections.abc import Iterator

from git_alltoone.briefing.cache import ENTRIES
from git_alltoone.git.repo import repo_around
from git_alltoone.hosts.recent_chats import CHAT_VARIABLES, ChatFile, ChatFinder
from git_alltoone.hosts.table import HOSTS
from git_alltoone.locale import _, speaking
from git_alltoone.model.claims import SILENCE
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.chat_name import last_pack
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.secrets import mask

if TYPE_CHECKING:
    from git_alltoone.hosts.failures import Failure
    from git_alltoone.hosts.unfinished import Request

_OLDEST = 30 * 86_400  # Seconds.
_MOST_FILES = 20
_JUST_NOW = 60  # Seconds.
_LAST_TOUCHES = 5  # Tool calls after a pack that still belong to wrapping up.
_QUOTED, _QUOTED_BRIEFLY = 750, 400  # Bytes.


class Quoted(NamedTuple):
    lines: tuple[str, ...] = ()
    may_be_open: bool = False
    requests: tuple[str, ...] = ()  # The newest first.
    failure: "Failure | None" = None


def previous_chat(project: Project, lang: str, session: str = "") -> tuple[Quoted, list[str]]:
    """Lines for the briefing, and the paths that they depend on.

    `session` is the host's id of the chat that asks, where a hook was told it.
    """
    finder = ChatFinder(project.code_root)
    with speaking(lang):
        return _quoted(project, finder, session), [folder + ENTRIES for folder in finder.listed]


def _quoted(project: Project, finder: ChatFinder, session: str) -> Quoted:
    chats = _unpacked(project, finder, session)
    if not (last := next(chats, None)):
        return Quoted()
    from git_alltoone.hosts.unfinished import failure_in, last_requests  # Most chats have packed.

    read, (requests, answer, has_none) = [last], last_requests(last)
    # A chat that was only told to go on took its task from the one before.
    while has_none and (earlier := next(chats, None)):
        more, said, has_none = last_requests(earlier)
        read, requests, answer = [*read, earlier], requests + more, answer or said
    failure = failure_in(read)
    if failure:
        failure = failure._replace(
            command=_excerpt(failure.command, 250),
            lines=[_excerpt(line, 220) for line in failure.lines],
            passed_since=_excerpt(failure.passed_since, 250),
        )
    requests = [
        request._replace(
            text=_excerpt(request.text, _QUOTED if at < 2 else _QUOTED_BRIEFLY),
            question=_excerpt(request.question, 300),
        )
        for at, request in enumerate(requests)
    ]
    lines = [_request_line(read[-1], request, requests[:at]) for at, request in enumerate(requests)]
    if answer:
        lines.append(_("The agent's last words: “{text}”", text=_excerpt(answer, _QUOTED)))
    elif requests:
        lines.append(_("The agent gave no answer to the last request"))
    return Quoted(
        (*lines, *(_failure_lines(failure) if failure else ())),
        time.time() - last.written < SILENCE,
        tuple(request.text for request in requests if request.text),
        failure,
    )


def _unpacked(project: Project, finder: ChatFinder, session: str) -> Iterator[ChatFile]:
    """This work tree's other chats, the newest first, as far back as one that packed."""
    packed, now = last_pack(project), time.time()
    own = [name for name in (session, *(os.environ.get(name, "") for name in CHAT_VARIABLES)) if name]
    for chat in finder.since(max(packed, now - _OLDEST))[:_MOST_FILES]:
        if any(_is_named(chat, name) for name in own):
            continue
        from git_alltoone.hosts.last_turn import chat_folder, last_turn  # Not for those with no transcript.

        if not (
            _is_here(project, chat_folder(chat))
            and (turn := last_turn(chat, _LAST_TOUCHES + 1, now - _JUST_NOW))
        ):
            continue
        # With no id to go by, the chat that asks is known by its asking.
        if turn.awaits_briefing or any(call.is_resume and now - call.at < _JUST_NOW for call in turn.calls):
            continue
        if turn.at <= packed and sum(call.at > packed for call in turn.calls) <= _LAST_TOUCHES:
            return
        yield chat


def _is_named(chat: ChatFile, session: str) -> bool:
    folder, name = os.path.split(chat.path)
    return f"-{os.path.basename(folder) if chat.host == 'dsh' else name[: -len('.jsonl')]}".endswith(
        f"-{session}"
    )


def _is_here(project: Project, folder: str) -> bool:
    """Another work tree or a submodule may be inside this one, and may since have been removed."""
    folder, root = (
        os.path.normcase(os.path.realpath(path)) for path in (folder or os.devnull, project.code_root)
    )
    if not (folder + os.sep).startswith(os.path.join(root, "")):
        return False
    return os.path.isdir(folder) and repo_around(folder) == repo_around(root)


def _request_line(chat: ChatFile, request: "Request", later: "list[Request]") -> str:
    when, text, question = clock.minute(max(request.at, 0)), request.text, request.question
    if not text:
        return _("At {time} the user said to go on, when asked: “{question}”", time=when, question=question)
    if any(other.text for other in later):
        line = _("Before that, at {time}: “{text}”", time=when, text=text)
    else:
        host = HOSTS[chat.host].title
        line = _("The user's last request, in {host} at {time}: “{text}”", host=host, time=when, text=text)
    return _("{request}, when asked: “{question}”", request=line, question=question) if question else line


def _failure_lines(failure: "Failure") -> Iterator[str]:
    when = clock.minute(max(failure.at, 0))
    yield _("The last command that failed, at {time}: “{command}”", time=when, command=failure.command)
    if failure.lines:
        yield _("From its output: {lines}", lines=" ".join(f"“{line}”" for line in failure.lines))
    if failure.passed_since:
        yield _("It was not run again, but this passed later: “{command}”", command=failure.passed_since)
    elif failure.is_edited_since:
        yield _("Files were edited after that, and it has not been seen to pass")


def _excerpt(text: str, room: int) -> str:
    """With none of the marks that would close it. A long text keeps its end, which says what is left."""
    text = " ".join(mask(text[:200_000], is_chat=True).split())
    text = text.translate(dict.fromkeys(map(ord, "“”«»"), '"'))
    if len(data := text.encode(errors="replace")) <= room:
        return clipped(text, room)
    end = data[-2 * room // 3 :].decode(errors="ignore")
    return f"{clipped(text, room // 3 - 2)} {clipped(end, room)}"
