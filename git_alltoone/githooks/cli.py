"""What git's hooks and the pre-commit framework call."""

import os
import sys

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.git.repo import Repo, repo_around
from git_alltoone.locale import _
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.local_place import local_repo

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
    if not (top := repo_around(".")):
        return 0
    findings, served = [], [top] if name == "guards" else [top, *_below(top)]
    guarded = [top] if local_repo(top) else served
    for repo in guarded if name in ("pre-commit", "guards", "health") else ():
        findings += _named(repo, _of_guards(repo, is_sure=name == "guards"))
    if name == "guards" and not findings:
        return 0
    from git_alltoone.cli.terminal import report
    from git_alltoone.model.findings import is_healthy

    if name != "guards" and is_healthy(findings):  # A commit that is stopped gets no new version.
        is_fed = name in ("pre-push", "post-rewrite")
        lines = sys.stdin.buffer.read().decode(errors="replace").splitlines() if is_fed else []
        for repo in served:
            findings += _named(repo, _of_memory(repo, name, call.value("ARG"), lines))
    report(findings)
    return 0 if is_healthy(findings) else BLOCKED


def _below(top: Repo) -> list[Repo]:
    """The subfolders that have memory."""
    from git_alltoone.git.index import folders_with_memory

    found = folders_with_memory(top)
    return [repo for repo in found if os.path.realpath(repo.root) == repo.root and os.path.isdir(repo.root)]


def _named(repo: Repo, findings: "list[Finding]") -> "list[Finding]":
    if not repo.prefix:
        return findings
    return [
        f._replace(
            message=f"{repo.prefix}: {f.message}", fix=_("in {folder}: {fix}", folder=repo.prefix, fix=f.fix)
        )
        for f in findings
    ]


def _of_guards(repo: Repo, is_sure: bool) -> "list[Finding]":
    if not is_sure:
        from git_alltoone.guards.in_force import may_have_guards
        from git_alltoone.project.finding import project_of

        if not may_have_guards(project_of(repo)):
            return []
    from git_alltoone.guards.at_commit import judge_commit

    return judge_commit(repo)


def _of_memory(repo: Repo, name: str, argument: str, lines: list[str]) -> "list[Finding]":
    from git_alltoone.cli.terminal import tell
    from git_alltoone.githooks import hooks
    from git_alltoone.project.finding import has_memory, locate
    from git_alltoone.project.project import Project

    if (project := locate(repo.root)).is_local:
        if not has_memory(repo.root):
            return []
        project = Project(repo.root, repo)  # The repository's own is not read, but its commits are judged.
    if name in hooks.AT_COMMIT:
        return hooks.AT_COMMIT[name](project)
    from git_alltoone.githooks.after_merge import after_merge, after_rebase  # A commit needs neither.

    if name == "pre-push":
        return hooks.pre_push(project, argument, lines)
    summary, findings = after_merge(project) if name == "post-merge" else after_rebase(project, lines)
    if summary and not project.is_paused:
        tell(f"{repo.prefix}: {summary}" if repo.prefix else summary)
    return findings
