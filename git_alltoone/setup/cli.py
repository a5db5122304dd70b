"""The verbs `init`, `install` and `uninstall`."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import report, show, tell_all
from git_alltoone.git.config import ask_config
from git_alltoone.locale import _, language
from git_alltoone.locale.terms import all_of
from git_alltoone.model.settings import DIRECT, PULL_REQUESTS
from git_alltoone.project import install_hooks
from git_alltoone.project.finding import KeptByOpenCode, find_project, locate
from git_alltoone.project.global_memory import set_up_global
from git_alltoone.project.project import Project
from git_alltoone.setup.init import init


@verb(
    "init [--goal TEXT] [--lang en|ru|zh] [--pull-requests|--direct] [--no-commit] [--yes]",
    "Create the memory files, install the hooks and the driver, and commit. Memory that exists is kept",
)
def run_init(call: Call) -> None:
    project = locate()
    try:
        goal, lang = call.text("--goal"), call.value("--lang")
        done = init(
            project,
            goal,
            lang,
            not call.flag("--no-commit"),
            yes=call.flag("--yes"),
            workflow=next((name for name in (PULL_REQUESTS, DIRECT) if call.flag(f"--{name}")), ""),
        )
    except KeptByOpenCode as kept:
        if call.flag("--goal"):
            raise
        show(_("{cause}, so no second one was made\nTo change it: {fix}", cause=kept.message, fix=kept.fix))
        return
    show(
        _("Created memory in {folder}", folder=project.root)
        if done.is_new
        else _("Kept the memory in {folder}", folder=project.root)
    )
    show(
        _("Goal: {goal}", goal=done.goal)
        if done.goal
        else _('No goal yet. Set it with: git alltoone goal "TEXT"')
    )
    if done.written and not done.is_new:
        show(_("Wrote {written}", written=", ".join(done.written)))
    if done.installed:
        show(_("Installed {installed}", installed=all_of(done.installed)))
    if done.committed:
        show(_("Committed {committed}", committed=done.committed))
    if not project.repo:
        show(_("This is not the top of a git repository, so there is no history and no merging"))
    _name_hosts(project)
    if done.is_new:
        _name_other_memory(project)
    tell_all(done.notices)
    _report_absences(project)


@verb(
    "install [--global]",
    "Install the hooks and the driver in this clone; --global registers the driver for all",
)
def install(call: Call) -> None:
    if call.flag("--global"):
        install_hooks.install_for_every_clone()
        show(_("Registered the merge driver for every clone"))
        show(_("The global memory and its guides are in {folder}", folder=set_up_global().root))
        return
    project = find_project()
    installed = install_hooks.install(project)
    show(_("Installed {installed}", installed=all_of(installed)) if installed else _("Nothing to install"))
    _report_absences(project)


def _name_other_memory(project: Project) -> None:
    from git_alltoone.importers.finding import importable  # It loads every importer.

    for format_name, place in importable(project).items():
        message = _(
            "Found {place}. To take it in: git alltoone import {format_name}",
            place=place,
            format_name=format_name,
        )
        show(message)


def _name_hosts(project: Project) -> None:
    from git_alltoone.agents.add_remove import standings  # Slow to import, and `install` has no use for it.

    seen = [standing for standing in standings(project) if standing.is_seen]
    unwired = [s.host.name for s in seen if not (s.in_project if s.host.skills else s.for_user)]
    agents = ", ".join(standing.host.title for standing in seen) or _("none")
    line = _("Agents seen here: {agents}", agents=agents)
    if unwired or not seen:
        line = _(
            "{line}. To brief every new chat: git alltoone agents add {unwired}",
            line=line,
            unwired=" ".join(unwired) or "HOST",
        )
    show(line)


def _report_absences(project: Project) -> None:
    if project.repo:
        report(install_hooks.old_git(project.repo))
        report(install_hooks.absences(project, project.repo, ask_config(project.repo)()))


@verb(
    "uninstall [--purge] [--yes]",
    "Remove the hooks and the driver from this clone. --purge packs, then removes the memory too",
)
def run_uninstall(call: Call) -> None:
    from git_alltoone.setup.uninstall import MESSAGE, purge, uninstall  # Slow to import.

    language()  # While the memory that tells it is still there.
    done = purge(locate(), call.flag("--yes")) if call.flag("--purge") else uninstall(locate())
    if done.removed:
        show(_("Removed {removed} from this clone", removed=all_of(done.removed)))
    if done.deleted:
        show(_("Deleted {deleted}", deleted=", ".join(done.deleted)))
    if done.edited:
        show(_("Took our part out of {edited}", edited=", ".join(done.edited)))
    if done.is_committed:
        show(_("Committed {message}", message=MESSAGE))
    if done.last_commit:
        show(_("To bring the memory back: git alltoone repair --from-history --yes, then: git alltoone init"))
    elif done.removed and not done.deleted:
        show(_("To put them back: git alltoone install"))
    elif not (done.deleted or done.edited):
        show(_("Nothing to remove"))
    tell_all(done.notices)
