"""What an agent is told at its host's events."""

import os
import re
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from git_alltoone.agents import context_meter, edit_note, reminder, subagents
from git_alltoone.agents.context_meter import level_in_message
from git_alltoone.briefing.opening import ON_START, for_a_chat, opening
from git_alltoone.briefing.resume import resume
from git_alltoone.briefing.size_limit import CAP
from git_alltoone.formats.templates import local_protocol
from git_alltoone.git.status import read_status
from git_alltoone.hints.said_once import marks_in, open_chat, read_chat
from git_alltoone.hosts.calls import Call, hears_at_prompt
from git_alltoone.hosts.table import COMPACT, EDIT, END, NO_COUNT, PROMPT, START, STATUS, STOP, SUBAGENT, Host
from git_alltoone.locale import N_, _, speaking
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import Broken
from git_alltoone.project.finding import is_initialised, locate, superproject
from git_alltoone.project.install_hooks import auto_install
from git_alltoone.project.language import language_at
from git_alltoone.project.project import UNINSTALLED, Project
from git_alltoone.project.reading import read
from git_alltoone.settings.config import default_triggers, triggers
from git_alltoone.settings.pause import count_pauses, unpause
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

_LONGEST_TRIGGER = 200
_WORTH_A_TURN = 85  # Percent. Below it the meter waits for the user's next message.
_INGEST_STAMP, _INGEST_EVERY = "auto-ingested", 600  # Seconds.
_FOR_INGEST = 1.0

# The hints that follow a briefing.
_TRIGGERED = N_(
    "The user asked to resume. Give the goal, what is decided, what is in progress and the next step in 3 to "
    "5 lines, ask whether to go on, and wait."
)
_COMPACTED = N_(
    "The chat was compacted, and this is the saved memory. Carry on with the work in hand, without asking."
)
_REOPENED = N_(
    "The chat was reopened, and this is the memory as it is now. Carry on with the work in hand, without "
    "asking."
)
_NO_COUNT = N_(
    "This host gives no token count, so do not guess how full the context is; the user can give it, as in: "
    "git alltoone budget 47/465"
)


def answer(
    host: Host, event: str, call: Call, gives_way_to: Sequence[Host], in_settings_of: Host | None = None
) -> str:
    """Empty where there is nothing to say, as in a folder with no memory.

    A hook that is another host's, or a plugin's, gives way to those that the project has for these hosts.
    `in_settings_of` is the host among whose user's settings this very hook is.
    """
    project = _project_of(call)
    if not project or project.shared.has(UNINSTALLED):
        return ""
    project.folder = project.folder_of(call.folder if os.path.isdir(call.folder) else ".")
    if any(_has_own_hook(project, other, event, other != in_settings_of) for other in gives_way_to):
        return ""
    with speaking(lambda: language_at(project.code_root)):
        return _answer(project, host, event, call)


def has_local_memory(call: Call) -> bool:
    return bool((project := _project_of(call)) and project.is_local)


def _answer(project: Project, host: Host, event: str, call: Call) -> str:
    if call.subagent and event not in (EDIT, SUBAGENT):
        # It shares the chat's id, but neither its context nor its user.
        return _subagent(project, host, call) if event == START else ""
    if project.is_paused:
        if event != PROMPT or not _is_trigger(project, call.prompt):
            return ""
        unpause(project)
    if event in (START, COMPACT, STOP, END) or (event == PROMPT and not project.shared.has(_INGEST_STAMP)):
        with suppress(Refusal, OSError):
            _ingest_if_due(project, is_last_chance=event == END)
    if event in (START, STOP):
        from git_alltoone.hints.speaking import index_some_more

        index_some_more(project, event == START)
    return _EVENTS[event](project, host, call)


def _project_of(call: Call) -> Project | None:
    """The agent may have gone into a submodule, or anywhere else, and its chat is still the project's."""
    here = locate(call.folder if os.path.isdir(call.folder) else ".")
    if project := here if is_initialised(here) else superproject(here):
        return project
    opened_in = os.environ.get("CLAUDE_PROJECT_DIR", "")  # Several other hosts set it too.
    return project if os.path.isdir(opened_in) and is_initialised(project := locate(opened_in)) else None


