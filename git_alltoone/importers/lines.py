"""The items that one line of somebody else's Markdown spells."""

import re

from git_alltoone.formats import markdown
from git_alltoone.formats.item_lines import read_line
from git_alltoone.importers import cues
from git_alltoone.importers.found import LIVE, UNCLEAR, FoundItem
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    FILE,
    GOAL,
    LESSON,
    OPEN,
    PAUSED,
    QUESTION,
    RESOLVED,
    REVOKED,
    TASK,
    Item,
)
from git_alltoone.text.dates import day_in, iso_date, split_date
from git_alltoone.text.escaping import unescape

# A longer text gives its opening to the item, and the whole to a note.
_LONGEST, _LONGEST_GOAL = 500, 200

_BECAUSE = (
    r",? (?=(?:because|so that|потому что|так как) )|[，,](?=因为)|"
    r"(?<=[.;,)]) (?=\**(?:Why|Reason|Rationale)\**:)"
)


def read_entries(kind: str, text: str, ticked: bool | None = None, in_a_log: bool = False) -> list[FoundItem]:
    day, text = cues.split_stamp(text)
    if cues.says_nothing(text) or markdown.is_placeholder(text) or cues.is_blank_to_fill(text):
        return []
    if kind != FILE and ticked is None and cues.is_pointer(text):
        return []
    if kind == FILE:
        return [FoundItem(file) for file in _files(text)]
    if kind == LESSON:
        is_mended = text.startswith("~~") or cues.marked_state(text.lstrip(cues.TICKS))[0] == DONE
        return [] if is_mended else [FoundItem(Item(LESSON, shortened(unescape(text)), date=day))]
    box = re.match(r"\[([-~/>?!])] ", text)  # Some tools mean "cancelled" by a dash, and others "begun".
    is_struck = text.lstrip("*_").startswith("~~")
    state, text = cues.marked_state(text[box.end() :] if box else text)
    state = DONE if ticked else UNCLEAR if box and box[1] == "-" else state
    if not text.strip():
        return []
    if kind == DECISION:
        if cues.is_undecided(text):
            return read_entries(QUESTION, text) if text.endswith(("?", "？")) else []
        return [FoundItem(decision(text, date=day), REVOKED if state == DROPPED or is_struck else LIVE)]
    if kind == QUESTION and (question := read_line(QUESTION, text, dated=True)):
        state = RESOLVED if state == DONE or question.status == RESOLVED else state
        is_parked = re.match(r"(?i)\W*(?:parked|paused|on hold|отложен|на паузе|暂停|搁置)", text)
        status = "" if state else question.status or (PAUSED if is_parked else OPEN)
        return [
            FoundItem(
                Item(QUESTION, shortened(question.text), "", day_in(iso_date(question.date)), status), state
            )
        ]
    if ticked is None and cues.tells_of_the_past(text, in_a_log or bool(day)):
        state = state or DONE
    return (
        [FoundItem(Item(TASK, shortened(unescape(text.rstrip(":：")))), state, day)] if kind == TASK else []
    )


def goal(text: str) -> FoundItem:
    return FoundItem(Item(GOAL, shortened(unescape(text), _LONGEST_GOAL)))


def decision(text: str, why: str = "", date: str = "", longest: int = _LONGEST) -> Item:
    stamped, text = cues.split_stamp(text)
    typed, text = split_date(text, loosely=True)
    if not why:
        # A dash inside code, quotes or brackets divides nothing.
        outside = re.sub(r"`[^`]*`|\([^()]*\)|\*\*.*?\*\*|\"[^\"]*\"", lambda m: "x" * len(m[0]), text[:2000])
        cuts = (re.search(pattern, outside) for pattern in (" — |——", _BECAUSE, " (?:–|--?) "))
        if cut := next((cut for cut in cuts if cut and cut.start()), None):
            text, why = text[: cut.start()], text[cut.end() :]
    day = day_in(iso_date(typed)) or stamped or date
    return Item(DECISION, shortened(unescape(text.strip()), longest), shortened(unescape(why.strip())), day)


def shortened(text: str, longest: int = _LONGEST) -> str:
    """As many whole sentences as fit, or else as many words."""
    if len(text) <= longest:
        return text
    ends = [match.end() for match in re.finditer(r"[.!?]\**(?= )|[。！？]", text[: longest + 1])]
    return (
        text[: ends[-1]]
        if ends and ends[-1] > 20
        else (text[:longest].rpartition(" ")[0] or text[:longest]) + "…"
    )


def _files(text: str) -> list[Item]:
    """Reads "`a`, `b`: their role; `c`: its role" as three files."""
    files = []
    for clause in re.split(r"; (?=`[^`]+`(?:, `[^`]+`)* ?[:—–-])", text):
        *others, last = re.split(r"(?<=`), (?=`)", clause) if re.match(r"`[^`]+`, `", clause) else [clause]
        last = re.sub(r"^\**([\w./-]*[./][\w./-]*)\**(?=: |$| [—–-] )", r"`\1`", last)
        if file := read_line(FILE, last, dated=False):
            file = file._replace(reason=shortened(file.reason))
            files += [*(file._replace(text=path.strip("`")) for path in others), file]
    return files
