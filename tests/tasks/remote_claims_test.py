"""Claims between clones, through a ref of their remote."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from git_alltoone.formats.shared_claims import SharedClaim, read_claims, write_claims
from git_alltoone.project.finding import locate
from git_alltoone.tasks import claiming
from git_alltoone.tasks.commands import finish_task, reopen_task
from git_alltoone.web.undo import Undo
from tests.pull_requests.branches import do
from tests.world import Clone

REF = "refs/alltoone/claims"


@pytest.fixture
def clones(world, either):
    do(either, "config claims remote", "todo add Dig", "todo add Sow", "todo add Reap", "pack")
    world.publish(either)
    return either, world.clone("other")


def started(clone, *args):
    return clone.json("todo", "start", *args)["text"]


def hub(clone):
    return Clone(clone.world, clone.world.folder / "origin.git")


def test_clones_that_race_get_different_tasks_and_change_no_file(world, clones):
    racers = [*clones, world.clone("third")]
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(started, racers)) == ["Dig", "Reap", "Sow"]
    for clone in racers:
        clone.tool("pack")
        assert clone.status() == clone.git("for-each-ref", "refs/alltoone").stdout == ""
        assert clone.head() == racers[0].head()
    assert hub(clone).git("rev-list", "--count", REF).stdout == "1\n"
    assert "Dig" not in hub(clone).git("show", REF).stdout


def test_what_is_done_is_not_offered_before_it_lands_and_what_is_given_back_is(clones):
    ours, theirs = clones
    do(ours, "todo start", "todo note halfway", "todo done", "todo start", "todo stop")
    assert started(theirs) == "Sow"
    assert theirs.json("todo", "show", "Dig")["closed_in"] == "main"
    ours.tool("todo", "reopen", "Dig")
    assert started(theirs) == "Dig"


def test_the_holder_learns_at_the_next_write_that_a_claim_was_lost(clones):
    ours, theirs = clones
    ours.tool("todo", "start")
    assert "started by" in theirs.tool("todo", "start", "Dig", code=1).stderr
    theirs.tool("todo", "start", "Dig", "--take")
    assert "is lost" in ours.tool("remember", "The soil is wet").stderr
    assert "is lost" not in ours.tool("todo", "add", "Water").stderr
    assert "other on main" in ours.tool("todo", "done", "Dig").stderr


def test_a_claim_lapses_and_its_holder_does_not_take_it_back(clones):
    ours, theirs = clones
    ours.tool("todo", "start")
    [row] = json.loads(hub(ours).git("show", f"{REF}:claims.json").stdout)
    row[4] -= 241 * 60
    blob = hub(ours).git("hash-object", "-w", "--stdin", stdin=json.dumps([row])).stdout.strip()
    tree = hub(ours).git("mktree", stdin=f"100644 blob {blob}\tclaims.json\n").stdout.strip()
    hub(ours).git("update-ref", REF, hub(ours).git("commit-tree", "-m", "Older", tree).stdout.strip())
    assert started(theirs) == "Dig"
    assert "is lost" in ours.tool("todo", "note", "Dig", "still at it").stderr
    assert started(ours) == "Sow"


def test_work_goes_on_while_the_remote_refuses_the_ref_and_is_published_later(clones):
    ours, theirs = clones
    hub(ours).script("hooks/pre-receive", "#!/bin/sh\necho no such refs here\nexit 1\n")
    said = ours.tool("todo", "start")
    assert "Dig" in said.stdout and said.stderr.count("\n") == 1 and "no such refs" in said.stderr
    assert "was not told" in ours.tool("todo", "done").stderr
    (hub(ours).path / "hooks/pre-receive").unlink()
    assert (started(ours), started(theirs)) == ("Sow", "Reap")
    ours.git("remote", "set-url", "origin", str(ours.path / "gone"))
    assert "this clone alone" in ours.tool("todo", "start", "Sow").stderr
    assert ours.json("resume")["next"]["text"] == "Sow"


def test_the_file_keeps_only_sound_and_recent_rows():
    now, row = 1_800_000_000, SharedClaim("0123456789ab", "clone-holder", "who", "main", 1_800_000_000)
    rows = [row, row._replace(at=now - 31 * 86_400), row._replace(keys="ff", at=now + 9)]
    assert read_claims(write_claims(rows, now)) == [row, row._replace(keys="ff")]
    many = [row._replace(keys=str(n), state="done") for n in range(3000)]
    assert read_claims(write_claims([row, *many], now))[-1] == row and len(write_claims(many, now)) < 200_000
    assert all(read_claims(data) == [] for data in (b"", b"{}", b"[1, [1], [[], 2, 3, 4, 5, 6, 7]]", b"\xff"))


def test_a_closing_that_the_remote_missed_is_published_by_the_next_sync(world, clones):
    mine, other = clones
    mine.git("switch", "--quiet", "--create", "work")
    mine.git("push", "--quiet", "--set-upstream", "origin", "work")
    mine.git("remote", "set-url", "origin", world.folder / "away")
    do(mine, "todo start Dig", "todo done")
    mine.git("remote", "set-url", "origin", world.folder / "origin.git")
    mine.tool("sync")
    assert started(other) == "Sow"


def test_a_refused_start_keeps_what_the_remote_said(clones):
    mine, other = clones
    other.tool("todo", "start", "Dig")
    mine.tool("todo", "start", "Dig", code=1)
    assert "Dig" not in mine.tool("todo", "list", "--ready").stdout


def test_the_page_offers_no_undo_that_would_lose_what_the_remote_held(clones):
    mine, other = clones
    other.tool("todo", "start", "Dig")
    do(mine, "todo start Sow", "todo done")
    actions = {
        lambda project: claiming.start(project, "Dig", take=True): False,
        lambda project: reopen_task(project, "Sow"): False,
        lambda project: claiming.start(project, "Reap"): True,
        lambda project: finish_task(project, "Reap"): True,
    }
    for action, is_offered in actions.items():
        undo = Undo(project := locate(mine.path))
        action(project)
        assert undo.seal() == is_offered
