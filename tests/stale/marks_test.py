"""Marks on what names a path or a symbol that git has since removed."""

import shutil

import pytest

from git_alltoone.briefing.resume import resume
from git_alltoone.git.repo import Repo
from git_alltoone.project.finding import find_project
from git_alltoone.stale import gone
from tests.world import Clone

STORE = (
    "import requests\n\n\ndef save_all(rows):\n    requests.post_many(rows)\n\n\ndef load_all():\n    pass\n"
)


def with_code(project):
    for path in ("src/store.py", "src/mail.py", "old/jobs/run.py", "docs/Old Plan.md"):
        project.write(path, STORE if path == "src/store.py" else f"# {path}\n" * 5)
    project.commit_all()
    return project


@pytest.fixture
def app(project):
    return with_code(project)


def decide(app, *texts):
    for text in texts:
        app.tool("decide", text, "--why", "habit")
    app.tool("pack")


def commit(app, *command):
    app.git(*command)
    app.git("commit", "--quiet", "--message", "Work")
    return app.head()[:10]


def stale(app):
    """By the text of what is marked."""
    data = app.json("resume")
    listed = (
        item for key in ("decisions", "todo", "lessons", "questions", "remembered") for item in data[key]
    )
    texts = {item["id"]: item.get("what") or item["text"] for item in listed}
    return {texts.get(mark["id"], mark["id"]): mark["why"] for mark in data["stale"]}


def test_each_kind_is_marked_everywhere_with_the_commit_and_confirm_clears_it(either):
    app = with_code(either)
    app.tool("todo", "add", "Add retries", "--detail", "They go in src/mail.py.")
    app.tool("lesson", "Tests hang", "--cause", "a lock", "--fix", "close it in `save_all`")
    app.tool("question", "add", "Is mail.py thread-safe?")
    app.tool("remember", "Cron starts old/jobs/ nightly")
    app.tool("remember", "Only save_all writes rows", "--kind", "convention")
    decide(app, "Send through src/mail.py | never <b>directly</b>", "Read with load_all")
    assert stale(app) == {}
    memory = {name: data for name, data in app.files().items() if name.startswith(("context", "handoff"))}
    moved, deleted = commit(app, "mv", "src/mail.py", "src/post.py"), commit(app, "rm", "-r", "old")
    app.edit("src/store.py", "save_all", "save_rows")
    app.write("CHANGELOG.md", "save_all has a new name\n")
    app.append("src/store.py", "# It was save_all.\n")
    gone = f"save_all was removed or renamed in {commit(app, 'add', '.')}"
    (convention,) = app.json("recall", "--kind", "convention")["results"]
    renamed = f"mail.py was renamed in {moved}, and is now src/post.py"
    assert stale(app) == {
        "Send through src/mail.py | never <b>directly</b>": f"src/{renamed}",
        "Add retries": f"src/{renamed}",
        "Is mail.py thread-safe?": renamed,
        "Tests hang": gone,
        "Cron starts old/jobs/ nightly": f"old/jobs/ was deleted in {deleted}",
        convention["id"]: gone,
    }
    marks = app.json("resume")["stale"]
    briefing = app.tool("resume").stdout
    assert all(f"[{mark['id']}] [may be out of date: {mark['why']}]" in briefing for mark in marks)
    report = app.json("optimize", "--dry-run")
    assert sorted(report["stale"], key=str) == sorted(marks, key=str)
    assert f"git alltoone confirm {marks[0]['id']}" in [one["command"] for one in report["questions"]]
    assert [mark["why"] for mark in app.json("recall", "tests hang")["stale"]] == [gone]
    assert f"may be out of date: old/jobs/ was deleted in {deleted}" in app.tool("recall", "cron").stdout
    assert memory.items() <= app.files().items()
    for mark in marks:
        assert " confirmed: " in app.tool("confirm", mark["id"]).stdout
    assert stale(app) == {}
    assert app.json("recall", "cron")["stale"] == app.json("optimize", "--dry-run")["stale"] == []
    assert " unchanged: " in app.tool("confirm", "Tests hang").stdout
    assert "matches" in app.tool("confirm", "no such thing", code=1).stderr


