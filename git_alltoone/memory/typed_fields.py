"""Telling a field that was edited by hand from one that a merge has left as it is."""

from collections.abc import Iterable

from git_alltoone.memory.listing import value_hash
from git_alltoone.model.changes import Field
from git_alltoone.model.items import OPEN
from git_alltoone.model.records import Record, is_adopted
from git_alltoone.records.fate import Fate, joined
from git_alltoone.text.secrets import mask


def typed_value(
    fate: Fate, name: str, value: str, listed: set[str], past: Iterable[Record], is_merged: bool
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
    if (is_merged or len(listed) > 1) and value.strip() and is_of_pieces:
        return []
    return [Field(name, recorded, value)]


def _is_migrated_twice(fate: Fate, name: str, value: str, listed: set[str], past: list[Record]) -> bool:
    """Branches that were migrated apart each made a first record, and only the lines' merge had a base."""
    if not any(map(is_adopted, fate.keys)):
        return False
    if len(heads := fate.heads.get(name, ())) > 1:
        return len(listed) > 1 and any(not head.saw for head in heads)
    written = {value_hash(record.writes[name]) for record in past if name in record.writes}
    return written.isdisjoint((value_hash(value), value_hash(mask(value))))


def _parts(value: str) -> list[str]:
    return sorted(set(value.replace(";", " ").split()))


def typed_entries(
    name: str, texts: list[str], recorded: dict[str, set[str]], listed: set[str]
) -> list[Field]:
    cut = (
        text
        for text, spellings in recorded.items()
        if spellings.isdisjoint(texts) and not listed.isdisjoint(map(value_hash, spellings))
    )
    typed = (text for text in texts if text not in recorded and value_hash(text) not in listed)
    return [*(Field(name, text, "") for text in cut), *(Field(name, "", text) for text in typed)]
