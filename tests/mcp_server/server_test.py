"""The server, driven over stdio by the SDK's own client."""

import asyncio
import json

from mcp import Client, StdioServerParameters

from tests.world import TOKEN, Clone

EVERYDAY = ["resume", "recall", "remember", "todo", "decide", "question", "pack"]


class Chat:
    def __init__(self, client):
        self.client = client

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def __call__(self, tool, refused=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error == refused, result
        return result.content[0].text


def serve(clone, talk, *options):
    async def session():
        command = ["alltoone", "mcp", *options]
        server = StdioServerParameters(command="git", args=command, env=clone.world.env, cwd=clone.path)
        async with Client(server) as client:
            await talk(Chat(client))

    asyncio.run(session())


def test_a_chat_with_the_seven_tools(project):
    async def talk(chat):
        tools = await chat.tools()
        assert list(tools) == EVERYDAY
        assert tools["resume"].annotations.read_only_hint
        assert not any(tool.annotations.destructive_hint for tool in tools.values())
        await asyncio.gather(*(chat("todo", action="add", text=f"Task {number}") for number in range(5)))
        await chat("todo", action="add", text="Отправить счёт", place="first")
        await chat("todo", action="done", ref="Task 1")
        await chat("todo", action="done", ref="Task 3")
        assert "reopened" in await chat("todo", action="reopen", ref="Task 3")
        await chat("todo", action="edit", ref="Task 2", text="Reworded")
        await chat("decide", what="Use MySQL", why="habit")
        await chat("question", action="add", text="Which port?")
        await chat("question", action="resolve", ref="port", answer="8080")
        await chat("remember", text="The staging database is reset on Mondays")
        await chat("remember", text="Tests hang", kind="lesson", cause="a lock", fix="close it")
        assert await chat("pack", note="Stopped here", topic="invoices", ask="Ship it?") == "Saved v2"
        assert await chat("resume") == project.tool("resume").stdout
        assert "Ship it?" in await chat("resume", form="opening")
        assert "Mondays" in json.loads(await chat("recall", query="staging reset"))["results"][0]["text"]
        assert "Mondays" in await chat("recall", query="тестовая база", also=["staging"])
        assert "Use MySQL" in await chat("recall", kind="decision")
        assert TOKEN not in await chat("remember", refused=True, text=f"The key is {TOKEN}")
        assert "no task matches" in await chat("todo", refused=True, action="done", ref="nothing")

    serve(project, talk)
    assert sorted(project.tasks()) == ["Reworded", "Task 0", "Task 3", "Task 4", "Отправить счёт"]
    assert (project.status(), project.codes()) == ("", [])


def test_null_or_empty_for_an_optional_argument_is_the_same_as_none(project):
    project.tool("goal", "Ship")

    async def talk(chat):
        tools = await chat.tools()
        for blank in (None, ""):

            async def padded(tool, blank=blank, **given):
                schema = tools[tool].input_schema
                optional = schema["properties"].keys() - schema.get("required", ())
                return await chat(tool, **dict.fromkeys(optional, blank) | given)

            await padded("todo", action="add", text=f"Task {blank!r}")
            await padded("decide", what=f"Decision {blank!r}", why="habit")
            await padded("question", action="add", text=f"Question {blank!r}?")
            assert (await padded("remember", text=f"Fact {blank!r}")).startswith("note")
            assert (await padded("pack")).startswith("Saved")
            assert json.loads(await padded("recall", query="Fact"))["results"]
            for tool in ("resume", "log", "diff", "story"):
                assert await padded(tool) == await chat(tool)
            assert "Ask the user" in await padded("goal", text="Another", refused=True)
            await chat("decide", refused=True, what=blank, why="habit")
        await chat("recall", refused=True, query="Fact", limit=0)
        await chat("scratch", text="")

    serve(project, talk, "--advanced")
    assert project.tasks() == ["Task None", "Task ''"]


def test_destructive_calls_need_confirm(project):
    project.tool("goal", "Ship")
    project.tool("decide", "Use MySQL", "--why", "habit")
    project.tool("remember", "An old fact")
    calls = [
        ("goal", {"text": "Another"}),
        ("decide", {"what": "Use SQLite", "why": "one file", "supersedes": "MySQL"}),
        ("revoke", {"ref": "SQLite"}),
        ("file", {"action": "add", "path": "README.md", "role": "another"}),
        ("forget", {"ref": "old fact"}),
        ("sync", {}),
    ]

    async def talk(chat):
        project.world.publish(project)
        asking = [name for name, tool in (await chat.tools()).items() if tool.annotations.destructive_hint]
        assert sorted(asking) == ["forget", "revoke", "scratch", "sync"]
        for tool, arguments in calls:
            before = project.files(), project.head()
            assert "confirm=true" in await chat(tool, refused=True, **arguments)
            await chat(tool, refused=True, **arguments, confirm="no")
            assert (project.files(), project.head()) == before
            await chat(tool, **arguments, confirm=True)
            assert (project.files(), project.head()) != before
        for tool in ("check", "repair", "optimize", "log", "diff", "story", "stats", "tidy"):
            assert isinstance(json.loads(await chat(tool)), dict)
        assert "one file" in await chat("why", text="SQLite")
        assert "Start" in await chat("why", text="app.py:1")

    serve(project, talk, "--advanced")


def test_a_group_server_neither_shows_nor_writes_what_is_private(project):
    project.tool("remember", "The salary talk is hidden", "--scope", "private")
    project.tool("remember", "The salary bands are public", "--scope", "group")
    project.tool("pack", "--topic", "hidden topic", "--scope", "private")
    project.tool("scratch", "hidden scratch")

    async def talk(chat):
        shown = await chat("recall", query="salary", hops=1)
        assert "public" in shown
        shown += await chat("story") + await chat("forget", refused=True, ref="salary talk", confirm=True)
        shown += await chat("promote", refused=True, ref="salary talk")
        for form in ("briefing", "opening", "json"):
            shown += await chat("resume", form=form)
        assert "hidden" not in shown and "private" not in await chat("stats")
        assert "--scope group" in await chat("remember", refused=True, text="Mine", scope="private")
        await chat("scratch", refused=True, text="over it")

    serve(project, talk, "--scope", "group", "--advanced")


def test_an_agent_that_moved_to_a_work_tree_writes_there(project, world):
    tree = Clone(world, project.path / ".claude/worktrees/счета")
    project.git("worktree", "add", tree.path)
    stranger = world.project("app/vendor")

    async def talk(chat):
        assert all("folder" in tool.input_schema["properties"] for tool in (await chat.tools()).values())
        await chat("todo", action="add", text="There", folder=str(tree.path / "context"))
        assert "There" in await chat("resume", folder=".claude/worktrees/счета")
        assert "give it as folder" in await chat("todo", action="add", text="Here")
        for folder in (stranger.path, world.home, tree.path / "gone", "a\0b"):
            said = await chat("todo", action="add", text="Astray", folder=str(folder), refused=True)
            assert f"give one of: {project.path}, {tree.path}" in said

    serve(project, talk)
    assert (project.tasks(), tree.tasks(), stranger.tasks()) == (["Here"], ["There"], [])


def test_paths_and_listings_go_by_the_folder(project):
    async def talk(chat):
        for name in ("api", "web"):
            project.write(f"{name}/go.mod", "")
            here = {"folder": name, "in": ["."]}
            assert f"{name}: Go" in await chat("todo", action="add", text="Go", **here)
            assert f"{name}: Why" in await chat("question", action="add", text="Why?", **here)
            assert f"{name}: Slow" in await chat("remember", text="Slow", **here)
        text = await chat("resume", folder="web")
        assert text.count("web: ") == 3 and "api: " not in text
        await chat("todo", action="edit", ref="Go", folder="web", clear=["in"])

    serve(project, talk)
    assert project.tasks() == ["api: Go", "Go"]


def test_a_folder_with_no_memory_is_left_alone_until_init(world):
    repo = world.repo()

    async def talk(chat):
        assert "git alltoone init" in await chat("todo", refused=True, action="add", text="Ship")
        assert repo.status() == ""
        repo.tool("init")
        assert "sends invoices" in await chat("resume")

    serve(repo, talk)


def test_without_the_extra_the_verb_says_how_to_get_it(project):
    project.write("../without/mcp.py", "raise ImportError('absent')\n")
    said = project.tool("mcp", code=1, env={"PYTHONPATH": str(project.path.parent / "without")}).stderr
    assert "git-alltoone[mcp]" in said


def test_outside_a_project_private_notes_and_the_opening_are_global(world):
    async def talk(chat):
        await chat("remember", refused=True, text="For the team")
        assert "global note" in await chat("remember", text="A home helper", kind="self", scope="private")
        await chat("pack", topic="Holiday")
        assert "This is A home helper. We stopped at: Holiday" in await chat("resume", form="opening")

    serve(world.plain(), talk)


def test_about_and_confirm(project):
    project.tool("decide", "Keep app.py thin", "--why", "it only starts")
    project.tool("remember", "My own word on app.py", "--scope", "private")
    project.tool("pack")
    project.git("mv", "app.py", "main.py")
    project.git("commit", "--quiet", "--message", "Rename", "--date", "2090-01-01T12:00:00")

    async def talk(chat):
        (item,) = json.loads(await chat("about", paths=["app.py"]))["paths"][0]["items"]
        assert "is now main.py" in item["stale"]
        marks = [{"id": item["id"], "why": item["stale"]}]
        assert json.loads(await chat("recall", query="thin"))["stale"] == marks
        assert json.loads(await chat("optimize", dry_run=True))["stale"] == marks
        await chat("confirm", refused=True, ref="My own word")
        assert " confirmed: " in await chat("confirm", ref=item["id"])

    serve(project, talk, "--advanced", "--scope", "work")
    assert project.json("resume")["stale"] == []


def test_recall_and_a_started_task_bring_commits(project):
    project.git(
        "commit", "--allow-empty", "--message", "Drop colorama\n\nIt broke piping because it buffers."
    )

    async def talk(chat):
        assert json.loads(await chat("recall", query="colorama"))["results"][0]["kind"] == "commit"
        await chat("todo", action="add", text="Use colorama when piping")
        assert "because it buffers" in await chat("todo", action="start")

    serve(project, talk)


def test_no_argument_is_misread_or_dropped(project):
    project.tool("decide", "Keep it", "--why", "made", "--in", "app.py", "--frozen", "--forbid", "eval")

    async def talk(chat):
        await chat("todo", action="plan", text="- [ ] Ship\n- [ ] Write tests")
        await chat("todo", action="plan", text="- [ ] Rest", priority=1, refused=True)
        await chat("todo", action="start")
        await chat("todo", action="done", text="tests", refused=True)
        await chat("todo", action="done", text="all is well")
        await chat("guard", ref="Keep it", clear=["frozen"])

    serve(project, talk, "--advanced")
    assert project.tasks() == ["Write tests"] and "all is well" in project.read("context/details.md")
    listed = project.tool("guard", "list").stdout
    assert "eval" in listed and "frozen" not in listed
