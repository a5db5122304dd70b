"""Telling a line that was retyped from one that was cut and another that was added."""

from collections.abc import Callable

from git_alltoone.memory.listing import HOT, Listing
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model.changes import Change
from git_alltoone.model.fields import NO_DETAILS
from git_alltoone.model.items import (
    DECISION,
    FILE,
    LESSON,
    QUESTION,
    REWORDED,
    TASK,
    Item,
    by_key,
    of_kind,
    successor,
)
from git_alltoone.text.likeness import is_alike, shares_a_word, shares_most

_MOST_RETYPED = 200  # Each is compared with every new line.


class Rewordings:
    def __init__(self, recorder: Recorder, listing: Listing, lines: dict[str, Item]) -> None:
        """Of a lesson that was retyped in one file only, it takes the new copy out of `lines`."""
        self._recorder, self._fates, self._memory = recorder, recorder.fates, recorder.memory
        self._listing, self._lines = listing, lines
        self.renamed: dict[str, Item] = {}  # By the words of a line that was retyped: what it said before.

    def record(self, cut: list[Item], new: list[Item]) -> list[Item]:
        """Takes the rewordings out of `new`, and gives what is left of `cut`."""
        shown = by_key(self._memory.hot)
        folded = [x for x in self._memory.lessons if x.key not in shown and self._listing.has(x, HOT)]
        left = []
        for old in (*cut, *folded):
            others = [line for line in of_kind(new, old.kind) if old not in folded or line.key in shown]
            own = fate.keys if (fate := self._fates.meant_by(old)) else ()
            others = [
                line for line in others if set(self._fates.keys_with(line)) <= set(own)
            ]  # No other's words.
            is_alone = len(others) == len(of_kind(cut, old.kind)) == 1 or old.kind == LESSON
            filed = self._recorder.archive_edits.unrecorded(old, self._fates)
            if filed:
                named = successor(old, filed[-1].successor).key if filed[-1].state == REWORDED else ""
                line = by_key(others).get(named)
            else:
                line = self._retyped(old, others, is_alone) if others and len(cut) <= _MOST_RETYPED else None
            if line and fate:
                new.remove(line)
                if old.kind in (TASK, QUESTION) and not (
                    filed or is_alike(old, line) or shares_most(old, line)
                ):
                    self._recorder.guessed += [(old, line)] * (self._fates.details(fate) != NO_DETAILS)
                change = Change(
                    old._replace(reason=old.reason if old.kind == DECISION else line.reason),
                    REWORDED,
                    line.line,
                )
                self._recorder.write(
                    change._replace(date=filed[-1].date if filed else ""), fate, is_filed=bool(filed)
                )
                if old.key in self._lines:  # One copy of a lesson, so the other has its cause and fix.
                    self._lines.pop(line.key)
                else:
                    self.renamed[line.key] = old
            elif old not in folded:
                left.append(old)
        return left

    def _retyped(self, old: Item, others: list[Item], is_alone: bool) -> Item | None:
        """By its entry's new words, by likeness, or by standing where the old line stood."""
        fate = self._fates.meant_by(old)
        entries = {
            entry.item.key for entry in map(self._memory.details.with_key, fate.keys if fate else ()) if entry
        }
        old = fate.item if fate and fate.wording.key == old.key else old
        tests: tuple[Callable[[Item], bool], ...] = (
            lambda line: line.key in entries,
            lambda line: old.text == line.text,
            lambda line: bool(
                old.reason == line.reason != "" and (old.kind == FILE or shares_a_word(old, line))
            ),
            lambda line: is_alike(old, line),
            lambda line: is_alone and shares_most(old, line),
            lambda line: is_alone and old.kind in (TASK, QUESTION) and self._is_in_place(old, line),
        )
        return next((found[0] for test in tests if len(found := list(filter(test, others))) == 1), None)

    def _is_in_place(self, old: Item, line: Item) -> bool:
        """The end of a list is also where a new item goes, so there they must have a word in common."""
        lines, place = (
            list(of_kind((*self._memory.hot, *self._memory.backlog), old.kind)),
            self._listing.position(old),
        )
        at = lines.index(line)
        above, below = (
            [p for p in map(self._listing.position, part) if p is not None]
            for part in (lines[:at], lines[at + 1 :])
        )
        if place is None or any(p > place for p in above) or any(p < place for p in below):
            return False
        is_last = not any(
            self._listing.has(other, HOT) == self._listing.has(old, HOT) for other in lines[at + 1 :]
        )
        return not is_last or shares_a_word(old, line)
