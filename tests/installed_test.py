"""The installed program under real hooks, and the stand-in that the other tests start in its place."""

import pytest

from tests.world import PROGRAM, TOKEN, World


@pytest.mark.parametrize("workflow", [(), ("--pull-requests",)])
def test_git_starts_the_installed_program_for_hooks_and_merges(tmp_path, workflow):
    world = World(tmp_path, PROGRAM)
    mine = world.project("app", *workflow)
    world.publish(mine)
    theirs = world.clone("other")
    assert PROGRAM.as_posix() in theirs.read(".git/hooks/pre-commit")
    assert PROGRAM.as_posix() in theirs.git("config", "merge.alltoone.driver").stdout
    for clone, task in ((theirs, "Send invoices"), (mine, "Print receipts")):
        clone.git("alltoone", "todo", "add", task)
        clone.commit_all()
        clone.git("pull", "--no-rebase", "--no-edit")
        clone.git("push")
    assert {"Send invoices", "Print receipts"} <= set(mine.tasks())
    mine.append("handoff.md", f"\nThe key is {TOKEN}\n")
    assert "secret" in mine.commit_all(code=1).stderr


@pytest.mark.parametrize(
    "args", [("todo", "add", ""), ("no such verb",), ("-C", "папка", "resume"), ("todo", "list", "--json")]
)
def test_the_stand_in_answers_as_the_installed_program_does(project, args):
    quick, real = (project.run(program, *args, code=None) for program in (project.world.program, PROGRAM))
    assert (quick.returncode, quick.stdout, quick.stderr) == (real.returncode, real.stdout, real.stderr)
