"""The installed program under real hooks, and the stand-in that the other tests start in its place."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.world import PROGRAM, SOURCE, TOKEN, World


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


def test_a_wheel_runs_from_its_bundle_and_without_it(project, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=SOURCE, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    code = (
        "from git_alltoone.cli import main; print(type(main.__loader__).__name__, main.__file__); main.main()"
    )
    source = site / "git_alltoone/cli/main.py"

    def add(task):
        return project.run(sys.executable, "-c", code, "todo", "add", task, env={"PYTHONPATH": str(site)})

    project.tool("config", "lang", "ru")
    assert add("One").stdout.startswith(f"Bundle {source}\nзадача")
    os.remove(site / f"git_alltoone/bundle.{sys.implementation.cache_tag}")
    assert add("Two").stdout.startswith(f"SourceFileLoader {source}\nзадача")
    assert project.tasks() == ["One", "Two"]
