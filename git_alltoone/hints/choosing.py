"""Whether a prompt asks for anything, and which of the things found clearly bear on it. Pure."""

import re
from collections.abc import Collection, Sequence

from git_alltoone.hints.said_once import line_mark
from git_alltoone.model.items import DECISION
from git_alltoone.model.notes import CHAT, COMMIT
from git_alltoone.past.quotes import Quote
from git_alltoone.past.request import Wording, is_everyday

_MOST = {COMMIT: 4, CHAT: 3}
_MOST_RECORDED = 3
# Once one thing clearly bears on the request, a runner-up may be this far under the bar, and under the best.
_SLACK, _BEHIND = 2.0, 6.0
# What a host sends in the user's name: its notices, and our own words when they buy a turn.
_NOT_TYPED = re.compile(r"<(?:task-notification|local-command|command-name)|Stop hook feedback:|AllToOne")


def is_request(wording: Wording) -> bool:
    """Not "ok go on", nor "fix the failing test"."""
    telling = [term for term in wording.words if not is_everyday(term)]
    return bool(telling) and len(wording.words) > 1 and not _NOT_TYPED.match(wording.text)


def bearing(recorded: Sequence[Quote], chats: Sequence[Quote], commits: Sequence[Quote]) -> list[Quote]:
    """In the order in which they are told: what somebody chose to record, then chats, then commits."""
    best = max((quote.found.strength for quote in (*recorded, *chats, *commits)), default=-1)
    if best < 0:
        return []
    bar = max(-_SLACK, best - _BEHIND)
    own = max((quote.found.strength for quote in commits), default=0)
    return [
        *[quote for quote in recorded if quote.found.strength >= 0][:_MOST_RECORDED],
        *[quote for quote in chats if quote.found.strength >= min(max(bar, -1), 0)][: _MOST[CHAT]],
        *[q for q in commits if q.found.strength >= min(bar, max(own - 1, 0))][: _MOST[COMMIT]],
    ]


def untold(quotes: Sequence[Quote], told: Collection[str]) -> list[Quote]:
    """What the chat has heard is dropped after the choice, so that nothing weaker takes its place."""
    return [quote for quote in quotes if not set(marks_of(quote)).issubset(told)]


def marks_of(quote: Quote) -> list[str]:
    if quote.passage.kind == CHAT:
        return [quote.entries[-1].passage.id]
    if quote.passage.kind == COMMIT:
        return [quote.entries[0].passage.id[:12]]
    if quote.passage.kind == DECISION:  # Two may differ in their reasons alone.
        return [quote.passage.id]
    return [line_mark(quote.passage.text.partition("\n")[0])]
