"""Wiring agents' hosts to a project's memory, and taking exactly that out again."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress

from git_alltoone.agents.home_folder import EVERYWHERE, Home
from git_alltoone.formats.marked_block import block_body, has_block, without_block
from git_alltoone.git.trees import Unknown, before_word
from git_alltoone.hosts import wiring
from git_alltoone.hosts.additions import SERVER, Addition, LeftAlone
from git_alltoone.hosts.loose_json import record_of
from git_alltoone.hosts.plan import Plan
from git_alltoone.hosts.table import HOSTS, Host
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

_FOUND = "agents.json"
_NEEDED_BY_OPENCODE = "export default"  # From version 2 on, it refuses a plugin without one.


class Rewired(NamedTuple):
    written: list[str]  # From the project's root, or absolute in the user's folders.
    deleted: list[str]
    notices: list[str]


class HostStatus(NamedTuple):
    host: Host
    is_seen: bool
    in_project: bool
    for_user: bool
    is_outdated: bool = False  # `add` has more to do. Only `listing` works it out.


def add(project: Project | None, hosts: Sequence[Host]) -> Rewired:
    """With no project, for the user in every folder."""
    homes = [Home(host) for host in hosts]
    for home in homes:
        if project and home.host.skills:
            home.add(project.root, project.is_local)
        else:
            home.add(EVERYWHERE)
    if not project or project.is_local:
        return _carry_out(None, homes)
    with project.locked():
        plan = _plan(project)
        for host in hosts:
            _wire(project, plan, host)
            if host.skills and not _is_wired(plan, host):
                message = _(
                    "{title} can't be wired, so nothing was changed: {notices}",
                    title=host.title,
                    notices="; ".join(plan.notices),
                )
                fix = _(
                    "move {path} out of the way, then run this again",
                    path=wiring.project_additions(host)[0].path,
                )
                raise Refusal(message, fix)
        plan.notices += _hindrances(plan, hosts)
        return _carry_out((project, plan), homes)


def remove(project: Project | None, hosts: Sequence[Host]) -> Rewired:
    homes = [Home(host) for host in hosts]
    for home in homes:
        home.remove(project.root if project and home.host.skills else EVERYWHERE)
    if not project or project.is_local:
        return _carry_out(None, homes)
    with project.locked():
        plan = _plan(project)
        needed = _places(plan, (h for h in HOSTS.values() if h not in hosts and _is_wired(plan, h)))
        needed.add(_place(plan, "AGENTS.md"))  # CLAUDE.md may be a link to it.
        ours = [[p for p in _all_additions(host) if _place(plan, p.path) not in needed] for host in hosts]
        # Where no addition is ours for sure, one that looks like ours is the user's own.
        for additions in [additions for additions in ours if any(map(plan.has, additions))]:
            for addition in additions:
                if place := _place(plan, addition.path):
                    if place not in needed:
                        _recall(project, plan, addition)
                        plan.remove(addition)
                    needed.add(place)
        return _carry_out((project, plan), homes)


def remove_all(project: Project) -> Rewired:
    """All that this project was given. What was installed for the user in every folder stays."""
    return remove(project, [host for host in HOSTS.values() if host.skills])


def host_statuses(project: Project) -> list[HostStatus]:
    plan, seen = Plan(project.root, {}), seen_hosts(project)
    return [
        HostStatus(
            host,
            host in seen,
            home.serves(project.root) if project.is_local else _is_wired(plan, host),
            home.has_skill(),
        )
        for host, home in ((host, Home(host)) for host in HOSTS.values())
    ]


def listing(project: Project) -> tuple[list[HostStatus], list[str]]:
    """The standings, judged by what the files hold and not only by their being there, and the notices."""
    rows, notices = [], []
    for standing in host_statuses(project):
        host, fixes = standing.host, _updates(project, standing)
        notices += [
            _("the wiring of {title} is out of date; run: {fix}", title=host.title, fix=fix) for fix in fixes
        ]
        if standing.in_project and host.name == "opencode" and not project.is_local:
            plugin, plan = wiring.project_additions(host)[0], _plan(project)
            standing = standing._replace(in_project=_NEEDED_BY_OPENCODE in plan.text(plugin.path))
            plan.add(plugin, is_first_time=False)
            if _NEEDED_BY_OPENCODE not in plan.text(plugin.path):  # It was edited, so `add` leaves it alone.
                fix = f"git alltoone agents add {host.name}"
                message = _(
                    "OpenCode 2 won't load {path}; move it away, then run: {fix}", path=plugin.path, fix=fix
                )
                notices.append(message)
        rows.append(standing._replace(is_outdated=bool(fixes)))
    return rows, notices


def seen_hosts(project: Project) -> list[Host]:
    """Those on the PATH, in the user's home, or with files in the project."""
    return [
        host
        for host in HOSTS.values()
        if any(map(project.code_files.has, host.signs))
        or os.path.isdir(host.folder())
        or any(map(shutil.which, host.programs))
    ]


