"""Holding a task's details to the record. A wait is a field named (AFTER, the item's numbers)."""

import re
from collections import Counter
from hashlib import blake2b

from tests.simulation.judge import Fault

AFTER = "after"


def id_of(item):
    return blake2b(":".join(item.key).encode(), digest_size=4).hexdigest()


def waits(item, other):
    """Whether it waits for the other. Of two writes side by side, the one that ends the wait counts."""
    own = [(e, on) for e, numbers, on in _waits(item) if numbers & other.numbers]
    return {on for event, on in own if not any(later.replaces(event) for later, _ in own)} == {True}


def judge_details(task, item, record):
    """`task` is as `resume --json` and `todo show --json` give it."""
    for field in ("detail", "owner", "outcome", "progress"):
        values = item.values(field)
        if field == "progress":
            values = {event.writes[field] for event in item.events if field in event.writes}
        if not _holds("\n".join(task[field]) if field == "progress" else task[field], values):
            raise _wrong(task, field, sorted(values))
    if task["priority"] != (priority := min(item.values("priority"), default=None)):
        raise _wrong(task, "priority", priority)
    targets = [[record.items[n] for n in numbers & record.numbers] for _, numbers, _ in _waits(item)]
    awaited = [[other for other in group if waits(item, other)] for group in targets]
    # An item that was added twice may have come apart since. Then the wait is for either part.
    due = [set(map(id_of, group)) for group in awaited if group]
    shown = set(task[AFTER])
    if not all(ids & shown for ids in due) or not shown <= set().union(*due):
        raise _wrong(task, AFTER, [[other.key for other in group] for group in awaited])
    writes = [e for e in item.events if e.of and e.writes.keys() - {"text", "place", "ended"}]
    followed = sum(event.text != task["text"] for event in writes)
    return Counter({"details judged": len(writes), "details judged through a rewording": followed})


def _waits(item):
    named = ((event, name, value) for event in item.events for name, value in event.writes.items())
    return [(event, name[1], value) for event, name, value in named if name[0] == AFTER]


def _holds(text, values):
    """Each value has a number of its own."""
    lines = (line for value in values for line in value.splitlines())
    shown, written = (sorted(re.findall(r"#\d+", each)) for each in (text, " ".join(values)))
    return shown == written and all(line in text for line in lines)


def _wrong(task, field, due):
    return Fault("wrong details", f"{field} of {task['text']} is {task[field]!r}, and should be {due}")
