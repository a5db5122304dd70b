"""Conflict markers: git's, and those of jj."""

import re

from git_alltoone.formats.markdown import split_lines
from git_alltoone.locale import _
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
    # Every verb loads this module.

    if not (found := jj_versions(text)):
        base, ours, theirs = _split_sides(text)
        found = [ours, base if "\n|||||||" in text else "", theirs]
        if shows_bases(text) or re.search(f"^{_INNER}", text, re.MULTILINE):
            cause = _(
                "line {line} starts a conflict of jj's that is no longer whole", line=first_marker(text)
            )
            raise Unreadable(name, cause, "conflict-markers", _("correct {name} by hand", name=name))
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


_ROW = re.compile(r"\ufeff?(<{7,}|>{7,}|%{7,}|\\{7,}|\+{7,}|-{7,})(?: |\r?$)")


def jj_versions(text: str) -> list[str]:
    """The whole file as a side has it, then as each base and the next side do. Empty if jj didn't mark it."""
    if "+++++++" not in text:
        return []
    lines, parts, at = split_lines(text), [], 0
    while at < len(lines):
        if not (row := _row(lines[at])).startswith("<"):
            parts.append([lines[at]])
            at += 1
            continue
        end = next((n for n in range(at, len(lines)) if _row(lines[n]) == ">" * len(row)), 0)
        if not (terms := _terms(lines[at + 1 : end], len(row)) if end else []):
            return []
        parts.append(terms)
        at = end + 1
    counts = {len(part) for part in parts} - {1}
    if len(counts) != 1:
        return []
    return ["".join(part[n if part[1:] else 0] for part in parts) for n in range(counts.pop())]


def _terms(lines: list[str], size: int) -> list[str]:
    sides: list[list[str]] = []
    bases: list[list[str]] = []
    sign = ""
    for line in lines:
        row = _row(line)
        if len(row) == size and row[0] in "%+-":
            sign = row[0]
            sides += [[]] if sign != "-" else []
            bases += [[]] if sign != "+" else []
        elif not sign:
            return []
        elif sign != "%":
            (sides if sign == "+" else bases)[-1].append(line)
        elif row != "\\" * size:  # That is the second line of a diff's title.
            content = line[1:] if line[0] in " +-" else line  # An editor may have trimmed an empty line.
            sides[-1] += [content] if line[0] != "-" else []
            bases[-1] += [content] if line[0] != "+" else []
    if not bases or len(sides) != len(bases) + 1:
        return []
    return [
        "".join(term)
        for term in (sides[0], *(t for pair in zip(bases, sides[1:], strict=True) for t in pair))
    ]


def _row(line: str) -> str:
    return found[1] if (found := _ROW.match(line)) else ""
