"""A prompt or a query as the things that it names, each with what it weighs. Pure."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from math import log

from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past import common_words
from git_alltoone.past.passage import compounds, sentences, telling_words
from git_alltoone.text.terms import is_unspaced, stem

_START, _END = 4000, 2000  # Characters of a long prompt. Its middle is a pasted log.
_MOST_WORDS = 400
# The most that a word weighs, in nats. A word of weight 7 is in one passage of about 1,000.
_EVERYDAY, COMMON, _FAMILIAR, RAREST = 2.0, 3.8, 5.2, 7.5
_UNSEEN = 150  # Passages that a small history is taken to have besides its own.
_PAIR, _UNSEEN_PAIR = 0.8, 0.25  # Pairs of characters overlap, and half of them are no words.
_SYNONYM, _JOINED = 0.7, 0.8
_PART = 0.7  # Of a name, which counts as well.
_NAME = re.compile(
    r"(?a)\b(?:[A-Za-z]\w*?[a-z][A-Z]\w*|_*[A-Za-z][A-Za-z0-9]*+(?:(?:_++|\.|::)[A-Za-z0-9]++)++)"
)


class Wording(NamedTuple):
    text: str
    sentences: list[list[str]]  # The terms of each, in order.
    words: dict[str, str]  # Each term as it was typed.
    parts: frozenset[str]  # Those that stand only inside a name from code.
    forms: dict[str, dict[str, float]]  # For each, the terms that match it, and how well.

    @property
    def sought(self) -> set[str]:
        return {form for forms in self.forms.values() for form in forms}


class Request(NamedTuple):
    wording: Wording
    weights: dict[str, float]
    # For a term of a passage: the request's terms that it matches, and the weight of each match.
    matches: dict[str, list[tuple[str, float]]]


def read_wording(text: str, with_talk: bool = False) -> Wording:
    text = text.encode(errors="replace").decode()
    if len(text) > _START + _END:
        text = f"{text[:_START]}\n{text[-_END:]}"
    talk = frozenset() if with_talk else _listed(common_words.TALK)
    parts, words, joined = [], dict[str, str](), dict[str, dict[str, float]]()
    for sentence in _ends_first(sentences(text)):
        typed = [word for word in telling_words(sentence) if stem(word) not in talk][:_MOST_WORDS]
        names = compounds(sentence)
        if typed and len(words) < _MOST_WORDS:
            parts.append([*map(stem, typed), *names])
            words = {stem(word): word for word in typed} | names | words
            for pair in pairwise(typed):  # "time zone" finds "timezone".
                if (whole := "".join(pair)).isascii() and stem(whole) not in words:
                    for word in pair:
                        joined.setdefault(stem(word), {})[stem(whole)] = _JOINED
    same = _synonyms()
    forms = {t: dict.fromkeys(same.get(t, ()), _SYNONYM) | joined.get(t, {}) | {t: 1} for t in words}
    alone = set(map(stem, telling_words(_NAME.sub(" ", text))))
    whole_names = {stem(re.sub(r"[\W_]", "", name).lower()) for name in _NAME.findall(text)}
    return Wording(text, parts, words, frozenset(words.keys() - alone - whole_names), forms)


def weigh(
    wording: Wording, frequencies: Mapping[str, int], size: int, ceilings: Mapping[str, float]
) -> Request:
    """`frequencies` says how many of `size` passages hold each term. `ceilings` are its weights elsewhere."""
    weights = {term: weight(term, frequencies.get(term, 0), size) for term in wording.words}
    weights |= {term: _PART * weights[term] for term in wording.parts}
    weights = {term: min(value, ceilings.get(term, value)) for term, value in weights.items()}
    matches: dict[str, list[tuple[str, float]]] = {}
    for term, forms in wording.forms.items():
        for form, share in forms.items():
            if form in frequencies:
                worth = min(weights[term], weight(form, frequencies[form], size))
                matches.setdefault(form, []).append((term, share * worth))
    return Request(wording, weights, matches)


def weight(term: str, holders: int, size: int) -> float:
    """How unlikely a passage is to hold the term by chance. The passage that is judged doesn't count."""
    most = max(RAREST, log(size + 1) - 0.5)
    if term in _listed(common_words.EVERYDAY) or (term.isdigit() and len(term) < 3):
        most = _EVERYDAY
    elif term in _listed(common_words.COMMON) or term.isdigit():
        most = COMMON
    elif term in _listed(common_words.FAMILIAR):
        most = _FAMILIAR
    found = min(most, log((size + _UNSEEN) / (holders - 1))) if holders > 1 else most
    return found * (_PAIR if holders else _UNSEEN_PAIR) if is_unspaced(term) else found


def is_everyday(term: str) -> bool:
    return term in _listed(common_words.EVERYDAY)


def _ends_first(parts: list[str]) -> list[str]:
    """Of very many sentences, those in the middle go first."""
    return parts if len(parts) <= 60 else [*parts[:30], *parts[-15:]]


@cache
def _listed(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = ([stem(word) for word in group.split()] for group in common_words.SAME.split(","))
    return {term: group for group in groups for term in group}
