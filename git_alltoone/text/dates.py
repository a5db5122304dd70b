"""Dates and times as people type them. Whatever reads one, in memory, a query or an import, reads it here."""

import re
from collections.abc import Iterator
from functools import lru_cache

from git_alltoone.model.quick_typing import NamedTuple

_MONTH_NAMES = (
    "january jan январь января январе янв", "february feb febr февраль февраля феврале фев февр",
    "march mar март марта марте мар", "april apr апрель апреля апреле апр", "may май мая мае",
    "june jun июнь июня июне июн", "july jul июль июля июле июл", "august aug август августа августе авг",
    "september sep sept сентябрь сентября сентябре сен сент", "october oct октябрь октября октябре окт",
    "november nov ноябрь ноября ноябре ноя нояб", "december dec декабрь декабря декабре дек",
)  # fmt: skip
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

# A whole day in digits, for patterns that need to know only where one stands.
DAY = r"(?:\d{4}[-./年]\d\d?[-./月]\d\d?日?|\d\d?[./]\d\d?[./]\d{4})"

_NAME, _NTH = rf"(?P<name>{'|'.join(_MONTHS)})\b", r"(?:st|nd|rd|th)?"
# The surest first.
_SPELLINGS = (
    r"(?<!\d)(?P<year>\d{4}) ?[-./] ?(?P<month>\d\d?) ?[-./] ?(?P<day>\d\d?)(?!\d)",
    r"(?<!\d)(?P<year>\d{4})-(?P<month>\d\d)(?!\d)",
    r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?)(?: ?[日号]|\b))?",
    r"(?<![\d.])(?P<first>\d\d?)(?P<mark>[-./])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4})(?!\d)",
    rf"(?<!\d)(?P<year>\d{{4}})[-./ ]{_NAME}[-./ ](?P<day>\d\d?)\b",
    rf"\b(?:(?P<day>\d\d?){_NTH}(?: of |[-./ ]{{1,2}}))?{_NAME}"
    rf"(?:\.?[- ](?P<later_day>\d\d?){_NTH}\b)?(?:[-,./ ]{{0,2}}(?P<year>\d{{4}}))?",
)


class Date(NamedTuple):
    """Zero stands for a part that wasn't given."""

    year: int
    month: int
    day: int
    typed: str


def find_dates(text: str) -> Iterator[Date]:
    """The days and months that a text in lower case names.

    `01/02/2024` is not read: it is a different day in different countries.
    """
    for spelling in _SPELLINGS:
        for match in re.finditer(spelling, text):
            parts = match.groupdict()
            year, month, day = (int(parts.get(part) or 0) for part in ("year", "month", "day"))
            if "name" in parts:
                month, day = _MONTHS[parts["name"]], day or int(parts.get("later_day") or 0)
            elif "first" in parts:
                day, month = int(parts["first"]), int(parts["second"])
                if parts["mark"] != "." and month > 12:
                    day, month = month, day
                elif parts["mark"] != "." and day <= 12 and day != month:
                    continue
            yield Date(year, month, day, match[0])


def day_in(text: str) -> str:
    """The first whole day in the opening of a text, as YYYY-MM-DD, or the empty string."""
    opening = text[:300].lower()
    if not re.search(r"\d{4}", opening):
        return ""
    from datetime import date  # Reading our own files seldom needs it.

    for year, month, day, _ in find_dates(opening):
        try:
            if 1900 <= year < 2100:
                return date(year, month, day).isoformat()
        except ValueError:
            continue
    return ""


def split_date(line: str, loosely: bool) -> tuple[str, str]:
    """A leading `[date]`, and the rest. `loosely` also takes a date with other brackets, or none."""
    if line.startswith("["):
        date, closed, rest = line[1:].partition("]")
        if closed and _is_date(date.strip()) and not rest.startswith("("):
            return date.strip(), rest.lstrip().removeprefix(": ").removeprefix("— ").removeprefix("- ")
    elif loosely and line.startswith("\\[") and "\\]" in line[:44]:  # As Markdown formatters save it.
        date, rest = split_date(line[1:].replace("\\]", "]", 1), loosely)
        return (date, rest) if date else ("", line)
    elif loosely and (line[:1].isdigit() or line[:1] in "(*（【"):
        match = re.match(rf"[*(（【\[]{{0,3}}({DAY})[*)）】\]:：]{{0,4}} +(?:[—–-] )?", line)
        return (match[1], line[match.end() :]) if match else ("", line)
    return "", line


@lru_cache(10_000)  # Long lists are sorted by it, and many items share a day.
def iso_date(text: str) -> str:
    """A field that is known to hold a date, as YYYY-MM-DD. If its spelling leaves doubt, as it is."""
    if not text or _is_iso(text):
        return text
    # These two spellings could be any number or a version elsewhere.
    in_full = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    in_full = re.sub(r"^(\d\d?\.\d\d?\.)(\d\d)\b", r"\g<1>20\2", in_full)
    return day_in(in_full) or text


def note_time(iso: str) -> str:
    """An ISO 8601 time as a note holds it. Raises ValueError for anything else."""
    from datetime import datetime

    moment = datetime.fromisoformat(iso.strip().upper())
    if len(iso.strip()) <= len("YYYY-MM-DD"):
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds")[: len("YYYY-MM-DD HH:MM:SS+HH:MM")]


def seconds(time: str, is_local: bool) -> float | None:
    """Since 1970. A month alone is its first day. A time with no zone is local or UTC, as told."""
    from datetime import UTC, datetime  # Of the quick verbs, only merges and unequal headers need it.

    try:
        moment = datetime.fromisoformat(f"{time}-01" if len(time) == len("YYYY-MM") else time)
        return (moment if is_local or moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def instant(updated: str) -> float:
    """For ordering in the same way on every machine. No time comes first."""
    found = seconds(updated, is_local=False)
    return float("-inf") if found is None else found


def is_later(one: str, other: str) -> bool:
    """Times in one zone and spelling need no parsing, which spares a write the import of datetime."""
    is_alike = len(one) == len(other) and (one[10:11], one[19:]) == (other[10:11], other[19:])
    return one > other if is_alike and len(one) > 22 else instant(one) > instant(other)


def same_time(one: str, other: str) -> bool:
    if one[-1:] == other[-1:] == "Z" and len(one) == len(other) and one[10:11] == other[10:11]:
        return one == other  # Spelt alike, as our own stamps are. This spares a write the import of datetime.
    return one == other or instant(one) == instant(other) != float("-inf")


def _is_iso(text: str) -> bool:
    return len(text) == 10 and text[4] == text[7] == "-" and text.replace("-", "").isdecimal()


def _is_date(text: str) -> bool:
    if _is_iso(text):
        return True
    numeric = r"\d{4}\s*[-./年]\s*\d\d?\b|\d{4}年|\d\d?[-./]\d\d?[-./]\d\d|\d\d[-./]\d\d$|\d\d?月\d|20\d{6}$"
    if len(text) >= 40 or re.fullmatch(r"[A-Z][A-Z0-9]+[-_ #]\d+", text):  # A ticket's key, such as MAR-12.
        return False
    words = set(re.findall(r"[^\W\d]{3,}", text.casefold()))
    others = words - _MONTHS.keys()
    is_spelt = others != words and re.search(r"\d", text) and all(map(_is_date_word, others))
    return bool(re.match(numeric, text) or is_spelt)


def _is_date_word(word: str) -> bool:
    others = "monday tuesday wednesday thursday friday saturday sunday the года utc gmt msk мск"
    return any(other.startswith(word.casefold()) for other in others.split())
