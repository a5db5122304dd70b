"""Any text survives in every kind of item, and what a write doesn't change keeps its bytes."""

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from git_alltoone.formats.archive import ROLE, Archive
from git_alltoone.formats.decoding import BOM, decode_merged
from git_alltoone.formats.lessons import read_lessons, with_lessons
from git_alltoone.formats.list_file import HOW, SECTIONS, read_list_file
from git_alltoone.formats.list_file_writer import rewrite, verify
from git_alltoone.formats.templates import empty_file
from git_alltoone.model import names
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    FILE,
    FOLDED,
    GOAL,
    LESSON,
    LOG,
    OPEN,
    PAUSED,
    QUESTION,
    REPLACED,
    RESOLVED,
    SUPERSEDED,
    TASK,
    Closed,
    Item,
)
from git_alltoone.text.escaping import escape, unescape
from tests.formats.texts import FRONT, documents, examples, languages, lines, optional_texts, texts

DAY = "2026-03-01"
dates = st.sampled_from(["", DAY])
list_file_names = st.sampled_from(list(SECTIONS))


def saved(name, text):
    return decode_merged(name, text.encode())


def list_names(name):
    return [list_name for list_name in SECTIONS[name] if list_name != HOW]


def item_for(name, list_name, text, reason="", date="", status=OPEN):
    """With only the fields that this file carries."""
    kind = DECISION if list_name == FOLDED else list_name
    dated = name != names.HANDOFF
    return Item(
        kind,
        text,
        reason if kind in (DECISION, FILE) else "",
        date if dated and kind in (DECISION, QUESTION) else "",
        status if dated and kind == QUESTION else "",
    )


@examples(200)
@given(texts)
def test_escaped_text_is_one_line_with_no_html(text):
    line = escape(text)
    assert unescape(line) == text
    assert line.splitlines() == [line]
    tokens = MarkdownIt().parse(f"- {line}\n")
    assert [token.type for token in tokens[:4]] == [
        "bullet_list_open",
        "list_item_open",
        "paragraph_open",
        "inline",
    ]
    assert "html_inline" not in [child.type for child in tokens[3].children]


@examples(120)
@given(texts, optional_texts, dates, st.sampled_from([OPEN, PAUSED]), languages)
@example("-–", "", DAY, OPEN, "en")
def test_any_text_survives_in_every_list(text, reason, date, status, lang):
    for name in SECTIONS:
        lists = {key: (item_for(name, key, text, reason, date, status),) for key in list_names(name)}
        written = rewrite(read_list_file(name, empty_file(name, lang)), lists, lang)
        assert read_list_file(name, saved(name, written)).view.lists == lists


@examples(120)
@given(texts, optional_texts, optional_texts, texts, dates, languages)
@example("a", "", "", "— C# ##", DAY, "en")
def test_any_text_survives_in_a_lesson(text, cause, fix, topic, date, lang):
    lesson = Item(LESSON, text, cause, date, fix=fix, topic=topic)
    written = with_lessons(empty_file(names.LESSONS, lang), lang, [lesson])
    assert read_lessons(saved(names.LESSONS, written)) == (lesson,)
    assert read_lessons(with_lessons(written, lang, remove={lesson.key})) == ()


@examples(120)
@given(texts, optional_texts, optional_texts, languages)
def test_any_text_survives_in_the_archive(text, reason, other, lang):
    entries = [
        Closed(Item(GOAL, text, date=DAY), REPLACED, DAY, other),
        Closed(Item(TASK, text, date=DAY), DONE, DAY),
        Closed(Item(QUESTION, text, date="2026-01-01"), RESOLVED, DAY, answer=other),
        Closed(Item(FILE, text, reason, DAY), DROPPED, DAY),
        Closed(Item(ROLE, text, reason, DAY), REPLACED, DAY, other),
        Closed(Item(DECISION, text, reason, "2026-01-01"), SUPERSEDED, DAY, other),
        Closed(Item(LESSON, text, date=DAY), DROPPED, DAY),
        Closed(Item(LOG, text, date=DAY), FOLDED, DAY),
    ]
    empty = empty_file(names.ARCHIVE, lang)
    archive = Archive(saved(names.ARCHIVE, Archive("").with_changes(add=entries).text(lang, empty)))
    assert [archive.about(entry.item) for entry in entries] == [[entry] for entry in entries]
    assert archive.entries() == entries
    assert archive.with_changes(cut=entries).text(lang, empty).strip() == empty.strip()


@examples(200)
@given(list_file_names, documents(lines | texts), st.sampled_from(["", BOM]))
def test_reading_and_writing_back_changes_no_byte(name, body, bom):
    text = bom + FRONT * (name == names.HANDOFF) + body
    list_file = read_list_file(name, text)
    assert list_file.text == text
    assert with_lessons(text, "en") == text
    keys = [(entry.list_name, entry.item.key) for entry in list_file.entries.values()]
    if len(set(keys)) == len(keys):  # A second copy of an item is taken out.
        assert (
            rewrite(
                list_file,
                list_file.view.lists,
                "en",
                list_file.view.header if name == names.HANDOFF else None,
            )
            == text
        )


@examples(250)
@given(list_file_names, documents(), st.data())
def test_a_list_changes_in_any_surroundings_and_other_lines_stay(name, body, data):
    list_file = read_list_file(name, FRONT * (name == names.HANDOFF) + body)
    changed = data.draw(st.sampled_from(list_names(name)))
    kept = [item for item in list_file.view.of(changed) if changed != GOAL and data.draw(st.booleans())]
    kept.insert(data.draw(st.integers(0, len(kept))), item_for(name, changed, "new"))
    lists = list_file.view.lists | {changed: tuple(kept)}
    written = rewrite(list_file, {changed: lists[changed]}, "en")
    verify(name, written, lists)
    for at, section in enumerate(list_file.document.sections):
        assert section.heading.lstrip() in written
        for index, block in enumerate(section.blocks):
            entry = list_file.entries.get((at, index))
            is_blank = "(none)" in block.raw or block.raw.strip() == "- None"
            if (not entry or entry.list_name != changed) and not is_blank:
                assert block.raw in written


def test_a_new_bullet_does_not_take_in_an_indented_heading():
    list_file = read_list_file(names.QUESTIONS, "# Questions\n  # Done\n- Old?\n")
    written = rewrite(list_file, {QUESTION: (Item(QUESTION, "New?"),)}, "en")
    assert written == "# Questions\n\n- New? — status: open\n# Done\n- Old?\n"
