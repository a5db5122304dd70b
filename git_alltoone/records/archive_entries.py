"""What records leave in the archive, for people and for agents without the tool to read."""

from collections.abc import Iterable

from git_alltoone.formats.archive import ROLE, Archive
from git_alltoone.formats.item_lines import join_parts
from git_alltoone.model.changes import REMOVED, Change
from git_alltoone.model.items import GOAL, REOPENED, REPLACED, REWORDED, Closed, Item, successor
from git_alltoone.model.records import ANSWER, STATE, SUCCESSOR, TEXT, VALUE, Record
from git_alltoone.records.fate import Fate, Fates
from git_alltoone.text.secrets import mask


class ArchiveEdits:
    """Collects the edits of many changes, since each new `Archive` is a copy."""

    def __init__(self, archive: Archive, today: str) -> None:
        self._archive, self._today = archive, today
        self._added: dict[str, list[Closed]] = {}
        self._cut: set[Closed] = set()

    @property
    def archive(self) -> Archive:
        added = [entry for entries in self._added.values() for entry in entries]
        return self._archive.with_changes(add=added, cut=self._cut) if added or self._cut else self._archive

    def about(self, item: Item) -> list[Closed]:
        return [*(e for e in self._archive.about(item) if e not in self._cut), *self._added.get(item.key, ())]

    def unrecorded(self, item: Item, fates: Fates) -> list[Closed]:
        """The closings of these words that an earlier release or a hand wrote."""
        if not (endings := [entry for entry in self.about(item) if entry.ended]):
            return []
        records = (record for key in fates.keys_with(item) for record in fates.stored(key))
        known = {
            (r.writes.get(STATE) or REWORDED, r.date)
            for r in records
            if r.keys or STATE in r.writes
            if r.writes.get(STATE) or TEXT in r.writes
        }
        return [entry for entry in endings if (entry.state, entry.date) not in known]

    def note(self, change: Change, record: Record, before: Fate | None, after: Fate | None) -> None:
        """With the item's fate before and after the record. A closing may land ahead of its item."""
        item, day = change.item, record.date or self._today
        if item.kind == GOAL:
            goals = (
                {head.writes[VALUE] for head in before.heads[VALUE] if head.tag in record.saw}
                if before
                else ()
            )
            new = record.writes[VALUE]
            for entry in (
                Closed(Item(GOAL, mask(old)), REPLACED, day, mask(new)) for old in sorted(goals) if new
            ):
                if entry.item.text not in ("", new) and entry not in self.about(entry.item):
                    self._add(entry)
            return
        item = before.item if before and before.wording.key == item.key else item
        replaced = [closing for closing in before.closings if closing.tag in record.saw] if before else []
        if STATE in record.writes:
            kept = {_ending(closing) for closing in after.closings} if after else set()
            self.reopen(item, (closing for closing in replaced if _ending(closing) not in kept))
        standing = [closing for closing in before.closings if closing not in replaced] if before else []
        for closing in (c for c in after.closings if c not in standing) if after else ():
            is_told = before and not before.is_open and _ending(closing) in map(_ending, standing)
            if closing.writes[STATE] != REMOVED and not is_told:
                self.close(item, closing)
        if change.did == REWORDED and before:
            self._end(Closed(item._replace(detail=""), REWORDED, day, change.successor))
        for field in change.fields:
            if field.name == "role" and field.old and field.old != field.new:
                self._add(Closed(Item(ROLE, item.text, mask(field.old)), REPLACED, day, field.new))

    def close(self, item: Item, closing: Record) -> None:
        state, heir, answer = _ending(closing)
        self._end(Closed(item, state, closing.date or self._today, heir, answer))

    def reword(self, item: Item, rewording: Record, is_undone: bool) -> None:
        """After a revert, the old words must lead nowhere. Another item may have the new ones."""
        new = rewording.wording
        found = [
            e for e in self.about(item) if e.state == REWORDED and successor(item, e.successor).key == new.key
        ]
        if found and is_undone:
            self._take_out(found[-1])
        elif not (found or is_undone) and new.key != item.key:
            self._end(Closed(item, REWORDED, rewording.date or self._today, new.line))

    def reopen(self, item: Item, closings: Iterable[Record], with_trace: bool = True) -> None:
        for closing in closings:
            found = (
                e for e in self.about(item) if (e.state, e.date) == (closing.writes[STATE], closing.date)
            )
            if entries := sorted(found, key=lambda entry: entry.answer == _ending(closing)[2]):
                self._take_out(entries[-1])
                if with_trace:
                    self._add(entries[-1]._replace(state=REOPENED))

    def _end(self, entry: Closed) -> None:
        """The archive must not keep a secret alive that the user is getting rid of."""
        item, outdated = entry.item, [old for old in self.about(entry.item) if old.state == REOPENED]
        earlier = join_parts(
            *(text for old in outdated for text in (old.earlier, old.answer) if text != entry.answer)
        )
        for old in outdated:
            self._take_out(old)
        safe = item._replace(
            **{name: mask(getattr(item, name)) for name in ("text", "reason", "detail", "fix")}
        )
        self._add(entry._replace(item=safe, successor=mask(entry.successor), earlier=earlier))

    def _add(self, entry: Closed) -> None:
        self._added.setdefault(entry.item.key, []).append(entry)

    def _take_out(self, entry: Closed) -> None:
        """One of them, where a task that comes up again has left the same line twice."""
        added = self._added.setdefault(entry.item.key, [])
        if entry not in added:
            added += [entry] * self.about(entry.item).count(entry)
            self._cut.add(entry)
        added.remove(entry)


def _ending(closing: Record) -> tuple[str, str, str]:
    return closing.writes[STATE], closing.writes.get(SUCCESSOR, ""), closing.writes.get(ANSWER, "")
