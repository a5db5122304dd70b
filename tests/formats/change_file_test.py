"""Any change reads back from its file as it was written."""

from hypothesis import given
from hypothesis import strategies as st

from git_alltoone.formats.change_file import read_entries, write_change
from git_alltoone.model.changes import Change, Field, note_change
from git_alltoone.model.items import Item
from git_alltoone.model.notes import Note
from git_alltoone.model.records import Trace
from tests.formats.texts import examples, languages, optional_texts, texts

PATH = "context/changes/000001-0123abcd-words.txt"
TRACES = [
    None,
    Trace("0123456789ab"),
    Trace("0123abcd", ("a", "b"), ("c",), ("d+e",), "-1.5", "2", "2026-03-01T10:00:00+00:00"),
]


@st.composite
def changes(draw):
    one, two, three = draw(texts), draw(optional_texts), draw(texts)
    return draw(
        st.sampled_from(
            [
                Change(Item("task", one, detail=two), "added", place="first"),
                Change(Item("task", one), "reworded", three),
                Change(Item("goal", one), "replaced", three),
                Change(Item("decision", one, three, "2025-01-01"), "added"),
                Change(Item("question", one, status="open"), "resolved", answer=two),
                Change(Item("file", one, three), "changed", fields=(Field("role", two, three),)),
                Change(Item("lesson", one, two, fix=three), "added"),
                Change(Item("session", two), "failed", fields=(Field("chat", "", three),)),
                note_change(Note(one, at="2026-03-01")),
                note_change(Note(one, "convention"), "removed", "context/conventions.md"),
            ]
        )
    )._replace(date="2026-03-02")


@examples(300)
@given(st.lists(changes(), min_size=1, max_size=2), languages, st.sampled_from(TRACES), st.booleans())
def test_round_trip(written, lang, trace, is_repeat):
    written = [change._replace(trace=trace) for change in written]
    text = "".join(write_change(change, lang, is_repeat) for change in written)
    entries = read_entries(PATH, text)
    assert [entry.change for entry in entries] == written
    assert read_entries(PATH, "\ufeff" + text.replace("\n", " \r\n")) == entries
