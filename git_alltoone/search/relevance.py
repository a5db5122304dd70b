"""How well each candidate answers a query: BM25 over its own words and those around it. Pure."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from git_alltoone.search.documents import Document
from git_alltoone.search.query import Query
from git_alltoone.text.word_lists import OWN_TERMS, TIME_TERMS

_K1, _B = 1.2, 0.5
_RELATIVE = 0.5  # What `adoptive` is worth to a query for `adopt`.
_HINT = 0.7
_NAME = 0.05
# A turn in a conversation leans on those around it. Two places away is usually the same speaker.
_NEARBY = {-2: 0.25, -1: 0.15, 1: 0.25, 2: 0.15}
_ASKED = 0.5  # The share of a question's words that goes to its answer.
_THREAD = 0.6
_SPEAKER = 1.75
_TELLS, _TELLS_WHEN = 1.15, 1.4
_ONLY_DATE = 0.2


class Term(NamedTuple):
    stem: str
    relatives: tuple[str, ...]
    docs: float  # How many documents hold it.
    is_key: bool


class IndexedDocument(NamedTuple):
    """A document as the index holds it."""

    row: int
    time: float
    place: int
    speaker: str
    asked: str
    terms: str
    document: Document


class Pool(NamedTuple):
    """The candidates for one query."""

    terms: Sequence[Term]
    entries: Mapping[int, IndexedDocument]
    nearby: Mapping[int, Mapping[int, int]]  # Row, then distance in its thread, to row.
    size: int  # Of the whole index, in documents.
    mean_length: float


class Relevance(NamedTuple):
    factors: dict[str, float]
    matched: tuple[str, ...]  # The query's words that it holds itself.
    coverage: float  # Their share of the query, the rare ones counting for more.
    by_meaning: float | None = None  # Its share of the match, where there is a model.


def _rarity(docs: float, count: int) -> float:
    """A little steeper than in BM25, because neighbours multiply the matches on common words."""
    return float(log(1 + (max(count - docs, 0) + 0.5) / (docs + 0.5)) ** 1.25)


def judge(query: Query, pool: Pool, keep_all: bool = False) -> dict[int, Relevance]:
    """By row. An entry that nothing ties to the query is left out, or kept with a match of 0."""
    worth = _worth(pool)
    forms: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, term in enumerate(pool.terms):
        for form in (term.stem, *term.relatives):
            forms[form].append((number, 1 if form == term.stem else _RELATIVE))
    own = {row: _counts(e.terms, e, forms, pool) for row, e in pool.entries.items()}
    asked = {row: _counts(e.asked, e, forms, pool) for row, e in pool.entries.items() if e.asked}

    threads: dict[str, dict[int, float]] = defaultdict(dict)
    for row, entry in pool.entries.items():
        if entry.document.thread:
            _pour(threads[entry.document.thread], own[row], 1)
    thread_scores = {
        thread: _THREAD * sum(worth[n] * count / (count + 2) for n, count in counts.items())
        for thread, counts in threads.items()
    }

    scores = {}
    for row, entry in pool.entries.items():
        counts = dict(own[row])
        for distance, other in pool.nearby.get(row, {}).items():
            _pour(counts, own[other], _NEARBY[distance])
            if distance == -1:
                _pour(counts, asked.get(other, {}), _ASKED)
        _pour(counts, asked.get(row, {}), -_ASKED)
        if any(pool.terms[n].is_key for n in counts):
            score = sum(worth[n] * count * (_K1 + 1) / (count + _K1) for n, count in counts.items())
            scores[row] = score + thread_scores.get(entry.document.thread, 0)

    best = max(scores.values(), default=1)
    closeness = _closeness(query, pool) if scores or query.is_only_period else {}
    shares = _shares(query, pool, worth)
    result = {}
    for row, entry in pool.entries.items():
        close = closeness.get(entry.document.at[:10], 0)
        by_date = close if query.is_only_period or (query.period and query.period.day) or row in scores else 0
        if (match := scores.get(row, 0) / best + _ONLY_DATE * by_date) or keep_all:
            matched = tuple(query.keys[pool.terms[n].stem] for n in sorted(own[row]) if pool.terms[n].is_key)
            factors = {"match": match, "date": 1 + close, **_cues(query, entry)}
            result[row] = Relevance(factors, matched, sum(shares[word] for word in dict.fromkeys(matched)))
    return result


def speakers(pool: Pool) -> set[str]:
    """The terms of their names."""
    turns = Counter(name for entry in pool.entries.values() for name in entry.speaker.split())
    return {name for name, count in turns.items() if count >= 5}


def _worth(pool: Pool) -> list[float]:
    # A speaker's name picks who is talking. As a word it mostly finds greetings.
    names = speakers(pool)
    return [
        _rarity(term.docs, pool.size) * (_NAME if term.stem in names else 1 if term.is_key else _HINT)
        for term in pool.terms
    ]


def _shares(query: Query, pool: Pool, worth: Sequence[float]) -> dict[str, float]:
    """Of each word in the query. One that memory lacks is as rare as any."""
    words = dict.fromkeys(query.keys.values(), _rarity(1, pool.size))
    words |= {query.keys[term.stem]: worth[n] for n, term in enumerate(pool.terms) if term.is_key}
    total = sum(words.values())
    return {word: value / total for word, value in words.items()}


def _counts(
    terms: str, entry: IndexedDocument, forms: Mapping[str, list[tuple[int, float]]], pool: Pool
) -> dict[int, float]:
    """How often each of the query's terms occurs, evened out for the entry's length."""
    evener = 1 - _B + _B * (entry.terms.count(" ") + 1) / pool.mean_length
    counts: dict[int, float] = {}
    held = terms.split()
    for form in sorted(forms.keys() & held):
        for number, weight in forms[form]:
            counts[number] = counts.get(number, 0) + weight * held.count(form) / evener
    return counts


def _pour(into: dict[int, float], counts: Mapping[int, float], share: float) -> None:
    for number, count in counts.items():
        into[number] = into.get(number, 0) + share * count


def _closeness(query: Query, pool: Pool) -> dict[str, float]:
    if query.period is None:
        return {}
    return {day: query.period.closeness(day) for day in {e.document.at[:10] for e in pool.entries.values()}}


def _cues(query: Query, entry: IndexedDocument) -> dict[str, float]:
    """Most of a conversation is small talk. The turns that tell something say who did it, and when."""
    cues: dict[str, float] = {}
    if entry.document.thread:
        held = entry.terms.split()
        if not query.keys.keys().isdisjoint(entry.speaker.split()):
            cues["speaker"] = _SPEAKER
        if not TIME_TERMS.isdisjoint(held):
            cues["tells when"] = _TELLS_WHEN if query.asks_when else _TELLS
        if not OWN_TERMS.isdisjoint(held):
            cues["first person"] = _TELLS
    return cues
