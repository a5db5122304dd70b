"""The block that we own in a file that is the user's: AGENTS.md, .gitignore, .gitattributes."""

import re

from git_alltoone.formats.markdown import line_end
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal

Span = tuple[int, int]


def has_block(name: str, text: str) -> bool:
    return any(mark[1] == _marks(name)[0] for mark in _mark_lines(name, text))


def block_body(name: str, text: str) -> str:
    begin, end = _marks(name)
    start, stop = next(iter(_spans(name, text)), (0, 0))
    return text[start:stop].removeprefix(begin).removesuffix(end).strip()


def with_block(name: str, text: str, body: str) -> str:
    """Puts `body` in the block, which is added at the end if there is none."""
    begin, end = _marks(name)
    eol = line_end(text)
    block = f"{begin}\n{body.strip()}\n{end}".replace("\n", eol)
    if spans := _spans(name, text):
        (start, stop), *copies = spans  # Two clones that each added the block leave two.
        return text[:start] + block + _without(text, copies)[stop:]
    # Exactly one line end is put in between, so that taking the block out restores every byte.
    return text + (eol if text else "") + block + eol


def without_block(name: str, text: str) -> str:
    return _without(text, _spans(name, text))


def _without(text: str, spans: list[Span]) -> str:
    for start, stop in reversed(spans):
        before, after = text[:start], text[stop:].removeprefix("\r").removeprefix("\n")
        trimmed = before.removesuffix("\n").removesuffix("\r")
        text = (before if after and not trimmed.endswith("\n") else trimmed) + after
    return text


def _marks(name: str) -> tuple[str, str]:
    if name.endswith((".md", ".mdc")):
        return "<!-- alltoone:begin -->", "<!-- alltoone:end -->"
    return "# alltoone:begin", "# alltoone:end"


def _mark_lines(name: str, text: str) -> list[re.Match[str]]:
    """A mark counts only alone on its line: in a sentence it is the user's text."""
    return list(re.finditer(rf"(?m)^\ufeff?[ \t]*({'|'.join(_marks(name))})[ \t]*\r?$", text))


def _spans(name: str, text: str) -> list[Span]:
    begin, end = _marks(name)
    marks = _mark_lines(name, text)
    if [mark[1] for mark in marks] != [begin, end] * (len(marks) // 2):
        message = _(
            "{name}: one of the lines {begin} and {end} is missing, so our block has no bounds",
            name=name,
            begin=begin,
            end=end,
        )
        raise Refusal(message, _("put the line back in {name}, or delete the block", name=name))
    return [(first.start(1), last.end(1)) for first, last in zip(marks[::2], marks[1::2], strict=True)]
