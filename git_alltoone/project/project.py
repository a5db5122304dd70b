"""A folder with memory: its files, its repository if it has one, and what only this clone knows."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from git_alltoone.disk import lock
from git_alltoone.disk.folder import Folder
from git_alltoone.disk.spare import FolderWithSpare
from git_alltoone.formats.config import is_foreign, read_settings
from git_alltoone.formats.decoding import decode_merged, size_limit
from git_alltoone.formats.record_file import has_seal
from git_alltoone.formats.users_own_files import MAY_BE_FOREIGN, is_foreign_file, without_foreign
from git_alltoone.git.repo import Repo, branch_with, open_repo, records
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.findings import ERROR, WARNING, Finding
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.model.settings import DEFAULTS, PULL_REQUESTS, WORKFLOW, Settings
from git_alltoone.project import clock, private_notes
from git_alltoone.project.change_files import Waiting, read_waiting
from git_alltoone.project.merged_settings import with_recorded_settings
from git_alltoone.project.sparse_checkout import SparseFolder
from git_alltoone.project.staging import PLAIN_LOCAL, USUAL, Staging

if TYPE_CHECKING:
    from git_alltoone.memory.memory import Memory
    from git_alltoone.model.changes import Change

# Files in `Project.shared` whose being there is all they say.
PAUSED, UNINSTALLED = "paused", "uninstalled"
CLAIMS = "claims.json"  # There too.

_SEAL_BYTES = 4096  # Enough for most.
_READ_TRIES = 10
_SPARSE = "info/sparse-checkout"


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


class Project:
    def __init__(self, root: str, repo: Repo | None) -> None:
        self.root = root
        self.repo = repo  # None in a plain folder.
        self._plain = Folder(root, PLAIN_LOCAL)
        # Where .git is read-only, a folder in the work tree stands in. A clone could bring files for it,
        # so its name holds what no stranger knows.
        self._spare_path = f"{PLAIN_LOCAL}/clone-{os.stat(repo.git_dir).st_ino}" if repo else PLAIN_LOCAL
        own = Folder(repo.git_dir, "alltoone") if repo else self._plain
        spare = Folder(root, self._spare_path) if repo else own
        # Never tracked. `local` is this work tree's, and `shared` is for all the clone's work trees.
        self.local = FolderWithSpare(own, spare, self._ignore_plain)
        self.shared = Folder(repo.common_dir, "alltoone") if repo else self._plain
        self.files = SparseFolder(repo, self.local) if repo and repo.has(_SPARSE) else Folder(root)
        self.is_by_person = False  # On the page, where no chat gets the credit for a write.
        self._waiting: Waiting | None = None
        self._is_on_trial = False
        # For whoever would undo them: each write's changes, and the memory that they were made to, if any.
        self.writes: list[tuple[Sequence[Change], Memory | None]] = []

    @property
    def name(self) -> str:
        return os.path.basename(self.root)

    @property
    def enclosing(self) -> Repo | None:
        """The repository that a plain folder is inside. One at the home folder keeps dotfiles."""
        folder, home = self.root, os.path.realpath(os.path.expanduser("~"))
        while not self.repo and folder != (folder := os.path.dirname(folder)) and folder != home:
            if repo := open_repo(folder):
                return repo
        return None

    @property
    def private(self) -> Folder:
        """Where a private note is written. From the work tree, it moves to `shared` once that can be done."""
        return self.shared if self.local.writable is self.local.own else self._plain

    @property
    def left_out(self) -> list[str]:
        """The memory files that a sparse checkout keeps off the disk. They are read from HEAD."""
        return self.files.left_out if isinstance(self.files, SparseFolder) else []

    def is_foreign(self, name: str) -> bool:
        """Whether the file is the project's own, and only shares its name with one of ours."""
        with suppress(Unreadable):
            return name in MAY_BE_FOREIGN and is_foreign_file(
                name, self.files.read(name, size_limit(name)) or b""
            )
        return False

    @property
    def is_paused(self) -> bool:
        return self.shared.has(PAUSED)

    @property
    def settings(self) -> Settings:
        return self.read_settings()[0]

    @property
    def waiting(self) -> Waiting:
        """The change files, as they were when the shared files were last read."""
        self._waiting = self._waiting or read_waiting(self.files, self.local, self.repo)
        return self._waiting

    @property
    def writes_changes(self) -> bool:
        """Whether a write adds a change file, and leaves the shared files alone.

        So does a branch from before the switch, once it has change files. A project that has switched back is
        told from that by having gathered.
        """
        return self.settings[WORKFLOW] == PULL_REQUESTS or bool(
            self.waiting.texts and not self.waiting.has_gathered
        )

    @property
    def local_config(self) -> str:
        """In `shared`. A plain folder may be a download, so there the name holds what no stranger knows."""
        return "config.json" if self.repo else f"config-{os.stat(self.root).st_ino}.json"

    def refuse_if_paused(self) -> None:
        if self.is_paused:
            raise Refusal(_("memory is paused in this clone, so nothing was written"), "git alltoone unpause")

    def leaves_out(self, paths: Iterable[str]) -> list[str]:
        """Like `left_out`, for any of the project's files."""
        return self.files.leaves_out(paths) if isinstance(self.files, SparseFolder) else []

    def checkout_fix(self, left_out: Sequence[str]) -> str:
        assert isinstance(self.files, SparseFolder)
        return " ".join(["git", *self.files.widening(left_out)])

    def refuse_if_left_out(self, paths: Iterable[str] = names.HOT) -> None:
        """A file that only seems absent would be started afresh, and lose all that git has of it."""
        paths = list(paths)
        memory = self.left_out if any(map(names.memory_name, paths)) else []
        if absent := memory or self.leaves_out(paths):
            what = _("memory") if memory else ", ".join(absent)
            message = _("this sparse checkout leaves {what} out, so nothing was written", what=what)
            raise Refusal(message, self.checkout_fix(absent))

    def check_out(self, paths: Sequence[str]) -> bool:
        """Widens a sparse checkout to hold these files, and says whether it is one."""
        if not (paths and self.repo and isinstance(self.files, SparseFolder) and self.files.bring_in(paths)):
            return False
        self.files = SparseFolder(self.repo, self.local)
        return True

    def read_settings(self) -> tuple[Settings, list[Finding]]:
        """What can't be used gives way to the default, with a finding."""
        settings, findings = dict(DEFAULTS), []
        for folder, name in ((self.files, names.CONFIG), (self.shared, self.local_config)):
            try:
                data = folder.read(name, size_limit(names.CONFIG)) or b""
                if data and folder is self.files and is_foreign(data):
                    continue
                if folder is self.files:
                    data = self.waiting.over(name, self._as_recorded(data)) or b""
                text = decode_merged(name, data)
                values, complaints = read_settings(name, text, local=folder is self.shared)
            except Unreadable as error:
                fix = (
                    error.fix
                    if error.code != "unreadable"
                    else _("correct {name} by hand, or delete it", name=name)
                )
                findings.append(Finding(error.code, ERROR, error.message, fix, name))
                continue
            settings |= values
            fix = "git alltoone config KEY VALUE"
            findings += [Finding("bad-setting", WARNING, f"{name}: {why}", fix) for why in complaints]
        return settings, findings

    def unsealed_records(self) -> bytes:
        """Empty unless they have no seal, as after a merge. Otherwise only the file's end is read."""
        with suppress(Unreadable):  # Whoever reads the records tells of that.
            if not has_seal(self.files.tail(names.RECORDS, _SEAL_BYTES)):
                records = self.files.read(names.RECORDS, size_limit(names.RECORDS)) or b""
                return b"" if has_seal(records) else records
        return b""

    def _as_recorded(self, config: bytes) -> bytes:
        files = {names.CONFIG: config, names.RECORDS: self.unsealed_records() if config else b""}
        with suppress(Unreadable):
            return with_recorded_settings(files).get(names.CONFIG, config)
        return config

    def real_name(self, name: str) -> str:
        """The path that a memory file has here."""
        if name == names.HANDOFF and self.files.has(names.HANDOFF_IN_CAPITALS):
            return name if name in self.files.names() else names.HANDOFF_IN_CAPITALS
        return name

    def read(self, notes: bool = False, without: Sequence[str] = ()) -> dict[str, bytes]:
        """The shared files that exist, by name, as they were at one moment. `notes` gives all the files."""
        for __ in range(_READ_TRIES):
            with self._reading() as is_busy:
                found = self._read(notes, without)
            # A lock held for long is a commit, which leaves the files alone, or else a queue of writers.
            if not is_busy or (not self.has_journal and found == self._read(notes, without)):
                break
        return found

    def holds(self, path: str) -> bool:
        """Whether a key file exists. Nothing outside the project is looked at."""
        place = os.path.normpath(os.path.join(self.root, path.replace("\\", "/")))
        if "\0" in place or not (place + os.sep).startswith(os.path.join(self.root, "")):
            return False
        return os.path.lexists(place) or bool(self.leaves_out([place]))

    @property
    def has_journal(self) -> bool:
        """Whether a write is under way, or was cut off."""
        return self._staging.has_journal

    @contextmanager
    def locked(self, patience: float = 60) -> Iterator[None]:
        """May be nested. Takes back any write that was cut off."""
        git_dir = self.repo.git_dir if self.repo else ""
        with lock.locked(self.local.own.path("lock"), patience, git_dir, self._spare_lock) as is_first:
            if not self.repo:
                self._ignore_plain()
            if self.has_journal:
                self._staging.recover()
            if is_first:
                self._staging.judge_trial()
            self._waiting = None
            yield

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """The next save is taken back unless it is committed in here, even if we are killed."""
        with self.locked():
            self._is_on_trial = True
            try:
                yield
            except BaseException:
                self._staging.judge_trial(is_ours=True)
                raise
            finally:
                self._is_on_trial, self._waiting = False, None
            self._staging.pass_trial()

    def shelter_private_notes(self) -> None:
        """Moves them out of `git clean`'s way, if it can. Until then they are read where they are."""
        for room in (private_notes.PRIVATE_NOTES, private_notes.LOG) if self.repo else ():
            with suppress(OSError, Refusal):
                if (
                    self.repo
                    and self._plain.has(room)
                    and private_notes.months(self._plain, room)
                    and self.private is self.shared
                    and not self.repo.text("ls-files", "--", self._plain.path(room))
                ):
                    with self.locked(patience=2):
                        private_notes.move(self._plain, self.shared, room)

    @property
    def lock_env(self) -> dict[str, str]:
        """For a git that is run under the lock, so that our hooks don't wait for it."""
        return {lock.INHERITED: self.local.own.path("lock")}

    def save(self, changes: Mapping[str, bytes | None]) -> None:
        """All of the files or none. None removes a file."""
        self.refuse_if_left_out(changes)
        for name in filter(self.is_foreign, changes):
            message = _(
                "{name} is the project's own file, with nothing of ours in it, so it is left alone", name=name
            )
            raise Refusal(message, _("move it to another name, and run this again"))
        if changes:
            with self.locked():
                real = {self.real_name(name): data for name, data in changes.items()}
                is_on_trial, self._is_on_trial, self._waiting = self._is_on_trial, False, None
                if is_on_trial:
                    self._staging.begin_trial(real)
                else:
                    self._staging.save(real)

    def keep_copy(self, files: Files, stamp: str) -> str:
        """Saves what is about to be replaced, and says where."""
        folder = "replaced/" + stamp.replace(":", "-")
        for name, data in files.items():
            self.local.write(f"{folder}/{name}", data)
        return self.local.path(folder)

    @contextmanager
    def _reading(self) -> Iterator[bool]:
        """Takes the lock if it can be had soon, and says whether somebody else still holds it."""
        with ExitStack() as stack:
            is_busy = False
            try:
                if self.local.has("lock"):
                    stack.enter_context(self.locked(patience=2))
            except lock.Busy:
                is_busy = True
            except OSError:
                pass  # A folder that we can't write to can still be read.
            yield is_busy

    def _read(self, notes: bool, without: Sequence[str]) -> dict[str, bytes]:
        self._waiting = read_waiting(self.files, self.local, self.repo)
        wanted = list(names.MEMORY)
        if notes:
            wanted += filter(
                names.is_notes, (f"{names.NOTES}/{name}" for name in self.files.names(names.NOTES))
            )
            wanted += (names.LEDGER, names.CHANGES_README) if self._waiting.is_ours else ()
        wanted = [name for name in wanted if name not in without]
        found = {name: self.files.read(self.real_name(name), size_limit(name)) for name in wanted}
        found |= {path: text.encode() for path, text in self._waiting.texts.items() if notes}
        for path in (f.subject for f in self._waiting.skipped if notes and names.is_change(f.subject)):
            with suppress(Unreadable):
                found[path] = self.files.read(path)
        return without_foreign({name: data for name, data in found.items() if data is not None})

    def _ignore_plain(self) -> None:
        if not self._plain.has(".gitignore"):
            self._plain.write(".gitignore", b"*\n")

    def _spare_lock(self) -> str:
        is_used = self.repo and (self.local.spare.has("lock") or self.local.writable is self.local.spare)
        return self.local.spare.path("lock") if is_used else ""

    @property
    def _staging(self) -> Staging:
        spare = Folder(self.root, f"{self._spare_path}/{USUAL}")
        return Staging(
            self.root, self.repo, self.files, self.local, spare, lambda old: self.keep_copy(old, clock.now())
        )


