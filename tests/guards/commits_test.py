"""Guards at a commit and in a range, through real git."""

import json

import mdformat
import pytest

from git_alltoone.guards.at_edit import Edit, judge_edits
from git_alltoone.project.finding import locate
from tests.world import PROGRAM, World

BAD = "import requests\n"


def guarded(clone, *flags, text="Use httpx"):
    """Gives the decision's id."""
    said = clone.tool("decide", text, "--why", "requests has no async", *flags).stdout
    clone.tool("pack")
    return said.split()[1]


def commit(clone, files, *options, code=0):
    for path, text in files.items():
        clone.write(path, text)
    return clone.commit_all("Work", *options, code=code)


def ranged(clone, span="main..HEAD"):
    found = clone.json("check", "--range", span, code=None)["findings"]
    return [(finding["code"], finding.get("path")) for finding in found]


def test_a_commit_is_stopped_with_the_place_the_decision_and_its_reason(either):
    commit(either, {"old.py": BAD + "x = 1\n" * 9})
    said = either.tool("decide", "Use httpx", "--why", "requests has no async", "--forbid", "import requests")
    assert "would have stopped 1 of the last 3 commits" in said.stdout
    either.tool("pack")
    either.git("mv", "old.py", "moved.py")
    commit(either, {"fine.py": "x = 1\n"})
    assert "stopped 1 of" in either.tool("guard", "httpx", "--forbid", "import requests?").stdout
    stopped = commit(either, {"папка/a b.py": "x = 1\n" + BAD}, code=1).stderr
    assert all(part in stopped for part in ("папка/a b.py:2", "Use httpx", "requests has no async", "allow"))
    assert either.codes("--staged") == ["decision-broken"]
    assert either.tool("hook", "health", code=86).stderr == stopped
    commit(
        either,
        {"папка/a b.py": f"{BAD.strip()}  # alltoone: allow {said.stdout.split()[1]} the SDK needs it\n"},
    )


def test_no_attribute_or_encoding_hides_a_line(project):
    guarded(project, "--forbid", "import requests")
    files = {".gitattributes": project.read(".gitattributes") + "*.lock -diff\n", "a.lock": BAD}
    files |= {"b.ps1": BAD.encode("utf-16"), "c.png": b"\0" + BAD.encode(), "d 160000.py": BAD * 2}
    stopped = commit(project, files, code=1).stderr
    assert "d 160000.py:1" in stopped
    assert ("a.lock:1" in stopped, "b.ps1:1" in stopped, "c.png" in stopped) == (True, True, False)


def test_an_exception_for_a_path_holds_for_one_commit_and_shows_in_its_range(either):
    commit(either, {"vendor/a.c": "1\n"})
    ref = guarded(either, "--in", "vendor", "--frozen")
    either.git("switch", "--quiet", "--create", "work")
    assert f"guard allow {ref} vendor/a.c" in commit(either, {"vendor/a.c": "2\n"}, code=1).stderr
    either.tool("guard", "allow", ref, "a.c", "--why", "a fix from upstream", cwd="vendor")
    commit(either, {})
    assert ranged(either) == [] and "a fix from upstream" in either.git("diff", "main").stdout
    commit(either, {"vendor/a.c": "3\n"}, code=1)


def test_an_amend_is_judged_with_the_commit_that_it_replaces(project):
    guarded(project, "--in", "src", "--needs", "CHANGELOG.md")
    commit(project, {"src/a.py": "1\n"}, code=1)
    commit(project, {"CHANGELOG.md": "a\n"})
    commit(project, {"src/a.py": "2\n"}, "--amend")
    commit(project, {"src/a.py": "3\n"}, code=1)


def test_merges_and_reverts_of_what_exists_never_block(project):
    commit(project, {"a.py": BAD})
    commit(project, {"a.py": ""})
    removal = project.head()
    project.git("switch", "--quiet", "--create", "old")
    commit(project, {"b.py": BAD})
    project.git("switch", "--quiet", "main")
    guarded(project, "--forbid", "import requests")
    project.git("switch", "--quiet", "--create", "work")
    project.git("revert", "--no-commit", removal)
    project.git("commit", "--no-edit")
    assert ranged(project) == []
    project.git("merge", "--squash", "old")
    project.git("commit", "--no-edit")
    assert ranged(project, "main..old") == [("decision-broken", "b.py")]  # The base has gained the guard.


