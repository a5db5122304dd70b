"""Hooks that are set in git's config, which git runs from 2.54 on."""

import pytest

COMMAND = "git alltoone hook pre-commit"


@pytest.mark.parametrize("command", [COMMAND, "sh tools/check"])
def test_ours_are_called_off_exactly_when_git_does_not_run_them(project, command):
    project.write("tools/check", f"{COMMAND}\n")
    project.git("config", "core.hooksPath", "elsewhere")
    project.git("config", "hook.memory.command", command)
    project.git("config", "hook.memory.event", "pre-commit")
    runs = project.git("hook", "run", "pre-commit", code=None).returncode == 0
    assert project.codes() == ([] if runs else ["hooks-missing"])
    project.git("config", "hook.memory.enabled", "false")
    assert project.codes() == ["hooks-missing"]
