"""Every way that git combines two histories ends with healthy memory and no manual step."""

import time

import pytest

RETRY = "Add retry on timeout"
PULLS = pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])


def record(clone, *verbs):
    for verb in verbs:
        clone.tool(*verb)
    clone.tool("pack")


def share(source, target, *verbs):
    record(source, *verbs)
    source.git("push")
    target.git("pull", "--ff-only")


def assert_whole(clone, tasks):
    overview = clone.json("resume")
    assert sorted(task["text"] for task in overview["todo"]) == sorted(tasks)
    assert overview["health"]["ok"], overview["health"]
    assert all(clone.read("handoff.md").count(f"- [ ] {task}\n") == 1 for task in tasks)


@PULLS
def test_closed_against_reworded_leaves_the_reworded_task_and_both_new_ones(pair, how):
    one, other = pair
    share(one, other, ("todo", "add", RETRY))
    record(one, ("todo", "done", RETRY), ("todo", "add", "Write the changelog"))
    record(other, ("todo", "edit", RETRY, f"{RETRY} and 503"), ("todo", "add", "Проверить счета"))
    one.git("push")
    pulled = other.git("pull", how)
    assert "1 task new" in pulled.stderr
    assert_whole(other, [f"{RETRY} and 503", "Write the changelog", "Проверить счета"])
    assert other.codes() == ["closed-and-listed"]
    other.git("push")
    one.git("pull", how)
    assert one.files() == other.files()


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_a_task_reworded_on_both_sides_is_one_task_in_dispute(pair, operation):
    one, other = pair
    share(one, other, ("todo", "add", RETRY), ("todo", "add", "Ship"))
    record(one, ("todo", "edit", RETRY, "Retry twice"))
    record(other, ("todo", "edit", RETRY, "Retry with backoff"))
    one.git("push")
    other.git("fetch")
    other.git(operation, "origin/main")
    [finding] = other.json("check")["findings"]
    assert other.tasks() == ["Retry with backoff", "Ship"] and '"Retry twice"' in finding["message"]
    record(other, ("todo", "edit", "Retry", "Retry with backoff"))
    assert_whole(other, ["Retry with backoff", "Ship"])
    assert other.codes() == []


@PULLS
@pytest.mark.parametrize("remover_pulls", [False, True])
def test_what_one_clone_removed_stays_removed(pair, how, remover_pulls):
    one, other = pair
    share(one, other, ("todo", "add", RETRY), ("file", "add", "app.py", "--role", "entry point"))
    record(one, ("todo", "drop", RETRY), ("file", "rm", "app.py"))
    record(other, ("todo", "add", "Ship"), ("decide", "Use SQLite", "--why", "one file"))
    pusher, puller = (other, one) if remover_pulls else (one, other)
    pusher.git("push")
    puller.git("pull", how)
    assert_whole(puller, ["Ship"])
    assert [file["path"] for file in puller.json("resume")["files"]] == ["README.md"]


@PULLS
def test_two_offline_clones_add_fifty_tasks_and_fifty_decisions_each(pair, how):
    from git_alltoone.decisions import decide
    from git_alltoone.project.finding import find_project
    from git_alltoone.tasks import commands as tasks

    def ids(clone):
        overview = clone.json("resume")
        return {
            item["id"]: item.get("text") or item["what"] for item in overview["todo"] + overview["decisions"]
        }

    before = {}
    for clone in pair:
        project = find_project(str(clone.path))
        for number in range(50):
            tasks.add_task(project, f"Task {number} of {clone.path.name}")
            decide.decide(project, f"Choice {number} of {clone.path.name}", f"reason {number}")
        clone.tool("pack")
        before |= ids(clone)
    pair[0].git("push")
    pair[1].git("pull", how)
    assert len(before) == 200
    assert ids(pair[1]) == before
    pair[1].tool("repair")
    assert ids(pair[1]) == before


