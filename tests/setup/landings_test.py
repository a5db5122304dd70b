import pytest

from git_alltoone.setup.detect_workflow import Commit, evidence

ME, SITE = "me@example.invalid", "noreply@github.com"
BY_HAND = [Commit(f"own{number}", ME, ME, "Work\n") for number in range(9)]


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #7 from ann/retry\n\nAdd retry",
        "Merge pull request 'Add retry' (#7) from retry into main",
        "Add retry (#7)\n\nReviewed-on: https://example.invalid/team/app/pulls/7",
        "Merge branch 'retry' into 'main'",
        "Add retry\n\nSee merge request team/app!7",
        "Merged in retry (pull request #7)",
        "Pull request #7: Add retry",
        "Merged PR 7: Add retry",
    ],
)
def test_one_message_of_a_site_is_enough(message):
    assert evidence([*BY_HAND, Commit("it", ME, ME, message)], has_remote=False) == "it"


@pytest.mark.parametrize(
    ("author", "committer", "message", "needed"),
    [
        (ME, SITE, "Add retry (#7)", 1),
        (ME, ME, "Add retry (#7)", 2),
        (ME, SITE, "Add retry", 2),
        ("ann@example.invalid", ME, "Add retry", 2),
        (ME, SITE, "Update README.md", None),
        (ME, ME, "Merge branch 'retry' into develop", None),
        (ME, ME, "Merge branch 'main' of example.invalid:team/app", None),
        (ME, ME, "Fix #7, as in pull request 3", None),
        ("1+dependabot[bot]@users.noreply.github.com", SITE, "Bump flask (#7)", None),
        (ME, SITE, "Merge pull request #7 from me/dependabot/pip/flask", None),
    ],
)
def test_what_a_person_could_leave_has_to_be_a_habit(author, committer, message, needed):
    commit = Commit("it", author, committer, message)
    assert next((n for n in range(5) if evidence(BY_HAND + [commit] * n, has_remote=True)), None) == needed


@pytest.mark.parametrize(("options", "workflow"), [((), "pull-requests"), (("--direct",), "direct")])
def test_init_follows_the_default_branch_unless_told_and_never_switches(world, options, workflow):
    repo = world.repo()
    repo.git("branch", "older")
    repo.git("commit", "--allow-empty", "--message", "Merge pull request #7 from ann/retry")
    merge = repo.head()[:7]
    repo.git("switch", "older")
    assert (f"since commit {merge} shows" in repo.tool("init", *options).stderr) == (not options)
    for again in ((), ("--direct",), ("--pull-requests",)):
        said = repo.tool("init", *again).stderr
        assert ("keeps its workflow" in said) == (again not in ((), (f"--{workflow}",)))
        assert (repo.json("config")["workflow"], repo.status()) == (workflow, "")


def test_a_folder_of_the_users_keeps_the_project_direct(world):
    repo = world.repo()
    repo.write("context/changes/plan.md", "Mine\n")
    repo.commit_all("Merged PR 7: Add a plan")
    assert "holds the project's own files" in repo.tool("init").stderr
    assert repo.json("config")["workflow"] == "direct"
