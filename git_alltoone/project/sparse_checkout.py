"""A sparse checkout. The memory files that it leaves out are read from HEAD."""

import os
from collections.abc import Iterable
from functools import cached_property

from git_alltoone.disk.folder import Folder
from git_alltoone.git.repo import Repo
from git_alltoone.git.work_trees import skipped_paths
from git_alltoone.model import bounds, names
from git_alltoone.model.digest import digest

_COPIES = "left-out"


class SparseFolder(Folder):
    def __init__(self, repo: Repo, cache: Folder) -> None:
        super().__init__(repo.root)
        self._repo = repo
        self._cache = cache
        self._on_disk = Folder(repo.root)

    @cached_property
    def left_out(self) -> list[str]:
        """The paths of the memory files that git keeps off the disk."""
        if all(map(self._on_disk.has, (*names.HOT, *names.COLD, names.NOTES))):
            return []
        return self._skipped(*names.PATHSPECS)

    def leaves_out(self, paths: Iterable[str]) -> list[str]:
        """The files at or under these paths that git has, and keeps off the disk."""
        absent = [f":(literal){path}" for path in paths if not self._on_disk.has(path)]
        return self._skipped(*absent) if absent else []

    def path(self, name: str = "") -> str:
        """For a file that is left out, the path of a copy, which is only to be read."""
        if name not in self._committed:
            return super().path(name)
        copy = f"{_COPIES}/{name}"
        if not os.path.exists(self._cache.path(copy)) or self._cache.read(copy) != self._committed[name]:
            self._cache.write(copy, self._committed[name])
        return self._cache.path(copy)

    def has(self, name: str) -> bool:
        return super().has(name) or name in self._committed

    def read(self, name: str, limit: int = bounds.FILE_BYTES) -> bytes | None:
        return self._committed[name][: limit + 1] if name in self._committed else super().read(name, limit)

    def names(self, folder: str = "") -> list[str]:
        places = (path.rpartition("/") for path in self._committed)
        return sorted({*super().names(folder), *(name for parent, _, name in places if parent == folder)})

    def stamps(self, folder: str) -> dict[str, tuple[int, ...]]:
        places = ((path.rpartition("/"), data) for path, data in self._committed.items())
        left_out = {
            name: (int(digest(data, 8), 16),) for (parent, _, name), data in places if parent == folder
        }
        return {**left_out, **super().stamps(folder)}

    @cached_property
    def _committed(self) -> dict[str, bytes]:
        from git_alltoone.git.trees import files_at  # Every verb loads this module, and few need that.

        files = files_at(self._repo, "HEAD") if self.left_out else {}
        return {path: files[name] for path in self.left_out if (name := names.memory_name(path)) in files}

    def _skipped(self, *pathspecs: str) -> list[str]:
        return [path for path in skipped_paths(self._repo, *pathspecs) if not self._on_disk.has(path)]