def _updates(project: Project, standing: HostStatus) -> list[str]:
    """The runs of `add` that would change something: an earlier release wired the host, or a part is gone."""
    host, plan, fixes = standing.host, _plan(project), []
    with suppress(Refusal, OSError):
        if standing.for_user:
            (home := Home(host)).add(EVERYWHERE)
            fixes += [f"git alltoone agents add {host.name} --global"] if home.plan.changes() else []
        if standing.in_project:
            (home := Home(host)).add(project.root, project.is_local)
            if not project.is_local:
                _wire(project, plan, host)
            fixes += [f"git alltoone agents add {host.name}"] if plan.changes() or home.plan.changes() else []
    return fixes


def _plan(project: Project) -> Plan:
    return Plan(project.root, record_of(project.shared.read(_FOUND) or b""))


def _recall(project: Project, plan: Plan, addition: Addition) -> None:
    """Only the clone that wired a file has a record of how it was. Any other asks the history."""
    if project.repo and (name := plan.lacks_record(addition)):
        try:
            data = before_word(project.repo, name, SERVER.encode())
        except Unknown:  # The file may be the user's, so it stays.
            data = b"{}" if name.endswith(".json") else b""
        if data is not None:
            plan.recall(addition, data.decode(errors="surrogateescape"))


def _is_wired(plan: Plan, host: Host) -> bool:
    return any(map(plan.has, wiring.project_additions(host)[:1]))


def _all_additions(host: Host) -> list[Addition]:
    return wiring.project_additions(host) + wiring.retired(host)


def _wire(project: Project, plan: Plan, host: Host) -> None:
    taken = _places(plan, (other for other in HOSTS.values() if _is_wired(plan, other)))
    unwanted = _unwanted(plan, host)
    # CLAUDE.md is often a link to AGENTS.md, or the other way round, and must not import itself.
    itself = _place(plan, "AGENTS.md") or None
    for addition in wiring.project_additions(host):
        if (place := _place(plan, addition.path)) == itself:
            continue
        if addition not in unwanted:
            plan.add(addition, is_first_time=place not in taken)
        elif plan.has(addition):
            _recall(project, plan, addition)
            plan.remove(addition)
    for addition in wiring.retired(host):
        try:
            plan.remove(addition)
            if plan.text(addition.path):  # The user has settings there, which must stay out of git.
                break
        except (Refusal, LeftAlone):
            break


def _unwanted(plan: Plan, host: Host) -> list[Addition]:
    """AGENTS.md is imported by the user's own CLAUDE.md, or else by a rule. We make no CLAUDE.md."""
    if not host.imports_into:
        return []
    block = wiring.agents_import(host)
    if plan.has(wiring.CLAUDE_RULE) or not _place(plan, block.path):
        return [block]
    text = plan.text(block.path)
    is_users = without_block(block.path, text).strip() or block_body(block.path, text) not in ("", block.body)
    return [wiring.CLAUDE_RULE if is_users else block]


def _place(plan: Plan, name: str) -> str:
    with suppress(LeftAlone):
        return plan.place(name)
    return ""


def _places(plan: Plan, hosts: Iterable[Host]) -> set[str]:
    return {_place(plan, addition.path) for host in hosts for addition in _all_additions(host)}


def _hindrances(plan: Plan, hosts: Sequence[Host]) -> list[str]:
    found = []
    with suppress(Refusal, LeftAlone):
        if not has_block("AGENTS.md", plan.text("AGENTS.md")):
            found.append(_("AGENTS.md doesn't teach the protocol yet; to add it, run: git alltoone init"))
    if HOSTS["codex"] in hosts and os.path.exists(os.path.join(plan.root, "AGENTS.override.md")):
        found.append(_("Codex reads AGENTS.override.md instead of AGENTS.md; copy our block into it"))
    return found


def _carry_out(here: tuple[Project, Plan] | None, homes: Sequence[Home]) -> Rewired:
    changes: dict[str, bytes | None] = {}
    notices: list[str] = []
    for home in homes:
        changes |= home.save()
        notices += home.plan.notices
    if here:
        project, plan = here
        if plan.found:  # First, since a record with no change does no harm.
            project.shared.write(_FOUND, json.dumps(plan.found).encode())
        project.save(plan.changes())
        if not plan.found:
            project.shared.remove(_FOUND)
        plan.prune()
        changes, notices = plan.changes() | changes, plan.notices + notices
    return Rewired(
        [name for name, data in changes.items() if data is not None],
        [name for name, data in changes.items() if data is None],
        list(dict.fromkeys(notices)),
    )
