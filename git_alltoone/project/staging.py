"""Where a project's writes are staged, and what becomes of one that was cut off or was not committed."""

import os
from collections.abc import Callable

from git_alltoone.disk import transaction
from git_alltoone.disk.folder import Folder
from git_alltoone.disk.read_only import FolderWithSpare
from git_alltoone.disk.transaction import JOURNAL, Changes
from git_alltoone.formats.decoding import with_lf
from git_alltoone.git.repo import Repo
from git_alltoone.model import names
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import uncommitted

COPIES = "copies"  # In `Project.local`: each shared file as we last wrote it.
PLAIN_LOCAL = f"{names.SCRATCH_FOLDER}/alltoone"
# Staging folders: of a write, and of one that stands only if it is committed.
USUAL, ON_TRIAL = "staging", "on-trial"

_SETTLED = "settled"  # In the spare folder: the journal in .git that was dealt with from inside a sandbox.


class Staging(NamedTuple):
    """Whoever changes anything through it holds the lock."""

    root: str
    repo: Repo | None
    files: Folder
    local: FolderWithSpare
    spare: Folder
    keep_copy: Callable[[Files], object]

    @property
    def has_journal(self) -> bool:
        return self._own(USUAL).has(JOURNAL) or self.spare.has(JOURNAL)

    def save(self, changes: Changes) -> None:
        made = {name for name in changes if not self.files.has(name)}
        transaction.apply(self.files, self.spare if self._is_in_sandbox else self._own(USUAL), changes)
        if self.repo:
            uncommitted.keep(self.local, self.repo, changes, made)

    def recover(self) -> None:
        """The write may have been cut off on the other side of a sandbox's wall."""
        own = self._own(USUAL)
        self._settle(self.spare)
        if not (journal := own.read(JOURNAL)):
            return
        if journal == self.local.spare.read(_SETTLED):
            if not self._is_in_sandbox:
                transaction.clear(own)
        elif not self._is_in_sandbox:
            self._settle(own)
        else:
            if not transaction.is_complete(self.files, own):
                transaction.apply(self.files, self.spare, transaction.way_back(self.files, own))
            self.local.spare.write(_SETTLED, journal)

    def begin_trial(self, changes: Changes) -> None:
        transaction.begin(self.files, self._own(ON_TRIAL), changes)

    def pass_trial(self) -> None:
        staging = self._own(ON_TRIAL)
        if self.repo:
            uncommitted.keep(
                self.local, self.repo, {step.name: None for step in transaction.steps(staging)}, ()
            )
        transaction.clear(staging)

    def judge_trial(self, is_ours: bool = False) -> None:
        """`is_ours` says that we have held the lock throughout, so that only hooks have changed the files."""
        staging = self._own(ON_TRIAL)
        if not (self.repo and staging.has(JOURNAL)) or self._is_in_sandbox:
            return
        is_complete = transaction.is_complete(self.files, staging)
        if is_complete and self._is_committed(self.repo, staging):
            self.pass_trial()
            return
        steps = transaction.steps(staging)
        made = [f":(literal){step.name}" for step in steps if step.result and not staging.has(step.old)]
        self._take_back(staging, by_force=is_ours and is_complete)
        if made and not is_ours:  # The commit had told git of them, and such an entry breaks `git stash`.
            from git_alltoone.git.index import unstage_paths

            unstage_paths(self.repo, *made, wait=False)

    @property
    def _is_in_sandbox(self) -> bool:
        return self.local.writable is not self.local.own

    def _own(self, name: str) -> Folder:
        """A rename can't cross file systems, and a linked work tree may be on another."""
        if self.repo and os.stat(self.repo.git_dir).st_dev == os.stat(self.root).st_dev:
            return Folder(self.repo.git_dir, f"{self.repo.our_folder}/{name}")
        return Folder(self.root, f"{PLAIN_LOCAL}/{name}")

    def _settle(self, staging: Folder) -> None:
        if transaction.is_complete(self.files, staging):
            transaction.clear(staging)
        else:
            self._take_back(staging, by_force=False)

    def _take_back(self, staging: Folder, by_force: bool) -> None:
        if not by_force and (overtaken := transaction.overtaken(self.files, staging)):
            self.keep_copy(overtaken)
        for name in filter(None, (names.memory_name(step.name) for step in transaction.steps(staging))):
            if self.local.has(f"{COPIES}/{name}"):
                self.local.remove(f"{COPIES}/{name}")
        transaction.take_back(self.files, staging, by_force)

    def _is_committed(self, repo: Repo, staging: Folder) -> bool:
        """Whether HEAD has a file of the write as we wrote it."""
        from git_alltoone.git.trees import files_at  # Every verb loads this module, and few need that.

        head = files_at(repo, "HEAD")
        return any(
            with_lf(self.files.read(step.name) or b"") == head.get(names.memory_name(step.name) or "")
            for step in transaction.standing(self.files, staging)
            if step.result
        )
