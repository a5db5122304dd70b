"""The few things that are worth doing after `init`, in this very project."""

from git_alltoone.agents.add_remove import host_statuses
from git_alltoone.git.log import messages_with_addresses
from git_alltoone.git.remotes import addresses
from git_alltoone.importers.finding import importable
from git_alltoone.locale import _
from git_alltoone.model.settings import CLAIMS_AT, PULL_REQUESTS, REMOTE, WORKFLOW
from git_alltoone.project.project import Project

# A word in the remote's address, and a file of the site's CI.
_SITES = {
    "forgejo": (("forgejo", "codeberg"), ".forgejo"),
    "gitea": (("gitea",), ".gitea"),
    "gitlab": (("gitlab",), ".gitlab-ci.yml"),
    "github": (("github",), ".github"),
}


def next_steps(project: Project, is_new: bool) -> list[str]:
    return [_hosts(project), *((*_imports(project), *_for_a_team(project)) if is_new else ())]


def _hosts(project: Project) -> str:
    seen = [standing for standing in host_statuses(project) if standing.is_seen]
    unwired = [s.host.name for s in seen if not (s.in_project if s.host.skills else s.for_user)]
    agents = ", ".join(standing.host.title for standing in seen) or _("none")
    line = _("Agents seen here: {agents}", agents=agents)
    if seen and not unwired:
        return line
    hosts = " ".join(unwired) or "HOST"
    return _("{line}. To brief every new chat: git alltoone agents add {unwired}", line=line, unwired=hosts)


def _imports(project: Project) -> list[str]:
    return [
        _("Found {place}. To take it in: git alltoone import {format_name}", place=place, format_name=name)
        for name, place in importable(project).items()
    ]


def _for_a_team(project: Project) -> list[str]:
    """A team has pull requests, or a remote and several authors."""
    if not (repo := project.repo) or project.is_local:
        return []
    remotes = " ".join(address for found in addresses(repo).values() for address in found).lower()
    authors = {entry[1] for entry in messages_with_addresses(repo, "HEAD", most=50)}
    if project.settings[WORKFLOW] != PULL_REQUESTS and not (len(authors) > 1 and remotes):
        return []
    named = (site for site, (words, __) in _SITES.items() if any(word in remotes for word in words))
    with_files = (site for site, (__, path) in _SITES.items() if project.files.has(path))
    site = next(named, "") or next(with_files, "SITE")
    steps = [_("To check memory and guards in pull requests: git alltoone ci {site}", site=site)]
    if project.settings[CLAIMS_AT] != REMOTE:
        steps.append(_("So that no two clones start one task: git alltoone config claims remote"))
    return steps
