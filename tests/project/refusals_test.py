"""A refusal changes nothing."""

import pytest

from tests.world import TOKEN


def stop_in_a_merge(project):
    project.git("switch", "--quiet", "--create", "side")
    project.write("side.py", "\n")
    project.commit_all()
    project.git("switch", "--quiet", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")


def ignore_memory(project):
    project.git("rm", "--quiet", "--cached", "handoff.md")
    project.write(".git/info/exclude", "handoff.md\n")


def type_a_secret(project):
    project.append("context/conventions.md", f"- Use {TOKEN}\n")


def pause(project):
    project.tool("pause")


@pytest.mark.parametrize("cause", [stop_in_a_merge, ignore_memory, type_a_secret, pause])
def test_a_refused_pack_writes_nothing(project, cause):
    cause(project)
    before = project.files(), project.status(), project.head()
    project.tool("pack", "--topic", "Billing", "--note", "Stopped at the retries", code=1)
    project.tool("pack", "--topic", "Billing", "--scope", "private", code=1)
    assert (project.files(), project.status(), project.head()) == before
    assert not list((project.path / ".git/alltoone").rglob("????-??.md"))
