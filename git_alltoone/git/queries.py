"""What every briefing asks git. They are spelt once, so that an answer that was asked for ahead is found."""

from git_alltoone.git.repo import Answer, Repo
from git_alltoone.model import names

_STATUS = (
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--ignore-submodules",
)

CONFIG = ("config", "-z", "--get-regexp", r"^(merge\.alltoone\.driver|core\.hookspath|hook\..+\.command)$")
BRANCHES = (
    "for-each-ref",
    "--format=%(refname) %(objectname) %(committerdate:unix) [%(HEAD)] %(symref)",
    "refs/heads",
    "refs/remotes",
)


def status(untracked: str, ignored: bool) -> tuple[str, ...]:
    """The paths go after it."""
    return (*_STATUS, *(["--ignored"] if ignored else []), f"-u{untracked}", "--")


def ask_ahead(repo: Repo) -> list[Answer]:
    """In a large work tree a briefing goes without git's status, and needs only the ignore rules."""
    ignoring = ("check-ignore", "--no-index", "--", *names.MEMORY, names.NOTES, names.CHANGES)
    first = ignoring if repo.is_large else status("all", False)
    return [repo.ask_ahead(*asked) for asked in (first, BRANCHES, CONFIG)]
