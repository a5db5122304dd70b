"""Tying changes to the items that they mean, and keeping their records. Every change to memory comes here."""

import re
from collections.abc import Sequence

from git_alltoone.formats.item_lines import with_part
from git_alltoone.memory.details import fields_between
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.migration import seen_in_format_2
from git_alltoone.model.changes import (
    ADDED,
    BEFORE,
    CHANGED,
    FIRST,
    LATER,
    NEXT,
    PUT_BACK,
    REMOVED,
    RESTORED,
    REVERTED,
    SESSION,
    Change,
    Field,
)
from git_alltoone.model.fields import LISTS, NO_DETAILS
from git_alltoone.model.items import (
    DECISION,
    FILE,
    GOAL,
    GOAL_DISPUTE,
    LESSON,
    REOPENED,
    REWORDED,
    TASK,
    Item,
    by_key,
    is_rival_goal,
    successor,
)
from git_alltoone.model.records import (
    ANSWER,
    AT,
    STATE,
    SUCCESSOR,
    TEXT,
    VALUE,
    Record,
    Trace,
    is_adopted,
    short_hash,
)
from git_alltoone.records.archive_entries import ArchiveEdits
from git_alltoone.records.fate import LISTED, WAITS, Fate, as_one, named_key
from git_alltoone.records.item_fields import fields_of
from git_alltoone.records.new_record import OPENING, is_closing, record_of, successor_of
from git_alltoone.records.side_by_side import latest_decisions

_MOST_REWORDINGS = 100  # A hand-edited archive may lead in a circle.


