"""What goes into an importer, and what comes out."""

import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from git_alltoone.formats.decoding import BOM, decode
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.model.fields import NO_DETAILS, Details
from git_alltoone.model.items import Item
from git_alltoone.model.notes import Note
from git_alltoone.text.secrets import find_secrets

# An entry's state is LIVE, one of the archive's, or UNCLEAR, which makes it a note.
LIVE, UNCLEAR = "", "unclear"


class Source(NamedTuple):
    name: str  # Its path below the folder that is imported, with forward slashes.
    text: str  # With LF line ends and no byte order mark.


class FoundItem(NamedTuple):
    item: Item
    state: str = LIVE
    ended: str = ""  # The day, where the source gives it.
    successor: str = ""
    card: Note | None = None  # A tracker's whole record. Its first line is the task; `ref` and `at` name it.
    group: str = ""  # The subheading or label that a task stands under.
    details: Details = NO_DETAILS


class Found(NamedTuple):
    entries: list[FoundItem]
    notes: list[Note]
    doubts: list[str]  # What was kept as a note because it can't be told whether it is still open.
    # From a program that keeps notes and lessons as we do. One text on two days is then two notes.
    records: Sequence[Note] = ()
    lessons: Sequence[Item] = ()
    unsorted: tuple[str, ...] = ()  # The sections that gave notes and no item.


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
