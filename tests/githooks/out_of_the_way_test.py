"""Git work that is none of our business goes through."""

import pytest

from tests.merge.operations_test import record


@pytest.fixture
def before_init(project):
    project.git("switch", "--create", "old", "HEAD~")
    return project


def test_a_branch_from_before_init_keeps_its_own_files_of_our_names(before_init):
    repo = before_init
    assert "main has memory" in repo.tool("resume", code=1).stderr
    repo.write("handoff.md", "# Ours\n")
    repo.write("context/config.json", '{"port": 1}\n')
    repo.commit_all()
    for branch, port in (("two", 2), ("three", 3)):
        repo.git("switch", "--create", branch, "old")
        repo.write("context/config.json", f'{{"port": {port}}}\n')
        repo.commit_all()
    repo.git("init", "--bare", "../origin.git")
    repo.git("push", "../origin.git", "three")
    assert "CONFLICT" in repo.git("merge", "two", code=1).stdout


def test_a_side_that_was_dropped_on_purpose(pair):
    one, other = pair
    one.git("switch", "--create", "experiment")
    record(one, ("decide", "Rewrite it all", "--why", "fun"))
    one.git("switch", "main")
    one.git("merge", "--strategy=ours", "--no-ff", "experiment")
    assert "repair --keep-merge" in one.git("push", code=1).stderr
    one.write("app.py", "print('staged')\n")
    one.git("add", "app.py")
    one.tool("repair", "--keep-merge")
    one.git("push")
    other.git("pull")
    assert (other.json("resume")["decisions"], other.codes(), one.status()) == ([], [], "M  app.py\n")


def test_a_write_in_the_middle_of_a_rebase_names_the_way_on(project):
    project.git("branch", "other")
    for branch in ("main", "other"):
        project.git("switch", branch)
        project.write("app.py", f"print('{branch}')\n")
        project.commit_all()
    project.git("rebase", "main", code=1)
    project.git("checkout", "--theirs", "app.py")
    project.git("add", "app.py")
    assert "repair --stage" in project.tool("decide", "Keep theirs", "--why", "newer").stderr
    assert "repair --stage" in project.tool("resume").stdout
    project.tool("repair", "--stage")
    project.git("rebase", "--continue")
    assert project.codes() == []


def test_repair_leaves_a_rewording_step_to_the_user(project):
    project.git("branch", "other")
    for branch in ("main", "other"):
        project.git("switch", branch)
        record(project, ("todo", "add", f"Task of {branch}"))
    project.tool("uninstall")
    project.git("rebase", "-i", "main", env={"GIT_SEQUENCE_EDITOR": "sed -i.old s/^pick/reword/"}, code=1)
    assert "git rebase --continue" in project.tool("repair").stdout
    project.git("rebase", "--continue")
    assert len(project.tasks()) == 2


def test_a_commit_of_the_scratch_folder_without_memory_is_pushed(pair):
    pair[0].write(".agnes/skill.md", "A skill\n")
    pair[0].git("add", "--force", ".agnes")
    pair[0].git("commit", "--message", "Skill")
    pair[0].git("push")
    assert "scratch-tracked" in pair[0].codes()


def test_the_scratch_note_stays_out_of_git_without_our_block(project):
    project.git("rm", ".gitignore")
    project.commit_all()
    project.tool("scratch", "mine")
    assert project.status() == ""
    project.tool("uninstall", "--purge", "--yes")
    assert not (project.path / ".agnes").exists()


def test_a_linked_hook_that_goes_by_its_name_still_blocks(world):
    repo = world.repo()
    repo.script("tools/hook", '#!/bin/sh\n[ "$(basename "$0")" != pre-commit ]\n')
    repo.commit_all()
    (repo.path / ".git/hooks/pre-commit").symlink_to("../../tools/hook")
    repo.tool("init")
    repo.git("commit", "--allow-empty", "--message", "Work", code=1)
    repo.tool("uninstall")
    repo.git("commit", "--allow-empty", "--message", "Work", code=1)
    assert not list(repo.path.glob(".git/**/*before-alltoone"))


def test_a_hooks_folder_that_links_into_the_project_is_not_written_to(world):
    repo = world.repo()
    repo.script("hooks/pre-commit", "#!/bin/sh\n")
    repo.commit_all()
    (repo.path / ".git/hooks").rename(repo.path / ".git/hooks.old")
    (repo.path / ".git/hooks").symlink_to("../hooks")
    assert "our hooks are off" in repo.tool("init").stderr
    assert repo.status() == ""
