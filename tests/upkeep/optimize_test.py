import shlex

import pytest

from tests.world import TOKEN

LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}


def optimized(project):
    """The preview changes nothing and is what then happens, in one commit; and a second run finds nothing."""
    before, head = project.files(), project.head()
    preview = project.json("optimize", "--dry-run")
    assert (project.files(), project.head()) == (before, head)
    done = project.json("optimize")
    assert done["cleanups"] == preview["cleanups"] != []
    subjects = project.git("log", "--format=%s", f"{head}..").stdout
    assert subjects == done["committed"] + "\n" and subjects.startswith("ctx: optimize (")
    before, head = project.files(), project.head()
    assert project.tool("optimize").stdout.endswith("Nothing to clean up\n")
    assert (project.files(), project.head()) == (before, head)
    return [cleanup["kind"] for cleanup in done["cleanups"]]


def test_with_nothing_to_clean_it_reports_drift_and_changes_nothing(project):
    project.write("new.py", "")
    project.commit_all()
    project.tool("todo", "add", "Add retry")
    before = project.files(), project.head()
    said = project.tool("optimize").stdout
    assert "1 commit behind the code: new.py" in said and "not committed" in said
    assert (project.files(), project.head()) == before


def test_it_folds_refills_and_removes_duplicates_without_loss(project):
    for name in ("One", "Two"):
        project.tool("decide", name, "--why", "because")
    project.tool("todo", "add", "Hot")
    project.tool("todo", "add", "Waiting", "--later")
    project.tool("config", "limits.decisions", "1")
    project.edit("handoff.md", "- [ ] Hot\n", "- [ ] Hot\n- [ ] Hot\n")
    project.write(
        "context/lessons.md", "# Lessons\n\n- Slow\n  - Fix: a\n- Slow\n  - Fix: a\n- Slow\n  - Fix: b\n"
    )
    project.commit_all("By hand", "--no-verify")
    project.write("app.py", "staged\n")
    project.git("add", "app.py")
    before = project.json("resume")
    assert optimized(project) == ["duplicates", "duplicates", "folds", "refills"]
    after = project.json("resume")
    assert all(after[key] == before[key] for key in ("todo", "decisions", "lessons", "files"))
    assert after["version"] == before["version"] + 1 and after["health"]["findings"] == []
    assert project.read("handoff.md").count("Hot") == 1 and "Waiting" in project.read("handoff.md")
    assert project.read("context/lessons.md").count("Slow") == 2
    assert project.status() == "M  app.py\n"


def test_it_takes_in_a_hand_edit(project):
    project.edit("context/state.json", '"todo": []', '"todo": ["Typed"]')
    assert optimized(project) == ["hand edits"] and "Typed" in project.read("handoff.md")


def test_it_follows_renames_and_asks_about_deletions(project):
    for name in ("lib/a.py", "lib/b.py", "gone.py"):
        project.write(name, f"print('{name}')\n" * 9)
    for name in ("app.py", "lib/", "gone.py"):
        project.tool("file", "add", name, "--role", f"role of {name}", "--yes")
    project.commit_all()
    for move in (("app.py", "main [1].py"), ("lib", "src"), ("main [1].py", "src/главный.py")):
        (project.path / move[0]).rename(project.path / move[1])
        project.commit_all("Move")
    (project.path / "gone.py").unlink()
    project.commit_all("Delete")
    assert optimized(project) == ["renames", "renames"]
    files = {file["path"]: file["role"] for file in project.json("resume")["files"]}
    assert (files["src/главный.py"], files["src/"]) == ("role of app.py", "role of lib/")
    (question,) = project.json("optimize")["questions"]
    assert "gone.py" in question["text"] and "gone.py" in files
    project.run(*shlex.split(question["command"]))
    assert project.codes() == ["uncommitted"]


def test_what_is_doubtful_is_only_asked_even_about_a_task_untouched_for_years(project):
    project.tool("todo", "add", "Old; $(task)")
    project.tool("todo", "add", "Reopened")
    project.tool("pack", env=LONG_AGO)
    project.tool("todo", "done", "Reopened")
    project.tool("pack", env=LONG_AGO)
    project.tool("todo", "add", "Reopened")
    project.tool("decide", "Use tabs", "--why", "habit")
    project.tool("decide", "use Tabs.", "--why", "the linter")
    project.tool("pack")
    before = project.files(), project.head()
    old, twice = project.json("optimize")["questions"]
    assert (project.files(), project.head()) == before
    assert (old["code"], twice["code"]) == ("untouched", "look-alike")
    assert "--yes" in project.run(*shlex.split(twice["command"])[:-1], code=1).stderr
    for question in (old, twice):
        project.run(*shlex.split(question["command"]))
    assert (project.tasks(), project.json("optimize")["questions"]) == (["Reopened"], [])


@pytest.mark.parametrize("fault", ["broken", "secret", "detached", "merge"])
def test_it_does_nothing_where_a_person_is_needed(project, fault):
    project.tool("todo", "add", "Waiting", "--later")
    if fault == "broken":
        project.edit("handoff.md", "version: 1", "version: 9")
    elif fault == "secret":
        project.write("context/conventions.md", f"- {TOKEN}\n")
    elif fault == "detached":
        project.git("switch", "--quiet", "--detach")
    else:
        side = project.git("commit-tree", "-p", "HEAD", "-m", "Side", "HEAD^{tree}").stdout.strip()
        project.git("merge", "--no-ff", "--no-commit", side)
    before = project.files(), project.head()
    said = project.tool("optimize", code=1).stderr
    assert fault in said and TOKEN not in said
    assert (project.files(), project.head()) == before


def test_it_works_in_a_plain_folder(world):
    folder = world.plain()
    folder.tool("init")
    folder.tool("todo", "add", "Waiting", "--later")
    folder.write("context/open-questions.md", "# Open questions\n- [2020-01-01] Which bank? — status: open\n")
    said = folder.tool("optimize").stdout
    assert "Saved v" in said and "question resolve" in said and "Waiting" in folder.read("handoff.md")
