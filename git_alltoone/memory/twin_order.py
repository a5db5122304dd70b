"""Twins may order their questions and key files differently. The listing says which of them was edited."""

from git_alltoone.formats.record_file import record_file
from git_alltoone.memory.listing import Listing
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.model import names
from git_alltoone.model.items import FILE, QUESTION, Items, View, by_key


def in_one_order(view: View, parsed: ParsedFiles, with_moves: bool) -> View:
    """`view` is their merge. Without moves, the twin that was not edited gives the order."""
    for kind in (QUESTION, FILE):
        one, other = by_key(parsed.handoff.view.of(kind)), by_key(parsed.context.of(kind))
        twins = [
            tuple(item for key, item in own.items() if key in one and key in other) for own in (one, other)
        ]
        if list(by_key(twins[0])) == list(by_key(twins[1])):
            continue
        listing = Listing(record_file(parsed.texts.get(names.RECORDS, "")).listing)
        # A write leaves the lines under subheadings where they are, so their order says nothing.
        first, second = (
            (not file.has_groups(kind), _has_moves(twin, listing) == with_moves)
            for file, twin in zip((parsed.handoff, parsed.questions), twins, strict=True)
        )
        if first != second:
            view = view._replace(lists=view.lists | {kind: _ordered_as(twins[second > first], view.of(kind))})
    return view


def _has_moves(twin: Items, listing: Listing) -> bool:
    places = [place for place in map(listing.position, twin) if place is not None]
    return places != sorted(places)


def _ordered_as(twin: Items, items: Items) -> Items:
    """Those that the twin lacks keep their places."""
    own, shared = by_key(items), by_key(twin)
    keys = (key for key in shared if key in own)
    return tuple(own[next(keys) if key in shared else key] for key in own)
