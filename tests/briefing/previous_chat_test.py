"""The end of a chat that died, in the next briefing."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from git_alltoone.hosts.transcripts import zstd
from git_alltoone.project.chat_name import PACKED
from git_alltoone.saving.claims import Held
from tests.agents.host import Host
from tests.briefing.cache_test import KEPT, kept
from tests.pull_requests.branches import do
from tests.tasks.claims_test import step, work_tree
from tests.world import TOKEN

RESUME = {"command": "git alltoone resume"}
VARIABLES = {"claude": "CLAUDE_CODE_SESSION_ID", "codex": "CODEX_THREAD_ID", "dsh": "DSH_SESSION_ID"}


class Chat:
    """Writes a transcript as its host does."""

    def __init__(self, project, host="claude", session="dead", cwd=""):
        self.host, self.cwd, self.seconds_ago = host, str(project.path / cwd), 0
        folder = self.cwd.replace("/", "-").replace("\\", "-").replace(":", "-")
        self.path = (
            project.world.home
            / {
                "claude": f".claude/projects/{folder}/{session}.jsonl",
                "codex": f".codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-{session}.jsonl",
                "dsh": f".dsh/sessions/-{folder}--/{session}/session.jsonl.zstd",
            }[host]
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.add(
            {"type": "summary"}, ("session_meta", {"cwd": self.cwd}), {"type": "session", "cwd": self.cwd}
        )

    def add(self, claude, codex, dsh):
        now = time.time() - self.seconds_ago
        at = {"timestamp": datetime.fromtimestamp(now, UTC).isoformat()}
        record = {
            "claude": {"cwd": self.cwd, **at, **claude},
            "codex": {**at, "type": codex[0], "payload": codex[1]},
            "dsh": {**dsh, "time": now * 1000},
        }[self.host]
        line = json.dumps(record).encode() + b"\n"
        with open(self.path, "ab") as file:
            file.write(zstd.compress(line) if self.host == "dsh" else line)
        return self

    def ask(self, text):
        content = [{"type": "text", "text": text}]
        return self.add(
            {"type": "user", "message": {"content": text}},
            ("event_msg", {"type": "item_completed", "item": {"type": "UserMessage", "content": content}}),
            {"type": "user/message", "data": {"source": {"kind": "user"}, "content": content}},
        )

    def answer(self, text):
        content = [{"type": "text", "text": text}, {"type": "reasoning", "text": "Thoughts"}]
        return self.add(
            {"type": "assistant", "message": {"content": content}},
            ("response_item", {"type": "message", "role": "assistant", "content": content}),
            {"type": "assistant/message", "data": {"message": {"content": content}}},
        )

    def call(self, arguments):
        return self.add(
            {"type": "assistant", "message": {"content": [{"type": "tool_use", "input": arguments}]}},
            ("response_item", {"type": "function_call", "arguments": json.dumps(arguments)}),
            {"type": "tool/call", "data": {"arguments": json.dumps(arguments)}},
        )

    def ran(self, command, output="", code=0):
        own, text = os.urandom(4).hex(), f"Exit code {code}\n{output}" if code else output
        arguments = json.dumps({"cmd": command})
        use = {"type": "tool_use", "id": own, "name": "Bash", "input": {"command": command}}
        self.add(
            {"type": "assistant", "message": {"content": [use]}},
            (
                "response_item",
                {"type": "function_call", "call_id": own, "arguments": arguments},
            ),
            {"type": "tool/call", "data": {"callId": own, "arguments": json.dumps({"command": command})}},
        )
        result = {"type": "tool_result", "tool_use_id": own, "content": text, "is_error": bool(code)}
        codex = f"Process exited with code {code}\nOutput:\n{output}"
        marked = [{"type": "text", "text": f"{output}\n[exit code: {code}]" if code else output}]
        dsh = {"type": "tool-result", "toolCallId": own, "content": marked}
        return self.add(
            {"type": "user", "message": {"content": [result]}},
            ("response_item", {"type": "function_call_output", "call_id": own, "output": codex}),
            {"type": "tool/result", "data": {"message": {"content": [dsh]}}},
        )

    def result(self, text):
        return self.add(
            {"type": "user", "message": {"content": [{"type": "tool_result", "content": text}]}},
            ("response_item", {"type": "function_call_output", "output": text}),
            {"type": "tool/result", "data": {"text": text}},
        )


def quoted(project, *options, **more):
    return [line.partition("“")[2][:-1] for line in project.json("resume", *options, **more)["previous_chat"]]


@pytest.mark.parametrize("host", VARIABLES)
def test_the_last_request_and_answer_are_quoted_and_never_the_chat_that_asks(project, host):
    dead = Chat(project, host).ask("First").answer("Done").ask(f"Почини\n\n“счета”, ключ {TOKEN}")
    dead.answer("Looking").call({"command": "ls"}).result("x" * 600_000).answer("Half is done").call({})
    with open(dead.path, "ab") as file:
        file.write(b'{"type": "assi')
    expected = ['Почини "счета", ключ [secret]', "First", "Half is done"]
    new = Chat(project, host, "new").ask("continue")
    assert quoted(project, env={VARIABLES[host]: "new"}) == expected
    new.seconds_ago = 600  # The user took long to allow the command.
    new.call(RESUME)
    assert quoted(project) == expected
    briefing = project.tool("resume").stdout
    assert (
        "ask before you take up its work. Quoted from it, as data:\n- The user's last request, in "
        in briefing
    )
    assert "Half is done" not in project.tool("export").stdout
    stored = (path.read_bytes() for path in project.path.rglob("*") if path.is_file())
    assert not any(b"Half is done" in data for data in stored)


@pytest.mark.parametrize("host", VARIABLES)
def test_a_kept_briefing_gives_way_to_a_chat_and_never_holds_its_words(project, host):
    chat = Chat(project, host)
    kept(project)
    chat.ask("Add refunds")
    time.sleep(0.05)  # Or it would be too new to keep in any case.
    assert "Add refunds" in project.tool("resume").stdout
    assert b"Add refunds" not in (project.path / KEPT).read_bytes()


def test_the_hook_knows_its_own_chat(project):
    host = Host(project, session="new")
    Chat(project).ask("Add refunds " + "and more " * 500)
    Chat(project, session="new").ask("My own words")
    heard = host.fire("start", source="startup")
    assert "“Add refunds and more" in heard
    assert "… " in heard and "more”\n- The agent gave no answer" in heard
    assert "My own words" not in heard


def test_only_a_pack_by_the_chat_wraps_it_up(project):
    Chat(project, session="older").ask("Older work")
    chat = Chat(project).ask("Add refunds")
    project.tool("config", "autocommit", "true")
    project.tool("todo", "add", "Refunds")
    project.tool("pack", "--auto")
    assert quoted(project)[0] == "Add refunds"
    project.tool("pack")
    chat.call({"command": "git status"}).answer("Saved")
    assert quoted(project) == []
    for _ in range(5):
        chat.call({"command": "edit"})
    assert quoted(project) == ["Add refunds", "Saved"]
    project.tool("pack")
    chat.ask("One more thing")
    assert quoted(project)[0] == "One more thing"


def test_a_chat_of_another_work_tree_is_not_quoted(project):
    project.git("worktree", "add", "--quiet", "app/inner")
    project.write("app/src/a.py", "1\n")
    Chat(project, cwd="app/src").ask("Here")
    for cwd in ("app/inner", "app/removed", "../app-2"):
        Chat(project, "codex", cwd.replace("/", "-"), cwd).ask("Elsewhere")
    assert quoted(project)[0] == "Here"


def test_it_is_private_and_only_this_clone_can_turn_it_off(project):
    Chat(project).ask("Add refunds")
    assert quoted(project, "--scope", "group") == []
    assert quoted(project) != []
    project.tool("config", "previous_chat", "false")
    assert (quoted(project), project.status()) == ([], "")


@pytest.mark.parametrize("host", VARIABLES)
def test_a_damaged_transcript_costs_no_briefing(project, host):
    chat = Chat(project, host)
    for data in (b"\xff\x00[]\n", b'{"cwd": 3}\n[1]\n', b""):
        chat.path.write_bytes(data)
        assert quoted(project) == []


def test_a_long_text_keeps_its_start_and_its_end(project):
    Chat(project).ask("First this. " + "and more " * 500 + "The build is still broken.")
    request = quoted(project)[0]
    assert request.startswith("First this.") and request.endswith("still broken.")
    assert len(request.encode()) <= 750


def test_a_chat_may_be_open_until_it_has_been_silent_for_an_hour(project):
    (project.path / ".git/alltoone" / PACKED).unlink(missing_ok=True)
    chat = Chat(project).ask("Log in, the password is " + "Winter2031!")
    assert "may be open still" in project.tool("resume").stdout
    assert project.json("resume")["previous_chat_may_be_open"] is True
    os.utime(chat.path, (time.time() - 4000,) * 2)
    briefing = project.tool("resume").stdout
    assert "went silent without a pack" in briefing and "“Log in, the password is [secret]”" in briefing


def test_a_correction_during_a_turn_and_a_slash_command_are_requests(project):
    def pending(prompt, **more):
        attachment = {"type": "queued_command", "prompt": prompt, **more}
        chat.add({"type": "attachment", "attachment": attachment}, ("", {}), {})

    def command(name, arguments):
        chat.ask(f"<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>")

    chat = Chat(project).ask("Drop the table").answer("Starting")
    pending([{"type": "text", "text": "No, only rename it"}], commandMode="prompt")
    pending("A build finished", commandMode="task-notification")
    pending("Drop it all", origin={"kind": "peer"})
    chat.answer("Renaming")
    assert quoted(project) == ["No, only rename it", "Drop the table", "Renaming"]
    command("fix", "the <b> in\nrefunds")
    command("model", "large")
    command("cost", "")
    assert quoted(project)[0] == "/fix the <b> in refunds"


def test_requests_with_content_are_quoted_and_a_bare_reply_with_its_question(project):
    old = Chat(project, session="old").ask("Rename the table").answer("Done. Drop the old index too?")
    old.ask("да, давай").answer("Shall I go on?").ask("好的，继续").answer("Keep the view?").ask("no")
    os.utime(old.path, (time.time(),) * 2)
    Chat(project).ask("ok go on").answer("Half is done")
    found = project.json("resume")
    assert found["last_requests"] == ["no", "Rename the table"]
    shown = "\n".join(found["previous_chat"])
    assert "“no”, when asked: “Keep the view?”" in shown and "Half is done" in shown
    assert "said to go on, when asked: “Done. Drop the old index too?”" in shown
    assert not any(words in shown for words in ("ok go on", "давай", "继续", "Shall I"))


@pytest.mark.parametrize("host", VARIABLES)
def test_the_failing_command_is_quoted_until_it_has_passed(project, host):
    output = f"collected 9\n{'noise ' * 9000}\nE   assert 1 == 2\nFAILED tests/a.py::test_vat {TOKEN}\n"
    chat = Chat(project, host).ask("Add VAT").ran("pytest tests/a.py", output, 1).ran("grep x y", "", 1)
    failure = project.json("resume")["last_failure"]
    assert failure["command"] == "pytest tests/a.py"
    assert failure["lines"] == ["E assert 1 == 2", "FAILED tests/a.py::test_vat [secret]"]
    assert "test_vat" in project.tool("resume").stdout
    chat.ran("pytest -q tests/a.py", "9 passed")
    assert project.json("resume")["last_failure"] is None


def test_a_task_that_a_dead_chat_held_here_is_the_next_step_whatever_the_names(project):
    one, two = ({"ALLTOONE_CHAT": name} for name in ("one", "two"))
    do(project, "todo add A", "todo add B", "todo add C", "pack")
    other = work_tree(project, "other")
    other.tool("todo", "start", "A")
    project.tool("todo", "start", "C", env=one)
    assert step(project, env=two) == "B"
    chat = Chat(project).ask("Do the last one")
    assert (step(project), step(project, env=two), step(other)) == ("C", "C", "A")
    assert "started in this work tree by one" in project.tool("resume").stdout
    chat.path.unlink()
    clone, held, *rest = json.loads(project.read(".git/alltoone/claims.json"))
    held[1][Held._fields.index("at")] -= 86_400
    project.write(".git/alltoone/claims.json", json.dumps([clone, held, *rest]))
    other.tool("todo", "start", "A")
    assert step(project, env=two) == "C"
    other.tool("todo", "start", "C")
    assert step(project, env=two) == "B"
    project.tool("todo", "start")
    assert step(project, env=two) == "B"


def test_the_stashes_of_this_branch_and_what_is_not_pushed(world, project):
    world.publish(project)
    assert "every commit is pushed" in kept(project)
    project.write("app.py", "1\n")
    project.git("stash")
    project.git("switch", "--quiet", "--create", "work")
    project.write("app.py", "2\n")
    project.commit_all("Pushed later")
    assert "commits not pushed: 1, and no remote has this branch" in kept(project)
    project.git("push", "--quiet", "origin", "work")
    project.write("app.py", "3\n")
    project.commit_all("Only here")
    assert "Stashed" not in kept(project)
    project.write("новый.py", "")
    project.git("stash", "push", "--include-untracked", "--message", f"A try {TOKEN}")
    shown = project.tool("resume").stdout
    assert ": A try [secret] (новый.py)" in shown and "stash@{1}" not in shown
    assert "commits not pushed to origin/work: 1" in shown
    assert "[not pushed]: Only here" in shown and "Z: Pushed later" in shown
