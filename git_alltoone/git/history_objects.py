"""The little that history needs from git's object store."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta, timezone
from typing import Protocol

from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: str
    time: datetime  # When it was authored, in the author's zone.
    subject: str
    is_cut_off: bool = False  # A shallow clone lacks its parents.


class Missing(Refusal):
    def __init__(self, object_id: str) -> None:
        super().__init__(
            _(
                "this clone lacks part of its history (the object {object_id}) and could not fetch it",
                object_id=object_id[:10],
            ),
            _("try again when the remote can be reached, or run: git fetch --refetch"),
        )


class Objects(Protocol):
    def walk(self, tip: str) -> Iterator[str]: ...

    def commit(self, commit_id: str) -> Commit: ...

    def tree(self, tree_id: str, only: Collection[str] = ()) -> dict[str, str]:
        """The ids of its files and folders. A folder's name ends in a slash."""

    def blob(self, blob_id: str) -> bytes: ...

    def changed_paths(self, old: str, new: str) -> list[str]: ...

    def close(self) -> None: ...


def in_local_zone(time: datetime) -> datetime:
    """So that the times of two clones can be compared. One that the system can't convert stays as it is."""
    try:
        return time.astimezone()
    except (OverflowError, OSError, ValueError):
        return time


def moment(seconds: int, zone_minutes: int) -> datetime:
    """Git stores any number, so one that is no time counts as 1970."""
    try:
        return datetime.fromtimestamp(seconds, timezone(timedelta(minutes=zone_minutes)))
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def subject_of(message: bytes) -> str:
    return message.strip().partition(b"\n")[0].decode(errors="replace").strip()
