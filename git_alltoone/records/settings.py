"""The shared settings have records too, so that an old value which a merge brings back is known as such.

Settings are read on every run, so this parses their records alone.
"""

import json
import re
from collections.abc import Iterable, Sequence

from git_alltoone.formats.change_file import Entry
from git_alltoone.formats.config import settings_in
from git_alltoone.formats.json_text import canonical
from git_alltoone.formats.record_file import SETTING_LINE, record_file, write_body, write_record
from git_alltoone.model import names
from git_alltoone.model.changes import CHANGED, REMOVED, SETTING, Change
from git_alltoone.model.items import Item
from git_alltoone.model.records import VALUE, Trace, short_hash
from git_alltoone.model.settings import SETTINGS
from git_alltoone.records.fate import Fates, named_key
from git_alltoone.records.new_record import record_of

BEFORE = "before"  # What a setting was before its first record, for when that is reverted.


def setting_fates(records: str, waiting: Iterable[Entry] = ()) -> Fates:
    file = record_file(records)
    fates = Fates((*file.containing(f'","{SETTING}","'), *file.containing('","!')))
    for entry in (entry for entry in waiting if entry.change.item.kind == SETTING):
        fates.add(record_of(entry.change, entry.change.trace or trace_of(entry.change, fates, entry.id)))
    return fates


def trace_of(change: Change, fates: Fates, tag: str) -> Trace:
    fate = fates.live(change.item)
    return Trace(tag, (named_key(change.item),), fate.seen([VALUE]) if fate else ())


def recorded(fates: Fates, key: str) -> Change:
    """Of two values that were set side by side the greater text wins, as in the merge of config.json."""
    fate = fates.live(Item(SETTING, key))
    value = fate.value(VALUE if VALUE in fate.heads else BEFORE) if fate else ""
    return Change(Item(SETTING, key, value), CHANGED if value else REMOVED)


def overruled(config: bytes, records: str) -> list[Change]:
    """For each setting that both sides of a merge had set, what the records make of it.

    A value that neither side had was typed since, and stands.
    """
    listed: dict[str, set[str]] = {}
    for key, value in re.findall(rf"\n{SETTING_LINE}(\S+) (\w+)", records):
        listed.setdefault(key, set()).add(value)
    if not (keys := [key for key, values in listed.items() if len(values) > 1 and key in SETTINGS]):
        return []
    now, fates = settings_in({names.CONFIG: config}), setting_fates(records)
    return [
        recorded(fates, key)
        for key in keys
        if _hash(now[key]) in listed[key] and fates.live(Item(SETTING, key))
    ]


def relisted(records: str, changes: Sequence[Change], seed: str = "") -> str:
    """The text of records.txt after these changes to config.json. With a `seed` they get records too."""
    file, fates = record_file(records), setting_fates(records)
    values = {
        c.item.text: SETTINGS[c.item.text].default if c.did == REMOVED else json.loads(c.item.reason)
        for c in changes
    }
    listing = [
        line for line in file.listing if not line.startswith(tuple(f"{SETTING_LINE}{key} " for key in values))
    ]
    listing += (f"{SETTING_LINE}{key} {_hash(value)}" for key, value in values.items())
    made = (record_of(c, trace_of(c, fates, short_hash(seed, c.item.text))) for c in changes if seed)
    return write_body((*file.lines, *map(write_record, made)), listing)


def _hash(value: object) -> str:
    return short_hash(canonical(value))[:8]
