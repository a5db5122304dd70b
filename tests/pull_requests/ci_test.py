"""`ci` writes its files beside the user's, and `uninstall --purge` takes them back."""

import json
import sys

import pytest
import yaml

from tests.mcp_server.server_test import serve
from tests.world import TOKEN

PACKAGE = "git+https://example.invalid/git-alltoone@v1"
CHECK, GATHER = ".github/workflows/alltoone-check.yml", ".github/workflows/alltoone-gather.yml"


def added(clone, *args):
    before = clone.files()
    clone.tool("ci", *args)
    assert before.items() <= clone.files().items()
    return sorted(clone.files().keys() - before.keys())


@pytest.mark.parametrize("site", ["github", "gitea", "forgejo", "gitlab"])
def test_the_files_are_written_once_and_purged(either, site):
    head, paths = either.head(), added(either, site, "--package", PACKAGE)
    assert len(paths) == 2 and all(path.startswith(f".{site}") for path in paths)
    assert all(isinstance(yaml.safe_load(either.read(path)), dict) for path in paths)
    assert "up to date" in either.tool("ci", site).stdout
    assert either.head() == head
    either.commit_all("Add CI")
    either.tool("uninstall", "--purge", "--yes")
    assert sorted(path.name for path in either.path.iterdir()) == [".git", "README.md", "app.py"]
    assert either.status() == ""


def test_the_package_is_asked_for_stays_text_and_is_kept(team):
    assert "--package" in team.tool("ci", "github").stderr
    odd = 'пакет @ git+https://example.invalid/a@site@ #"x": \\1'
    assert "--package" not in team.tool("ci", "github", "--package", odd).stderr
    assert yaml.safe_load(team.read(CHECK))["env"] == {"ALLTOONE_PACKAGE": odd}
    for path in (CHECK, GATHER):
        team.edit(path, json.dumps(odd, ensure_ascii=False), "./tools/by-hand.whl")
        team.write(path, team.read(path).replace("\n", "\r\n"))
    team.tool("ci", "github", "--protected")
    workflow = yaml.safe_load(team.read(GATHER))
    assert workflow["env"] == {"ALLTOONE_PACKAGE": "./tools/by-hand.whl"}
    assert workflow["permissions"] == {"contents": "write", "pull-requests": "write"}


def test_bad_input_writes_nothing(team):
    assert "github, gitea, forgejo, gitlab" in team.tool("ci", "jenkins", code=2).stderr
    for package in ("a\nb", f"git+https://{TOKEN}@example.invalid/a"):
        assert TOKEN not in team.tool("ci", "github", "--package", package, code=1).output
    assert team.status() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_no_link_is_followed(team):
    outside = team.world.plain()
    (team.path / ".github").symlink_to(outside.path)
    assert "symbolic link" in team.tool("ci", "github", "--yes", code=1).stderr
    team.tool("uninstall", "--purge", "--yes")
    assert outside.files() == {}


def test_an_edited_file_is_replaced_only_after_a_yes_and_never_purged(team):
    team.tool("ci", "github")
    team.edit(GATHER, "ubuntu-latest", "self-hosted")
    before = team.files()
    assert GATHER in team.tool("ci", "github", "--package", PACKAGE, code=1).stderr
    assert team.files() == before
    team.tool("ci", "github", "--yes")
    (copy,) = (team.path / ".git/alltoone/replaced").rglob("*.yml")
    assert copy.read_bytes() == before[GATHER] != team.files()[GATHER]
    team.write(GATHER, before[GATHER])
    assert f"{GATHER} still has CI" in team.tool("uninstall", "--purge", "--yes").stderr
    assert (team.files()[GATHER], CHECK in team.files()) == (before[GATHER], False)


@pytest.mark.parametrize(
    ("site", "theirs", "ours"),
    [("gitea", "github", "github"), ("forgejo", "gitea", "gitea"), ("gitea", "forgejo", "gitea")],
)
def test_no_new_folder_hides_the_users_workflows(team, site, theirs, ours):
    team.write(f".{theirs}/workflows/test.yml", "on: push\n")
    assert {path.partition("/")[0] for path in added(team, site)} == {f".{ours}"}


def test_the_users_pipeline_on_gitlab_is_never_edited_or_broken(team):
    team.write(".gitlab-ci.yml", "test:\n  script: [make]\n")
    assert added(team, "gitlab", "--yes") == [".gitlab/alltoone.yml"]
    assert "- local: .gitlab/alltoone.yml" in team.tool("ci", "gitlab").stderr
    team.append(".gitlab-ci.yml", "include:\n  - local: .gitlab/alltoone.yml\n")
    assert "include" not in team.tool("ci", "gitlab").stderr
    said = team.tool("uninstall", "--purge", "--yes").stderr
    for path in (".gitlab-ci.yml", ".gitlab/alltoone.yml"):
        assert f"{path} still has CI" in said and path in team.files()


def test_files_that_a_sparse_checkout_leaves_out_are_named_and_kept(team):
    team.tool("ci", "github")
    team.commit_all("Add CI")
    team.git("sparse-checkout", "set", "context")
    assert "git sparse-checkout add .github" in team.tool("ci", "github", code=1).stderr
    assert f"{GATHER} still has CI" in team.tool("uninstall", "--purge", "--yes").stderr


def test_through_mcp(project):
    project.write(CHECK, "on: push\n")

    async def talk(chat):
        assert "confirm=true" in await chat("ci", site="github", refused=True)
        done = json.loads(await chat("ci", site="github", protected=True, package=PACKAGE, confirm=True))
        assert done["written"] == [CHECK, GATHER]
        assert "config workflow pull-requests" in done["notices"][-1]

    serve(project, talk, "--advanced")
    assert PACKAGE in project.read(CHECK)
