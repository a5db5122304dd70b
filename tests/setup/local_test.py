"""Memory that stays out of the repository."""

import json
import shutil
from pathlib import Path

import pytest

from tests.world import TOKEN, Clone


def everything(folder):
    """Git's own records of what it did are left out."""
    skipped = ("index", "ORIG_HEAD", "COMMIT_EDITMSG")
    return {p: p.read_bytes() for p in Path(folder).rglob("*") if p.is_file() and p.name not in skipped}


def hook(clone, event, *rest, **sent):
    sent = json.dumps({"session_id": "one", "cwd": str(clone.path), **sent})
    return clone.tool("agent-hook", "claude", event, *rest, stdin=sent).stdout


@pytest.fixture
def theirs(world):
    """A clone of somebody else's project."""
    clone = world.repo()
    clone.write("src/app.py", "def start_server():\n    pass\n")
    clone.write(".claude/settings.json", "{}\n")
    clone.commit_all("Serve on port 80\n\nThe firewall lets nothing else through.")
    world.publish(clone)
    return clone


@pytest.fixture
def local(theirs):
    theirs.tool("init", "--local")
    return theirs


def test_it_leaves_no_trace_and_a_purge_leaves_the_clone_as_it_was(world, theirs):
    before, refs = everything(world.folder), theirs.git("for-each-ref").stdout
    for line in (
        "init --local",
        "agents add claude codex opencode",
        "todo add Dig",
        "todo start",
        "scratch x",
    ):
        theirs.tool(*line.split())
    theirs.tool("pack", "--note", "Dug")
    assert theirs.git("status", "--porcelain", "--ignored").stdout == ""
    assert theirs.git("for-each-ref").stdout == refs
    theirs.git("clean", "-xfd")
    assert theirs.tasks() == ["Dig"] and theirs.codes() == []
    assert "Dig" in theirs.tool("log").stdout
    (kept := world.folder / "kept").mkdir()
    said = theirs.tool("uninstall", "--purge", "--yes", env={"TMPDIR": str(kept)})
    assert "Dig" in next(kept.rglob("handoff.md")).read_text("utf-8") and str(kept) in said.stderr
    assert {p: data for p, data in everything(world.folder).items() if kept not in p.parents} == before


def test_it_serves_every_work_tree_and_reads_the_real_code(world, local):
    local.tool("todo", "add", "Speed up `start_server` in src/app.py")
    local.tool("todo", "add", "Sow")
    local.tool("file", "add", "app.py", "--role", "the server", cwd="src")
    local.tool("todo", "start")
    local.git("worktree", "add", "--quiet", "-b", "side", "../side")
    side = Clone(world, world.folder / "side")
    assert side.json("todo", "start")["text"] == "Sow"
    assert "firewall" in side.tool("why", "src/app.py:1").stdout
    assert "firewall" in side.tool("recall", "firewall").stdout
    side.git("mv", "src/app.py", "src/main.py")
    side.commit_all("Rename the app")
    side.write("draft.py", "")
    overview = side.json("resume")
    assert (overview["work"]["branch"], overview["work"]["dirty"]) == ("side", ["draft.py"])
    assert "Rename the app" in overview["work"]["commits"]
    assert len(overview["stale"]) == 2 and not local.json("resume")["stale"]
    side.tool("todo", "add", "Document src/app.py")
    assert len(side.json("resume")["stale"]) == 2


def test_guards_judge_edits_commits_and_ranges(local):
    local.tool("decide", "No prints", "--why", "We log", "--forbid", r"print\(")
    edit = {"tool_name": "Write", "tool_input": {"file_path": "src/new.py", "content": "print(1)\n"}}
    assert "We log" in hook(local, "edit", "local", hook_event_name="PreToolUse", **edit)
    local.write("src/new.py", "print(1)\n")
    said = local.commit_all(code=1).stderr
    assert "We log" in said and "guard allow" in said and "comment" not in said
    assert local.codes("--staged") == ["decision-broken"]
    local.commit_all("Print", "--no-verify")
    assert local.codes("--range", "HEAD^..HEAD") == ["decision-broken"]