def test_a_range_is_judged_whole_and_names_a_guard_that_it_ends(either):
    ref = guarded(either, "--forbid", "import requests")
    either.git("switch", "--quiet", "--create", "work")
    commit(either, {"a.py": BAD, "b,c.py": BAD}, "--no-verify")
    commit(either, {"a.py": ""})
    assert ranged(either) == [("decision-broken", "b,c.py")]
    said = either.tool("check", "--range", "main..HEAD", code=1, env={"GITHUB_ACTIONS": "true"}).stdout
    assert "\n::error file=b%2Cc.py,line=1,title=decision-broken::b,c.py:1: " in said
    either.tool("check", "--range", "main..HEAD", "--code-quality", "../report.json", code=1)
    assert json.loads(either.read("../report.json"))[0]["location"] == {
        "path": "b,c.py",
        "lines": {"begin": 1},
    }
    either.tool("guard", ref, "--off", code=1)
    either.tool("guard", ref, "--off", "--yes")
    either.tool("pack")
    [finding] = either.json("check", "--range", "main..HEAD")["findings"]
    assert finding["code"] == "guard-weakened" and "b,c.py" in finding["message"]


def test_a_range_may_freeze_what_it_has_just_added(project):
    project.git("switch", "--quiet", "--create", "work")
    commit(project, {"vendor/a.c": "1\n"})
    guarded(project, "--in", "vendor", "--frozen")
    assert ranged(project) == []
    commit(project, {"vendor/a.c": "2\n"}, "--no-verify")
    assert ranged(project) == [("decision-broken", "vendor/a.c")]


def test_a_guard_comes_by_a_pull_and_ends_with_its_decision(pair):
    ours, theirs = pair
    commit(theirs, {"a.py": "x = 1\n"})
    ref = guarded(ours, "--in", "*.py", "--forbid", "import ")
    ours.tool("sync")
    theirs.git("pull", "--quiet", "--rebase")
    commit(theirs, {"b.py": "important = 1\n"})
    commit(theirs, {"b.py": BAD}, code=1)
    assert [item["by"] for item in theirs.json("about", "new.py")["paths"][0]["items"]] == ["in"]
    assert theirs.json("guard", "list")["guards"][0]["in"] == ["*.py"]
    assert "has ended with it" in theirs.tool("revoke", ref, "--yes").stderr
    commit(theirs, {})


