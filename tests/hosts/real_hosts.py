"""Our config in the hosts' own programs, against a mock model. Not collected by default: make test-hosts."""

import json
import re
import time

import pytest

from tests.hosts.mock_model import MockModel
from tests.hosts.real_clis import CLIS, WINDOW
from tests.world import BIN, SOURCE

# In memory alone, so that a host can't have read it from any file that it loads by itself.
TASK = "Сверить счета за март"
LATE_TASK = "Write the April report"
COMPACTED = "The chat was compacted"
REOPENED = "The chat was reopened"
LONG_MESSAGE = "Read this: " + "word " * 20_000
HINT = "Ask only once"
FROM_THE_SERVER = "give its path as folder"
ASKED = "The user asked to resume"
LISTINGS = {
    "claude": [(("mcp", "list"), "alltoone.*Connected")],
    "opencode2": [],  # It lists its servers before it has read the config.
    "codex": [(("mcp", "list", "--json"), '"alltoone"')],
    "gemini": [(("mcp", "list"), "alltoone"), (("skills", "list"), "memory-protocol")],
    "qwen": [(("mcp", "list"), "Connected")],
    "opencode": [(("mcp", "list"), r"(?<!dis)(?<!not )connected"), (("debug", "config"), "alltoone.js")],
    "copilot": [(("mcp", "list"), "alltoone"), (("skill", "list"), "memory-protocol")],
    "dsh": [(("--profile", "headless", "--dump-config"), r"(?s)serverName: alltoone.*alltoone-hooks")],
}
COMMENTED = {
    "gemini": (".gemini/settings.json", "// Mine.\n{\n  /* Later. */\n}\n"),
    "qwen": (".qwen/settings.json", "// Mine.\n{\n  /* Later. */\n}\n"),
    "opencode": ("opencode.json", '{\n  "share": "disabled", // Mine.\n}\n'),
}


@pytest.fixture(params=CLIS)
def cli(request, world, project):
    project.tool("todo", "add", TASK)
    if request.param in COMMENTED:
        project.write(*COMMENTED[request.param])
    project.tool("agents", "add", request.param.removesuffix("2"))
    project.commit_all()
    with MockModel() as model:
        path = world.env["PATH"]
        if request.param == "codex":  # Its sandbox hides its processes from the tests' stand-in.
            path = f"{BIN}:{path}"
        made = CLIS[request.param](world.home, project.path, model, path)
        made.approve()
        yield made
        model.shutdown()


def is_saved(project):
    return LATE_TASK in project.git("show", "HEAD:handoff.md").stdout


def test_the_host_accepts_the_config(cli):
    for command, expected in LISTINGS[cli.name]:
        assert re.search(expected, cli.run(*command))
    if cli.name == "gemini":  # Its list gives a server five seconds, which a busy machine overruns.
        assert FROM_THE_SERVER in cli.say("hello")
    if cli.name == "opencode2":  # It doesn't wait for a server, so the turn has to.
        cli.model.calls = [cli.shell("sleep 15")]
        assert FROM_THE_SERVER in cli.say("hello")


def test_a_new_chat_gets_the_briefing_the_protocol_and_the_skill(cli):
    heard = cli.say("hello")
    assert TASK in heard
    assert ASKED not in heard
    assert "Project memory (AllToOne)" in heard
    assert "memory-protocol" in heard


@pytest.mark.parametrize("name", CLIS)
def test_a_local_memory_briefs_and_guards_through_the_users_own_hooks(name, world):
    clone = world.repo()
    clone.tool("init", "--local")
    clone.tool("todo", "add", TASK)
    clone.tool("decide", "No empty bodies", "--why", "They hide work", "--forbid", "^pass$")
    with MockModel() as model:
        cli = CLIS[name](world.home, clone.path, model, world.env["PATH"])
        clone.tool("agents", "add", name.removesuffix("2"))
        cli.approve_hooks()
        model.calls = [cli.create(clone.path / "tax.py")]
        heard = cli.say("hello")
        model.shutdown()
    assert TASK in heard
    assert "Write silently" in heard
    assert re.search(r"tax\.py:1: .{,200}No empty bodies.{,20}They hide work", heard), cli.output
    assert clone.git("status", "--porcelain", "--ignored").stdout == ""


def test_a_trigger_phrase_briefs_a_chat_that_got_only_the_opening(cli, project):
    project.tool("config", "session_start", "opening")
    assert ASKED in cli.say("продолжаем")


def test_a_second_continue_is_not_briefed_again(cli):
    # Copilot runs the hooks for the start and the first message at once, and either may brief.
    heard = cli.say("hello" if cli.name == "copilot" else "продолжаем", "continue")
    assert TASK in heard
    assert REOPENED in heard if cli.name != "dsh" else '"continue"' in heard  # Which stays open.
    assert ASKED not in heard


def test_a_trigger_phrase_ends_a_pause(cli, project):
    project.tool("pause")
    assert ASKED in cli.say("продолжаем")
    project.tool("todo", "add", "It takes writes again")


