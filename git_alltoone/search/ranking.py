"""From a query to its hits in order, each with the reasons for its place."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from math import prod
from typing import NamedTuple

from git_alltoone.model.items import LESSON
from git_alltoone.model.notes import CONVENTION
from git_alltoone.search import lookup
from git_alltoone.search.blend import blend, gist
from git_alltoone.search.documents import GUIDE, Document
from git_alltoone.search.linked_hits import CommittedWith, linked
from git_alltoone.search.links import SUPERSEDED_BY
from git_alltoone.search.lookup import Filter
from git_alltoone.search.marks import Marks
from git_alltoone.search.query import Query
from git_alltoone.search.relevance import IndexedDocument, judge
from git_alltoone.search.spelling import respell
from git_alltoone.search.vectors import Model, likenesses
from git_alltoone.search.weights import Clock, Mark, weigh

TOP = 3  # The hits that get neighbours, start hops and count as recalled.
_HOP = 0.5
_MOST_ALIKE = 100  # The candidates that meaning adds.
_AGREEING = 0.5  # The share of its score under each other phrasing that a hit gains.


class Hit(NamedTuple):
    entry: IndexedDocument
    factors: dict[str, float]  # The score is their product.
    matched: tuple[str, ...] = ()  # The query's words in it.
    via: str = ""  # The id of the hit that brought it along.
    context: tuple[Document, ...] = ()
    link: str = ""  # How that hit leads to this one: "superseded by", "same file" and so on.
    by_meaning: float | None = None  # Its share of the match, where a model had a say.

    @property
    def document(self) -> Document:
        return self.entry.document

    @property
    def score(self) -> float:
        return prod(self.factors.values())

    @property
    def is_sunk(self) -> bool:
        return "sunk" in self.factors


class Search(NamedTuple):
    """One look into the index."""

    db: sqlite3.Connection
    marks: Marks
    clock: Clock
    wanted: Filter
    limit: int
    model: Model | None


def rank(search: Search, phrasings: Sequence[Query], committed_with: CommittedWith | None) -> list[Hit]:
    """With `committed_with`, the top hits bring along what they are linked to."""
    hits = _fused([_matches(search, query) for query in phrasings])[: search.limit]
    if committed_with:
        hits = _in_order([*hits, *_hops(search, hits[:TOP], committed_with)])[: search.limit]
    hits = _in_order([*hits, *_successors(search, hits)])[: search.limit]
    readable = Filter(scopes=search.wanted.scopes, but_ids=search.wanted.but_ids)
    for place, hit in enumerate(hits[:TOP]):
        if hit.document.is_note:
            near = lookup.same_day(search.db, hit.entry, readable)
            hits[place] = hit._replace(context=tuple(entry.document for entry in near))
    return hits


def newest(search: Search) -> list[Hit]:
    """All that is wanted, with no query to rank it by."""
    entries = lookup.newest(search.db, search.wanted, 2 * search.limit)
    known = search.marks.of(entry.document.id for entry in entries)
    sunk = {id_ for id_, mark in known.items() if mark.is_sunk}
    hits = (
        Hit(entry, {"match": 1} | ({"sunk": 1} if entry.document.id in sunk else {})) for entry in entries
    )
    return _each_once(hits)[: search.limit]


def _matches(search: Search, query: Query) -> list[Hit]:
    asked = len(query.keys)
    query = respell(search.db, query)
    pool = lookup.gather(search.db, query, search.wanted, search.limit)
    alike = {}
    if search.model and (text := gist(query, pool)):
        alike = likenesses(search.db, search.model, text, search.wanted)
        pool = lookup.widened(search.db, pool, nlargest(_MOST_ALIKE + search.limit, alike, alike.__getitem__))
    known = search.marks.of(entry.document.id for entry in pool.entries.values())
    judged, weights = {}, {}
    for row, relevance in judge(query, pool, keep_all=bool(alike)).items():
        entry = pool.entries[row]
        mark = known.get(entry.document.id, Mark())
        is_exact = len(relevance.matched) >= min(asked, max(2, asked / 2))
        is_shy = mark.is_sunk or entry.document.kind == GUIDE  # General advice shares a word with anything.
        if search.wanted.admits(entry) and (is_exact or not is_shy):
            judged[row], weights[row] = relevance, weigh(entry.document, entry.time, mark, search.clock)
    return _in_order(
        [
            Hit(pool.entries[row], found.factors | weights[row], found.matched, by_meaning=found.by_meaning)
            for row, found in (blend(query, pool, judged, alike) if alike else judged).items()
        ]
    )


def _fused(rankings: Sequence[list[Hit]]) -> list[Hit]:
    """Each hit as its best phrasing found it, and raised by the others that found it too."""
    found: dict[str, list[Hit]] = {}
    for hit in sorted((hit for hits in rankings for hit in hits), key=lambda hit: -hit.score):
        found.setdefault(_identity(hit.document), []).append(hit)
    fused = []
    for best, *others in found.values():
        if others:
            gain = 1 + _AGREEING * sum(hit.score for hit in others) / best.score
            matched = tuple(dict.fromkeys(word for hit in (best, *others) for word in hit.matched))
            best = best._replace(factors=best.factors | {"phrasings": gain}, matched=matched)
        fused.append(best)
    return _in_order(fused)


def _in_order(hits: list[Hit]) -> list[Hit]:
    """Best first, and each once. Ties don't depend on the order in which the index was built."""
    return _each_once(
        sorted(hits, key=lambda hit: (-hit.score, -hit.entry.time, hit.entry.place, hit.document))
    )


def _each_once(hits: Iterable[Hit]) -> list[Hit]:
    unique: dict[str, Hit] = {}
    for hit in hits:
        unique.setdefault(_identity(hit.document), hit)
    return list(unique.values())


def _identity(document: Document) -> str:
    # One symptom may have another fix at each level, and two clones may each record one convention.
    return document.text if document.kind in (LESSON, CONVENTION) else document.id


def _hops(search: Search, seeds: list[Hit], committed_with: CommittedWith) -> Iterator[Hit]:
    for seed in seeds:
        found = list(linked(search.db, seed.document, committed_with))
        known = search.marks.of(entry.document.id for _, entry in found)
        for name, entry in found:
            if search.wanted.admits(entry) and not known.get(entry.document.id, Mark()).is_sunk:
                yield Hit(entry, {"match": seed.score, "hop": _HOP}, via=seed.document.id, link=name)


def _successors(search: Search, hits: list[Hit]) -> Iterator[Hit]:
    """Whoever finds an old decision must meet the one in force first, even if it shares no word."""
    for hit in hits:
        seen = {hit.document.id}
        while hit.document.successor and hit.document.successor not in seen:
            seen.add(hit.document.successor)
            found = lookup.select(search.db, "id = ? ORDER BY status LIMIT 1", [hit.document.successor])
            if not found or not search.wanted.admits(found[0]):
                break
            hit = Hit(
                found[0], {"match": hit.score, "successor": 1.05}, via=hit.document.id, link=SUPERSEDED_BY
            )
            yield hit
