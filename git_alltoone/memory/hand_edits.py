"""What was done to the files by hand, as records. It is where the lines differ from the listing.

No merge makes them differ, so this needs no history. A tag comes from the content, and any clone that meets
the same edit gives it the same record.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby

from git_alltoone.formats.details_file import as_named, as_one_value, values_of
from git_alltoone.formats.item_lines import has_lines
from git_alltoone.memory.listing import BACKLOG, COLD, HOT, Listing, lines_by_words, places_of, value_hash
from git_alltoone.memory.memory import QUEUED, oldest_first
from git_alltoone.memory.migration import first_goal
from git_alltoone.memory.recorder import Recorder, goals_of
from git_alltoone.memory.settle import cards_of
from git_alltoone.memory.typed_fields import typed_entries, typed_value
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, CHANGED, NEXT, NOTE, REMOVED, Change, Field
from git_alltoone.model.details import LISTS, NO_DETAILS, YES, Details
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    FILE,
    GOAL,
    GOAL_DISPUTE,
    LESSON,
    QUESTION,
    REOPENED,
    REPLACED,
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
    successor,
)
from git_alltoone.model.notes import CONVENTION
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import DOUBT, LATER_RANKS, TEXT, UNSEEN, VALUE, Record, is_adopted
from git_alltoone.records.fate import LISTED, WAITS, Fate, Fates, named_key
from git_alltoone.records.item_fields import fields_of
from git_alltoone.text.likeness import is_alike, shares_a_word, shares_most
from git_alltoone.text.order import longest_rising

_MOST_RETYPED = 200  # Each is compared with every new line.


class Typed(NamedTuple):
    """What the files say beside their lists, and how far they can be believed."""

    listing: Listing
    marked: Sequence[Item] = ()  # Ticked in the backlog, or resolved by a status.
    missing: Collection[str] = ()  # Files that are not there. What they lack, nobody has cut.
    before: Collection[str] | None = None  # The words listed just before the edit, if it is known to be new.
    ticked_and_open: Sequence[Item] = ()  # The handoff has both lines.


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
        self._renamed: dict[str, Item] = {}  # By the words of a line that was retyped: what it said before.

    def record(self) -> Items:
        self._goal()
        endings = by_key(self._closed_by_marks())
        new = [line for key, line in self._lines.items() if key not in endings and self._is_typed(line)]
        cut = [item for item in self._cut() if item.key not in endings]
        cut = self._reword(cut, new)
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

    def _goal(self) -> None:
        goal, recorder = self._memory.goal, self._recorder
        fate = self._fates.live(Item(GOAL, ""))
        tasks = [line for line in self._lines.values() if is_rival_goal(line)]
        rivals = [task.text.removeprefix(GOAL_DISPUTE) for task in tasks]
        known, listed = (
            {record.writes[VALUE] for record in fate.records} if fate else set(),
            self._listing.values(GOAL, VALUE),
        )
        is_typed = (
            value_hash(goal) not in listed and (goal not in known or (len(listed) < 2 and not rivals))
            if goal
            else bool(listed)
        )
        if goal and not fate and not self._memory.records.fates.records:
            recorder.take(first_goal(self._memory, recorder.day))
        elif (is_typed or not fate) and [goal] != (goals_of(fate)[:1] or [""]):
            seen = [r for r in fate.records if r.writes[VALUE] not in rivals] if fate else []
            kept = fate and fate._replace(
                records=seen, heads={VALUE: fate.heads[VALUE]} if not rivals else {VALUE: seen}
            )
            old = goals_of(fate)[0] if goals_of(fate) else ""
            change = (
                Change(Item(GOAL, old), REPLACED if goal else REMOVED, goal)
                if old
                else Change(Item(GOAL, goal), ADDED)
            )
            recorder.write(change, kept)
        for task, rival in zip(tasks, rivals, strict=True):
            if rival not in known:
                recorder.ask(Change(task, ADDED))
        for task in (Item(TASK, GOAL_DISPUTE + rival) for rival in goals_of(fate)[1:]):
            if task.key not in self._lines and self._listing.has(task):
                recorder.ask(Change(task, DROPPED))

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
        is_known = self._fates.keys_with(line) or self._memory.records.is_reverted(line)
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

    def _reword(self, cut: list[Item], new: list[Item]) -> list[Item]:
        """Takes the rewordings out of `new`, and gives what is left of `cut`."""
        shown = by_key(self._memory.hot)
        folded = [x for x in self._memory.lessons if x.key not in shown and self._listing.has(x, HOT)]
        left = []
        for old in (*cut, *folded):
            others = [line for line in of_kind(new, old.kind) if old not in folded or line.key in shown]
            own = fate.keys if (fate := self._fates.meant_by(old)) else ()
            others = [
                line for line in others if set(self._fates.keys_with(line)) <= set(own)
            ]  # No other's words.
            is_alone = len(others) == len(of_kind(cut, old.kind)) == 1 or old.kind == LESSON
            filed = self._recorder.filing.unrecorded(old, self._fates)
            if filed:
                named = successor(old, filed[-1].successor).key if filed[-1].state == REWORDED else ""
                line = by_key(others).get(named)
            else:
                line = self._retyped(old, others, is_alone) if others and len(cut) <= _MOST_RETYPED else None
            if line and fate:
                new.remove(line)
                if old.kind in (TASK, QUESTION) and not (
                    filed or is_alike(old, line) or shares_most(old, line)
                ):
                    self._recorder.guessed += [(old, line)] * (self._fates.details(fate) != NO_DETAILS)
                change = Change(
                    old._replace(reason=old.reason if old.kind == DECISION else line.reason),
                    REWORDED,
                    line.line,
                )
                self._recorder.write(
                    change._replace(date=filed[-1].date if filed else ""), fate, is_filed=bool(filed)
                )
                if old.key in self._lines:  # One copy of a lesson, so the other has its cause and fix.
                    self._lines.pop(line.key)
                else:
                    self._renamed[line.key] = old
            elif old not in folded:
                left.append(old)
        return left

    def _retyped(self, old: Item, others: list[Item], is_alone: bool) -> Item | None:
        """By its card's new words, by likeness, or by standing where the old line stood."""
        fate = self._fates.meant_by(old)
        cards = {
            card.item.key for card in map(self._memory.details.with_key, fate.keys if fate else ()) if card
        }
        old = fate.item if fate and fate.wording.key == old.key else old
        tests: tuple[Callable[[Item], bool], ...] = (
            lambda line: line.key in cards,
            lambda line: old.text == line.text,
            lambda line: bool(
                old.reason == line.reason != "" and (old.kind == FILE or shares_a_word(old, line))
            ),
            lambda line: is_alike(old, line),
            lambda line: is_alone and shares_most(old, line),
            lambda line: is_alone and old.kind in (TASK, QUESTION) and self._is_in_place(old, line),
        )
        return next((found[0] for test in tests if len(found := list(filter(test, others))) == 1), None)

    def _is_in_place(self, old: Item, line: Item) -> bool:
        """The end of a list is also where a new item goes, so there they must have a word in common."""
        lines, place = (
            list(of_kind((*self._memory.hot, *self._memory.backlog), old.kind)),
            self._listing.position(old),
        )
        at = lines.index(line)
        above, below = (
            [p for p in map(self._listing.position, part) if p is not None]
            for part in (lines[:at], lines[at + 1 :])
        )
        if place is None or any(p > place for p in above) or any(p < place for p in below):
            return False
        is_last = not any(
            self._listing.has(other, HOT) == self._listing.has(old, HOT) for other in lines[at + 1 :]
        )
        return not is_last or shares_a_word(old, line)

    def _place(self, kind: str, new: dict[str, Item]) -> None:
        """Adds the new lines of a list, and gives them and the lines that were moved their ranks."""
        cold = oldest_first(self._folded) if kind == DECISION else self._memory.lessons
        lines = by_key(of_kind((*cold, *self._memory.hot, *self._memory.backlog), kind))
        fates = {key: fate for key, line in lines.items() if (fate := self._fates.live(line))}
        places = {key: p for key in fates if (p := self._listing.position(lines[key])) is not None}
        rising = longest_rising(places.values()) if kind == TASK else set(places.values())
        moved = {key for key, place in places.items() if place not in rising}
        order = [key for key in lines if key in fates or key in new]
        ranks = _ranks(
            [None if key in new or key in moved else fates[key].rank for key in order], self._fates
        )
        for key, rank in zip(order, ranks, strict=True):
            if key in new:
                self._add(new[key], None if kind == LESSON else rank)
            elif key in moved:
                did = NEXT if key == order[0] else CHANGED
                self._recorder.write(Change(as_named(lines[key]), did), fates[key], rank=rank)

    def _add(self, line: Item, rank: float | None) -> None:
        recorder, before = self._recorder, self._typed.before
        is_sure = line.kind == LESSON or (before is not None and line.key not in before)
        if is_sure:
            recorder.adopt_closed(line)
        is_doubtful = not is_sure and bool(
            self._fates.keys_with(line) or recorder.filing.unrecorded(line, self._fates)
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
        elif filed := [e for e in recorder.filing.unrecorded(item, self._fates) if e.state != REWORDED]:
            last = filed[-1]
            recorder.write(
                Change(item, last.state, last.successor, last.answer, date=last.date), fate, is_filed=True
            )
        else:
            unseen = (Field(UNSEEN, "", YES),) * (before is None or item.key not in before)
            recorder.write(Change(item, REVOKED if item.kind == DECISION else DROPPED, fields=unseen), fate)
            return self._fates.details(fate) != NO_DETAILS
        return False

    def _fields(self, line: Item, fate: Fate | None) -> None:
        if not fate and line.kind in LISTED:
            return
        own = fate or Fate((named_key(line),), line, (), {}, (), True)
        is_merged = not self._memory.records.file.seal
        is_new, fields = line.key in self._is_new or not fate, list[Field]()
        for name, value in fields_of(line).items() if line.kind in LISTED else ():
            listed = self._listing.line_values(
                self._renamed.get(line.key, line), self._places.get(line.key, HOT), name
            )
            fields += typed_value(own, name, value, listed, self._namesakes(line), is_merged)
        cards = cards_of(self._memory.details, self._fates, own, line)
        # The card of an open item that is listed as closed is from a side that had not seen it reopened.
        is_stale = not is_new and any(map(self._listing.has_closed_card, own.keys))
        has_details = any(" " in name or name in Details._fields for name in own.heads)
        if not is_stale and (cards or (has_details and names.DETAILS not in self._typed.missing)):
            owners = (
                {*own.keys, line.id, *(card.key for card in cards)}
                if line.kind not in LISTED
                else {*own.keys}
            )
            values = [pair for card in cards for pair in values_of(card.details)]
            for name in Details._fields:
                listed = (
                    set()
                    if is_new
                    else set[str]().union(*(self._listing.values(key, name) for key in owners))
                )
                texts = list(dict.fromkeys(text for field, text in values if field == name))
                if name in LISTS:
                    fields += typed_entries(name, texts, self._spellings(own, name), listed)
                else:
                    typed = [text for text in texts if value_hash(text) not in listed] or texts
                    fields += typed_value(
                        own, name, as_one_value(name, typed), listed, own.records, is_merged
                    )
        if fields:
            self._recorder.write(Change(line, CHANGED, fields=tuple(fields)), fate)

    def _spellings(self, fate: Fate, field: str) -> dict[str, set[str]]:
        """For each entry of a list, the texts that a card may have for it. A wait may be in older words."""
        found: dict[str, set[str]] = {}
        written = fate.entries(field)
        for name, text in self._fates.texts(fate, field).items():
            records = self._fates.stored(name.partition(" ")[2]) if field in WAITS else ()
            found.setdefault(text, {text}).update((written[name], *(r.wording.text for r in records)))
        return found

    def _namesakes(self, line: Item) -> Iterator[Record]:
        for key in self._fates.keys_with(line):
            yield from self._fates.stored(key)


def _ranks(known: list[float | None], fates: Fates) -> list[float]:
    """Fills the gaps, each between the ranks around it."""
    ranks: list[float] = []
    low, at = None, 0
    for is_gap, run in groupby(known, lambda rank: rank is None):
        values = list(run)
        at += len(values)
        if not is_gap:
            ranks += (rank for rank in values if rank is not None)
            low = max(ranks)
            continue
        high = next((rank for rank in known[at:] if rank is not None and (low is None or rank > low)), None)
        if high is None or (high >= LATER_RANKS and (low or 0) < LATER_RANKS):
            start, step = fates.next_rank(is_later=(low or 0) >= LATER_RANKS) - 1, 1.0
        elif low is None:
            start, step = fates.first_rank() - len(values), 1.0
        else:
            start, step = low, (high - low) / (len(values) + 1)
        ranks += (start + step * (n + 1) for n in range(len(values)))
    return ranks
