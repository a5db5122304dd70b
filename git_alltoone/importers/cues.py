"""The words that say whether a thing is open, finished or only thought about, in three languages."""

import re

from git_alltoone.importers.found import LIVE, UNCLEAR
from git_alltoone.model.items import DONE, DROPPED
from git_alltoone.text.dates import DAY, day_in

DONE_WORDS = (
    r"done|completed?|finished|closed|resolved|answered|fixed|shipped|released|merged|implemented|delivered|"
    r"(?:сделан|выполнен|заверш[её]н|реш[её]н|закрыт|исправлен|реализован|готов)[аоы]?|"
    r"已?完成|已(?:解决|关闭|修复|实现|发布)"
)
_DROPPED = (
    r"cancell?ed|dropped|abandoned|won['’]?t[ _-]?(?:do|fix)|obsolete|rejected|declined|duplicate|deleted|"
    r"tombstone|archived|no longer needed|not needed|superseded|deprecated|reverted|revoked|withdrawn|"
    r"(?:отмен[её]н|отклон[её]н|замен[её]н|снят)[аоы]?|устарел[аои]?|已?取消|已?(?:放弃|废弃|弃用|拒绝|撤销)|"
    r"已?被?取代"
)
_OPEN = (
    r"open|re-?opened|new|to ?do|backlog|ready|next|planned|pending|not (?:yet )?(?:started|done)|doing|wip|"
    r"active|started|ongoing|in progress|(?:in |code |needs )?review|(?:in )?(?:testing|qa)|blocked|waiting|"
    r"deferred|postponed|on hold|paused|hooked|pinned|start here|"
    r"открыт[аоы]?|нов(?:ая|ый)|к выполнению|в (?:работе|процессе|планах)|на (?:проверке|паузе)|"
    r"не начат[аоы]?|待办|待处理|未开始|未完成|进行中|阻塞|暂停|延期|отложен[аоы]?"
)
TICKS = "✅✔✓☑"
OPEN_MARKS = "⬜☐🔲⏳🚧"  # What people type for a task that is open.


def says_nothing(text: str) -> bool:
    nothing = (
        r"|none|no|nothing|n a|tbd|empty|all (?:done|clear)|(?:none|nothing) (?:\w+ )?"
        r"(?:yet|now|left|pending|currently|known|identified|reported|so far|at (?:the|this) \w+)(?: \w+)?|"
        r"no (?:\w+ ){0,2}(?:tasks?|questions|decisions|steps|items|issues|bugs|work)(?: \w+){0,4}|"
        r"(?:пока )?(?:нет(?: \w+){0,2}|пусто|ничего)|вс[её] (?:сделано|готово)|暂无\w{0,8}|无|没有|空"
    )
    return len(text) < 80 and bool(re.fullmatch(nothing, " ".join(re.findall(r"[^\W_]+", text.casefold()))))


def is_blank_to_fill(text: str) -> bool:
    """What a template leaves for its user: `{{TODO}}`, `[First priority]`, `<task>`."""
    blank = r"\{\{?[^{}]*}}?|\[[^\[\]]{2,}]|<[^<>]*>"
    return not re.search(r"[^\W_]", re.sub(blank, "", text[:500])) and bool(re.search(blank, text[:500]))


def status_state(status: str) -> str:
    """What the value of a status field means."""
    plain = re.sub(r"^[\W_]+", "", status[:100].casefold()).replace("_", " ").replace("-", " ")
    for pattern, state in ((_OPEN, LIVE), (DONE_WORDS, DONE), (_DROPPED, DROPPED)):
        if re.match(rf"(?:{pattern})(?!\w)", plain):
            return state
    if not plain and any(tick in status for tick in TICKS):
        return DONE
    return LIVE if status.startswith(tuple(OPEN_MARKS)) else UNCLEAR


def is_put_off(status: str) -> bool:
    words = r"deferred|postponed|on hold|paused|icebox|someday|later|отложен[аоы]?|на паузе|暂停|延期|搁置"
    return bool(re.fullmatch(words, plain_words(status)))


