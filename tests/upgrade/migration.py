"""An earlier release writes a project, and today's opens it, migrates it, and lands its open branches."""

import shutil

import pytest

from tests.upgrade import stories
from tests.upgrade.releases import lost
from tests.upgrade.stories import WORKFLOWS, play
from tests.world import Clone, World

RECORDS = "context/records.txt"
STORED = ("goal", "todo", "decisions", "questions", "files", "lessons", "conventions", "scratch")
KINDS = [("first", "direct"), ("second", "direct"), ("second", "pull-requests")]
STORIES = stories.OF_BOTH | stories.OF_THE_SECOND | stories.OF_PULL_REQUESTS
CASES = [
    *(("first", "direct", name) for name in stories.OF_BOTH),
    *(("second", way, name) for way in WORKFLOWS for name in stories.OF_BOTH | stories.OF_THE_SECOND),
    *(("second", "pull-requests", name) for name in stories.OF_PULL_REQUESTS),
]


@pytest.fixture
def old(request, tmp_path, release, workflow):
    """A new project, on a machine that has the earlier release."""
    return World(tmp_path / "old", request.getfixturevalue(release).program).project(
        "app", *WORKFLOWS[workflow]
    )


@pytest.fixture
def upgraded(tmp_path, today):
    """Gives the clone with today's release. Its wiring names the program's path, which pip would keep."""

    def upgrade(clone):
        was, now = (str(program.parent) for program in (clone.world.program, today.program))
        for path in (clone.path / ".git/config", *clone.path.glob(".git/hooks/*")):
            path.write_text(path.read_text("utf-8").replace(was, now), "utf-8")
        return Clone(World(tmp_path / "new", today.program), clone.path)

    return upgrade


def shown(clone):
    memory = clone.json("resume")
    found = {key: memory[key] for key in STORED} | {"list": clone.json("todo", "list")}
    notes = clone.json("recall", "stand-up Staging Mails", "--scope", "private")["results"]
    return found | {"notes": sorted((note["id"], note["text"]) for note in notes)}


def assert_kept(before, after):
    assert not (losses := lost(before, after)), "\n".join(losses)


def disputes(clone):
    return sorted(code for code in clone.codes() if code.endswith(("-disputed", "-listed")))


def migrate(clone):
    """By a write that leaves nothing in the lists."""
    play(clone, 'question add "Upgraded?"\nquestion resolve Upgraded\nsettle')
    assert '"format": 3' in clone.read("context/state.json")
    assert not (clone.path / "context/gathered.txt").exists()


@pytest.mark.parametrize(("release", "workflow", "story"), CASES)
def test_it_shows_the_same_before_and_after_the_first_write(old, upgraded, workflow, story):
    play(old, STORIES[story])
    was, was_disputed, files = shown(old), disputes(old), old.files()
    new = upgraded(old)
    before, disputed = shown(new), disputes(new)
    # A task that was closed and reworded side by side keeps its place. It used to go to the end.
    assert_kept(*map(in_any_order, (was, before)) if story == "disputes" else (was, before))
    # Change files tell that the closing never saw the other add, so nothing is left to doubt.
    is_settled = (workflow, story) == ("pull-requests", "in doubt")
    assert disputed == [] if is_settled else set(was_disputed) <= set(disputed)
    assert new.files() == files, "reading changed the project"
    migrate(new)
    assert_kept(before, shown(new))
    assert disputes(new) == disputed


@pytest.mark.parametrize(("release", "workflow", "story"), CASES)
def test_two_clones_write_the_same_records(old, upgraded, story):
    play(old, STORIES[story] + "pack")
    one = upgraded(old)
    one.git("clone", "--quiet", ".", "../other")
    other = Clone(one.world, one.path.with_name("other"))
    other.tool("install")
    for clone, zone in ((one, "AAA+12"), (other, "BBB-14")):  # So their dates differ.
        clone.tool("question", "add", "Upgraded?", env={"TZ": zone})
        clone.commit_all(env={"TZ": zone})
        clone.tool("gather", env={"TZ": zone}, code=None)
    records = (
        [line for line in clone.read(RECORDS).splitlines() if line[0] == "[" and "Upgraded" not in line]
        for clone in (one, other)
    )
    assert next(records) == next(records) != []
    before = shown(one)["todo"]
    one.git("pull", "--quiet", "--no-rebase", "../other")
    assert shown(one)["todo"] == before


def open_a_branch(old, release):
    play(old, stories.START)
    play(old, stories.START_WITH_DETAILS if release == "second" else "settle")
    old.git("switch", "--create", "side")
    play(old, stories.BRANCH)
    play(old, stories.BRANCH_WITH_DETAILS if release == "second" else "commit")