def _start(project: Project, host: Host, call: Call) -> str:
    auto_install(project)
    was_briefed = _is_briefed(project, call)
    is_new = call.source == "new"  # Copilot starts a chat after its first message, or beside it.
    if was_briefed and is_new:
        return ""
    only_opening = project.settings["session_start"] == "opening"
    # The briefing matters more than the bookkeeping, which a read-only clone can't do.
    with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
        if only_opening and not is_new:
            chat.briefed = ""
        if call.source in ("compact", "clear"):
            chat.used, chat.said, chat.files, chat.told = 0, 0, "", ""
        if not (call.source == "compact" and chat.memory):
            reminder.mark_start(project, chat)
    if call.source == "compact":
        hints = [_COMPACTED]
    else:  # Some hosts drop our text from a chat that they reopen, so it is given again.
        hints = [_REOPENED if was_briefed and call.source == "resume" else ON_START]
    if host.meter == NO_COUNT:
        hints.append(_NO_COUNT)
    return _briefing(project, call, hints, only_opening=only_opening, once=is_new)


def _prompt(project: Project, host: Host, call: Call) -> str:
    if not hears_at_prompt(host):
        return ""
    if level := level_in_message(call.prompt, project.settings["context_window"]):
        return level.advice()
    said = []
    with suppress(Refusal, OSError):
        with open_chat(project, call.session) as chat:
            context_meter.take_count(chat, host, call)
            is_early = host.hooks and host.hooks.sizes_at_stop and not chat.has_stopped
            warning = (
                ""
                if is_early and not context_meter.level_of(project, chat)
                else context_meter.warning(project, chat)
            )
        said.append(warning)
    # In a chat that has the briefing, "continue" is the answer to "Shall we go on?".
    if not _is_briefed(project, call) and _is_trigger(project, call.prompt):
        said.insert(0, _briefing(project, call, [_TRIGGERED], once=True))
    elif call.prompt:
        from git_alltoone.hints.speaking import on_request

        said.append(on_request(project, call.prompt, call.session))
    return "\n".join(filter(None, said))


def _edit(project: Project, host: Host, call: Call) -> str:
    if call.ends_subagent:
        with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
            chat.files = ""
    with_pins = bool(call.subagent and host.hooks and not host.hooks.subagent)
    return edit_note.about_edited(project, call, with_pins) if EDIT in host.replies else ""


def _subagent(project: Project, host: Host, call: Call) -> str:
    return "" if project.is_paused else subagents.pinned_decisions(project, call.session)


def _compact(project: Project, host: Host, call: Call) -> str:
    if call.is_manual or not (host.hooks and host.hooks.cries_compaction):
        with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
            chat.briefed = chat.files = chat.told = ""
    return _snapshot(project, host, call)


def _snapshot(project: Project, host: Host, call: Call) -> str:
    if not project.settings["auto_snapshot"]:
        return ""
    from git_alltoone.saving.commit import memory_paths
    from git_alltoone.saving.pack import pack  # Slow to import, and no other event needs it.

    if repo := project.repo:
        paths = memory_paths(project)
        # A commit on a detached HEAD would take the memory along when the user leaves it.
        if not read_status(repo, paths).changes or not repo.head_ref():
            return ""
    with project.locked(patience=5):
        pack(project, auto=True)
    return ""


def _stop(project: Project, host: Host, call: Call) -> str:
    with open_chat(project, call.session) as chat:
        context_meter.take_count(chat, host, call)
        chat.has_stopped = True
        if call.is_unwelcome_stop:
            return ""
        # Our OpenCode plugin starts no turn, and may be gone by the next message.
        said = [context_meter.warning(project, chat, _WORTH_A_TURN)] if host.name != "opencode" else []
        if reminder.is_due(project, chat):
            message = _(
                "AllToOne: the code has changed and the project's memory has not. If a decision was "
                "made, a task closed or the plan changed, record it now with git alltoone (decide, todo, "
                "lesson). If not, just finish."
            )
            said.append(message)
    return "\n".join(filter(None, said))


