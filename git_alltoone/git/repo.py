"""A git work tree, and the git program run in it."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

from git_alltoone.locale import _
from git_alltoone.model.digest import digest
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple

_OLDEST = (2, 39)
_NEEDED = ".".join(map(str, _OLDEST))

# What a file or folder in the git directory says is under way.
OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}

_MANY_FILES = 20_000
BELOW = "alltoone/below"  # In a git directory: for the memories in subfolders. hooks/shim.sh looks for it.
_DIFFS = ("diff", "diff-index", "diff-tree", "log", "show")  # They name paths from the top unless told.

# A question takes no lock that the user's git could trip over, and never waits for the network.
QUIETLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}

# Git sets these for its hooks and aliases, and they outrank `git -C`. We name a repository by its folder.
_WHICH_REPOSITORY = (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_PREFIX",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_CONFIG",
)
# These hold for the repository that we were started in, and for no other.
_PARTS_OF_REPOSITORY = (
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_REPLACE_REF_BASE",
    "GIT_NAMESPACE",
    "GIT_ATTR_SOURCE",
)

# Waits for git, and gives its output, or None if it failed.
Answer = Callable[[], bytes | None]
Env = Mapping[str, str]

_asked_ahead: dict[tuple[str, tuple[str, ...]], Answer] = {}


class Outcome(NamedTuple):
    code: int
    out: bytes
    err: str

    @property
    def said(self) -> str:
        lines = f"{self.out.decode(errors='replace')}\n{self.err}".splitlines()
        return "\n".join(line for line in lines if line.strip() and not line.startswith("hint:"))


class Repo(NamedTuple):
    """Every path that is given or answered is from `root`, which is the top or else a folder with memory."""

    root: str
    git_dir: str  # This work tree's own.
    common_dir: str  # Shared by the clone's work trees.
    prefix: str = ""  # From the top to `root`, with a slash at its end.

    @property
    def top(self) -> "Repo":
        root = self.root
        for __ in range(self.prefix.count("/")):
            root = os.path.dirname(root)
        return Repo(root, self.git_dir, self.common_dir)

    def below(self, prefix: str) -> "Repo":
        top = self.top
        return top._replace(root=os.path.join(top.root, *prefix.split("/")[:-1]), prefix=prefix)

    @property
    def our_folder(self) -> str:
        """In a git directory. Each memory has its own."""
        return f"{BELOW}/{digest(os.fsencode(self.prefix), 8)}" if self.prefix else "alltoone"

    def run(self, *args: str, stdin: bytes = b"", env: Env | None = None) -> Outcome:
        import subprocess  # Slow to import, so questions on the quick paths go through `ask`.

        environment = self.environment(env)
        try:
            done = subprocess.run(self._command(args), input=stdin, capture_output=True, env=environment)
        except FileNotFoundError:
            raise git_is_missing() from None
        return Outcome(done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def must(self, *args: str, stdin: bytes = b"", env: Env | None = None) -> bytes:
        done = self.run(*args, stdin=stdin, env=env)
        if done.code:
            failure = _("git {command} failed: {output}", command=args[0], output=done.err.strip())
            if complaint := self.version_complaint():
                raise Refusal(f"{complaint}\n{failure.splitlines()[0]}", get_git())
            raise Refusal(failure, _("mend what git says, and try again"))
        return done.out

    def read(self, *args: str, stdin: bytes = b"", env: Env | None = None) -> bytes:
        """Like `must`, for what may be run twice. Only a failure costs the import of subprocess."""
        found = self.ask(*args, stdin=stdin, env=env)()
        return self.must(*args, stdin=stdin, env=env) if found is None else found

    def ask_ahead(self, *args: str) -> Answer:
        """Like `ask`, and the next to ask the same gets this answer, with no second git."""
        answer = _asked_ahead[self.root, args] = cache(self.ask(*args))
        return answer

    def forget_asked_ahead(self) -> None:
        for key in [key for key in _asked_ahead if key[0] == self.root]:
            _asked_ahead.pop(key)()

    def ask(self, *args: str, stdin: bytes = b"", env: Env | None = None, most: int | None = None) -> Answer:
        """Starts a question, so that git works while we do.

        `stdin` must fit in a pipe, unless git reads all of it before it answers.
        After `most` bytes the answer is cut short, and git is stopped.
        """
        if ready := _asked_ahead.pop((self.root, args), None):
            return ready
        env = {**QUIETLY, **(env or {})}
        if sys.platform == "win32":
            done = self.run(*args, stdin=stdin, env=env)
            return lambda: None if done.code else done.out[:most]
        (source, feed), (tap, sink) = os.pipe(), os.pipe()
        wiring = [
            (os.POSIX_SPAWN_DUP2, source, 0),
            (os.POSIX_SPAWN_DUP2, sink, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            process = os.posix_spawnp("git", self._command(args), self.environment(env), file_actions=wiring)
        except FileNotFoundError:
            os.close(feed)
            os.close(tap)
            raise git_is_missing() from None
        finally:
            os.close(source)
            os.close(sink)
        _send(feed, stdin)

        def answer() -> bytes | None:
            with open(tap, "rb") as pipe:
                out = pipe.read(most)
            return None if os.waitpid(process, 0)[1] and len(out) != most else out

        return answer

    def text(self, *args: str) -> str:
        """The answer to a question; empty if git has none."""
        return os.fsdecode(self.ask(*args)() or b"").strip("\n")

    def commit_id(self, revision: str) -> str:
        return self.ask_commit_id(revision)()

    def ask_commit_id(self, revision: str) -> Callable[[], str]:
        answer = self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return lambda: (answer() or b"").decode().strip()

    def head_ref(self) -> str:
        """Such as refs/heads/main. Empty where HEAD is detached."""
        return self.text("symbolic-ref", "--quiet", "HEAD")

    def config(self, key: str) -> str:
        return self.text("config", key)

    def config_is_true(self, key: str) -> bool:
        return self.text("config", "--type=bool", key) == "true"

    def tracks(self, *pathspecs: str) -> bool:
        return bool(self.text("ls-files", "--", *pathspecs))

    def can_be_opened(self) -> bool:
        return bool(self.text("rev-parse", "--git-dir"))

    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def is_bare(self) -> bool:
        return self.text("rev-parse", "--is-bare-repository") == "true"

    def head_from_files(self) -> str:
        """What HEAD names, with no process where its branch has a file of its own."""
        with suppress(OSError):
            found = _first_line(os.path.join(self.git_dir, "HEAD"))
            if found.startswith("ref: refs/heads/"):
                found = _first_line(os.path.join(self.common_dir, found.removeprefix("ref: ")))
            if is_object_id(found):
                return found
        return self.commit_id("HEAD")

    def head(self) -> str:
        """Empty before the first commit. A git that won't open the repository is not taken for that."""
        if not (found := self.commit_id("HEAD")):
            self.must("rev-parse", "--git-dir")
        return found

    def first_commit(self) -> str:
        return self.text("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")

    def version_complaint(self) -> str:
        """Empty if git is new enough. Asking takes a process, so the quick paths do it only on a failure."""
        return too_old(self.text("version"))

    def environment(self, extra: Env | None = None) -> dict[str, str]:
        """For a git that is to work on this repository, whichever one our caller was working on."""
        found, dropped = dict(os.environ), set(_WHICH_REPOSITORY)
        if any(name in found for name in _PARTS_OF_REPOSITORY) and not self._is_the_callers():
            dropped.update(_PARTS_OF_REPOSITORY)
        # These would change what our pathspecs mean.
        dropped.update(name for name in found if name.endswith("_PATHSPECS"))
        return {name: value for name, value in found.items() if name not in dropped} | dict(extra or {})

    @property
    def is_large(self) -> bool:
        """Whether git needs longer to look at every file of the work tree than a briefing takes."""
        try:
            with open(os.path.join(self.git_dir, "index"), "rb") as index:
                return int.from_bytes(index.read(12)[8:]) > _MANY_FILES
        except OSError:
            return False

    @property
    def depth_stamp(self) -> str:
        """Changes when a shallow clone gets more history. Empty in a full one."""
        shallow = os.path.join(self.common_dir, "shallow")
        return str(os.stat(shallow).st_mtime_ns) if os.path.exists(shallow) else ""

    def has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.git_dir, name))

    @property
    def operation(self) -> str:
        """The merge, rebase, cherry-pick or revert that is waiting to be concluded."""
        found = next((operation for name, operation in OPERATIONS.items() if self.has(name)), "")
        # With reftable, these two are references and no files.
        if not found and os.path.isdir(os.path.join(self.common_dir, "reftable")):
            heads = ("CHERRY_PICK_HEAD", "REVERT_HEAD")
            return next((OPERATIONS[name] for name in heads if self.commit_id(name)), "")
        return found

    def _is_the_callers(self) -> bool:
        """Whether the variables that we inherited are about this repository."""
        here = repo_around(".")
        if not (here and self.git_dir):
            return False
        # A hook may have changed folder before it started us. Then its variables name another git directory.
        named = (os.environ.get("GIT_DIR", ""), os.path.dirname(os.environ.get("GIT_INDEX_FILE", "")))
        folders = (here.git_dir, *(os.path.join(here.root, name) for name in named if name))
        git_dirs = (folder for folder in folders if os.path.isfile(os.path.join(folder, "HEAD")))
        return all(os.path.samefile(folder, self.git_dir) for folder in git_dirs)

    def _command(self, args: tuple[str, ...]) -> list[str]:
        at = 2 if args[0] == "-c" else 0
        if self.prefix and args[at] in _DIFFS:
            rest = (arg for arg in args[at + 1 :] if arg != "--no-relative")
            args = (*args[: at + 1], "--relative", *rest)
        return ["git", "-C", self.root, *args]


