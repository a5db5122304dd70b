"""Matching turns as conversations, with the chat that has the last word first."""

from collections.abc import Iterator, Sequence

from git_alltoone.past.chats import Chats
from git_alltoone.past.evidence import Found, settles
from git_alltoone.past.quotes import Quote

_BEFORE, _AFTER = 2, 5  # Exchanges around a match.
# What a later chat needs from the request and the earlier chat together, and the least from the request.
_AMENDS, _NO_WORDS = -4, -5
_MOST_CHATS = 3


def by_chat(chats: Chats, found: Sequence[Found]) -> list[Quote]:
    """One for each chat, around its best match and any other that is nearly as good."""
    threads: dict[str, list[Found]] = {}
    for one in found:
        threads.setdefault(one.entry.passage.thread, []).append(one)
    quotes = []
    for best, *others in threads.values():
        anchors = [best.entry, *(one.entry for one in others[:2] if one.strength > best.strength - 2)]
        anchors.sort(key=lambda entry: (entry.passage.time, entry.row))
        turns = {turn.row: turn for anchor in anchors for turn in chats.around(anchor, _BEFORE, _AFTER)}
        if turns:  # An answer whose message was taken out of the log by hand has none.
            quotes.append(Quote(best, list(turns.values()), {anchor.row for anchor in anchors}))
    return quotes


def gist(quote: Quote) -> Iterator[str]:
    for turn in quote.entries:
        if turn.row in quote.anchors or settles(turn.passage.text):
            yield turn.passage.text[:400]


def latest_first(quotes: list[Quote], on_its_subject: list[Quote]) -> list[Quote]:
    """A later chat may amend the best one in words that the request doesn't have, but that chat does."""
    best, own = quotes[0].found, {quote.passage.thread: quote for quote in quotes}
    bearing = {thread: q for thread, q in own.items() if q.found.strength >= max(best.strength - 5, 0)}
    for alike in on_its_subject:
        quote = own.get(thread := alike.passage.thread, alike)
        by_request = max(quote.found.strength, _NO_WORDS) if thread in own else _NO_WORDS
        is_later = alike.passage.time > best.entry.passage.time
        if is_later and by_request + alike.found.strength > _AMENDS and _settles_anything(alike):
            anchored = quote if quote.found.strength >= 0 else alike
            bearing[thread] = anchored._replace(found=quote.found._replace(strength=best.strength))
    first = sorted(bearing.values(), key=lambda quote: -quote.found.strength)[:_MOST_CHATS]
    threads = {quote.passage.thread for quote in first}
    rest = (quote for thread, quote in own.items() if thread not in threads)
    return [*sorted(first, key=lambda quote: -quote.passage.time), *rest]


def _settles_anything(quote: Quote) -> bool:
    return any(settles(turn.passage.text) for turn in quote.entries)