def test_the_users_hooks_teach_the_protocol_and_are_silent_elsewhere(world, local):
    local.tool("agents", "add", "claude")
    assert "agent-hook claude start local" in (world.folder / "home/.claude/settings.json").read_text("utf-8")
    said = hook(local, "start", "local")
    assert "Write silently" in said and "Next step" in said
    assert hook(local, "start", "packaged") == ""
    assert hook(world.project("other"), "start", "local") == ""


def test_a_second_machine_gets_it_through_a_private_remote(world, local):
    local.tool("goal", "Ship", "--yes")
    local.tool("todo", "add", "Dig")
    assert "--remote URL" in local.tool("sync", code=1).stderr
    local.git("init", "--quiet", "--bare", private := str(world.folder / "private.git"))
    local.tool("sync", "--remote", private)
    other = world.clone("other", install=False)
    assert "Goal: Ship" in other.tool("init", "--local", "--remote", private).stdout
    other.tool("todo", "add", "Sow")
    local.tool("todo", "done", "Dig")
    for clone in (other, local, other):
        clone.tool("sync")
    assert local.tasks() == other.tasks() == ["Sow"] and other.codes() == []


def test_it_is_never_sent_to_the_project_or_a_fork(world, local):
    local.git("clone", "--quiet", "--bare", ".", fork := str(world.folder / "fork.git"))
    ahead = world.clone("ahead", install=False)
    ahead.write("more.py", "")
    ahead.commit_all()
    ahead.git("push", "--quiet", fork, "HEAD")
    for address in ("origin", local.git("remote", "get-url", "origin").stdout.strip() + "/", fork):
        assert "holds the project itself" in local.tool("sync", "--remote", address, code=1).stderr
    local.git("-C", ".git/alltoone/memory", "remote", "add", "origin", fork)
    assert "holds the project itself" in local.tool("sync", code=1).stderr


def test_it_is_never_sent_to_another_project_but_may_join_a_readme(world, local):
    other = world.plain("other")
    other.git("init", "--quiet")
    other.write("README.md", "# Memory\n")
    other.commit_all()
    other.git("clone", "--quiet", "--bare", ".", private := str(world.folder / "private.git"))
    other.write("main.py", "")
    other.commit_all()
    assert "another project" in local.tool("sync", "--remote", other.path, code=1).stderr
    assert "Pushed" in local.tool("sync", "--remote", private).stdout


def test_it_is_committed_though_the_user_ignores_its_names_everywhere(world, theirs):
    Clone(world, world.home).write(".config/git/ignore", "handoff.md\ncontext/\n")
    theirs.tool("init", "--local")
    theirs.tool("todo", "add", "Dig")
    assert "Dig" in theirs.tool("log").stdout and theirs.codes() == []


def test_a_bare_folder_is_not_its_code_and_a_submodule_is(world, theirs):
    (bare := world.plain("bare")).git("clone", "--quiet", "--bare", theirs.path, ".git")
    bare.git("worktree", "add", "--quiet", "work", "main")
    bare.git(
        "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", theirs.path, "lib", cwd="work"
    )
    for tree, git_dir in (("work", ".git"), ("work/lib", ".git/worktrees/work/modules/lib")):
        bare.tool("init", "--local", cwd=tree)
        assert "app.py" in bare.tool("why", "app.py:1", cwd=f"{git_dir}/alltoone/memory").stdout
    assert "work trees" in bare.tool("resume", code=1).stderr


def fill(clone):
    clone.tool("todo", "add", "Dig")
    clone.tool("todo", "add", "Sow", "--after", "Dig", "--detail", "In rows")
    clone.tool("remember", "The soil is clay")
    clone.tool("remember", "The boss is grumpy", "--scope", "private")


def assert_published(clone):
    assert clone.status() == "" and clone.codes() == []
    assert clone.git("grep", "clay", "HEAD").stdout.count("clay") == 1
    clone.git("grep", "grumpy", "HEAD", code=1)
    assert "grumpy" in clone.tool("recall", "boss").stdout
    shown = clone.tool("todo", "show", "Sow").stdout
    assert "In rows" in shown and "Dig" in shown


