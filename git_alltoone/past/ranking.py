"""From a request to the passages that bear on it most. It starts from the rarest terms, and stops in time."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest

from git_alltoone.past import index
from git_alltoone.past.chats import Chats
from git_alltoone.past.commits import Commits
from git_alltoone.past.evidence import Found, Judge, stretches
from git_alltoone.past.passage import Entry
from git_alltoone.past.request import Request, Wording, is_everyday, weigh, weight

Source = Commits | Chats

_MOST_POSTINGS = 7000
_MOST_TOGETHER = 200
_PLACES = (1, 0.8, 0.4)  # A match in the title, the body and the code. The last two are often long.
_RELATIVE, _MOST_RESPELT = 0.7, 80


def request_for(source: Source, wording: Wording, ceilings: Mapping[str, float]) -> Request:
    forms = dict(wording.forms)
    for term in [term for term in forms if len(term) > 4 and not is_everyday(term)][:_MOST_RESPELT]:
        forms[term] = dict.fromkeys(index.relatives(source.db, term), _RELATIVE) | forms[term]
    wording = wording._replace(forms=forms)
    return weigh(wording, index.frequencies(source.db, wording.sought), index.size(source.db), ceilings)


def candidates(source: Source, request: Request, most: int) -> list[int]:
    """The rows that share most with any one stretch of the request."""
    holders, best = _holders(source, request), dict[int, float]()
    for terms in {frozenset(terms) for terms in (request.weights, *stretches(request))}:
        sums: dict[int, float] = {}
        for term in sorted(terms & holders.keys()):
            for row, worth in holders[term].items():
                sums[row] = sums.get(row, 0) + worth
        for row in nlargest(most, sums, key=sums.__getitem__):
            best[row] = max(best.get(row, 0), sums[row] / (len(terms) + 10) ** 0.5)
    return nlargest(most, sorted(best), key=best.__getitem__)


def judged(source: Source, request: Request, entries: Sequence[Entry]) -> list[Found]:
    titles, size = {term for entry in entries for term in entry.terms.title.split()}, index.size(source.db)
    counts = index.frequencies(source.db, titles)
    judge = Judge(request, {term: weight(term, counts.get(term, 0), size) for term in titles}, size)
    return best_first(judge(entry, source.related(entry)) for entry in entries)


def best_first(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda one: (-one.strength, -one.entry.passage.time, one.entry.passage.id))


def _holders(source: Source, request: Request) -> dict[str, dict[int, float]]:
    """For each of the request's terms, the rows that match it, and how well."""
    holders: dict[str, dict[int, float]] = {}

    def take(forms: Sequence[str], most: int) -> None:
        rows = [(row, _PLACES[at]) for row, at in index.holders(source.db, forms, most) if source.has(row)]
        for term, worth in (match for form in forms for match in request.matches[form]):
            known = holders.setdefault(term, {})
            known.update({row: part * worth for row, part in rows if known.get(row, 0) < part * worth})

    counts, room, common = index.frequencies(source.db, request.matches), _MOST_POSTINGS, []
    for form in sorted(counts, key=counts.__getitem__):
        if (room := room - counts[form]) >= 0:
            take([form], _MOST_POSTINGS)
        elif form in request.weights:
            common.append(form)
    if len(holders) < 3:  # Words too common to be listed one by one can still be rare together.
        for size in range(min(len(common), 3), 0, -1):
            take(common[:size], _MOST_TOGETHER)
    return holders
