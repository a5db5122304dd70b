"""The global memory: its guides, its lessons, and carrying it between machines."""

import pytest

from tests.recall.asking import MONTH, found, global_memory, texts
from tests.world import TOKEN, Clone


class Machine(Clone):
    """A folder with no project, whose global memory is its own."""

    def __init__(self, world, name):
        super().__init__(world, world.plain(name).path)
        self.memory = Clone(world, world.folder / f"{name} память")

    def run(self, *command, env=None, **options):
        return super().run(*command, env={"ALLTOONE_HOME": str(self.memory.path)}, **options)


@pytest.fixture
def origin(world):
    Clone(world, world.folder).git("init", "--bare", "global.git")
    return world.folder / "global.git"


def test_reading_creates_no_global_memory_and_nothing_in_a_strange_folder(world, project):
    folder = world.plain()
    for clone in (project, folder):
        assert texts(clone, "walrus") == []
    folder.tool("remember", "walrus", code=1)
    assert not global_memory(world).path.exists()
    folder.tool("remember", "walrus", "--global")
    assert [hit["level"] for hit in found(folder, "walrus") + found(project, "walrus")] == ["global"] * 2
    assert folder.files() == {}


def test_setting_up_again_keeps_an_edited_guide_and_a_deleted_one(world, project):
    home = global_memory(world)
    home.write("guides/development.md", "- Mine\n")
    project.tool("install", "--global")
    assert len(list((home.path / "guides").iterdir())) == 6
    assert found(project, "forced push")[0]["source"] == "global:guides/repository.md"
    assert texts(project, "push notifications") == []
    (home.path / "guides/language.md").unlink()
    project.tool("install", "--global")
    assert home.read("guides/development.md") == "- Mine\n"
    assert not (home.path / "guides/language.md").exists()


def test_resume_adds_global_conventions_and_the_lessons_for_the_next_step(project):
    project.tool("remember", "Answer briefly", "--kind", "convention", "--global")
    project.tool("lesson", "Migrations lock the table", "--fix", "use batches", "--topic", "db", "--global")
    project.tool("lesson", "Fonts flicker", "--global")
    project.tool("todo", "add", "Write the orders migration")
    said = project.tool("resume").stdout
    assert "\n- Answer briefly\n" in said and "Migrations lock the table → use batches" in said
    assert "Fonts" not in said


def test_resume_keeps_its_cap_and_survives_a_broken_global_file(world, project):
    home = global_memory(world)
    home.write("context/conventions.md", "".join(f"- rule {n} {'очень ' * 99}\n" for n in range(99)))
    home.write("context/lessons.md", "- lesson\n".encode("utf-16"))
    said = project.tool("resume").stdout
    assert len(said.encode()) <= 9000
    assert "rule 0" in said and "global memory: context/lessons.md" in said


def test_a_second_project_that_meets_a_lesson_is_told_to_promote_it(world, pair):
    for clone in pair:
        assert "promote" not in clone.tool("lesson", "Docker cache breaks the builds").output
    shop = world.project("shop")
    assert "promote" not in shop.tool("lesson", "Fonts flicker").output
    hint = shop.tool("lesson", "docker cache breaks a build", "--fix", "prune it").stderr
    shop.tool("promote", hint.split("git alltoone promote ")[1].strip())
    assert "docker cache breaks a build → prune it" in texts(pair[0], "docker")
    assert "global already" in shop.tool("promote", "docker").stdout
    assert len(texts(shop, "docker")) == 1


def test_a_global_lesson_gains_a_second_fix_under_its_topic(world, project):
    for fix in ("prune", "rebuild", "prune"):
        project.tool("lesson", "Stale layer", "--fix", fix, "--topic", "Docker", "--global")
    assert texts(project, "stale layer") == ["Stale layer → prune; rebuild #Docker"]
    assert "[Docker](#docker)" in global_memory(world).read("context/lessons.md")
    project.tool("forget", "stale layer", "--yes")
    assert texts(project, "stale layer") == []


@pytest.mark.parametrize("start", ["clone", "set up apart", "unrelated"])
def test_sync_carries_everything_between_two_machines(world, origin, start):
    one, other = machines = Machine(world, "one"), Machine(world, "other")
    if start == "clone":
        other.git("clone", origin, other.memory.path)
    elif start == "unrelated":
        other.git("init", "--initial-branch=trunk", other.memory.path)
        other.memory.git("commit", "--allow-empty", "--message", "Mine")
    for machine in machines:
        name = machine.path.name
        machine.tool("lesson", f"walrus lesson of {name}", "--topic", name, "--global")
        machine.tool("remember", f"walrus note of {name}", "--global")
        machine.tool("remember", f"walrus rule of {name}", "--kind", "convention", "--global")
        guide = "guides/language.md"
        machine.memory.write(guide, machine.memory.read(guide) + f"- walrus guide of {name}\n")
        machine.memory.git("remote", "add", "origin", origin, code=None)
    one.tool("remember", "walrus diagnosis", "--scope", "private", "--global")
    for machine in (one, other, one):
        machine.tool("sync", "--global")
    assert one.memory.files() == other.memory.files()
    assert len(texts(other, "walrus")) == 8
    assert one.memory.status() == ""


def test_sync_says_how_to_add_a_remote_and_pushes_no_leak(world, origin):
    machine = Machine(world, "one")
    machine.tool("remember", "walrus", "--global")
    assert "git remote add origin" in machine.tool("sync", "--global", code=1).stderr
    machine.memory.git("remote", "add", "origin", origin)
    machine.memory.write(MONTH, "- [private] diagnosis\n")
    assert "is a private note" in machine.tool("sync", "--global", code=1).stderr
    machine.memory.write(MONTH, f"- {TOKEN}\n")
    machine.memory.commit_all()
    machine.memory.write(MONTH, "- mended\n")
    assert "nothing was pushed" in machine.tool("sync", "--global", code=1).stderr
    assert machine.git("ls-remote", origin).stdout == ""
