"""Nothing in a cloned repository makes us read or write outside it, run a command, or steer the terminal."""

import json
import shutil

import pytest

from git_alltoone.model import names
from tests.world import PROGRAM

PRIVATE = "- what only the neighbour knows\n"
VERBS = [
    "resume",
    "check",
    "todo add Ship",
    "lesson Slow",
    "remember Fact",
    "recall neighbour",
    "pack",
    "repair",
]
VERBS += ["export --files", "init", "scratch Note", "optimize", "config lang ru"]


@pytest.fixture
def outside(world):
    folder = world.plain("outside")
    folder.write("file.md", PRIVATE)
    return folder


def try_every_verb(clone, outside):
    before = outside.files()
    said = "".join(clone.tool(*verb.split(), code=None).output for verb in VERBS)
    assert outside.files() == before
    assert "only the neighbour" not in said
    return said


@pytest.mark.parametrize(
    "name", [names.HANDOFF, names.ARCHIVE, names.CONFIG, "AGENTS.md", "context", ".agnes"]
)
def test_a_link_in_place_of_one_of_our_files(project, outside, name):
    place, is_folder = project.path / name, "." not in name[1:]
    if name == "context":
        shutil.move(place, outside.path / name)
        (outside.path / "context/lessons.md").write_text(PRIVATE)
    elif not is_folder:
        place.unlink(missing_ok=True)
    place.symlink_to(outside.path / (name if name == "context" else "." if is_folder else "file.md"))
    assert "link" in try_every_verb(project, outside)


def test_key_files_that_leave_the_project(project, outside):
    (project.path / "linked.md").symlink_to(outside.path / "file.md")
    paths = ["../outside/file.md", str(outside.path / "file.md"), "linked.md"]
    project.tool("file", "add", paths[0], "--role", "theirs", code=1)
    project.edit(
        "handoff.md", "- `README.md`", "".join(f"- `{path}` — x\n" for path in paths) + "- `README.md`"
    )
    assert "is not in the project" in try_every_verb(project, outside)


def test_hostile_values_in_a_cloned_config(project, outside):
    hostile = {
        "db": str(outside.path / "file.md"),
        "lang": "../../outside/file",
        "autoinstall": False,
        "auto_ingest": True,
        "half_life_days": 0,
        "limits": {"tasks": -1, "decisions": 0, "handoff_bytes": 1e308, "files": "$(touch ../outside/ran)"},
    }
    project.write(names.CONFIG, json.dumps(hostile))
    assert "bad-setting" in project.codes()
    settings = project.json("config")
    assert (settings["db"], settings["lang"], settings["auto_ingest"]) == ("", "auto", False)
    try_every_verb(project, outside)
    assert project.tasks() == ["Ship"]


def test_terminal_escapes_and_shell_text_stay_text(project, outside):
    text = "red \x1b[31m \x1b]0;title\x07 \x9b2J \u202e $(touch ../outside/ran) `touch ../outside/ran`"
    project.tool("todo", "add", text)
    project.tool("decide", text, "--why", text)
    project.tool("remember", text)
    project.tool("pack", "--note", text, "--chat", text)
    assert project.tasks() == [text]
    verbs = [
        "resume",
        "resume --json",
        "resume --opening",
        "todo list",
        "log",
        "why red",
        "recall red",
        "story",
    ]
    for verb in (*verbs, "export", "diff HEAD~ HEAD", "todo done red"):
        shown = project.tool(*verb.split()).output
        assert "red" in shown and not set(shown) & set("\x1b\x07\x9b\u202e"), verb
    assert list(outside.files()) == ["file.md"]


def test_the_users_own_files_shadow_none_of_our_modules(project):
    for name in ("json.py", "git_alltoone/__init__.py", "sitecustomize.py"):
        project.write(name, "raise SystemExit('shadowed')\n")
    project.tool("todo", "add", "Ship")
    assert project.commit_all().stderr == ""


def test_a_program_and_a_project_in_awkward_paths(world):
    program = world.plain("мои 'программы' 100%").path / "git-alltoone"
    shutil.copy(PROGRAM, program)
    repo = world.repo("мой проект $HOME")
    repo.write("папка/файл с пробелом.py", "")
    repo.commit_all()
    repo.run(program, "init")
    repo.tool("file", "add", "файл с пробелом.py", "--role", "главный", cwd="папка")
    repo.git("branch", "other")
    repo.commit_all()
    repo.git("switch", "other")
    repo.tool("todo", "add", "Ship")
    repo.commit_all()
    assert "memory is now" in repo.git("merge", "main").stderr
    assert "программы" in repo.git("config", "merge.alltoone.driver").stdout
    assert (repo.json("resume")["files"][1]["path"], repo.codes()) == ("папка/файл с пробелом.py", [])
