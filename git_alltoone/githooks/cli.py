"""What git's hooks and the pre-commit framework call."""

import sys

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.git.repo import repo_around
from git_alltoone.locale import _
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git_alltoone.model.findings import Finding

# The shim stops git for this code alone, so that a broken install never does.
BLOCKED = 86

_NAMES = ("pre-commit", "guards", "bump", "lockstep", "health", "pre-push", "post-merge", "post-rewrite")


@verb("hook NAME [ARG...]")
def hook(call: Call) -> int:
    """`guards` is all that a commit without memory needs, and one that passes them loads little."""
    if (name := call.value("NAME")) not in _NAMES:
        raise WrongUsage(_("NAME must be one of {names}", names=", ".join(_NAMES)))
    findings = _of_guards(is_sure=name == "guards") if name in ("pre-commit", "guards", "health") else []
    if name == "guards" and not findings:
        return 0
    from git_alltoone.cli.terminal import report
    from git_alltoone.model.findings import is_healthy

    if name != "guards" and is_healthy(findings):  # A commit that is stopped gets no new version.
        findings += _of_memory(name, call.value("ARG"))
    report(findings)
    return 0 if is_healthy(findings) else BLOCKED


def _of_guards(is_sure: bool) -> "list[Finding]":
    if not (repo := repo_around(".")):
        return []
    if not is_sure:
        from git_alltoone.guards.in_force import may_have_guards
        from git_alltoone.project.project import Project

        if not may_have_guards(Project(repo.root, repo)):
            return []
    from git_alltoone.guards.at_commit import judge_commit

    return judge_commit(repo)


def _of_memory(name: str, argument: str) -> "list[Finding]":
    from git_alltoone.cli.terminal import tell
    from git_alltoone.githooks import hooks
    from git_alltoone.project.finding import locate

    project = locate()
    if name in hooks.AT_COMMIT:
        return hooks.AT_COMMIT[name](project)
    from git_alltoone.githooks.after_merge import after_merge, after_rebase  # A commit needs neither.

    lines = [] if name == "post-merge" else sys.stdin.buffer.read().decode(errors="replace").splitlines()
    if name == "pre-push":
        return hooks.pre_push(project, argument, lines)
    summary, findings = after_merge(project) if name == "post-merge" else after_rebase(project, lines)
    if summary and not project.is_paused:
        tell(summary)
    return findings