class Recorder:
    """`seed` makes the tags of a write its own, and `now` is its time. With no seed a tag comes from the
    content, so that every clone gives a hand edit the same one.
    """

    def __init__(self, memory: Memory, seed: str = "", now: str = "") -> None:
        self.memory, self._seed, self._now = memory, seed, now
        self.fates, self.archive_edits = (
            memory.records.fates.copy(),
            ArchiveEdits(memory.archive, memory.today),
        )
        self.made: list[Change] = []  # With their traces.
        self.touched: dict[str, Item] = {}  # By key.
        self.guessed: list[tuple[Item, Item]] = []  # Rewordings by hand that only their place vouches for.
        self._decisions: tuple[str, ...] = ()  # The tag of the last one that it added.
        self.day = memory.today  # Of what it finds listed.
        self.of_format_2: set[str] = (
            set()
        )  # The tags of changes that say less exactly what their writers saw.

    def ask(self, change: Change, tag: str = "", follows: Sequence[str] | None = None) -> bool:
        """For a change that names its item by words. It does what is left to do of it, which may be nothing.

        `tag` is for one from a file, and `follows` is what format 2 said there. False if it matches no item.
        """
        item = change.item
        if item.kind not in LISTED:
            fate = self.fates.live(item)
            if item.kind != GOAL or not _is_the_goal(change, fate):
                self.write(change, None if change.note else fate, tag)
            return True
        if is_rival_goal(item):
            self._settle_goal(change, tag)
            return True
        self._account_for(change)
        fate = self.fates.live(item) if change.did == ADDED else self._meant_by(change, bool(tag))
        if fate and follows is not None:
            fate = self._seen_by_format_2(fate, follows)
            if not fate and change.did not in OPENING:
                return True
        if follows and change.did == ADDED and item.kind == TASK and not fate:
            # To add it again was the way to reopen a task, so it keeps its details.
            closed = self.fates.meant_by(item)
            kept = self.fates.details(closed) if closed and not closed.is_open else NO_DETAILS
            change = change._replace(fields=(*fields_between(NO_DETAILS, kept), *change.fields))
        if change.did in OPENING:
            self._open(change, fate, tag)
        elif fate:
            self._alter(change, fate, tag)
        elif is_closing(change) and change.did != REMOVED and (not tag or follows is not None):
            self.write(change, None, tag)  # It came closed, as from an import.
        else:
            return change.did == REMOVED and bool(self.fates.keys_with(item))
        return True

    def take(self, change: Change) -> None:
        """For a change that has its trace."""
        assert change.trace
        item, trace = change.item, change.trace
        # The revert of a gather makes an addition wait again, while its later records and their entries stay.
        if not trace.keys and trace.tag not in self.fates.records and self.fates.stored(trace.tag):
            self._keep(change, trace, is_filed=bool(self.archive_edits.unrecorded(item, self.fates)))
            self._account_for(change)
            return
        if item.kind in LISTED:
            self._account_for(change)
        self._keep(change, trace)

    def is_about_another(self, change: Change, trace: Trace) -> bool:
        """Whether a hand has given the change a record whose keys are not those of the item that it names."""
        if change.item.kind not in LISTED or not trace.keys or change.did in (REVERTED, RESTORED):
            return False
        if trace.tag.endswith(record_of(change, trace).checksum):
            return False
        self._account_for(change)
        return set(trace.keys).isdisjoint(self.fates.keys_with(change.item))

    def write(
        self,
        change: Change,
        fate: Fate | None,
        tag: str = "",
        rank: float | None = None,
        is_filed: bool = False,
        is_rival: bool = False,
    ) -> None:
        """With no fate, it makes an item. A rival saw no other write. What `is_filed` is in the archive."""
        day = self.memory.today if is_closing(change) else self.day
        change, item = change._replace(date=change.date or day), change.item
        keys = fate.keys if fate else () if item.kind in LISTED or change.note else (named_key(item),)
        rank = self._rank(change, fate) if rank is None else rank
        has_entries = fate and any(field.new and field.name in LISTS for field in change.fields)
        trace = Trace(
            tag,
            keys,
            waits=tuple(self._wait(field, fate) for field in change.fields if field.name in WAITS),
            rank="" if rank is None else repr(rank).removesuffix(".0"),
            turn=str(fate.next_turn) if fate and has_entries else "",
            at="" if item.kind != GOAL or is_rival else self._time(fate),
        )
        record = record_of(change, trace)
        is_new_decision = item.kind == DECISION and change.did == ADDED and not (fate or tag)
        trace = trace._replace(saw=() if is_rival or not fate else _seen(change, record, fate, bool(tag)))
        if fate and tag in self.of_format_2 and item.kind in LISTED:
            trace = trace._replace(saw=seen_in_format_2(change, fate, trace.saw))
        awaited = (key for keys in trace.waits for key in keys.split("+") if key in self.fates.records)
        trace = trace._replace(saw=tuple(dict.fromkeys((*trace.saw, *awaited))))
        if not tag and self._seed:
            tag = short_hash(self._seed, str(len(self.made)))[:8] + record.checksum
        elif not tag:
            content = sorted(pair for pair in record.writes.items() if pair[0] != AT)
            tag = short_hash(ascii((record.kind, keys, trace.saw, content)))
        if is_new_decision:
            trace = trace._replace(saw=self._decisions or latest_decisions(self.fates))
            self._decisions = (tag,)
        self._keep(change, trace._replace(tag=tag), is_filed)

    def adopted_key(self, item: Item) -> str:
        """For a line with no record: the key of its entry, or else its id, or the next one that is free."""
        key = self._old_key(item)
        while self.fates.has_key(key):
            key = short_hash(key)[:8]
        return key

    def adopt_closed(self, item: Item) -> None:
        """Gives records to what only the archive says of these words, so that a new item is told from it."""
        if item.kind == LESSON or not (endings := self.archive_edits.unrecorded(item, self.fates)):
            return
        made, key = len(self.made), self.adopted_key(item)
        details_entry = self.memory.details.with_key(key)
        fields = fields_between(NO_DETAILS, details_entry.details) if details_entry else ()
        self.write(Change(endings[-1].item, ADDED, fields=fields, date=endings[0].date), None, key)
        for entry in endings:
            writes = {STATE: entry.state, SUCCESSOR: entry.successor, ANSWER: entry.answer}
            tag = short_hash(key, entry.date, *writes.values())
            self.fates.add(
                Record(tag, item.kind, (key,), entry.date, (key,), {n: v for n, v in writes.items() if v})
            )
        del self.made[made:]

    def _keep(self, change: Change, trace: Trace, is_filed: bool = False) -> None:
        record, fates = record_of(change, trace), self.fates
        if not fates.is_news(record):
            return
        if corrected := fates.records.get(record.tag):
            self.touched[record.tag] = corrected.wording
        before = as_one([fate for fate in map(fates.of, record.keys) if fate])
        fates.add(record)
        if change.did in (REVERTED, RESTORED):
            self._undo(change, record)
        elif not (is_filed or corrected) and change.item.kind in (*LISTED, GOAL):
            self.archive_edits.note(change, record, before, fates.of((*record.keys, record.tag)[0]))
        self.made.append(change._replace(trace=trace))
        self.touched |= dict.fromkeys(record.keys or (record.tag,), change.item)

    def _undo(self, change: Change, record: Record) -> None:
        if target := self.fates.records.get(record.keys[0][1:]):
            self.touched |= dict.fromkeys(target.keys or (target.tag,), change.item)
            if target.writes.get(STATE) and change.did == REVERTED:
                self.archive_edits.reopen(change.item, [target], with_trace=False)
            elif target.writes.get(STATE, REMOVED) not in ("", REMOVED):
                self.archive_edits.close(change.item, target)
            elif target.keys and TEXT in target.writes:
                self.archive_edits.reword(change.item, target, is_undone=change.did == REVERTED)

    def _account_for(self, change: Change) -> None:
        if change.did in OPENING or not self.fates.live(change.item):
            self.adopt_closed(change.item)

    def _meant_by(self, change: Change, is_typed: bool) -> Fate | None:
        item = change.item
        fate = self._followed(item) if change.did in (CHANGED, NEXT) else self.fates.meant_by(item)
        if fate or not is_typed:
            return fate
        loosely = (item.kind, item.line.casefold().split())
        alike = [
            other
            for other in self.fates.all_live().values()
            if loosely
            in (
                (other.wording.kind, text.casefold().split())
                for text in (other.wording.line, other.wording.text)
            )
        ]
        return alike[0] if len(alike) == 1 else None

    def _followed(self, item: Item) -> Fate | None:
        """Also through the rewordings that only the archive has."""
        for _ in range(_MOST_REWORDINGS):
            if self.fates.live(item) or not (
                later := [e for e in self.archive_edits.about(item) if e.state == REWORDED]
            ):
                break
            if (fate := self.fates.meant_by(item)) and not any(
                r.writes[STATE] == REWORDED for r in fate.closings
            ):
                break
            item = successor(item, later[-1].successor)
        return self.fates.meant_by(item)

    def _seen_by_format_2(self, fate: Fate, follows: Sequence[str]) -> Fate | None:
        """Its writer knew the items that were migrated, and those of the changes that it names."""
        own = filter(None, map(self.fates.of, fate.keys))
        return as_one([f for f in own if is_adopted(f.keys[0]) or any(r.tag in follows for r in f.records)])

    def _open(self, change: Change, fate: Fate | None, tag: str) -> None:
        item = change.item
        if not fate and (disputed := self.fates.meant_by(item)) and disputed.is_open:
            fate = disputed if item.key in by_key(disputed.wordings) else None
        if not fate or (item.kind == LESSON and not fate.is_open):
            self.write(change._replace(did=ADDED), None, tag)
        elif not fate.is_open or (fate.is_in_doubt and item.kind != LESSON):
            self.write(change._replace(did=REOPENED), fate, tag)
        elif len(fate.wordings) > 1:
            self.write(change._replace(item=fate.wording, did=REWORDED, successor=item.line), fate, tag)
        elif tag and change.did == ADDED:
            self.write(change, None, tag)  # Its writer may not have seen the other.
        else:
            self._add_again(change, fate, tag)

    def _add_again(self, change: Change, fate: Fate, tag: str) -> None:
        """A lesson that is known gains the new cause and fix beside the old ones."""
        old, fields = fate.item, change.fields
        new = with_known_lesson(change.item, old) if old.kind == LESSON else old
        new = new._replace(reason=change.item.reason or old.reason) if old.kind == FILE else new
        was, now = fields_of(old) | {"topic": old.topic}, fields_of(new) | {"topic": new.topic}
        fields += tuple(Field(name, was[name], now[name]) for name in now if was[name] != now[name])
        if old.key in by_key(self.memory.disputes.doubtful):
            self.write(change._replace(did=REOPENED, fields=fields), fate, tag)
        elif change.place == FIRST and old.kind == TASK:
            self._alter(Change(new, NEXT, fields=fields, date=change.date), fate, tag)
        else:
            place = change.place if change.place.startswith(BEFORE) else ""
            self._alter(Change(new, CHANGED, fields=fields, place=place, date=change.date), fate, tag)

    def _alter(self, change: Change, fate: Fate, tag: str) -> None:
        if is_closing(change):
            ending = (change.did, change.successor)
            said = {
                (r.writes[STATE], r.writes.get(SUCCESSOR, ""), change.answer and r.writes.get(ANSWER, ""))
                for r in fate.closings
            }
            is_done = not fate.is_open and said == {(*ending, change.answer)}
        elif change.did == REWORDED:
            is_done = [successor_of(change, change.item).key] == list(by_key(fate.wordings))
        elif change.did == NEXT:
            first = self.memory.live(TASK)[:1]
            is_done = not self.made and fate.wording.key in by_key(first) and first[0] in self.memory.hot
        else:
            is_done = not change.place
        if not is_done:
            self.write(change, fate, tag)
        elif change.fields:
            self.write(Change(change.item, CHANGED, fields=change.fields, date=change.date), fate, tag)

    def _settle_goal(self, change: Change, tag: str) -> None:
        """The task that shows a rival goal has no records of its own. To close it is to keep the goal."""
        fate, rival = self.fates.live(Item(GOAL, "")), change.item.text.removeprefix(GOAL_DISPUTE)
        if change.did in OPENING and rival not in goals_of(fate):
            self.write(Change(Item(GOAL, rival), ADDED, date=change.date), fate, tag, is_rival=True)
        elif fate and is_closing(change) and rival in (goals := goals_of(fate))[1:]:
            heads = [head for head in fate.heads[VALUE] if head.writes[VALUE] in (goals[0], rival)]
            kept = fate._replace(records=heads, heads={VALUE: heads, AT: heads})
            self.write(Change(Item(GOAL, goals[0]), ADDED, date=change.date), kept, tag)

    def _time(self, goal: Fate | None) -> str:
        """Later than that of any goal that its writer saw."""
        latest = max((head.writes.get(AT, "") for head in goal.heads[VALUE]), default="") if goal else ""
        return max(self._now, f"{latest[:40]}0")

    def _rank(self, change: Change, fate: Fate | None) -> float | None:
        if change.item.kind not in LISTED or is_closing(change):
            return None
        is_dated_lesson = change.item.kind == LESSON and change.item.date and not fate
        if is_dated_lesson and (forgotten := self.fates.meant_by(change.item)):
            return forgotten.rank  # It is brought back, and not learned anew.
        if change.did == NEXT or change.place == FIRST:
            return self.fates.first_rank()
        if change.place and (place := re.fullmatch(PUT_BACK, change.place)) and place[2]:
            return float(place[2])
        if change.place.startswith(BEFORE):
            tasks = [task for task in self.memory.live(TASK) if task.key != change.item.key]
            ranks = [live.rank if (live := self.fates.live(task)) else None for task in tasks]
            at = next((at for at, task in enumerate(tasks) if change.place == BEFORE + task.id), None)
            if at is None or (high := ranks[at]) is None:
                return self.fates.next_rank()
            return (max((r for r in ranks if r is not None and r < high), default=high - 2) + high) / 2
        return None if fate else self.fates.next_rank(is_later=change.place == LATER)

    def _wait(self, field: Field, fate: Fate | None) -> str:
        other = Item(WAITS[field.name], field.new or field.old)
        if fate and not field.new:
            texts = self.fates.texts(fate, field.name)
            if keys := [name.partition(" ")[2] for name, text in texts.items() if text == field.old]:
                return "+".join(keys)
        found = self._followed(other)
        return "+".join(found.keys) if found else self._old_key(other)

    def _old_key(self, item: Item) -> str:
        entries = (
            details_entry
            for details_entry in self.memory.details.named(item)
            if not self.fates.has_key(details_entry.key)
        )
        return next((details_entry.key for details_entry in entries), item.id)


