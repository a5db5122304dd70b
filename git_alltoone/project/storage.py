"""Where a project's files and this clone's own are, and locking and saving them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from git_alltoone.disk import lock
from git_alltoone.disk.folder import Folder
from git_alltoone.disk.read_only import FolderWithSpare
from git_alltoone.formats.decoding import size_limit
from git_alltoone.formats.users_own_files import MAY_BE_FOREIGN, is_foreign_file
from git_alltoone.git.repo import Repo
from git_alltoone.git.work_trees import widen_checkout, widening_command
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.names import Files
from git_alltoone.project import clock
from git_alltoone.project.change_files import ChangeFiles
from git_alltoone.project.sparse_checkout import SparseFolder
from git_alltoone.project.staging import PLAIN_LOCAL, USUAL, Staging

_SPARSE = "info/sparse-checkout"


class Storage:
    def __init__(self, root: str, repo: Repo | None) -> None:
        self.root = root
        self.repo = repo  # None in a plain folder.
        self._plain = Folder(root, PLAIN_LOCAL)
        # Where .git is read-only, a folder in the work tree stands in. A clone could bring files for it,
        # so its name holds what no stranger knows.
        self._spare_path = f"{PLAIN_LOCAL}/clone-{os.stat(repo.git_dir).st_ino}" if repo else PLAIN_LOCAL
        own = Folder(repo.git_dir, repo.our_folder) if repo else self._plain
        spare = Folder(root, self._spare_path) if repo else own
        # Never tracked. `local` is this work tree's, and `shared` is for all the clone's work trees.
        self.local = FolderWithSpare(own, spare, self._ignore_plain)
        self.shared = Folder(repo.common_dir, repo.our_folder) if repo else self._plain
        self.files = SparseFolder(repo, self.local) if repo and repo.has(_SPARSE) else Folder(root)
        self._change_files: ChangeFiles | None = None
        self._is_on_trial = False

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

    def leaves_out(self, paths: Iterable[str]) -> list[str]:
        """Like `left_out`, for any of the project's files."""
        return self.files.leaves_out(paths) if isinstance(self.files, SparseFolder) else []

    def checkout_fix(self, left_out: Sequence[str]) -> str:
        assert self.repo
        return widening_command(self.repo, left_out)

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
        if not (paths and self.repo and self.repo.has(_SPARSE) and widen_checkout(self.repo, paths)):
            return False
        self.files = SparseFolder(self.repo, self.local)
        return True

    def real_name(self, name: str) -> str:
        """The path that a memory file has here."""
        if name == names.HANDOFF and self.files.has(names.HANDOFF_IN_CAPITALS):
            return name if name in self.files.names() else names.HANDOFF_IN_CAPITALS
        return name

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
            self._change_files = None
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
                self._is_on_trial, self._change_files = False, None
            self._staging.pass_trial()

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
                is_on_trial, self._is_on_trial, self._change_files = self._is_on_trial, False, None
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
