"""A record: what one change wrote, to which item, and which earlier records its writer saw.

A write to a field replaces the writes to that field which it saw. What no write has replaced stands, so the
result depends only on which records there are, and not on the order or the route by which they came.
"""

from git_alltoone.model.digest import digest
from git_alltoone.model.items import DECISION, Item
from git_alltoone.model.quick_typing import NamedTuple

# The fields that records have beside those that users know.
TEXT, WHY = "text", "why"  # The wording. Only a decision has a why.
FORGOTTEN = "forgotten"  # The hash of words that had to go.
STATE, SUCCESSOR, ANSWER = "state", "successor", "answer"  # The state is empty while the item is open.
RANK = "rank"  # Its place in its list.
DOUBT = "doubt"  # Its line came or went by a route that may have been a stale copy.
UNSEEN = "unseen"  # It was closed for a missing line that nobody saw being cut, so a merge may have lost it.
VALUE, AT = "value", "at"  # Of a goal or a setting. Of two goals, the later is shown.
NOTE_ID = "note"  # Of the note that a change added, in case review corrects it.
UNDONE = "undone"  # Of another record, whose commit was reverted.

LATER_RANKS = 1e9  # Tasks that were put off start here.
CHANGE = "change"  # The kind of a record that is about another record, or only says that it was gathered.


class Record(NamedTuple):
    tag: str  # Made once, at the write.
    kind: str
    keys: tuple[str, ...]  # Of the items that it is about. With none it makes an item, whose key is the tag.
    date: str
    saw: tuple[str, ...]
    writes: dict[str, str]

    @property
    def wording(self) -> Item:
        return Item(
            self.kind, self.writes.get(TEXT, ""), self.writes.get(WHY, "") if self.kind == DECISION else ""
        )

    @property
    def words(self) -> str:
        """The key of its wording."""
        return self.wording.key if self.kind == DECISION else f"{self.kind}:{self.writes.get(TEXT, '')}"

    @property
    def checksum(self) -> str:
        return digest(ascii((self.keys, self.date, sorted(self.writes.items()))).encode(), size=2)

    @property
    def precedence(self) -> tuple[bool, bool, str]:
        """Of two versions with one tag the greater counts. A tag ends in the checksum of the first version,
        so a correction made in review beats the copy that a stacked branch brings.
        """
        return FORGOTTEN in self.writes, not self.tag.endswith(self.checksum), ascii(self)


class Trace(NamedTuple):
    """What makes a change a record. Its other parts are in the change's own words."""

    tag: str
    keys: tuple[str, ...] = ()
    saw: tuple[str, ...] = ()
    waits: tuple[str, ...] = ()  # The key of each item that its fields name as one to wait for.
    rank: str = ""
    turn: str = ""  # The number of the first entry that it adds to a list.
    at: str = ""


def short_hash(*parts: str) -> str:
    return digest("\0".join(parts).encode(errors="surrogatepass"), size=6)


def undo_key(tag: str) -> str:
    return f"!{tag}"


def is_adopted(key: str) -> bool:
    """Whether the item began as a line with no record, and so has the id of its text as its key."""
    return len(key) == 8


# Left by the first gather. It tells a project that has switched back from a branch that never switched.
GATHERED = Record("000000000000", CHANGE, (), "", (), {})
