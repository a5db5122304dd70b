"""The last words of this work tree's previous chat, if it has not packed. They are stored nowhere."""

import os
import time

from git_alltoone.briefing.cache import ENTRIES
from git_alltoone.git.repo import repo_around
from git_alltoone.hosts.recent_chats import CHAT_VARIABLES, ChatFile, ChatFinder
from git_alltoone.hosts.table import HOSTS
from git_alltoone.locale import _, speaking
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.project.chat_name import last_pack
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import clipped
from git_alltoone.text.secrets import mask

if TYPE_CHECKING:
    from git_alltoone.hosts.last_turn import Turn

_OLDEST = 30 * 86_400  # Seconds.
_MOST_FILES = 20
_JUST_NOW = 60  # Seconds.
_LATELY = 3600  # Seconds. No host tells whether a chat is open, so only its silence can.
_LAST_TOUCHES = 5  # Tool calls after a pack that still belong to wrapping up.
_QUOTED = 750  # Bytes.


class Quoted(NamedTuple):
    lines: tuple[str, ...] = ()
    may_be_open: bool = False


def previous_chat(project: Project, lang: str, session: str = "") -> tuple[Quoted, list[str]]:
    """Lines for the briefing, and the paths that they depend on.

    `session` is the host's id of the chat that asks, where a hook was told it.
    """
    finder = ChatFinder(project.root)
    with speaking(lang):
        return _quoted(project, finder, session), [folder + ENTRIES for folder in finder.listed]


def _quoted(project: Project, finder: ChatFinder, session: str) -> Quoted:
    packed, now = last_pack(project), time.time()
    own = [name for name in (session, *(os.environ.get(name, "") for name in CHAT_VARIABLES)) if name]
    for chat in finder.since(max(packed, now - _OLDEST))[:_MOST_FILES]:
        if any(_is_named(chat, name) for name in own):
            continue
        from git_alltoone.hosts.last_turn import chat_folder, last_turn  # Not for those with no transcript.

        if not (_is_here(project, chat_folder(chat)) and (turn := last_turn(chat))):
            continue
        # With no id to go by, the chat that asks is known by its asking.
        if turn.awaits_briefing or any(call.is_resume and now - call.at < _JUST_NOW for call in turn.calls):
            continue
        went_on = turn.at > packed or sum(call.at > packed for call in turn.calls) > _LAST_TOUCHES
        return Quoted(_lines(chat, turn), now - chat.written < _LATELY) if went_on else Quoted()
    return Quoted()


def _is_named(chat: ChatFile, session: str) -> bool:
    folder, name = os.path.split(chat.path)
    return f"-{os.path.basename(folder) if chat.host == 'dsh' else name[: -len('.jsonl')]}".endswith(
        f"-{session}"
    )


def _is_here(project: Project, folder: str) -> bool:
    """Another work tree or a submodule may be inside this one, and may since have been removed."""
    folder, root = (os.path.normcase(os.path.realpath(path)) for path in (folder or os.devnull, project.root))
    if not (folder + os.sep).startswith(os.path.join(root, "")):
        return False
    return os.path.isdir(folder) and repo_around(folder) == repo_around(root)


def _lines(chat: ChatFile, turn: "Turn") -> tuple[str, ...]:
    def quoted(text: str) -> str:
        """With none of the marks that would close it. A long text keeps its end, which says what is left."""
        text = " ".join(mask(text[:200_000], is_chat=True).split()).translate(
            dict.fromkeys(map(ord, "“”«»"), '"')
        )
        if len(data := text.encode(errors="replace")) <= _QUOTED:
            return clipped(text, _QUOTED)
        end = data[-2 * _QUOTED // 3 :].decode(errors="ignore")
        return f"{clipped(text, _QUOTED // 3 - 2)} {clipped(end, _QUOTED)}"

    when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(max(turn.at, 0)))
    return (
        _(
            "The user's last request, in {host} at {time} UTC: “{text}”",
            host=HOSTS[chat.host].title,
            time=when,
            text=quoted(turn.request),
        ),
        _("The agent's last words after it: “{text}”", text=quoted(turn.answer))
        if turn.answer
        else _("The agent gave no answer to it"),
    )
