"""Markdown as sections of blocks that join back into the same bytes.

This reader is ours because it must keep unknown text exactly and cost nothing to import. It parts
from CommonMark where that would hide memory: a fence or comment that is never closed is plain text.
"""

import re
from collections.abc import Iterable

from git_alltoone.formats import vocabulary
from git_alltoone.model.quick_typing import NamedTuple

BULLET, ROW, PARAGRAPH, VERBATIM = "bullet", "row", "paragraph", "verbatim"

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?!#)(\s*)(.*)")
# Chinese puts no space after a marker, and has markers of its own.
_MARKER = re.compile(
    r"[ \t]*(?:(?:[-*+•–—]|\d{1,9}[.)])(?:\s+|$|(?=\[[ xX]?\]))"
    r"|\d{1,3}[、．）](?!\d)\s*|(?:[-•]|\d{1,3}[.)])(?=[^\W\x00-\x7f]))"
)
_CHECKBOX = re.compile(r"\[([ xXхХ✓✔√]?)\](?:\s+|$|(?=[^\x00-\x7f]))")


class Block(NamedTuple):
    kind: str
    gap: str  # The blank lines above it.
    raw: str


class Section(NamedTuple):
    gap: str
    heading: str  # As typed; empty for the text above the first heading.
    level: int
    title: str
    blocks: tuple[Block, ...]


class Document(NamedTuple):
    sections: tuple[Section, ...]
    tail: str  # The blank lines at the end.

    def text(self) -> str:
        parts: list[str] = []
        for section in self.sections:
            parts += (section.gap, section.heading)
            for block in section.blocks:
                parts += (block.gap, block.raw)
        return "".join(parts) + self.tail


class Bullet(NamedTuple):
    ticked: bool | None  # None where there is no checkbox.
    text: str
    detail: str  # Nested lists and further paragraphs, as typed.


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike str.splitlines, only a line feed ends one."""
    return _LINE.findall(text)


def line_end(text: str) -> str:
    if "\r" not in text:
        return "\n"
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def unwrap(lines: Iterable[str]) -> str:
    """Joins wrapped lines. Chinese has no spaces, so none is put between two of its characters."""
    text = ""
    for line in lines:
        part = line.strip()
        if text and part and not (_is_wide(text[-1]) and _is_wide(part[0])):
            text += " "
        text += part
    return text


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


def is_placeholder(text: str) -> bool:
    """True for `(none)` and `_(none)_`, false for `(a) or (b)`."""
    text = text.strip("*_")
    if not text.startswith(("(", "（")) or not text.endswith((")", "）")):
        return False
    depth = 0
    for character in text[:-1]:
        depth += (character in "(（") - (character in ")）")
        if depth == 0:
            return False
    return True


def read_bullet(raw: str) -> Bullet:
    first, *rest = split_lines(raw)
    marker = _MARKER.match(first)
    first = first[marker.end() :] if marker else first.lstrip()
    box = _CHECKBOX.match(first)
    wrapped = next((i for i, line in enumerate(rest) if _ends_text(line)), len(rest))
    text = unwrap([first[box.end() :] if box else first, *rest[:wrapped]])
    return Bullet(bool(box[1].strip()) if box else None, text, "".join(rest[wrapped:]))


def as_sibling(above: str, bullet: str) -> str:
    """The bullet, moved left if it would otherwise read as a part of the bullet above it."""
    if _indent(bullet) < _indent(above) + 2 or _has_checkbox(bullet):
        return bullet
    old, new = margin(bullet), margin(above)
    return "".join(new + line[len(old) :] if line.startswith(old) else line for line in split_lines(bullet))


def margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def read_row(raw: str, width: int = 0) -> list[str]:
    """A table row's cells, still escaped. With a `width`, the last cell takes all that is left."""
    row = raw.strip().removeprefix("|")
    row = row if row.endswith("\\|") else row.removesuffix("|")
    cells = (
        re.split(r"(?<!\\)\|", row, maxsplit=max(width - 1, 0)) if "\\|" in row else row.split("|", width - 1)
    )
    return [cell.strip() for cell in cells]


def is_table_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: \t\r\n")


