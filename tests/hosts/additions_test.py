import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from git_alltoone.formats.json_text import without_comments
from git_alltoone.hosts.additions import Block, LeftAlone, OwnFile, TomlServer
from git_alltoone.hosts.dsh import PatchRow, mounted
from git_alltoone.hosts.table import HOSTS
from git_alltoone.hosts.wiring import project_additions
from git_alltoone.model.errors import Refusal

GEMINI, CURSOR = (project_additions(HOSTS[name])[0] for name in ("gemini", "cursor"))
THEIR_HOOK = {"matcher": "*", "hooks": [{"type": "command", "command": "echo привет"}]}


def some_of(members):
    return st.fixed_dictionaries({}, optional=members)


hook_lists = st.lists(st.just(THEIR_HOOK), max_size=2)
user_settings = some_of(
    {
        "version": st.just(1),
        "hooks": some_of(dict.fromkeys(("SessionStart", "AfterAgent", "stop", "BeforeTool"), hook_lists)),
        "context": some_of(
            {"fileName": st.sampled_from(["MY.md", "AGENTS.md", [], ["AGENTS.md", "GEMINI.md"]])}
        ),
        "mcpServers": some_of(
            {
                "db": st.just({"command": "db"}),
                "alltoone": st.sampled_from(
                    [{"command": "git", "args": ["alltoone", "mcp"]}, {"command": "own"}]
                ),
            }
        ),
        "theme": st.text(max_size=3),
    }
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from([GEMINI, CURSOR]),
    user_settings,
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
)
def test_json_settings_come_back_byte_for_byte(addition, data, indent, eol, bom, is_tight):
    text = json.dumps(data, indent=indent, separators=(",", ":") if is_tight else None)
    text = bom + (text + "\n").replace("\n", eol)
    wired = addition.added(text)
    assert addition.is_in(wired)
    assert addition.added(wired) == wired
    assert addition.removed(wired, addition.trace(text)) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(user_settings, st.sampled_from([None, 2]), st.sampled_from(["\n", "\r\n"]), st.randoms())
def test_comments_anywhere_are_kept(data, indent, eol, random):
    def commented(text):
        choices = ["", "", "", ' // it\'s "mine", } \n', "/* mine, ] */", "\n// mine\n"]
        tokens = re.findall(r'"(?:[^"\\]|\\.)*"|\w+|\s+|.', text)
        return "".join(token + random.choice(choices) for token in ["", *tokens]).replace("\n", eol)

    plain = json.dumps(data, indent=indent)
    text = commented(plain)
    wired = GEMINI.added(text)
    assert json.loads(without_comments(wired)) == json.loads(GEMINI.added(plain))
    assert wired.count("mine") == text.count("mine")
    for edited in (wired, commented(GEMINI.added(plain))):
        rest = GEMINI.removed(edited, GEMINI.trace(text))
        assert (json.loads(without_comments(rest)), rest.count("mine")) == (data, edited.count("mine"))


def test_a_comment_stays_on_its_line_and_a_last_comma_stays_last():
    addition = project_additions(HOSTS["opencode"])[1]
    text = '// Ours.\n{\n  "$schema": "https://host.example/*/a,}", // why\n  // "model": "old",\n}\n'
    wired = addition.added(text)
    assert wired.startswith(text.removesuffix("}\n") + '  "mcp": {\n    "alltoone": {\n')
    assert wired.endswith("  },\n}\n")
    assert addition.removed(wired, addition.trace(text)) == text


def test_comments_are_refused_where_the_host_would_drop_the_file():
    with pytest.raises(Refusal, match=r"\.claude/settings\.json: has comments"):
        project_additions(HOSTS["claude"])[0].added("// mine\n{}")


def test_a_handler_that_the_user_put_in_our_group_stays():
    data = json.loads(GEMINI.added(""))
    data["hooks"]["SessionStart"][0]["hooks"] += THEIR_HOOK["hooks"]
    rest = json.loads(GEMINI.removed(json.dumps(data), ""))
    assert rest == {"hooks": {"SessionStart": [{"hooks": THEIR_HOOK["hooks"]}]}}


def test_a_trace_holds_none_of_the_users_settings():
    assert "hunter2" not in GEMINI.trace('{"mcpServers": {"alltoone": {"env": "hunter2"}}, "key": "hunter2"}')


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"hooks": []}', '{"hooks": {"SessionStart": {}}}', '{"a": 1, "a": 2}', "{} /* open"],
)
def test_json_that_cannot_be_edited_is_refused_by_name(text):
    with pytest.raises(Refusal, match=r"\.gemini/settings\.json: .*nothing was changed"):
        GEMINI.added(text)


def test_our_own_file_is_upgraded_unless_it_was_edited():
    old, new = OwnFile("a.md", "old"), OwnFile("a.md", "new")
    written = old.added("")
    assert new.added(written) == new.added("")
    assert new.removed(written.replace("\n", "\r\n"), "") == ""
    for change in (new.added, lambda text: new.removed(text, "")):
        with pytest.raises(LeftAlone):
            change(written.replace("old", "mine"))


def test_toml_keys_below_our_block_are_not_handed_to_another_table():
    addition = TomlServer("config.toml")
    with pytest.raises(LeftAlone):
        addition.removed(addition.added('[mcp_servers.db]\ncommand = "db"\n') + "enabled = false\n", "")


@pytest.mark.parametrize("text", ["model = ", 'mcp_servers = { db = { command = "db" } }\n'])
def test_toml_that_cannot_take_our_table_is_refused(text):
    with pytest.raises(Refusal, match=r"config\.toml"):
        TomlServer("config.toml").added(text)


@pytest.mark.parametrize(
    "text", ["", "[]\n", "# mine\n[]\n", "---\n- id: a\n  disabled: true", "- id: a\r\n"]
)
def test_the_dsh_patch_is_a_list_with_and_without_our_row(text):
    addition = PatchRow("cordis.patch.yml")
    wired = addition.added(text)
    *theirs, ours = yaml.safe_load(wired)
    assert theirs == (yaml.safe_load(text) or [])
    assert ours["insert"][0]["config"]["args"] == ["alltoone", "mcp"]
    assert addition.added(wired) == wired
    assert addition.removed(wired, "") == text


def test_the_dsh_row_of_the_first_release_gains_the_plugin_or_is_removed():
    old, rows = PatchRow("cordis.patch.yml").added("- id: a\n"), mounted()[1]
    assert [row["id"] for row in yaml.safe_load(rows.added(old))[1]["insert"]] == [
        "alltoone",
        "alltoone-hooks",
    ]
    assert rows.removed(old, "") == "- id: a\n"


@pytest.mark.parametrize("text", ["key: value\n", "- id: [open\n", "[{id: a}]\n"])
def test_a_dsh_patch_that_our_row_cannot_follow_is_refused(text):
    with pytest.raises(Refusal, match=r"cordis\.patch\.yml"):
        PatchRow("cordis.patch.yml").added(text)


def test_a_block_is_not_put_where_it_could_not_be_found_again():
    with pytest.raises(Refusal, match=r"CLAUDE\.md: .*bare CR"):
        Block("CLAUDE.md", "@AGENTS.md").added("# Rules\rBe brief.\r")