def test_a_revert_takes_out_its_commit_alone(project):
    for task in ("First", "Second", "Third"):
        record(project, ("todo", "add", task))
    project.git("revert", "--no-edit", "HEAD~")
    assert_whole(project, ["First", "Third"])


def test_a_squash_is_committed_through_the_hook(project):
    project.git("switch", "-c", "topic")
    record(project, ("todo", "add", "First"))
    record(project, ("todo", "add", "Second"))
    project.git("switch", "main")
    record(project, ("todo", "add", "Third"))
    project.git("merge", "--squash", "topic")
    project.git("commit", "--message", "Topic")
    assert_whole(project, ["First", "Second", "Third"])
    assert project.status() == ""


@pytest.mark.parametrize("way", ["stash", "--rebase", "--no-rebase"])
def test_dirty_memory_rides_over_a_pull_in_a_stash(pair, way):
    one, other = pair
    share(one, other, ("todo", "add", RETRY), ("todo", "add", "Ship"))
    record(one, ("todo", "done", RETRY), ("todo", "add", "Theirs"))
    one.git("push")
    other.tool("todo", "add", "Mine")
    other.tool("todo", "done", "Ship")
    if way == "stash":
        other.git("stash")
        other.git("pull")
        other.git("stash", "pop")
    else:
        other.git("pull", "--autostash", way)
    assert other.git("stash", "list").stdout == ""
    assert_whole(other, ["Mine", "Theirs"])
    record(other, ("todo", "add", "Later"))
    assert_whole(other, ["Mine", "Theirs", "Later"])


def test_a_criss_cross(project):
    record(project, ("todo", "add", "Old"))
    project.git("branch", "other")
    record(project, ("todo", "add", "A1"))
    first = project.head()
    project.git("switch", "other")
    record(project, ("todo", "add", "B1"))
    second = project.head()
    project.git("merge", first)
    record(project, ("todo", "done", "A1"), ("todo", "add", "B2"))
    project.git("switch", "main")
    project.git("merge", second)
    record(project, ("todo", "done", "Old"), ("todo", "add", "A2"))
    project.git("merge", "other")
    assert_whole(project, ["B1", "B2", "A2"])


@PULLS
def test_two_clones_that_each_ran_init(world, how):
    one = world.repo()
    world.publish(one)
    other = world.clone("other", install=False)
    for clone, goal in ((one, "Send invoices"), (other, "Отправлять счета")):
        clone.tool("init", "--goal", goal)
        record(clone, ("todo", "add", f"Task of {clone.path.name}"))
    one.git("push")
    pulled = other.git("pull", how)
    assert "two clones set different goals" in pulled.stderr
    assert_whole(other, ["[merge] goal? Send invoices", "Task of app", "Task of other"])
    assert other.json("resume")["goal"] == "Отправлять счета"


def test_merging_memory_into_a_branch_from_before_init(world):
    repo = world.repo()
    repo.git("branch", "old")
    repo.tool("init")
    repo.git("switch", "old")
    repo.write("app.py", "print('old')\n")
    repo.commit_all()
    repo.git("merge", "main")
    assert repo.codes() == []


def test_a_task_moved_up_on_one_clone_and_closed_on_the_other_is_closed(pair):
    one, other = pair
    share(one, other, ("todo", "add", "Now"), ("todo", "add", "Later", "--later"))
    record(one, ("todo", "done", "Now"))
    assert "- [ ] Later" in one.read("handoff.md")
    record(other, ("todo", "done", "Later"))
    one.git("push")
    other.git("pull", "--no-rebase")
    assert other.tasks() == []
    record(other, ("todo", "add", "Next"))
    assert "Later" not in other.read("handoff.md")


def join(one, other):
    one.git("push")
    other.git("pull", "--no-rebase")
    other.git("push")
    one.git("pull", "--ff-only")


