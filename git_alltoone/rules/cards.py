"""Finding an item's details, and changing them. A card follows its item through any rewording."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from git_alltoone.formats.details_file import as_named, values_of
from git_alltoone.merge.details import merge_value
from git_alltoone.model.changes import CHANGED, Change, Field
from git_alltoone.model.details import LISTS, NO_DETAILS, Card, Details
from git_alltoone.model.digest import digest
from git_alltoone.model.items import Item
from git_alltoone.rules.memory import Memory
from git_alltoone.rules.wordings import Wordings

_MOST_RETYPED = 20  # Each is compared with every live item.


class Cards:
    """For one state of memory."""

    def __init__(self, memory: Memory) -> None:
        self.wordings = Wordings(memory)
        self.memory, self._file = memory, memory.details

    def of(self, item: Item) -> Details:
        card = self.card(item)
        return card.details if card else NO_DETAILS

    def card(self, item: Item) -> Card | None:
        if not self._file:
            return None
        inherited = (self._file.with_id(old.id) for old in self.wordings.earlier(item))
        return self._file.named(item) or next(filter(None, inherited), None) or self._retyped.get(item.key)

    def own_card(self, item: Item) -> Card:
        """The card to write to. Of two wordings that clones gave one task, the second gets a copy."""
        card, named = self.card(item), as_named(item)
        if card and (card.item.key == item.key or not self.wordings.live(card.item)):
            return card._replace(item=named, ids=tuple(dict.fromkeys((*card.ids, item.id))))
        # Clones that know the item by different wordings must give its card the same key.
        key = item.id if card else [item, *self.wordings.earlier(item)][-1].id
        while self._file.with_id(key):
            key = digest(key.encode(), size=4)
        return Card(named, tuple(dict.fromkeys((key, item.id))), card.details if card else NO_DETAILS)

    def orphans(self) -> list[Item]:
        """What has a card, and is nowhere in memory."""
        found = {card.item.key for card in self._retyped.values()}
        return [item for item in self._traceless if item.key not in found]

    @cached_property
    def _traceless(self) -> list[Item]:
        return [
            item for item in self._file.items() if self.wordings.is_traceless(item) and self._file.named(item)
        ]

    @cached_property
    def _retyped(self) -> dict[str, Card]:
        pairs = (
            (self.wordings.retyped(item), self._file.named(item)) for item in self._traceless[:_MOST_RETYPED]
        )
        return {new.key: card for new, card in pairs if new and card}


def with_details(memory: Memory, changes: Iterable[Change]) -> Memory:
    """Sets those fields that are details, also on an item that is closed or reworded by now."""
    cards, new = Cards(memory), dict[str, Card]()
    for change in changes:
        if fields := [field for field in change.fields if field.name in Details._fields]:
            item = cards.wordings.latest(change.item)
            card = new.get(item.key) or cards.own_card(item)
            new[item.key] = card._replace(details=_with_fields(card.details, fields))
    return memory._replace(details=memory.details.with_cards(new.values())) if new else memory


def with_card_renamed(before: Memory, memory: Memory, old: Item, new: Item) -> Memory:
    """`before` is the memory in which the old wording was live."""
    cards = Cards(before)
    if not cards.card(old) or cards.card(new):
        return memory
    card = cards.own_card(old)
    card = card._replace(item=as_named(new), ids=tuple(dict.fromkeys((*card.ids, new.id))))
    return memory._replace(details=memory.details.with_cards([card]))


def fields_between(old: Details, new: Details) -> tuple[Field, ...]:
    """An entry that a list gains has no old value, and one that it loses has no new one."""
    return tuple(_fields_between(old, new))


def set_details(item: Item, old: Details, new: Details) -> list[Change]:
    fields = fields_between(old, new)
    return [Change(as_named(item), CHANGED, fields=fields)] if fields else []


def _fields_between(old: Details, new: Details) -> Iterator[Field]:
    was, now = list(values_of(old)), list(values_of(new))
    for name in Details._fields:
        if name in LISTS:
            yield from (Field(name, text, "") for one, text in was if one == name and (one, text) not in now)
            yield from (Field(name, "", text) for one, text in now if one == name and (one, text) not in was)
        elif getattr(old, name) != getattr(new, name):
            yield Field(name, getattr(old, name), getattr(new, name))


def _with_fields(details: Details, fields: Iterable[Field]) -> Details:
    """Where another branch has changed a field too, both changes count, as in a merge."""
    values = details._asdict()
    for name, old, new in fields:
        if name in LISTS:
            values[name] = tuple(
                dict.fromkeys(text for text in (*values[name], new) if text not in ("", old))
            )
        else:
            values[name] = merge_value(name, old, values[name], new)
    return Details(**values)
