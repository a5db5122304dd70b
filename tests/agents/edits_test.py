"""What a chat is told when it edits a file."""

import json

import pytest

from git_alltoone.briefing.size_limit import CAP
from git_alltoone.hosts.calls import read_call
from tests.agents.host import Host

PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: б в.py\n+*** Add File: no\n*** End Patch"


def edit(host, given, **fields):
    host.events["edit"] = "PreToolUse"
    return host.fire("edit", tool_input=given, **fields)


def test_once_a_chat_for_each_file_and_nothing_where_there_is_nothing(project):
    project.tool("decide", "Keep src/tax.py free of floats", "--why", "They round")
    host, tax = Host(project), {"file_path": str(project.path / "src/tax.py")}
    assert "free of floats" in edit(host, tax)
    for given in (
        tax,
        {"file_path": "src/tax.py"},
        {"file_path": "b.py"},
        {"file_path": "../x"},
        {"path": "\0"},
    ):
        assert edit(host, given) == ""
    assert "free of floats" in edit(Host(project, session="chat-2"), tax)
    host.fire("compact")
    assert "free of floats" in edit(host, tax)


def test_a_subagent_gets_the_pinned_decisions_and_uses_up_nothing_of_the_chats(project):
    host, tax = Host(project), {"file_path": "tax.py"}
    host.events["subagent"] = "SubagentStart"
    project.tool("decide", "Keep tax.py free of floats", "--why", "They round")
    assert host.fire("subagent", agent_id="a") == ""
    project.tool("decide", "Never call the bank in tests", "--why", "It bills us", "--pin")
    told = host.fire("subagent", agent_id="a")
    assert ("Never call the bank in tests — It bills us" in told, "floats" in told) == (True, False)
    heard = ["floats" in edit(host, tax, agent_id=agent) for agent in ("a", "a", "b", None)]
    assert heard == [True, False, True, True]
    host.fire("compact", agent_id="a")
    assert edit(host, tax) == ""


def test_qwens_subagent_gets_the_pinned_decisions_with_its_first_edit(project):
    project.tool("decide", "Never call the bank in tests", "--why", "It bills us", "--pin")
    host = Host(project, "qwen")
    host.events["edit"] = "PostToolUse"
    told = [host.fire("edit", tool_input={"file_path": name}, agent_id="a") for name in ("a.py", "b.py")]
    assert ["the bank" in text for text in told] == [True, False]


def test_a_gemini_chat_hears_of_a_file_anew_once_its_subagent_is_back(project):
    project.tool("decide", "Keep tax.py free of floats", "--why", "They round")
    host = Host(project, "gemini")
    host.events["edit"] = "AfterTool"
    write = {"tool_name": "write_file", "tool_input": {"file_path": "tax.py"}}
    heard = ["floats" in host.fire("edit", **sent) for sent in (write, {"tool_name": "invoke_agent"}, write)]
    assert heard == [True, False, True]


def test_a_file_with_no_room_in_one_answer_comes_with_the_next(project):
    project.write("src/app.py", "")
    for number in range(6):
        project.tool("lesson", f"{number} src/ {'错' * 200}")
    host, patch = (
        Host(project, "codex"),
        {"command": "".join(f"*** Add File: src/{n}.py\n" for n in "abcdef")},
    )
    answers = [edit(host, patch) for _ in range(2)]
    assert [answer.count("memory says about") for answer in answers] == [4, 2]
    assert len(answers[0].encode()) <= CAP


@pytest.mark.parametrize(
    ("sent", "paths"),
    [
        ({"toolArgs": '{"path": "a.py"}'}, ("a.py",)),
        ({"toolArgs": PATCH}, ("a.py", "б в.py")),
        ({"tool_input": {"patchText": PATCH.replace("\n", "\r\n")}}, ("a.py", "б в.py")),
        ({"tool_input": {"notebook_path": "a.ipynb"}}, ("a.ipynb",)),
        ({"tool_input": [7]}, ()),
        ({"tool_name": "read_file", "tool_input": {"filePath": "a.py"}}, ()),
        ({"tool_input": {"replacements": [{"filePath": "a.py"}, 7]}}, ("a.py",)),
    ],
)
def test_each_hosts_way_to_name_the_files(sent, paths):
    assert read_call(json.dumps(sent).encode()).edited == paths
