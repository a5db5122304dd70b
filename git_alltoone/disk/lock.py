"""One writer at a time. The system holds the lock, so it ends with its process and is never stuck."""

import os
import sys
import time
from _thread import get_ident
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from git_alltoone.disk.read_only import READ_ONLY
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal

# Names the lock that a parent process holds while it waits for git, whose hooks are us again.
INHERITED = "ALLTOONE_LOCK_HELD"

_held: set[tuple[int, str]] = set()


class Busy(Refusal):
    pass


@contextmanager
def locked(
    path: str, patience: float = 60, folder: str = "", spare: Callable[[], str] = str
) -> Iterator[bool]:
    """Holds the file `path`, and what a writer who can't create that file holds in its stead.

    That is `folder`, where the system can lock one, and the file that `spare` gives, if any. Each writer
    makes its own file before it looks for the other's, so two of them always have a lock in common.
    Gives False where this process or its parent held the lock already.
    """
    holder = (get_ident(), path)
    if holder in _held or os.environ.get(INHERITED) == path:
        yield False
        return
    deadline = time.monotonic() + patience
    with ExitStack() as stack:

        def hold(descriptor: int) -> None:
            stack.callback(os.close, descriptor)
            while not _take(descriptor):
                if time.monotonic() > deadline:
                    message = _("{path}: another git alltoone is still writing", path=path)
                    raise Busy(message, _("try again when it has finished"))
                time.sleep(0.005)

        if folder:
            with suppress(OSError):  # Windows and NFS lock no folder.
                hold(os.open(folder, os.O_RDONLY))
        try:
            hold(_create(path))
            second = spare()
        except OSError as error:
            if error.errno not in READ_ONLY or not (second := spare()):
                raise
            os.close(_create(second))
            with suppress(FileNotFoundError):
                hold(os.open(path, os.O_RDONLY))
        if second:
            hold(_create(second))
        _held.add(holder)
        stack.callback(_held.discard, holder)
        yield True


def _create(path: str) -> int:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
