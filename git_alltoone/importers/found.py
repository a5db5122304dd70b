"""What goes into an importer, and what comes out."""

import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from git_alltoone.formats.decoding import BOM, decode
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import NO_DETAILS, Details
from git_alltoone.model.items import Item
from git_alltoone.model.notes import Note
from git_alltoone.text.secrets import find_secrets

# An entry's state is LIVE, one of the archive's, or UNCLEAR, which makes it a note.
LIVE, UNCLEAR = "", "unclear"
UNNAMED = "tasks"  # The name of a plan that has none.

_TITLE = 600  # Characters of a long note's first line that each of its parts repeats.


class Source(NamedTuple):
    name: str  # Its path below the folder that is imported, with forward slashes.
    text: str  # With LF line ends and no byte order mark.
    folder: str = ""  # That holds it: from the project's top if it is inside, with forward slashes.


class FoundItem(NamedTuple):
    item: Item
    state: str = LIVE
    ended: str = ""  # The day, where the source gives it.
    successor: str = ""
    group: str = ""  # The subheading or label that a task stands under.
    is_boxed: bool = False


class Ticket(NamedTuple):
    """A task of a tracker or of a planning tool."""

    tracker: str  # The format's name.
    id: str
    title: str
    status: str  # As the tracker spells it.
    state: str
    record: str  # All that the tracker has on it.
    details: Details = NO_DETAILS  # Its `parent` and `after` have the keys of other tickets.
    rank: tuple[float, ...] = ()  # The lowest is done first.
    created: str = ""
    ended: str = ""
    plan: str = ""  # The feature or the tag, where ids only number the tasks of one.
    under: str = ""  # In a plan, its parent's title.
    is_phase: bool = False  # A heading over tasks.

    @property
    def ref(self) -> str:
        return f"{self.tracker}:{self.plan}#{self.id}" if self.plan else f"{self.tracker}:{self.id}"

    @property
    def key(self) -> str:
        return self.ref.partition(":")[2].casefold()

    @property
    def place(self) -> str:
        return " ".join(f"› {self.plan} › {self.under}".split()).removesuffix(" ›") if self.plan else ""


class Found(NamedTuple):
    entries: list[FoundItem]
    notes: list[Note]
    doubts: list[str]  # What was kept as a note because it can't be told whether it is still open.
    # From a program that keeps notes and lessons as we do. One text on two days is then two notes.
    records: Sequence[Note] = ()
    lessons: Sequence[Item] = ()
    unsorted: tuple[str, ...] = ()  # The sections that gave notes and no item.
    tickets: Sequence[Ticket] = ()
    passed: Sequence[str] = ()  # What looks like an open task, and was kept as a note.


class Adopted(NamedTuple):
    changes: list[Change]
    notes: list[Note]  # Only the new ones.
    notices: list[str]


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def read_text(path: str) -> str:
    """`-` is stdin."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            return decode(path, file.read(bounds.FILE_BYTES + 1)).removeprefix(BOM)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}", _("give the path of the file to import")) from None
    except Refusal as error:
        raise Refusal(error.message, _("save it as UTF-8 with LF or CRLF line ends, 64 MB at most")) from None


def checked(note: Note, where: str) -> Note:
    if len(note.text) > bounds.ITEM_CHARACTERS:
        cause = _("the text is longer than {limit} characters", limit=format(bounds.ITEM_CHARACTERS, ","))
        message = _("{where}: {cause}, so nothing was imported", where=where, cause=cause)
        raise Refusal(message, _("split it into shorter notes"))
    for secret in find_secrets(f"{note.text}\n{note.thread}\n{note.ref}"):
        cause = _("holds a secret ({secret}), so nothing was imported", secret=_(secret.shape))
        raise Refusal(f"{where}: {cause}", _("take the secret out there, and run it again"))
    return note


def note_parts(note: Note) -> list[Note]:
    text, texts = trimmed(note.text), []
    title, at, room = text.partition("\n")[0][:_TITLE], 0, bounds.ITEM_CHARACTERS - _TITLE - 1
    if len(text) <= bounds.ITEM_CHARACTERS:
        return [note._replace(text=text)]
    while at < len(text):
        end = at + room
        if end < len(text):
            end = next((cut for gap in "\n " if (cut := text.rfind(gap, at + room // 2, end)) > 0), end)
        texts.append((f"{title}\n" if at else "") + text[at:end])
        at = end
    return [note._replace(text=trimmed(part)) for part in texts]


def trimmed(text: str) -> str:
    return text.replace("\r\n", "\n").strip().lstrip("\ufeff").strip()
