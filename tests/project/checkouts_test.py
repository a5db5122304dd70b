"""Clones that are not the whole of one repository with memory at its top."""

import pytest

from tests.world import Clone


@pytest.fixture
def published(world, project):
    project.tool("todo", "add", "Ship it")
    project.tool("remember", "Invoices go out on Fridays")
    project.write("src/main.py", "\n")
    project.tool("file", "add", "src/main.py", "--role", "the entry point")
    project.commit_all()
    world.publish(project)
    return project


@pytest.mark.parametrize("patterns", [["docs"], ["--no-cone", "/docs/"]])
def test_a_sparse_checkout_resumes_from_head_and_says_how_to_write(world, published, patterns):
    clone = world.clone("sparse")
    clone.git("sparse-checkout", "set", *patterns)
    before = clone.files()
    assert (clone.tasks(), clone.codes()) == (["Ship it"], ["sparse-checkout"])
    assert "Fridays" in clone.tool("recall", "invoices").stdout
    clone.tool("pack", "--topic", "Billing", code=1)
    fix = clone.tool("todo", "add", "Bill it", code=1).stderr.partition("fix: ")[2]
    assert clone.files() == before
    clone.run(*fix.split())
    clone.tool("todo", "add", "Bill it")
    clone.tool("pack")
    assert (clone.tasks(), clone.status(), clone.codes()) == (["Ship it", "Bill it"], "", [])


def test_a_folder_with_a_bare_git_names_its_work_trees(world, published):
    top = world.plain("top")
    top.git("clone", "--quiet", "--bare", "../origin.git", ".git")
    top.git("worktree", "add", "--quiet", "main")
    for words in (
        ["resume"],
        ["init"],
        ["repair", "--reinit", "--yes"],
        ["repair", "--from-history", "--yes"],
    ):
        said = top.tool(*words, code=1).stderr
        assert (top.path / "main").as_posix() in said and "--reinit" not in said
    assert sorted(path.name for path in top.path.iterdir()) == [".git", "main"]
    assert Clone(world, top.path / "main").tasks() == ["Ship it"]


def test_a_clone_without_trees_is_not_told_that_memory_was_never_committed(world, published):
    for number in range(2):
        published.write("app.py", f"print({number})\n")
        published.commit_all()
    published.git("push", "--quiet")
    origin = Clone(world, world.folder / "origin.git")
    origin.git("config", "uploadpack.allowFilter", "true")
    clone = world.clone("treeless", "--no-local", "--filter=tree:0")
    assert (clone.tasks(), clone.codes()) == (["Ship it"], [])
    clone.tool("todo", "add", "Bill it")
    clone.tool("pack")
    assert clone.status() == ""


def test_pack_commits_memory_that_is_tracked_in_a_subfolder(world):
    repo, made = world.repo(), world.plain("a")
    made.tool("init")
    (repo.path / "svc").mkdir()
    service = Clone(world, made.path.rename(repo.path / "svc/a"))
    service.tool("todo", "add", "Ship it")
    assert "nothing was committed" in service.tool("pack").stderr
    repo.commit_all()
    service.tool("todo", "add", "Bill it")
    service.tool("remember", "A fact")
    repo.write("app.py", "print('staged')\n")
    repo.git("add", "app.py")
    assert "Committed" in service.tool("pack").stdout
    assert repo.status() == "M  app.py\n"
    assert "Nothing has changed" in service.tool("pack").stdout


@pytest.mark.parametrize("patterns", [["docs"], ["--no-cone", "/docs/"]])
def test_a_file_that_a_sparse_checkout_leaves_out_is_not_started_afresh(world, patterns):
    repo = world.repo()
    repo.write("AGENTS.md", "Our own rules\n")
    repo.write(".claude/settings.json", '{"model": "opus"}\n')
    repo.commit_all()
    repo.git("sparse-checkout", "set", *patterns)
    assert "Committed" in repo.tool("init").stdout
    assert repo.git("show", "HEAD:AGENTS.md").stdout.startswith("Our own rules\n")
    assert "leaves .claude/settings.json out" in repo.tool("agents", "add", "claude", code=1).stderr
    assert repo.status() == ""
