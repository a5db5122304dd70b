"""What ties one memory to another. Pure.

A link has a name and a target: another document's id, or a thing that several documents speak of.
To add a kind of link, name it in `BACKWARDS` and give it to its documents with `with_links`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from git_alltoone.model.items import FILE
from git_alltoone.search.documents import Document

SUPERSEDED_BY, WAITS_FOR, MENTIONS = "superseded by", "waits for", "mentions"
SAME_FILE, SAME_COMMIT = "same file", "same commit"
# The links that lead to an id, each with its name as seen from the other end.
BACKWARDS = {SUPERSEDED_BY: "supersedes", WAITS_FOR: "holds up", MENTIONS: "mentioned by"}

_EXTENSIONS = (
    "c|cc|cfg|conf|cpp|cs|css|csv|dart|env|ex|go|gradle|h|hpp|html|ini|java|js|json|jsonl|jsx|kt|lock|lua|md|"
    "mjs|php|proto|ps1|py|rb|rs|rst|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml"
)
_PATH = rf"(?a)(?<![\w./:-])(?:[\w.-]++/)*+[\w.-]{{1,80}}\.(?:{_EXTENSIONS})\b(?![/(])"
_HASH = r"(?a)(?<![\w-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])"
_SHORT_HASH = 7


class Link(NamedTuple):
    name: str
    target: str

    @property
    def key(self) -> str:
        """What the index finds it by. People write a path with more or fewer of its folders."""
        return self.target.rpartition("/")[2]

    def shares_target(self, other: "Link") -> bool:
        shorter, longer = sorted((self.target, other.target), key=len)
        return self.name == other.name and f"/{longer}".endswith(f"/{shorter}")


def with_links(document: Document, links: Iterable[Link]) -> Document:
    return document._replace(links=document.links + "".join(f"{name}\t{target}\n" for name, target in links))


def links_of(document: Document) -> list[Link]:
    """Those that it was given, and those that its text shows."""
    given = [Link(*line.split("\t")) for line in document.links.splitlines()]
    if document.successor:
        given.append(Link(SUPERSEDED_BY, document.successor))
    return list(dict.fromkeys([*given, *_in_text(document)]))


def _in_text(document: Document) -> Iterator[Link]:
    text = document.text.replace("\\", "/")
    paths = re.findall(_PATH, text) if "." in text else []
    if document.kind == FILE:
        paths.append(text.partition("\n")[0].partition(" — ")[0].rstrip("/"))
    for path in paths:
        if not re.fullmatch(r"[A-Z]\w*\.js", path):  # Node.js is no file.
            yield Link(SAME_FILE, path.removeprefix("./"))
    for digits in re.findall(_HASH, text):
        yield Link(MENTIONS, digits)
        if not digits.isdecimal():
            yield Link(SAME_COMMIT, digits[:_SHORT_HASH])
