"""One request: the memory as its files are at that moment, and the screen that is asked for."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from flask import g, render_template, request, url_for

from git_alltoone.locale import _
from git_alltoone.memory.identity import Identities
from git_alltoone.memory.task_board import Task
from git_alltoone.model.errors import MovedOn, Refusal
from git_alltoone.model.findings import Broken, Finding
from git_alltoone.model.items import Item
from git_alltoone.project.finding import KeptByOpenCode, find_project
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading
from git_alltoone.web import forms


class Done(NamedTuple):
    """What the page after an action says of it."""

    word: str  # A key of "done" in `labels.py`.
    text: str = ""
    notices: Sequence[str] = ()
    made_ready: Sequence[str] = ()
    undo: Callable[[], Sequence[str]] | None = None  # It gives its own notices.
    was: str = ""  # The words that an undo brings back.
    keys: Collection[str] = ()  # Of the items that it is about. No list leaves those out.


class Filling(NamedTuple):
    """What a field holds, and what memory says of it."""

    text: str
    saved: str
    has_clashed: bool = False  # Somebody changed it while the text was being typed.

    @property
    def attributes(self) -> dict[str, str]:
        """For the script, which takes any other field to be as it was saved."""
        return {"data-saved": self.saved} if self.text != self.saved else {}


class Sight(NamedTuple):
    """Memory as a briefing finds it."""

    reading: Reading | None  # None where there is nothing to show.
    findings: list[Finding]
    absence: Refusal | None = None  # Why nothing can be changed here.


class Visits:
    """All that outlives a request. None of it is memory."""

    def __init__(self, root: str, look: Callable[[], tuple[Reading, list[Finding]]]) -> None:
        self.root = root
        self.look = look
        self.done: dict[str, Done] = {}  # The last actions, each by the fingerprint of its form.
        self.acting = threading.Lock()


class Visit:
    def __init__(self, visits: Visits) -> None:
        self.visits = visits
        self.refusal: Refusal | None = None
        self.screen = request.endpoint or ""  # For a form: the screen that it was on.
        self.asked = {k: text for k, text in request.args.items() if k not in ("token", "done", "on", "at")}
        self.asked_at = request.args.get("at", "")  # The id of the element that the last form was beside.
        self.unshown: dict[str, str] = {}  # What a refused form held, until a field shows it again.
        self.has_kept = False  # Whether one has.
        self._ids: dict[str, str] = {}  # The present id of a reworded item, by an earlier one.

    def project(self) -> Project:
        project = find_project(self.visits.root)
        project.is_by_person = True
        return project

    @cached_property
    def sight(self) -> Sight:
        absence = None
        try:
            try:
                self.project()
            except KeptByOpenCode as kept:
                absence = kept
            reading, findings = self.visits.look()
        except Broken as broken:
            return Sight(None, broken.findings, absence or broken)
        except (Refusal, OSError) as error:
            return Sight(None, [], as_refusal(error))
        return Sight(reading, findings, absence)

    def healthy(self) -> Reading:
        """Our own memory, where it can be read without guessing."""
        reading, __, absence = self.sight
        if absence:
            raise absence
        assert reading
        return reading

    def link(self, at: str = "", /, **asked: object) -> str:
        """To this screen as it is asked for, with these parameters changed."""
        return _url(self.screen or "now.show", self.asked | asked, at)

    def action(self, endpoint: str, at: str) -> str:
        """For a form on this screen, which comes back to it at the element `at`."""
        return _url(endpoint, self.asked | {"on": self.screen, "at": at}, at)

    def limit(self, name: str, usual: int) -> int:
        """A long list shows its start, and a link that asks for more of it."""
        return min(max(request.args.get(name, usual, type=int), 1), 1_000_000)

    @cached_property
    def fresh(self) -> Collection[str]:
        """The keys of the items that the last action was about."""
        done = self.visits.done.get(request.args.get("done", ""))
        return done.keys if done else ()

    def start_of(self, entries: Sequence[Any], most: int) -> list[Any]:
        """Of a list. Whatever the last action was about comes after it."""
        rest = entries[most:] if self.fresh else ()
        items = ((entry, entry.item if isinstance(entry, Task) else entry) for entry in rest)
        return [
            *entries[:most],
            *(one for one, item in items if isinstance(item, Item) and item.key in self.fresh),
        ]

    def earlier_ids(self, item: Item, identities: Identities) -> list[str]:
        """What was typed in the forms of an earlier wording belongs in this one's."""
        ids = [old.id for old in identities.earlier(item) if not identities.live(old)]
        self._ids |= dict.fromkeys(ids, item.id)
        return ids

    def has_refused(self, form: str) -> bool:
        if not self.refusal:
            return False
        name, __, item_id = (sent := request.form.get("from", "")).rpartition("-")
        return form in (sent, f"{name}-{self._ids.get(item_id)}")

    def filling(self, form: str, name: str, value: object = "") -> Filling:
        """After a refusal an edit stays in its field."""
        saved = forms.as_sent(value)
        if not (self.has_refused(form) and name in self.unshown):
            return Filling(saved, saved)
        self.has_kept = True
        return Filling(self.unshown.pop(name), saved, not forms.showed(name, value))


def visit() -> Visit:
    current: Visit = g.visit
    return current


def page(template: str, **values: object) -> str:
    here = visit()
    reading, findings, absence = here.sight
    return render_template(
        template,
        header=reading and reading.memory.header,
        findings=findings,
        is_broken=absence is not None and not reading and bool(findings),
        is_opencode=isinstance(absence, KeptByOpenCode),
        refusal=None if isinstance(here.refusal, Broken | KeptByOpenCode) else here.refusal,
        has_moved_on=isinstance(here.refusal, MovedOn),
        done=here.visits.done.get(request.args.get("done", "")),
        **values,
    )


def as_refusal(error: Refusal | OSError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    where = f"{error.filename}: " if error.filename else ""
    return Refusal(
        f"{where}{error.strerror or error}", _("check the path, its permissions and the free space")
    )


def _url(endpoint: str, asked: Mapping[str, object], at: str) -> str:
    return url_for(endpoint) + (f"&{urlencode(asked)}" if asked else "") + (f"#{quote(at)}" if at else "")