def marked_state(text: str) -> tuple[str, str]:
    """How a line or heading is marked, and its text without the mark."""
    if struck := re.match(r"[*_]{0,2}~~(.+?)~~", text):
        return DONE, struck[1]
    for pattern, state in ((DONE_WORDS, DONE), (_DROPPED, DROPPED)):
        name = r"(?:(?:status|статус|状态)[*_:： ]{1,6})?"
        word = rf"[*_{TICKS}\ufe0f ]{{0,6}}{name}(?:all |вс[её] |全部)?(?:{pattern})"
        adjective = r"complete (?!(?:in|on|by|as|at|and|but)\b)[a-z]"  # `(complete rewrite)` is no mark.
        bracketed = rf"[\[(（【](?!{adjective}){word}(?:[ ,:：][^()（）\]]{{0,80}})?[\])）】]"
        before = rf"(?:[*_]*{bracketed}[*_:]*|{word}(?: {DAY})?[*_]*(?::[*_]* |：| [—–-] )) *"
        remark = rf"[*_]*,? \(?{DAY}\)?| (?:in|by|on|via) [^,;]+| \([^()]+\)|[*_]*[:：].+"
        after = rf"(?:{bracketed}|(?: [—–→-]|—|:|：){word}(?:{remark})?)[*_.!。{TICKS}\ufe0f ]*$"
        if mark := re.match(before, text, re.IGNORECASE):
            return state, text[mark.end() :]
        if mark := re.compile(after, re.IGNORECASE).search(text, max(1, len(text) - 160)):
            return state, text[: mark.start()].rstrip(f" {TICKS}\ufe0f")
    if mark := re.match(r"(?:DONE|COMPLETED?|FIXED|RESOLVED) ", text):
        return DONE, text[mark.end() :]
    bare = text.strip(f" {TICKS}\ufe0f")
    if any(tick in bare for tick in TICKS) or "~~" in bare or re.search(r"\b(?:DONE|COMPLETED?)\b", bare):
        return (DONE if text[0] in TICKS else UNCLEAR), bare
    return (DONE if any(tick in text for tick in TICKS) else LIVE), bare


def hints_at_finished(title: str) -> bool:
    return bool(
        re.search(rf"(?<!\w)(?<!not )(?<!be )(?<!не )(?:{DONE_WORDS}|{_DROPPED})(?!\w)", plain_words(title))
    )


def ends_the_whole(status: str) -> bool:
    """True for `Complete` and `All work done`, false for a report such as `Phase 1 is complete`."""
    is_report = len(plain_words(status).split()) > 3 or re.match(r"\W*[^\W\d]+ ?\d", status)
    return status_state(status) in (DONE, DROPPED) or (hints_at_finished(status) and not is_report)


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text[:200].casefold()))


def label_of(line: str) -> str:
    """The words of a line that only names what follows: `**Backend**`, `Still to do:`."""
    line = line.strip()
    is_bold = re.fullmatch(r"\W{0,3}(\*\*|__)[^*]+\1\W{0,3}", line)
    is_label = len(line) < 120 and (is_bold or line.rstrip("*_").endswith((":", "：")))
    is_sentence = len(line.split()) > 5 or is_pointer(line) or re.search(r"\b(?:is|are)\b|[a-z]{3}\. ", line)
    if is_label and not is_bold and is_sentence and not hints_at_finished(line):
        return ""
    return line.replace("**", "").strip("_:： ") if is_label else ""


def is_attribute(name: str) -> bool:
    """Whether `Name: value` tells about an item and is none itself."""
    names = (
        "status|priority|owner|assignee|date|due|effort|estimate|context|what|why|reason|rationale|notes?|files?|"
        "description|details|alternatives|consequences|choice|impact|answer|статус|приоритет|дата|контекст|причина|"
        "ответ|обоснование|описание|phase|mode|branch|stage|goal|timeline|dependencies|acceptance|"
        "last updated|этап|режим|ветка|阶段|分支|描述|理由|状态|优先级|日期|背景|原因|答案"
    )
    return bool(re.fullmatch(names, name))


def split_stamp(text: str) -> tuple[str, str]:
    """The day of a log's `[2026-03-01 10:00] - `, and the rest. A day with no time may be a deadline."""
    time = r"\d\d?:\d\d[\d:.Z+]*(?: ?[A-Z]{2,3}\b)?"
    stamp = re.match(rf"[*\[(]{{0,3}}{DAY}[ T,]+{time}[*\])]*[ :：—–-]*", text)
    return (day_in(stamp[0]), text[stamp.end() :]) if stamp else ("", text)


