"""Somebody else's Markdown as a tree of sections, with its front matter and `Name: value` fields."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from git_alltoone.formats import markdown
from git_alltoone.formats.front_matter import find_front, read_fields
from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, VERBATIM, Block
from git_alltoone.importers import cues
from git_alltoone.text.dates import DAY

_FIELD = r"[*_]{0,2}([^\W\d_][\w /'’-]{0,40}?)[*_]{0,2} ?(?::[*_]{0,2}(?:\s+|$)|：[*_]{0,2}\s*)(.*)"
_FENCE = r"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1[`~]*[ \t]*$\n?"
_COLONS = (":", "：")


class Part(NamedTuple):
    title: str
    level: int
    blocks: tuple[Block, ...]
    parts: list["Part"]

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Outline(NamedTuple):
    front: str  # The front matter, without its rules.
    root: Part

    @property
    def fields(self) -> dict[str, str]:
        return read_fields(self.front)


def read_outline(text: str) -> Outline:
    above_front, front, below_front = find_front(unfenced(text.strip()) + "\n", lines_above=4)
    first, *sections = markdown.parse(above_front + below_front).sections
    above = [Part("", 0, first.blocks, [])]
    for section in sections:
        part = Part(section.title, section.level, section.blocks, [])
        above = [parent for parent in above if parent.level < part.level]
        above[-1].parts.append(part)
        above.append(part)
    return Outline("".join(markdown.split_lines(front)[1:-1]), above[0])


def block_text(block: Block) -> str:
    """A paragraph, or a bullet without what is nested in it, as one line."""
    if block.kind == BULLET:
        return markdown.read_bullet(block.raw).text
    return markdown.unwrap(markdown.split_lines(block.raw))


def split_field(line: str) -> tuple[str, str]:
    """The name in lower case and the value of `**Name:** value`. The name is empty for any other line."""
    match = re.match(_FIELD, line.strip())
    return (match[1].strip().casefold(), match[2].strip()) if match else ("", line)


def own_fields(part: Part) -> list[tuple[str, str]]:
    """The fields right under a heading. One with no value, or that ends in a colon, takes what follows it."""
    fields: list[tuple[str, list[str]]] = []
    takes_list = False
    for block in part.blocks:
        lines = _field_lines(block)
        name = split_field(lines[0])[0] if lines else ""
        if block.kind == BULLET and takes_list and not _is_record_field(name):
            fields[-1][1][:] = [continued(markdown.unwrap(fields[-1][1]), lines[0])]
            continue
        if block.kind == VERBATIM and fields and takes_list:
            fields[-1][1].append(_inline_code(block))
        for at, line in enumerate(lines):
            key, value = split_field(line)
            if key:
                fields.append((key, [value]))
            elif fields and ((at and name) or not any(fields[-1][1])):
                fields[-1][1].append(line)
        value = markdown.unwrap(fields[-1][1]) if fields else "none"
        takes_list = block.kind == PARAGRAPH and (not value or value.endswith(_COLONS))
    return [(name, markdown.unwrap(value)) for name, value in fields]


def _field_lines(block: Block) -> list[str]:
    if block.kind == ROW and len(cells := markdown.read_row(block.raw)) == 2:
        is_head = cues.is_attribute(cells[1].strip("*_").casefold())
        return [] if is_head else [f"{cells[0].rstrip(':')}: {cells[1]}"]
    if block.kind == BULLET:
        bullet = markdown.read_bullet(block.raw)
        return [f"{bullet.text} {flattened(bullet.detail)}"]
    return [line.lstrip("> ") for line in markdown.split_lines(block.raw)] if block.kind == PARAGRAPH else []


def _is_record_field(name: str) -> bool:
    return cues.is_attribute(name) or name in ("decision", "решение", "决策")


def statements(blocks: Sequence[Block]) -> list[str]:
    """Each paragraph and bullet as one line. A paragraph takes along the list or code that it leads into."""
    found: list[str] = []
    leads = False
    for block in blocks:
        if block.kind == BULLET and leads:
            found[-1] = continued(found[-1], block_text(block))
        elif block.kind in (BULLET, PARAGRAPH):
            found.append(block_text(block))
            leads = block.kind == PARAGRAPH and found[-1].rstrip("*_").endswith(_COLONS)
        elif leads:
            found[-1], leads = f"{found[-1]} {_inline_code(block)}", False
    return list(filter(None, found))


def opening(part: Part) -> str:
    """A section's first statement."""
    return next((text for each in part.walk() for text in statements(each.blocks)), "")


def flattened(detail: str) -> str:
    """Nested bullets as one line."""
    texts = []
    for section in markdown.parse(textwrap.dedent(detail.expandtabs(4))).sections:
        texts.append(section.title)
        for block in section.blocks:
            is_code = block.kind == VERBATIM
            lines = [_inline_code(block)] if is_code else markdown.split_lines(re.sub(_FENCE, "", block.raw))
            texts += [markdown.read_bullet(line).text for line in lines]
    return reduce(continued, filter(None, texts), "")


def continued(text: str, more: str) -> str:
    ends_open = not text or text.rstrip("*_").endswith((*_COLONS, ".", ";", "。", "；"))
    return f"{text}{'' if ends_open else ';'} {more}".strip()


def _inline_code(block: Block) -> str:
    """One line of code can stand in a sentence. More, or a table, is left to the note that has it whole."""
    lines = [line.strip() for line in markdown.split_lines(block.raw)]
    is_short = len(lines) == 3 and lines[0].startswith(("```", "~~~")) and "`" not in lines[1]
    return f"`{lines[1]}`" if is_short else "…"


def units_of(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with each table as one, and each bullet with the checkboxes nested in it."""
    run: list[Block] = []
    for block in [*(entry for each in blocks for entry in _log_entries(each)), Block("", "", "")]:
        continues_table = bool(run) and run[0].kind == block.kind == ROW and not block.gap
        is_nested = bool(run) and run[0].kind == block.kind == BULLET and _indent(block) > _indent(run[0]) + 1
        if run and not continues_table and not is_nested:
            yield run[0]._replace(raw=run[0].raw + "".join(each.gap + each.raw for each in run[1:]))
            run = []
        run.append(block)


def _log_entries(block: Block) -> list[Block]:
    """Agents append `[day time] - text` to a list, and leave out the bullet."""
    if block.kind not in (BULLET, PARAGRAPH):
        return [block]
    first, *entries = re.split(rf"(?m)^(?=\[{DAY} \d\d?:\d\d)", block.raw)
    blocks = [*([block._replace(raw=first)] if first else []), *(Block(BULLET, "", raw) for raw in entries)]
    return [blocks[0]._replace(gap=block.gap), *blocks[1:]]


def _indent(block: Block) -> int:
    line = block.raw[:200].expandtabs(4)
    return len(line) - len(line.lstrip())


def unfenced(text: str) -> str:
    """Chat models hand over a whole file inside a code fence, and it gets saved that way."""
    match = re.fullmatch(r"(`{3,})(?:markdown|md|(?=\s*(?:#|---)))[ \t]*\n\s*(.*)\n\1", text, re.DOTALL)
    return match[2] if match else text
