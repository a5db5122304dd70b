"""The days that a query names."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from git_alltoone.text.dates import find_dates
from git_alltoone.text.word_lists import DAYS_AGO

_LATE_DAYS = 7


class Period(NamedTuple):
    """A day, month or year. Zero is "any"."""

    year: int
    month: int = 0
    day: int = 0

    def closeness(self, at: str) -> float:
        """1 inside the period. Things are often noted a few days late, so the week after counts too."""
        try:
            noted = date.fromisoformat(at[:10])
            earlier = [noted - timedelta(days) for days in range(_LATE_DAYS + 1)]
        except (ValueError, OverflowError):
            return 0.0
        return 1.0 if self._holds(noted) else 0.7 if any(map(self._holds, earlier)) else 0.0

    def pattern(self) -> str:
        """The dates inside it, as an SQL GLOB."""
        year, month, day = (
            f"{n:0{width}}" if n else "?" * width for n, width in zip(self, (4, 2, 2), strict=True)
        )
        return f"{year}-{month}-{day}"

    def _holds(self, day: date) -> bool:
        return self.year in (0, day.year) and self.month in (0, day.month) and self.day in (0, day.day)


def find_period(query: str, today: date) -> tuple[Period | None, str]:
    """The first period named in a query in lower case, and the query without it."""
    for found in find_dates(query):
        # Alone, "may" and "dec" are other words.
        if len(found.typed) > 3 or not found.typed.isalpha() or re.search(rf"(?:in|в) {found.typed}", query):
            return Period(found.year, found.month, found.day), query.replace(found.typed, " ")
    for word, days in DAYS_AGO.items():
        if word in query and (word > "\u3040" or word in re.findall(r"\w+", query)):
            day = today - timedelta(days)
            return Period(day.year, day.month, day.day), query.replace(word, " ")
    year = re.search(r"(?<!\d)20\d\d(?!\d)", query)
    return (Period(int(year[0])), query.replace(year[0], " ")) if year else (None, query)
