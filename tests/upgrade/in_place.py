"""An earlier release makes a project, and pip replaces the program under it. Nobody runs `install` again."""

import json

import pytest

from tests import busy
from tests.agents.host import CONFIGS, Host
from tests.githooks.native_test import add_by_hand, committed
from tests.githooks.neighbours_test import assert_we_guard, hooks_of
from tests.mcp_server.server_test import serve
from tests.upgrade.releases import EARLIER, TODAY, Install, lost
from tests.world import TOKEN, World

GOAL = "A small service that sends invoices"
HOSTS = (*CONFIGS, "opencode", "dsh", "agnes")

# These print what is stored. The other verbs print advice, rankings or settings' defaults, which may improve.
STORED = ("resume", "todo list", "scratch", "log", "diff", "why", "story", "stats")


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("upgraded"))


@pytest.fixture(params=EARLIER)
def world(request, tmp_path, install):
    return World(tmp_path, install.put(EARLIER[request.param]).program)


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_memory_opens_whole_with_its_ids_and_json_keys(world, install, lang):
    project = world.project("app", "--lang", lang)
    busy.fill(project)
    before = {verb: busy.printed(project, verb, busy.CALLS) for verb in busy.CALLS}
    notes = note_ids(project)
    files, head = project.files(), project.head()

    install.put(TODAY)
    after = {verb: busy.printed(project, verb, busy.CALLS) for verb in busy.CALLS}
    # The first release's `log` gave notes an id that no verb took. Today's gives the one from `recall`.
    for version in before["log"][0]["versions"]:
        for change in version["changes"]:
            if change["kind"] in ("note", "convention"):
                change["id"] = notes[change["text"]]
    assert [loss for verb in STORED for loss in lost(before[verb], after[verb], verb)] == []
    for verb in busy.CALLS:
        assert busy.keys(before[verb]) - busy.keys(after[verb]) == set(), verb
    assert after["config"][0]["limits.tasks"] == 20
    assert note_ids(project).items() >= notes.items()
    assert (project.files(), project.head()) == (files, head), "reading changed the project"

    (memory,) = before["resume"]
    project.tool("todo", "done", memory["todo"].pop(1)["id"])
    project.tool("revoke", memory["decisions"].pop()["id"], "--yes")
    project.tool("question", "resolve", memory["questions"].pop()["id"])
    project.tool("pack")
    now = project.json("resume")
    kept = ("goal", "todo", "decisions", "questions", "files", "lessons", "conventions", "scratch")
    assert lost({key: memory[key] for key in kept}, now) == []
    assert "  - mind the index\n" in project.read("handoff.md")
    assert (now["health"]["ok"], project.status()) == (True, "?? old.jsonl\n?? old.md\n")


def note_ids(project):
    """By text. The imported note comes from `story`, since `recall` would keep it from sinking."""
    calls = ("recall staging", "recall Fridays", "recall dread", "recall briefly", "story 2020-03-01")
    found = [project.json(*call.split())["results"] for call in calls]
    assert all(found)
    return {hit["text"]: hit["id"] for hits in found for hit in hits}


def installed(project):
    """Without the view in which the user's hook last ran."""
    return {path: hook for path, hook in hooks_of(project).items() if path.parent.name == "hooks"}


def test_the_old_hooks_bump_and_block_and_uninstall_puts_the_users_hook_back(world, install):
    project = world.repo()
    project.script(".git/hooks/pre-commit", "#!/bin/sh\necho ran >> .git/runs\n")
    users = hooks_of(project)
    project.tool("init")
    world.publish(project)
    old_hooks = installed(project)

    install.put(TODAY)
    project.write(".git/runs", "")
    add_by_hand(project, "By hand")
    project.commit_all()
    assert (committed(project)["version"], project.read(".git/runs")) == (2, "ran\n")
    project.git("push")
    add_by_hand(project, f"Log in with {TOKEN}")
    assert "secret" in project.commit_all(code=1).stderr
    project.commit_all("Unchecked", "--no-verify")
    assert "secret" in project.git("push", code=1).stderr
    project.git("reset", "--hard", "origin/main")
    assert installed(project) == old_hooks, "the old hooks were not the ones on trial"

    assert project.codes() == []
    project.write(".git/runs", "")
    assert_we_guard(project)
    assert project.read(".git/runs") == "ran\n"
    project.tool("uninstall")
    assert hooks_of(project) == users


