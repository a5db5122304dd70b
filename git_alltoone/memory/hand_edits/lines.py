"""Lines that were typed, cut or ticked by hand."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile

from git_alltoone.formats.item_lines import has_lines
from git_alltoone.memory.hand_edits.fields import Line, record_fields
from git_alltoone.memory.hand_edits.goal import record_goal
from git_alltoone.memory.hand_edits.ranks import place_lines
from git_alltoone.memory.hand_edits.rewordings import Rewordings
from git_alltoone.memory.listing import BACKLOG, COLD, HOT, Listing, lines_by_words, places_of, value_hash
from git_alltoone.memory.memory import QUEUED, oldest_first
from git_alltoone.memory.recorder import Recorder
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, NOTE, Change, Field
from git_alltoone.model.fields import NO_DETAILS, YES
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    LESSON,
    REOPENED,
    RESOLVED,
    REVOKED,
    REWORDED,
    TASK,
    TICKED,
    Item,
    Items,
    by_key,
    is_rival_goal,
    of_kind,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import DOUBT, TEXT, UNSEEN, is_adopted
from git_alltoone.records.fate import LISTED, Fate
from git_alltoone.records.item_fields import fields_of


class Typed(NamedTuple):
    """What the files say beside their lists, and how far they can be believed."""

    listing: Listing
    marked: Sequence[Item] = ()  # Ticked in the backlog, or resolved by a status.
    missing: Collection[str] = ()  # Files that are not there. What they lack, nobody has cut.
    before: Collection[str] | None = None  # The words listed just before the edit, if it is known to be new.
    ticked_and_open: Sequence[Item] = ()  # The handoff has both lines.
    seen: Collection[str] = ()  # The words that its writer is known to have had before them.


def record_hand_edits(recorder: Recorder, typed: Typed) -> Items:
    """Gives the items that were cut with details, where a new line may be the same item in other words."""
    return _HandEdits(recorder, typed).record()


class _HandEdits:
    def __init__(self, recorder: Recorder, typed: Typed) -> None:
        self._recorder, self._fates, self._memory = recorder, recorder.fates, recorder.memory
        self._typed, self._listing = typed, typed.listing
        self._folded = self._memory.folded_decisions()
        self._lines = lines_by_words(self._memory, self._folded)
        places = reversed(places_of(self._memory, self._folded).items())
        self._places = {item.key: place for place, items in places for item in items}
        for line in self._memory.backlog:  # Written under in the backlog, while another clone moved it up.
            shown, listed = self._lines[line.key], self._listing.values(BACKLOG + line.key, "detail")
            if not has_lines(shown.detail, line.detail) and value_hash(line.detail) not in listed:
                self._lines[line.key] = shown._replace(detail=shown.detail + line.detail)
        self._is_new: set[str] = set()  # The words that got their first record here.
        self._rewordings = Rewordings(recorder, typed.listing, self._lines)

    def record(self) -> Items:
        record_goal(self._recorder, self._listing, self._lines)
        endings = by_key(self._closed_by_marks())
        new = [line for key, line in self._lines.items() if key not in endings and self._is_typed(line)]
        cut = [item for item in self._cut() if item.key not in endings]
        cut = self._rewordings.record(cut, new)
        for kind in LISTED:
            self._place(kind, by_key(new))
        orphans = tuple(item for item in cut if self._close(item) and of_kind(new, item.kind))
        for key, line in self._lines.items():
            self._fields(line, self._fates.live(line) if key not in endings else None)
        for note in by_key(self._memory.details.items()).values():
            if note.kind in (NOTE, CONVENTION):
                self._fields(note, self._fates.live(note))
        self._close_marked(endings.values())
        self._doubt_lost_ticks()
        return orphans

    def _closed_by_marks(self) -> Iterator[Item]:
        """A tick that the listing has is from the last time that these words were done."""
        hot = by_key(self._memory.hot)
        for task in self._memory.spent:
            is_listed = task.key in hot or self._listing.has(task)
            if is_listed and not self._listing.has(task, TICKED) and not is_rival_goal(task):
                yield task
        yield from self._typed.marked

    def _close_marked(self, items: Iterable[Item]) -> None:
        for item in items:
            if not (fate := self._fates.meant_by(item)):
                self._recorder.write(Change(item, ADDED), None, self._recorder.adopted_key(item))
            elif not fate.is_open:
                continue
            self._fields(item, self._fates.live(item))
            self._recorder.ask(Change(item, DONE if item.kind == TASK else RESOLVED))

    def _doubt_lost_ticks(self) -> None:
        """After a merge, the open line beside a new tick may be the other side's copy, or typed again."""
        for task in () if self._memory.records.file.seal else self._typed.ticked_and_open:
            is_new_tick = self._listing.has(task) and not self._listing.has(task, TICKED)
            if is_new_tick and (fate := self._fates.live(task)) and not fate.is_in_doubt:
                self._recorder.write(Change(task, CHANGED, fields=(Field(DOUBT, "", YES),)), fate)

    def _is_typed(self, line: Item) -> bool:
        """Also where its records are lost, since then the line decides."""
        if self._fates.live(line) or is_rival_goal(line):
            return False
        # A merge keeps a cold line that one side took out and the other changed. The listing has the change.
        place = self._places.get(line.key, HOT)
        is_changed = place != HOT and any(
            value_hash(v) in self._listing.values(place + line.key, n) for n, v in fields_of(line).items()
        )
        is_known = self._fates.keys_with(line) or self._memory.records.is_reverted(line.key)
        return not ((is_changed or self._listing.has(line)) and is_known)

    def _cut(self) -> Iterator[Item]:
        """A lesson that only the handoff has lost was folded, unless a new line there rewords it."""
        missing, stored = self._typed.missing, by_key(self._memory.lessons)
        for fate in self._fates.all_live().values():
            words = by_key(record.wording for record in reversed(fate.records) if TEXT in record.writes)
            if not (
                item := next(
                    (w for w in words.values() if self._listing.has(w) and self._is_its(w, fate)), None
                )
            ):
                continue
            if self._listing.has(item, COLD) and item.kind == LESSON:
                is_cut = item.key not in stored and names.LESSONS not in missing
            elif self._listing.has(item, HOT) and self._listing.has(item, BACKLOG):  # Two clones added it.
                is_cut = item.key not in by_key(self._memory.hot)
            elif self._listing.has(item, BACKLOG if item.kind in QUEUED else COLD):
                is_cut = (
                    item.key not in self._lines
                    and (names.BACKLOG if item.kind in QUEUED else names.ARCHIVE) not in missing
                )
            else:
                is_cut = item.key not in self._lines
            if is_cut:
                yield item

    def _is_its(self, words: Item, fate: Fate) -> bool:
        """Under pull requests, a change that waits may have reworded the item whose line this was."""
        return words.key == fate.wording.key or not (
            self._listing.has(fate.wording) or self._fates.live(words)
        )

    def _add(self, line: Item, rank: float) -> None:
        recorder, before = self._recorder, self._typed.before
        is_sure = line.kind == LESSON or (before is not None and line.key not in before)
        if is_sure:
            recorder.adopt_closed(line)
        is_doubtful = not is_sure and bool(
            self._fates.keys_with(line) or recorder.archive_edits.unrecorded(line, self._fates)
        )
        doubt, old = (Field(DOUBT, "", YES),) * is_doubtful, self._fates.meant_by(line)
        if is_doubtful and old and old.closings and all(UNSEEN in c.writes for c in old.closings):
            recorder.write(Change(line, REOPENED, fields=doubt), old)  # As by a revert of the cut.
            return
        recorder.write(Change(line, ADDED, fields=doubt), None, recorder.adopted_key(line), rank)
        self._is_new.add(line.key)

    def _close(self, item: Item) -> bool:
        """Whether it was cut with no word of why, and had details."""
        recorder, before = self._recorder, self._typed.before
        if not (fate := self._fates.meant_by(item)):
            return False
        earlier = (key for key in self._fates.keys_with(item) if key not in fate.keys)
        if (
            (before is None or item.key not in before)
            and item.kind != LESSON
            and any(map(is_adopted, earlier))
        ):
            # A branch from before the records may have closed the earlier item with these words.
            recorder.write(Change(item, CHANGED, fields=(Field(DOUBT, "", YES),)), fate)
        elif filed := [
            e for e in recorder.archive_edits.unrecorded(item, self._fates) if e.state != REWORDED
        ]:
            last = filed[-1]
            recorder.write(
                Change(item, last.state, last.successor, last.answer, date=last.date), fate, is_filed=True
            )
        else:
            unseen = (Field(UNSEEN, "", YES),) * (before is None or item.key not in before)
            recorder.write(Change(item, REVOKED if item.kind == DECISION else DROPPED, fields=unseen), fate)
            return self._fates.details(fate) != NO_DETAILS
        return False

    def _place(self, kind: str, new: dict[str, Item]) -> None:
        """A row that was typed at the top is ahead of the folded ones too, which may have stood below it."""
        hot = of_kind(self._memory.hot, kind)
        if kind == DECISION:
            top = tuple(takewhile(lambda row: row.key in new, hot))
            lines = (*(top if top != hot else ()), *oldest_first(self._folded), *hot)
        else:
            lines = (
                self._memory.live(kind) if kind == LESSON else (*hot, *of_kind(self._memory.backlog, kind))
            )
        for key, rank in place_lines(self._recorder, self._listing, by_key(lines), new, self._typed.seen):
            self._add(new[key], rank)

    def _fields(self, item: Item, fate: Fate | None) -> None:
        if fate or item.kind not in LISTED:
            was, place = self._rewordings.renamed.get(item.key, item), self._places.get(item.key, HOT)
            line = Line(item, was, place, item.key in self._is_new, names.DETAILS not in self._typed.missing)
            record_fields(self._recorder, self._listing, line, fate)
