"""Pull requests land on a real Gitea, by its own merge: make test-hosting."""

import random

import pytest

from tests.hosting.gitea import until
from tests.hosting.jobs import GATHER, checkout, run_actions
from tests.pull_requests.branches import do, listed, waiting

BASE = (
    *(f"todo add '{task}'" for task in ("Add retry", "Send receipts", "Rotate keys", "Trim logs", "Stay")),
    "decide 'Use MySQL' --why habit",
    "decide 'Deploy on Fridays' --why quiet",
    "question add 'Which port?'",
    "question add 'Which region?'",
    "file add app.py --role 'the entry point'",
    "pack",
    "gather",
)
# Each is a pull request, and each command in it a commit.
WORK = [
    ["todo done 'Add retry'", "lesson 'Retries pile up' --cause 'no jitter' --fix 'add jitter'"],
    ["todo done 'Add retry'", "remember 'The gateway times out at 30 s'"],
    ["todo done 'Send receipts'"],
    ["todo edit 'Send receipts' 'Send receipts as PDF'"],
    ["todo edit 'Rotate keys' 'Rotate keys monthly'"],
    ["todo edit 'Rotate keys' 'Rotate keys weekly'"],
    ["todo add 'Write the changelog'", "todo drop 'Trim logs'"],
    ["todo add 'Write the changelog'", "question pause region"],
    ["todo add 'Fix the build'", "todo done 'Fix the build'"],
    ["todo add 'Fix the build'"],
    ["decide 'Use SQLite' --why 'one file' --supersedes MySQL --yes"],
    ["decide 'Use Postgres' --why replicas --supersedes MySQL --yes"],
    ["question resolve port --answer 8080"],
    ["question resolve port --answer 9090", "revoke Fridays --yes"],
    ["file add README.md --role 'for users' --yes", "file rm app.py"],
    ["file add README.md --role 'for buyers' --yes"],
    ["todo add 'Отправить счёт' --first", "remember 'Счета уходят по средам'"],
    ["todo add '导出报表' --later", "question add '用哪个数据库？'"],
    ["goal 'Send invoices on time' --yes", "remember 'Name tests for behaviour' --kind convention"],
    ["todo add 'Draft it'", "todo edit 'Draft it' 'Publish the API'", "pack --note 'Stopped at the API'"],
]
TASKS = [
    *(
        "Fix the build",
        "Publish the API",
        "Rotate keys weekly",
        "Send receipts as PDF",
    ),
    *("Stay", "Write the changelog", "Отправить счёт", "导出报表"),
]
WARNINGS = ["answer-disputed", "closed-and-listed", "decision-disputed", "wording-disputed"]


def work_on(clone, name, commands):
    """Gives the branch's tip."""
    clone.git("switch", "--quiet", "--create", name, "main")
    for command in commands:
        do(clone, command)
        clone.write(f"{name}.py", f"# {command}\n")
        clone.commit_all(f"Work on {name}")
    tip = clone.head()
    clone.git("switch", "--quiet", "main")
    return tip


def essence(clone):
    """All but the order of what was added side by side."""
    shown = listed(clone)
    shown["facts"] = [note["text"] for note in clone.json("recall", "--kind", "fact")["results"]]
    shown["todo"] = [task["text"] for task in shown["todo"]]
    return {key: sorted(value, key=str) if isinstance(value, list) else value for key, value in shown.items()}


def fresh_clone(world, hosted):
    clone = checkout(world, hosted.address(), "main")
    clone.git("switch", "--quiet", "main")
    return clone


def gather_as_ci_does(world, hosted):
    clone = checkout(world, hosted.address(), "main")
    context = {"event": {"repository": {"default_branch": "main"}}}
    done = run_actions(clone, clone.read(f".gitea/workflows/{GATHER}.yml"), context)
    assert done.returncode == 0 and "Gathered" in done.stdout, done.output


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_twenty_pull_requests_end_as_a_local_merge_does(world, gitea, project, method):
    team, rng = world.project("team", "--pull-requests"), random.Random(method)
    team.tool("ci", "gitea")
    team.commit_all("Add CI")
    tips = {}
    for clone in (project, team):
        do(clone, *BASE)
        tips = {f"work{n}": work_on(clone, f"work{n}", commands) for n, commands in enumerate(WORK)}
    hosted = gitea.publish(team)
    team.git("push", "--quiet", "origin", *tips)
    numbers = {name: hosted.open(name) for name in tips}
    gathers = rng.sample(range(len(tips) - 1), 6)
    for turn, name in enumerate(rng.sample(list(tips), len(tips))):
        hosted.merge(numbers[name], method, tips[name])
        project.git("merge", "--no-edit", name)
        if turn in gathers:
            gather_as_ci_does(world, hosted)

    expected, fresh = essence(project), fresh_clone(world, hosted)
    assert (len(tips), expected["todo"], expected["codes"], len(expected["facts"])) == (
        20,
        TASKS,
        WARNINGS,
        2,
    )
    assert len(list(fresh.path.glob("work*.py"))) == 20 and waiting(fresh)
    assert essence(fresh) == expected
    assert fresh.codes() == project.codes()
    gather_as_ci_does(world, hosted)
    gathered = fresh_clone(world, hosted)
    assert listed(gathered) == listed(fresh) and not waiting(gathered)
    assert essence(gathered) == expected


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_a_branch_from_before_the_switch_lands_after_repair(world, gitea, project, method):
    do(project, *BASE)
    work_on(project, "old", ["todo done 'Add retry'", "todo add 'Paint'", "decide Oak --why 'it lasts'"])
    work_on(project, "new", ["todo add 'Sand'", "todo done 'Trim logs'"])
    direct = checkout(world, project.path, "old")
    direct.tool("install")
    direct.git("merge", "--no-edit", "origin/new")
    do(project, "config workflow pull-requests", "pack", "todo add 'Sand'", "todo done 'Trim logs'", "gather")
    hosted = gitea.publish(project)
    project.git("switch", "--quiet", "old")
    project.git("push", "--quiet", "origin", "old")
    number = hosted.open("old")
    assert not hosted.ask("GET", f"/pulls/{number}")["mergeable"]
    assert "shared-edit" in project.codes("--range", "origin/main..HEAD")

    project.tool("repair", "--to-changes", "origin/main")
    project.git("push", "--quiet", "origin", "old")
    until(lambda: hosted.ask("GET", f"/pulls/{number}")["mergeable"], "the conflict to go")
    hosted.merge(number, method, project.head())
    fresh = fresh_clone(world, hosted)
    assert essence(fresh)["todo"] == ["Paint", "Rotate keys", "Sand", "Send receipts", "Stay"]
    assert essence(fresh) == essence(direct)
    fresh.tool("gather")
    assert essence(fresh) == essence(direct)