def test_the_end_of_a_chat_saves_memory(cli, project):
    project.tool("todo", "add", LATE_TASK)
    cli.open_and_close()
    # Some hosts exit without waiting for the hook.
    assert any(is_saved(project) or time.sleep(0.2) for _ in range(50))


@pytest.mark.parametrize("cli", [name for name in CLIS if name != "gemini"], indirect=True)
def test_a_compaction_saves_memory_and_the_chat_is_briefed_anew(cli, project):
    model, saved = cli.model, []

    def on_request():
        saved.append(is_saved(project))
        if model.count == 1:
            project.tool("todo", "add", LATE_TASK)
        model.tokens = cli.window if model.count in (2, 3) else 1000

    # The calls keep the turn going. DSH offers tools when it asks for the summary, and would get one.
    model.on_request, model.calls = on_request, [cli.shell("git status")] * (2 if cli.name == "dsh" else 4)
    heard = cli.say(LONG_MESSAGE)
    assert saved[-1]
    if cli.name == "copilot":  # It has no event after a compaction.
        heard = cli.say_later("continue")
        assert REOPENED not in heard
    else:
        assert COMPACTED in heard
    assert LATE_TASK in heard


@pytest.mark.parametrize("cli", ["gemini"], indirect=True)
def test_a_compaction_is_told_by_the_fall_of_the_count(cli, project):
    def on_request():
        cli.model.tokens = 900_000 if cli.model.count == 1 else 1000
        project.write(
            "app.py", "print()\n"
        )  # It compacts only between turns, so the reminder has to buy one.

    cli.model.on_request = on_request
    assert "<state_snapshot>" in cli.say(LONG_MESSAGE)
    heard = cli.say_later("continue")
    assert TASK in heard
    assert REOPENED not in heard


@pytest.mark.parametrize("cli", ["claude", "qwen", "opencode", "opencode2"], indirect=True)
def test_a_write_needs_no_permission_but_a_yes_and_a_sync_do(cli, project):
    cli.ask_before_commands()
    cli.model.calls = [cli.shell(f"git alltoone {rest}") for rest in (f"todo add '{LATE_TASK}'", "pack")]
    assert "Committed ctx" in cli.say("hello")
    for rest in ("decide Tabs --why Habit --yes", "sync"):
        cli.model.calls = [cli.shell(f"git alltoone {rest}")]
        cli.say("hello")
        assert re.search("declined|rejected|requires user approval", cli.output), cli.output
    assert "Tabs" not in project.read("handoff.md")


@pytest.mark.parametrize("cli", ["gemini"], indirect=True)
def test_the_users_other_commands_still_run(cli):
    cli.chat += ("--yolo",)
    cli.model.calls = [cli.shell("git status")]
    assert "On branch main" in cli.say("hello")


def test_a_prompt_brings_the_commit_that_bears_on_it(cli, project):
    reason = "It wrapped stdout and so broke piping, because the wrapper buffers."
    project.git("commit", "--allow-empty", "--message", f"Drop colorama\n\n{reason}")
    assert reason not in cli.say("hello")
    assert reason in cli.say("Colours are missing on old Windows consoles. Wrap stdout with colorama.")


def test_an_edit_brings_what_memory_has_on_the_file(cli, project):
    project.tool("decide", "Keep tax.py free of floats", "--why", "They round")
    cli.model.calls = [cli.create(project.path / "tax.py")]
    assert "memory says about tax.py" in cli.say("hello"), cli.output
    assert project.read("tax.py").strip() == "pass"


def test_an_edit_that_breaks_a_guard_is_denied_and_the_model_gets_the_reason(cli, project):
    project.tool("decide", "No empty bodies", "--why", "They hide work", "--forbid", "^pass$")
    cli.model.calls = [cli.create(project.path / "tax.py")]
    assert re.search(r"tax\.py:1: .{,200}No empty bodies.{,20}They hide work", cli.say("hello")), cli.output
    assert not (project.path / "tax.py").exists()


@pytest.mark.parametrize("cli", [name for name in CLIS if hasattr(CLIS[name], "delegate")], indirect=True)
def test_a_subagent_gets_the_pinned_decisions_and_leaves_the_chat_its_note_on_a_file(cli, project):
    project.tool("decide", "Keep tax.py free of floats", "--why", "They round")
    project.tool("decide", "Never call the bank", "--why", "It bills us", "--pin")
    model, write = cli.model, cli.create(project.path / "tax.py")
    model.calls = [cli.delegate("Do the sums"), write, None, write]
    model.on_request = lambda: (project.path / "tax.py").unlink(missing_ok=True)
    cli.run(*cli.chat, *cli.prompt, "The chat's own request")
    sent = [json.dumps(request, ensure_ascii=False) for request in model.requests]
    chats = "".join(text for text in sent if "The chat's own request" in text)
    subagents = "".join(text for text in sent if "The chat's own request" not in text)
    assert "Never call the bank" in subagents
    assert TASK not in subagents
    assert "memory says about tax.py" in subagents
    assert "memory says about tax.py" in chats


