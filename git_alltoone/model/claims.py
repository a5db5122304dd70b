"""What an agent knows of the others that work on the project."""

from collections.abc import Iterable

from git_alltoone.locale import _
from git_alltoone.model.items import Item
from git_alltoone.model.quick_typing import NamedTuple

STARTED = "started"
SILENCE = 3600  # Seconds, after which a chat is taken to have ended. No host tells whether one is open.
KEY = "\0"  # Starts a name that is an item's key, and none of its wordings.


class Claim(NamedTuple):
    """Somebody has started a task."""

    texts: tuple[str, ...]  # The task's wordings that the holder knew, the latest first, and its keys.
    who: str  # A chat's name, or else a work tree's.
    branch: str
    at: float  # The last sign of activity.
    is_mine: bool = False
    clone: str = ""  # The id of another clone.
    is_advice: bool = False  # It came in a commit, so two clones may each have one.
    is_left: bool = False  # In this work tree, by a chat that seems to have ended.

    @property
    def holder(self) -> str:
        return _("{who} on {branch}", who=self.who, branch=self.branch) if self.branch else self.who


class Activity(NamedTuple):
    """What another work tree or an unmerged branch has done."""

    did: str  # STARTED, ADDED, or a state that the archive knows.
    item: Item
    texts: tuple[str, ...]  # Its wordings there, the latest first, and its keys.
    remark: str = ""  # An outcome, an answer, a successor, or a claim as details.md spells it.
    date: str = ""
    was_reopened: bool = False  # The item had been closed and opened again before.
    where: str = ""  # The branch, or a work tree's folder.
    at: float = 0  # When the branch last moved.
    is_advice: bool = False  # Of a claim from another clone.
    tags: tuple[str, ...] = ()  # Of the records of a closing.


def is_same_task(names: Iterable[str], others: Iterable[str]) -> bool:
    """By their keys where both have some, since a new task may have an old one's words."""
    one, other = set(names), set(others)
    keys = [{name for name in side if name.startswith(KEY)} for side in (one, other)]
    return bool(keys[0] & keys[1] if all(keys) else one & other)
