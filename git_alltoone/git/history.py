"""A repository's past: its commits, and the memory files in each.

libgit2 reads it where it can. The git program answers for sha256, reftable and partial clones.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache

from git_alltoone.formats.users_own_files import without_foreign
from git_alltoone.git.history_git import GitObjects, promisor_remote
from git_alltoone.git.history_libgit2 import open_libgit2
from git_alltoone.git.history_objects import Commit, Objects
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import by_name
from git_alltoone.model import names

_AT_THE_TOP = (names.HANDOFF, names.HANDOFF_IN_CAPITALS, "context/")


class History:
    """Whatever the clone lacks and can't fetch raises `history_objects.Missing`."""

    def __init__(self, repo: Repo, objects: Objects) -> None:
        self._objects = objects
        self._cut_off = _shallow_commits(repo)
        # A walk asks for each thing twice: as a commit's parent, and then as itself.
        self.commit = lru_cache(256)(self._commit)
        self.blob_ids = lru_cache(256)(self._blob_ids)
        self._folder = lru_cache(64)(objects.tree)
        self._blob = lru_cache(32)(objects.blob)
        self._change = lru_cache(10_000)(objects.blob)  # They are small, and many commits hold each.

    def walk(self, tip: str) -> Iterator[Commit]:
        """Newest first, and never a parent before its child."""
        return map(self.commit, self._objects.walk(tip))

    def files(self, commit: str) -> dict[str, bytes]:
        """The memory files, by name."""
        blobs = self.blob_ids(commit).items()
        return without_foreign(
            {name: (self._change if names.is_change(name) else self._blob)(at) for name, at in blobs}
        )

    def blob(self, blob_id: str) -> bytes:
        return self._blob(blob_id)

    def changes_memory(self, commit: Commit) -> bool:
        """A merge does only if its memory is no parent's."""
        own = self.blob_ids(commit.id)
        return all(own != self.blob_ids(at) for at in commit.parents) if commit.parents else bool(own)

    def changed_paths(self, old: str, new: str) -> list[str]:
        """Every file that differs between two commits. An empty `old` is before the first commit."""
        return self._objects.changed_paths(old, new)

    def _commit(self, commit_id: str) -> Commit:
        commit = self._objects.commit(commit_id)
        return commit._replace(parents=(), is_cut_off=True) if commit_id in self._cut_off else commit

    def _blob_ids(self, commit: str) -> dict[str, str]:
        found = dict(self._objects.tree(self.commit(commit).tree, _AT_THE_TOP))
        for folder in ("context/", f"{names.NOTES}/", f"{names.CHANGES}/"):
            if folder in found:
                found |= {folder + name: at for name, at in self._folder(found[folder]).items()}
        return by_name(found)


@contextmanager
def open_history(repo: Repo) -> Iterator[History]:
    remote = promisor_remote(repo)
    objects = (None if remote else open_libgit2(repo)) or GitObjects(repo, remote)
    with closing(objects):
        yield History(repo, objects)


def _shallow_commits(repo: Repo) -> set[str]:
    try:
        with open(f"{repo.common_dir}/shallow", encoding="ascii") as file:
            return set(file.read().split())
    except FileNotFoundError:
        return set()
