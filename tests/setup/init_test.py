import pytest

from tests.world import SOURCE


def test_init_takes_goal_and_key_files_and_commits_only_its_own(world):
    repo = world.repo()
    repo.write("pyproject.toml", '[project]\nname = "app"\n')
    repo.write("AGENTS.md", "# Rules\nBe brief.")
    repo.write("context/own.txt", "the project's own\n")
    repo.commit_all()
    repo.write("app.py", "print('staged')\n")
    repo.git("add", "app.py")
    repo.tool("init")
    overview = repo.json("resume")
    assert overview["goal"] == "A small service that sends invoices."
    assert [file["path"] for file in overview["files"]] == ["README.md", "pyproject.toml"]
    assert (overview["version"], overview["decisions"], overview["health"]["findings"]) == (1, [], [])
    assert repo.git("log", "-1", "--format=%s").stdout == "ctx: v1\n"
    assert repo.status() == "M  app.py\n"
    assert repo.read("AGENTS.md").startswith("# Rules\nBe brief.\n")


def test_the_block_for_agents_is_under_two_and_a_half_kilobytes(project):
    block = SOURCE / "git_alltoone/formats/documents/agents_block.md"
    assert block.read_text("utf-8") in project.read("AGENTS.md")
    assert len(project.read("AGENTS.md").encode()) < 2560


def test_init_in_a_clone_with_memory_changes_no_byte(world, project):
    project.tool("goal", "Ship")
    project.tool("pack")
    world.publish(project)
    fresh = world.clone("fresh", install=False)
    before, head = fresh.files(), fresh.head()
    fresh.tool("init", "--goal", "Another", "--lang", "zh")
    assert (fresh.files(), fresh.head(), fresh.codes()) == (before, head, [])


@pytest.mark.parametrize(("lang", "heading", "ask"), [("ru", "# Цель", "Продолж"), ("zh", "# 目标", "继续")])
def test_the_language_is_the_projects(world, lang, heading, ask):
    repo = world.project("app", "--lang", lang)
    assert heading in repo.read("handoff.md")
    assert ask in repo.tool("resume").stdout.splitlines()[-1]


def test_no_commit_leaves_the_commit_to_a_later_init(world):
    repo = world.repo()
    head = repo.head()
    repo.tool("init", "--no-commit")
    assert repo.head() == head and "uncommitted" in repo.codes()
    repo.tool("init")
    assert (repo.status(), repo.codes()) == ("", [])


def test_a_repository_with_no_commit_yet(world):
    repo = world.plain()
    repo.git("init")
    repo.tool("init", "--goal", "Start")
    assert (repo.status(), repo.codes()) == ("", [])


@pytest.mark.parametrize("name", ["handoff.md", "HANDOFF.md", "context/state.json"])
def test_a_file_that_is_not_ours_is_never_overwritten(world, name):
    repo = world.repo()
    repo.write(name, "{}\n")
    before = repo.files()
    assert name in repo.tool("init", code=1).stderr
    assert repo.files() == before


@pytest.mark.parametrize(
    "verb",
    ["resume", "check", "pack", "repair", "install", "todo add x", "scratch x", "config lang ru", "sync"],
)
def test_no_memory_no_action(world, verb):
    repo = world.repo()
    before = sorted(repo.path.rglob("*"))
    assert "git alltoone init" in repo.tool(*verb.split(), code=1).stderr
    assert sorted(repo.path.rglob("*")) == before


def test_a_plain_folder_works_and_may_get_git_later(world):
    folder = world.plain("папка с пробелом")
    folder.tool("init", "--goal", "Работать без git")
    folder.tool("todo", "add", "Первая")
    folder.tool("todo", "add", "Вторая")
    folder.edit("handoff.md", "- [ ] Первая\n", "")
    folder.tool("pack")
    assert (folder.tasks(), folder.codes()) == (["Вторая"], [])
    assert "git init" in folder.tool("sync", code=1).stderr
    folder.git("init")
    folder.tool("init")
    assert (folder.status(), folder.codes()) == ("", [])


def test_crlf_and_a_byte_order_mark(world, project):
    world.publish(project)
    windows = world.clone("windows", "--config", "core.autocrlf=true")
    assert "\r\n" in windows.read("handoff.md")
    windows.write("context/state.json", "\ufeff" + windows.read("context/state.json"))
    assert windows.json("check")["ok"]
    windows.tool("todo", "add", "Ship")
    windows.tool("pack")
    changed = [
        int(line.split()[1]) for line in windows.git("show", "--numstat", "--format=").stdout.splitlines()
    ]
    assert max(changed) <= 4
    assert (windows.codes(), windows.status()) == ([], "")
    assert "\r" not in windows.read(".git/hooks/pre-commit")
    project.tool("todo", "add", "Theirs")
    project.tool("sync")
    windows.tool("sync")
    assert windows.tasks() == ["Ship", "Theirs"]
    assert "\n" not in windows.read("handoff.md").replace("\r\n", "")
