"""Counts each line in the three files and in a merge of them, to see that none was dropped or repeated.

A line belongs in the result as often as the base has it, plus what each side added, less what each removed.
A change that both sides made counts once, which leaves a range where it is not certain that they did.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from git_alltoone.merge.markdown.text import Blend, Conflict, Piece, unnumbered, words
from git_alltoone.merge.markdown.tree import LOG_ENTRY, SECTION, read_tree


class Frame(str):
    """Text that one side removed, and that stays because the other side added something under it."""


class Tally:
    def __init__(self, base: str, ours: str, theirs: str) -> None:
        self._texts = (base, ours, theirs)
        self._lines = [lines_of(text) for text in self._texts]

    def agrees_with(self, pieces: list[Piece]) -> bool:
        """A line between markers is not lost, and not repeated either: the user has yet to choose."""
        blends = [piece for piece in pieces if isinstance(piece, Blend)]
        base, ours, theirs = (
            Counter(lines) - _counted(blend.sources[index] for blend in blends)
            for index, lines in enumerate(self._lines)
        )
        settled = _counted(p for p in pieces if isinstance(p, str) and not isinstance(p, Blend | Frame))
        disputed = _counted(side for piece in pieces if isinstance(piece, Conflict) for side in piece)
        frames = _counted(piece for piece in pieces if isinstance(piece, Frame))
        expected, overdrawn = (ours + theirs) - base, base - (ours + theirs)
        missing, surplus = expected - settled - disputed, settled - expected
        return not (
            frames - ((base - ours) | (base - theirs))
            or (missing and missing - self._added_by_both)
            or (surplus and surplus - (self._removed_by_both - overdrawn))
        )

    @cached_property
    def _added_by_both(self) -> Counter[str]:
        """New words say the same wherever they stand. Any other line is the same only at one spot."""
        base, ours, theirs = map(Counter, self._lines)
        gained = (ours - base) & (theirs - base)
        worded = Counter({line: times for line, times in gained.items() if line not in base and words(line)})
        old, one, other = map(_pairs, self._lines)
        heads = (ours.keys() & theirs.keys()) - base.keys()
        in_entries = _under(heads, self._texts[1]) & _under(heads, self._texts[2])
        for side in (ours, theirs):
            in_entries &= side - (base - _under(base.keys() - side.keys(), self._texts[0]))
        return worded | in_entries | (gained & _lines_in((one - old) & (other - old)))

    @cached_property
    def _removed_by_both(self) -> Counter[str]:
        """With the lines of an entry that both removed, which a new entry of that form rightly has again."""
        base, ours, theirs = map(Counter, self._lines)
        lost = (base - ours) & (base - theirs)
        old, one, other = map(_pairs, self._lines)
        in_entries = _under(base.keys() - ours.keys() - theirs.keys(), self._texts[0])
        for side, text in ((ours, self._texts[1]), (theirs, self._texts[2])):
            in_entries &= base - (side - _under(side.keys() - base.keys(), text))
        return in_entries | (lost & _lines_in((old - one) & (old - other)))


def lines_of(text: str) -> list[str]:
    """Without blank lines and list numbers, which a merge lays out anew."""
    return [line for line in map(str.rstrip, unnumbered(text).split("\n")) if line]


def _counted(texts: Iterable[str]) -> Counter[str]:
    return Counter(lines_of("".join(texts)))


def _pairs(lines: list[str]) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["", *lines, ""]))


def _lines_in(pairs: Counter[tuple[str, str]]) -> Counter[str]:
    return Counter(above for above, _ in pairs.elements()) | Counter(below for _, below in pairs.elements())


def _under(heads: set[str], text: str) -> Counter[str]:
    """The lines of the entries that open with one of these, and the rule above one that has a title."""
    found, waiting = [], list(read_tree(text)[0].children)
    while waiting:
        node = waiting.pop()
        if heads.isdisjoint(lines_of(node.head)[:1]):
            waiting += node.children
        else:
            found.append(node.gap * (node.kind in (SECTION, LOG_ENTRY)) + node.text)
    return _counted(found)
