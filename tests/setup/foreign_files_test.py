"""Files of the user's own that have the names of ours."""

import pytest

BACKLOG = "## TODO\n\n- [ ] Paint the shed\n"
THEIR_CONFIG = '{\n  // the database\n  "host": "db",\n\n\n\n  "port": 5432\n}\n'


def test_their_backlog_is_taken_over_only_with_a_yes(world):
    repo = world.repo()
    repo.write("context/backlog.md", BACKLOG)
    repo.write("context/notes/2024-05.md", "# Minutes\n")
    repo.write("tasks.jsonl", '{"text": "A fact"}\n')
    before = repo.files()
    for words in (("init",), ("import", "jsonl", "tasks.jsonl")):
        said = repo.tool(*words, code=1).stderr
        assert "context/backlog.md, context/notes/2024-05.md" in said and "--yes" in said
        assert repo.files() == before
    repo.tool("init", "--yes")
    assert repo.tasks() == ["Paint the shed"]


def test_other_files_in_the_folder_are_left_out_of_our_commits(world):
    repo = world.repo()
    for name in ("context/theme.tsx", "context/notes/ideas.md"):
        repo.write(name, "theirs\n")
    repo.tool("init")
    repo.tool("remember", "A fact")
    repo.tool("pack")
    assert repo.status() == "?? context/notes/ideas.md\n?? context/theme.tsx\n"


@pytest.mark.parametrize("text", [THEIR_CONFIG, '{"lang": "en", "port": 1}', "[1, 2]"])
def test_their_config_stops_init_even_with_a_yes(world, text):
    repo = world.repo()
    repo.write("context/config.json", text)
    before = repo.files()
    assert "git mv context/config.json" in repo.tool("init", "--yes", code=1).stderr
    assert repo.files() == before


def test_their_config_beside_memory_is_never_committed_blocked_or_edited(project):
    project.write("context/config.json", THEIR_CONFIG)
    project.tool("todo", "add", "Ship it")
    project.tool("pack")
    assert (project.status(), project.codes()) == ("?? context/config.json\n", [])
    project.commit_all()
    project.tool("config", "lang", "ru", code=1)
    project.edit("context/config.json", "5432", "5433")
    project.tool("repair", "--stage")
    assert project.status() == " M context/config.json\n"
    assert project.read("context/config.json") == THEIR_CONFIG.replace("5432", "5433")


def test_their_config_is_merged_by_git_alone(project):
    def commit_edit(old, new):
        project.edit("context/config.json", old, new)
        project.commit_all()

    project.write("context/config.json", THEIR_CONFIG.replace("  // the database\n", ""))
    project.commit_all()
    project.git("switch", "--quiet", "--create", "side")
    commit_edit("5432", "1111")
    project.git("switch", "--quiet", "main")
    commit_edit("5432", "2222")
    project.git("merge", "side", code=1)
    conflicted = project.read("context/config.json")
    assert "1111" in conflicted and "2222" in conflicted and "<<<<<<<" in conflicted
    project.tool("resume")
    project.tool("repair")
    assert project.read("context/config.json") == conflicted
    assert project.status() == "UU context/config.json\n"


def test_our_own_config_with_a_slip_is_still_ours(project):
    project.write("context/config.json", '{"lang": "ru",}')
    assert "context/config.json" in project.commit_all(code=1).stderr


@pytest.mark.parametrize("path", ["Context/theme.tsx", "context/Backlog.md", "Handoff.md"])
def test_a_name_that_differs_only_in_case_stops_init_where_case_is_ignored(world, path):
    repo = world.repo()
    repo.git("config", "core.ignorecase", "true")
    repo.write(path, "theirs\n")
    before = repo.files()
    assert "differs only in case" in repo.tool("init", "--yes", code=1).stderr
    assert repo.files() == before


@pytest.mark.parametrize("words", ["uninstall --purge", "repair --reinit", "repair --from-history"])
def test_their_config_outlasts_our_memory(project, words):
    project.write("context/config.json", THEIR_CONFIG)
    project.commit_all()
    project.tool("todo", "add", "Ship it")
    project.tool(*words.split(), "--yes")
    assert project.read("context/config.json") == THEIR_CONFIG
    assert project.git("show", "HEAD:context/config.json").stdout == THEIR_CONFIG
