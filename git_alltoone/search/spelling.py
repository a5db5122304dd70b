"""A query in the memory's own spelling: `log in` and `login`, `roadmap` and `road map`, slips of the hand."""

import sqlite3
from collections.abc import Iterator
from itertools import pairwise

from git_alltoone.search import lookup
from git_alltoone.search.query import Query
from git_alltoone.text.terms import is_unspaced, stem
from git_alltoone.text.word_lists import FILLERS

_LENGTHS = range(5, 25)
# A shorter word with a letter changed, or with another first letter, is usually another word.
_ANY_SLIP, _FIRST_LETTER_TOO = 6, 8
_SHORTEST_PART = 3
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщъыьэюя"


def respell(db: sqlite3.Connection, query: Query) -> Query:
    keys = dict(query.keys)
    for first, second in pairwise(query.words):
        is_part = len(first) >= _SHORTEST_PART and first not in FILLERS and len(second) > 1
        if is_part and lookup.frequency(db, joined := stem(first + second)):
            keys.setdefault(joined, f"{first} {second}")
    unknown = [word for term, word in query.keys.items() if not lookup.find_term(db, term).docs]
    guesses = {}
    for word in unknown:
        if len(word) in _LENGTHS and word.isalpha() and not is_unspaced(word):
            if parts := _parts(db, word):
                keys = dict.fromkeys(parts, word) | keys
            else:
                guesses[word] = _corrected(db, word)
    # In a question of which memory knows no word, one word that is a letter away from a known one is chance.
    if len(unknown) < len(query.keys) or all(map(guesses.get, unknown)):
        keys = {term: word for word, found in guesses.items() for term in found} | keys
    return query._replace(keys=keys)


def _parts(db: sqlite3.Connection, word: str) -> list[str]:
    """Only where the memory has them side by side, so that `carpet` finds neither cars nor pets."""
    for at in range(_SHORTEST_PART, len(word) - 1):
        if lookup.frequency(db, first := stem(word[:at])) and lookup.has_phrase(db, first, stem(word[at:])):
            return [stem(part) for part in (word[:at], word[at:]) if part not in FILLERS]
    return []


def _corrected(db: sqlite3.Connection, word: str) -> list[str]:
    # Stemming is slow, so it is spent on the slips that start like a known term.
    starts = {term[:-1] for term in lookup.terms_starting(db, word[0])}
    likely = (
        slip
        for slip in set(_slips(word))
        if slip[0] != word[0] or any(slip[:end] in starts for end in range(_SHORTEST_PART, len(slip)))
    )
    return lookup.commonest(db, set(map(stem, likely)))


def _slips(word: str) -> Iterator[str]:
    """What was meant, if two letters were swapped, or one was left out, added or changed."""
    letters = _LATIN if word.isascii() else _CYRILLIC
    for at in range(0 if len(word) >= _FIRST_LETTER_TOO else 1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + other + letter + tail for other in letters)
        if len(word) >= _ANY_SLIP:
            yield from (head + other + tail for other in ("", *letters))
    yield from (word + other for other in letters)
