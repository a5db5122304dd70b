"""Conflict markers: git's, and those of jj."""

import re

from git_alltoone.formats.markdown import split_lines
from git_alltoone.model.errors import Unreadable

_OUTER = r"(?:<{7,}|>{7,})(?: |\r?$)"
# Without the outer lines, jj's inner ones are told from a ruled line by their titles.
_INNER = (
    r"(?:%{7,}|\+{7,}|-{7,}|\\{7,}) +"
    r"(?:diff from:|to: |Changes from |Contents of (?:side|base)|side #|[k-z]{8,} [0-9a-f]{8})"
)
_SIGNS = ("<<<<<<<", ">>>>>>>", "%%%%%%%", "+++++++")


def first_marker(text: str) -> int:
    """The number of the first line that is a marker, or 0."""
    if not any(sign[0] in text and sign in text for sign in _SIGNS):  # One character is quicker to rule out.
        return 0
    match = re.search(rf"^\ufeff?(?:{_OUTER}|{_INNER})", text, re.MULTILINE)
    return text.count("\n", 0, match.start()) + 1 if match else 0


def versions(name: str, text: str) -> list[str]:
    """The whole file as a side has it, and then as each base and the side to merge over that base do."""
    from git_alltoone.formats.jj_markers import jj_versions  # Every verb loads this module.

    if not (found := jj_versions(text)):
        base, ours, theirs = _split_sides(text)
        found = [ours, base if "\n|||||||" in text else "", theirs]
        if shows_bases(text) or re.search(f"^{_INNER}", text, re.MULTILINE):
            cause = f"line {first_marker(text)} starts a conflict of jj's that is no longer whole"
            raise Unreadable(name, cause, "conflict-markers", f"correct {name} by hand")
    return found


def shows_bases(text: str) -> bool:
    """Whether the markers are jj's, which leave nothing to be looked up in history."""
    return bool(re.search(r"^\ufeff?<{7,}.*\n[%+]{7,}(?: |\r?$)", text, re.MULTILINE))


def _split_sides(text: str) -> tuple[str, str, str]:
    """The file as the base, our side and their side would have it.

    Where a conflict doesn't show the base, that stretch of the base is empty. Conflicts may nest.
    """
    sides: tuple[list[str], list[str], list[str]] = ([], [], [])
    within: list[int] = []
    sizes: list[int] = []  # A row of `=` of another length underlines a heading.
    for line in split_lines(text):
        marker = re.match(r"\ufeff?(?:(<{7,}|\|{7,}|>{7,})(?: |\r?$)|(={7,})\r?$)", line)
        row = (marker[1] or marker[2]) if marker else ""
        sign = row[:1]
        if sign == "<":
            within.append(1)
            sizes.append(len(row))
        elif sign == ">":
            del within[-1:], sizes[-1:]
        elif within and len(row) == sizes[-1] and within[-1] != 2:
            within[-1] = 0 if sign == "|" else 2
        elif len(within) > 1:
            sides[within[0]].append(line)
        else:
            for side in within or (0, 1, 2):
                sides[side].append(line)
    return "".join(sides[0]), "".join(sides[1]), "".join(sides[2])
