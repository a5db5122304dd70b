import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from git_alltoone.git.history import open_libgit2
from git_alltoone.git.objects import GitObjects
from git_alltoone.history import log, why
from git_alltoone.project.finding import find_project
from tests.world import PROGRAM, TOKEN, Clone, World

STORY = {
    4: [
        ("decision", "added", "Use Postgres"),
        ("decision", "superseded", "Use SQLite"),
        ("task", "done", "Add retry"),
    ],
    3: [("task", "added", "Написать тесты"), ("session", "added", "Stopped at the tests")],
    2: [("decision", "added", "Use SQLite"), ("task", "added", "Add retry")],
}


def tell_story(clone):
    clone.tool("todo", "add", "Add retry")
    clone.tool("decide", "Use SQLite", "--why", "one file")
    clone.write("store.py", "import sqlite3\n")
    clone.commit_all("Add the store")
    clone.tool("todo", "add", "Написать тесты")
    clone.tool("pack", "--note", "Stopped at the tests", "--chat", "claude-1")
    clone.write("база.py", "import psycopg\n")
    clone.commit_all("Move to Postgres")
    clone.tool("todo", "done", "retry")
    clone.tool("decide", "Use Postgres", "--why", "many writers", "--supersedes", "SQLite", "--yes")
    clone.tool("pack", "--chat", "codex-2")
    return clone


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    return tell_story(World(tmp_path_factory.mktemp("story")).project()).path


@pytest.fixture
def story(world, told):
    return Clone(world, shutil.copytree(told, world.folder / "story"))


def brief(changes):
    return [(change["kind"], change["did"], change["text"]) for change in changes]


def versions(clone):
    return list(map(log.version_json, log.log(find_project(clone.path))))


def diff(clone, *ends):
    return brief(map(log.change_json, log.diff_of(find_project(clone.path), *ends)))


def reasons(clone, text):
    return list(map(why.reason_json, why.why(find_project(clone.path), text).reasons))


def assert_whole_story(clone):
    assert {v["version"]: brief(v["changes"]) for v in versions(clone)[:3]} == STORY
    assert diff(clone, "v3", "v4") == STORY[4]
    assert reasons(clone, "postgres")[0]["files"] == ["база.py"]
    clone.write("context/state.json", "{")
    clone.commit_all("Break it", "--no-verify")
    clone.tool("repair", "--from-history", "--yes")
    assert clone.tasks() == ["Написать тесты"]


def cloned(story, *options):
    story.world.publish(story)
    origin = story.world.folder / "origin.git"
    story.git("-C", origin, "config", "uploadpack.allowFilter", "true")
    story.git("clone", "--quiet", *options, origin.as_uri(), story.world.folder / "copy")
    return Clone(story.world, story.world.folder / "copy")


def test_log_speaks_in_items_and_names_the_chat(story):
    before = story.files()
    said = story.tool("log").stdout
    assert "Tester, chat codex-2\n  decision added: Use Postgres — many writers\n" in said
    assert "  decision superseded: Use SQLite — one file → Use Postgres — many writers\n" in said
    assert "  task done: Add retry\n" in said and "  session note: Stopped at the tests\n" in said
    assert "Move to Postgres" not in said
    assert [v["chat"] for v in story.json("log", "--limit", "2")["versions"]] == ["codex-2", "claude-1"]
    assert story.files() == before
    assert_whole_story(story)


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repositories_in_newer_formats(world, option):
    if world.plain().git("init", option, code=None).returncode:
        pytest.skip(f"this git has no {option}")
    repo = world.repo("app", option)
    repo.tool("init")
    assert_whole_story(tell_story(repo))


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_what_it_lacks(story, kind):
    assert_whole_story(cloned(story, f"--filter={kind}"))


