"""Files under one folder, which no name and no link can lead out of."""

import os
import stat
import time
from contextlib import suppress

from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Unreadable


class Folder:
    def __init__(self, root: str, prefix: str = "") -> None:
        """`root` is trusted. `prefix` is a path below it, and is checked like every name."""
        self._root = root
        self._prefix = prefix

    def path(self, name: str = "") -> str:
        path, name = self._root, f"{self._prefix}/{name}".strip("/")
        for part in filter(None, name.split("/")):
            if part == ".." or os.path.basename(part) != part:
                raise Unreadable(name, _("leads out of the project"), fix=_("give a path inside the project"))
            path = os.path.join(path, part)
            if os.path.islink(path):
                fix = _("put the real thing in place of the link {path}", path=path)
                raise Unreadable(name, _("is reached through a symbolic link, and we follow none"), fix=fix)
        return path

    def has(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self._root, self._prefix, name))

    def read(self, name: str, limit: int = bounds.FILE_BYTES) -> bytes | None:
        """None if there is no such file. At most one byte more than `limit` is read."""
        path = self.path(name)
        try:
            found = os.stat(path)
            if not stat.S_ISREG(found.st_mode):
                raise Unreadable(name, _("is not a file"), fix=_("move {name} out of the way", name=name))
            with open(path, "rb") as file:
                return file.read(limit + 1) if found.st_size > limit else file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def tail(self, name: str, size: int) -> bytes:
        """The end of a file. Empty if there is no such file."""
        if not os.path.isfile(path := self.path(name)):
            return b""
        with suppress(FileNotFoundError), open(path, "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - size, 0))
            return file.read(size)
        return b""

    def names(self, folder: str = "") -> list[str]:
        path = self.path(folder)
        return sorted(os.listdir(path)) if os.path.isdir(path) else []

    def stamps(self, folder: str) -> dict[str, tuple[int, ...]]:
        """For each name in the folder, what changes whenever that file does."""
        if not os.path.isdir(path := self.path(folder)):
            return {}
        found: dict[str, tuple[int, ...]] = {}
        with os.scandir(path) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    state = entry.stat(follow_symlinks=False)
                    found[entry.name] = (state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns)
        return found

    def write(self, name: str, data: bytes) -> None:
        write_whole(self.path(name), data)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(self.path(name))


def write_whole(path: str, data: bytes, mode: int | None = None) -> None:
    """A reader, or a crash, finds the old file or the new one."""
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        write_draft(draft, data, path, mode)
        put_in_place(draft, path)
    finally:
        with suppress(OSError):
            os.remove(draft)


def put_in_place(draft: str, path: str) -> None:
    """Windows refuses to replace a file for as long as a reader or a virus scanner has it open."""
    for pause in (0.01, 0.05, 0.2, 0.5, 1):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    return os.replace(draft, path)


def write_draft(draft: str, data: bytes, target: str, mode: int | None = None) -> None:
    """A new file that is ready to take the place of `target`, permissions included."""
    os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
    with open(draft, "xb") as file:
        file.write(data)
    if mode is not None or os.path.exists(target):
        os.chmod(draft, mode or stat.S_IMODE(os.stat(target).st_mode))
