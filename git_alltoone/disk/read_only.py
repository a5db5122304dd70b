"""A folder that may be read-only, as .git is in some agents' sandboxes, with a spare one to write to."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from git_alltoone.disk.folder import Folder
from git_alltoone.model import bounds

READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


def is_read_only(folder: str) -> bool:
    """Found by trying, since a sandbox's rules don't show in the permissions. Makes the folder if it can."""
    probe = os.path.join(folder, f"probe.{os.urandom(4).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        os.close(os.open(probe, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        os.remove(probe)
    except OSError as error:
        return error.errno in READ_ONLY
    return False


class FolderWithSpare(Folder):
    """Writers inside and outside a sandbox take turns, so a file in both places is read from the newer."""

    def __init__(self, own: Folder, spare: Folder, prepare_spare: Callable[[], None]) -> None:
        self.own = own
        self.spare = spare
        self._prepare_spare = prepare_spare

    @cached_property
    def writable(self) -> Folder:
        """The own folder also where neither can be written, so that the error names the usual place."""
        if is_read_only(self.own.path()):
            with suppress(OSError):
                self._prepare_spare()
                if not is_read_only(self.spare.path()):
                    return self.spare
        return self.own

    def path(self, name: str = "") -> str:
        return self.writable.path(name)

    def has(self, name: str) -> bool:
        return self.own.has(name) or self.spare.has(name)

    def read(self, name: str, limit: int = bounds.FILE_BYTES) -> bytes | None:
        with suppress(FileNotFoundError):  # A writer has just put the file back in its own folder.
            if self.spare.has(name) and _written(self.spare, name) >= _written(self.own, name):
                return self.spare.read(name, limit)
        return self.own.read(name, limit)

    def names(self, folder: str = "") -> list[str]:
        return self.writable.names(folder)

    def write(self, name: str, data: bytes) -> None:
        self.writable.write(name, data)
        self.drop_spare(name)

    def remove(self, name: str) -> None:
        self.writable.remove(name)
        self.drop_spare(name)

    def drop_spare(self, name: str) -> None:
        """Removes what was written in a sandbox, unless this is one."""
        if self.spare.has(name) and self.writable is not self.spare:
            self.spare.remove(name)


def _written(folder: Folder, name: str) -> int:
    return os.stat(folder.path(name)).st_mtime_ns if folder.has(name) else 0