def test_init_offers_to_publish_it_and_may_be_run_again_if_cut_off(world, local):
    fill(local)
    local.write("context/backlog.md", "# Theirs\n")
    assert "context/backlog.md exists" in local.tool("init", "--yes", code=1).stderr
    shutil.rmtree(local.path / "context")
    assert "--yes" in local.tool("init", code=1).stderr and local.status() == ""
    copy = shutil.copytree(place := local.path / ".git/alltoone/memory", world.folder / "copy")
    local.tool("init", "--yes", "--pull-requests")
    assert_published(local)
    assert "pull-requests" in local.git("show", "HEAD:context/config.json").stdout
    copy.rename(place)
    local.tool("init", "--yes")
    assert_published(local)


@pytest.mark.parametrize("workflow", ["--direct", "--pull-requests"])
def test_it_stays_in_force_when_the_repository_gains_memory(world, local, workflow):
    local.tool("goal", "Mine", "--yes")
    local.tool("todo", "add", "Weed")
    local.tool("todo", "done", "Weed")
    owner = world.clone("owner", install=False)
    owner.tool("init", "--goal", "Theirs", workflow)
    owner.tool("todo", "add", "Weed")
    owner.tool("sync")
    local.git("pull", "--quiet")
    fill(local)
    assert local.status() == "" and local.codes() == ["second-memory"]
    assert "Mine" in local.tool("init", "--yes").stderr
    assert_published(local)
    assert (local.json("resume")["goal"], sorted(local.tasks())) == ("Theirs", ["Dig", "Sow", "Weed"])


@pytest.mark.parametrize("is_local", [True, False])
def test_it_is_never_sent_to_the_memory_of_another_project(world, local, is_local):
    other = world.plain("other")
    other.git("init", "--quiet")
    other.write("README.md", "# Other\n")
    other.commit_all("Another start")
    other.tool("init", *["--local"] * is_local)
    address = other.path / (".git/alltoone/memory" if is_local else "")
    assert "another project" in local.tool("sync", "--remote", address, code=1).stderr


def test_a_second_machine_needs_only_the_codes_first_commit(world, theirs):
    theirs.write("unpushed.py", "")
    theirs.commit_all()
    theirs.tool("init", "--local", "--goal", "Ship")
    other = world.clone("other", install=False)
    address = theirs.path / ".git/alltoone/memory"
    theirs.git("clone", "--quiet", "--bare", address, private := world.folder / "private.git")
    assert "Goal: Ship" in other.tool("init", "--local", "--remote", private).stdout


def test_the_repositorys_own_memory_stays_guarded_beside_it_and_after_a_purge(theirs):
    theirs.git("branch", "old")
    theirs.tool("init")
    theirs.git("switch", "old")
    theirs.tool("init", "--local")
    theirs.git("switch", "main")
    theirs.append("context/lessons.md", f"- Use {TOKEN}\n")
    assert "secret" in theirs.commit_all(code=1).stderr
    theirs.tool("uninstall", "--purge", "--yes")
    assert "secret" in theirs.commit_all(code=1).stderr


def test_a_shallow_clone_does_not_guess_whose_memory_it_is(world, local):
    other = world.repo("other")
    other.git("commit", "--amend", "--message", "Another start")
    other.git("commit", "--allow-empty", "--message", "More")
    other.git("clone", "--quiet", "--depth=1", other.path.as_uri(), world.folder / "shallow")
    (shallow := Clone(world, world.folder / "shallow")).tool("init", "--local")
    said = shallow.tool("sync", "--remote", local.path / ".git/alltoone/memory", code=1).stderr
    assert "git fetch --unshallow" in said


def test_a_memory_that_is_older_than_its_code_reaches_a_second_machine(world):
    (first := world.plain("first")).git("init", "--quiet")
    first.tool("init", "--local", "--goal", "Ship")
    first.git("commit", "--allow-empty", "--message", "Start")
    world.publish(first)
    first.git("commit", "--allow-empty", "--message", "Not pushed")
    first.git("init", "--quiet", "--bare", private := world.folder / "private.git")
    for name in ("second", "third"):
        first.tool("sync", "--remote", private)
        assert "Ship" in world.clone(name, install=False).tool("init", "--local", "--remote", private).stdout
        first.tool("todo", "add", name)
