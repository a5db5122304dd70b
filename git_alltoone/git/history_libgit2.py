"""Git's objects, read in our own process by libgit2."""

from collections.abc import Collection, Iterator

import pygit2
from pygit2.enums import RepositoryOpenFlag, SortMode

from git_alltoone.git.history_objects import Commit, Missing, moment, subject_of
from git_alltoone.git.repo import Repo
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import TypeVar

T = TypeVar("T")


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
            (entry.raw_name or b"").decode(errors="replace") + ("/" if entry.type_str == "tree" else ""): str(
                entry.id
            )
            for entry in (asked if only else tree)
            if entry.type_str != "commit"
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
