"""What people recorded on a request, judged like the past. It comes from recall's index."""

import sqlite3
from collections.abc import Mapping

from git_alltoone.model.items import DECISION, LESSON, QUESTION, SUPERSEDED, TASK
from git_alltoone.model.notes import CONVENTION, EVENT, FACT, GROUP, WORK
from git_alltoone.past.evidence import Judge
from git_alltoone.past.passage import Entry, Passage, terms_of
from git_alltoone.past.quotes import Quote
from git_alltoone.past.ranking import best_first
from git_alltoone.past.request import Wording, weigh, weight
from git_alltoone.recall.library import Library
from git_alltoone.search import lookup
from git_alltoone.search.documents import OUTCOME, REMARK, Document

_KINDS = (DECISION, LESSON, CONVENTION, FACT, EVENT, "preference", "quote", OUTCOME, REMARK, QUESTION)
_CANDIDATES = 25
_SHARED = lookup.Filter((WORK, GROUP), _KINDS)  # A private note is found by asking for it.


def recorded_on(library: Library, wording: Wording, ceilings: Mapping[str, float]) -> list[Quote]:
    """In a package's folder its own come first, and another's only if the request names that package."""
    ours, others = library.focus.ids(but_named_in=wording.text) if library.focus else ((), ())

    def find(db: sqlite3.Connection, wanted: lookup.Filter) -> list[Quote]:
        size, counts = lookup.size(db), lookup.frequencies(db, wording.sought)
        found = [one.document for one in lookup.sharing_most(db, counts, wanted, _CANDIDATES)]
        entries = [_entry(document) for document in found]
        # A name's joined form is a term of the past alone.
        titles = {term for entry in entries for term in entry.terms.title.split()}
        held = {term for entry in entries for text in entry.terms for term in text.split()}
        counts = dict.fromkeys(held, 1) | counts | lookup.frequencies(db, titles)
        weights = {term: weight(term, counts[term], size) for term in titles}
        judge = Judge(weigh(wording, counts, size, ceilings), weights, size)
        quotes: dict[str, Quote] = {}
        for one in best_first(map(judge, entries)):
            if document := _in_force(db, found[entries.index(one.entry)]):
                quotes.setdefault(document.id, Quote(one._replace(entry=_entry(document)), ()))
        return sorted(quotes.values(), key=lambda quote: quote.passage.id not in ours)

    return library.engine.quick_audit(find, _SHARED._replace(but_ids=others))


def _in_force(db: sqlite3.Connection, document: Document) -> Document | None:
    """For a decision that was superseded, the one that took its place."""
    for _ in range(20):
        if document.status != SUPERSEDED or not document.successor:
            break
        found = lookup.select(db, "id = ? ORDER BY status LIMIT 1", [document.successor])
        document = found[0].document if found else document._replace(successor="")
    if document.kind == QUESTION:
        return document if " → " in document.text else None  # With its answer.
    return None if document.status else document


def _entry(document: Document) -> Entry:
    kind = TASK if document.kind == OUTCOME else document.kind
    passage = Passage(document.id, kind, document.text, day=document.at[:10])
    titled = passage._replace(text=document.text.replace(document.head, f"{document.head}\n", 1))
    return Entry(0, passage, terms_of(titled))
