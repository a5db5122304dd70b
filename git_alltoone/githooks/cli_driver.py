"""What git calls to merge one file."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.githooks.merge_driver import merge

# Any other failure makes the command line in merge_driver/command fall back on git's own merge.
WROTE_MARKERS = 86


@verb("merge-driver BASE OURS THEIRS PATH [MARKER_SIZE]")
def merge_driver(call: Call) -> int:
    base, ours, theirs, path = map(call.value, ("BASE", "OURS", "THEIRS", "PATH"))
    return 0 if merge(base, ours, theirs, path, call.number("MARKER_SIZE", 7)) else WROTE_MARKERS