def _status(project: Project, host: Host, call: Call) -> str:
    with open_chat(project, call.session) as chat:
        chat.used, chat.window = call.fill.used, call.fill.window or chat.window
    return ""


_EVENTS = {
    START: _start,
    PROMPT: _prompt,
    EDIT: _edit,
    SUBAGENT: _subagent,
    COMPACT: _compact,
    STOP: _stop,
    END: _snapshot,
    STATUS: _status,
}


def _is_briefed(project: Project, call: Call) -> bool:
    """A call that names no chat may be from any."""
    return bool(call.session) and read_chat(project, call.session).briefed == str(count_pauses(project))


def _briefing(project: Project, call: Call, hints: list[str], once: bool, only_opening: bool = False) -> str:
    """With `once` it is empty if another hook has briefed the chat meanwhile."""
    try:
        overview = resume(project, session=call.session)
    except Broken as broken:
        with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
            chat.briefed = ""
        causes = mask(broken.message).encode()[: CAP // 2].decode(errors="ignore")
        advice = _("Do not guess: {fix}", fix=broken.fix)
        return "\n".join(map(printable, f"AllToOne: {causes}\n{advice}".split("\n")))
    if project.is_local:  # No AGENTS.md can teach it.
        hints = [*hints, protocol := "\n\n" + local_protocol()]
    if only_opening:
        return opening(project, overview) + (protocol if project.is_local else "")
    text = for_a_chat(project, overview, hints).text
    with suppress(Refusal, OSError), open_chat(project, call.session) as chat:
        if once and _is_briefed(project, call):
            return ""
        chat.briefed = str(count_pauses(project))
        chat.told = " ".join(dict.fromkeys([*chat.told.split(), *marks_in(text)]))
    return text


def _ingest_if_due(project: Project, is_last_chance: bool) -> None:
    if not project.settings["auto_ingest"]:
        return
    stamp = project.local.path(_INGEST_STAMP)
    is_fresh = os.path.exists(stamp) and abs(time.time() - os.path.getmtime(stamp)) < _INGEST_EVERY
    if is_fresh and not is_last_chance:
        return
    from git_alltoone.agents.ingest import ALL_DAYS, DAYS, ingest  # Slow to import, and off by default.

    # The stamp says when the log was last whole. Until it has been, each event goes further back.
    whole = project.local.read(_INGEST_STAMP) or b""
    days = DAYS + int(max(time.time() - int(whole), 0)) // 86400 if whole.isdigit() else ALL_DAYS
    project.local.write(_INGEST_STAMP, whole)
    with project.locked(patience=2):
        if ingest(project, days, _FOR_INGEST).is_whole:
            project.local.write(_INGEST_STAMP, b"%d" % time.time())
        else:
            os.utime(stamp, (0, 0))


def _is_trigger(project: Project, prompt: str) -> bool:
    if not prompt or len(prompt) > _LONGEST_TRIGGER:
        return False
    try:
        phrases = triggers(read(project).memory)
    except Refusal:
        phrases = default_triggers()
    return _bare(prompt) in map(_bare, phrases)


def _bare(phrase: str) -> str:
    """Without the case, spacing and punctuation that people vary. A phrase that is all signs keeps them."""
    plain = unicodedata.normalize("NFKC", phrase).casefold().replace("ё", "е").strip()
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", plain))) or plain


def _has_own_hook(project: Project, host: Host, event: str, with_users: bool) -> bool:
    settings = (project.code_files.read(host.hooks.path) if host.hooks else None) or b""
    if with_users and project.is_local and host.hooks:
        with suppress(OSError), open(host.user_hooks, "rb") as file:
            settings += file.read()
    return f"agent-hook {host.name} {event}".encode() in settings
