"""Lays out the merged entries under one parent: their order, and the blank lines between them."""

from git_alltoone.formats.markdown import BULLET, ROW, VERBATIM
from git_alltoone.merge.lists import merge_keys, pick
from git_alltoone.merge.markdown.match import Links, match_additions, match_both
from git_alltoone.merge.markdown.tree import FRONT_MATTER, Node
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.dates import day_in


class Versions(NamedTuple):
    """One entry as each of the three files has it."""

    base: Node | None
    ours: Node | None
    theirs: Node | None

    def sides(self) -> list[Node]:
        return [node for node in (self.ours, self.theirs) if node]


class Siblings:
    """The children of one parent, in all three files."""

    def __init__(self, parent: Versions) -> None:
        self._base, self._ours, self._theirs = lists = [node.children if node else [] for node in parent]
        self._before: dict[Node, Node | None] = {}
        self._after: dict[Node, Node | None] = {}
        for nodes in lists:
            self._before.update(zip(nodes, [None, *nodes], strict=False))
            self._after.update(zip(nodes, [*nodes[1:], None], strict=False))

    def in_order(self, new_file: bool) -> list[Versions]:
        """Every entry that either side has."""
        mine, other = match_both(self._base, self._ours, self._theirs)
        old = [Versions(node, mine.get(node), other.get(node)) for node in self._base]
        entries = {f"old {index:09}": entry for index, entry in enumerate(old)}
        new = sorted(self._additions(mine, other, new_file), key=_text, reverse=self._newest_first())
        entries |= {f"new {self._rank(entry)} {index:09}": entry for index, entry in enumerate(new)}
        name = {node: key for key, entry in entries.items() for node in entry if node}
        base, ours, theirs = (
            [name[node] for node in nodes] for nodes in (self._base, self._ours, self._theirs)
        )
        merged = [entries[key] for key in merge_keys(base, ours, theirs, keep=ours + theirs)]
        # Text after a heading would become part of it, so blocks go first, then the deeper headings.
        return sorted(merged, key=lambda entry: (entry.sides()[0].kind != FRONT_MATTER, -_level(entry)))

    def gap(self, previous: Versions | None, entry: Versions, eol: str) -> str:
        """What the files put between entries of these two kinds, at this spot."""
        kind = entry.sides()[0].kind
        previous_kind = previous.sides()[0].kind if previous else None
        gaps = [node.gap for node in entry.sides() if _kind(self._before[node]) == previous_kind]
        if entry.base and _kind(self._before[entry.base]) == previous_kind:
            gaps = [gap for gap in gaps if gap != entry.base.gap] or [entry.base.gap]
        were_neighbours = previous and any(self._before[node] in previous.sides() for node in entry.sides())
        if previous and not were_neighbours and not (entry.base and gaps):
            followers = (self._after[node] for node in previous.sides())
            gaps += [node.gap for node in followers if node and node.kind == kind]
        if gaps:
            return max(gaps, key=_size)
        if previous is None:
            firsts = [nodes[0] for nodes in (self._ours, self._theirs) if nodes]
            return max((node.gap for node in firsts), key=_size)
        if kind == previous_kind and kind in (BULLET, ROW):
            return ""
        return max(eol, *(node.gap for node in entry.sides()), key=_size)

    def _additions(self, mine: Links, other: Links, new_file: bool) -> list[Versions]:
        ours, theirs = self._spots(self._ours, mine), self._spots(self._theirs, other)
        same = match_additions(ours, theirs, new_file)
        shared = set(same.values())
        return [
            *(Versions(None, node, same.get(node)) for node in ours),
            *(Versions(None, None, node) for node in theirs if node not in shared),
        ]

    def _spots(self, side: list[Node], links: Links) -> dict[Node, str]:
        """The side's additions. Code, and text the base already repeats, is the same only at one spot."""
        origin = {new: old for old, new in links.items()}
        known = {node.key for node in self._base}
        spots = {}
        after = 0
        for node in side:
            if node in origin:
                after = id(origin[node])
            else:
                spots[node] = f"{after}\0" if node.kind == VERBATIM or node.key in known else ""
        return spots

    def _rank(self, entry: Versions) -> int:
        """Among additions at one spot, list items stay next to the list that they extend."""
        nodes = [node for node in entry.sides() if node.kind in (BULLET, ROW)]
        if any(_kind(self._before[node]) == node.kind for node in nodes):
            return 0
        return 2 if nodes else 1

    def _newest_first(self) -> bool:
        dates = [day for node in self._base if (day := day_in(node.head[:40]))]
        return bool(dates) and dates[0] > dates[-1]


def _text(entry: Versions) -> list[str]:
    return sorted(node.text for node in entry.sides())


def _level(entry: Versions) -> int:
    levels = [node.level for node in entry.sides()]
    return pick(entry.base.level if entry.base else 0, levels[0], levels[-1], max)


def _kind(node: Node | None) -> str | None:
    return node.kind if node else None


def _size(gap: str) -> tuple[int, str]:
    return len(gap), gap
