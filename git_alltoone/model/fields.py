"""The fields that an item has beyond its one line. They are kept in context/details.md.

To add one, give `Details` an attribute and `FIELDS` a row. Storing, merging, the flag, the MCP argument,
the form's input and the JSON key all go by that.
"""

from collections.abc import Collection

from git_alltoone.locale import N_
from git_alltoone.model.items import DECISION, LESSON, QUESTION, TASK, Item
from git_alltoone.model.quick_typing import NamedTuple

YES = "yes"
LAST = "last"
PRIORITIES = ("0", "1", "2", "3", "4")  # The first is the most urgent.
USUAL_PRIORITY = 2


class Details(NamedTuple):
    """Each is a text or a list of texts. An entry is written in this order."""

    priority: str = ""
    put: str = ""  # FIRST or LAST, where the task has that place whatever its priority.
    owner: str = ""
    not_before: str = ""  # The first day on which it is offered.
    parent: tuple[str, ...] = ()  # The text of the task that it is a part of. A merge may bring a second.
    after: tuple[str, ...] = ()  # The texts of the tasks that it waits for.
    questions: tuple[str, ...] = ()  # And of the questions.
    started: tuple[str, ...] = ()  # Claims, for other clones to see.
    description: str = ""  # Markdown.
    progress: tuple[str, ...] = ()
    outcome: str = ""
    rejected: tuple[str, ...] = ()  # What a decision ruled out.
    paths: tuple[str, ...] = ()  # Git's pathspecs for where it applies.
    forbid: tuple[str, ...] = ()  # A decision's guard: patterns that no added line may match,
    frozen: str = ""  # whether those paths may change,
    needs: tuple[str, ...] = ()  # where a change to them must come with another,
    allowed: tuple[str, ...] = ()  # and the exceptions.
    pinned: str = ""  # YES, or empty.
    confirmed: tuple[str, ...] = ()  # The stale marks in spite of which the user says that it holds.


# What a user gives.
LINE, MARKDOWN, NUMBER, LIST, FLAG, DATE = "line", "markdown", "number", "list", "flag", "date"
REF = "ref"  # Of another item, which its command looks up.
# What comes of two clones' different texts. A list always merges entry by entry.
JOINED, LOWEST, BY_LINE = "joined", "lowest", "by line"


class Row(NamedTuple):
    name: str  # In `Details`.
    labels: (
        str  # In the files: English / Russian / Chinese. One after a comma is only read. Never remove one.
    )
    kind: str = ""  # Of the items on which users set it directly. The rest is for those fields.
    title: str = ""  # On the page.
    mark: str = ""  # Beside the item in listings and the briefing.
    shape: str = LINE
    merge: str = JOINED
    choices: tuple[str, ...] = ()  # Of a number.
    value: str = "TEXT"  # In the usage line.
    hint: str = ""  # For an agent, in the MCP tool.
    public_name: str = ""  # Of the flag, the argument, the input and the JSON key, if it is not `name`.
    also: tuple[str, ...] = ()  # Further kinds on which users set it.
    is_code: bool = False  # It is stored as a code span, which no Markdown formatter respells.

    @property
    def key(self) -> str:
        return self.public_name or self.name

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")


FIELDS = (
    Row("description", "Detail, Description / Описание / 详情, 描述", TASK, N_("Detail"), shape=MARKDOWN,
        merge=BY_LINE, hint="Markdown, with checkboxes for what done means", public_name="detail"),
    Row("priority", "Priority / Приоритет / 优先级", TASK, N_("Priority"), N_("P{value}"), NUMBER, LOWEST,
        PRIORITIES, "0-4", "0 is the most urgent"),
    Row("owner", "Owner / Ответственный / 负责人", TASK, N_("Owner"), N_("owner: {value}"), value="NAME"),
    Row("parent", "Part of, Parent / Часть задачи / 所属任务", TASK, N_("Part of"), shape=REF, value="REF",
        hint="Ref of the task that it is a subtask of"),
    Row("not_before", "Not before / Не раньше / 不早于", TASK, N_("Not before"), N_("not before {value}"),
        DATE, LOWEST, value="DATE", hint="YYYY-MM-DD"),
    Row("rejected", "Rejected / Отвергнуто / 已否决", DECISION, N_("What was ruled out, one a line"),
        shape=LIST, hint="What was ruled out"),
    Row("paths", "Applies in / Действует в / 适用范围", DECISION, N_("Applies in: a path or a glob a line"),
        N_("in: {value}"), LIST, value="GLOB", hint="Git pathspecs; :! excludes", public_name="in",
        also=(TASK, QUESTION, LESSON), is_code=True),
    Row("forbid", "Forbidden pattern / Запрещённый шаблон / 禁止模式", DECISION,
        N_("No added line may match: a regular expression a line"), N_("forbids: {value}"), LIST,
        value="REGEX", hint="Guard: RE2 patterns that no added line may match", is_code=True),
    Row("frozen", "Paths frozen / Пути заморожены / 路径已冻结", DECISION, N_("Those paths are frozen"),
        N_("frozen"), FLAG, value="", hint="Guard: those paths never change"),
    Row("needs", "Needs a change in / Требует изменения в / 需同时修改", DECISION,
        N_("A change there needs one in: a path or a glob a line"), N_("needs a change in: {value}"), LIST,
        value="GLOB", hint="Guard: a change there comes with one here", is_code=True),
    Row("allowed", "Exception allowed / Разрешено исключение / 允许的例外", is_code=True),
    Row("put", "Put / Очередь / 排位"),
    Row("after", "After / После / 前置任务"),
    Row("questions", "After question / После вопроса / 前置问题"),
    Row("started", "Started / Начата / 已开始"),
    Row("progress", "Progress / Ход работы / 进展"),
    Row("outcome", "Outcome / Итог / 结果"),
    Row("pinned", "Pinned / Закреплено / 已固定"),
    Row("confirmed", "Confirmed / Подтверждено / 已确认"),
)  # fmt: skip

ROWS = {row.name: row for row in FIELDS}
NO_DETAILS = Details()
LISTS = frozenset(name for name, value in NO_DETAILS._asdict().items() if value == ())


def rows_of(kind: str, keys: Collection[str] = ()) -> list[Row]:
    """All of them, or those with these public names."""
    return [row for row in FIELDS if kind in (row.kind, *row.also) and (not keys or row.key in keys)]


def is_set(flag: str) -> bool:
    """It may have been typed by hand."""
    return flag.casefold() in (YES, "true", "да", "是")


def is_allowed(name: str, value: str) -> bool:
    return not (value and name in ROWS and ROWS[name].choices) or value in ROWS[name].choices


class DetailsEntry(NamedTuple):
    """An item's entry in the file."""

    item: Item  # In its latest wording that the entry knows of.
    ids: tuple[str, ...]  # The item's key, by which clones know the entry, and the ids of its wordings.
    details: Details = NO_DETAILS
    unknown: tuple[str, ...] = ()  # Lines that somebody typed, or a later release wrote.

    @property
    def key(self) -> str:
        return self.ids[0]

    @property
    def is_empty(self) -> bool:
        return self.details == NO_DETAILS and not self.unknown