def test_with_no_guard_in_force_a_commit_of_code_starts_no_python(tmp_path):
    project = World(tmp_path, PROGRAM).project()

    def starts_python(text):
        project.write("a.py", text)
        return "import time:" in project.commit_all(env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    ref = guarded(project, "--in", "src")
    assert not starts_python("1")
    project.tool("guard", ref, "--forbid", "eval")
    project.tool("pack")
    assert starts_python("2")
    project.tool("revoke", ref, "--yes")
    project.tool("pack")
    assert not starts_python("3")


@pytest.mark.parametrize(
    "flags", [("--forbid", "(?=a)"), ("--in", "a[b"), ("--frozen",), ("--forbid", ""), ("--in", "*.{c,h}")]
)
def test_a_bad_guard_is_refused_and_nothing_is_written(project, flags):
    assert flags[0] in project.tool("decide", "Rule", "--why", "reason", *flags, code=1).stderr
    assert project.status() == ""


def test_a_bad_pattern_that_was_typed_is_skipped_with_a_warning(project):
    guarded(project, "--forbid", "eval", "--forbid", "exec")
    project.edit("context/details.md", "eval", "eval(")
    assert "bad-guard" in project.codes()
    assert "is skipped" in commit(project, {"a.py": "eval(x)\n"}).stderr
    commit(project, {"a.py": "exec(x)\n"}, code=1)


def test_an_edit_is_judged_as_its_commit_would_be(project):
    commit(project, {"vendor/a.c": "1\n", "old.py": BAD, ".gitignore": project.read(".gitignore") + "tmp\n"})
    guarded(project, "--forbid", "import requests", "--needs", "tests")
    guarded(project, "--in", "vendor", "--frozen", text="Vendor stays")

    def is_denied(path, old, new):
        return bool(judge_edits(locate(project.path), [Edit(path, old, new)]))

    bad = BAD.encode()
    assert (
        is_denied("new.py", None, bad)
        and is_denied("vendor/a.c", b"1\n", None)
        and is_denied("vendor/b", None, b"")
    )
    assert not (
        is_denied("old.py", bad, bad + b"x\n")
        or is_denied("old.py", b"", bad)
        or is_denied("tmp/a.py", None, bad)
    )
    assert not is_denied("vendor/a.c", b"2\n", b"1\n")


def test_patterns_and_globs_outlast_a_formatter(either):
    patterns = [
        "\\.unwrap\\(\\)",
        "x.*y.*z",
        "__init__",
        "<a>|b\\|c",
        "`x`",
        "a  b &#60; and many more words",
    ]
    ref = guarded(either, "--in", "**/__tests__/**", *(f"--forbid={pattern}" for pattern in patterns))
    if (either.path / "context/changes").exists():
        either.tool("gather")
    either.write("context/details.md", mdformat.text(either.read("context/details.md"), options={"wrap": 30}))
    [guard] = either.json("guard", "list")["guards"]
    assert (guard["in"], guard["forbid"]) == (["**/__tests__/**"], patterns)
    for pattern in ("a.b*c*", "a\\.b\\*c\\*"):  # As prose, they would look the same.
        either.tool("guard", ref, "--forbid", pattern, "--in", "")
        [guard] = either.json("guard", "list")["guards"]
        assert (guard["in"], guard["forbid"]) == ([], [pattern])


def test_an_exception_takes_a_path_as_the_finding_names_it_in_any_folder(project):
    ref = guarded(project, "--in", "vendor", "--frozen")
    commit(project, {"vendor/{a,b}[.c": "1\n"}, code=1)
    project.tool("guard", "allow", ref, "../../outside", "--why", "a fix", cwd="vendor", code=1)
    project.tool("guard", "allow", ref, "vendor/{a,b}[.c", "--why", "a fix", cwd="vendor")
    commit(project, {})


def test_an_edit_in_a_frozen_submodule_is_denied(world, project):
    world.repo("lib")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "vendor/lib")
    commit(project, {})
    ref = guarded(project, "--in", "vendor", "--frozen")
    edit = {"tool_name": "Write", "tool_input": {"file_path": "vendor/lib/app.py", "content": "1"}}
    call = json.dumps(edit | {"cwd": str(project.path)})
    assert (
        "vendor/lib: this file is frozen" in project.tool("agent-hook", "claude", "guard", stdin=call).stdout
    )
    project.tool("guard", "allow", ref, "vendor/lib", "--why", "a fix")
    assert project.tool("agent-hook", "claude", "guard", stdin=call).stdout == ""


def with_a_branch(clone, files):
    clone.git("switch", "--quiet", "--create", "side")
    commit(clone, files, "--no-verify")
    clone.git("switch", "--quiet", "main")


def test_a_squash_that_was_given_up_excuses_nothing(project):
    guarded(project, "--forbid", "import requests")
    with_a_branch(project, {"b.py": "x = 1\n"})
    project.git("merge", "--squash", "side")
    project.git("restore", "--staged", "--worktree", ".")
    assert "requests has no async" in commit(project, {"a.py": BAD}, code=1).stderr


def test_a_range_holds_a_merge_to_what_neither_side_had(project):
    guarded(project, "--forbid", "import requests")
    with_a_branch(project, {"b.py": "x = 1\n"})
    project.git("switch", "--quiet", "--create", "work")
    project.git("merge", "--no-ff", "--no-commit", "side")
    commit(project, {"a.py": BAD})
    assert ranged(project) == [("decision-broken", "a.py")]


