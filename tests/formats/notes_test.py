import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from git_alltoone.formats import notes
from git_alltoone.model.notes import KINDS, SCOPES, Note

AWKWARD = st.lists(
    st.sampled_from(
        [*"[]()`\\|<>&#-_=% \n\r\t—猫я", "<!--", "-->", "```", "private", "2026-01-02", "&#10;", "x"]
    )
).map("".join)
TEXT = st.one_of(AWKWARD, st.text(st.characters(codec="utf-8")))
NOTES = st.builds(
    Note,
    TEXT.filter(bool),
    st.sampled_from(KINDS),
    st.sampled_from(SCOPES),
    st.sampled_from(["", "2026-03-01", "2026-03-01 14:05", "2026-03-01 14:05:09+03:00"]),
    st.integers(-2, 2),
    TEXT,
    TEXT,
    st.lists(TEXT.filter(bool), max_size=2).map(tuple),
)


@given(st.lists(NOTES, max_size=3))
@settings(max_examples=150, deadline=None, database=None)
def test_any_notes_read_back_as_written_a_line_each(written):
    text = notes.append("", written, "2026-03")
    assert notes.parse(text) == written
    assert text.count("\n") == 2 + len(written)


def test_the_line_and_the_id_never_change():
    note = Note("Use tabs", "preference", "group", "2026-03-01 14:05:09+03:00", -1, "stand up", "m-17")
    label = "2026-03-01 14:05:09+03:00 preference group mood=-1 thread=stand%20up ref=m-17"
    assert notes.render(note) == f"- [{label}] Use tabs"
    assert note.id == "69f066525d40"


def test_markup_in_a_note_renders_as_text():
    note = Note("<script>x</script>\n# Title <!--", at="2026-03-01", ref="]<b>")
    html = MarkdownIt().render(notes.render(note))
    assert html.count("<") == len(["<ul>", "<li>", "</li>", "</ul>"])


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("* plain", Note("plain")),
        ("1. wrapped\n   line", Note("wrapped line")),
        ("A paragraph", Note("A paragraph")),
        ("- top\n  - nested", Note("top\n  - nested")),
        ("- [2026-03-02] dated", Note("dated", at="2026-03-02")),
        ("- [2026-03-02T9:05, Event] early", Note("early", "event", at="2026-03-02 09:05")),
        ("- [private]秘密", Note("秘密", scope="private")),
        ("- [2026-03-02 colour=red mood=+2] later", Note("later", at="2026-03-02", mood=2)),
        ("- [2026-03-02 with Bob] met", Note("[2026-03-02 with Bob] met")),
        ("- [event](https://example.com)", Note("[event](https://example.com)")),
    ],
)
def test_hand_typed_notes(typed, note):
    assert notes.parse(f"# March\n\n{typed}\n") == [note]
    assert notes.parse(f"# March\n\n{typed}\n".replace("\n", "\r\n")) == [note]


def test_appending_and_removing_leave_the_other_bytes_alone():
    before = "# March\r\n\r\n*  typed   oddly\r\n\r\n```\r\n- code\r\n```"
    note = Note("new", at="2026-03-02")
    after = notes.append(before, [note], "2026-03")
    assert after == f"{before}\r\n\r\n- [2026-03-02] new\r\n"
    assert notes.remove(after, note.id) == f"{before}\r\n"
