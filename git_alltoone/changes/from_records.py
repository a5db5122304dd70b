"""From records back to the changes that make them, with their tags. The reverse of `record_of`."""

from collections.abc import Iterable, Iterator

from git_alltoone.model.changes import ADDED, CHANGED, REMOVED, Change, Field
from git_alltoone.model.items import DECISION, GOAL, REOPENED, REPLACED, REWORDED, Item
from git_alltoone.model.records import (
    ANSWER,
    AT,
    DOUBT,
    FORGOTTEN,
    RANK,
    STATE,
    SUCCESSOR,
    TEXT,
    VALUE,
    WHY,
    Record,
    Trace,
)
from git_alltoone.records.fate import LISTED, WAITS, Fate, Fates, entry_of, named_key
from git_alltoone.records.item_fields import attributes, with_fields

_NO_FIELDS = (TEXT, WHY, STATE, SUCCESSOR, ANSWER, RANK, FORGOTTEN)


def changes_of(records: Iterable[Record], known: Fates, notes: Iterable[Item]) -> Iterator[Change]:
    """`known` has the records before them. `notes` are those with details, whose words no record has.

    Settings, sessions and what was forgotten along with its words are left out.
    """
    fates, named = known.copy(), {named_key(note): note for note in notes}
    for record in records:
        key = (*record.keys, record.tag)[0]
        before, trace = fates.whole(key), Trace(record.tag, record.keys, record.saw)
        fates.add(record)
        if record.kind == GOAL:
            yield _of_the_goal(record, before)._replace(trace=trace._replace(at=record.writes.get(AT, "")))
        elif (item := _named_by(record, before) if record.kind in LISTED else named.get(key)) and item.text:
            yield _of_an_item(record, item, before, fates, trace._replace(rank=record.writes.get(RANK, "")))


def _of_the_goal(record: Record, before: Fate | None) -> Change:
    replaced = (head for head in before.heads[VALUE] if head.tag in record.saw) if before else ()
    old, new = max((head.writes[VALUE] for head in replaced), default=""), record.writes[VALUE]
    if old and old != new:
        return Change(Item(GOAL, old), REPLACED if new else REMOVED, new, date=record.date)
    return Change(Item(GOAL, new), ADDED, date=record.date)


def _named_by(record: Record, before: Fate | None) -> Item | None:
    if record.keys:
        return before.item if before else None
    item = with_fields(record.wording, record.writes)
    return item._replace(date=record.writes.get("since", ""), topic=record.writes.get("topic", ""))


def _of_an_item(record: Record, item: Item, before: Fate | None, fates: Fates, trace: Trace) -> Change:
    writes, successor = record.writes, record.writes.get(SUCCESSOR, "")
    told = {*_NO_FIELDS, *(() if record.keys else (*attributes(item.kind), "since", "topic"))}
    if not record.keys:
        did = ADDED
    elif STATE in writes:
        did = writes[STATE] or REOPENED
        told |= set() if writes[STATE] or writes.get(DOUBT) else {DOUBT}
    elif TEXT in writes:
        did, successor = REWORDED, record.wording.line if item.kind == DECISION else record.wording.text
    else:
        did, item = CHANGED, with_fields(item, writes)
    fields, waits = [], []
    entries = sorted((entry_of(value), name) for name, value in writes.items() if " " in name)
    for (_, new), name in entries:
        field, _, key = name.partition(" ")
        old = "" if new or not before else fates.texts(before, field).get(name, "")
        if new or old:
            fields.append(Field(field, old, new))
            waits += [key] * (field in WAITS)
    values = (name for name in writes if " " not in name and name not in told)
    fields += (Field(name, before.value(name) if before else "", writes[name]) for name in values)
    turn = min((turn for (turn, new), _ in entries if new), default="")
    trace = trace._replace(waits=tuple(waits), turn=str(turn))
    return Change(item, did, successor, writes.get(ANSWER, ""), tuple(fields), date=record.date, trace=trace)
