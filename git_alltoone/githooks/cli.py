"""What git's hooks and the pre-commit framework call."""

import sys

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import report, tell
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.githooks import hooks
from git_alltoone.locale import _
from git_alltoone.model.findings import Finding, is_healthy
from git_alltoone.project.project import Project, locate

# The shim stops git for this code alone, so that a broken install never does.
BLOCKED = 86

_AT_COMMIT = {
    "pre-commit": hooks.pre_commit,
    "bump": hooks.framework_bump,
    "lockstep": hooks.framework_lockstep,
    "health": hooks.framework_health,
}
_OTHERS = ("pre-push", "post-merge", "post-rewrite")


@verb("hook NAME [ARG...]")
def hook(call: Call) -> int:
    name, project = call.value("NAME"), locate()
    if name not in (*_AT_COMMIT, *_OTHERS):
        raise WrongUsage(_("NAME must be one of {names}", names=", ".join((*_AT_COMMIT, *_OTHERS))))
    findings = _AT_COMMIT[name](project) if name in _AT_COMMIT else _run(project, name, call.value("ARG"))
    report(findings)
    return 0 if is_healthy(findings) else BLOCKED


def _run(project: Project, name: str, argument: str) -> list[Finding]:
    from git_alltoone.githooks.after_merge import after_merge, after_rebase  # A commit needs neither.

    lines = [] if name == "post-merge" else sys.stdin.buffer.read().decode(errors="replace").splitlines()
    if name == "pre-push":
        return hooks.pre_push(project, argument, lines)
    summary, findings = after_merge(project) if name == "post-merge" else after_rebase(project, lines)
    if summary and not project.is_paused:
        tell(summary)
    return findings
