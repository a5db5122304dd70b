"""Words and meaning as one match. No fixed weight suits both a remembered phrase and a paraphrase. Pure.

A likeness is in standard deviations above that of unrelated texts, so these numbers hold for any model.
"""

import re
from collections.abc import Mapping
from math import exp, log

from git_alltoone.search.query import Query
from git_alltoone.search.relevance import Pool, Relevance, speakers
from git_alltoone.text.terms import stem

# What words weigh where no text holds any of the query, and where one holds all of it.
_LEAST_WORDS, _MOST_WORDS = 0.05, 0.4
_FALL = 4  # This far below the best likeness, meaning is worth 1/e.
_NEARBY = 0.4  # A turn in a conversation takes this share of its likeness from the four around it.
_EXACT = 2
# The more texts there are, the more alike the best of them is by chance.
_BAR, _BAR_UP_TO, _BAR_RISE = 1.9, 70, 0.26
_SLACK = 0.6  # Once there is a hit of either kind, the texts just under the bar are worth a look.
_OF_AN_IDENTIFIER = re.compile(r"[0-9_]|[a-z][A-Z]|[./:]\w")


def gist(query: Query, pool: Pool) -> str:
    """What the model is asked. Empty for a date or an identifier: one that is only like it is another one."""
    is_one_word = query.text.isascii() and len(query.text.split()) == 1
    if query.is_only_period or (is_one_word and _OF_AN_IDENTIFIER.search(query.text)):
        return ""
    names = speakers(pool)  # To a model, a speaker's name is most like a greeting.
    rest = re.sub(r"(\w+)(?:['’]s\b)?", lambda it: "" if stem(it[1].lower()) in names else it[0], query.text)
    return " ".join(rest.split()) if query.keys.keys() - names else ""


def blend(
    query: Query, pool: Pool, judged: Mapping[int, Relevance], likenesses: Mapping[int, float]
) -> dict[int, Relevance]:
    """`judged` has all the candidates. Those that neither words nor meaning vouch for are left out."""
    own = {row: likenesses.get(row, 0) for row in judged}
    bar = _BAR + _BAR_RISE * log(max(len(likenesses) / _BAR_UP_TO, 1))
    highest = max(own.values(), default=0)
    if highest >= bar or any(relevance.factors["match"] for relevance in judged.values()):
        bar = max(bar - _SLACK, highest - _FALL)
    kept = {
        row: _with_neighbours(row, pool, likenesses)
        for row, relevance in judged.items()
        if relevance.factors["match"] or own[row] >= bar
    }
    best, coverage = max(kept.values(), default=0), max((judged[row].coverage for row in kept), default=0)
    weight = _LEAST_WORDS + (_MOST_WORDS - _LEAST_WORDS) * coverage
    result = {}
    for row, likeness in kept.items():
        relevance = judged[row]
        is_exact = relevance.coverage > 0.99 and _plain(query.text) in _plain(pool.entries[row].document.text)
        by_words = weight * relevance.factors["match"]
        by_meaning = (1 - weight) * (1 if is_exact else exp((likeness - best) / _FALL))
        # Squared, it is about as steep as words alone, so kind and age count for no more than they do there.
        factors = {"match": (by_words + by_meaning) ** 2, "exact": _EXACT if is_exact else 1}
        share = 0 if is_exact else by_meaning / (by_words + by_meaning)
        result[row] = relevance._replace(factors=relevance.factors | factors, by_meaning=share)
    return result


def _with_neighbours(row: int, pool: Pool, likenesses: Mapping[int, float]) -> float:
    own, nearby = likenesses.get(row, 0), pool.nearby.get(row, {})
    around = sum(likenesses.get(nearby.get(distance, row), own) for distance in (-2, -1, 1, 2)) / 4
    return own + _NEARBY * (around - own)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip("\"'`«»“”?？")
