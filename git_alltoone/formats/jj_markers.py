"""Jujutsu's conflict markers. A conflict has two sides or more, each shown whole or as a diff from a base."""

import re

from git_alltoone.formats.markdown import split_lines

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
