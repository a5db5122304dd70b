"""What can change in an item while it stays the same item, under the names that users know."""

from git_alltoone.model.changes import CHANGED, SETTING, Change, Field
from git_alltoone.model.items import FILE, LESSON, OPEN, QUESTION, Item

# For each kind: a field's name, and the attribute of `Item` that holds it.
_OWN = {
    FILE: {"role": "reason"},
    QUESTION: {"status": "status"},
    LESSON: {"cause": "reason", "fix": "fix"},
    SETTING: {"value": "reason"},
}


def attributes(kind: str) -> dict[str, str]:
    return {**_OWN.get(kind, {}), "detail": "detail"}


def fields_of(item: Item) -> dict[str, str]:
    if item.kind == QUESTION and not item.status:
        item = item._replace(status=OPEN)
    return {name: getattr(item, attribute) for name, attribute in attributes(item.kind).items()}


def with_fields(item: Item, values: dict[str, str]) -> Item:
    known = attributes(item.kind)
    return item._replace(**{known[name]: value for name, value in values.items() if name in known})


def changed(item: Item, **values: str) -> Change:
    """The change that gives the item these values."""
    old = fields_of(item)
    fields = tuple(Field(name, old[name], value) for name, value in values.items())
    return Change(with_fields(item, values), CHANGED, fields=fields)
