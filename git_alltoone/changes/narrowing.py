"""Two versions of a long list, without the bullets that they share, so that only the rest is parsed."""

import re
from collections.abc import Callable

_HIDERS = (b"```", b"~~~", b"<!--")  # A fence or a comment changes the meaning of the bullets in it.
_FRAME = re.compile(rb"(?m)^ {0,3}(?:#|==|--)|```|~~~|<!--|-->")
_BULLET = re.compile(rb"(?<=\n)(?=[-*+] )")


def narrowed(old: bytes, new: bytes, with_headings: bool = True) -> tuple[bytes, bytes]:
    """Without headings it is quicker, for a file in which a bullet means the same anywhere."""
    if old == new:
        return b"", b""
    view, head = memoryview(old), b""
    shared = _longest(len(old), lambda at, end: new.startswith(view[at:end], at))
    start = old.rfind(b"\n- ", 0, shared) + 1
    if with_headings:
        head = old[:start]
        if _has_hiders(head):
            return _without_shared(old, new)
        head = _headings(head)
    old, new = old[start:], new[start:]
    view = memoryview(old)
    shared = _longest(len(old), lambda at, end: new.endswith(view[-end : -at or None], 0, len(new) - at))
    if (end := old.find(b"\n- ", len(old) - shared) + 1) > 0:
        middles = old[:end], new[: len(new) - (len(old) - end)]
        old, new = (old, new) if any(map(_has_hiders, middles)) else middles
    return _without_shared(head + old, head + new)


def _without_shared(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    one, other = _BULLET.split(old), _BULLET.split(new)
    shared = {block for block in set(one).intersection(other) if not _FRAME.search(block)}
    return b"".join(b for b in one if b not in shared), b"".join(b for b in other if b not in shared)


def _longest(most: int, matches: Callable[[int, int], bool]) -> int:
    """How many bytes match, to within a few, given a test of the stretch between two counts."""
    at, step = 0, 1 << 16
    while step > 16:
        if at + step <= most and matches(at, at + step):
            at += step
        else:
            step //= 2
    return at


def _has_hiders(data: bytes) -> bool:
    return any(mark[:1] in data and mark in data for mark in _HIDERS)


def _headings(data: bytes) -> bytes:
    """All above the first bullet, and then only the headings. Underlined ones are left where they are."""
    if b"\n==" in data or b"\n--" in data:
        return data
    first = data.find(b"\n- ") + 1 or len(data)
    return data[:first] + b"".join(line[1:] + b"\n" for line in re.findall(rb"\n#.*", data[first:]))
