"""Finding the item that a user means by a REF: an id, a whole text, or a piece of one."""

import re
from collections.abc import Callable, Sequence

from git_alltoone.locale import _
from git_alltoone.locale.terms import one_of, term
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory, without
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import FILE, QUESTION, REWORDED, TASK, Closed, Item, by_key
from git_alltoone.model.records import STATE
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.fragments import has_fragment, starts_id

_MOST_REWORDINGS = 100  # A hand-edited archive may lead in a circle.


class NoMatch(Refusal):
    pass


def find(memory: Memory, kind: str, ref: str) -> Item | Closed:
    """A live item, or the ending of a closed one.

    The whole text or id of a closed item means that item, so a command that is run twice can't hit another.
    """
    return find_any(memory, (kind,), ref)


def find_any(memory: Memory, kinds: Sequence[str], ref: str) -> Item | Closed:
    """Like `find`, among several kinds."""
    ref, live = ref.strip(), [item for kind in kinds for item in memory.live(kind)]
    if meant := _in_this_package(memory, kinds, live, ref):
        return meant if isinstance(meant, Item) else _after_rewordings(memory, meant, by_key(live))
    if not any(_is_whole(item, ref) for item in live) and (ending := _ending(memory, kinds, ref)):
        return _after_rewordings(memory, ending, by_key(live))
    if found := find_among(_nearest(memory, live, ref), ref) or _by_old_id(memory, live, ref):
        return found
    if endings := [e for e in _recorded(memory) if e.item.kind in kinds and _is_whole(e.item, ref)]:
        return endings[-1]
    what = one_of(_("key file") if kind == FILE else term(kind) for kind in kinds)
    listing = {TASK: "todo list", QUESTION: "question list"}.get(kinds[0], "resume --json")
    message = _("no {what} matches {ref}", what=what, ref=quoted(ref))
    raise NoMatch(message, _("see them with: git alltoone {listing}", listing=listing))


def find_live(memory: Memory, kind: str, ref: str) -> Item:
    found = find(memory, kind, ref)
    if isinstance(found, Closed):
        raise already_closed(found)
    return found


def find_closed(memory: Memory, kind: str, ref: str) -> Item:
    """A closed item also by a piece of its text. Where none matches, it is the open one."""
    ref, live = ref.strip(), by_key(memory.live(kind))
    if not any(_is_whole(item, ref) for item in live.values()):
        endings = (
            e
            for e in (*memory.archive.entries(), *_recorded(memory))
            if e.item.kind == kind and e.ended and e.state != REWORDED
        )
        closed = without(by_key(entry.item for entry in endings).values(), live)
        if found := find_among(_nearest(memory, closed, ref), ref):
            return found
    found_open = find(memory, kind, ref)
    return found_open.item if isinstance(found_open, Closed) else found_open


def refuse_taken_words(memory: Memory, old: Item, new: Item) -> None:
    if new.key != old.key and new.key in by_key(memory.live(new.kind)):
        message = _(
            "{text} is listed already, as {id}, so nothing was changed", text=quoted(new.text), id=new.id
        )
        raise Refusal(message, _("give other words, or close one of the two"))


def already_closed(ending: Closed) -> Refusal:
    item = ending.item
    closed = (
        _("{state} by {successor}", state=term(ending.state), successor=quoted(ending.successor))
        if ending.successor
        else term(ending.state)
    )
    return Refusal(
        _(
            "the {kind} {text} was {closed} on {date}",
            kind=term(item.kind),
            text=quoted(item.line),
            closed=closed,
            date=ending.date,
        ),
        _("to undo that: git alltoone todo reopen {id}", id=item.id)
        if item.kind == TASK
        else _("add it again, or give the id of the one that you mean"),
    )


