"""A commit in history that joined two sides."""

from git_alltoone.model.quick_typing import NamedTuple


class Merge(NamedTuple):
    commit: str
    ours: str
    theirs: str
    base: str = ""  # Given for a commit that a rebase or cherry-pick replayed. Any other finds its own.
    is_guessed: bool = False  # Nothing records that `theirs` was its other side; it only looks so.
