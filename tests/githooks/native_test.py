"""The commit hook, under every way of making a commit."""

import json

import pytest

from tests.world import TOKEN

PAIR = ("handoff.md", "context/state.json")


def add_by_hand(clone, task):
    clone.edit("handoff.md", "# TODO\n", f"# TODO\n- [ ] {task}\n")
    state = json.loads(clone.read("context/state.json"))
    clone.write("context/state.json", json.dumps({**state, "todo": [task, *state["todo"]]}, indent=2))


def committed(clone, revision="HEAD"):
    """The state in that commit, after making sure that the handoff has its header."""
    state = json.loads(clone.git("show", f"{revision}:context/state.json").stdout)
    handoff = clone.git("show", f"{revision}:handoff.md").stdout
    assert f"version: {state['version']}\nupdated: {state['updated']}\n" in handoff
    return state


def names_in_commit(clone):
    return clone.git("show", "--name-only", "--format=").stdout.split()


@pytest.mark.parametrize("way", ["staged", "--all", "paths", "--include"])
def test_a_hand_edit_gets_the_next_version(project, way):
    add_by_hand(project, "Ship")
    if way == "staged":
        project.git("add", *PAIR)
    options = {"staged": (), "--all": ("--all",), "paths": PAIR, "--include": ("--include", *PAIR)}[way]
    project.git("commit", "--message", "Work", *options)
    assert committed(project)["version"] == 2
    assert project.status() == ""


def test_many_writes_make_one_version(project):
    for task in ("One", "Two", "Three"):
        project.tool("todo", "add", task)
    project.commit_all()
    assert committed(project)["version"] == 2


def test_unstaged_text_stays_out_of_the_commit(project):
    add_by_hand(project, "Staged")
    project.git("add", *PAIR)
    add_by_hand(project, "Unstaged")
    project.git("commit", "--message", "Work")
    assert committed(project)["todo"] == ["Staged"]
    assert project.tasks() == ["Unstaged", "Staged"]
    project.commit_all()
    assert committed(project)["version"] == 3


def test_an_amend_keeps_lockstep(project):
    add_by_hand(project, "One")
    project.commit_all()
    project.git("commit", "--amend", "--message", "Reworded")
    assert committed(project)["version"] == 2
    add_by_hand(project, "Two")
    project.commit_all("Both", "--amend")
    assert committed(project)["todo"] == ["Two", "One"]
    assert project.status() == ""


@pytest.mark.parametrize("options", [(), ("--all",), PAIR])
def test_an_aborted_commit_does_not_bump_twice(project, options):
    add_by_hand(project, "Ship")
    if not options:
        project.git("add", *PAIR)
    project.git("commit", "--message", "", *options, code=1)
    assert project.json("check")["ok"]
    project.git("commit", "--message", "Work", *options)
    assert committed(project)["version"] == 2
    assert project.status() == ""


def test_a_linked_work_tree_has_the_hooks_and_its_own_memory(project):
    project.git("worktree", "add", "../linked")
    linked = type(project)(project.world, project.path.parent / "linked")
    add_by_hand(linked, "There")
    linked.git("commit", "--message", "Work", *PAIR)
    assert (committed(linked)["version"], linked.status(), project.status()) == (2, "", "")
    linked.edit("handoff.md", "There", "Elsewhere")
    linked.commit_all(code=1)


def test_a_commit_of_code_leaves_dirty_memory_alone(project):
    project.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Half done\n")
    project.git("add", "handoff.md")
    project.write("app.py", "print('new')\n")
    before = project.files()
    project.git("commit", "--only", "app.py", "--message", "Code")
    assert names_in_commit(project) == ["app.py"]
    assert project.files() == before


def test_a_commit_without_memory_starts_no_python(project):
    broken = {"PYTHONHOME": str(project.path / "nowhere")}
    project.write("app.py", "print('new')\n")
    assert project.commit_all(env=broken).stderr == ""
    add_by_hand(project, "Ship")
    assert project.commit_all(env=broken).stderr != ""