def test_a_range_that_takes_back_what_was_needed_lacks_it(project):
    commit(project, {"db/schema.sql": "", "NEWS": ""})
    guarded(project, "--in", "db", "--needs", "NEWS")
    project.git("switch", "--quiet", "--create", "work")
    commit(project, {"db/schema.sql": "a\n", "NEWS": "a\n"})
    assert ranged(project) == []
    commit(project, {"NEWS": ""})
    assert ranged(project) == [("decision-broken", "db/schema.sql")]


def test_a_conflict_in_a_frozen_file_may_be_resolved(project):
    with_a_branch(project, {"gen/x": "theirs\n"})
    commit(project, {"gen/x": "ours\n", "gen/y": ""})
    guarded(project, "--in", "gen", "--frozen")
    project.git("merge", "side", code=1)
    edits = [Edit(path, project.read(path).encode(), b"theirs\n") for path in ("gen/x", "gen/y")]
    assert [finding.path for finding in judge_edits(locate(project.path), edits)] == ["gen/y"]


@pytest.mark.parametrize(("folder", "typed"), [("app/[id]", "*.tsx"), ("app/[id]", "."), (".", "app/[id]")])
def test_the_name_of_a_folder_is_no_pattern(project, folder, typed):
    commit(project, {"app/[id]/p.tsx": "", "app/i/p.tsx": ""})
    project.tool("decide", "Keep the page", "--why", "it is made", "--in", typed, "--frozen", cwd=folder)
    commit(project, {"app/i/p.tsx": "x\n"})
    assert "it is made" in commit(project, {"app/[id]/p.tsx": "x\n"}, code=1).stderr


def test_a_guard_whose_folder_was_renamed_is_marked(either):
    commit(either, {"packages/api/a.js": "let a = 1\n"})
    ref = guarded(either, "--in", "packages/api", "--forbid", "eval")
    either.git("mv", "packages/api", "packages/server")
    either.commit_all()
    [mark] = either.json("resume")["stale"]
    assert mark["id"] == ref and "packages/server" in mark["why"]


def test_a_place_is_marked_when_it_goes_and_not_when_its_namesake_does(project):
    commit(
        project, {"user_service/a.py": "x\n", "lib/a.py": "y\n", "m.py": "def user_service():\n    pass\n"}
    )
    guarded(project, "--in", "user_service", text="Keep it small")
    ref = guarded(project, "--in", "lib")
    project.git("rm", "-r", "lib", "m.py")
    project.commit_all()
    assert [mark["id"] for mark in project.json("resume")["stale"]] == [ref]


def test_a_merge_is_not_blamed_for_following_a_rename(project):
    commit(project, {"a.py": "".join(f"line{n}\n" for n in range(9))})
    with_a_branch(project, {"a.py": project.read("a.py") + "more\n"})
    project.git("mv", "a.py", "made.py")
    project.commit_all()
    guarded(project, "--in", "made.py", "--frozen")
    project.git("merge", "--no-edit", "side")
    assert ranged(project, "HEAD^..HEAD") == []
    project.git("reset", "--hard", "HEAD^")
    project.git("merge", "--squash", "side")
    project.git("commit", "--no-edit")


def test_a_guard_follows_the_revert_of_a_gathered_change(team):
    guarded(team, "--in", "vendor", "--frozen", text="Vendor stays")
    ref = guarded(team, "--forbid", "import requests")
    team.tool("revoke", ref, "--yes")
    commit(team, {"a.py": ""})
    revoking = team.head()
    team.tool("gather")
    commit(team, {"b.py": BAD})
    team.git("revert", "--no-edit", revoking)
    commit(team, {"c.py": BAD}, code=1)
    commit(team, {}, "--no-verify")
    assert ranged(team, "HEAD^..HEAD") == [("decision-broken", "c.py")]


@pytest.mark.parametrize("settling", [["confirm"], ["guard", "--in", ""]])
def test_guards_for_different_places_are_not_joined_in_silence(either, settling):
    either.git("switch", "--quiet", "--create", "side")
    guarded(either, "--forbid", "import requests")
    either.git("switch", "--quiet", "main")
    ref = guarded(either, "--forbid", "import requests", "--in", "api")
    either.git("merge", "--no-edit", "side")
    assert "decision-disputed" in either.codes()
    either.tool(settling[0], ref, *settling[1:])
    assert "decision-disputed" not in either.codes()