def test_a_confirmation_reaches_other_clones_and_covers_only_the_marks_that_were_there(app, world):
    decide(app, "src/mail.py calls load_all", "src/store.py calls nothing")
    commit(app, "rm", "src/mail.py")
    assert "src/mail.py calls" in app.tool("confirm", "calls").stdout
    app.git("commit", "--quiet", "--amend", "--message", "Another id")
    app.tool("pack")
    world.publish(app)
    other = world.clone("other")
    assert stale(other) == {}
    other.edit("src/store.py", "load_all", "load")
    assert stale(other) == {}
    why = f"load_all was removed or renamed in {commit(other, 'add', '.')}"
    assert stale(other) == {"src/mail.py calls load_all": why}


def test_no_false_alarms(app):
    app.write(".env", "A=1\n")
    app.write("vendor/vue.js", "1\n")
    app.write("web/client/server/a.txt", "1\n")
    app.commit_all()
    app.tool("remember", "We rewrote src/mail.py today", "--kind", "event")
    decide(
        app,
        "Never there: src/never.py, `useEffect`, client/server, vue.js",
        "A library's: requests.post_many",
        "Only moved: store.py, save_all and load_all",
        "No longer tracked: .env",
        "Drop src/mail.py",
        "From old/jobs/run.py to jobs/run.py",
        "Back again: `docs/Old Plan.md`",
    )
    commit(app, "rm", "docs/Old Plan.md")
    app.git("revert", "--no-edit", "HEAD")
    app.git("rm", "-r", "src/mail.py", ".env", "vendor", "web")
    app.git("mv", "old/jobs", "jobs")
    app.git("mv", "src", "lib")
    app.edit("lib/store.py", "requests.post_many(rows)", "pass")
    app.write(".gitignore", ".env\n")
    app.tool("decide", "In the same commit: src/mail.py", "--why", "habit")
    app.commit_all()
    app.tool("remember", "Privately, later: src/mail.py", "--scope", "private")
    decide(app, "Later: src/mail.py")
    app.tool("decide", "Not yet packed: src/mail.py", "--why", "habit")
    assert stale(app) == {}
    assert app.json("optimize", "--dry-run")["stale"] == []


def test_renames_are_followed_and_a_key_file_may_have_spaces(app):
    app.tool("file", "add", "docs/Old Plan.md", "--role", "the plan")
    app.tool("config", "lang", "ru")
    decide(app, "Задачи лежат в old/jobs")
    first = commit(app, "mv", "old", "mid")
    commit(app, "mv", "mid", "new")
    deleted = commit(app, "rm", "-r", "docs")
    assert list(stale(app).values()) == [
        f"путь old/jobs переименован в {first}, теперь это new/jobs",
        f"путь docs/Old Plan.md удалён в {deleted}",
    ]


def test_marks_follow_the_branch_and_a_merge_of_two_that_knew_nothing_of_each_other(app):
    decide(app, "Old: src/mail.py")
    app.git("switch", "--quiet", "--create", "side")
    commit(app, "rm", "src/mail.py")
    decide(app, "Aware: src/mail.py")
    assert list(stale(app)) == ["Old: src/mail.py"]
    app.git("switch", "--quiet", "main")
    assert stale(app) == {}
    decide(app, "Meanwhile: src/mail.py")
    app.git("merge", "--no-edit", "side")
    assert set(stale(app)) == {"Old: src/mail.py", "Meanwhile: src/mail.py"}
    app.git("restore", "--source=HEAD^", "src/mail.py")
    assert stale(app) == {}


