"""Our own readers agree with markdown-it-py, PyYAML and the JSON Schemas."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

from git_alltoone.formats import json_text, markdown, state
from git_alltoone.formats.front_matter import read_header, split_front, with_header
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.list_file_writer import rewrite
from git_alltoone.formats.templates import empty_file
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, TASK, Header, Item
from git_alltoone.model.names import HANDOFF, STATE
from tests.formats.texts import examples, languages, optional_texts, pieces, texts

SCHEMAS = {
    path.name.partition(".")[0]: json.loads(path.read_bytes())
    for path in (Path(__file__).parents[2] / "schemas").glob("*.schema.json")
}
COMMONMARK = MarkdownIt("commonmark").enable("table")
BLOCKS = (
    *(
        "# One",
        "### Three ###",
        "Under\n===",
        "Lined\n---",
        "#hash",
        "prose\nover lines",
        "> # quoted",
        "***",
    ),
    *("- a", "* b\n  wrapped", "+ c\nlazy", "1. d", "- e\n  - nested\n\n  more", "- f\n  ```\n  # g\n  ```"),
    *("```\n# no\n- no\n```", "````md\n```\n- no\n```\n````", "~~~\n```\n~~~", "<!--\n# no\n\n- no\n-->"),
    *("| h | i |\n|---|:-:|\n| j \\| k | l |", "m | n\n--|--\no | p", "- 决策\n  理由", "```code``` span"),
)


def inline_after(tokens, kind, distance=1, level=None):
    found = (at for at, token in enumerate(tokens) if token.type == kind and level in (None, token.level))
    return [tokens[at + distance] for at in found]


@examples(150)
@given(st.lists(st.sampled_from(BLOCKS), max_size=8))
def test_headings_bullets_and_rows_are_those_of_commonmark(blocks):
    text = "\n\n".join(blocks) + "\n"
    tokens, sections = COMMONMARK.parse(text), markdown.parse(text).sections
    ours = [block for section in sections for block in section.blocks]
    headings = inline_after(tokens, "heading_open", level=0)
    assert [section.title for section in sections[1:]] == [token.content for token in headings]
    bullets = inline_after(tokens, "list_item_open", distance=2, level=1)
    assert [markdown.read_bullet(block.raw).text for block in ours if block.kind == markdown.BULLET] == [
        markdown.unwrap(token.content.split("\n")) for token in bullets
    ]
    rows = [b.raw for b in ours if b.kind == markdown.ROW and not markdown.is_table_rule(b.raw)]
    cells = [
        tokens[at + 1].content for at, token in enumerate(tokens) if token.type in ("th_open", "td_open")
    ]
    assert [cell.replace("\\|", "|") for row in rows for cell in markdown.read_row(row)] == cells


@examples(120)
@given(texts, texts, languages)
def test_any_text_stays_in_its_own_cell_and_bullet_for_commonmark(text, reason, lang):
    list_file = read_list_file(HANDOFF, empty_file(HANDOFF, lang))

    def shape(text, reason):
        lists = {TASK: (Item(TASK, text),), DECISION: (Item(DECISION, text, reason),)}
        return [token.type for token in COMMONMARK.parse(split_front(rewrite(list_file, lists, lang))[1])]

    assert shape(text, reason) == shape("plain", "words")


@examples(150)
@given(st.integers(0, 10**9), optional_texts, optional_texts | st.sampled_from(["No", "null", "1e3", "~"]))
def test_yaml_reads_the_header_that_we_write(version, project, chat):
    header = Header(version, "2026-03-01T10:00:00.123456+03:00", project, chat, "manual")
    front = with_header(split_front(empty_file(HANDOFF, "en"))[0], header)
    data = next(yaml.safe_load_all(front))
    data["updated"] = data["updated"].isoformat()
    assert read_header(front) == header == Header(**data)
    Draft202012Validator(SCHEMAS["handoff"]).validate(data)


@pytest.mark.parametrize(
    "value",
    [
        *("plain words", "C# tools", "a # comment", "'it''s' # isn't", '"a\\"b\\u00e9" # c', "''", "", "a:b"),
        *("wrapped\n  over lines", "\n  on the next line", ">-\n  folded\n  text", '"quoted\n  and wrapped"'),
    ],
)
def test_we_read_the_header_that_yaml_reads_and_replace_a_value_whole(value):
    front = f"---\nproject: {value}\nversion: 3\nother:\n  version: 9\n---\n"
    header = read_header(front)
    assert header == Header(3, project=next(yaml.load_all(front, yaml.BaseLoader))["project"])
    changed = with_header(front, header._replace(project="new"))
    assert changed == "---\nproject: new\nversion: 3\nother:\n  version: 9\n---\n"


scalars = st.sampled_from([None, True, 0, -1, 7, 7.0, 2.5, "", "7", "-7", "٧", "text"]) | pieces
keys = st.sampled_from(["path", "role", "v", "chat", "ok", "note", "other"])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
state_keys = st.sampled_from([*state.EMPTY, state.TRIGGERS, "format", "other"])
entries = st.lists(st.dictionaries(keys, scalars, max_size=2), max_size=2)


@examples(300)
@given(st.dictionaries(state_keys, values | entries, max_size=2), st.sets(state_keys, max_size=1))
def test_the_state_reader_accepts_what_the_schema_accepts(changes, missing):
    data = {key: value for key, value in (state.EMPTY | changes).items() if key not in missing}
    if Draft202012Validator(SCHEMAS["state"]).is_valid(data):
        assert state.read_state(json.dumps(data)).data == data
    else:
        with pytest.raises(Unreadable):
            state.read_state(json.dumps(data))


objects = st.dictionaries(keys | pieces, values, max_size=4)


@examples(200)
@given(objects, objects, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_rewritten_json_reads_as_wanted_and_unchanged_json_keeps_its_bytes(old, changes, indent, is_ascii):
    text = json.dumps(old, indent=indent, ensure_ascii=is_ascii)
    assert json_text.rewrite(text, old) == text
    for wanted in (old | changes, changes):
        assert json.dumps(json.loads(json_text.rewrite(text, wanted)), sort_keys=True) == json.dumps(
            wanted, sort_keys=True
        )


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schemas_are_valid(name):
    Draft202012Validator.check_schema(SCHEMAS[name])


def test_a_newer_format_is_named_whatever_its_shape():
    assert state.read_state(json.dumps(state.EMPTY | {"format": 4})).is_newer
    with pytest.raises(Unreadable, match=f"{STATE}: has format 4"):
        state.read_state('{"format": 4, "unpack_triggers": {}}')
