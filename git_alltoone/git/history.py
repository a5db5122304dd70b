"""A repository's past: its commits, and the memory files in each.

libgit2 reads it where it can. The git program answers for sha256, reftable and partial clones.
"""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache

import pygit2
from pygit2.enums import RepositoryOpenFlag, SortMode

from git_alltoone.formats.users_own_files import without_foreign
from git_alltoone.git.objects import Commit, GitObjects, Missing, Objects, moment, promisor_remote, subject_of
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import by_name
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TypeVar

T = TypeVar("T")

_AT_THE_TOP = (names.HANDOFF, names.HANDOFF_IN_CAPITALS, "context/")


class History:
    """Whatever the clone lacks and can't fetch raises `history_objects.Missing`."""

    def __init__(self, repo: Repo, objects: Objects) -> None:
        self._objects = objects
        self._prefix, self._steps = repo.prefix, [f"{step}/" for step in repo.prefix.split("/")[:-1]]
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
        paths = self._objects.changed_paths(old, new)
        return [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]

    def _commit(self, commit_id: str) -> Commit:
        commit = self._objects.commit(commit_id)
        return commit._replace(parents=(), is_cut_off=True) if commit_id in self._cut_off else commit

    def _blob_ids(self, commit: str) -> dict[str, str]:
        tree = self.commit(commit).tree
        for step in self._steps:
            if not (tree := self._objects.tree(tree, [step]).get(step, "")):
                return {}
        found = dict(self._objects.tree(tree, _AT_THE_TOP))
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


class Libgit2Objects:
    def __init__(self, repository: pygit2.Repository) -> None:
        self._repository = repository

    def walk(self, tip: str) -> Iterator[str]:
        try:
            for commit in self._repository.walk(tip, SortMode.TOPOLOGICAL | SortMode.TIME):
                yield str(commit.id)
        except (pygit2.GitError, KeyError, OSError) as error:
            message = _("the history can't be read: {error}", error=error)
            raise Refusal(message, _("see why with: git fsck")) from None

    def commit(self, commit_id: str) -> Commit:
        found = self._get(commit_id, pygit2.Commit)
        return Commit(
            commit_id,
            str(found.tree_id),
            tuple(map(str, found.parent_ids)),
            found.author.raw_name.decode(errors="replace"),
            moment(found.author.time, found.author.offset),
            subject_of(found.raw_message),
        )

    def tree(self, tree_id: str, only: Collection[str] = ()) -> dict[str, str]:
        tree = self._get(tree_id, pygit2.Tree)
        asked = [tree[name] for name in (name.rstrip("/") for name in only) if name in tree]
        found = {
            (it.raw_name or b"").decode(errors="replace") + ("/" if it.type_str == "tree" else ""): str(it.id)
            for it in (asked if only else tree)
            if it.type_str != "commit"
        }
        return {name: at for name, at in found.items() if not only or name in only}

    def blob(self, blob_id: str) -> bytes:
        return self._get(blob_id, pygit2.Blob).data

    def changed_paths(self, old: str, new: str) -> list[str]:
        tree = self._get(new, pygit2.Commit).tree
        diff = tree.diff_to_tree(self._get(old, pygit2.Commit).tree) if old else tree.diff_to_tree()
        return sorted({delta.new_file.raw_path.decode(errors="replace") for delta in diff.deltas})

    def close(self) -> None:
        self._repository.free()

    def _get(self, object_id: str, kind: type[T]) -> T:
        try:
            found = self._repository.get(object_id)
        except (pygit2.GitError, OSError):
            found = None
        if not isinstance(found, kind):
            raise Missing(object_id)
        return found


def open_libgit2(repo: Repo) -> Libgit2Objects | None:
    """None for a repository in a format that libgit2 doesn't know."""
    try:
        repository = pygit2.Repository(repo.git_dir, RepositoryOpenFlag.NO_SEARCH)
    except (pygit2.GitError, ValueError, OSError):
        return None
    # As git does. Hashing every version of a growing archive would take longer than all the rest.
    pygit2.settings.enable_strict_hash_verification(False)
    return Libgit2Objects(repository)


def _shallow_commits(repo: Repo) -> set[str]:
    try:
        with open(f"{repo.common_dir}/shallow", encoding="ascii") as file:
            return set(file.read().split())
    except FileNotFoundError:
        return set()
