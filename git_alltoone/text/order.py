"""Telling the elements that stayed in order from those that moved."""

from bisect import bisect_left
from collections.abc import Iterable

from git_alltoone.model.quick_typing import TypeVar

Position = TypeVar("Position", int, tuple[int, int])


def longest_rising(positions: Iterable[Position]) -> set[Position]:
    tails: list[Position] = []
    before: dict[Position, Position | None] = {}
    for position in positions:
        length = bisect_left(tails, position)
        before[position] = tails[length - 1] if length else None
        tails[length : length + 1] = [position]
    chain = set()
    link = tails[-1] if tails else None
    while link is not None:
        chain.add(link)
        link = before[link]
    return chain