def open_repo(root: str) -> Repo | None:
    """The repository whose work tree has its top at `root`. Starting git to ask would take longer."""
    git_dir = os.path.join(root, ".git")
    if os.path.isfile(git_dir):
        git_dir = os.path.join(root, _first_line(git_dir).removeprefix("gitdir: "))
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return None
    pointer = os.path.join(git_dir, "commondir")
    common_dir = os.path.join(git_dir, _first_line(pointer)) if os.path.isfile(pointer) else git_dir
    return Repo(root, os.path.normpath(git_dir), os.path.normpath(common_dir))


def init_repo(folder: str) -> None:
    Repo(folder, "", "").must("init", "--quiet")


def repo_around(folder: str) -> Repo | None:
    """The nearest repository whose work tree holds this folder."""
    top = os.path.abspath(folder)
    while not (repo := open_repo(top)) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    return repo


def change_folder(folder: str) -> None:
    """Where that leads into another repository, git's variables for the one that we leave stay behind."""
    inherited = [name for name in _PARTS_OF_REPOSITORY if name in os.environ]
    if inherited and repo_around(".") != repo_around(os.path.realpath(folder)):
        for name in inherited:
            del os.environ[name]
    os.chdir(folder)


def is_object_id(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def records(output: bytes | None) -> list[str]:
    """The parts of an output asked for with -z."""
    return os.fsdecode(output or b"").split("\0")[:-1]


def get_git() -> str:
    return _("install git {needed} or later, and put it on PATH", needed=_NEEDED)


def git_is_missing() -> Refusal:
    return Refusal(_("git is not installed, or is not on PATH"), get_git())


def too_old(reported: str) -> str:
    """The complaint about what `git version` printed; empty if there is none."""
    found = re.search(r"(\d+)\.(\d+)(\.\d+)?", reported)
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        return _(
            "git {found} is too old: git alltoone needs {needed} or later", found=found[0], needed=_NEEDED
        )
    return ""


def _send(descriptor: int, data: bytes) -> None:
    try:
        with open(descriptor, "wb") as pipe:
            pipe.write(data)
    except BrokenPipeError:
        return  # Git has given up, and its exit code will say so.


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
