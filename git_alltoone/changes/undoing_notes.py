"""Taking back what one action did to a file of notes or of global lessons, exactly or not at all. Pure."""

from collections.abc import Collection, Sequence

from git_alltoone.formats import notes
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.lessons import read_lessons
from git_alltoone.memory.apply_to_text import apply_to_text
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, REMOVED, Change, note_change
from git_alltoone.model.errors import Inexact, MovedOn
from git_alltoone.model.items import Item
from git_alltoone.model.notes import CONVENTION, FACT, Note


class NotesUndo:
    """It goes by the text before and after the action. All that has the same words counts as touched."""

    def __init__(self, name: str, before: str, after: str, words: Collection[str] = ()) -> None:
        self._name, self._usual = name, CONVENTION if name == names.CONVENTIONS else FACT
        old, new = ([entry for __, entry in self._entries(text)] for text in (before, after))
        gone, added = _lacking(old, new), _lacking(new, old)
        self._watched = {*words, *(entry.text for entry in (*gone, *added))}
        self._was, self._left = self._touched(before), self._touched(after)
        self.words = gone[0].text if gone else ""  # Of what comes back.
        lessons = [Change(lesson, REMOVED) for lesson in added if isinstance(lesson, Item)]
        ids = ["nothing", *(entry.id for entry in old)]
        lessons += [Change(one, ADDED, below=ids[old.index(one)]) for one in gone if isinstance(one, Item)]
        heir = added[0].id if len(added) == len(gone) == 1 else ""
        self._back = lessons + [self._put_back(before, one, heir) for one in gone if isinstance(one, Note)]
        self._back += [self._taken_out(after, note) for note in added if isinstance(note, Note)]

    def changes(self, now: str) -> list[Change]:
        if self._touched(now) != self._left or not self._has_places(now):
            raise MovedOn
        if self._touched(apply_to_text(self._name, now, self._back)) != self._was:
            raise Inexact
        return self._back

    def _put_back(self, before: str, note: Note, heir: str) -> Change:
        below, spelling = notes.place_of(before.removeprefix(BOM), note, note, heir, self._usual)
        return note_change(note, ADDED, self._name)._replace(below=below, spelling=spelling)

    def _taken_out(self, after: str, note: Note) -> Change:
        below = notes.place_of(after.removeprefix(BOM), note, note, "", self._usual)[0]
        return note_change(note, REMOVED, self._name)._replace(below=below, is_undo=True)

    def _has_places(self, now: str) -> bool:
        """Whether the line that each goes below is still there. An empty file gets its heading anew."""
        ids = {"nothing", *(entry.id for __, entry in self._entries(now))}
        return all(
            notes.insert(now.removeprefix(BOM), c.note, c.below, c.spelling, self._usual) or not now.strip()
            if c.note
            else c.below in ids
            for c in self._back
            if c.did == ADDED
        )

    def _entries(self, text: str) -> Sequence[tuple[str, Note | Item]]:
        if self._name == names.LESSONS:
            return [("", lesson) for lesson in read_lessons(text)]
        return notes.under_headings(text.removeprefix(BOM), self._usual)

    def _touched(self, text: str) -> list[tuple[str, Note | Item]]:
        return [(title, entry) for title, entry in self._entries(text) if entry.text in self._watched]


def _lacking(entries: list[Note | Item], others: list[Note | Item]) -> list[Note | Item]:
    known = set(others)
    return [entry for entry in dict.fromkeys(entries) if entry not in known]
