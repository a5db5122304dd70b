"""A project's memory files, parsed."""

from collections.abc import Callable

from git_alltoone.formats.archive import Archive
from git_alltoone.formats.decision_table import Columns, write_decision
from git_alltoone.formats.decoding import decode_merged
from git_alltoone.formats.item_lines import write_line
from git_alltoone.formats.list_file import ListFile, read_list_file
from git_alltoone.formats.markdown import Document
from git_alltoone.formats.state import State, read_state
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, GOAL, QUESTION, TASK, Header, Item, View, by_key, of_kind
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple, TypeVar
from git_alltoone.text.dates import same_time

T = TypeVar("T")

# Each list that handoff.md repeats, and the file that has its twin.
TWINS = {
    GOAL: names.STATE,
    FILE: names.STATE,
    TASK: names.STATE,
    DECISION: names.DECISIONS,
    QUESTION: names.QUESTIONS,
}


class Difference(NamedTuple):
    """How the two copies of a list disagree. With no items on either side, they differ in order."""

    kind: str
    only_in_handoff: list[Item]
    only_in_twin: list[Item]


class ParsedFiles(NamedTuple):
    handoff: ListFile
    state: State
    decisions: ListFile
    questions: ListFile
    backlog: ListFile
    archive: Archive
    texts: dict[str, str]  # Of every file that exists.

    @property
    def context(self) -> View:
        """What the handoff's twins say."""
        lists = self.state.view.lists | self.decisions.view.lists | self.questions.view.lists
        return View(self.state.view.header, lists)

    @property
    def list_files(self) -> tuple[ListFile, ...]:
        return self.handoff, self.decisions, self.questions, self.backlog

    @property
    def headers(self) -> tuple[Header, Header]:
        return self.handoff.view.header, self.state.view.header

    @property
    def in_lockstep(self) -> bool:
        return same_stamp(*self.headers)

    def differences(self) -> list[Difference]:
        found, context = [], self.context
        for kind in TWINS:
            one, other = _compared(self.handoff.view, kind), _compared(context, kind)
            if list(one) != list(other) and (kind == TASK or one.keys() != other.keys()):
                only = [
                    [side[key] for key in side if key not in rest]
                    for side, rest in ((one, other), (other, one))
                ]
                found.append(Difference(kind, *only))
        return found


def same_stamp(one: Header, other: Header) -> bool:
    return one.version == other.version and same_time(one.updated, other.updated)


def parse_files(files: Files) -> ParsedFiles:
    """Raises Unreadable for the first file that is broken."""
    texts = {name: decode_merged(name, data) for name, data in names.items_only(files).items()}
    for name in names.HOT:
        if name not in texts:
            raise missing(name)
    parsed = ParsedFiles(
        read_list_file(names.HANDOFF, texts[names.HANDOFF]),
        read_state(texts[names.STATE]),
        read_list_file(names.DECISIONS, texts[names.DECISIONS]),
        read_list_file(names.QUESTIONS, texts[names.QUESTIONS]),
        read_list_file(names.BACKLOG, texts.get(names.BACKLOG, "")),
        Archive(texts.get(names.ARCHIVE, "")),
        texts,
    )
    if any(difference.only_in_handoff and difference.only_in_twin for difference in parsed.differences()):
        parsed = parsed._replace(handoff=spelt_as_twins(parsed.handoff, parsed.context))
    return parsed._replace(texts=texts | {names.HANDOFF: parsed.handoff.text})


def spelt_as_twins(handoff: ListFile, twins: View) -> ListFile:
    """A formatter may have respelt the handoff's copy of an item. It can't have touched state.json."""
    from git_alltoone.formats import formatters  # Twins that agree never need it.

    text = ""
    for section, role in zip(handoff.document.sections, handoff.roles, strict=True):
        items = twins.of(role.name)
        lines = [write_line(item, False, handoff.lang) for item in items]
        lines += [write_decision(item, Columns()) for item in of_kind(items, DECISION)]
        spellings = {formatters.rendered(line): line for line in lines}
        joined = formatters.with_rows_joined(Document((section,), "").text(), spellings)
        text += formatters.respelled(joined, spellings, set(lines).__contains__)
    return read_list_file(handoff.name, handoff.front + text + handoff.document.tail)


def if_readable(read: Callable[[Files], T], files: Files) -> T | None:
    try:
        return read(files)
    except Unreadable:
        return None


def faults(files: Files) -> list[Unreadable]:
    """What is wrong with each file that can't be read."""
    found = [missing(name) for name in names.HOT if name not in files]
    for name in names.items_only(files):
        try:
            text = decode_merged(name, files[name])
            if name == names.STATE:
                read_state(text)
            elif name == names.HANDOFF:
                read_list_file(name, text)
        except Unreadable as error:
            found.append(error)
    return sorted(found, key=lambda error: error.path)


def missing(name: str) -> Unreadable:
    return Unreadable(name, _("is missing"), "missing-file", "git alltoone repair", repairable=True)


def _compared(view: View, kind: str) -> dict[str, Item]:
    """Both twins spell out a key file's role, so they must agree on that too."""
    items = by_key(view.of(kind))
    return {f"{key}\0{item.reason}": item for key, item in items.items()} if kind == FILE else items