@pytest.mark.parametrize("cli", ["codex"], indirect=True)
def test_a_subagent_that_runs_beside_the_chat_gets_the_pinned_decisions(cli, project):
    project.tool("decide", "Never call the bank", "--why", "It bills us", "--pin")

    def subagents():
        return "".join(text for text in map(json.dumps, cli.model.requests[:]) if "own request" not in text)

    def hold_the_chat():
        if cli.model.count > 1:
            any(subagents() or time.sleep(0.2) for _ in range(300))

    cli.model.on_request = hold_the_chat
    cli.model.calls = [("multi_agent_v1.spawn_agent", {"message": "Do the sums"})]
    cli.run(*cli.chat, "The chat's own request")
    assert "Never call the bank" in subagents()


@pytest.mark.parametrize("cli", ["claude"], indirect=True)
def test_the_plugin_loads_from_this_repository_and_gives_way_to_the_wiring(cli, project):
    cli.chat += ("--plugin-dir", str(SOURCE / "plugins/claude"))
    assert cli.say("hello").count(HINT) == 1
    project.tool("agents", "remove", "claude")
    assert cli.say("hello").count(HINT) == 1
    assert "Record what this chat settled" in cli.say("/alltoone:handoff")


@pytest.mark.parametrize("cli", ["claude"], indirect=True)
def test_nested_agents_files_stay_on_and_a_personal_claude_md_hides_no_protocol(cli, project):
    project.write("src/AGENTS.md", "Indent with tabs here")
    project.write("src/app.py", "pass")
    cli.model.calls = [("Read", {"file_path": str(project.path / "src/app.py")})]
    assert "Indent with tabs here" in cli.say("hello")
    project.write("CLAUDE.local.md", "Be brief.")
    assert "Project memory (AllToOne)" in cli.say("hello")


def test_the_meter_reads_the_hosts_own_count(cli, project):
    if cli.name == "copilot":
        pytest.skip("it gives no count")
    if cli.name == "gemini":
        project.tool("config", "context_window", str(WINDOW))
    cli.model.tokens = int(cli.window * 0.76)
    heard = cli.say("hello", "and then?")
    assert "Offer the user a new chat" in heard


def test_the_reminder_buys_one_turn(cli, project):
    if cli.name.startswith("opencode"):
        pytest.skip("its reminder waits for a next message to the same process")
    cli.model.on_request = lambda: project.write("app.py", f"print({len(cli.model.requests)})\n")
    assert "the code has changed" in cli.say("hello")
    assert cli.model.count < 6


@pytest.mark.parametrize("cli", ["claude", "codex"], indirect=True)
def test_ingest_reads_the_hosts_own_transcript(cli, project):
    cli.say("Invoices go out on Fridays")
    assert "private log: 1." in project.tool("ingest").stdout
    assert project.json("recall", "Fridays")["results"][0]["text"] == "Invoices go out on Fridays"


@pytest.mark.parametrize("cli", ["dsh"], indirect=True)
def test_messages_are_ingested_unasked_with_no_other_host_wired(cli, project):
    project.tool("config", "auto_ingest", "true")
    cli.say("Invoices go out on Fridays")
    assert [found["text"] for found in project.json("recall", "Fridays")["results"]] == [
        "Invoices go out on Fridays"
    ]


@pytest.mark.parametrize("cli", ["gemini"], indirect=True)
def test_the_extension_installs_from_this_repository_and_gives_way_to_the_wiring(cli, project, world):
    checkout = world.folder / "checkout"
    project.git("-C", str(SOURCE), "checkout-index", "--all", f"--prefix={checkout}/")
    cli.run("extensions", "install", str(checkout), "--consent")
    assert cli.say("hello").count(HINT) == 1
    project.tool("agents", "remove", "gemini")
    heard = cli.say("hello")
    assert heard.count(HINT) == 1
    assert "Project memory (AllToOne)" in heard
    assert FROM_THE_SERVER in heard
    project.tool("pause")  # Headless, the briefing would go in front of the command and hide it.
    assert "Record what this chat settled" in cli.say("/handoff")


@pytest.mark.parametrize("cli", ["claude", "codex", "dsh"], indirect=True)
@pytest.mark.parametrize("is_wired", [True, False])
def test_a_new_chat_hears_the_end_of_the_last_one_and_not_its_own(cli, project, is_wired):
    assert "last request" not in cli.say("Invoices go out on Fridays")
    if not is_wired:
        project.tool("agents", "remove", cli.name)
        cli.chat += ("--allowedTools", "Bash") if cli.name == "claude" else ()
        cli.model.calls = [cli.shell("git alltoone resume")]
    heard = cli.say("Second chat")
    assert "“Invoices go out on Fridays”" in heard
    assert "“Done.”" in heard
    assert "“Second chat”" not in heard
