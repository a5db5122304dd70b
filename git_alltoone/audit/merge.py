"""A commit in history that joined two sides, and what the audit can say of it."""

from git_alltoone.model.quick_typing import NamedTuple


class Merge(NamedTuple):
    commit: str
    ours: str
    theirs: str
    base: str = ""  # Given for a commit that a rebase or cherry-pick replayed. Any other finds its own.
    is_guessed: bool = False  # Nothing records that `theirs` was its other side; it only looks so.


WHOLE, DROPPED = "whole", "dropped"
SEEMS_WHOLE = "seems whole"  # It has the lines of both sides.
LACKING = "lacking"  # A shallow or partial clone doesn't have what the merge was made from.
ONE_SIDED, DOUBTFUL, UNSEEN = "one-sided", "doubtful", "unseen"
