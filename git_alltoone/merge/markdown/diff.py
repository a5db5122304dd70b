"""Lines up two sequences in near-linear time, which difflib can't promise on repeated lines."""

from collections import Counter
from collections.abc import Sequence

from git_alltoone.text.order import longest_rising

Pairs = list[tuple[int, int]]

# Each bounds the passes over the input. Past them a stretch counts as replaced, which is coarse but true.
_MAX_DEPTH = 8
_MAX_EDITS = 64


def align(old: Sequence[str], new: Sequence[str], depth: int = 0) -> Pairs:
    """Rising pairs of indexes of equal elements, anchored on those that occur once (patience diff)."""
    start = common_start(old, new)
    end = common_start(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - end, len(new) - end
    middle = _align_middle(old[start:old_end], new[start:new_end], depth)
    return [
        *((i, i) for i in range(start)),
        *((start + i, start + j) for i, j in middle),
        *((old_end + i, new_end + i) for i in range(end)),
    ]


def stretches(pairs: Pairs, old_size: int, new_size: int) -> list[tuple[range, range]]:
    """The indexes between the pairs: what was taken out, and what was put in its place."""
    found = []
    old_at = new_at = 0
    for i, j in [*pairs, (old_size, new_size)]:
        if i > old_at or j > new_at:
            found.append((range(old_at, i), range(new_at, j)))
        old_at, new_at = i + 1, j + 1
    return found


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _align_middle(old: Sequence[str], new: Sequence[str], depth: int) -> Pairs:
    if set(old).isdisjoint(new):
        return []
    anchors = _rising(_unique_pairs(old, new)) if depth < _MAX_DEPTH else []
    if not anchors:
        return _fewest_edits(old, new)
    pairs = list(anchors)
    for out, put in stretches(anchors, len(old), len(new)):
        if out and put:
            inner = align(old[out.start : out.stop], new[put.start : put.stop], depth + 1)
            pairs += [(out.start + i, put.start + j) for i, j in inner]
    return sorted(pairs)


def _unique_pairs(old: Sequence[str], new: Sequence[str]) -> Pairs:
    old_count, new_count = Counter(old), Counter(new)
    # A space that happens to occur once says nothing about where the words around it went.
    place = {key: j for j, key in enumerate(new) if new_count[key] == 1 and key.strip()}
    return [(i, place[key]) for i, key in enumerate(old) if old_count[key] == 1 and key in place]


def _rising(pairs: Pairs) -> Pairs:
    in_order = longest_rising(j for _, j in pairs)
    return [(i, j) for i, j in pairs if j in in_order]


def _fewest_edits(old: Sequence[str], new: Sequence[str]) -> Pairs:
    """Myers' search. A path is its reach in `old`, where its last run of matches began, and its past."""
    rounds: list[dict[int, tuple[int, int, int]]] = [{1: (0, 0, 0)}]
    for edits in range(_MAX_EDITS):
        last, paths = rounds[-1], {}
        for diagonal in range(-edits, edits + 1, 2):
            inserts = diagonal == -edits or (
                diagonal != edits and last[diagonal - 1][0] < last[diagonal + 1][0]
            )
            source = diagonal + 1 if inserts else diagonal - 1
            i = start = last[source][0] + (not inserts)
            while i < len(old) and i - diagonal < len(new) and old[i] == new[i - diagonal]:
                i += 1
            paths[diagonal] = (i, start, source)
            if i >= len(old) and i - diagonal >= len(new):
                return _trace([*rounds[1:], paths], diagonal)
        rounds.append(paths)
    return []


def _trace(rounds: list[dict[int, tuple[int, int, int]]], diagonal: int) -> Pairs:
    pairs: Pairs = []
    for paths in reversed(rounds):
        reach, start, source = paths[diagonal]
        pairs += [(i, i - diagonal) for i in reversed(range(start, reach))]
        diagonal = source
    return pairs[::-1]
