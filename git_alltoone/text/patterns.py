"""Regular expressions from a repository that nobody vouches for. RE2 matches them in linear time."""

from functools import lru_cache

from git_alltoone.locale import _
from git_alltoone.model.quick_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

_LONGEST = 1000  # Characters.
_LARGEST = 5000  # Instructions. The time for each byte of text can grow with their number.


@lru_cache(1000)
def compiled(pattern: str, in_lines: bool = False) -> "Callable[[bytes], object]":
    """A search of UTF-8 text. Raises ValueError with the cause."""
    import re2  # Only guards and wildcards need it.

    if len(pattern) > _LONGEST:
        raise ValueError(_("it is longer than {limit} characters", limit=_LONGEST))
    options = re2.Options()
    options.log_errors, options.never_capture, options.never_nl = False, True, in_lines
    try:
        found = re2.compile(pattern.encode(errors="replace"), options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace").replace("(?m)", "", 1)) from None
    if found.programsize > _LARGEST:
        raise ValueError(_("it repeats too much"))
    search: Callable[[bytes], object] = found.search
    return search


def line_search(pattern: str) -> "Callable[[bytes], object]":
    """Like `compiled`, for what a line must not hold. `^` and `$` are the ends of each line of the text."""
    parts = (part.replace("\\A", "^").replace("\\z", "$") for part in pattern.split("\\\\"))
    search = compiled("(?m)" + "\\\\".join(parts), in_lines=True)
    if search(b"") and search(b"a1") and search(b" "):
        raise ValueError(_("it matches every line"))
    if "\\n" in pattern and _needs_a_line_end(pattern):
        raise ValueError(_("each line is matched alone, so \\n would never match"))
    sides = pattern.split("\\b")
    beside = (letter for at in range(1, len(sides)) for letter in (sides[at - 1][-1:], sides[at][:1]))
    if any(letter.isalpha() and not letter.isascii() for letter in beside):
        raise ValueError(_("\\b knows only Latin letters, so it would never match here; write \\PL"))
    return search


def _needs_a_line_end(pattern: str) -> bool:
    import re  # Few patterns come here.

    signs = re.findall(r"\[\^?]?(?:\\.|[^]\\])*]|\\Q.*?\\E|\\.[?*]?|\|", pattern)
    return "\\n" in signs and "|" not in signs
