"""Memory in a file that git has never been given. `git commit -a` leaves it out, and says nothing."""

from git_alltoone.checks.files import leaks
from git_alltoone.git.commit_kind import is_of_all
from git_alltoone.git.index import has_staged, stage_in_hook, untracked_paths
from git_alltoone.git.repo import Repo
from git_alltoone.locale import N_, _
from git_alltoone.locale.terms import first_of
from git_alltoone.model import names
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.project.project import Project
from git_alltoone.saving.commit import memory_paths
from git_alltoone.saving.other_branches import strangers

_NAMED = 5


def add_to_commit_of_all(project: Project, repo: Repo) -> list[Finding]:
    """For the commit hook. A partial commit is left as the user made it. Tells of what stays out."""
    if not (paths := _untracked(project, repo)):
        return []
    # With nothing else to commit, git gives up whatever a hook adds.
    if not repo.operation and is_of_all(repo) and has_staged(repo):
        skipped = {*strangers(project, repo, paths), *(f.subject for f in project.change_files.skipped)}
        sound = [p for p in paths if p not in skipped and not leaks({p: project.files.read(p) or b""})]
        stage_in_hook(repo, sound)
    return left_out(project, repo, N_("commit"))


def left_out(project: Project, repo: Repo, occasion: str) -> list[Finding]:
    if not (paths := _untracked(project, repo)):
        return []
    others, found = strangers(project, repo, paths), []
    if own := [path for path in paths if not others.get(path)]:
        message = _(
            "this {occasion} leaves out new memory that git was never given: {own}",
            occasion=_(occasion),
            own=first_of(own, _NAMED),
        )
        found.append(Finding("left-out", WARNING, message, "git alltoone pack"))
    for branch in dict.fromkeys(filter(None, others.values())):
        named = first_of([path for path in others if others[path] == branch], _NAMED)
        message = _("memory that was written on {branch} is left out: {named}", branch=branch, named=named)
        found.append(
            Finding("left-out", WARNING, message, _("on {branch}, run: git alltoone pack", branch=branch))
        )
    return found


def _untracked(project: Project, repo: Repo) -> list[str]:
    """None until the memory itself is tracked."""
    found = list(filter(names.memory_name, untracked_paths(repo, *memory_paths(project))))
    is_tracked = found and names.STATE not in found and repo.tracks(names.DECISIONS)
    return found if is_tracked else []
