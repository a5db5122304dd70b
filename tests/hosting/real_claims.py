"""Eight clones work through a plan by pull requests, with their claims on a real Gitea: make test-hosting."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hosting.gitea import until
from tests.hosting.real_pull_requests import fresh_clone
from tests.pull_requests.branches import do
from tests.world import Clone

# Eight parents of four steps each. A step waits for another, and half of the parents for another parent.
PLAN = "".join(
    f"- [ ] Part {part}.\n"
    + (f"  After: Part {part - 4}.\n" if part > 3 else "")
    + "".join(f"  - [ ] Step {part}-{step}\n" for step in range(4))
    + f"    After: Step {part}-0\n"
    for part in range(8)
)
TASKS = sorted(line.partition("] ")[2] for line in PLAN.splitlines() if "[ ]" in line)


class Team:
    def __init__(self, world, hosted):
        self.world, self.hosted, self.done, self.button = world, hosted, [], threading.Lock()
        self.landed = threading.Condition()

    def clone(self, name):
        Clone(self.world, self.world.folder).git("clone", "--quiet", self.hosted.address(), name)
        return Clone(self.world, self.world.folder / name)

    def claim(self, clone):
        """None once every task has landed."""
        for _ in range(60):
            clone.git("fetch", "--quiet", "origin", "main")
            clone.git("switch", "--quiet", "--detach", "origin/main")
            said = clone.tool("todo", "start", "--json", code=None)
            if "this clone alone" in said.stderr:  # Gitea shares this machine, and may be slow to answer.
                print(said.stderr)
                clone.tool("todo", "stop")
            elif not said.returncode:
                return json.loads(said.stdout)
            if "there is no open task" in said.stderr:
                return None
            with self.landed:
                self.landed.wait(15)
        raise AssertionError(said.stderr)

    def work(self, clone):
        while task := self.claim(clone):
            assert task["waits_for"] == []
            self.done.append(task["text"])
            clone.git("switch", "--quiet", "--create", branch := f"task-{task['id']}")
            clone.write(f"{task['id']}.py", "pass\n")
            clone.tool("todo", "done")
            clone.commit_all(task["text"])
            clone.git("push", "--quiet", "origin", branch)
            with self.button:
                self.hosted.merge(self.hosted.open(branch), "squash", clone.head())
            with self.landed:
                self.landed.notify()


@pytest.mark.parametrize("is_one_killed", [False, True], ids=["all alive", "one killed"])
def test_no_task_is_done_twice(world, gitea, team, is_one_killed):
    team.tool("todo", "plan", "-", stdin=PLAN)
    do(team, "config claims remote", f"config claim_minutes {2 if is_one_killed else 240}", "pack", "gather")
    crew = Team(world, hosted := gitea.publish(team))
    clones = [crew.clone(f"agent{number}") for number in range(8)]
    if is_one_killed:
        crew.claim(clones.pop())  # It is never heard of again.
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(crew.work, clones))
    assert (len(TASKS), sorted(crew.done)) == (40, TASKS)
    until(lambda: not fresh_clone(world, hosted).tasks(), "the last pull request")


def test_work_goes_on_where_the_ref_is_refused(world, gitea, team):
    do(team, "todo add Dig", "todo add Sow", "config claims remote", "pack")
    crew = Team(world, hosted := gitea.publish(team))
    clone = crew.clone("sandbox")
    hosted.ask("PATCH", "", {"archived": True})  # Gitea then refuses every push.
    said = clone.tool("todo", "start")
    assert "Dig" in said.stdout and "this clone alone" in said.stderr
    hosted.ask("PATCH", "", {"archived": False})
    clone.tool("todo", "done")
    assert crew.claim(crew.clone("other"))["text"] == "Sow"
