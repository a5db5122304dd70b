"""Finding the project that a folder belongs to."""

import os
from contextlib import suppress

from git_alltoone.disk.folder import Folder
from git_alltoone.formats.decoding import size_limit
from git_alltoone.git.repo import Repo, open_repo, repo_around
from git_alltoone.git.trees import text_of_head
from git_alltoone.git.work_trees import is_submodule, work_tree_paths, work_trees
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.project.local_place import LOCAL, local_repo
from git_alltoone.project.project import Project


class NoMemory(Refusal):
    pass


class KeptByOpenCode(NoMemory):
    """One truth per folder: it has a memory already, which `resume` and `check` read."""

    def __init__(self, project: "Project") -> None:
        super().__init__(
            _("{folder} keeps its memory in .opencode/handoff/STATE.md", folder=project.root),
            _("edit that file, or convert it with: git alltoone import opencode"),
        )
        self.project = project


def locate(start: str = ".") -> Project:
    """The project that has memory for this folder, or else the place where `init` would make it."""
    project = _nearest(start)
    project.folder = project.folder_of(start)
    project.shelter_private_notes()
    return project


def _nearest(start: str) -> Project:
    folder = start = os.path.realpath(start)
    home = os.path.realpath(os.path.expanduser("~"))
    if (
        (around := repo_around(start))
        and (around.root != home or start == home)
        and (local := _local(around))
    ):
        return local
    while True:
        repo = open_repo(folder)
        if has_memory(folder) or os.path.lexists(os.path.join(folder, names.OPENCODE_STATE)):
            return Project(folder, repo or _from_above(folder, around, home))
        if repo:  # One at the home folder keeps dotfiles, and is not this project's.
            return Project(start, None) if folder == home != start else Project(folder, repo)
        if folder == (folder := os.path.dirname(folder)):
            return Project(start, None)


def _from_above(folder: str, around: Repo | None, home: str) -> Repo | None:
    """The repository that a subfolder's memory is in, unless it ignores that memory or keeps dotfiles."""
    if (
        not around
        or around.root == home
        or ".git" in (steps := os.path.relpath(folder, around.root).split(os.sep))
    ):
        return None
    from git_alltoone.git.status import first_ignored  # Memory at the top needs none.

    repo = around.below("/".join([*steps, ""]))
    return None if first_ignored(repo, names.STATE) else repo


def _local(repo: Repo) -> Project | None:
    """It serves the whole clone, even once the repository has memory: no write becomes public unasked."""
    if repo.root.endswith(os.sep + LOCAL):  # We are in the memory's own folder.
        git_dir = repo.root.removesuffix(os.sep + LOCAL)
        trees = filter(_has_files, _trees_of(Repo(git_dir, git_dir, git_dir)))
        return next((Project(repo.root, repo, code) for code in trees), None)
    return Project(own.root, own, repo) if (own := local_repo(repo)) and _has_files(repo) else None


def _trees_of(clone: Repo) -> list[Repo]:
    """A submodule's git directory is not in its work tree, and names it."""
    named = clone.has("HEAD") and clone.config("core.worktree")
    own = open_repo(os.path.realpath(os.path.join(clone.git_dir, named))) if named else None
    return [own] if own else work_trees(clone)


def _has_files(repo: Repo) -> bool:
    return repo.has("index") or not repo.is_bare()


def project_of(repo: Repo) -> Project:
    return _local(repo.top) or Project(repo.root, repo)


def find_project(start: str = ".") -> Project:
    """Raises NoMemory in a folder that was never initialised."""
    project = locate(start)
    if not is_initialised(project):
        if project.files.has(names.OPENCODE_STATE):
            raise KeptByOpenCode(project)
        from git_alltoone.git.branches import branch_with  # Only this error needs it.

        refuse_bare(project)
        fix = "git alltoone init --local" if project.is_local else "git alltoone init"
        if (
            project.repo
            and project.shared.has("lock")
            and (branch := branch_with(project.repo, names.DECISIONS))
        ):
            fix = _(
                "{branch} has memory, so merge that branch in; or start another with: {fix}",
                branch=branch,
                fix=fix,
            )
        elif outer := superproject(project):
            fix = _("it is a submodule, so run this in {folder}, which has memory", folder=outer.code_root)
        raise NoMemory(_("{folder} has no AllToOne memory", folder=project.code_root), fix)
    return project


def superproject(project: Project) -> Project | None:
    """The nearest project with memory that this one is a submodule of, at any depth."""
    while project.code and is_submodule(project.code):
        if is_initialised(project := locate(os.path.dirname(project.code_root))):
            return project
    return None


def is_initialised(project: Project) -> bool:
    """Also where the files were deleted, and git or the journal has them."""
    if has_memory(project.root):
        return True
    if project.has_journal:
        with project.locked():
            return has_memory(project.root)
    if not (repo := project.repo):
        return False
    if names.DECISIONS in project.left_out:
        return True
    return "chat_ref" in text_of_head(repo, names.STATE) and not repo.is_bare()


def refuse_bare(project: Project) -> None:
    """A folder with a bare .git has no files of its own; memory is in each of its work trees."""
    if not (project.repo and project.repo.is_bare()):
        return
    trees = ", ".join(filter(os.path.isdir, work_tree_paths(project.repo)[1:]))
    raise NoMemory(
        _("{folder} holds a bare repository, and memory is kept in a work tree", folder=project.root),
        _("run this in one of its work trees: {trees}", trees=trees)
        if trees
        else _("make one with: git worktree add FOLDER"),
    )


def has_memory(folder: str) -> bool:
    if os.path.lexists(os.path.join(folder, names.DECISIONS)):
        return True
    for name in (names.STATE, names.HANDOFF, names.HANDOFF_IN_CAPITALS):
        with suppress(Unreadable, OSError):
            if names.looks_ours(name, Folder(folder).read(name, size_limit(names.STATE)) or b""):
                return True
    return False
