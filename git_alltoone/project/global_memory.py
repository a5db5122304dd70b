"""What holds in every project: lessons, conventions, notes and guides, in a repository of the user's own."""

import os
from collections.abc import Callable

from git_alltoone.disk import lock
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.lessons import read_lessons
from git_alltoone.git.repo import init_repo, open_repo
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import Items
from git_alltoone.project.finding import KeptByOpenCode, NoMemory
from git_alltoone.project.overlay import shown
from git_alltoone.project.project import Project

HOME_VARIABLE = "ALLTOONE_HOME"
GUIDES = "guides"

_ATTRIBUTES = "".join(
    f"/{pattern} text=auto merge=alltoone\n"
    for pattern in (names.LESSONS, names.CONVENTIONS, names.CONFIG, names.NOTES_GLOB, f"{GUIDES}/*.md")
)
# The first commit is the same on every machine, so that two which were set up apart have a common past.
_ORIGIN = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "git alltoone"), ("EMAIL", "git@alltoone.invalid"), ("DATE", "@0 +0000"))
}


class GlobalMemory(Project):
    """It has a project's cold files under the same names, and no hot ones."""

    @property
    def local_config(self) -> str:
        return "config.json"

    def guides(self) -> list[str]:
        return [f"{GUIDES}/{name}" for name in self.files.names(GUIDES) if name.endswith(".md")]


def open_global() -> GlobalMemory:
    """Creates nothing: the folder may not exist."""
    root = os.path.realpath(os.path.expanduser(os.environ.get(HOME_VARIABLE) or "~/.alltoone"))
    return GlobalMemory(root, open_repo(root))


def set_up_global() -> GlobalMemory:
    """Makes the repository, and adds each starter file that it has never had."""
    memory = open_global()
    if not memory.repo:
        os.makedirs(memory.root, mode=0o700, exist_ok=True)
        with lock.locked(os.path.join(memory.root, ".git", "alltoone", "lock")):
            init_repo(memory.root)
        memory = open_global()
    if not (repo := memory.repo):
        message = _("{folder} could not be made a git repository", folder=memory.root)
        raise Refusal(message, _("set {variable} to a folder", variable=HOME_VARIABLE))
    if missing := {name: data for name, data in _starters().items() if not memory.files.has(name)}:
        from git_alltoone.git.index import first_commit  # Needed once on each machine.
        from git_alltoone.git.log import paths_touched

        with memory.locked():
            if repo.commit_id("HEAD"):
                had = paths_touched(repo, "HEAD", *missing)
                memory.save({name: data for name, data in missing.items() if name not in had})
            else:
                memory.save(missing)
                # As we ship them: a guide that was there already counts as an edit.
                first_commit(repo, _starters(), "Start the global memory", _ORIGIN)
    return memory


def project_or_global(find: Callable[[], Project], to_write: bool = False) -> Project:
    """Who keeps private notes here: the project that `find` gives, or the global memory outside any."""
    try:
        return find()
    except KeptByOpenCode:
        raise
    except NoMemory:
        return set_up_global() if to_write else open_global()


def lessons_in(project: Project) -> Items:
    return read_lessons(decode_merged(names.LESSONS, shown(project).read(names.LESSONS) or b""))


def plain_cache(project: Project) -> str:
    """A folder without git gets copied about, so its indexes stay in the user's cache."""
    import zlib

    return os.path.join(cache_folder(), f"{project.name[:40]}-{zlib.crc32(os.fsencode(project.root)):08x}")


def cache_folder() -> str:
    """For what can be made again and belongs to no repository."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return os.path.join(os.path.expanduser(base), "alltoone")


def _starters() -> dict[str, bytes]:
    folder, files = os.path.join(os.path.dirname(__file__), GUIDES), {".gitattributes": _ATTRIBUTES.encode()}
    for name in sorted(os.listdir(folder)):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            files[f"{GUIDES}/{name}"] = file.read().encode()
    return files
