"""Keeps `gather` to the default branch. On another it edits the shared files, which conflicts on the site."""

from git_alltoone.git.branches import ask_branches, current_branch, trunks
from git_alltoone.model.errors import NeedsYes
from git_alltoone.project.project import Project

# Our CI jobs build this branch anew from the default one, and gather there with no --yes.
_OF_THE_JOBS = "alltoone/gather"


def default_branch_if_elsewhere(project: Project) -> str:
    """Its name, where gathering needs a yes. Empty too if the clone shows no default branch."""
    if not (repo := project.repo) or not (defaults := trunks(ask_branches(repo)())):
        return ""
    if branch := current_branch(repo):
        is_there = branch == _OF_THE_JOBS or any(default.is_current for default in defaults)
    else:  # As most runners check it out.
        is_there = repo.head() in (default.commit for default in defaults)
    return "" if is_there else defaults[0].name


def refuse_off_default(project: Project) -> None:
    if default := default_branch_if_elsewhere(project):
        raise NeedsYes(f"Gather here, and not on {default}? This branch's pull request may then conflict.")
