"""Commits and old chats among recall's hits. They come after what people recorded."""

from collections.abc import Iterator, Sequence
from math import exp

from git_alltoone.model.notes import CHAT, COMMIT, PRIVATE
from git_alltoone.past.passage import SHORT_ID
from git_alltoone.past.past import Past
from git_alltoone.past.quotes import Quote, excerpt, speaker, turns_that_settle
from git_alltoone.past.request import read_wording
from git_alltoone.recall.library import Library
from git_alltoone.search.documents import Document
from git_alltoone.search.ranking import Hit
from git_alltoone.search.relevance import IndexedDocument
from git_alltoone.search.vectors import Model

REVERTED, REVERTS, REVERTED_BY = "reverted", "reverts", "reverted by"

_MESSAGE, _TURNS = 800, 1500  # Bytes.
_FALL = 6  # This far under the best strength, a match is worth 1/e.
_UNDER = 0.9  # Of the last recorded hit's score.
_MOST = 1000


def with_past(
    library: Library,
    recorded: list[Hit],
    texts: Sequence[str],
    kinds: Sequence[str],
    limit: int,
    model: Model | None,
) -> list[Hit]:
    """With no texts, the newest. A recorded hit gives up its place only to one with twice its words."""
    kinds = [kind for kind in kinds if kind == CHAT or not library.only_private]
    if not (library.past and kinds and limit > 0):
        return recorded
    quotes = [q for q in _quotes(library.past, texts, min(limit, _MOST), model) if q.passage.kind in kinds]
    sought = read_wording("\n".join(texts), with_talk=True).sought
    best = max((quote.found.strength for quote in quotes), default=0)
    own_ids, hits = {hit.document.id for hit in recorded}, list[Hit]()
    for quote in quotes:
        # Where only the user's own words match, the message is among the notes already.
        if quote.passage.kind == COMMIT or not (quote.passage.id in own_ids and _is_lone(quote, sought)):
            hits += _hits(quote, sought, exp((quote.found.strength - best) / _FALL))
    # An old message must not stand above the chat that amended it.
    turns = {turn.id for hit in hits for turn in hit.context}
    recorded = [hit for hit in recorded if hit.document.id not in turns]
    for hit in hits[: max(limit // 3, limit > 1)]:
        if (
            len(recorded) > limit - hits.index(hit) - 1
            and len(hit.matched) >= 2 * len(recorded[-1].matched) > 0
        ):
            recorded.pop()
    under = _UNDER * min((hit.score for hit in recorded), default=1 / _UNDER)
    past = (hit._replace(factors=hit.factors | {"past": min(under, 1)}, context=()) for hit in hits)
    return [*recorded, *past][:limit]


def _quotes(past: Past, texts: Sequence[str], limit: int, model: Model | None) -> list[Quote]:
    if not texts:
        return [*past.newest_chats(limit), *past.newest_commits(limit)]
    found = [past.look_up(text, model, limit) for text in texts]
    commits = sorted((q for one in found for q in one.commits), key=lambda quote: -quote.found.strength)
    chats = [quote for one in found for quote in one.chats]
    clear = sorted((q for q in chats if q.found.strength >= 0), key=lambda quote: -quote.passage.time)
    rest = sorted((*commits, *chats), key=lambda quote: -quote.found.strength)
    unique: dict[str, Quote] = {}
    for quote in (*clear, *rest):
        unique.setdefault(quote.passage.thread or quote.entries[0].passage.id, quote)
    return list(unique.values())


def _is_lone(quote: Quote, sought: set[str]) -> bool:
    return sum(not entry.passage.refers_to for entry in quote.entries) == 1 and not any(
        sought.intersection(" ".join(entry.terms).split())
        for entry in quote.entries
        if entry.passage.refers_to
    )


def _hits(quote: Quote, sought: set[str], match: float) -> Iterator[Hit]:
    def hit(document: Document, time: float) -> Hit:
        entry = IndexedDocument(0, time, 0, "", "", "", document)
        return Hit(entry, {"match": match}, quote.found.matched, by_meaning=quote.found.by_meaning)

    passage = quote.passage
    if passage.kind == CHAT:
        turns = turns_that_settle(quote, sought, _TURNS)
        text = "\n".join(f"{speaker(turn)}: {said}" for turn, said in turns)
        id_, thread = passage.refers_to or passage.id, passage.thread
        chat = Document(id_, text, CHAT, PRIVATE, passage.day, thread=thread, source=thread)
        yield hit(chat, passage.time)._replace(context=tuple(chat._replace(id=turn.id) for turn, _ in turns))
        return
    is_later = True
    for commit, revert in quote.with_reverts():
        subject, _, body = commit.text.partition("\n")
        text = f"{excerpt(subject, sought, _MESSAGE)}\n{excerpt(body, sought, _MESSAGE)}".strip()
        document = Document(commit.id[:SHORT_ID], text, COMMIT, at=commit.day, ref=commit.id)
        found = hit(
            document._replace(
                source=f"git show {document.id}", status=REVERTED if revert else "", successor=revert
            ),
            commit.time,
        )
        if commit == passage:
            is_later = False
            yield found
        else:
            yield found._replace(
                matched=(), via=passage.id[:SHORT_ID], link=REVERTED_BY if is_later else REVERTS
            )
