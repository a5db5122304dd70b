"""The verbs that wire agents' hosts and read their chats."""

import os
from unicodedata import east_asian_width

from git_alltoone.agents import add_remove
from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import confirm, show, show_json, tell, tell_all
from git_alltoone.history.cli_index import catch_up
from git_alltoone.hosts.table import HOSTS, Host, host_named
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.finding import is_initialised, locate
from git_alltoone.project.project import Project

if TYPE_CHECKING:
    from git_alltoone.agents.ingest import Ingested


@verb(
    "agents add HOST... [--global] [--yes]",
    "Wire hosts to this memory, or bring their wiring up to date; --global installs the skill for every "
    "folder. Hosts: {hosts}",
    hosts=", ".join(HOSTS),
)
def add(call: Call) -> None:
    hosts = _hosts(call)
    is_global = call.flag("--global") or not any(host.skills for host in hosts)
    project = None if is_global else call.project()
    done = add_remove.add(project, hosts)
    _show(done, _("Wired already"))
    for host in hosts:
        if host.next_step and done.written and project and not project.is_local:
            show(_("Next, in {title}: {next_step}", title=host.title, next_step=_(host.next_step)))
    if project and project.is_local and done.written:
        show(_("These hooks are in your own settings, and speak only where a clone has local memory"))
        if HOSTS["codex"] in hosts:
            show(
                _("Next, in {title}: {next_step}", title="Codex", next_step=_("approve each hook in /hooks"))
            )
    if project and done.written:
        _offer_chats(project, hosts)
    if not all(map(os.path.isabs, done.written)):
        show(_("Commit these files to wire every clone. The hooks do nothing without the tool"))
    if project:
        catch_up(project)


@verb("agents remove HOST... [--global]", "Take out what agents add wrote, and nothing else")
def remove(call: Call) -> None:
    hosts, project = _hosts(call), locate()
    is_here = is_initialised(project) or any(
        s.in_project for s in add_remove.host_statuses(project) if s.host in hosts
    )
    here = project if is_here and not call.flag("--global") else None
    _show(add_remove.remove(here, hosts), _("Nothing to remove"))
    for standing in add_remove.host_statuses(project):
        if here and standing.for_user and standing.host in hosts:
            message = _(
                "The skill for every folder stays: git alltoone agents remove {name} --global",
                name=standing.host.name,
            )
            show(message)


@verb("agents list [--json]", "Show which hosts are seen here, which are wired, and what each can count")
def list_hosts(call: Call) -> None:
    host_statuses, notices = add_remove.listing(locate())
    if call.flag("--json"):
        rows = [
            {
                "name": host.name,
                "seen": seen,
                "wired": wired,
                "global": for_user,
                "outdated": outdated,
                "meter": host.meter,
            }
            for host, seen, wired, for_user, outdated in host_statuses
        ]
        show_json({"hosts": rows})
        return
    _show_row(_("HOST"), _("SEEN"), _("WIRED"), _("CONTEXT METER"))
    for host, seen, wired, for_user, outdated in host_statuses:
        places = [term(place) for place, is_there in (("project", wired), ("global", for_user)) if is_there]
        where = _("outdated") if outdated else ", ".join(places) or _("no")
        _show_row(host.name, _("yes") if seen else _("no"), where, _(host.meter))
    tell_all(notices)


def _show_row(*cells: str) -> None:
    """A Chinese character takes two columns."""
    sizes = (len(cell) + sum(east_asian_width(sign) == "W" for sign in cell) for cell in cells)
    gaps = (" " * max(width - size, 1) for width, size in zip((10, 6, 17, 0), sizes, strict=True))
    show("".join(map(str.__add__, cells, gaps)).rstrip())


def _offer_chats(project: Project, hosts: list[Host]) -> None:
    """Chats are private, so only the user's own answer turns it on, and --yes doesn't."""
    from git_alltoone.agents.ingest import ALL_DAYS, ingest
    from git_alltoone.hosts.transcripts import PLACES
    from git_alltoone.settings.config import set_setting

    if project.settings["auto_ingest"] or project.is_paused or not any(host.name in PLACES for host in hosts):
        return
    if confirm(_("Make this project's old chats searchable? They stay in this clone, with secrets masked.")):
        set_setting(project, "auto_ingest", "true")
        _show_ingested(ingest(project, ALL_DAYS))
    else:
        show(_("To search this project's old chats too, privately: git alltoone config auto_ingest true"))


def _show_ingested(done: "Ingested") -> None:
    tell_all(done.notices)
    message = _(
        "New messages in the private log: {messages}. Chats found for this project: {chats}",
        messages=done.messages,
        chats=done.chats,
    )
    show(message)


def _hosts(call: Call) -> list[Host]:
    typed = [name for word in call.values("HOST") for name in word.split(",") if name.strip()] or [""]
    return list({host.name: host for host in map(host_named, typed)}.values())


def _show(done: add_remove.Rewired, otherwise: str) -> None:
    lines = [
        *(_("Wrote {name}", name=name) for name in done.written),
        *(_("Deleted {name}", name=name) for name in done.deleted),
    ]
    show("\n".join(lines) or otherwise)
    tell_all(done.notices)


@verb(
    "ingest [--days N]",
    "Take your chats of the last two days from Claude Code, Codex and DSH into the private local log",
)
def run_ingest(call: Call) -> None:
    from git_alltoone.agents.ingest import ALL_DAYS, DAYS, has_older, ingest

    project = call.project()
    days = call.number("--days", ALL_DAYS if project.settings["auto_ingest"] else DAYS, 1, ALL_DAYS)
    _show_ingested(done := ingest(project, days))
    if not call.flag("--days") and has_older(project, days):
        tell(
            _("older chats were left out; to take them too: git alltoone ingest --days {days}", days=ALL_DAYS)
        )
    if done.messages:
        catch_up(project, even_if_small=True)
