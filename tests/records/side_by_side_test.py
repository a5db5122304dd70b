import pytest

from git_alltoone.memory.disputes import beside
from git_alltoone.model.items import DECISION, Item
from git_alltoone.text.overlap import names_choice
from tests.formats.memories import memory_of
from tests.records.replicas import State, change, entry, task

ALLOWED, REFUSED = (Item(DECISION, f"Negative durations are {how}", "why") for how in ("allowed", "refused"))
OTHER = Item(DECISION, "Logs go to stderr", "why")


def disputed(state):
    direct, proposed = (
        [{item.text for item in pair} for pair in memory_of(files).disputes.side_by_side]
        for files in (state.direct, state.laid())
    )
    assert direct == proposed
    return direct


def adding(state, first, *items):
    for number, item in enumerate(items, first):
        state = state.after(change(item, "added"), number)
    return state


@pytest.fixture(scope="module")
def merged():
    base = State.empty()
    return adding(base, 1, ALLOWED).merged(adding(base, 5, task("Dig"), OTHER, REFUSED), base)


def test_only_decisions_on_one_subject_that_missed_each_other_are_disputed(merged):
    assert disputed(merged) == disputed(merged.gathered()) == [{ALLOWED.text, REFUSED.text}]
    base = adding(State.empty(), 1, ALLOWED, OTHER)
    assert disputed(adding(base, 5, REFUSED).merged(adding(base, 9, task("Dig")), base)) == []


def test_it_lasts_until_one_ends_or_both_are_confirmed(merged):
    assert disputed(merged.after(change(ALLOWED, "superseded", REFUSED.line), 20)) == []
    half = merged.after(entry(ALLOWED, "confirmed", "", beside(REFUSED)), 20)
    assert disputed(half) and not disputed(half.after(entry(REFUSED, "confirmed", "", beside(ALLOWED)), 21))


def test_the_verbs_tell_of_it_and_settle_it(either):
    for branch, item in (("one", ALLOWED), ("two", REFUSED)):
        either.git("switch", "--quiet", "--create", branch, "main")
        either.tool("decide", item.text, "--why", "why", "--rejected", "moment.js: too large")
        either.tool("pack")
    either.git("merge", "--no-edit", "one")
    assert "side by side" in either.tool("resume").stdout
    for word in ("allowed", "refused"):
        assert "decisions-side-by-side" in either.codes()
        either.tool("confirm", word)
    assert "decisions-side-by-side" not in either.codes()
    assert 'rejected "moment.js' in either.tool("decide", "Format dates with Moment.js", "--why", "x").stderr


@pytest.mark.parametrize(
    ("text", "rejected", "is_named"),
    [
        ("Write the worker in Go", "Go", True),
        ("Храним сессии в Redis", "Redis, потому что дорого", True),
        ("缓存改用消息队列", "消息队列", True),
        ("Keep sessions in cookies", "Keep sessions in Redis", False),
        ("Switch to requests", "the requests library", True),
        ("Use Moment.js", "Moment.js for dates", True),
        ("Берём dateutil", "библиотека dateutil", True),
        ("Use the httpx library", "the requests library", False),
        ("Use Postgres", "Use Mongo", False),
    ],
)
def test_a_decision_names_what_was_rejected(text, rejected, is_named):
    assert names_choice(text, rejected) == is_named
