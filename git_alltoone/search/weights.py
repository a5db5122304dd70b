"""What a memory weighs whatever the query. Each weight is small, so that relevance comes first. Pure."""

from math import log2
from typing import NamedTuple

from git_alltoone.search.documents import Document

_IMPORTANCE = {
    **dict.fromkeys(("convention", "preference", "decision", "lesson", "self"), 1.15),
    **dict.fromkeys(("feeling", "quote"), 1.1),
    **dict.fromkeys(("event", "task", "question"), 1.03),
    "guide": 0.8,
}
# These hold until someone takes them back, however long ago they were said.
_NEVER_SINK = ("convention", "preference", "lesson", "self")
_PER_MOOD = 0.02
_FLOOR = 0.9
_FADED = 1 / 16
_SUNK = 0.6
_CLOSED = {"superseded": 0.5, "revoked": 0.5}
_OTHERWISE_CLOSED = 0.8
_DAY = 86_400


class Mark(NamedTuple):
    """What this machine has done with a memory."""

    time: float = 0  # Recall has made it as fresh as one written then.
    is_sunk: bool = False


class Clock(NamedTuple):
    now: float
    half_life_days: float

    def freshness(self, time: float) -> float:
        """From 1 towards 0. What has no date counts as one half-life old."""
        return float(0.5 ** (max(self.now - time, 0) / _DAY / self.half_life_days)) if time else 0.5

    def freshened(self, time: float) -> float:
        """The time of something halfway back to fresh, so that one recall doesn't make it new."""
        return self.now + log2((1 + self.freshness(time)) / 2) * self.half_life_days * _DAY


def weigh(document: Document, time: float, mark: Mark, clock: Clock) -> dict[str, float]:
    factors = {
        "kind": _IMPORTANCE.get(document.kind, 1.0),
        "mood": 1 + _PER_MOOD * abs(document.mood),
        "age": _FLOOR + (1 - _FLOOR) * clock.freshness(max(time, mark.time)),
    }
    if document.status:
        factors[document.status] = _CLOSED.get(document.status, _OTHERWISE_CLOSED)
    if mark.is_sunk:
        factors["sunk"] = _SUNK
    return factors


def has_faded(document: Document, time: float, mark: Mark, clock: Clock) -> bool:
    """After four half-lives, and a little later where the mood was strong."""
    strength = clock.freshness(max(time, mark.time)) * (1 + abs(document.mood))
    return document.is_note and document.kind not in _NEVER_SINK and strength < _FADED
