"""What agents' hosts call, and the context meter by hand."""

import sys

from git_alltoone.agents import context_meter, hooks
from git_alltoone.agents.context_meter import ACTIONS, read_level
from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import complain, show, show_json
from git_alltoone.hosts import calls
from git_alltoone.hosts.calls import caller, can_deny, read_call, reply
from git_alltoone.hosts.hook_input import listen, outlive_host
from git_alltoone.hosts.table import EDIT, END, EVENTS, FOR_LOCAL, GUARD, HOSTS, PACKAGED, STATUS, SUBAGENT
from git_alltoone.locale import _, speaking
from git_alltoone.model.errors import Refusal
from git_alltoone.model.findings import WARNING
from git_alltoone.project.finding import locate
from git_alltoone.project.language import language_at


@verb("budget [USED/TOTAL...] [--json]", "What to do at this context fill, or at the host's latest count")
def budget(call: Call) -> None:
    project, typed = locate(), " ".join(call.values("USED/TOTAL"))
    level = read_level(typed) if call.flag("USED/TOTAL") else context_meter.last_level(project)
    with speaking(language_at):  # In JSON too, since it is for the agent to pass on.
        advice = level.advice()
    if call.flag("--json"):
        show_json({"percent": level.percent, "action": ACTIONS[level.threshold], "advice": advice})
    else:
        show(advice)


@verb("agent-hook [HOST] [EVENT] [REST...]")
def agent_hook(call: Call) -> None:
    """Always succeeds: to a host, exit code 2 means "drop the user's message"."""
    host, event, text = HOSTS.get(call.value("HOST")), call.value("EVENT"), ""
    if not host or event not in (*EVENTS, EDIT, GUARD, SUBAGENT, STATUS):
        complain(_("this version knows no such host or event"), "git alltoone agents add HOST", WARNING)
        return
    try:
        sent = listen(sys.stdin.fileno()) if sys.stdin and not sys.stdin.isatty() else b""
        heard = read_call(sent)
        is_for_local = FOR_LOCAL in call.values("REST")
        is_silent = is_for_local and not hooks.has_local_memory(heard)
        reason = _denial(heard) if heard.edits and can_deny(host, event) and not is_silent else ""
        gives_way_to = [host] if is_for_local or PACKAGED in call.values("REST") else []
        if caller(host, heard) != host:
            gives_way_to.append(host := caller(host, heard))
        if event == END and not is_silent:
            outlive_host()
        if reason or event == GUARD:
            event, text = GUARD, reason
        elif not is_silent:
            text = hooks.answer(host, event, heard, gives_way_to, gives_way_to[0] if is_for_local else None)
    except Refusal as refusal:
        complain(refusal.message, refusal.fix, WARNING)
    except Exception as error:
        message = _("the {event} hook failed: {error}", event=event, error=repr(error))
        complain(message, "git alltoone check", WARNING)
    if output := reply(host, event, text):
        show(output)


def _denial(call: calls.Call) -> str:
    from git_alltoone.agents.edit_guard import denial  # Only an edit needs it.

    return denial(call)
