"""The shell steps of the CI files, against a bare repository."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.hosting.jobs import CHECK, GATHER, checkout, run_actions, run_gitlab
from tests.world import TOKEN, Clone

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the jobs run on Linux")

GATHERING = "refs/heads/alltoone/gather"


class Site:
    """Gitea's and Forgejo's steps are GitHub's."""

    def __init__(self, team, name, *options, api=""):
        self.team, self.name, self.api = team, name, api
        team.tool("ci", name, *options)
        team.commit_all("Add CI")
        team.world.publish(team)
        self.origin = Clone(team.world, team.world.folder / "origin.git")
        self.origin.git("config", "receive.advertisePushOptions", "true")

    def land(self, task):
        self.team.git("pull", "--quiet", "--ff-only")
        self.team.tool("todo", "add", task)
        self.team.commit_all(task)
        self.team.git("push", "--quiet")

    def checkout(self, ref="main"):
        return checkout(self.team.world, self.origin.path, ref)

    def run(self, job, code=0, clone=None):
        clone = clone or self.checkout()
        if self.name == "gitlab":
            done = run_gitlab(clone, clone.read(".gitlab/alltoone.yml"), job, {})
        else:
            github = {"base_ref": "main", "event": {"repository": {"default_branch": "main"}}}
            github |= {"api_url": self.api, "repository": "team/app", "token": "of-the-job"}
            done = run_actions(clone, clone.read(f".github/workflows/{job}.yml"), github)
        assert done.returncode == code, done.output
        return done.output

    def refs(self):
        listed = self.origin.git("for-each-ref", "--format=%(refname) %(objectname)").stdout
        return dict(map(str.split, listed.splitlines()))

    def gathered(self, ref="main"):
        """The tasks in handoff.md, with nothing left waiting."""
        clone = self.checkout(ref)
        assert clone.json("gather", "--dry-run")["files"] == []
        assert clone.json("check")["ok"]
        return clone.tasks()

    def rival(self, clone, *tasks):
        """Each of these lands just before one push from that clone."""
        for number, task in enumerate(tasks):
            self.team.tool("todo", "add", task)
            self.team.commit_all(task)
            self.team.git("push", "--quiet", "origin", f"HEAD:refs/rivals/{number}")
        clone.script(
            ".git/receive",
            """#!/bin/sh
            for ref in $(git -C "$1" for-each-ref --count=1 --format='%(refname)' refs/rivals); do
                git -C "$1" update-ref refs/heads/main "$ref" && git -C "$1" update-ref -d "$ref"
            done
            exec git receive-pack "$1"
            """,
        )
        clone.git("config", "remote.origin.receivepack", clone.path / ".git/receive")


class Pulls(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        code, message = self.server.answers.pop(0)
        self.send_response(code)
        self.end_headers()
        self.wfile.write(json.dumps({"message": message}).encode())


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Pulls) as server:
        server.asked, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ["github", "gitlab"])
def test_the_check_passes_a_change_and_fails_a_secret(team, name):
    site = Site(team, name)
    team.git("switch", "--create", "work")
    team.tool("todo", "add", "Buy shelves")
    team.commit_all()
    team.git("push", "--quiet", "origin", "work")
    assert "Memory is healthy" in site.run(CHECK, clone=site.checkout("work"))
    team.write("context/changes/000009-7c1e40aa-key.txt", f"note added: The key is {TOKEN}\n")
    team.commit_all("Leak", "--no-verify")
    team.git("push", "--quiet", "--no-verify", "origin", "work")
    said = site.run(CHECK, 1, site.checkout("work"))
    assert "secret" in said and TOKEN not in said


@pytest.mark.parametrize("name", ["github", "gitlab"])
def test_gathering_tries_again_after_another_push_and_then_rests(team, name):
    site = Site(team, name)
    site.land("Buy shelves")
    site.rival(clone := site.checkout(), "Paint the door")
    assert "rejected" in site.run(GATHER, clone=clone)
    assert site.gathered() == ["Buy shelves", "Paint the door"]
    subjects = site.origin.git("log", "-3", "--format=%s").stdout.splitlines()
    assert subjects == ["ctx: v2", "Paint the door", "Buy shelves"]
    before = site.refs()
    assert "Nothing to gather" in site.run(GATHER)
    assert site.refs() == before


