"""A note: one thing worth remembering, written once and found again by recall."""

from git_alltoone.model.digest import digest
from git_alltoone.model.quick_typing import NamedTuple

FACT, EVENT, CONVENTION, SELF = "fact", "event", "convention", "self"
KINDS = (FACT, EVENT, CONVENTION, "preference", "quote", "feeling", SELF, "lesson")
COMMIT, CHAT = "commit", "chat"  # What recall quotes from the past. Neither is a note.
WORK, GROUP, PRIVATE = SCOPES = ("work", "group", "private")
MOODS = range(-2, 3)
SUPERSEDED_BY = "(superseded by "  # Starts an imported note that its source had replaced.
PROJECT, GLOBAL = "project", "global"  # The two levels of memory.


class Note(NamedTuple):
    text: str
    kind: str = FACT
    scope: str = WORK
    at: str = ""  # `2026-03-01 14:05:09+03:00`, as much of it as is known, in the writer's own zone.
    mood: int = 0
    thread: str = ""  # The conversation it came from.
    ref: str = ""  # The id that it had in the program it came from.
    paths: tuple[str, ...] = ()  # Where it applies, as in `Details`.

    @property
    def id(self) -> str:
        """The same in every clone. Two of 100,000 notes share one in about 1 memory of 50,000."""
        content = "\0".join((self.text, self.kind, self.scope, self.at, self.thread, self.ref))
        return digest(content.encode(errors="surrogatepass"), size=6)

    @property
    def day(self) -> str:
        return self.at[:10]


def visible_to(reader: str) -> tuple[str, ...]:
    """The scopes that a reader sees: each one adds its own to those before it."""
    return SCOPES[: SCOPES.index(reader) + 1]
