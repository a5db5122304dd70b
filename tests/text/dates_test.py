"""One reader knows every spelling of a date, for memory, queries and imports alike."""

from datetime import date

import pytest

from git_alltoone.search.dates import Period, find_period
from git_alltoone.text.dates import day_in, iso_date


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-14", "2026/3/14", "2026年3月14日", "14.03.2026", "14/03/2026", "03/14/2026"),
        *("March 14, 2026", "14th of March 2026", "14-Mar-2026", "2026 Mar 14", "14 марта 2026"),
    ],
)
def test_a_day_is_the_same_in_a_field_a_heading_and_a_query(typed):
    assert iso_date(typed) == day_in(f"Session of {typed}, evening") == "2026-03-14"
    assert find_period(f"labels {typed}".lower(), date(2027, 1, 1)) == (Period(2026, 3, 14), "labels  ")


@pytest.mark.parametrize("typed", ["01/02/2026", "30.02.2026", "March 2026", "1.2.3"])
def test_a_day_in_doubt_is_not_guessed(typed):
    assert (iso_date(typed), day_in(typed)) == (typed, "")


@pytest.mark.parametrize("typed", ["20260314", "14.03.26"])
def test_a_short_spelling_counts_only_in_a_date_field(typed):
    assert (iso_date(typed), day_in(f"Build {typed}")) == ("2026-03-14", "")
