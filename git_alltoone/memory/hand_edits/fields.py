"""Telling a field that was edited by hand from one that a merge has left as it is."""

from collections.abc import Iterable, Iterator

from git_alltoone.formats.details_file import as_one_value, values_of
from git_alltoone.formats.record_file import pieces_of
from git_alltoone.memory.listing import Listing, value_hash
from git_alltoone.memory.recorder import Recorder
from git_alltoone.memory.settle import details_of
from git_alltoone.model.changes import CHANGED, Change, Field
from git_alltoone.model.fields import LISTS, Details
from git_alltoone.model.items import OPEN, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import Record, is_adopted
from git_alltoone.records.fate import LISTED, WAITS, Fate, joined, named_key
from git_alltoone.records.item_fields import fields_of
from git_alltoone.records.record_set import Records
from git_alltoone.text.secrets import mask


class Line(NamedTuple):
    item: Item
    was: Item  # Other than `item` where the line was retyped.
    place: str  # In the listing.
    is_new: bool  # It has just got its first record.
    has_details_file: bool  # If that is missing, nobody has cut an entry.


def record_fields(recorder: Recorder, listing: Listing, line: Line, fate: Fate | None) -> None:
    """Only a note may have no fate."""
    item, fields = line.item, list[Field]()
    own = fate or Fate((named_key(item),), item, (), {}, (), True)
    namesakes = [record for key in recorder.fates.keys_with(item) for record in recorder.fates.stored(key)]
    for name, value in fields_of(item).items() if item.kind in LISTED else ():
        listed = listing.line_values(line.was, line.place, name)
        fields += _typed_value(own, name, value, listed, namesakes, recorder.memory.records)
    fields += _in_its_details(recorder, listing, line._replace(is_new=line.is_new or not fate), own)
    if fields:
        recorder.write(Change(item, CHANGED, fields=tuple(fields)), fate)


def _in_its_details(recorder: Recorder, listing: Listing, line: Line, fate: Fate) -> Iterator[Field]:
    item, memory = line.item, recorder.memory
    # The entry of an open item that is listed as closed is from a side that had not seen it reopened.
    if not line.is_new and any(map(listing.has_closed_details, fate.keys)):
        return
    entries = details_of(memory.details, recorder.fates, fate, item)
    has_details = any(" " in name or name in Details._fields for name in fate.heads)
    if not (entries or (has_details and line.has_details_file)):
        return
    owners = {*fate.keys} if item.kind in LISTED else {*fate.keys, item.id, *(entry.key for entry in entries)}
    values = [pair for entry in entries for pair in values_of(entry.details)]
    for name in Details._fields:
        listed = set[str]().union(*(listing.values(key, name) for key in owners if not line.is_new))
        texts = list(dict.fromkeys(text for field, text in values if field == name))
        if name in LISTS:
            yield from _typed_entries(name, texts, _spellings(recorder, fate, name), listed)
        else:
            typed = as_one_value(name, [text for text in texts if value_hash(text) not in listed] or texts)
            yield from _typed_value(fate, name, typed, listed, fate.records, memory.records)


def _spellings(recorder: Recorder, fate: Fate, field: str) -> dict[str, set[str]]:
    """For each entry of a list, the texts that an entry may have for it. A wait may be in older words."""
    found: dict[str, set[str]] = {}
    written = fate.entries(field)
    for name, text in recorder.fates.texts(fate, field).items():
        records = recorder.fates.stored(name.partition(" ")[2]) if field in WAITS else ()
        found.setdefault(text, {text}).update((written[name], *(r.wording.text for r in records)))
    return found


def _typed_value(
    fate: Fate, name: str, value: str, listed: set[str], past: Iterable[Record], records: Records
) -> list[Field]:
    recorded = fate.value(name) or (OPEN if name == "status" else "")
    if value.split() == recorded.split():
        return []
    past = list(past)
    is_listed = value_hash(value) in listed if value.strip() else not listed
    if is_listed and not (value.strip() and _is_migrated_twice(fate, name, value, listed, past)):
        return []
    if len(listed) > 1:  # A merge has joined them, which is no edit.
        merged = [r.writes[name] for r in past if name in r.writes and value_hash(r.writes[name]) in listed]
        if merged and _parts(value) == _parts(joined(name, merged)):
            return []
    # Merge after merge may join values that were joined already, or replaced since. No record has the whole.
    written = {r.writes[name] for r in past if r.writes.get(name)}
    pieces = [parts for parts in map(_parts, written) if {*parts} <= {*_parts(value)}]
    is_of_pieces = sorted({part for parts in pieces for part in parts}) == _parts(value) not in pieces
    if (not records.file.seal or len(listed) > 1) and value.strip() and is_of_pieces:
        return []
    # It may also have been joined to one whose record was taken out afterwards.
    whole = pieces_of(name, value)
    unknown = whole.difference(*(pieces_of(name, text) for text in written))
    if set() < unknown < whole and all(map(records.is_reverted, unknown)):
        return []
    return [Field(name, recorded, value)]


def _is_migrated_twice(fate: Fate, name: str, value: str, listed: set[str], past: list[Record]) -> bool:
    """Branches that were migrated apart each made a first record, and only the lines' merge had a base."""
    if not any(map(is_adopted, fate.keys)):
        return False
    if len(heads := fate.heads.get(name, ())) > 1:
        return len(listed) > 1 and any(not (head.saw and head.keys) for head in heads)
    written = {value_hash(record.writes[name]) for record in past if name in record.writes}
    return written.isdisjoint((value_hash(value), value_hash(mask(value))))


def _parts(value: str) -> list[str]:
    return sorted(set(value.replace(";", " ").split()))


def _typed_entries(
    name: str, texts: list[str], recorded: dict[str, set[str]], listed: set[str]
) -> list[Field]:
    cut = (
        text
        for text, spellings in recorded.items()
        if spellings.isdisjoint(texts) and not listed.isdisjoint(map(value_hash, spellings))
    )
    typed = (text for text in texts if text not in recorded and value_hash(text) not in listed)
    return [*(Field(name, text, "") for text in cut), *(Field(name, "", text) for text in typed)]
