"""What every briefing asks git. They are spelt once, so that an answer that was asked for ahead is found."""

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
