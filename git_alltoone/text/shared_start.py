"""How far some versions of a file are the same. A file that only grows has all its news after that."""

from collections.abc import Sequence


def shared_start(versions: Sequence[str] | Sequence[bytes]) -> int:
    """The length of what they all start with."""
    start, end = 0, min(map(len, versions))
    while start < end:
        middle = (start + end + 1) // 2
        if all(other[start:middle] == versions[0][start:middle] for other in versions[1:]):
            start = middle
        else:
            end = middle - 1
    return start
