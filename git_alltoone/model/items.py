"""What memory is made of."""

import re
from collections.abc import Iterable
from functools import lru_cache

from git_alltoone.model.digest import digest
from git_alltoone.model.quick_typing import NamedTuple

GOAL, TASK, DECISION, QUESTION, FILE, LESSON, LOG = (
    "goal", "task", "decision", "question", "file", "lesson", "log",
)  # fmt: skip

# A file holds one list for each kind, and these beside them.
FOLDED, TICKED, RESOLVED = "folded", "ticked", "resolved"

OPEN, PAUSED = "open", "paused"

# Why an item is in the archive. A folded decision is still in force, and a reopened item is live again.
DONE, DROPPED, REWORDED, REVOKED, SUPERSEDED, REPLACED, REOPENED = (
    "done", "dropped", "reworded", "revoked", "superseded", "replaced", "reopened",
)  # fmt: skip

GOAL_DISPUTE = "[merge] goal? "


class Item(NamedTuple):
    kind: str
    text: str  # A key file's path; a decision's "what"; a lesson's symptom.
    reason: str = ""  # A key file's role; a decision's "why"; a lesson's cause.
    date: str = ""  # As typed.
    status: str = ""  # A question's.
    detail: str = ""  # The Markdown nested under the item, as typed.
    fix: str = ""  # A lesson's.
    topic: str = ""  # A lesson's.

    @property
    def line(self) -> str:
        """The item in one line, for people."""
        return f"{self.text} — {self.reason}" if self.reason and self.kind != LESSON else self.text

    @property
    def key(self) -> str:
        """What makes two items the same: only what every copy of them carries."""
        if self.kind != DECISION:
            return f"{self.kind}:{self.text}"
        # People type any dash between the what and the why, and may have one inside either.
        text, reason = self.text, self.reason
        line = f"{text} — {reason}" if reason else text
        if "-" in line or "–" in line or "—" in text or "—" in reason:
            line = _with_one_dash(line)
        return f"{DECISION}:{line}"

    @property
    def id(self) -> str:
        return digest(self.key.encode(), size=4)


@lru_cache(10_000)
def _with_one_dash(line: str) -> str:
    is_plain = "-" not in line and "–" not in line and line.count("—") == line.count(" — ")
    return line if is_plain else re.sub(r" ?—+ ?| (?:–|--?)(?= ) ", " — ", line)


Items = tuple[Item, ...]


class Closed(NamedTuple):
    """An entry of the archive."""

    item: Item
    state: str
    date: str
    successor: str = ""  # The line of the item that took its place.
    answer: str = ""
    earlier: str = ""  # The answers that this one took the place of.

    @property
    def ended(self) -> bool:
        return self.state not in (FOLDED, REOPENED)


class Header(NamedTuple):
    version: int = 0
    updated: str = ""
    project: str = ""
    chat_ref: str = ""
    source: str = ""


class View(NamedTuple):
    """What one file says. A list that the file has no section for is absent, not empty."""

    header: Header
    lists: dict[str, Items]

    def of(self, name: str) -> Items:
        return self.lists.get(name, ())

    @property
    def goal(self) -> str:
        return next((item.text for item in self.of(GOAL)), "")


def by_key(items: Iterable[Item]) -> dict[str, Item]:
    """The items in order, the first of each."""
    found: dict[str, Item] = {}
    for item in items:
        found.setdefault(item.key, item)
    return found


def of_kind(items: Iterable[Item], kind: str) -> Items:
    return tuple(item for item in items if item.kind == kind)


def goal_list(goal: str) -> Items:
    return (Item(GOAL, goal),) if goal else ()


def is_rival_goal(item: Item) -> bool:
    """The task that shows a goal which another clone set."""
    return item.kind == TASK and item.text.startswith(GOAL_DISPUTE)


def successor(old: Item, line: str) -> Item:
    """The item as a rewording to that line leaves it."""
    if old.kind not in (DECISION, FILE):
        return old._replace(text=line)
    if old.reason and line.endswith(f" — {old.reason}"):
        return old._replace(text=line.removesuffix(f" — {old.reason}"))
    text, _, reason = line.partition(" — ")
    return old._replace(text=text, reason=reason)
