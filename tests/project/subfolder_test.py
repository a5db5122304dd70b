"""Memory that sits below the top of its repository."""

import pytest

from tests.world import Clone

FOLDER = "services/the api"
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def inside(clone):
    return Clone(clone.world, clone.path / FOLDER)


@pytest.fixture
def top(world):
    clone, folder = world.repo(), world.plain()
    folder.write("app.py", "def start_server():\n    pass\n")
    folder.tool("init")
    folder.tool("remember", "The boss is grumpy", "--scope", "private")
    (clone.path / "services").mkdir()
    folder.path.rename(clone.path / FOLDER)
    clone.write("other.py", "")
    clone.commit_all()
    clone.tool("install")
    return clone


def test_the_hooks_stop_a_token_and_what_breaks_a_guard(top):
    api = inside(top)
    api.tool("decide", "No prints", "--why", "We log", "--forbid", r"print\(")
    api.tool("pack")
    top.write("other.py", "print(1)\n")
    top.commit_all()
    api.write("app.py", "print(1)\n")
    assert "We log" in top.commit_all(code=1).stderr
    top.git("reset", "--quiet", "--hard")
    api.append("context/conventions.md", f"- Log in with {TOKEN}\n")
    assert f"{FOLDER}/: context/conventions.md" in top.commit_all(code=1).stderr
    top.commit_all("Leak", "--no-verify")
    top.git("init", "--quiet", "--bare", "../hub.git")
    assert "secret" in top.git("push", "../hub.git", "HEAD", code=1).stderr


def test_a_commit_gets_its_version_and_samples_are_left_alone(top):
    api = inside(top)
    api.append("handoff.md", "\n## Style\n\nUse tabs.\n")
    top.commit_all()
    assert top.status() == "" and api.json("resume")["version"] == 2
    top.write(".gitattributes", "services/** -alltoone\n")
    api.write("context/state.json", "{")
    top.commit_all()


@pytest.mark.parametrize("workflow", ["direct", "pull-requests"])
def test_a_pull_merges_it_by_item(world, top, workflow):
    api = inside(top)
    api.tool("config", "workflow", workflow)
    api.tool("todo", "add", "Dig")
    api.tool("pack")
    world.publish(top)
    other = inside(world.clone("other"))
    other.tool("todo", "done", "Dig")
    other.tool("todo", "add", "Sow")
    other.tool("sync")
    api.tool("todo", "add", "Weed")
    api.tool("sync")
    assert sorted(api.tasks()) == ["Sow", "Weed"] and api.codes() == [] and top.status() == ""
    assert "Sow" in api.tool("log").stdout
    if workflow == "pull-requests":
        api.tool("gather")
        assert "Weed" in api.read("handoff.md") and api.codes() == [] and top.status() == ""


def test_it_reads_the_code_of_its_folder(top):
    api = inside(top)
    api.tool("todo", "add", "Speed up `start_server` in app.py")
    api.tool("pack", "--note", "Planned")
    api.git("mv", "app.py", "main.py")
    top.commit_all("Rename the app")
    api.write("draft.py", "")
    top.write("elsewhere.py", "")
    overview = api.json("resume")
    assert (overview["work"]["dirty"], overview["work"]["commits"]) == (["draft.py"], ["Rename the app"])
    assert "main.py" in overview["stale"][0]["why"]
    top.git("clean", "-xfd")
    assert "grumpy" in api.tool("recall", "boss").stdout


def test_the_hooks_are_removed_for_every_memory_and_outlast_a_purge_of_one(top):
    top.tool("init")
    top.tool("uninstall")
    inside(top).tool("todo", "add", "Dig")
    assert not (top.path / ".git/hooks/pre-commit").exists()
    top.tool("install")
    inside(top).tool("uninstall", "--purge", "--yes")
    assert top.status() == "" and (top.path / ".git/hooks/pre-commit").exists()


def test_a_local_memory_names_what_it_hides(top):
    assert f"{FOLDER} is not read" in top.tool("init", "--local").stderr


def test_init_in_a_subfolder_uses_the_top(world):
    clone = world.repo()
    clone.write("web/app.py", "")
    assert "from its top" in clone.tool("init", cwd="web").stdout and (clone.path / "handoff.md").exists()