@PULLS
@pytest.mark.parametrize("adder_pulls", [False, True])
def test_a_task_added_again_outlives_the_other_clones_tidying_of_its_old_line(pair, how, adder_pulls):
    one, other = pair
    share(one, other, ("todo", "add", "Now"), ("todo", "add", "Later", "--later"))
    record(one, ("todo", "done", "Now"))
    record(other, ("todo", "done", "Later"))
    join(one, other)
    record(one, ("todo", "add", "Later"))
    record(other, ("todo", "add", "Next"))
    pusher, puller = (other, one) if adder_pulls else (one, other)
    pusher.git("push")
    puller.git("pull", how)
    assert sorted(puller.tasks()) == ["Later", "Next"] and puller.codes() == []
    record(puller, ("todo", "done", "Next"))
    assert_whole(puller, ["Later"])
    assert "tidied" not in puller.read("context/backlog.md")
    record(puller, ("todo", "done", "Later"))
    assert_whole(puller, [])


@PULLS
def test_a_task_added_again_outlives_the_other_clones_tidying_of_its_second_copy(pair, how):
    one, other = pair
    record(one, ("todo", "add", RETRY))
    record(other, ("todo", "add", RETRY, "--later"))
    join(one, other)
    record(one, ("todo", "done", RETRY), ("todo", "add", RETRY, "--later"))
    record(other, ("todo", "add", "Next"), ("todo", "add", "Last"))
    other.git("push")
    one.git("pull", how)
    assert sorted(one.tasks()) == [RETRY, "Last", "Next"] and one.codes() == []


def test_a_decision_made_again_outlives_the_other_clones_tidying_of_its_old_line(pair):
    one, other = pair
    sqlite = ("decide", "Use SQLite", "--why", "one file")
    share(one, other, ("config", "limits.decisions", "1"), sqlite)
    record(one, ("decide", "Use Flask", "--why", "small"))
    record(other, ("revoke", "SQLite", "--yes"))
    join(one, other)
    record(one, sqlite, ("decide", "Use ruff", "--why", "quick"))
    record(other, ("todo", "add", "Next"))
    join(one, other)
    for _ in range(2):
        decided = {decision["what"] for decision in one.json("resume")["decisions"]}
        assert decided == {"Use SQLite", "Use Flask", "Use ruff"}
        record(one, ("todo", "add", "Ship"))


def test_a_task_added_again_and_then_deleted_by_hand_stays_deleted(project):
    record(project, ("todo", "add", RETRY), ("todo", "done", RETRY), ("todo", "add", RETRY))
    project.edit("handoff.md", f"- [ ] {RETRY}\n", "")
    project.edit("context/state.json", f'"{RETRY}"', "")
    project.commit_all()
    assert project.tasks() == []


@pytest.mark.parametrize("has_file", [True, False], ids=["from init", "from an older release"])
def test_reverting_the_first_details_leaves_the_later_ones(project, has_file):
    if not has_file:
        project.git("rm", "context/details.md")
        project.commit_all()
    record(project, ("todo", "add", "Dig"), ("todo", "add", "Sow"))
    record(project, ("todo", "note", "Dig", "half way"))
    record(project, ("todo", "edit", "Sow", "--owner", "Ann"))
    project.git("revert", "--no-edit", "HEAD~", code=0 if has_file else 1)
    project.tool("repair")
    assert [(task["progress"], task["owner"]) for task in project.json("resume")["todo"]] == [
        ([], ""),
        ([], "Ann"),
    ]


def test_repair_finishes_the_revert_of_a_month_s_first_note(project):
    project.write(f"context/notes/{time.strftime('%Y-%m')}.md", "# Notes\n\n* Reverted\n")
    project.commit_all()
    record(project, ("remember", "Standing"))
    project.git("revert", "--no-edit", "HEAD~", code=1)
    project.tool("repair")
    assert [note["text"] for note in project.json("resume")["remembered"]] == ["Standing"]
    assert project.status() == ""
