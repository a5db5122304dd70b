"""The last briefing, kept with all that it was made from, so that it is given again only while it is true.

That is git's answers to a few questions, the sizes and times of the files that were looked at, the
environment and the clock. This module loads almost nothing: importing the rest is most of a briefing's time.
"""

import marshal
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from git_alltoone import __version__
from git_alltoone.git import queries
from git_alltoone.git.repo import Repo
from git_alltoone.model.digest import digest

FILE = "briefing"  # In `Project.local`.
ENTRIES = "/*"  # After a folder's path, it stands for all that is in it.

_VARIABLES = ("ALLTOONE_", "GIT_", "XDG_", "HOME", "USERPROFILE", "CLAUDE", "CODEX", "DSH_")
# Nanoseconds. A file that changed this lately could change again and keep its time.
_FINE_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000


class BriefingCache:
    def __init__(self, repo: Repo, form: str) -> None:
        """Git starts to work at once, and a briefing that has to be made anew uses the same answers."""
        self._repo, self._form, self._start = repo, form, time.time_ns()
        self._path = os.path.join(repo.git_dir, "alltoone", FILE)
        self._answers = queries.ask_ahead(repo)

    def text(self) -> str:
        """Empty if anything has changed."""
        with suppress(OSError, ValueError, EOFError, TypeError), open(self._path, "rb") as file:
            key, watched, stamps, until, text = marshal.loads(file.read())
            if time.time() < until and stamps == _stamps(watched) and key == self._key():
                return str(text)
        return ""

    def keep(self, text: str, watched: Iterable[str], until: float) -> None:
        """Not if a file changed while the briefing was made, since it may have been read before."""
        from git_alltoone.disk.folder import write_whole

        # In a large work tree the index's own time stands in for git's status.
        paths = sorted(
            {*watched, __file__, *([f"{self._repo.git_dir}/index"] if self._repo.is_large else [])}
        )
        stamps = _stamps(paths)
        if not any(map(self._is_recent, _times(paths, stamps))):
            with suppress(OSError):
                write_whole(self._path, marshal.dumps((self._key(), paths, stamps, until, text)), 0o600)

    def close(self) -> None:
        self._repo.forget_asked_ahead()

    def _key(self) -> str:
        variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(_VARIABLES))
        around = (__version__, self._form, os.getcwd(), sys.argv[0], time.strftime("%F"), variables)
        return digest(ascii((around, [answer() for answer in self._answers])).encode(), 16)

    def _is_recent(self, changed: int) -> bool:
        return changed > self._start - (_FINE_TICK if changed % 1_000_000_000 else _COARSE_TICK)


def _stamps(paths: Iterable[str]) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    for path in paths:
        try:
            if path.endswith(ENTRIES):
                with os.scandir(path.removesuffix(ENTRIES)) as entries:
                    found |= {entry.path: _stamp(entry.stat(follow_symlinks=False)) for entry in entries}
            else:
                found[path] = _stamp(os.lstat(path))
        except (OSError, ValueError):  # `suppress` would cost more than the look itself.
            continue
    return found


def _stamp(state: os.stat_result) -> tuple[int, ...]:
    return state.st_ino, state.st_size, state.st_mode, state.st_mtime_ns, state.st_ctime_ns


def _times(paths: list[str], stamps: dict[str, tuple[int, ...]]) -> list[int]:
    """When each last changed. That a file has just gone shows in the time of its folder.

    Our own folder is left out, since taking the lock changes it.
    """
    folders = {os.path.dirname(path) for path in paths if path not in stamps}
    folders = {folder for folder in folders if os.path.basename(folder) != "alltoone"}
    return [max(stamp[3:]) for stamp in (*stamps.values(), *_stamps(folders).values())]