@pytest.mark.parametrize("way", ["merge", "rebase"])
def test_the_old_driver_joins_old_branches(world, install, way):
    project = world.project()
    project.write("NOTES.md", "# Notes\n\n- Shared\n")
    project.tool("track", "NOTES.md")
    project.tool("todo", "add", "Shared")
    project.commit_all()
    project.git("branch", "side")
    project.tool("todo", "done", "Shared")
    for branch in ("main", "side"):
        project.git("switch", branch)
        project.tool("todo", "add", f"Task of {branch}")
        project.tool("decide", f"Choice of {branch}", "--why", f"reason of {branch}")
        project.append("NOTES.md", f"- Note of {branch}\n")
        project.commit_all()

    install.put(TODAY)
    project.git(way, "main")
    memory = project.json("resume")
    assert sorted(task["text"] for task in memory["todo"]) == ["Task of main", "Task of side"]
    assert sorted(decision["why"] for decision in memory["decisions"]) == ["reason of main", "reason of side"]
    assert sorted(project.read("NOTES.md").splitlines()[2:]) == [
        "- Note of main",
        "- Note of side",
        "- Shared",
    ]
    assert (project.codes(), project.status()) == ([], "")


def test_the_old_wiring_briefs_reminds_saves_and_serves(world, install):
    project = world.project()
    project.tool("agents", "add", *HOSTS)
    project.commit_all()
    listed = project.json("agents", "list")

    install.put(TODAY)
    for name in CONFIGS:
        host = Host(project, name, session=f"chat-of-{name}")
        assert GOAL in host.fire("start", source="startup"), name
        assert host.say("Hello") == ""
        project.append("app.py", f"print('{name}')\n")
        assert "the code has changed" in host.fire("stop"), name
        project.tool("todo", "add", f"Task of {name}")
        host.fire("compact", trigger="auto")
        assert committed(project)["todo"][-1] == f"Task of {name}"

    async def talk(chat):
        assert GOAL in await chat("resume")

    server = json.loads(project.read(".mcp.json"))["mcpServers"]["alltoone"]
    assert (server["command"], server["args"][:2]) == ("git", ["alltoone", "mcp"])
    serve(project, talk, *server["args"][2:])
    for host in listed["hosts"]:
        del host["meter"]  # It says in prose what a host can do, and we may learn more.
    # OpenCode 2 refuses the old plugin, so that one counts as wired only once it is added again.
    project.tool("agents", "add", "opencode")
    assert lost(listed, project.json("agents", "list")) == []


@pytest.mark.parametrize("is_wired_again", [False, True])
def test_the_old_wiring_is_known_as_ours(world, install, is_wired_again):
    project = world.project()
    project.write(".claude/settings.json", '{\n  "model": "mine"\n}\n')
    before = project.files()
    project.tool("agents", "add", *HOSTS)

    install.put(TODAY)
    if is_wired_again:
        project.tool("agents", "add", *HOSTS)
        fresh = world.project("fresh")
        fresh.write(".claude/settings.json", before[".claude/settings.json"])
        fresh.tool("agents", "add", *HOSTS)
        for name in fresh.files().keys() - {*before, "context/records.txt", "context/details.md"} | {
            ".claude/settings.json"
        }:
            parse = settings_in if name.endswith(".json") else str
            assert parse(project.read(name)) == parse(fresh.read(name)), name
    project.tool("agents", "remove", *HOSTS)
    assert project.files() == before


def settings_in(text):
    """A new permission goes after those that are there, and their order means nothing."""
    settings = json.loads(text)
    settings.get("permissions", {}).get("allow", []).sort()
    return settings
