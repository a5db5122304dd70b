"""Recent commits with the files that each changed: those of a branch, and those that stand beside it."""

import re
from collections.abc import Sequence

from git_alltoone.git.repo import Repo
from git_alltoone.model.quick_typing import NamedTuple

_MOST = 300
_LOG = ("log", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-show-signature", "--no-relative")
_FORMAT = "--format=%x01%H%n%P%n%ct%n%ae %at%n%s%n%b"


class Commit(NamedTuple):
    id: str
    parents: list[str]
    committed: int  # In seconds since 1970.
    authorship: str  # Its author and author's time, which a cherry-pick keeps.
    subject: str
    body: str
    changes: dict[str, tuple[str, str]]  # Each path's content id before and after. A merge has none.


def read_commits(repo: Repo, ids: Sequence[str]) -> list[Commit]:
    """Passes over the ids that this clone lacks."""
    return _log(repo, "--no-walk=unsorted", "--ignore-missing", *ids) if ids else []


def commits_beside(repo: Repo, tip: str, visited: Sequence[str], since: int) -> list[Commit]:
    """What the branches and the `visited` commits have and `tip` lacks. Children come before parents."""
    limits = ("--date-order", f"--max-count={_MOST}", f"--max-age={max(since, 0)}", "--ignore-missing")
    return _log(repo, *limits, "--branches", "--remotes", *visited, f"^{tip}")


def visits(repo: Repo) -> dict[str, str]:
    """The commits that HEAD was lately on, each with the step that first led there: `commit (amend)`."""
    entries = repo.text("reflog", "show", "--no-show-signature", f"-{_MOST}", "--format=%H %gs", "HEAD", "--")
    return dict(re.findall(r"(?m)^(\w+) ([^:\n]*)", entries))


def _log(repo: Repo, *args: str) -> list[Commit]:
    text = (repo.ask(*_LOG, _FORMAT, *args, "--")() or b"").decode(errors="replace")
    commits = []
    # A message can't hold a null, so nothing in one can pass for the start of a commit.
    for entry in f"\0{text}".split("\0\x01")[1:]:
        head, *raw = entry.split("\0")
        if found := re.fullmatch(r"(\w+)\n(.*)\n(\d+)\n(.*)\n(.*)\n((?s:.*))", head):
            fields = {path: line.split() for line, path in zip(raw[::2], raw[1::2], strict=False)}
            changes = {path: (each[2], each[3]) for path, each in fields.items() if len(each) == 5}
            commits.append(
                Commit(found[1], found[2].split(), int(found[3]), found[4], found[5], found[6], changes)
            )
    return commits
