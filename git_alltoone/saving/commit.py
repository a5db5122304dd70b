"""Committing memory alone, through the user's own git, hooks and signing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from git_alltoone.disk.read_only import is_read_only
from git_alltoone.git.index import commit_only
from git_alltoone.git.log import commits_with_trailer
from git_alltoone.git.repo import Env, Repo
from git_alltoone.git.status import Status, read_status
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import NotCommitted, Refusal
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.project.local_place import CODE_TRAILER, ROOT_TRAILER
from git_alltoone.project.project import Project
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

_NAMED = 100  # Paths. A command line has a limit, and gathering may remove thousands of files.


def memory_paths(project: Project) -> list[str]:
    """Pathspecs for this project's memory and nothing else."""
    ours = [name for name in names.MEMORY if not project.is_foreign(name)]
    changes = names.CHANGES_PATHSPECS if project.change_files.is_ours else ()
    return [*map(project.real_name, ours), names.NOTES_GLOB, *changes]


def tracking_repo(project: Project) -> Repo | None:
    """The project's repository. Memory in a subfolder may have been kept out of it on purpose."""
    repo = project.repo
    return None if repo and repo.prefix and not repo.tracks(*map(project.real_name, names.HOT)) else repo


def commit(
    project: Project,
    message: str,
    paths: Iterable[str] | None = None,
    repo: Repo | None = None,
    verb: str = "pack",
    env: Env | None = None,
) -> bool:
    """Commits what has changed among `paths`, by default the memory. False if nothing has.

    `verb` is what the user should run to try again.
    """
    if not (repo := repo or project.repo):
        return False
    with project.locked():
        wanted = memory_paths(project) if paths is None else list(paths)
        status = read_status(repo, wanted)
        if not wanted or not status.changes:
            return False
        refuse_mid_operation(repo)
        if is_read_only(repo.git_dir):
            raise NotCommitted(
                _(
                    "memory is saved in its files, but not committed, since {folder} is read-only here",
                    folder=repo.git_dir,
                ),
                _("outside this sandbox, or with leave to write there, run: git alltoone {verb}", verb=verb),
            )
        changed = [f":(literal){path}" for path in status.changes]
        if len(changed) > _NAMED and any(map(names.is_change, status.changes)):
            changed = [
                names.CHANGES_GLOB,
                *(f":(literal){p}" for p in status.changes if not names.is_change(p)),
            ]
        untracked = [f":(literal){path}" for path in status.having("??")]
        if project.is_local and project.code and (head := project.code.commit_id("HEAD")):
            message += f"\n\n{CODE_TRAILER}: {head}"
            if not commits_with_trailer(repo, CODE_TRAILER, 1):
                message += f"\n{ROOT_TRAILER}: {project.code.first_commit()}"
        done = commit_only(
            repo, changed, untracked, prefixed(project, message), {**project.lock_env, **(env or {})}
        )
        if done.code and read_status(repo, wanted).changes:
            fix = _(
                "mend what git says (for the subject, set commit_prefix), then run: git alltoone {verb}",
                verb=verb,
            )
            raise NotCommitted(
                _("memory is saved in its files, but git did not commit it"), fix, mask(done.said)
            )
        return not done.code


@contextmanager
def committed_or_nothing(project: Project) -> Iterator[None]:
    """For a gather. Left uncommitted, `git reset --hard` would undo half of it, and lose the new changes."""
    if project.repo and is_read_only(project.repo.git_dir):
        message = _("nothing was gathered, since {folder} is read-only here", folder=project.repo.git_dir)
        raise Refusal(message, _("run this outside the sandbox, or with leave to write there"))
    try:
        with project.on_trial():
            yield
    except NotCommitted as error:
        raise Refusal(
            _("nothing was gathered, since git refused the commit:\n{git_said}", git_said=error.git_said),
            _("mend what git says (for the subject, set commit_prefix), then try again"),
        ) from None


def prefixed(project: Project, message: str) -> str:
    return f"{printable(project.read_settings()[0]['commit_prefix'][:100]).strip()} {message}".lstrip()


def refuse_mid_operation(repo: Repo) -> None:
    if operation := repo.operation:
        raise Refusal(
            _("a {operation} is under way, so memory can't have a commit of its own", operation=operation),
            _("git alltoone repair --stage, then: git {operation} --continue", operation=operation),
        )


def ignored_memory(status: Status | None) -> list[Finding]:
    if not (paths := [path for path in (status.ignored if status else ()) if names.memory_name(path)]):
        return []
    message = _("git ignores {paths}, so no other clone gets that memory", paths=", ".join(paths))
    return [Finding("ignored", WARNING, message, f"git add --force {' '.join(paths)}")]