def tells_of_the_past(text: str, in_a_log: bool) -> bool:
    """Outside a log, `Improved search` and `完成测试` are as likely to be things to do."""
    verb = r"(?!need|proceed|speed|seed|feed|embed|blocked|started|planned)[a-z-]{2,}ed|built|wrote|made|ran"
    surely = (
        rf"(?:{verb}) (?:the|an?|all|that|{DAY})\b|successfully |已|.{{1,6}}了|"
        r"(?:добавл|исправл|обновл|удал|настро|выполн|заверш|провед|внедр|перенес)[её]н[аоы]?\b|"
        r"(?:созд|реализов|сдел|напис|разработ)а(?:н[аоы]?|л[аи]?)\b|(?:добав|исправ|обнов|заверш)ил[аи]?\b"
    )
    likely = rf"{surely}|(?:{verb})[ :*]|完成|.*(?:完成|通过|完毕)\W*$"
    return bool(re.match(rf"(?i)[\W_]*(?:{likely if in_a_log else surely})", text[:500]))


def is_pointer(text: str) -> bool:
    """A line that only says where to look."""
    words = (
        r"(?:see(?! (?:if|whether|why|how|what|that|about)\b)|refer to|(?:more|full) (?:details|list)|"
        r"for (?:more|details|the full)|tracked in|см|смотри|подробнее|подробности)\b|详见|参见|详情|见"
    )
    link = r"<?https?://\S+|\[[^\]]*]\(\S+\)"
    return bool(re.match(rf"(?i)[\W_]*(?:{words})", text) or re.fullmatch(link, text))


def is_undecided(text: str) -> bool:
    """A line among decisions that only weighs one, or tells of work that is not finished."""
    words = (
        r"(?:consider(?:ing)?|evaluat(?:e|ing)|explor(?:e|ing)|investigat(?:e|ing)|decid(?:e|ing)|"
        r"determin(?:e|ing)|decision (?:needed|required|pending)|"
        r"whether|how to|should we|needs? (?:to|for)|potential(?:ly)?|may need|might|tbd|undecided|"
        r"необходимо|нужно|рассмотреть|рассматрива\w+|решить|возможно|стоит ли)\b|是否|考虑|待定|如何|需要"
    )
    after_label = rf"(?i)(?:[^:：]{{1,60}}[:：])?[\W_]*(?:{words})"
    unfinished = r"\bbut\b.* (?:is|are) not (?:yet |fully )?(?:implemented|integrated|built|finished)\b"
    return text.rstrip("*_ ").endswith(("?", "？")) or bool(
        re.match(after_label, text) or re.search(unfinished, text[:500])
    )


def tells_what_exists(sentence: str) -> bool:
    """A sentence that leads into the parts of a thing, and not into work on it."""
    words = r"\b(?:in place|consists of|already|now (?:has|includes|supports)|состоит из|уже)\b|已有|现有"
    return bool(re.search(words, sentence, re.IGNORECASE))


def numbered_steps(text: str) -> list[str]:
    """The steps of `1) Print; 2) Stick`, written in one line. Any other text is one step."""
    before, *pieces = re.split(r"(?:^|(?<=[;；,，.。])) *[(（]?(\d)(?:[)）] *|\. +)", text)
    is_counted = not before and pieces[::2] == [str(n + 1) for n in range(len(pieces) // 2)]
    return [step.rstrip(";；,，") for step in pieces[1::2]] if is_counted and pieces else [text]


def is_explanation(text: str) -> bool:
    """A line that leans on the one above it."""
    return bool(re.match(r"(?i)(?:it|this|that|because|это|потому что|так как)\b|因为|这样", text))


def states_a_choice(title: str) -> bool:
    """True for `Use SQLite` and `SQLite over Postgres`, false for a topic such as `Storage`."""
    verbs = (
        r"(?:use|using|keep|adopt|switch|move|prefer|store|drop|choose|chose|no|never|always|don.t|do not|"
        r"we|why|"
        r"использ\w+|выб[ор]\w+|отказ\w*|переход|храни\w+|не)\b|使用|采用|选择|不"
    )
    return bool(
        re.search(rf"(?i)^[\W_]*(?:{verbs})| (?:over|instead of|rather than|not|vs|вместо)\b|而非", title)
    )
