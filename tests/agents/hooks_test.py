"""The generated hook commands, run as their hosts run them."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from git_alltoone.hosts import hook_input
from tests.agents.host import CONFIGS, EVENTS, Host
from tests.world import BIN, SOURCE, TOKEN

GOAL = "A small service that sends invoices"
REMINDER = "the code has changed"


@pytest.mark.parametrize("name", CONFIGS)
def test_a_whole_chat(project, name):
    host = Host(project, name)
    project.write("src/main.py", "")
    assert GOAL in host.fire("start", cwd="src", source="startup")
    assert host.say("Продолжаем!") == ""
    project.write("app.py", "print('changed')\n")
    assert REMINDER in host.fire("stop")
    project.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Сверить счета\n")
    assert host.fire("compact", cwd="src", trigger="auto") == ""
    assert "source: auto-snapshot" in project.git("show", "HEAD:handoff.md").stdout
    assert " M app.py" in project.status()
    assert "Сверить счета" in host.fire("start", source="compact")
    project.tool("todo", "add", "Send reminders")
    assert host.fire("end") == ""
    assert "Send reminders" in project.git("show", "HEAD:handoff.md").stdout


@pytest.mark.parametrize("name", CONFIGS)
def test_a_teammate_without_the_tool_is_not_disturbed(project, world, name):
    host, bare = Host(project, name), world.plain("bin").path
    for program in ("git", "sh"):
        (bare / program).symlink_to(shutil.which(program))
    for event in EVENTS:
        done = host.run(event, "{}", env={"PATH": str(bare)})
        assert done.stdout == ""
        assert name not in ("gemini", "qwen") or done.stderr == ""  # These two would show it.


@pytest.mark.parametrize(
    "stdin",
    [b"", b"\xff\xfe{", b"[" * 100_000, b'{"cwd": "\\u0000", "prompt": 7, "session_id": "\\ud800"}'],
    ids=["empty", "not text", "deep", "odd values"],
)
def test_bad_stdin_still_gives_the_briefing(project, stdin):
    answers = [project.tool("agent-hook", "claude", event, stdin=stdin).output for event in EVENTS]
    assert GOAL in json.loads(answers[0])["hookSpecificOutput"]["additionalContext"]
    assert answers[1:] == [""] * (len(EVENTS) - 1)


@pytest.mark.parametrize(
    ("event", "sent", "answer"),
    [
        ("prompt", '{"prompt": "continue"}', GOAL),
        ("stop", '{"input_tokens": 90, "context_limit": 100}\n', "90% full"),
        ("start", "", GOAL),
    ],
)
def test_a_host_that_keeps_stdin_open_is_answered(project, event, sent, answer):
    command = [BIN / "git-alltoone", "agent-hook", "claude", event]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=project.path, env=project.world.env, **pipes) as hook:
        hook.stdin.write(sent.encode())
        hook.stdin.flush()
        assert hook.wait(timeout=60) == 0
        assert answer in hook.stdout.read().decode()


@pytest.mark.parametrize("after", ["", "\r\n", '\n{"next": 1}'])
@pytest.mark.parametrize("prompt", ["далее", "я}" * 100_000], ids=["short", "many chunks"])
def test_a_whole_value_ends_the_wait(monkeypatch, prompt, after):
    monkeypatch.setattr(hook_input, "_PATIENCE", None)
    ours, hosts = os.pipe()
    with ThreadPoolExecutor() as pool, open(hosts, "wb") as pipe:
        heard = pool.submit(hook_input.listen, ours)
        pipe.write((json.dumps({"prompt": prompt}, ensure_ascii=False) + after).encode())
        pipe.flush()
        assert json.loads(heard.result(timeout=60)) == {"prompt": prompt}
    os.close(ours)


def test_an_unknown_call_or_a_folder_without_memory_gets_silence(project, world):
    assert project.tool("agent-hook", "claude", "later-event").stdout == ""
    folder = world.plain()
    for event in EVENTS:
        assert folder.tool("agent-hook", "claude", event, stdin='{"prompt": "continue"}').output == ""
    assert list(folder.path.iterdir()) == []


def test_a_trigger_is_the_whole_message_and_custom_ones_replace_the_defaults(project):
    host = Host(project, session="")
    for prompt in ("  ДАЛЕЕ...\n", "继续。", "Let’s continue"):
        assert GOAL in host.say(prompt)
    for prompt in ("continue with the tests", "не продолжай", "", "?"):
        assert host.say(prompt) == ""
    project.tool("config", "unpack_triggers", "вперёд, 🚀")
    assert [GOAL in host.say(prompt) for prompt in ("Вперед", "🚀", "continue")] == [True, True, False]


def test_the_opening_leads_the_briefing_and_a_setting_leaves_it_alone(project):
    host = Host(project)
    project.tool("pack", "--topic", "Retries", "--progress", "half done", "--ask", "Which backoff?")
    opening = project.tool("resume", "--opening").stdout
    assert "Which backoff?" in opening
    assert host.fire("start").startswith(f"{opening}\nProject memory")
    project.tool("config", "session_start", "opening")
    assert host.fire("start") == opening.strip()
    assert "Project memory" in host.say("continue")


def test_the_briefing_fits_the_smallest_cap_of_any_host(project):
    tasks = "".join(f"- [ ] Задача {number} {'очень длинная ' * 30}\n" for number in range(40))
    project.edit("handoff.md", "# TODO\n", f"# TODO\n{tasks}")
    assert 8000 < len(Host(project, "copilot").fire("start").encode()) <= 9000


def test_broken_memory_is_named_and_never_snapshotted(project):
    host, head = Host(project), project.head()
    project.write("context/state.json", f'{{"resume_log": "{TOKEN}')
    for told in (host.fire("start"), host.say("продолжаем")):
        assert "context/state.json" in told
        assert "repair --from-history" in told
        assert TOKEN not in told
    assert (host.fire("compact"), project.head()) == ("", head)


def test_a_snapshot_needs_a_change_and_a_branch(project):
    host, head = Host(project, "gemini"), project.head()
    host.fire("compact")
    assert project.head() == head
    project.tool("todo", "add", "Send reminders")
    project.git("switch", "--detach")
    host.fire("compact")
    assert project.head() == head
    project.git("switch", "main")
    with ThreadPoolExecutor() as pool:
        list(pool.map(host.fire, ["compact"] * 3))
    assert project.git("log", "--format=%s", f"{head}..").stdout == "ctx: v2\n"


def test_a_setting_stops_the_snapshot(project):
    host, head = Host(project), project.head()
    project.tool("config", "auto_snapshot", "false")
    project.tool("todo", "add", "Send reminders")
    before = project.files()
    host.fire("compact")
    host.fire("end")
    assert (project.head(), project.files()) == (head, before)


def test_a_pause_silences_everything_until_a_trigger(project):
    host, head = Host(project), project.head()
    project.tool("todo", "add", "Send reminders")
    project.tool("pause")
    assert [host.fire(event, prompt="450/465") for event in EVENTS] == [""] * len(EVENTS)
    assert project.head() == head
    assert "Send reminders" in host.say("продолжаем")
    assert "paused" not in project.codes()


def test_the_hooks_are_silent_from_uninstall_until_install(project):
    host = Host(project)
    project.tool("uninstall")
    assert host.fire("start") == ""
    project.tool("install")
    assert GOAL in host.fire("start")


def test_the_reminder_comes_once_even_to_calls_at_one_moment(project):
    host = Host(project)
    host.fire("start")
    project.write("new.py", "")
    with ThreadPoolExecutor() as pool:
        assert sum(REMINDER in told for told in pool.map(host.fire, ["stop"] * 3)) == 1
    project.commit_all()
    assert host.fire("stop") == ""
    project.tool("todo", "add", "Send reminders")
    project.tool("pack")
    assert host.fire("stop") == ""
    project.write("new.py", "pass\n")
    assert host.fire("stop") == ""
    project.commit_all()
    assert REMINDER in host.fire("stop")


def test_no_reminder_for_earlier_work_or_after_a_write_or_in_a_forced_turn(project):
    host = Host(project)
    project.commit_all()
    project.write("app.py", "print('before the chat')\n")
    host.fire("start")
    assert host.fire("stop") == ""
    project.write("app.py", "print('first turn')\n")
    project.tool("decide", "Print more", "--why", "It helps")
    assert host.fire("stop") == ""
    project.write("app.py", "print('the second turn')\n")
    assert host.fire("stop", stop_hook_active=True) == ""
    assert REMINDER in host.fire("stop")


def test_a_chat_whose_start_we_missed_is_reminded_of_commits(project):
    host = Host(project)
    assert host.fire("stop") == ""
    project.commit_all()
    late = Host(project, session="chat-2")
    assert [REMINDER in late.fire("stop") for _ in range(2)] == [True, False]


def test_a_trigger_briefs_once_and_again_after_a_compaction_or_a_pause(project):
    host = Host(project)

    def briefs():
        return [GOAL in host.say("continue") for _ in range(2)]

    assert briefs() == [True, False]
    host.fire("compact", trigger="auto")
    assert briefs() == [True, False]
    project.tool("pause")
    project.tool("unpause")
    assert briefs() == [True, False]
    host.fire("compact", trigger="auto")
    assert GOAL in host.fire("start", source="compact")
    assert briefs() == [False, False]
    assert "ask whether to go on" not in host.fire("start", source="resume")
    host.session = "chat-2"
    assert briefs() == [True, False]


def test_gemini_is_believed_to_have_compacted_only_when_its_count_falls(project):
    host = Host(project, "gemini")
    host.fire("start")

    def briefs(tokens, trigger="auto"):
        host.fire("compact", trigger=trigger)
        project.write("chat.jsonl", json.dumps({"tokens": {"total": tokens}}))
        return GOAL in host.say("continue", transcript_path=str(project.path / "chat.jsonl"))

    assert [briefs(9000), briefs(8900), briefs(3000), briefs(3100, "manual")] == [False, False, True, True]


def test_a_paused_briefing_says_how_to_resume(project):
    way = "asked to resume, that ends the pause: run git alltoone unpause"
    assert way not in project.tool("resume").stdout
    project.tool("pause")
    assert way in project.tool("resume").stdout
    assert way in project.tool("resume", "--brief").stdout
    assert "asks to resume, and run `unpause`" in project.read("AGENTS.md")


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_the_last_snapshot_is_finished_though_the_host_kills_its_hook(project, world):
    host = Host(project, "codex")
    project.tool("todo", "add", "Send reminders")
    os.mkfifo(gate := world.folder / "gate")
    project.script(".git/hooks/prepare-commit-msg", f"#!/bin/sh\ncat '{gate}'\n")
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(["sh", "-c", host.command("end")], cwd=project.path, **options) as hook:
        with open(gate, "w"):  # The commit is under way.
            os.killpg(hook.pid, signal.SIGKILL)
        hook.stdout.read()
    assert "Send reminders" in project.git("show", "HEAD:handoff.md").stdout
    assert not (project.path / ".git/index.lock").exists()


@pytest.mark.parametrize(
    ("guest", "signs"),
    [
        ("cursor", {"cursor_version": "2"}),
        ("copilot", {"timestamp": "2026-03-01T10:00:00Z"}),
        (
            "copilot",
            {"timestamp": "2026-03-01T10:00:00Z", "transcript_path": "C:\\Code\\transcripts\\chat-1.jsonl"},
        ),
    ],
)
def test_a_host_that_also_runs_claudes_hooks_is_answered_once_and_as_itself(project, guest, signs):
    claude = Host(project)
    project.tool("config", "context_window", "1000")

    def answer(event):
        return claude.run(event, json.dumps({"session_id": "chat-1", "input_tokens": 990, **signs})).stdout

    start = json.loads(answer("start"))
    told = (start if guest == "copilot" else start["hookSpecificOutput"])["additionalContext"]
    assert "gives no token count" in told
    assert answer("stop") == ""
    own = Host(project, guest)
    project.write("app.py", "print('changed')\n")
    assert [answer(event) for event in EVENTS] == [""] * len(EVENTS)
    assert own.fire("stop", input_tokens=990).startswith(f"AllToOne: {REMINDER}")


def test_a_chat_keeps_its_project_inside_a_submodule_or_outside(project, world):
    add = ("-c", "protocol.file.allow=always", "submodule", "add")
    project.git(*add, str(world.repo("lib").path), "vendor/lib")
    project.git("-C", "vendor/lib", *add, str(world.repo("inner").path), "inner")
    project.git("init", "stranger")
    host = Host(project, "codex")
    assert GOAL in host.fire("start", cwd="vendor/lib/inner")
    assert f"run this in {project.path}" in project.tool("todo", "add", "A", cwd="vendor/lib", code=1).stderr
    assert host.fire("start", cwd="stranger") == ""
    opened = {"CLAUDE_PROJECT_DIR": str(project.path)}
    assert GOAL in Host(project).run("start", "{}", cwd="stranger", env=opened).stdout


def test_a_plain_folder_is_briefed_and_snapshotted(world):
    folder = world.plain("Мой проект")
    folder.tool("init", "--goal", "Выставлять счета")
    host = Host(folder)
    assert "спроси, продолжать ли" in host.fire("start")
    folder.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Сверить счета\n")
    assert host.fire("compact") + host.fire("stop") == ""
    assert "Сверить счета" in folder.read("context/state.json")


@pytest.mark.skipif(not shutil.which("node") or os.name == "nt", reason="needs Node.js")
@pytest.mark.parametrize("driver", ["opencode_chat.mjs", "opencode2_chat.mjs"])
def test_the_opencode_plugin(project, world, driver):
    project.tool("agents", "add", "opencode")
    plugin = shutil.copy(project.path / ".opencode/plugins/alltoone.js", world.folder / "plugin.mjs")
    turns = json.loads(project.run("node", SOURCE / "tests/agents" / driver, plugin).stdout)
    assert [GOAL in turn for turn in turns] == [True] * 3
    assert ["80% full" in turn for turn in turns] == [False, True, False]
    assert [REMINDER in turn for turn in turns] == [False, True, False]


@pytest.mark.skipif(not shutil.which("node"), reason="the plugin is JavaScript")
def test_the_dsh_plugin(project, world):
    project.tool("agents", "add", "dsh")
    plugin = (world.home / ".dsh/alltoone.mjs").as_uri()
    steps = json.loads(project.run("node", SOURCE / "tests/agents/dsh_chat.mjs", plugin).stdout)
    assert [GOAL in step for step in steps] == [True, False, True]
    assert "was compacted" in steps[2]