def test_a_partial_clone_fetches_memory_in_one_request_and_no_code(story):
    story.git("rm", "--quiet", "store.py")
    story.git("commit", "--quiet", "--message", "Drop the store")
    copy = cloned(story, "--filter=blob:none")
    packs = copy.path / ".git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    assert len(versions(copy)) == 4
    assert len(list(packs.glob("*.pack"))) == before + 1
    assert copy.git("rev-list", "--objects", "--missing=print", "HEAD").stdout.count("?") == 1


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_without_its_remote_says_what_is_missing(story, kind):
    copy = cloned(story, f"--filter={kind}")
    (story.world.folder / "origin.git").rename(story.world.folder / "away")
    assert "history is missing: this clone lacks" in copy.tool("log").stdout
    assert "could not fetch" in copy.tool("diff", "HEAD~3", code=1).stderr
    (reason,) = reasons(copy, "postgres")
    assert (reason["why"], reason["recorded"]) == ("many writers", None)
    assert "could not fetch" in reason["missing"]


def test_a_shallow_clone_says_where_its_history_ends(story):
    copy = cloned(story, "--depth=2")
    last, edge = versions(copy)
    assert brief(last["changes"]) == STORY[4] and not last["missing"]
    assert "git fetch --unshallow" in edge["missing"]
    (old,) = reasons(copy, "sqlite")
    assert old["recorded"] is None and "git fetch --unshallow" in old["missing"]
    assert "git fetch --unshallow" in copy.tool("diff", "v1", code=1).stderr


def test_libgit2_and_the_git_program_agree(story):
    repo = find_project(story.path).repo
    with closing(open_libgit2(repo)) as one, closing(GitObjects(repo)) as other:
        commits = [one.commit(at) for at in one.walk(story.head())]
        assert len(commits) == 6 and commits == [other.commit(at) for at in other.walk(story.head())]
        for commit in commits:
            assert one.tree(commit.tree) == other.tree(commit.tree)
            ends = "".join(commit.parents), commit.id
            assert one.changed_paths(*ends) == other.changed_paths(*ends) != []


def test_diff_takes_versions_commits_and_the_work_tree(story):
    assert story.tool("diff").stdout == "No item differs\n"
    story.git("tag", "v3", "HEAD")
    assert diff(story, "v3") == diff(story, "HEAD~1..HEAD") == diff(story, "3", "4") == STORY[4]
    assert diff(story, "tags/v3") == []
    assert ("decision", "reopened", "Use SQLite") in diff(story, "v4", "v3")
    story.edit("handoff.md", "- [ ] Написать", "- [x] Написать")
    assert story.tool("diff").stdout == "task done: Написать тесты\n"
    for wrong in ("v99", "nothing", "--output=x", "a...b"):
        assert "no commit or version" in story.tool("diff", "--", wrong, code=1).stderr


def test_every_kind_of_item(project):
    project.tool("todo", "add", "First")
    project.tool("todo", "add", "Second")
    project.tool("todo", "add", "Waiting", "--later")
    project.tool("question", "add", "Which bank?")
    project.tool("question", "add", "Which font?")
    project.tool("pack")
    project.tool("goal", "Ship", "--yes")
    project.tool("todo", "add", "Second", "--first")
    project.tool("todo", "edit", "Waiting", "Still\nwaiting")
    project.tool("question", "pause", "font")
    project.tool("question", "resolve", "bank", "--answer", "Ours")
    project.tool("file", "add", "README.md", "--role", "the pitch", "--yes")
    project.tool("lesson", "Tests hang", "--fix", "close the pipe")
    project.tool("config", "limits.tasks", "9")
    project.tool("decide", "Tabs", "--why", "habit")
    project.tool("revoke", "Tabs", "--yes")
    project.write("context/notes/2026-01.md", "- [2026-01-02] Shared\n- [2026-01-02 private] Hidden\n")
    lines = project.tool("diff").stdout.splitlines()
    assert lines.pop(7).startswith("file changed: README.md (role: ")
    assert lines == [
        "goal replaced: A small service that sends invoices. → Ship",
        "decision added: Tabs — habit",
        "decision revoked: Tabs — habit",
        "task reworded: Waiting → Still waiting",
        "task moved first: Second",
        "question changed: Which font? (status: open → paused)",
        "question resolved: Which bank? → Ours",
        "lesson added: Tests hang",
        "note added: Shared",
        "setting added: limits.tasks = 9",
    ]