def _in_this_package(
    memory: Memory, kinds: Sequence[str], live: list[Item], ref: str
) -> Item | Closed | None:
    """By its words without the prefix. Also a closed one, or a second run would hit another package's."""
    if not (memory.place and memory.details and ref) or any(item.id == ref.casefold() for item in live):
        return None
    from git_alltoone.text.packages import OTHER, OWN, read_line

    place, all_details = memory.place, AllDetails(memory)

    def standing(item: Item) -> int:
        return place.standing(item.text, all_details.of(item).paths)

    def has_the_words(item: Item) -> bool:
        return read_line(item.text, all_details.of(item).paths).words.casefold() == ref.casefold()

    matching = [item for item in live if has_fragment(item.line, ref)]
    if whole := [item for item in matching if standing(item) == OWN and has_the_words(item)]:
        return find_among(whole, ref)
    endings = (e for e in memory.archive.mentioning(ref) if e.ended and e.item.kind in kinds)
    closed = [e for e in endings if has_fragment(e.item.line, ref) and standing(e.item) == OWN]
    if any(standing(item) != OTHER or _is_whole(item, ref) for item in matching) or not matching:
        closed = [ending for ending in closed if has_the_words(ending.item)]
    return closed[-1] if closed else None


def _nearest(memory: Memory, items: Sequence[Item], ref: str) -> Sequence[Item]:
    """Where a piece of text matches in several packages: this one's, or else what is common."""
    if not (place := memory.place) or any(ref.casefold() == item.id for item in items):
        return items
    all_details, matching = AllDetails(memory), [item for item in items if has_fragment(item.line, ref)]
    matching = [item for item in matching if _is_whole(item, ref)] or matching
    host_statuses = {item: place.standing(item.text, all_details.of(item).paths) for item in matching}
    best = min(host_statuses.values(), default=0)
    return [item for item in matching if host_statuses[item] == best] or items


def _is_whole(item: Item, ref: str) -> bool:
    return ref.casefold() in (item.id, item.text.casefold(), item.line.casefold())


def _ending(memory: Memory, kinds: Sequence[str], ref: str) -> Closed | None:
    is_id = re.fullmatch("[0-9a-fA-F]{8}", ref)
    entries = memory.archive.entries() if is_id else memory.archive.mentioning(ref)
    endings = [e for e in entries if e.ended and e.item.kind in kinds and _is_whole(e.item, ref)]
    return endings[-1] if endings else None


def _recorded(memory: Memory) -> list[Closed]:
    """The archive has one line for closings that read alike, and a merge or a revert may take that out."""
    closed = (fate for fate in memory.records.fates.all_closed() if fate.wording.text)
    return [
        Closed(fate.wording, last.writes[STATE], last.date) for fate in closed for last in fate.closings[-1:]
    ]


def _after_rewordings(memory: Memory, ending: Closed, live: dict[str, Item]) -> Item | Closed:
    for __ in range(_MOST_REWORDINGS):
        if ending.state != REWORDED:
            break
        successor = Item(ending.item.kind, ending.successor)
        if successor.key in live:
            return live[successor.key]
        later = (e for e in memory.archive.mentioning(ending.successor) if e.item.key == successor.key)
        if not (endings := [entry for entry in later if entry.ended]):
            break
        ending = endings[-1]
    return ending


def _by_old_id(memory: Memory, live: Sequence[Item], ref: str) -> Item | None:
    """An entry has the ids of the item's earlier wordings."""
    entry = memory.details.with_id(ref.casefold()) if re.fullmatch("[0-9a-fA-F]{8}", ref) else None
    return by_key(live).get(entry.item.key) if entry else None


def find_among(items: Sequence[Item], ref: str) -> Item | None:
    """Refuses a REF that matches several."""
    tests: tuple[Callable[[Item], bool], ...] = (
        lambda item: item.id == ref.casefold() or ref in (item.text, item.line),
        lambda item: _is_whole(item, ref),
        lambda item: has_fragment(item.line, ref),
        lambda item: starts_id(item.id, ref),
    )
    matches = next(filter(None, ([item for item in items if ref and test(item)] for test in tests)), [])
    if len(matches) < 2:
        return next(iter(matches), None)
    kinds = {item.kind for item in matches}
    what = _("item") if len(kinds) > 1 else _("key file") if FILE in kinds else term(matches[0].kind)
    choices = "".join(f"\n  {item.id}  {quoted(item.line)}" for item in matches[:10])
    message = _(
        "{ref} matches {count} {what}s:{choices}",
        ref=quoted(ref),
        count=len(matches),
        what=what,
        choices=choices,
    )
    raise Refusal(message, _("give one of the ids"))