def locate(start: str = ".") -> Project:
    """The project that has memory for this folder, or else the place where `init` would make it."""
    project = _nearest(start)
    project.shelter_private_notes()
    return project


def _nearest(start: str) -> Project:
    folder = start = os.path.realpath(start)
    home = os.path.realpath(os.path.expanduser("~"))
    while True:
        repo = open_repo(folder)
        if has_memory(folder) or os.path.lexists(os.path.join(folder, names.OPENCODE_STATE)):
            return Project(folder, repo)
        if repo:  # One at the home folder keeps dotfiles, and is not this project's.
            return Project(start, None) if folder == home != start else Project(folder, repo)
        if folder == (folder := os.path.dirname(folder)):
            return Project(start, None)


def find_project(start: str = ".") -> Project:
    """Raises NoMemory in a folder that was never initialised."""
    project = locate(start)
    if not is_initialised(project):
        if project.files.has(names.OPENCODE_STATE):
            raise KeptByOpenCode(project)
        refuse_bare(project)
        fix = "git alltoone init"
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
            fix = _("it is a submodule, so run this in {folder}, which has memory", folder=outer.root)
        raise NoMemory(_("{folder} has no AllToOne memory", folder=project.root), fix)
    return project


def superproject(project: Project) -> Project | None:
    """The nearest project with memory that this one is a submodule of, at any depth."""
    while project.repo and project.repo.text("rev-parse", "--show-superproject-working-tree"):
        if is_initialised(project := locate(os.path.dirname(project.root))):
            return project
    return None