def test_a_block_names_the_command_that_mends_it(project):
    project.edit("handoff.md", "# TODO\n", "# TODO\n- [ ] Lone\n")
    before = project.files()
    blocked = project.commit_all(code=1).stderr
    assert "Lone" in blocked and blocked.count("fix:") == 1
    assert project.files() == before
    project.run("sh", "-c", blocked.partition("fix: ")[2])
    project.git("commit", "--message", "Work")
    assert committed(project)["todo"] == ["Lone"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("context/state.json", '"todo": []', '"todo": 5', "todo"),
        ("context/state.json", '"todo": []', '"todo": [], "todo": []', "twice"),
        ("context/state.json", '"todo": []', '"todo": [', "JSON"),
        ("handoff.md", "# TODO\n", "# TODO\n<<<<<<< a\n- [ ] x\n=======\n>>>>>>> b\n", "markers"),
        ("context/lessons.md", "\n", f"\n- It is {TOKEN}\n", "secret"),
    ],
)
def test_a_new_fault_is_blocked_and_an_old_one_only_warns(project, name, old, new, cause):
    project.edit(name, old, new)
    blocked = project.commit_all(code=1).stderr
    assert name in blocked and cause in blocked and TOKEN not in blocked
    project.commit_all("Anyway", "--no-verify")
    project.write("context/conventions.md", "- Tabs\n")
    assert "warning" in project.commit_all().stderr


def test_deleting_one_hot_file_is_blocked_and_deleting_all_is_leaving(project):
    project.git("rm", "context/state.json")
    assert "context/state.json" in project.commit_all(code=1).stderr
    project.git("rm", "-r", "handoff.md", "context")
    project.commit_all()
    assert not (project.path / "handoff.md").exists()


def test_a_key_file_that_is_missing_blocks_only_where_it_is_newly_listed(project):
    project.git("rm", "README.md")
    project.tool("todo", "add", "Ship")
    assert "warning" in project.commit_all().stderr
    project.edit("handoff.md", "- `README.md`", "- `gone.py` — typo\n- `README.md`")
    project.tool("repair")
    assert "gone.py" in project.commit_all(code=1).stderr


def test_a_limit_blocks_only_where_repair_can_fold(project):
    for number in range(6):
        project.edit("handoff.md", "|---|---|\n", f"|---|---|\n| Choice {number} | reason |\n")
        heading = project.read("context/decisions-active.md").splitlines()[0]
        project.edit("context/decisions-active.md", heading, f"{heading}\n- Choice {number} — reason")
    assert "over its limit" in project.commit_all(code=1).stderr
    project.tool("repair")
    project.tool("todo", "add", "A long task. " * 150, "--first")
    assert "over its limit" in project.commit_all().stderr
    assert len(project.json("resume")["decisions"]) == 6


def test_the_scratch_folder_blocks_only_a_commit_with_memory(project):
    project.tool("scratch", "mine")
    project.git("add", "--force", ".agnes")
    project.tool("todo", "add", "Ship")
    assert ".agnes" in project.commit_all(code=1).stderr
    project.git("commit", "--message", "Scratch", ".agnes")
    assert "scratch-tracked" in project.codes()


def test_a_secret_is_refused_by_verb_and_by_hand_and_never_echoed(project):
    before = project.files()
    assert TOKEN not in project.tool("decide", f"Use {TOKEN}", "--why", "it works", code=1).output
    assert project.files() == before
    project.edit("handoff.md", "|---|---|\n", f"|---|---|\n| Use {TOKEN} | it works |\n")
    head = project.head()
    for verb, code in (("pack", 1), ("repair", 1), ("check", 1), ("resume", 0)):
        said = project.tool(verb, code=code).output
        assert "secret" in said and TOKEN not in said
    assert TOKEN not in project.commit_all(code=1).output + project.tool("resume", "--json").output
    assert project.head() == head
    assert TOKEN not in project.read("context/decisions-active.md")


def test_after_a_merge_of_large_memory_the_hook_names_the_command_that_tells(pair):
    mine, theirs = pair
    lines = (f"- [2026-01-01] task done: Step {number} {'of the export ' * 20}\n" for number in range(4000))
    theirs.append("context/archive.md", "".join(lines))
    theirs.tool("pack")
    theirs.git("push")
    mine.git("pull")
    theirs.tool("todo", "add", "Send invoices")
    theirs.tool("pack")
    theirs.git("push")
    command = mine.git("pull").stderr.partition("memory has changed. To see how: ")[2].split()
    assert "Send invoices" in mine.run(*command).stdout


def test_the_hooks_are_the_same_in_a_locale_that_is_not_utf8(world):
    usual, plain = world.project(), world.repo("plain")
    plain.tool("init", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    lines = [
        [line for line in clone.read(".git/hooks/pre-commit").splitlines() if "grep" in line]
        for clone in (usual, plain)
    ]
    assert lines[0] == lines[1] != []
