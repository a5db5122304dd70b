from tests.simulation.record import (
    ENDED,
    FIRST,
    LAST,
    PLACE,
    PUT_OFF,
    REASONS,
    TEXT,
    Above,
    Ending,
    Event,
    Record,
)


def add(number, text, *saw, place=LAST):
    return Event(number, "task", text, {TEXT: text, PLACE: place}, saw=frozenset(saw))


def write(number, *saw, **writes):
    """To the item that event 1 added."""
    return Event(number, "task", "", writes, frozenset({1}), frozenset({1, *saw}))


def listed(*events):
    return {text: item.is_in_doubt for (_, text), item in Record(events).open.items()}


def test_a_closing_ends_only_the_additions_and_wordings_that_it_saw():
    added, closed = add(1, "x"), write(2, **{ENDED: Ending()})
    assert listed(added, closed) == listed(added, closed, write(3, place=FIRST)) == {}
    assert listed(added, closed, add(3, "x")) == {"x": False}
    assert listed(added, closed, write(3, text="y")) == {"y": True}
    assert listed(added, write(2, text="y"), write(3, text="z")) == {"z": False}


def test_reopening_cancels_only_the_closings_that_it_saw():
    story = add(1, "x"), write(2, **{ENDED: Ending()}), write(3, 2, **{ENDED: None})
    assert listed(*story) == {"x": False}
    assert listed(*story, write(4, **{ENDED: Ending()})) == {}


def test_a_new_reason_replaces_those_that_its_clone_knew_of():
    first, one, other = (write(n, *saw, **{REASONS: frozenset({n})}) for n, *saw in ((2,), (3, 2), (4, 2)))
    assert Record([add(1, "x"), first, one]).items[1].reasons == {3}
    assert Record([add(1, "x"), first, one, other]).items[1].reasons == {3, 4}


def test_the_order_follows_from_where_each_task_was_put():
    def pairs(*events):
        return {one[1] + other[1] for one, other in Record(events).order()}

    events = add(1, "a"), add(2, "b", 1, place=PUT_OFF), add(3, "c", 1, 2), add(4, "d", 1, 2, 3, place=FIRST)
    assert pairs(*events) == {"ab", "ac", "cb", "da", "db", "dc"}
    assert pairs(*events, write(5, text="e")) == {"eb", "ec", "cb", "de", "db", "dc"}
    assert pairs(add(1, "a"), add(2, "b")) == set()
    assert pairs(add(1, "a"), add(2, "b", 1, place=Above(frozenset({1})))) == {"ba"}
