"""Each host's editing tools against a guard."""

import json

import pytest

from git_alltoone.agents.edit_guard import denial
from git_alltoone.hosts.calls import read_call
from tests.agents.host import Host

BAD, OLD = "import requests", "import os\r\nimport requests\r\nimport sys\r\n"


def patch(*lines):
    return {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


DENIED = [
    ("Write", {"file_path": "new/b.py", "content": f"\n{BAD}\n"}, "new/b.py:2"),
    ("Edit", {"file_path": "a.py", "old_string": "sys", "new_string": "requests"}, "a.py:3"),
    ("Edit", {"file_path": "b.py", "old_string": "", "new_string": BAD}, "b.py:1"),
    ("replace", {"file_path": "a.py", "old_string": "import  sys", "new_string": BAD}, "a.py:"),
    (
        "MultiEdit",
        {"file_path": "a.py", "edits": [{"old_string": "sys", "new_string": n} for n in ("sys", "requests")]},
        "a.py:3",
    ),
    ("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": BAD}, "a.ipynb:"),
    ("NotebookEdit", {"notebook_path": "vendor/a.ipynb", "edit_mode": "delete"}, "vendor/a.ipynb"),
    ("create", json.dumps({"path": "b.py", "file_text": BAD}), "b.py:1"),
    (
        "multi_replace_string_in_file",
        {"replacements": [{"filePath": "a.py", "oldString": "sys", "newString": "requests"}]},
        "a.py:3",
    ),
    ("Delete", {"file_path": "vendor/a.c"}, "vendor/a.c"),
    ("Write", {"file_path": "link/../vendor/a.c", "content": ""}, "vendor/a.c"),
    ("apply_patch", patch("*** Update File: a.py", "@@", " import sys", f"+{BAD}"), "a.py:4"),
    ("apply_patch", patch("*** Add File: c.py", "+x", "*** Add File: b.py", f"+{BAD}"), "b.py:1"),
    ("apply_patch", patch("*** Delete File: vendor/a.c"), "vendor/a.c"),
    ("apply_patch", patch("*** Update File: vendor/a.c", "*** Move to: a.c"), "vendor/a.c"),
]
ALLOWED = [
    ("Write", {"file_path": "a.py", "content": f"{BAD}\nimport json\n"}),
    ("Edit", {"file_path": "a.py", "old_string": f"os\n{BAD}", "new_string": f"re\n{BAD}"}),
    ("apply_patch", patch("*** Update File: a.py", "*** Move to: b.py", "@@", f" {BAD}", "+x")),
    ("str_replace_editor", {"command": "view", "path": "vendor/a.c"}),
    ("Write", {"file_path": "../outside.py", "content": BAD}),
    ("Write", {"file_path": "\0", "content": BAD}),
    ("Edit", {"file_path": 1, "edits": [None]}),
]


@pytest.fixture
def guarded(project):
    project.write("a.py", OLD)
    project.write("vendor/a.c", "1\n")
    project.commit_all()
    project.tool("decide", "Use httpx", "--why", "It has async", "--forbid", BAD)
    project.tool("decide", "Vendor stays", "--why", "It is generated", "--in", "vendor", "--frozen")
    return project


def test_each_tool_is_judged_by_what_it_would_do(guarded):
    def said(tool, given):
        return denial(
            read_call(json.dumps({"cwd": str(guarded.path), "tool_name": tool, "tool_input": given}).encode())
        )

    for tool, given, place in DENIED:
        assert f"\n{place}" in said(tool, given), given
    assert [given for tool, given in ALLOWED if said(tool, given)] == []


@pytest.mark.parametrize(
    ("name", "event", "keys"),
    [
        ("claude", "PreToolUse", ("hookSpecificOutput", "permissionDecisionReason")),
        ("codex", "PreToolUse", ("hookSpecificOutput", "permissionDecisionReason")),
        ("qwen", "PreToolUse", ("hookSpecificOutput", "permissionDecisionReason")),
        ("copilot", "preToolUse", ("permissionDecisionReason",)),
        ("gemini", "BeforeTool", ("reason",)),
        ("cursor", "preToolUse", ("agent_message",)),
    ],
)
def test_each_host_gets_the_denial_in_its_form_and_none_when_we_fail(guarded, name, event, keys):
    host = Host(guarded, name)
    host.events["guard"] = event
    sent = json.dumps({"cwd": str(guarded.path), "tool_input": {"file_path": "b.py", "content": BAD}})
    said = host.run("guard", sent).stdout
    reason = json.loads(said)
    for key in keys:
        reason = reason[key]
    assert '"deny"' in said and "It has async" in reason
    guarded.write("context/state.json", "{")
    assert "deny" not in host.run("guard", sent).stdout
