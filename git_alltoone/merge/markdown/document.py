"""The three-way merge of any Markdown memory file that `track` lends the driver to.

Entries merge as a tree (tree.py), are recognised across versions (match.py, moves.py),
laid out (order.py) and merged inside (text.py). Recognising is guesswork, so a result's
lines are counted (tally.py) before it is believed.
"""

import re
from collections import Counter
from collections.abc import Iterator

from git_alltoone.formats.markdown import PARAGRAPH, VERBATIM, line_end, split_lines
from git_alltoone.merge.lists import pick
from git_alltoone.merge.markdown.moves import follow_moves
from git_alltoone.merge.markdown.order import Siblings, Versions
from git_alltoone.merge.markdown.tally import Frame, Tally, lines_of
from git_alltoone.merge.markdown.text import (
    Conflict,
    Piece,
    conflict,
    is_clean,
    merge_block,
    merge_lines,
    merge_whole_lines,
    unnumbered,
)
from git_alltoone.merge.markdown.tree import FRONT_MATTER, Node, read_tree
from git_alltoone.model.quick_typing import NamedTuple

_BOM = "\ufeff"


class Merged(NamedTuple):
    text: str
    clean: bool


def merge_markdown(base: str, ours: str, theirs: str, marker_size: int = 7) -> Merged:
    """A clean result is the same whichever side is ours. Any other has conflict markers in it."""
    if ours in (base, theirs) or theirs == base:
        return Merged(theirs if ours == base else ours, True)
    texts = (base, ours, theirs)
    bom = _BOM if _agreed([text.startswith(_BOM) for text in texts]) else ""
    bodies = [text.removeprefix(_BOM) for text in texts]
    eol = "\r\n" if _agreed([line_end(text if "\n" in text else base) == "\r\n" for text in bodies]) else "\n"
    base, ours, theirs = (_in_whole_lines(text, eol) for text in bodies)
    pieces = _merge(base, ours, theirs, eol)
    text = "".join(_render(piece, marker_size, eol) for piece in pieces)
    ends_in_marker = isinstance(next((piece for piece in reversed(pieces) if piece), ""), Conflict)
    if _agreed([bool(body) and not body.endswith("\n") for body in bodies]) and not ends_in_marker:
        text = re.sub(r"\r?\n\Z", "", text)
    return Merged(bom + text, is_clean(pieces))


def _agreed(flags: list[bool]) -> bool:
    base, ours, theirs = flags
    return theirs if ours == base else ours


def _in_whole_lines(text: str, eol: str) -> str:
    """One side's change of line ends is made in all three, or it would clash with every edit."""
    if line_end(text) != eol:
        text = re.sub(r"\r?\n", eol, text)
    return text + eol if text and not text.endswith("\n") else text


def _render(piece: Piece, size: int, eol: str) -> str:
    if isinstance(piece, str):
        return piece
    return f"{'<' * size} ours{eol}{piece.ours}{'=' * size}{eol}{piece.theirs}{'>' * size} theirs{eol}"


def _merge(base: str, ours: str, theirs: str, eol: str) -> list[Piece]:
    if ours in (base, theirs) or theirs == base:
        return [theirs if ours == base else ours]
    conflicted, tally = [], Tally(base, ours, theirs)
    for pieces in _attempts(base, ours, theirs, eol):
        if tally.agrees_with(pieces):
            if is_clean(pieces):
                return pieces
            conflicted.append(pieces)
    return min(conflicted, key=_disputed_size, default=conflict(split_lines(ours), split_lines(theirs)))


def _attempts(base: str, ours: str, theirs: str, eol: str) -> Iterator[list[Piece]]:
    """Ways to merge, the most cautious first."""
    yield _TreeMerge(base, ours, theirs, eol, lenient=False).pieces()
    # Lines do better where one side changed the structure itself, say by splitting a paragraph.
    yield merge_lines(base, ours, theirs)
    yield _TreeMerge(base, ours, theirs, eol, lenient=True).pieces()
    yield merge_whole_lines(base, ours, theirs)