def test_gathering_gives_way_to_a_stream_of_pushes(team):
    site, tasks = Site(team, "github"), [f"Task {number}" for number in range(6)]
    site.land(tasks[0])
    site.rival(clone := site.checkout(), *tasks[1:])
    assert "wait for the next run" in site.run(GATHER, clone=clone)
    assert site.refs() == {"refs/heads/main": team.head()}


def test_a_refused_push_fails_at_once_and_names_the_other_way(team):
    site = Site(team, "github")
    site.land("Buy shelves")
    site.origin.script("hooks/pre-receive", "#!/bin/sh\necho The branch is protected\nexit 1\n")
    said = site.run(GATHER, 1)
    assert said.count("The branch is protected") == 1 and "git alltoone ci github --protected" in said


def test_one_pull_request_is_rebuilt_until_it_lands(team, api):
    site = Site(team, "github", "--protected", api=api.url)
    site.land("Buy shelves")
    api.answers += [(403, "Actions may not create pull requests")]
    assert "Actions may not create" in site.run(GATHER, 1)
    api.answers += [(201, ""), (422, "A pull request already exists for team:alltoone/gather.")]
    site.rival(clone := site.checkout(), "Paint the door")
    site.run(GATHER, clone=clone)
    request = {"title": "Gather memory", "head": "alltoone/gather", "base": "main"}
    assert api.asked == [("/repos/team/app/pulls", "token of-the-job", request)] * 3
    assert site.refs()["refs/heads/main"] == team.head()
    assert site.origin.git("rev-parse", f"{GATHERING}~").stdout.strip() == team.head()
    assert site.gathered(GATHERING) == ["Buy shelves", "Paint the door"]
    assert "warning" not in site.run(CHECK, clone=site.checkout(GATHERING))
    site.origin.git("update-ref", "refs/heads/main", GATHERING)
    site.run(GATHER)
    assert list(site.refs()) == ["refs/heads/main"]


def test_a_merge_request_is_opened_by_the_push_and_goes_with_a_revert(team):
    site = Site(team, "gitlab", "--protected")
    site.land("Buy shelves")
    site.origin.script("hooks/post-receive", "#!/bin/sh\nenv | grep ^GIT_PUSH_OPTION_\n")
    said = site.run(GATHER)
    assert "=merge_request.create" in said and "=merge_request.target=main" in said
    assert site.gathered(GATHERING) == ["Buy shelves"]
    team.git("revert", "--no-edit", "HEAD")
    team.git("push", "--quiet")
    site.run(GATHER)
    assert site.refs() == {"refs/heads/main": team.head()}


def test_with_no_package_nothing_is_installed_and_the_job_says_why(team):
    clone = Site(team, "gitlab", "--protected").checkout()
    done = run_gitlab(clone, clone.read(".gitlab/alltoone.yml"), CHECK, {}, install={"PIP_NO_INDEX": "1"})
    assert done.returncode and "git alltoone ci gitlab --protected --package" in done.stderr


def test_the_check_runs_in_a_merge_queue(team):
    site = Site(team, "github")
    github = {"event": {"merge_group": {"base_sha": team.head()}}}
    team.write("context/changes/000009-7c1e40aa-key.txt", f"note added: The key is {TOKEN}\n")
    team.commit_all("Leak", "--no-verify")
    team.git("push", "--quiet", "--no-verify", "origin", "HEAD:refs/heads/gh-readonly-queue/main/pr-1")
    text = team.read(f".github/workflows/{CHECK}.yml")
    assert "on: [pull_request, merge_group]" in text
    done = run_actions(site.checkout("gh-readonly-queue/main/pr-1"), text, github)
    assert done.returncode == 1 and "secret" in done.output


@pytest.mark.parametrize(
    ("name", "refusal", "code", "advice"),
    [
        ("github", "GH006: A pull request for this branch has been added to a merge queue.", 0, "next run"),
        ("gitlab", "You are not allowed to upload code.", 1, "Job token permissions"),
    ],
)
def test_a_queued_request_is_waited_for_and_any_other_refusal_fails(team, name, refusal, code, advice):
    site = Site(team, name, "--protected")
    site.land("Buy shelves")
    site.origin.script("hooks/pre-receive", f"#!/bin/sh\necho '{refusal}'\nexit 1\n")
    said = site.run(GATHER, code)
    assert refusal in said and advice in said
