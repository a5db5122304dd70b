"""What is quoted of the past: a commit with its reverts, or the turns that settled something. Pure."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from git_alltoone.locale import _
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past.commit_text import subject_of
from git_alltoone.past.evidence import Found, settles
from git_alltoone.past.passage import SHORT_ID, Entry, Passage, sentences, telling_terms

_USERS_TURN, _AGENTS_TURN = 700, 450  # Bytes.
_LABEL = 8
_GAP = "…"


class Quote(NamedTuple):
    found: Found
    # A commit and its reverts, the newest first, or a chat's turns in their order.
    entries: Sequence[Entry]
    anchors: Collection[int] = ()  # The rows of the turns that matched best.

    @property
    def passage(self) -> Passage:
        return self.found.entry.passage

    def with_reverts(self) -> list[tuple[Passage, str]]:
        """Each commit, with the short id of the one that reverts it."""
        chain = [entry.passage for entry in self.entries]
        return [(one, next((c.id[:SHORT_ID] for c in chain if _reverts(c, one)), "")) for one in chain]


def commit_quotes(found: Iterable[Found]) -> Iterator[Quote]:
    """A cherry-pick, and a merge that repeats its commit, are given once."""
    seen: set[object] = set()
    for one in found:
        if one.entry.row not in seen and (text := " ".join(one.entry.passage.text.split())) not in seen:
            chain = sorted((one.entry, *one.related), key=lambda entry: (-entry.passage.time, entry.row))
            chain.sort(key=lambda entry: -_depth(entry.passage, [other.passage for other in chain]))
            seen.update([text], *((entry.row, subject_of(entry.passage)) for entry in chain))
            yield Quote(one, chain)


def commit_title(commit: Passage, revert: str) -> str:
    title = _("commit {id} ({date})", id=commit.id[:SHORT_ID], date=commit.day)
    return _("{commit}, reverted by {id}", commit=title, id=revert) if revert else title


def speaker(turn: Passage) -> str:
    return _("agent") if turn.refers_to else _("user")


def turns_that_settle(quote: Quote, sought: Collection[str], room: int) -> list[tuple[Passage, str]]:
    """Each with its text, cut to fit. A rule is often put last, in words that the request doesn't have."""
    turns = quote.entries
    anchors = [at for at, turn in enumerate(turns) if turn.row in quote.anchors]

    def worth(at: int) -> float:
        turn, after = turns[at], min((at - anchor for anchor in anchors), key=abs, default=0)
        shared = len({*turn.terms.title.split(), *turn.terms.body.split()}.intersection(sought))
        own = 3 * settles(turn.passage.text) + 1.5 * (not turn.passage.refers_to) + min(shared, 3)
        return own + 9 * (after == 0) - (0.3 * after if after > 0 else -0.6 * after)

    chosen: dict[int, tuple[Passage, str]] = {}
    for at in sorted(range(len(turns)), key=worth, reverse=True):
        passage = turns[at].passage
        text = excerpt(
            passage.text, sought, min(_AGENTS_TURN if passage.refers_to else _USERS_TURN, room - 40)
        )
        if worth(at) > -1.5 and (size := len(f"{speaker(passage)}{text}".encode()) + _LABEL) <= room:
            chosen[at], room = (passage, text), room - size
        if room < 100:
            break
    return [chosen[at] for at in sorted(chosen)]


def excerpt(text: str, sought: Collection[str], room: int) -> str:
    """On one line. Of a text that is too long, its start and the whole sentences that matter most."""
    if len((line := " ".join(text.split())).encode()) <= room:
        return line
    paragraphs = (" ".join(part.split()) for part in text.replace("\n- ", "\n\n- ").split("\n\n"))
    parts = [sentence for paragraph in paragraphs for sentence in sentences(paragraph)]

    def worth(at: int) -> float:
        shared = len(set(telling_terms(parts[at])).intersection(sought))
        return min(shared, 3) + 2 * settles(parts[at]) + 3 / (at + 1)

    chosen: dict[int, str] = {}
    room -= len(_GAP.encode()) + 1
    for at in sorted(range(len(parts)), key=worth, reverse=True):
        part = parts[at] if chosen else _cut(parts[at], room - 5)
        if (size := len(part.encode()) + 5) <= room:
            chosen[at], room = part, room - size
    shown = (chosen.get(at, _GAP) for at in range(len(parts)) if at in chosen or at - 1 in chosen or at == 0)
    return " ".join(shown)


def _cut(text: str, room: int) -> str:
    data = text.encode()
    return text if len(data) <= room else data[: max(room - 3, 0)].decode(errors="ignore") + _GAP


def _reverts(revert: Passage, other: Passage) -> bool:
    if revert == other or not revert.refers_to:
        return False
    return other.id.startswith(revert.refers_to) or f'"{subject_of(other)}"' in subject_of(revert)[:-1] + '"'


def _depth(passage: Passage, chain: Sequence[Passage]) -> int:
    """Dates can't tell the order of commits that were made in one second."""
    rest = [other for other in chain if other != passage]
    return max((1 + _depth(other, rest) for other in rest if _reverts(passage, other)), default=0)