def _disputed_size(pieces: list[Piece]) -> int:
    return sum(len(piece.ours + piece.theirs) for piece in pieces if isinstance(piece, Conflict))


class _TreeMerge:
    """A lenient merge reads plain lines apart from bullets, and keeps an addition to a removed entry."""

    def __init__(self, base: str, ours: str, theirs: str, eol: str, lenient: bool) -> None:
        trees = (read_tree(text, apart=lenient) for text in (base, ours, theirs))
        roots, self._tails = zip(*trees, strict=True)
        self._lenient = lenient
        old, one, other = (Counter(lines_of(text)) for text in (base, ours, theirs))
        self._gone_from_ours, self._gone_from_theirs = set(old - one), set(old - other)
        self._new_lines = set((one | other) - old)
        self._moves = follow_moves(*roots)
        self._root = Versions(roots[0], self._moves.ours, self._moves.theirs)
        self._new_file = not base.strip()
        self._eol = eol
        self._waiting_footers = set(self._moves.footers)

    def pieces(self) -> list[Piece]:
        base, ours, theirs = self._tails
        tail: str = pick(base, ours, theirs, max)
        return [*self._children(self._root), tail]

    def _children(self, parent: Versions) -> list[Piece]:
        siblings = Siblings(parent)
        pieces: list[Piece] = []
        previous = None
        for entry in siblings.in_order(self._new_file):
            if merged := self._entry(entry):
                pieces += [siblings.gap(previous, entry, self._eol), *merged]
                previous = entry
        return pieces

    def _entry(self, entry: Versions) -> list[Piece]:
        base, ours, theirs = entry
        if ours and theirs:
            return self._in_both(base, ours, theirs)
        node = entry.sides()[0]
        one_sided = Conflict(node.text, "") if ours else Conflict("", node.text)
        if base:
            return [] if _adds_nothing(base, node) else self._additions(base, entry) or [one_sided]
        if node.key in self._moves.disputed:
            return [one_sided]
        if node.key in self._waiting_footers:
            self._waiting_footers.remove(node.key)  # The later of its two copies is the one at the foot.
            return []
        return [node.head, *self._children(entry)] if node.children else [node.head]

    def _additions(self, base: Node, entry: Versions) -> list[Piece]:
        """Of an entry that one side removed: the other's new lines, with those that say where they belong."""
        node = entry.sides()[0]
        old, lines = set(split_lines(unnumbered(base.head))), split_lines(node.head)
        gone = self._gone_from_theirs if entry.ours else self._gone_from_ours
        if (
            not self._lenient
            or not old <= set(map(unnumbered, lines))
            or not gone >= set(lines_of(base.head))
        ):
            return []
        children = self._children(entry)
        if not is_clean(children) or self._new_lines.isdisjoint(lines_of(node.text)):
            return []
        frame = _frame(node, lines, bool(children))
        head = [line for line in lines if unnumbered(line) not in old or line in frame]
        return [*(Frame(line) if unnumbered(line) in old else line for line in head), *children]

    def _in_both(self, base: Node | None, ours: Node, theirs: Node) -> list[Piece]:
        if ours.text == theirs.text:
            return [ours.text]
        if base:
            head = merge_block(base.head, ours.head, theirs.head)
        elif ours.kind == FRONT_MATTER and ours.head != theirs.head:
            head = conflict(split_lines(ours.head), split_lines(theirs.head))
        else:
            head = [min(ours.head, theirs.head)]  # They differ at most in a list number.
        if not ours.children and not theirs.children:
            return head
        return head + self._children(Versions(base, ours, theirs))


def _frame(node: Node, lines: list[str], has_children: bool) -> list[str]:
    """The lines of an entry's head without which a new line in it would read as a part of something else."""
    if node.kind in (VERBATIM, FRONT_MATTER):
        return [lines[0], lines[-1]]
    if node.kind == PARAGRAPH:
        return lines[-1:] if has_children else []
    return lines


def _adds_nothing(base: Node, changed: Node) -> bool:
    """Whether removing the whole entry also does all that the other side did to it."""
    old, new = (Counter(map(str.strip, split_lines(unnumbered(node.text)))) for node in (base, changed))
    return not any(new - old)
