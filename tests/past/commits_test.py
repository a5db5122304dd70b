"""Commits through recall and why, as history moves and in clones that lack some of it."""

import sqlite3
from math import inf

from git_alltoone.git.repo import open_repo
from git_alltoone.past.commits import Commits
from tests.world import TOKEN, Clone


def commit(clone, message, name="app.py", text=None):
    clone.write(name, text or f"# {abs(hash(message))}\n")
    clone.commit_all(message, "--no-verify")
    return clone.head()[:8]


def found(clone, *query):
    return [hit["id"] for hit in clone.json("recall", *query)["results"]]


def test_a_commit_is_found_by_its_message_path_and_symbols_after_what_was_recorded(either):
    first = commit(
        either, "Округлять вниз\n\n银行要求这样处理", "tax/rounding.py", "def to_cents(x):\n    pass\n"
    )
    for query in ("округление округлять", "银行", "rounding", "to_cents", "toCents", first):
        assert found(either, query) == [first], query
    either.tool("remember", "Rounding is checked by the auditor")
    note, hit = either.json("recall", "rounding")["results"]
    assert (note["kind"], hit["kind"], hit["ref"]) == ("fact", "commit", either.head())
    assert hit["date"] == either.git("log", "-1", "--format=%as").stdout.strip()
    assert found(either, "rounding", "--limit", "1") == [note["id"]]
    assert found(either, "--kind", "commit")[0] == first
    assert found(either, "ctx") == []


def test_a_reverted_change_comes_with_its_revert_and_why_falls_back_to_them(project):
    change = commit(project, "Memoise the exchange rates")
    revert = commit(
        project, f"Back to asking the bank\n\nThis reverts commit {project.head()}. {TOKEN} expired."
    )
    hits = project.json("recall", "memoise")["results"]
    assert [(hit["id"], hit["status"], hit["successor"]) for hit in hits] == [
        (revert, "", ""),
        (change, "reverted", revert),
    ]
    said = project.tool("why", "memoise").stdout
    assert f"reverted by {revert}" in said and "[secret] expired" in said
    assert TOKEN.encode() not in (project.path / ".git/alltoone/history.db").read_bytes()
    project.tool("decide", "Memoise nothing", "--why", "Rates move")
    assert project.json("why", "memoise")["commits"] == []
    both = project.json("why", "memoise exchange")
    assert (len(both["decisions"]), len(both["commits"])) == (1, 2)
    assert "nor does a commit" in project.tool("why", "volcano", code=1).stderr


def test_it_follows_a_switch_an_amend_and_another_work_tree_and_survives_damage(project, world):
    project.git("switch", "--quiet", "--create", "side")
    side = commit(project, "Try the walrus")
    assert found(project, "walrus") == [side]
    project.git("worktree", "add", "--quiet", str(world.folder / "tree"), "main")
    assert found(Clone(world, world.folder / "tree"), "walrus") == []
    assert found(project, "walrus") == [side]
    project.git("commit", "--quiet", "--amend", "--message", "Keep the walrus")
    project.git("reflog", "expire", "--expire=now", "--all")
    project.git("prune")
    assert found(project, "walrus") == [project.head()[:8]]
    (project.path / ".git/alltoone/history.db").write_bytes(b"junk" * 2000)
    assert found(project, "walrus") == [project.head()[:8]]


def test_steps_reach_just_what_git_does_even_if_head_moves_between_them(world):
    repo = world.repo()
    lines = []
    for number in range(1, 121):  # Two branches that merge now and then, with clocks that disagree.
        branch, other = ("a", "b") if number % 2 else ("b", "a")
        lines += [f"commit refs/heads/{branch}", f"committer T <t> {10**9 + number * 37 % 101} +0000"]
        lines += ["data <<.", f"Step {number}", ".", *[f"merge refs/heads/{other}"] * (number % 25 == 0), ""]
    repo.git("fast-import", "--quiet", stdin="\n".join(lines))
    db = sqlite3.connect(":memory:", isolation_level=None)
    for tip, deadline in (
        ("a", 0),
        ("b", 0),
        ("a~9", 0),
        ("b", inf),
        ("a~30", inf),
        ("main", inf),
        ("a", inf),
    ):
        repo.git("update-ref", "--no-deref", "HEAD", tip)
        commits = Commits(db, open_repo(str(repo.path)))
        commits.take_messages(deadline, lambda _: None)
        reached = {id_ for row, id_ in db.execute("SELECT row, id FROM commits") if commits.has(row)}
        expected = set(repo.git("rev-list", "HEAD").stdout.split())
        assert reached == expected if deadline else reached < expected
        assert commits.is_whole == bool(deadline)


def test_shallow_and_partial_clones_fetch_nothing(project, world):
    old = commit(project, "Start the ledger", "ledger.py", "def post_entry():\n    pass\n")
    commit(project, "Tidy", "ledger.py")
    commit(project, "Tidy more")
    world.publish(project)
    project.git("-C", str(world.folder / "origin.git"), "config", "uploadpack.allowFilter", "true")
    clones = {}
    for name, option in (
        ("shallow", "--depth=1"),
        ("blobs", "--filter=blob:none"),
        ("trees", "--filter=tree:0"),
    ):
        project.git(
            "clone", "--quiet", option, (world.folder / "origin.git").as_uri(), str(world.folder / name)
        )
        clones[name] = clone = Clone(world, world.folder / name)
        before = clone.git("count-objects", "-v").stdout
        assert len(found(clone, "ledger")) == {"shallow": 0, "blobs": 2, "trees": 1}[name]
        assert found(clone, "post_entry") == []
        assert clone.git("count-objects", "-v").stdout == before
    clones["shallow"].git("fetch", "--quiet", "--unshallow")
    assert old in found(clones["shallow"], "post_entry")


def test_no_program_of_the_repository_is_run(project):
    project.write(".gitattributes", project.read(".gitattributes") + "*.py diff=own\n")
    commit(project, "Add the ledger", "ledger.py", "def post_entry():\n    pass\n")
    for key in ("diff.own.textconv", "diff.own.command", "diff.external"):
        project.git("config", key, "touch ran; cat")
    assert found(project, "post_entry")
    assert not (project.path / "ran").exists()
