"""The documents that are one link away from another."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

from git_alltoone.search import lookup
from git_alltoone.search.documents import Document
from git_alltoone.search.links import BACKWARDS, SAME_COMMIT, Link, links_of
from git_alltoone.search.relevance import IndexedDocument
from git_alltoone.text.terms import terms

# The lines that were added to memory by the commit that wrote this document.
CommittedWith = Callable[[Document], Sequence[str]]

_MOST_SHARING = 8  # A file or commit that more documents share says little about any two of them.
_MOST_LINKS = 20


def linked(
    db: sqlite3.Connection, document: Document, committed_with: CommittedWith
) -> Iterator[tuple[str, IndexedDocument]]:
    """Each with the name of its link, read from `document`. The closest ties come first."""
    links = links_of(document)[:_MOST_LINKS]
    for link in links:
        if link.name in BACKWARDS:
            yield from ((link.name, entry) for entry in lookup.select(db, "id = ?", [link.target]))
    for name, backwards in BACKWARDS.items():
        yield from ((backwards, entry) for entry in _having(db, Link(name, document.id))[:_MOST_LINKS])
    groups = [(link.name, _having(db, link)) for link in links if link.name not in BACKWARDS]
    written = [entry for line in committed_with(document) for entry in _written_as(db, line, document.level)]
    for name, entries in (*groups, (SAME_COMMIT, written)):
        if len({entry.document.id for entry in entries}) <= _MOST_SHARING:
            yield from ((name, entry) for entry in entries)


def _having(db: sqlite3.Connection, link: Link) -> list[IndexedDocument]:
    rows = "SELECT row FROM links WHERE key = ? AND name = ? ORDER BY row DESC LIMIT 200"
    entries = lookup.select(db, f"row IN ({rows})", [link.key, link.name])
    return [entry for entry in entries if any(map(link.shares_target, links_of(entry.document)))]


def _written_as(db: sqlite3.Connection, line: str, level: str) -> list[IndexedDocument]:
    """The document that a line of a memory file stands for: the longest whose own words it has in a row."""
    held = terms(line)
    spelt = f" {' '.join(held)} "
    heads = {
        entry: " ".join(terms(entry.document.head))
        for entry in lookup.likeliest(db, held)
        if entry.document.level == level
    }
    found = [entry for entry, head in heads.items() if head and f" {head} " in spelt]
    return sorted(found, key=lambda entry: len(heads[entry]))[-1:]
