"""A small fault costs no more than itself, and its fix leads somewhere."""

import pytest


def test_a_renamed_key_file_blocks_nothing(project):
    project.write("new.py", "")
    project.tool("file", "add", "new.py", "--role", "helper")
    (project.path / "new.py").rename(project.path / "newer.py")
    assert "optimize follows it" in project.tool("pack", "--note", "Stopped here").stderr
    assert "Stopped here" in project.git("show").stdout


@pytest.mark.parametrize("name", ["lessons", "backlog", "archive"])
def test_an_unreadable_cold_file_is_named_and_the_rest_is_briefed(either, name):
    either.tool("todo", "add", "Send receipts")
    path = f"context/{name}.md"
    for data in (either.read(path).encode() + b"- The caf\xe9 menu\n", "# Title\n".encode("utf-16")):
        either.write(path, data)
        said = either.tool("resume").stdout
        assert "Send receipts" in said and f"{path}: line" in said
        either.tool("pack", code=1)
        assert (either.path / path).read_bytes() == data


def test_repair_mends_a_tick_that_was_committed_without_hooks(team):
    team.tool("todo", "add", "Buy shelves")
    team.tool("gather")
    team.tool("todo", "add", "Print labels")
    team.edit("handoff.md", "[ ] Buy", "[x] Buy")
    team.commit_all("Tick", "--no-verify")
    team.tool("repair")
    team.tool("pack")
    assert (team.tasks(), team.codes()) == (["Print labels"], [])


def test_repair_does_not_advise_itself(project):
    project.tool("todo", "add", "A long task. " * 150, "--first")
    said = project.tool("repair").stderr
    assert "over its limit" in said and "alltoone repair" not in said


def test_a_committed_details_file_of_the_project_s_own_blocks_no_write(project):
    project.write("context/details.md", "Details of the deployment\n")
    project.commit_all()
    project.tool("todo", "add", "Ship it")
    project.tool("pack")
    assert project.read("context/details.md") == "Details of the deployment\n"


def test_pack_on_a_detached_head_names_its_commit(project):
    project.git("switch", "--detach")
    done = project.tool("pack", "--note", "Stopped here")
    assert done.stdout == "Committed ctx: v2\n" and "on no branch" in done.stderr
