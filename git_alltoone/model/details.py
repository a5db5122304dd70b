"""What is known of an item beyond its one line. It is kept in context/details.md."""

from git_alltoone.model.items import Item
from git_alltoone.model.quick_typing import NamedTuple

YES = "yes"
LAST = "last"
PRIORITIES = ("0", "1", "2", "3", "4")  # The first is the most urgent.
USUAL_PRIORITY = 2


class Details(NamedTuple):
    """Each field is a text or a list of texts, and has a label of its name in formats/vocabulary.json.

    Reading, writing, merging and comparing go by that alone, so a new field needs no code in any of them.
    """

    priority: str = ""
    put: str = ""  # FIRST or LAST, where the task has that place whatever its priority.
    owner: str = ""
    after: tuple[str, ...] = ()  # The texts of the tasks that it waits for.
    questions: tuple[str, ...] = ()  # And of the questions.
    started: tuple[str, ...] = ()  # Claims, for other clones to see.
    description: str = ""  # Markdown.
    progress: tuple[str, ...] = ()
    outcome: str = ""
    rejected: tuple[str, ...] = ()  # What a decision ruled out.
    pinned: str = ""  # YES, or empty.
    confirmed: tuple[str, ...] = ()  # The stale marks in spite of which the user says that it holds.


NO_DETAILS = Details()
LISTS = frozenset(name for name, value in NO_DETAILS._asdict().items() if value == ())


class Card(NamedTuple):
    """An item's entry in the file."""

    item: Item  # In its latest wording that the card knows of.
    ids: tuple[str, ...]  # The item's key, by which clones know the card, and the ids of its wordings.
    details: Details = NO_DETAILS
    unknown: tuple[str, ...] = ()  # Lines that somebody typed, or a later release wrote.

    @property
    def key(self) -> str:
        return self.ids[0]

    @property
    def is_empty(self) -> bool:
        return self.details == NO_DETAILS and not self.unknown
