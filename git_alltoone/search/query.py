"""A plain-text query, understood. No character in it is syntax."""

import re
from datetime import date
from typing import NamedTuple

from git_alltoone.search.dates import Period, find_period
from git_alltoone.text.terms import is_unspaced, stem, words
from git_alltoone.text.word_lists import ASKS_WHEN, ASKS_WHEN_ANYWHERE, FILLERS

_MOST_TERMS = 96


class Query(NamedTuple):
    keys: dict[str, str]  # Each term that makes a match, with the word it came from.
    hints: tuple[str, ...]  # Single characters of Chinese words. They add to a match but don't make one.
    words: tuple[str, ...]  # All of them, in order.
    period: Period | None
    is_only_period: bool
    asks_when: bool
    text: str


def parse_query(text: str, today: date) -> Query:
    lower = " ".join(text.lower().split())
    period, rest = find_period(lower, today)
    every = list(words(re.sub(r"(?i)\b(what|which) (kind|type|sort)s? of\b", " ", text)))
    telling = [word for word in every if word not in FILLERS] or every
    # A character is a word of its own where only fillers stand next to it.
    paired = {
        character for word in telling if _is_pair(word) and FILLERS.isdisjoint(word) for character in word
    }
    keys = {stem(word): word for word in telling[: 2 * _MOST_TERMS] if word not in paired}
    return Query(
        keys=dict(list(keys.items())[:_MOST_TERMS]),
        hints=tuple(sorted(paired.intersection(telling[:_MOST_TERMS]))),
        words=tuple(every[:_MOST_TERMS]),
        period=period,
        is_only_period=period is not None and FILLERS.issuperset(words(rest)),
        asks_when=lower.startswith(ASKS_WHEN) or any(word in lower for word in ASKS_WHEN_ANYWHERE),
        text=text,
    )


def _is_pair(word: str) -> bool:
    return len(word) == 2 and is_unspaced(word)