@pytest.mark.parametrize("landing", stories.LANDINGS)
@pytest.mark.parametrize(("release", "workflow"), KINDS)
def test_an_open_branch_lands_as_it_would_have(old, upgraded, release, landing):
    open_a_branch(old, release)
    old.git("switch", "main")
    stayed = Clone(old.world, shutil.copytree(old.path, old.path.with_name("stayed")))
    new = upgraded(old)
    for clone in (stayed, new):
        play(clone, stories.MAIN + stories.LANDINGS[landing])
    landed = shown(new)
    assert_kept(in_any_order(shown(stayed)), in_any_order(landed))
    assert new.codes() == []
    migrate(new)
    assert_kept(landed, shown(new))


@pytest.mark.parametrize("landing", stories.LANDINGS)
@pytest.mark.parametrize(("release", "workflow"), KINDS)
def test_an_open_branch_goes_on_after_the_upgrade(old, upgraded, release, landing):
    open_a_branch(old, release)
    stayed = Clone(old.world, shutil.copytree(old.path, old.path.with_name("stayed")))
    new = upgraded(old)
    for clone in (stayed, new):
        play(clone, stories.BRANCH_GOES_ON)
        play(clone, stories.MAIN + stories.LANDINGS[landing])
    assert_kept(in_any_order(shown(stayed)), in_any_order(shown(new)))
    assert new.codes() == []


@pytest.mark.parametrize(("release", "workflow"), [("second", "pull-requests")])
def test_two_rewordings_that_wait_are_one_task_in_dispute(old, upgraded):
    play(old, 'todo add "Buy shelves"\nsettle\ngit switch --create side\ntodo edit Buy "Buy oak"\ncommit')
    play(old, 'git switch main\ntodo edit Buy "Buy pine"\ncommit\ngit merge side')
    new = upgraded(old)
    assert (new.tasks(), disputes(new)) == (["Buy pine"], ["wording-disputed"])
    migrate(new)
    assert (new.tasks(), disputes(new)) == (["Buy pine"], ["wording-disputed"])


@pytest.mark.parametrize("when", ["before the upgrade", "before the migration", "after it"])
@pytest.mark.parametrize(("release", "workflow"), [("second", "pull-requests")])
def test_a_pull_request_that_the_second_release_gathered_can_be_reverted(old, upgraded, when):
    play(old, stories.START)
    before = in_any_order(shown(old))
    old.git("switch", "--create", "side")
    old.append("app.py", "print('more')\n")
    play(old, stories.BRANCH + "git switch main\nsquash side\ngit tag landed\nsettle")
    landed = in_any_order(shown(old))
    if when == "before the upgrade":
        old.git("revert", "landed")
    new = upgraded(old)
    if when == "after it":
        migrate(new)
    if when != "before the upgrade":
        new.git("revert", "landed")
    new.git("tag", "reverted")
    for expected in (before, landed):
        assert_kept(expected, in_any_order(shown(new)))
        migrate(new)
        assert_kept(expected, in_any_order(shown(new)))
        new.git("revert", "reverted", code=None)


def in_any_order(value):
    """Nothing says how items that were added side by side are ordered."""
    if isinstance(value, dict):
        return {key: in_any_order(inner) for key, inner in value.items()}
    if isinstance(value, list) and all(isinstance(inner, dict) and "id" in inner for inner in value):
        return [in_any_order(inner) for inner in sorted(value, key=lambda inner: inner["id"])]
    return value


WRITES = """
    todo add Ship
    todo done shelves
    decide Ship --why ready
    lesson Hangs
    remember Fridays
    config limits.tasks 9
    pack --note Done
    gather
    repair --yes
    optimize
    tidy
"""


@pytest.mark.parametrize("workflow", WORKFLOWS)
@pytest.mark.parametrize("release", ["first", "second"])
def test_an_earlier_release_writes_nothing_in_format_3(request, tmp_path, today, release, workflow):
    new = World(tmp_path / "new", today.program).project("app", *WORKFLOWS[workflow])
    play(new, 'todo add "Buy shelves"\nsettle\ntodo add "Sweep up"\ncommit')
    old = Clone(World(tmp_path / "old", request.getfixturevalue(release).program), new.path)
    files, head = new.files(), new.head()
    assert "format 3" in old.tool("todo", "add", "Ship", code=1).stderr
    for line in WRITES.strip().splitlines():
        old.tool(*line.split(), code=None)
        assert (new.files(), new.head()) == (files, head), line


@pytest.mark.parametrize(("release", "workflow"), [("second", "pull-requests")])
def test_the_second_release_leaves_a_new_change_file_whole(old, upgraded):
    play(old, 'todo add "Buy shelves"\nsettle\ntodo add "Paint the door"\ncommit')
    new, files = upgraded(old), old.files()
    play(new, 'todo add "Sweep up"\ntodo done shelves\nremember "Mails go to a sink"\ncommit')
    (path,) = new.files().keys() - files.keys()
    before, text = shown(new), new.read(path)
    stayed = Clone(old.world, new.path)
    stayed.tool("gather", code=None)
    assert (new.read(path), stayed.tasks()) == (text, ["Buy shelves", "Paint the door"])
    assert shown(new) == before
