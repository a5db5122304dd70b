"""The CI files for a hosting site."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.pull_requests.ci import write
from git_alltoone.pull_requests.ci_files import SITES


@verb(
    "ci SITE [--protected] [--package ADDRESS] [--yes]",
    "Write CI files for github, gitea, forgejo or gitlab, which check pull requests and gather. "
    "--protected gathers through a pull request; --package is where the jobs install this program from",
)
def ci(call: Call) -> None:
    if (site := call.value("SITE")) not in SITES:
        raise WrongUsage(f"SITE must be one of {', '.join(SITES)}")
    done = write(call.project(), site, call.flag("--protected"), call.value("--package"), call.flag("--yes"))
    if done.paths:
        show(f"Wrote {', '.join(done.paths)}\nCommit that, and land it on the default branch")
    else:
        show("The CI files are up to date")
    tell_all(done.notices)