def goals_of(fate: Fate | None) -> list[str]:
    """The one that stands, and then its rivals."""
    heads = sorted(fate.heads[VALUE], key=lambda r: (r.writes.get(AT, ""), r.writes[VALUE])) if fate else []
    return list(dict.fromkeys(head.writes[VALUE] for head in reversed(heads) if head.writes[VALUE]))


def with_known_lesson(lesson: Item, old: Item | None) -> Item:
    if old is None:
        return lesson
    cause, fix = with_part(old.reason, lesson.reason), with_part(old.fix, lesson.fix)
    return old._replace(reason=cause, fix=fix, topic=lesson.topic or old.topic)


def _is_the_goal(change: Change, fate: Fate | None) -> bool:
    """Whether the change has nothing left to do."""
    if change.did == REMOVED:
        return goals_of(fate)[:1] != [change.item.text]
    return goals_of(fate) == [change.successor or change.item.text]


def _seen(change: Change, record: Record, fate: Fate, is_from_a_file: bool) -> tuple[str, ...]:
    if change.item.kind == GOAL and is_from_a_file:  # It has seen only the goal that it names.
        named = (change.item.text, change.successor, "")
        return tuple(sorted(r.tag for r in fate.records if r.writes[VALUE] in named))
    if change.item.kind == SESSION:
        return tuple(sorted(head.tag for head in fate.heads[VALUE]))
    its_words = [r.tag for r in fate.records if TEXT in r.writes and r.wording.key == change.item.key]
    if is_from_a_file and is_closing(change) and its_words:  # Likewise the wording, and what that replaced.
        earlier = {tag for r in fate.records if r.tag in its_words for tag in r.saw}
        wordings = {r.tag for r in fate.records if TEXT in r.writes}
        return tuple(sorted(set(fate.seen(record.writes)) - wordings | wordings & {*its_words, *earlier}))
    return fate.seen([*record.writes, *([TEXT] if is_closing(change) else [])])
