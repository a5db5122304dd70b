"""The guards that a state of memory holds, and what is wrong with any of them. Pure."""

import re
from collections.abc import Iterator, Sequence

from git_alltoone.guards.guard import Guard
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model.fields import Details, is_set
from git_alltoone.model.findings import WARNING, Finding
from git_alltoone.model.items import DECISION, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.pathspecs import matcher, parse
from git_alltoone.text.patterns import line_search

NEW = "new"  # In the place of an id, for a path that HEAD doesn't have.


class Allowed(NamedTuple):
    """An exception for a file or folder. It is spent once a commit has changed that."""

    path: str
    state: str  # The start of its id in git, when the exception was made.
    why: str

    @property
    def text(self) -> str:
        return f"{self.path} at {self.state}: {self.why}"

    def holds_for(self, object_id: str) -> bool:
        return (object_id or NEW).startswith(self.state)


def exceptions_of(texts: Sequence[str]) -> list[Allowed]:
    found = (re.fullmatch(rf"([^\n\0]+?) at ([0-9a-f]{{7,}}|{NEW}): (\S.*)", text[:5000]) for text in texts)
    return [Allowed(*one.groups()) for one in found if one]


def guard_of(decision: Item, details: Details, ids: Sequence[str] = ()) -> Guard:
    ids = list(dict.fromkeys((decision.id, *ids)))
    rules = details.paths, details.forbid, is_set(details.frozen), details.needs
    return Guard(ids, decision.text, decision.reason, *rules, details.allowed)


def guards_in(memory: Memory) -> list[Guard]:
    """Of the decisions in force, also the unsound ones and those that only say where they apply."""
    if not memory.details:
        return []
    all_details = AllDetails(memory)
    detailed = ((item, entry) for item in memory.live(DECISION) if (entry := all_details.entry(item)))
    found = (guard_of(item, entry.details, entry.ids) for item, entry in detailed)
    return [guard for guard in found if guard.paths or guard.stops_anything]


def sound_guards(memory: Memory) -> tuple[list[Guard], list[Finding]]:
    """Those that stop anything, without what can't be used of them. A finding tells of each such part."""
    guards, findings = [], []
    for guard in guards_in(memory):
        for name, text, cause in list(faults_of(guard)):
            message = _(
                "decision {id} has a guard that is skipped: {fault}",
                id=guard.id,
                fault=said(name, text, cause),
            )
            fix = _("set it again: git alltoone guard {id} --{name} …", id=guard.id, name=name)
            findings.append(Finding("bad-guard", WARNING, message, fix, f"{guard.id} {text}"))
            guard = guard._replace(
                forbid=[]
                if name == "in"
                else [one for one in guard.forbid if (name, one) != ("forbid", text)],
                frozen=guard.frozen and name not in ("in", "frozen"),
                needs=[] if name in ("in", "needs") else guard.needs,
            )
        guards += [guard] if guard.stops_anything else []
    return guards, findings


def faults_of(guard: Guard) -> Iterator[tuple[str, str, str]]:
    """Each is a flag's name, its value and the cause."""
    for name, texts in (("in", guard.paths), ("forbid", guard.forbid), ("needs", guard.needs)):
        for text in texts:
            try:
                line_search(text) if name == "forbid" else matcher([text])
            except ValueError as error:
                yield name, text, str(error)
    if guard.frozen and not guard.paths:
        yield "frozen", "", _("--frozen needs --in, which names the paths")


def said(name: str, text: str, cause: str) -> str:
    return (
        _("--{name} {text} can't be used: {cause}", name=name, text=quoted(text), cause=cause)
        if text
        else cause
    )


def is_weaker(new: Guard | None, old: Guard, files: Sequence[str]) -> bool:
    """Whether it may let through what the old one stopped. `files` are those that the project has."""
    if not new or old.frozen > new.frozen or not set(old.forbid) <= set(new.forbid):
        return True
    if old.needs and not (new.needs and _is_within(new.needs, old.needs)):
        return True
    covers, covered = new.covers(), old.covers()
    return not _is_within(old.paths, new.paths) and (
        not any(map(covered, files)) or any(covered(path) and not covers(path) for path in files)
    )


def _is_within(inner: Sequence[str], outer: Sequence[str]) -> bool:
    """As far as their texts show."""
    (own, own_out), (other, other_out) = (
        [
            {text for text in texts if ("exclude" in parse(text).magic) == excludes}
            for excludes in (False, True)
        ]
        for texts in (inner, outer)
    )
    return other_out <= own_out and (own == other or bool(own and own <= other))
