"""A decision written as a record: a title, and fields or sections for its choice, reason and status."""

import re
from functools import reduce

from git_alltoone.formats.markdown import BULLET
from git_alltoone.importers import cues
from git_alltoone.importers.found import LIVE, UNCLEAR, FoundItem
from git_alltoone.importers.lines import decision
from git_alltoone.importers.outline import Part, continued, opening, own_fields, split_field, statements
from git_alltoone.model.items import DONE, DROPPED, REVOKED, SUPERSEDED
from git_alltoone.text.dates import DAY, day_in, split_date

_NUMBER = (
    r"\[?(?:(?:adr|decision|решение|决策)[ _#-]*\d*\]? ?[:：]|"
    r"(?:adr|dec|d)[ _-]*\d+\]?[.: ]|\d{1,5}[.)] )[\s—–-]*"
)

# In the order of preference.
_FIELDS = {
    "choice": (
        "chosen option|decision|решение|принятое решение|决策|决定",
        "decision outcome|outcome|choice|chosen|decisions|what we chose|выбор|选择|方案|结论",
    ),
    "why": (
        "why|rationale|reasons?|reasoning|justification|почему|причина|обоснование|原因|理由",
        "context(?: and problem statement)?|problem|decision drivers|контекст|背景|上下文",
    ),
    "description": ("description|описание|描述",),
    "status": ("status|статус|состояние|状态",),
    "date": ("date|дата|日期",),
}
_IN_FORCE = (
    r"accepted|approved|adopted|decided|active|amended|final|принят|утвержд|действует|"
    r"已?(?:接受|采纳|通过|批准)"
)
_SUPERSEDED = r"super[sc]eded|replaced by|замен[её]н|被.{0,30}(?:取代|替代)|已取代"
_REVOKED = r"deprecated|obsolete|revoked|reverted|retired|отмен[её]н|устарел|已?(?:废弃|弃用|撤销)"
_PARTLY = (
    r"\bpart(?:ial)?ly|\bin[ _-]parts?\b|\bparts? of\b|\bpartial(?:\W*$|\))|\bpart(?:ial|s)?[ -]super|"
    r"\b(?:mostly|largely)\b|\b(?:rest|remainder) (?:\w+ ){0,3}(?:stands|holds|applies|in force)|"
    r"(?:\b(?:section|point|item|clause|раздел|пункт)\w{0,2}|§) ?\d[\d.]* (?:is |was )?(?:super|замен|отмен)|"
    r"частичн|отчасти|\bв части\b|部分|局部"
)
_AFTERMATH = r"consequence|alternative|option|confirmation|pros|example|последстви|альтернатив|后果|影响|备选"
_LONGEST_CHOICE = 1000


def record_fields(part: Part) -> list[tuple[str, str]]:
    fields = own_fields(part)
    for sub in part.parts:
        name, _, value = sub.title.replace("：", ":").partition(":")
        name = re.sub(r"^[\W\d]+|\W+$", "", name.casefold())
        inner = [field for field in own_fields(sub) if field[0] == "chosen option"]
        statuses = "; ".join(block.raw.strip() for block in sub.blocks) if means("status", name) else ""
        is_list = means("why", name) and all(block.kind == BULLET for block in sub.blocks) and not sub.parts
        text = rules(sub) if means("choice", name) or is_list else opening(sub)
        fields += [*inner, (name, value.strip("* ") or statuses or text)]
    return fields


def rules(part: Part) -> str:
    """All that a section says was decided. Where that is too long, the first sentence of each point."""
    points = [text for text in statements(part.blocks) if not cues.is_attribute(split_field(text)[0])]
    for sub in part.parts:
        if not is_field(sub.title) and not re.search(_AFTERMATH, sub.title.casefold()):
            points.append(f"{sub.title}: {opening(sub)}".removesuffix(": "))
    if sum(map(len, points)) > _LONGEST_CHOICE and len(points) > 1:
        points = [re.split(r"(?<=[^\d\W][.!])\**\s(?=[A-ZА-Я])|(?<=。)", point)[0] for point in points]
    return reduce(continued, points, "")


def means(meaning: str, name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in _FIELDS[meaning])


def field(fields: list[tuple[str, str]], meaning: str) -> str:
    values = (value for pattern in _FIELDS[meaning] for name, value in fields if re.fullmatch(pattern, name))
    return next(filter(None, values), "")


def read_record(title: str, fields: list[tuple[str, str]], date: str = "") -> FoundItem:
    """A record that is only proposed, was rejected or has a status we don't know is UNCLEAR."""
    date = day_in(field(fields, "date")) or day_in(title) or date
    marked, title = cues.marked_state(split_date(cues.split_stamp(title)[1], loosely=True)[1] or " ")
    title = re.sub(f"(?i)^{_NUMBER}", "", title)
    title = re.sub(rf"[(（\[]{DAY}[)）\]]$", "", title).strip()
    choice, why = field(fields, "choice"), field(fields, "why")
    if chosen := re.fullmatch(r"[\"“«](.+?)[\"”»],? (because .+)", choice):
        choice, why = chosen[1], chosen[2]
    both = f"{title}: {choice}" if title and choice and title.casefold() not in choice.casefold() else ""
    item = decision(both or choice or title, why, date, _LONGEST_CHOICE)
    status = field(fields, "status")
    if not item.text or cues.is_blank_to_fill(choice or title):
        return FoundItem(item, UNCLEAR)
    if is_partly_ended(status):
        return FoundItem(item, LIVE)
    if re.search(_SUPERSEDED, status, re.IGNORECASE):
        return FoundItem(item, SUPERSEDED, successor=status)
    if re.match(rf"[\W_]*(?:{_REVOKED})", status, re.IGNORECASE) or marked == DROPPED:
        return FoundItem(item, REVOKED)
    is_in_force = not status or re.match(rf"[\W_]*(?:{_IN_FORCE}|partial)", status, re.IGNORECASE)
    return FoundItem(item, LIVE if is_in_force or cues.status_state(status) == DONE else UNCLEAR)


def clauses(status: str) -> list[str]:
    """Without the titles of the records that it links to, whose words say nothing of this one."""
    bare = re.sub(r"\[[^\]\d]*(\d*)[^\]]*\]\([^)]*\)", r"\1", status[:2000])
    return re.split(r"(?i)[;；。\n]|[.,] (?=(?:\w+ly )?super[sc]ede)", bare)


def is_partial(clause: str) -> bool:
    return bool(re.search(_PARTLY, clause, re.IGNORECASE))


def is_partly_ended(status: str) -> bool:
    """What a later record has left of it is still in force."""
    own = " ".join(
        clause for clause in clauses(status) if not re.search("(?i)super[sc]edes|заменяет", clause)
    )
    return is_partial(own) and bool(re.search(f"{_SUPERSEDED}|{_REVOKED}|取代|替代", own, re.IGNORECASE))


def is_settled(fields: list[tuple[str, str]]) -> bool:
    is_answered = any(value and name in ("answer", "resolved", "ответ", "答案") for name, value in fields)
    return is_answered or cues.status_state(field(fields, "status")) == DONE


def is_field(title: str) -> bool:
    name = re.sub(r"^[\W\d]+|\W+$", "", re.split("[:：(（]", title)[0].casefold())
    is_title = re.search(r"[:：]\s*\S", title) and means("choice", name)
    return not is_title and any(means(meaning, name) for meaning in _FIELDS)
