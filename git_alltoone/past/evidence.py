"""How clearly a passage bears on a request. Pure.

BM25 ranks well, but a long prompt that merely shares words scores as high as a short one that is apt. So this
asks how much of one stretch of the request the passage covers, how much of its title that stretch covers, and
whether it gives a reason at all. Whatever makes a chance match likelier counts against it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import log

from git_alltoone.model.notes import CHAT, COMMIT
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past.common_words import ASKS_WHY, AT_HAND, CHORE, LEAD, NEW_WORK, SETTLES
from git_alltoone.past.passage import Entry
from git_alltoone.past.request import COMMON, RAREST, Request

_SHORTEST, _SEVERAL, _LONGEST = 4, 16, 24  # Terms in a stretch, in one of several sentences, and in any.
_PLACES = (1, 0.85, 0.6)  # What a match is worth in the title, the body and the code.
_NEARBY, _DWELT_ON = 0.7, 1.2  # In a related passage alone, and in a turn and one beside it.
_USUAL_LENGTH = 25  # Terms. A longer text holds more words by chance.
_TELLING = 3.5  # Beyond this weight, another shared word says more than a rarer one.
_LARGE = 2000  # Passages.
_DOUBT = 5  # Joins each total, so that a few words all matched say less than many.


class Evidence(NamedTuple):
    shared: float  # The terms in common with the best stretch of the request.
    together: float  # Their share of all those in common. Chance scatters its matches.
    rarest: float
    covered: float  # The share of the stretch that the passage has.
    title: float  # The share of the passage's title that the stretch has.
    explains: float  # It is more than a title.
    settles: float  # It has the words of a reason or a rule.
    deliberate: float  # It has a revert, or is one, or was recorded. Half, where the user lays down a rule.
    is_vague: float  # The request has only common words.
    unheard_of: float  # The stretch has rare words that a large history never uses.
    is_chore: float  # To run, show or explain something, or to touch up the code at hand.
    is_new_work: float  # Which old commits seldom decide, though a rule may.
    # Logarithms.
    passage_length: float
    request_length: float
    passages: float

    @property
    def strength(self) -> float:
        """It clearly bears on the request from 0 up."""
        return _BASE + sum(value * worth for value, worth in zip(self, _WORTH, strict=True))


# Log-odds, fitted to benchmarks/requests/tuning and rounded.
_WORTH = Evidence(
    shared=0.54,
    together=1.6,
    rarest=0.37,
    covered=6.2,
    title=5.2,
    explains=1.3,
    settles=1.9,
    deliberate=1.4,
    is_vague=-2.1,
    unheard_of=-0.65,
    is_chore=-3,
    is_new_work=-2,
    passage_length=-0.24,
    request_length=-2.2,
    passages=-0.1,
)
_BASE = -2.1


class Found(NamedTuple):
    entry: Entry
    related: Sequence[Entry]  # Its reverts, or the turns around it.
    strength: float
    matched: tuple[str, ...]  # The request's words in it.
    coverage: float  # Their share of the whole request.
    by_meaning: float | None = None  # Its share of the match, where a model had a say.


def stretches(request: Request) -> Iterator[set[str]]:
    """Each sentence, alone and with the next few. One that runs on is cut up."""
    parts = [
        sentence[at : at + _LONGEST]
        for sentence in request.wording.sentences
        for at in range(0, max(len(sentence) - _LONGEST // 2, 1), _LONGEST // 2)
    ]
    for start in range(len(parts)):
        stretch: set[str] = set()
        for part in parts[start : start + 4]:
            if stretch and len(stretch) + len(part) > _SEVERAL:
                break
            if len(stretch := stretch.union(part)) >= _SHORTEST:
                yield stretch
    if len(request.weights) <= _SEVERAL:
        yield set(request.weights)


class Judge:
    def __init__(self, request: Request, title_weights: Mapping[str, float], passages: int) -> None:
        self._request, self._title_weights, self._passages = request, title_weights, passages
        weights = request.weights
        self._stretches = [(terms, sum(weights[t] for t in terms) + _DOUBT) for terms in stretches(request)]
        self._whole = sum(weights.values())
        self._is_vague = max(weights.values(), default=0) <= COMMON
        self._unheard_of = {t for t in weights.keys() - request.matches.keys() if weights[t] >= RAREST}
        text = request.wording.text.lower()
        self._is_chore = bool(
            re.match(LEAD + CHORE, text) or re.search(AT_HAND, text[:80])
        ) and not re.search(ASKS_WHY, text)
        self._is_new_work = bool(re.match(LEAD + NEW_WORK, text))

    def __call__(self, entry: Entry, related: Sequence[Entry] = ()) -> Found:
        request, own = self._request, self._held(entry, 1, 0)
        held, around = dict(own), sum(text.count(" ") for other in related for text in other.terms)
        for other in related:
            for term, weight in self._held(other, _NEARBY, around).items():
                dwelt_on = _DWELT_ON * own.get(term, 0) if entry.passage.kind == CHAT else 0
                held[term] = max(held.get(term, 0), weight, dwelt_on)
        matched = tuple(word for term, word in request.wording.words.items() if term in own)
        coverage = sum(request.weights[term] for term in own) / (self._whole or 1)
        return Found(entry, related, self._evidence(entry, related, held).strength, matched, coverage)

    def _evidence(self, entry: Entry, related: Sequence[Entry], held: Mapping[str, float]) -> Evidence:
        sums = ((sum(held[t] for t in held.keys() & terms), whole, terms) for terms, whole in self._stretches)
        inside, whole, best = max(sums, key=lambda it: it[0] * (1 + 10 / it[1]), default=(0, 1, set()))
        matches, title, kind = self._request.matches, set(entry.terms.title.split()), entry.passage.kind
        in_title = sum(
            max(w * (term in best) for term, w in matches[form]) for form in title & matches.keys()
        )
        length = entry.terms.body.count(" ")
        return Evidence(
            shared=sum(min(weight, _TELLING) for term, weight in held.items() if term in best),
            together=inside / (sum(held.values()) or 1),
            rarest=max(held.values(), default=0),
            covered=inside / whole,
            title=in_title / (sum(self._title_weights[term] for term in title) + _DOUBT),
            explains=length > 3 or kind != COMMIT,
            settles=any(settles(one.passage.text) for one in (entry, *(related if kind == CHAT else ()))),
            deliberate=_deliberate(entry, related),
            is_vague=self._is_vague,
            unheard_of=min(len(best & self._unheard_of), 3) * min(self._passages / _LARGE, 1),
            is_chore=self._is_chore,
            is_new_work=self._is_new_work and kind == COMMIT,
            passage_length=log(length + 10),
            request_length=log(self._whole + 15),
            passages=log(self._passages + 50),
        )

    def _held(self, entry: Entry, share: float, length: int) -> dict[str, float]:
        """The request's terms in it, each with what that match is worth."""
        matches, held = self._request.matches, dict[str, float]()
        for text, worth in zip(entry.terms, _PLACES, strict=True):
            terms = set(text.split())
            by_chance = log(max(len(terms), length, _USUAL_LENGTH) / _USUAL_LENGTH)
            for form in terms & matches.keys():
                for term, weight in matches[form]:
                    held[term] = max(held.get(term, 0), share * worth * (weight - by_chance))
        return held


def _deliberate(entry: Entry, related: Sequence[Entry]) -> float:
    if entry.passage.kind == CHAT:
        return 0.5 * any(settles(t.passage.text) for t in (entry, *related) if not t.passage.refers_to)
    return bool(related) or entry.passage.kind != COMMIT


def settles(text: str) -> bool:
    return bool(re.search(SETTLES, text[:2000].lower()))