def parse(text: str) -> Document:
    lines = split_lines(text)
    sections: list[Section] = []
    current = Section("", "", 0, "", ())
    blocks: list[Block] = []
    unclosed: set[str] = set()
    gap = ""
    at = 0
    while at < len(lines):
        if not lines[at].strip():
            gap += lines[at]
            at += 1
            continue
        if heading := _heading(lines, at):
            level, title, end = heading
            sections.append(current._replace(blocks=tuple(blocks)))
            current, blocks = Section(gap, "".join(lines[at:end]), level, title, ()), []
        else:
            in_table = bool(blocks) and blocks[-1].kind == ROW and not gap
            kind, end = _block(lines, at, in_table, unclosed)
            blocks.append(Block(kind, gap, "".join(lines[at:end])))
        gap, at = "", end
    return Document((*sections, current._replace(blocks=tuple(blocks))), gap)


def _heading(lines: list[str], at: int) -> tuple[int, str, int] | None:
    match = _HEADING.match(lines[at].rstrip())
    if match and (match[2] or not match[3] or vocabulary.meaning("headings", match[3])):  # `#TODO` too.
        title = match[3]
        bare = title.rstrip("#")
        return len(match[1]), (bare if bare.endswith(" ") else title).strip(), at + 1
    under = lines[at + 1].rstrip() if at + 1 < len(lines) else ""
    if len(under) > 2 and under in ("=" * len(under), "-" * len(under)) and not _starts_block(lines[at]):
        return 1 if under[0] == "=" else 2, lines[at].strip(), at + 2
    return None


def _block(lines: list[str], at: int, in_table: bool, unclosed: set[str]) -> tuple[str, int]:
    line = lines[at]
    if end := _verbatim_end(lines, at, unclosed):
        return VERBATIM, end
    if _is_rule(line):
        return VERBATIM, at + 1
    if _starts_item(line):
        return BULLET, _bullet_end(lines, at, unclosed)
    if _starts_table(lines, at) or (in_table and "|" in line):
        return ROW, at + 1
    end = at + 1
    while not is_placeholder(line.strip()) and _continues(lines, end):
        end += 1
    return PARAGRAPH, end


def _verbatim_end(lines: list[str], at: int, unclosed: set[str]) -> int:
    """Where the fence or comment that opens here ends, or 0. `unclosed` spares a second search."""
    line = lines[at].strip()
    if line.startswith("<!--"):
        opener = "<!--"
        ends = (i for i in range(at, len(lines)) if "-->" in lines[i])
    elif line.startswith(("```", "~~~")) and "`" not in line.lstrip("`"):
        opener = line[: len(line) - len(line.lstrip(line[0]))]
        ends = (
            i
            for i in range(at + 1, len(lines))
            if opener in lines[i] and not lines[i].strip().strip(opener[0])
        )
    else:
        return 0
    end = 0 if opener[:16] in unclosed else next(ends, -1) + 1
    if not end:
        unclosed.add(opener[:16])
    return end


def _bullet_end(lines: list[str], at: int, unclosed: set[str]) -> int:
    inner = _indent(lines[at]) + 2
    end = probe = at + 1
    while probe < len(lines):
        line = lines[probe]
        if not line.strip():
            probe += 1
        elif _indent(line) >= inner and not _has_checkbox(line):  # A nested task is a task.
            end = probe = _verbatim_end(lines, probe, unclosed) or probe + 1
        elif probe == end and _continues(lines, probe):
            end = probe = probe + 1
        else:
            break
    return end


def _continues(lines: list[str], at: int) -> bool:
    if at == len(lines) or not lines[at].strip() or is_placeholder(lines[at].strip()):
        return False
    return not (_starts_block(lines[at]) or _starts_table(lines, at) or _heading(lines, at))


def _starts_table(lines: list[str], at: int) -> bool:
    under = lines[at + 1] if at + 1 < len(lines) else ""
    return lines[at].lstrip().startswith("|") or ("|" in lines[at] and is_table_rule(under))


def _starts_block(line: str) -> bool:
    return line.lstrip().startswith(("```", "~~~", "<!--", ">", "|")) or _starts_item(line) or _is_rule(line)


def _starts_item(line: str) -> bool:
    return bool(_MARKER.match(line) or _CHECKBOX.match(line.lstrip()))


def _ends_text(line: str) -> bool:
    # A dash at the start of a wrapped line is the item's own `what — why` dash.
    return not line.strip() or (_starts_block(line) and not line.lstrip().startswith(("—", "–")))


def _has_checkbox(line: str) -> bool:
    marker = _MARKER.match(line)
    return bool(marker and _CHECKBOX.match(line, marker.end()))


def _is_rule(line: str) -> bool:
    marks = line.strip().replace(" ", "")
    return len(marks) > 2 and marks[0] in "-*_" and not marks.strip(marks[0])


def _indent(line: str) -> int:
    return len(margin(line).expandtabs(4))