def test_a_merge_shows_what_it_brought_and_each_clone_has_a_lane(pair):
    ours, theirs = pair
    for clone, task in ((theirs, "Theirs"), (ours, "Ours")):
        clone.tool("todo", "add", task)
        clone.tool("pack", "--chat", task)
    theirs.git("push", "--quiet")
    ours.git("pull", "--quiet", "--no-rebase")
    merge, *sides, first = versions(ours)
    assert merge["merge"] and not merge["changes"]
    assert brief(merge["merged"]) == [("task", "added", "Theirs")]
    assert {(v["chat"], v["lane"]) for v in sides} == {("Ours", 0), ("Theirs", 1)} and first["lane"] == 0
    assert diff(ours, "v2") == [("task", "added", "Theirs")]


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_a_decision_folded_here_and_revoked_there_is_not_added_again(pair, how):
    ours, theirs = pair
    theirs.tool("config", "limits.decisions", "2")
    for text in ("Use SQLite", "Use Flask"):
        theirs.tool("decide", text, "--why", "small")
    theirs.tool("sync")
    ours.tool("sync")
    theirs.tool("revoke", "SQLite", "--yes")
    theirs.tool("sync")
    ours.tool("decide", "Use Redis", "--why", "fast")
    ours.tool("pack")
    ours.git("pull", "--quiet", how)
    assert "Use SQLite" in ours.read("context/decisions-active.md")
    assert diff(ours, "origin/main", "HEAD") == [("decision", "added", "Use Redis")]
    told = [change for v in versions(ours) for change in brief(v["changes"]) if change[2] == "Use SQLite"]
    assert told == [("decision", "revoked", "Use SQLite"), ("decision", "added", "Use SQLite")]


def test_a_task_moved_up_here_and_closed_there_is_not_added_again(pair):
    ours, theirs = pair
    theirs.tool("todo", "add", "Paint", "--later")
    theirs.tool("sync")
    ours.tool("sync")
    theirs.tool("todo", "done", "Paint")
    theirs.tool("sync")
    ours.tool("todo", "add", "Paint", "--first")
    ours.tool("pack")
    ours.git("pull", "--quiet", "--rebase")
    assert "Paint" in ours.read("handoff.md") and ours.tasks() == []
    assert diff(ours, "origin/main", "HEAD") == []


def test_a_broken_version_is_named_and_no_secret_or_escape_is_shown(project):
    state = project.read("context/state.json")
    project.write("context/state.json", "{")
    project.commit_all("Break \x1b[2J it", "--no-verify")
    project.write("context/state.json", state.replace('"todo": []', f'"todo": ["Use {TOKEN}"]'))
    project.commit_all("Mend it", "--no-verify")
    mended, broken, _ = versions(project)
    assert "context/state.json" in broken["broken"] and not broken["changes"]
    assert [change["did"] for change in mended["changes"]] == ["added"]
    said = project.tool("log").stdout + project.tool("log", "--json").stdout
    assert TOKEN not in said and "\x1b" not in said
    assert "broken" in project.tool("diff", "HEAD~1", code=1).stderr


