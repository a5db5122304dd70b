"""The CI files before their checkers, and as a real Gitea hands them to a runner: make test-hosting."""

import pytest
import yaml

from tests.hosting.gitea import Runner, program, until
from tests.hosting.jobs import CHECK, GATHER, checkout, evaluated, run_actions, run_gitlab
from tests.pull_requests.branches import branch, waiting
from tests.world import FROM_WHEELS, SOURCE

BOTH_WAYS = pytest.mark.parametrize("options", [(), ("--protected",)], ids=["pushing", "protected"])


@BOTH_WAYS
@pytest.mark.parametrize("site", ["github", "gitea", "forgejo"])
def test_actionlint_accepts_the_workflows(team, site, options):
    team.tool("ci", site, *options, "--package", "git+https://example.invalid/a@v1")
    team.write("labels.yml", "self-hosted-runner: {labels: [docker]}\n")
    files = [f".{site}/workflows/{job}.yml" for job in (CHECK, GATHER)]
    team.run(
        program("actionlint"), "-config-file", "labels.yml", "-shellcheck", program("shellcheck"), *files
    )


@BOTH_WAYS
def test_gitlabs_schema_and_shellcheck_accept_the_jobs(team, options):
    team.tool("ci", "gitlab", *options)
    files = (".gitlab-ci.yml", ".gitlab/alltoone.yml")
    team.run(program("check-jsonschema"), "--builtin-schema", "vendor.gitlab-ci", *files)
    for job in yaml.safe_load(team.read(files[1])).values():
        (script,) = job.get("script") or job["before_script"]
        team.run(program("shellcheck"), "--shell=sh", "-", stdin=script)


def run_next(world, hosted, runner, name, code=0, install=None):
    """Gives the output of the next job of that name. Checks may come first: Gitea can queue one twice."""
    while True:
        with runner.job() as (text, github, secrets):
            ((found, job),) = yaml.safe_load(text)["jobs"].items()
            default = github["event"]["repository"]["default_branch"]
            if "if" in job and github["ref"] != f"refs/heads/{default}":
                continue
            print(found, github["event_name"], github["ref"], github["event"].get("action"))
            assert found in (name, CHECK)
            token = evaluated(job["steps"][0]["with"].get("token", github["token"]), github, secrets)
            clone = checkout(world, hosted.address(token), github["ref"])
            done = run_actions(clone, text, github, secrets, install)
            assert done.returncode == (code if found == name else 0), done.output
            if found == name:
                return done.output


def start(gitea, team, site, *options):
    team.tool("ci", site, *options, "--package", SOURCE)
    hosted = gitea.publish(team)
    team.commit_all("Add CI")
    team.git("push", "--quiet")
    return hosted


def propose(team, hosted, name):
    branch(team, name, f"todo add {name}")
    team.git("push", "--quiet", "origin", name)
    return hosted.open(name), team.git("rev-parse", name).stdout.strip()


def protect(hosted):
    hosted.ask("POST", "/branch_protections", {"rule_name": "main", "enable_push": False})


def on_main(world, hosted):
    clone = checkout(world, hosted.address(), "main")
    return sorted(clone.tasks()), len(waiting(clone))


def test_gitea_checks_and_gathers_with_the_jobs_own_token(world, gitea, team):
    runner = Runner(hosted := start(gitea, team, "gitea"))
    number, tip = propose(team, hosted, "Paint")
    assert "Memory is healthy" in run_next(world, hosted, runner, CHECK)
    hosted.merge(number, "squash", tip)
    assert "Gathered 1 change" in run_next(world, hosted, runner, GATHER, install=FROM_WHEELS)
    assert list(world.folder.glob("*.home/*/bin/git-alltoone"))
    assert on_main(world, hosted) == (["Paint"], 0)

    protect(hosted)
    number, tip = propose(team, hosted, "Sand")
    run_next(world, hosted, runner, CHECK)  # So the job's own push started nothing.
    hosted.merge(number, "merge", tip)
    assert "ci gitea --protected" in run_next(world, hosted, runner, GATHER, code=1)


def test_a_pull_request_that_breaks_a_guard_fails_its_check(world, gitea, team):
    team.tool("decide", "Use httpx", "--why", "It has async", "--forbid", "import requests")
    team.tool("pack")
    runner = Runner(hosted := start(gitea, team, "gitea"))
    team.git("switch", "--quiet", "--create", "client")
    team.write("client.py", "import requests\n")
    team.commit_all("Add a client", "--no-verify")
    team.git("push", "--quiet", "origin", "client")
    hosted.open("client")
    said = run_next(world, hosted, runner, CHECK, code=1)
    assert "client.py:1" in said and "It has async" in said


def test_gitea_gathers_through_one_pull_request_on_a_protected_branch(world, gitea, team):
    runner = Runner(hosted := start(gitea, team, "gitea", "--protected"))
    protect(hosted)
    for name in ("Paint", "Sand"):
        number, tip = propose(team, hosted, name)
        run_next(world, hosted, runner, CHECK)
        hosted.merge(number, "rebase", tip)
        if name == "Paint":
            assert "ALLTOONE_TOKEN" in run_next(world, hosted, runner, GATHER, code=1)
            hosted.ask("PUT", "/actions/secrets/ALLTOONE_TOKEN", {"data": gitea.token})
            hosted.ask("POST", f"/actions/workflows/{GATHER}.yml/dispatches", {"ref": "main"})
        run_next(world, hosted, runner, GATHER)
        assert "warning" not in run_next(world, hosted, runner, CHECK)
    (request,) = hosted.ask("GET", "/pulls?state=open")
    assert (request["title"], on_main(world, hosted)) == ("Gather memory", (["Paint", "Sand"], 2))
    tip = checkout(world, hosted.address(), "alltoone/gather").head()
    until(lambda: hosted.ask("GET", f"/pulls/{request['number']}")["head"]["sha"] == tip, "the new head")
    hosted.merge(request["number"], "squash", tip)
    assert "Nothing to gather" in run_next(world, hosted, runner, GATHER)
    assert on_main(world, hosted) == (["Paint", "Sand"], 0)
    assert "alltoone/gather" not in team.git("ls-remote", "--heads", "origin").stdout


def test_gitlabs_job_installs_and_pushes_with_the_users_token(world, gitea, team):
    """Gitea stands in for a server that takes a token as the password."""
    team.tool("todo", "add", "Paint")
    hosted = start(gitea, team, "gitlab")
    clone, address = checkout(world, hosted.address(), "main"), f"{gitea.url}/{hosted.name}"
    clone.git("remote", "set-url", "origin", address)
    variables = {"ALLTOONE_TOKEN": gitea.token, "CI_PROJECT_URL": address}
    done = run_gitlab(clone, clone.read(".gitlab/alltoone.yml"), GATHER, variables, FROM_WHEELS)
    assert done.returncode == 0 and gitea.token not in done.output, done.output
    assert list(world.folder.glob("*.home/*/bin/git-alltoone"))
    assert on_main(world, hosted) == (["Paint"], 0)