def test_what_git_never_had_goes_by_its_date_and_a_private_note_is_confirmed_in_private(app):
    app.tool("remember", "My notes on src/mail.py", "--scope", "private")
    app.git("rm", "src/mail.py")
    app.git("commit", "--quiet", "--message", "Later", "--date", "2090-01-01T12:00:00")
    (mark,) = app.json("recall", "notes")["stale"]
    assert app.json("optimize", "--dry-run")["stale"] == [mark]
    assert " confirmed: " in app.tool("confirm", mark["id"]).stdout
    assert (app.json("recall", "notes")["stale"], app.status()) == ([], "")


def test_a_warm_briefing_runs_no_git_for_it_and_a_new_commit_is_read_alone(app, monkeypatch):
    decide(app, "src/mail.py calls load_all")
    commit(app, "rm", "src/mail.py")
    asked, command = [], Repo._command
    monkeypatch.setattr(Repo, "_command", lambda repo, args: asked.append(args) or command(repo, args))

    def questions():
        asked.clear()
        assert len(resume(find_project(app.path)).stale) == 1
        return {word for args in asked for word in args}

    assert {"diff-tree", "grep"} <= questions()
    assert not {"diff-tree", "grep", "ls-tree", "rev-list"} & questions()
    before = app.head()
    commit(app, "rm", "-r", "old")
    words = questions()
    assert f"^{before}" in words
    assert "grep" not in words


@pytest.mark.parametrize("bound", ["commits", "bytes"])
def test_a_quick_look_is_bounded_and_optimize_goes_further_for_all(app, monkeypatch, bound):
    decide(app, "Use src/mail.py", "Use load_all")
    commit(app, "rm", "src/mail.py", "src/store.py")
    for _ in range(2):
        app.git("commit", "--quiet", "--allow-empty", "--message", "More")
    if bound == "commits":
        monkeypatch.setattr(gone, "COMMITS", 2)
    for scan in ("PATHS", "SYMBOLS") if bound == "bytes" else ():
        monkeypatch.setattr(gone, scan, getattr(gone, scan)._replace(size=50))
    assert resume(find_project(app.path)).stale == {}
    assert stale(app) == {}
    app.tool("optimize", "--dry-run")
    assert len(resume(find_project(app.path)).stale) == 2


def test_a_damaged_cache_and_a_shallow_clone(app, world):
    decide(app, "Use src/mail.py")
    commit(app, "rm", "src/mail.py")
    assert len(stale(app)) == 1
    for path in (app.path / ".git/alltoone/stale").iterdir():
        path.write_bytes(path.read_bytes().replace(b"[", b"", 1))
    assert len(stale(app)) == 1
    shutil.rmtree(app.path / ".git/alltoone/stale")
    world.publish(app)
    shallow = world.clone("shallow", "--no-local", "--depth=1")
    assert stale(shallow) == {}
    shallow.git("fetch", "--quiet", "--unshallow")
    assert stale(shallow) == stale(app) != {}


def test_a_sha256_repository_with_odd_settings_and_a_clone_without_blobs(world):
    app = world.repo("app", "--object-format=sha256")
    app.tool("init")
    settings = ("color.ui always", "grep.lineNumber true", "grep.patternType perl", "diff.noprefix true")
    for setting in (*settings, "diff.external false", "uploadpack.allowFilter true"):
        app.git("config", "--global", *setting.split())
    decide(with_code(app), "Use src/mail.py", "Use load_all")
    commit(app, "rm", "src/mail.py", "src/store.py")
    assert len(stale(app)) == 2
    app.git("clone", "--quiet", "--no-local", "--filter=blob:none", ".", "../partial")
    partial = Clone(world, world.folder / "partial")
    assert stale(partial).items() <= stale(app).items()


def test_forgetting_a_confirmed_note_leaves_no_copy(app):
    app.tool("remember", "The boss reads src/mail.py")
    app.tool("pack")
    commit(app, "rm", "src/mail.py")
    app.tool("confirm", "boss")
    app.tool("forget", "boss", "--yes")
    assert not [name for name, data in app.files().items() if b"boss" in data]
