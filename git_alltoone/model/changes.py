"""A change: the one way to say what happens to memory, whether it is asked for or found by comparing."""

from git_alltoone.model.items import Item
from git_alltoone.model.notes import CONVENTION, Note
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import Trace

# What a change did. It may also be a state that the archive knows, such as done or superseded.
ADDED, REMOVED, CHANGED, NEXT, FAILED = "added", "removed", "changed", "moved first", "failed"

# What a revert, or landing again, does to a change that was gathered.
REVERTED, RESTORED = "reverted", "restored"

# Kinds beside those of items. A setting's text is its name and its reason the value, as JSON. A session's
# text is the note that it left.
NOTE, SESSION, SETTING = "note", "session", "setting"
KEY = "key"  # Of state.json, which we don't know. It is shown as a setting is.

SESSION_FIELDS = ("chat", "at", "branch")

# Where an added item goes, if not to the end of its list.
FIRST, LATER = "first", "later"
BEFORE = "before "  # With another task's id, or "nothing".

# The lists that an undo puts an item back in: the hot files, the backlog or the folded, and lessons.md.
# Its place is then "hot rank 3.0" for a task, a question or a key file, or else
# "hot after ID", where ID may be "nothing".
HOT, COLD, STORED = "hot", "cold", "stored"
PUT_BACK = rf"({HOT}|{COLD}|{STORED}) (?:rank (-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?)|after (\w+))"


class Field(NamedTuple):
    name: str  # As users know it, such as "role".
    old: str
    new: str


class Change(NamedTuple):
    item: Item
    did: str
    successor: str = ""  # The line of the item that took its place.
    answer: str = ""
    fields: tuple[Field, ...] = ()
    place: str = ""  # FIRST or LATER. For a note: the name of its file, where that is not the usual one.
    date: str = ""  # The day on which it happened, if that is not today.
    note: Note | None = None  # All of a note. The item has only its text.
    is_committed: bool = True  # Of what is forgotten. If no commit has it, not even a hash may stay.
    trace: Trace | None = None  # Once it is tied to the items and the records that its writer saw.
    below: str = ""  # Of a note or a global lesson that goes in a certain place: what is above it.
    spelling: str = ""  # Of such a note, if it is not spelt as usual: its lines, and the blank ones around.
    is_undo: bool = False  # A note that is taken back was not forgotten, so an import may bring it.
    undoes: str = ""  # For a note, the tag of the gathered change that a revert undoes or redoes.

    @property
    def id(self) -> str:
        """The same id that `recall` and `resume` show."""
        return self.note.id if self.note else self.item.id

    def value(self, name: str) -> str:
        """What it sets a field to."""
        return next((field.new for field in self.fields if field.name == name), "")


def note_change(note: Note, did: str = ADDED, place: str = "") -> Change:
    return Change(
        Item(CONVENTION if note.kind == CONVENTION else NOTE, note.text), did, place=place, note=note
    )
