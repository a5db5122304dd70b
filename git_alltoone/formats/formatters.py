"""Undoing what a Markdown formatter does to the text of an entry.

Prettier turns `__init__` into `**init**`, and mdformat turns `*.pyc` into `\\*.pyc`. Both render the same as
before, but we read text as it is typed. So an entry is put back where another copy shows how it was written.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from git_alltoone.formats.markdown import unwrap
from git_alltoone.text.escaping import in_code_span

_OPENER = re.compile(r"[ \t]*(?P<mark>(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?|#+[ \t]+)?")
_BLOCKS = ("|", "<!--", "```", "---")
_WIDE = "\u3000-\u9fff\uff00-\uffef"


def rendered(entry: str) -> str:
    """The same for every spelling of an entry that a formatter or an editor could make."""
    if entry.endswith("`") and re.fullmatch(r"[\w ]+: `.+", entry):  # A field that holds a pattern or a glob.
        label, __, span = entry.partition(": ")
        if code := in_code_span(span):
            return f"{label}: `{code}`"
    if not entry.isascii():
        entry = re.sub(
            rf"(?<!\s)\s++(?=[{_WIDE}])|(?<=[{_WIDE}])\s+", "", unicodedata.normalize("NFC", entry)
        )
    if "&" in entry or "\\" in entry:
        entry = re.sub(r"&#?\w+;", lambda reference: html.unescape(reference[0]), entry)
        entry = re.sub(r"\\+(?=[^\w\s\\]|_)|\\+$", "", re.sub(r"\\+", r"\\", entry))
    if entry.count("*") + entry.count("_") > 1:
        entry = entry.replace("*", "_")
    return " ".join(entry.replace("|", " | ").split())


def entries(text: str) -> list[str]:
    """Each entry's text on one line, without its bullet and checkbox."""
    return [entry for _, _, entry in _spans(text)]


def plainest(texts: Iterable[str]) -> dict[str, str]:
    """For each entry in the texts, by how it renders, the spelling least likely to be a formatter's."""
    found = {entry for text in texts for entry in entries(text)}
    return {rendered(entry): entry for entry in sorted(found, key=_fuss, reverse=True)}


def respelled(text: str, spellings: dict[str, str], is_meant: Callable[[str], bool] = lambda _: False) -> str:
    """Entries take the spellings given. One that stands beside its other spelling is an entry of its own."""
    spans = list(_spans(text))
    present = {_unpadded(entry) for _, _, entry in spans}
    parts: list[str] = []
    at = 0
    for start, end, entry in spans:
        wanted = spellings.get(rendered(entry), entry)
        is_broken_row = entry.startswith("|") and "\n" in text[start:end]
        if is_broken_row or (_unpadded(wanted) not in present and not is_meant(entry)):
            parts += (text[at:start], wanted)
            at = end
    return "".join(parts) + text[at:]


def with_rows_joined(text: str, spellings: dict[str, str]) -> str:
    """mdformat breaks a row at a line end inside a cell, and on its next run makes each part a row."""
    lines, joined, at = text.split("\n"), [], 0
    while at < len(lines):
        whole, count = lines[at], 1
        if whole.startswith("|") and rendered(whole) not in spellings:
            row = whole.rstrip("| \r")
            for more, line in enumerate(
                takewhile(lambda row: row.startswith("|"), lines[at + 1 : at + 9]), 2
            ):
                row += " " + line.strip("| \r")
                if found := spellings.get(rendered(row + "|")):
                    whole, count = found + whole[len(whole.rstrip("\r")) :], more
                    break
        joined.append(whole)
        at += count
    return "\n".join(joined)


def in_one_spelling(*texts: str) -> list[str]:
    """Versions of one file, with each entry that they share spelt the same in all."""
    lines = [set(text.split("\n")) for text in texts]
    differing = "\n".join(set.union(*lines) - set.intersection(*lines))
    if differing.isascii() and not re.search(r"[*_\\&\t]|\S  ", differing):
        return list(texts)
    spellings = plainest(texts)
    return [respelled(text, spellings) for text in texts]


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    start = end = at = 0
    is_open = False
    for line in text.split("\n"):
        opener = _OPENER.match(line)
        assert opener  # All of it is optional.
        body_end = at + len(line.rstrip(" \t\r"))
        if is_open and line.strip() and not opener["mark"] and not line.lstrip().startswith(_BLOCKS):
            end = body_end
        else:
            if start < end:
                yield start, end, unwrap(text[start:end].split("\n"))
            start, end = at + opener.end(), body_end
            is_open = bool(line.strip()) and not line.lstrip().startswith(("#", *_BLOCKS))
            is_open |= line.startswith("|") and not line.rstrip().endswith("|")  # A line end inside a cell.
        at += len(line) + 1
    if start < end:
        yield start, end, unwrap(text[start:end].split("\n"))


def _unpadded(entry: str) -> str:
    return "|".join(cell.strip(" ") for cell in entry.split("|")) if entry.startswith("|") else entry


def _fuss(entry: str) -> tuple[int, int, int, int, int, str]:
    """Formatters decode references, add backslashes, write `**bold**` and `_italics_`, and drop spaces."""
    bare = _unpadded(entry)
    escapes = len(re.findall(r"\\(?![>|<(=+~-])", bare))  # But for those that we write ourselves.
    return -bare.count("&#"), escapes, bare.count("**"), -bare.count("*"), -len(bare), entry
