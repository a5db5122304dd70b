"""The verbs `gather` and `ci`."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import report, show, show_json, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.locale import _, ngettext
from git_alltoone.locale.terms import counted
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


@verb(
    "ci SITE [--protected] [--package ADDRESS] [--yes]",
    "Write CI files for github, gitea, forgejo or gitlab, which check pull requests and gather. "
    "--protected gathers through a pull request; --package is where the jobs install this program from",
)
def ci(call: Call) -> None:
    from git_alltoone.pull_requests.ci import write
    from git_alltoone.pull_requests.ci_files import SITES

    if (site := call.value("SITE")) not in SITES:
        raise WrongUsage(_("SITE must be one of {sites}", sites=", ".join(SITES)))
    done = write(call.project(), site, call.flag("--protected"), call.value("--package"), call.flag("--yes"))
    if done.paths:
        show(_("Wrote {paths}\nCommit that, and land it on the default branch", paths=", ".join(done.paths)))
    else:
        show(_("The CI files are up to date"))
    tell_all(done.notices)


@verb(
    "gather [--dry-run] [--yes] [--json]",
    "Move the changes that wait in context/changes/ into the shared files, and commit",
)
def run_gather(call: Call) -> None:
    from git_alltoone.history.cli import show_changes
    from git_alltoone.pull_requests.gather import as_json, gather

    done = gather(call.project(), call.flag("--dry-run"), call.flag("--yes"))
    tell_all(done.notices)
    report(done.warnings)
    if call.flag("--json"):
        show_json(as_json(done))
    elif not done.files:
        show(_("Nothing to gather"))
    else:
        show_changes(done.changes)
        files = ngettext("from {count} file", "from {count} files", len(done.files))
        what = f"{counted(len(done.changes), 'change')} {files}"
        show(
            _("Gathered {what} into v{version}", what=what, version=done.version)
            if done.is_applied
            else _("Would gather {what}", what=what)
        )
