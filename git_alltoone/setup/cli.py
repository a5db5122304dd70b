"""The verbs `init`, `install` and `uninstall`."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import report, show, tell, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.git.config import ask_config
from git_alltoone.git.index import folders_with_memory
from git_alltoone.git.repo import repo_around
from git_alltoone.history.cli_index import catch_up
from git_alltoone.locale import _, forget_language, language
from git_alltoone.locale.terms import all_of
from git_alltoone.model.settings import DIRECT, PULL_REQUESTS
from git_alltoone.project import install_hooks
from git_alltoone.project.finding import KeptByOpenCode, find_project, is_initialised, locate
from git_alltoone.project.global_memory import set_up_global
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.setup.init import Initialised, init


@verb(
    "init [--goal TEXT] [--lang en|ru|zh] [--pull-requests|--direct|--local]"
    " [--remote URL] [--no-commit] [--yes]",
    "Create the memory files, install the hooks and the driver, and commit. Memory that exists is kept. "
    "--local keeps it out of the repository",
)
def run_init(call: Call) -> None:
    from git_alltoone.setup import local  # Slow to import, and `install` has no use for these.
    from git_alltoone.setup.next_steps import next_steps

    project, goal, lang = locate(), call.text("--goal"), call.value("--lang")
    workflow = next((name for name in (PULL_REQUESTS, DIRECT) if call.flag(f"--{name}")), "")
    with_commit, yes = not call.flag("--no-commit"), call.flag("--yes")
    if call.flag("--remote") and not call.flag("--local"):
        raise WrongUsage(_("--remote goes with --local"))
    try:
        if call.flag("--local"):
            project, done = local.init_local(project, goal, lang)
            if call.flag("--remote"):
                done = _synced(project, done, call.value("--remote"))
        elif project.is_local:
            project, done = local.publish(project, goal, with_commit, yes, workflow)
        else:
            done = init(project, goal, lang, with_commit, yes=yes, workflow=workflow)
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
    if done.is_new and project.code and os.path.realpath(".") != project.code_root:
        show(_("It serves the whole repository, from its top. To tie an item to this folder, add: --in ."))
    show(
        _("Goal: {goal}", goal=done.goal)
        if done.goal
        else _('No goal yet. Set it with: git alltoone goal "TEXT"')
    )
    if done.written and not done.is_new:
        show(_("Wrote {written}", written=", ".join(done.written)))
    if done.installed:
        show(_("Installed {installed}", installed=all_of(done.installed)))
    if project.is_local:
        show(_("It is local: none of the project's files, commits or pushes will hold it"))
        if not call.flag("--remote") and done.is_new:
            show(_("To carry it to another machine, or back it up: git alltoone sync --remote URL"))
    elif done.committed:
        show(_("Committed {committed}", committed=done.committed))
    if not project.repo:
        show(_("This is not the top of a git repository, so there is no history and no merging"))
    tell_all(done.notices)
    _report_absences(project)
    catch_up(project)
    show("\n".join(["", *next_steps(project, done.is_new)]))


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
    top = repo_around(".")
    below = folders_with_memory(top) if top and not is_initialised(locate()) else []
    project = find_project(below[0].root if below else ".")
    installed = install_hooks.install(project)
    show(_("Installed {installed}", installed=all_of(installed)) if installed else _("Nothing to install"))
    _report_absences(project)


def _synced(project: Project, done: Initialised, address: str) -> Initialised:
    from git_alltoone.sync.local_sync import name_remote
    from git_alltoone.sync.sync import sync

    name_remote(project, address)
    show(sync(project, tell))
    forget_language()
    return done._replace(goal=read(project).memory.goal)


def _report_absences(project: Project) -> None:
    if project.repo:
        report(install_hooks.old_git(project.repo))
        report(install_hooks.absences(project, project.repo, ask_config(project.repo)()))


@verb(
    "uninstall [--purge] [--yes]",
    "Remove the hooks and the driver from this clone. --purge packs, then removes the memory too",
)
def run_uninstall(call: Call) -> None:
    from git_alltoone.setup.local import purge_local
    from git_alltoone.setup.uninstall import MESSAGE, purge, uninstall  # Slow to import.

    language()  # While the memory that tells it is still there.
    if (project := locate()).is_local and call.flag("--purge"):
        removed, notices = purge_local(project, call.flag("--yes"))
        show(_("Removed {removed} from this clone", removed=all_of(removed)))
        tell_all(notices)
        return
    done = purge(project, call.flag("--yes")) if call.flag("--purge") else uninstall(project)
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
