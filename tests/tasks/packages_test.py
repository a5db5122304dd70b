import json

import pytest

WEB, API = "packages/web", "packages/api"


def monorepo(world, *options):
    repo = world.repo()
    for name in (f"{WEB}/package.json", f"{WEB}/src/app.ts", f"{API}/pyproject.toml"):
        repo.write(name, "\n")
    repo.commit_all()
    repo.tool("init", *options)
    return repo


def record_each_kind(repo, folder):
    for words in (
        ["todo", "add", "Upgrade dependencies"],
        ["question", "add", "Which port?"],
        ["lesson", "The bundler hangs on symlinks", "--fix", "restart"],
        ["remember", "Releases ship on Mondays"],
        ["remember", "Indent with tabs", "--kind", "convention"],
        ["remember", "Releases scare me", "--scope", "private"],
    ):
        repo.tool(*words, "--in", ".", cwd=folder)


@pytest.mark.parametrize("options", [[], ["--pull-requests"], ["--local"]])
def test_a_package_sees_its_own_then_what_is_common(world, options):
    repo = monorepo(world, *options)
    repo.tool("todo", "add", "Renew the certificate", "--priority", "0", cwd=API)
    for folder in (API, WEB):
        record_each_kind(repo, folder)
        repo.tool("decide", "Use SQLite", "--why", "one file", "--in", folder)
    decisions = {one["what"]: one["in"] for one in repo.json("resume")["decisions"]}
    assert decisions == {"Use SQLite": [API], "web: Use SQLite": [WEB]}

    text = repo.tool("resume", cwd=f"{WEB}/src").stdout
    assert "Next step: web: Upgrade" in text and "Renew the" in text and "--in ." in text
    assert text.count("web: ") == 6 and "api" not in text and "scare" not in text
    assert "tasks 1, decisions 1, questions 1, lessons 1, notes 2" in text
    assert repo.tool("resume", "--all", cwd=WEB).stdout.count("api: ") == 5
    assert len(repo.json("resume", cwd=WEB)["todo"]) == 3

    found = repo.json("recall", "releases", cwd=WEB)
    assert [hit["text"][:5] for hit in found["results"]] == ["web: "] * 2 and found["other_packages"] == 2
    about = repo.json("about", "src/app.ts", cwd=WEB)["paths"][0]["items"]
    assert [one["text"][:5] for one in about if one["by"] == "in"] == ["web: "] * 7

    assert repo.json("todo", "list", cwd=WEB)["other_packages"] == 1
    assert repo.json("todo", "start", cwd=WEB)["in"] == [WEB]
    assert repo.json("todo", "start", cwd=WEB)["text"] == "Renew the certificate"
    assert "ready in other packages: 1" in repo.tool("todo", "start", cwd=WEB, code=1).stderr
    for _ in range(2):
        assert "web: Upgrade" in repo.tool("todo", "done", "upgrade", cwd=WEB).stdout
    assert repo.tasks() == ["Renew the certificate", "api: Upgrade dependencies"]
    repo.tool("forget", "Mondays", "--yes", cwd=WEB)
    assert [
        hit["text"][:5] for hit in repo.json("recall", "Mondays")["results"] if hit["kind"] == "fact"
    ] == ["api: "]


def test_a_task_keeps_or_changes_its_package_with_its_subtasks(world):
    repo = monorepo(world)
    plan = "- [ ] Web: Ship\n  - [ ] Test\n- [ ] Serve\n  Applies in: `../api`\n"
    repo.tool("todo", "plan", "-", "--in", "src", stdin=plan, cwd=WEB)
    repo.tool("todo", "add", "Tag", "--parent", "Ship")
    repo.tool("todo", "edit", "Ship", "Release")
    assert repo.tasks() == ["web: Release", "web: Test", "api: Serve", "web: Tag"]
    repo.tool("todo", "edit", "Release", "web: Release it", "--in", API)
    repo.tool("todo", "edit", "Serve", "--in", "")
    assert repo.tasks() == ["api: Release it", "api: Test", "Serve", "api: Tag"]
    assert repo.json("todo", "show", "Tag")["parent"] == repo.json("todo", "show", "Release")["id"]
    for bad in ("../..", "a[", "{a,b}", "a\nb"):
        assert "can't be used" in repo.tool("todo", "add", "Go", "--in", bad, code=1).stderr
    assert set(repo.codes()) <= {"uncommitted"}


@pytest.mark.parametrize("options", [[], ["--pull-requests"]])
def test_the_same_words_in_two_packages_stay_apart_in_a_merge(world, options):
    repo = monorepo(world, *options)
    for branch, known, new in (("one", WEB, "apps/cli"), ("two", API, "tools/cli")):
        repo.git("switch", "--create", branch, "main")
        repo.write(f"{new}/go.mod", "\n")
        for folder in (known, new):
            repo.tool("todo", "add", "Upgrade", "--in", folder)
        repo.commit_all()
    repo.git("merge", "--no-edit", "one")
    for words in (["question", "add", "Why?"], ["resume"]):
        assert {task["text"]: task["in"] for task in repo.json("todo", "list")["todo"]} == {
            "web: Upgrade": [WEB],
            "api: Upgrade": [API],
            "apps/cli: Upgrade": ["apps/cli"],
            "tools/cli: Upgrade": ["tools/cli"],
        }
        repo.tool(*words)


def test_a_private_note_keeps_its_package_through_an_export(world):
    repo, other = monorepo(world), world.project("other")
    repo.tool("remember", "Releases scare me", "--scope", "private", "--in", f"{WEB}/*.ts")
    repo.tool("export", "private", "-o", world.folder / "notes.jsonl")
    other.tool("import", "private", world.folder / "notes.jsonl")
    assert "web: Releases" in other.tool("about", f"{WEB}/a.ts").stdout


def test_a_hook_goes_by_the_folder_that_its_host_gives(world):
    repo = monorepo(world)
    for folder in (API, WEB):
        repo.tool("lesson", "The bundler hangs on symlinks in vendor", "--fix", "restart", "--in", folder)

    def hook(event, session, **more):
        call = {"cwd": str(repo.path / WEB), "session_id": session, **more}
        return repo.tool("agent-hook", "claude", event, stdin=json.dumps(call)).stdout

    for text in (hook("start", "a"), hook("prompt", "b", prompt="the bundler hangs on symlinks in vendor")):
        assert "web: The bundler" in text and "api: " not in text
    assert "api: The bundler" in hook("prompt", "c", prompt="api: the bundler hangs on symlinks in vendor")