def need_repo(project: Project) -> Repo:
    if not project.repo:
        message = _("{folder} is not the top of a git repository, so it has no commits", folder=project.root)
        raise Refusal(message, "git init")
    return project.repo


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
    return "chat_ref" in repo.text("cat-file", "blob", f"HEAD:{names.STATE}") and not _is_bare(repo)


def refuse_bare(project: Project) -> None:
    """A folder with a bare .git has no files of its own; memory is in each of its work trees."""
    if not (project.repo and _is_bare(project.repo)):
        return
    lines = records(project.repo.ask("worktree", "list", "--porcelain", "-z")())
    paths = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")][1:]
    trees = ", ".join(filter(os.path.isdir, paths))
    raise NoMemory(
        _("{folder} holds a bare repository, and memory is kept in a work tree", folder=project.root),
        _("run this in one of its work trees: {trees}", trees=trees)
        if trees
        else _("make one with: git worktree add FOLDER"),
    )


def _is_bare(repo: Repo) -> bool:
    return repo.text("rev-parse", "--is-bare-repository") == "true"


def has_memory(folder: str) -> bool:
    if os.path.lexists(os.path.join(folder, names.DECISIONS)):
        return True
    for name in (names.STATE, names.HANDOFF, names.HANDOFF_IN_CAPITALS):
        with suppress(Unreadable, OSError):
            if names.looks_ours(name, Folder(folder).read(name, size_limit(names.STATE)) or b""):
                return True
    return False