def test_why_gives_the_reason_the_chain_and_the_code(story):
    said = story.tool("why", "postgres").stdout
    assert "  why: many writers\n" in said and "  replaced: Use SQLite — one file (" in said
    assert "chat codex-2" in said and "Move to Postgres\n  code: база.py\n" in said
    (old,) = reasons(story, "why did we choose sqlite")
    assert (old["state"], old["files"], old["code_commits"]) == ("superseded", ["store.py"], [])
    assert old["recorded"]["subject"] == "Add the store"
    story.tool("decide", "Хранить в облаке", "--why", "нет серверов", "--supersedes", "Postgres", "--yes")
    assert reasons(story, "облако")[0]["missing"] == "it is not committed yet"
    assert [d["what"] for d in reasons(story, old["id"])[0]["replaced_by"]] == [
        "Use Postgres",
        "Хранить в облаке",
    ]
    (chain,) = why.chains(find_project(story.path))
    assert [decision.item.text for decision in chain] == ["Хранить в облаке", "Use Postgres", "Use SQLite"]
    assert "no decision matches" in story.tool("why", "kubernetes", code=1).stderr


def test_why_finds_a_decision_that_only_history_has(story):
    story.tool("repair", "--reinit", "--yes")
    (reason,) = reasons(story, "Postgres")
    assert (reason["state"], reason["recorded"]["version"]) == ("removed", 4)


def test_without_git_why_answers_and_log_says_why_not(world):
    folder = world.plain()
    folder.tool("init")
    folder.tool("decide", "使用数据库", "--why", "需要事务")
    assert "需要事务" in folder.tool("why", "数据库").stdout
    assert "git init" in folder.tool("log", code=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_on_a_terminal_log_goes_through_gits_pager(project):
    project.git("config", "core.pager", "head -1 > first.txt")
    ours, terminal = os.openpty()
    done = subprocess.run([PROGRAM, "log"], cwd=project.path, env=project.world.env, stdout=terminal)
    os.close(ours)
    os.close(terminal)
    assert done.returncode == 0 and project.read("first.txt").startswith("v1 ")


def test_why_names_no_code_that_only_came_before(project):
    for name, subject in (("logo.svg", "Use a new logo"), ("money.py", "Work"), ("db.py", "Move to SQLite")):
        project.write(name, "class Money: ...\n" if name == "money.py" else "")
        project.commit_all(subject)
    for text in ("Use SQLite", "Money.round goes down", "Use tabs"):
        project.tool("decide", text, "--why", "agreed")
    project.tool("pack")
    found = [reasons(project, word)[0] for word in ("SQLite", "Money", "tabs")]
    assert [(one["files"], len(one["code_commits"])) for one in found] == [
        (["db.py"], 1),
        (["money.py"], 1),
        ([], 0),
    ]


def test_a_task_that_comes_up_again_is_told_as_done_each_time(project):
    for verb in ("add", "done", "add", "done"):
        project.tool("todo", verb, "Release")
        project.tool("pack")
    assert project.tool("log").stdout.count("task done: Release") == 2


def test_unknown_keys_and_the_inside_of_a_setting_are_shown(project):
    def with_keys(**keys):
        state = json.loads(project.read("context/state.json"))
        project.write("context/state.json", json.dumps(state | keys, indent=2))

    def loads_deepdiff(*args):
        return "deepdiff" in project.tool(*args, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    with_keys(plugin={"tabs": ["a", "b"], "width": 1}, unpack_triggers=["go on"])
    assert 'key added: plugin = {"tabs"' in project.tool("diff").stdout
    project.tool("pack")
    assert not loads_deepdiff("log")
    with_keys(plugin={"tabs": ["a", "b", "字"], "width": 2}, unpack_triggers=["go on", "дальше"])
    shown = project.tool("diff").stdout
    assert 'key changed: plugin (tabs[2]: none → "字"; width: 1 → 2)' in shown
    assert 'setting changed: unpack_triggers ([1]: none → "дальше")' in shown
    project.tool("pack")
    [*_, change] = project.json("log")["versions"][0]["changes"]
    assert (change["kind"], change["fields"]["width"]) == ("key", {"old": "1", "new": "2"})
    assert loads_deepdiff("log")
