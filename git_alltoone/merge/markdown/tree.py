"""Any Markdown file as a tree of entries, so that each can be added, moved or removed whole."""

import re
from collections.abc import Iterator
from itertools import takewhile

from git_alltoone.formats import markdown
from git_alltoone.formats.front_matter import find_front
from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, VERBATIM, split_lines
from git_alltoone.merge.markdown.text import unnumbered
from git_alltoone.text.dates import DAY

SECTION, LOG_ENTRY, TABLE, FRONT_MATTER = "section", "log entry", "table", "front matter"

_LOG_LEVEL, _BLOCK_LEVEL = 7, 8
_MAX_DEPTH = 24  # Deeper nesting stays flat, which keeps recursion and time bounded.
_STAMP = re.compile(rf"[\[(*_]{{0,3}}{DAY}")
_BOLD_TITLE = re.compile(r"\*\*[^*\n]+\*\*[:：]?[ \t]*\r?\n")
_NESTED = re.compile(r"\s*(?:$|[-*+]\s|\d{1,9}[.)]\s|```|~~~|\|)")


class Node:
    """A block and what belongs to it: a heading's body, a bullet's nested lines, a table's rows."""

    __slots__ = ("children", "gap", "head", "key", "kind", "level", "text")

    def __init__(self, kind: str, gap: str, head: str, level: int = _BLOCK_LEVEL) -> None:
        self.kind = kind
        self.gap = gap  # The blank lines and horizontal rules above it.
        self.head = head
        self.level = level
        self.children: list[Node] = []
        self.text = self.key = ""

    def seal(self) -> "Node":
        """Computes the text and key, once the children are in place."""
        self.text = self.head + "".join(child.gap + child.text for child in self.children)
        self.key = unnumbered(self.text) if self.kind == BULLET else self.text
        return self

    def copy(self, gap: str, children: list["Node"]) -> "Node":
        node = Node(self.kind, gap, self.head, self.level)
        node.children = children
        return node.seal()

    def walk(self) -> Iterator[tuple["Node", "Node"]]:
        """Every node below this one, after its parent and paired with it."""
        for child in self.children:
            yield self, child
            yield from child.walk()


def read_tree(text: str, apart: bool = False) -> tuple[Node, str]:
    """The root, and the blank lines and rules at the end. Together they are the text.

    In Markdown, a plain line right below a bullet continues it, and one right above introduces it. People
    often mean neither, so with `apart` such a line is an entry of its own.
    """
    root = Node(SECTION, "", "", 0)
    _, front, text = find_front(text, lines_above=0)
    if front:
        root.children.append(Node(FRONT_MATTER, "", front).seal())
    stack = [root]
    gap = ""
    for node in _blocks(text, 0, apart):
        if not node.head or (node.kind == VERBATIM and _is_rule(node.head)):
            gap += node.gap + node.head
            continue
        node.gap, gap = gap + node.gap, ""
        while len(stack) > _MAX_DEPTH or not _owns(stack[-1], node, apart):
            stack.pop().seal()
        stack[-1].children.append(node)
        stack.append(node)
    while stack:
        stack.pop().seal()
    return root, gap


def _blocks(text: str, depth: int, apart: bool) -> Iterator[Node]:
    document = markdown.parse(text)
    for section in document.sections:
        if section.heading and depth:
            yield Node(PARAGRAPH, section.gap, section.heading)
        elif section.heading:
            yield Node(SECTION, section.gap, section.heading, section.level)
        for kind, gap, raw in _regroup(section.blocks):
            if kind == BULLET and depth < _MAX_DEPTH:
                yield from _bullet(gap, raw, depth, apart)
            elif kind == PARAGRAPH and not depth:
                yield from _paragraph(gap, raw)
            else:
                yield Node(kind, gap, raw)
    yield Node(PARAGRAPH, document.tail, "")


def _regroup(blocks: tuple[markdown.Block, ...]) -> list[tuple[str, str, str]]:
    """Joins the lines of a quote, and a table's header with the rule under it."""
    groups: list[tuple[str, str, list[str]]] = []
    for kind, gap, raw in blocks:
        last_kind, last_gap, lines = groups[-1] if groups and not gap else ("", "", [])
        if last_kind == kind == ROW and markdown.is_table_rule(raw):
            groups[-1] = (TABLE, last_gap, [*lines, raw])
        elif last_kind == kind == PARAGRAPH and raw.lstrip()[0] == lines[0].lstrip()[0] == ">":
            lines.append(raw)
        else:
            groups.append((kind, gap, [raw]))
    return [(kind, gap, "".join(lines)) for kind, gap, lines in groups]


def _bullet(gap: str, raw: str, depth: int, apart: bool) -> Iterator[Node]:
    first, *rest = split_lines(raw)
    text = list(takewhile(lambda line: not _NESTED.match(line), rest))
    indent = len(markdown.margin(first))
    wrapped = list(takewhile(lambda line: not apart or len(markdown.margin(line)) > indent, text))
    yield Node(BULLET, gap, first + "".join(wrapped))
    if plain := "".join(text[len(wrapped) :]):
        yield from _paragraph("", plain) if not depth else [Node(PARAGRAPH, "", plain)]
    if nested := "".join(rest[len(text) :]):
        yield from _blocks(nested, depth + 1, apart)


def _paragraph(gap: str, raw: str) -> Iterator[Node]:
    """Logs often open an entry with a date or a bold line where a heading would be."""
    if not _STAMP.match(raw):
        yield Node(LOG_ENTRY, gap, raw, _LOG_LEVEL) if _BOLD_TITLE.match(raw) else Node(PARAGRAPH, gap, raw)
        return
    lines = split_lines(raw)
    starts = [i for i, line in enumerate(lines) if _STAMP.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield Node(LOG_ENTRY, "" if start else gap, "".join(lines[start:end]), _LOG_LEVEL)


def _owns(parent: Node, node: Node, apart: bool) -> bool:
    if min(parent.level, node.level) < _BLOCK_LEVEL:
        return parent.level < node.level
    if parent.kind == BULLET:
        return _indent(node) > _indent(parent)
    if parent.kind == TABLE:
        return node.kind == ROW and not node.gap
    if parent.kind != PARAGRAPH or node.gap.strip() or _indent(node) < _indent(parent):
        return False
    if parent.children:
        return node.kind == parent.children[0].kind == BULLET
    introduces = parent.head.rstrip("*_ \r\n").endswith((":", "：")) or not (node.gap or apart)
    return introduces and node.kind in (BULLET, VERBATIM)


def _indent(node: Node) -> int:
    return len(node.head[: len(node.head) - len(node.head.lstrip(" \t"))].expandtabs(4))


def _is_rule(raw: str) -> bool:
    return not raw.strip("-*_ \t\r\n")
