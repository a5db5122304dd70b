"""Our hooks beside the user's own."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.world import BIN, SOURCE

BY_NAME = {
    "sh": '#!/bin/sh\nbasename "$0" >> .git/runs\nexit 1\n',
    "bash": '#!/usr/bin/env bash\nbasename "$(realpath "${BASH_SOURCE[0]}")" >> .git/runs\nexit 1\n',
    "python": f"#!{sys.executable}\nimport os, sys\n"
    "print(os.path.basename(sys.argv[0]), file=open('.git/runs', 'a'))\nsys.exit(1)\n",
}


def hooks_of(repo):
    found = (repo.path / ".git").glob("hooks*/*")
    return {path: (path.read_bytes(), path.stat().st_mode) for path in found}


def add_documented_lines(repo, folder):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (SOURCE / "docs/hooks.md").read_text(encoding="utf-8"))
    for name, lines in zip(("pre-commit", "pre-push"), blocks, strict=True):
        repo.script(f"{folder}/{name}", f"#!/bin/sh -e\n{lines}")


def assert_we_guard(repo):
    repo.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Lone\n")
    assert "disagree" in repo.commit_all(code=1).stderr


@pytest.mark.parametrize("language", BY_NAME)
def test_the_users_hook_runs_once_under_its_name_still_blocks_and_is_put_back(world, language):
    repo = world.repo()
    repo.script(".git/hooks/pre-commit", BY_NAME[language])
    before = hooks_of(repo)
    for verb in ("init", "install", "init"):
        repo.tool(verb)
    repo.write(".git/runs", "")
    repo.git("commit", "--allow-empty", "--message", "Work", code=1)
    assert repo.read(".git/runs").split() == ["pre-commit"]
    repo.tool("uninstall")
    assert hooks_of(repo) == before


def test_the_users_hook_reads_and_writes_files_beside_itself(project):
    project.script(".git/hooks/pre-commit.d/guard", "#!/bin/sh\necho guarded >&2\n")
    project.script(".git/hooks/pre-commit", '#!/bin/sh\n"$0.d/guard"\necho ran >> "${0%/*}/log"\n')
    project.tool("install")
    for _ in range(2):
        assert project.git("commit", "--allow-empty", "--message", "Work").stderr == "guarded\n"
    assert project.read(".git/hooks/log") == "ran\nran\n"


def test_a_hook_of_the_first_release_is_upgraded_by_any_verb(project):
    project.tool("uninstall")
    project.script(".git/hooks/pre-commit", BY_NAME["python"])
    before = hooks_of(project)
    project.tool("install")
    shim = (Path(__file__).parent / "first_release_shim.sh").read_text().replace("@HOOK@", "pre-commit")
    shim = shim.replace("@PROGRAM@", f"'{BIN.as_posix()}/git-alltoone'").replace("@PATHS@", "'handoff.md'")
    shim = shim.replace("@STAGED@", "*handoff.md*")
    project.script(".git/hooks/pre-commit", f"#!/bin/sh\n\n# alltoone:begin\n{shim}# alltoone:end\n")
    assert "installed the hooks" in project.tool("resume").stderr
    # On Windows, the pre-commit framework can start this first line, and not the old one.
    assert project.read(".git/hooks/pre-commit").startswith("#!/usr/bin/env sh\n")
    project.git("commit", "--allow-empty", "--message", "Work", code=1)
    assert project.read(".git/runs").split() == ["pre-commit"]
    project.tool("uninstall")
    assert hooks_of(project) == before


def test_a_hook_that_formats_and_stages_leaves_a_clean_tree_and_the_users_staged_work(project):
    formatter = "#!/bin/sh\necho >> handoff.md\necho more >> README.md\ngit add handoff.md README.md\n"
    project.script(".git/hooks/pre-commit", formatter)
    project.write("app.py", "print('staged')\n")
    project.git("add", "app.py")
    for task in ("First", "Second"):
        project.tool("todo", "add", task)
        project.tool("pack")
        assert project.status() == "M  app.py\n"


def test_the_documented_lines_guard_keep_gits_input_and_spare_a_teammate_without_us(world, project):
    world.publish(project)
    add_documented_lines(project, ".husky")
    project.append(".husky/pre-push", "cat > .git/updates\n")
    project.git("config", "core.hooksPath", ".husky")
    assert_we_guard(project)
    folders = [f for f in world.env["PATH"].split(os.pathsep) if not shutil.which("git-alltoone", path=f)]
    without_us = {"PATH": os.pathsep.join(folders)}
    assert project.commit_all(env=without_us).output == ""
    assert "disagree" in project.git("push", code=1).stderr
    project.git("push", env=without_us)
    assert project.read(".git/updates").split()[:2] == ["refs/heads/main", project.head()]


def test_the_users_pre_push_still_gets_its_input(world):
    repo = world.repo()
    repo.script(".git/hooks/pre-push", "#!/bin/sh\ncat > .git/updates\n")
    repo.tool("init")
    world.publish(repo)
    assert repo.read(".git/updates").split()[:2] == ["refs/heads/main", repo.head()]


def test_lines_that_the_user_adds_to_our_hook_run_and_stay(project):
    project.script(".git/hooks/pre-commit", project.read(".git/hooks/pre-commit") + "echo mine >&2\n")
    project.tool("install")
    assert project.git("commit", "--allow-empty", "--message", "Work").stderr == "mine\n"


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_a_shared_hooks_folder_is_left_alone_and_we_give_the_line_to_add(world, scope):
    repo = world.repo()
    folder = ".husky" if scope == "--local" else str(world.home / "hooks")
    repo.script(f"{folder}/pre-commit", "#!/bin/sh\necho shared >&2\n")
    repo.git("config", scope, "core.hooksPath", folder)
    said = repo.tool("init").stderr
    assert "our hooks are off" in said
    assert repo.git("config", "core.hooksPath").stdout.strip() == folder
    assert [path.name for path in (repo.path / folder).iterdir()] == ["pre-commit"]
    line = said.partition("pre-commit hook: ")[2].splitlines()[0]
    repo.edit(f"{folder}/pre-commit", ">&2\n", f">&2\n{line}\n")
    assert repo.codes() == []
    repo.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Lone\n")
    blocked = repo.commit_all(code=1).stderr
    assert "shared" in blocked and "disagree" in blocked


def test_any_verb_installs_what_a_fresh_clone_lacks_and_says_so_once(world, project):
    world.publish(project)
    fresh = world.clone("fresh", install=False)
    assert fresh.tool("resume").stderr == "alltoone: installed the merge driver and the hooks in this clone\n"
    assert fresh.tool("resume").stderr == ""
    assert (fresh.codes(), fresh.status()) == ([], "")


def test_a_global_driver_serves_a_clone_that_ran_nothing(world, project):
    world.publish(project)
    project.tool("install", "--global")
    fresh = world.clone("fresh", install=False)
    assert "merge-driver" in fresh.git("config", "merge.alltoone.driver").stdout
