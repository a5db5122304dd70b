"""How the work tree's memory stands towards the index and HEAD."""

from collections.abc import Callable, Iterable

from git_alltoone.git import queries
from git_alltoone.git.repo import Repo, records
from git_alltoone.model.quick_typing import NamedTuple

_FIELDS = {"1": 8, "u": 10, "?": 1}


class Status(NamedTuple):
    head: str  # Empty before the first commit.
    changes: dict[str, str]  # Git's two letters for each path, "??" if untracked, "UU" for any conflict.
    ignored: tuple[str, ...] = ()  # Only if asked for.

    def having(self, letters: str) -> list[str]:
        return [path for path, state in self.changes.items() if state == letters]


def ask_status(
    repo: Repo, paths: Iterable[str], untracked: str = "all", ignored: bool = False
) -> Callable[[], Status | None]:
    """None where git won't open the repository."""
    answer = repo.ask(*queries.status(untracked, ignored), *paths)

    def status() -> Status | None:
        if (output := answer()) is None:
            return None
        head, changes = "", {}
        for record in records(output):
            if record.startswith("# branch.oid ") and not record.endswith(")"):
                head = record.split()[2]
            elif record[0] in _FIELDS:
                fields = record.split(" ", _FIELDS[record[0]])
                changes[fields[-1]] = {"u": "UU", "?": "??"}.get(record[0]) or fields[1]
        return Status(head, changes, tuple(r[2:] for r in records(output) if r[0] == "!"))

    return status


def read_status(repo: Repo, paths: Iterable[str], untracked: str = "all") -> Status:
    if (status := ask_status(repo, paths, untracked)()) is None:
        repo.must("status", "--short")  # Fails likewise, and says why.
    return status or Status("", {})
