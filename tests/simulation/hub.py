"""A project under the pull-requests workflow, on a hub that merges as a hosting site does.

The hub has no driver, no hooks and no merge attributes. Which events have reached a branch is left to git:
each has a file in deeds/ that is committed with it, and so travels as code does through every squash,
rebase and revert. No gather touches those files, so none may change what memory says.
"""

import json
import os
import sys
from dataclasses import dataclass

from tests.simulation.judge import Fault, judge_commits, judge_gather
from tests.simulation.record import ENDED, LAST, Ending, record_of
from tests.simulation.writers import COMMIT, Writers
from tests.world import SOURCE, Clone

METHODS = ("merge", "squash", "rebase")
GATHERING, CHANGES = "gathering", "context/changes"
# A gather that dies at the nth file operation or program, counted from its first change to context/.
KILLED = """
import os, sys
sys.path.insert(0, sys.argv[2])
from git_alltoone.cli.main import run
steps = []
def watch(event, args):
    if event in ("os.rename", "os.remove", "os.posix_spawn", "subprocess.Popen"):
        if steps or (event == "os.rename" and f"{os.sep}context{os.sep}" in str(args[1])):
            steps.append(event)
        if len(steps) == int(sys.argv[1]):
            os._exit(137)
sys.addaudithook(watch)
sys.exit(run(["gather"]))
"""


@dataclass
class Branch:
    name: str
    edited_shared_files: bool = False  # In a commit that a later one undid. A rebase would replay both.
    has_gathered: bool = False  # Or has reverted a gather.
    landed_by: str = ""

    @property
    def ref(self):
        """On the hub. As a branch there, each push would be read for "elsewhere" by every clone."""
        return GATHERING if self.name == GATHERING else f"refs/pull/{self.name}"


class Checkout(Clone):
    is_raw = has_unstashed = False
    branch = None

    def __init__(self, clone, record, only=None):
        super().__init__(clone.world, clone.path)
        self.record, self.only = record, only

    @property
    def events(self):
        return frozenset(
            self.record[int(name)] for name in self.only or os.listdir(self.path / "deeds") if name.isdigit()
        )

    def names(self, folder):
        return set(os.listdir(self.path / folder)) if (self.path / folder).is_dir() else set()

    def learn(self, event):
        self.record[event.number] = event
        self.write(f"deeds/{event.number}", f"{event.number}\n")


class HubHistory(Writers):
    def set_up(self):
        world = self.world
        self.record, self.open, self.landings = {}, {}, []
        self.gathered_in = {}  # For each commit that gathered, the texts of its changes.
        self.deeds_of = {}  # For each change file, the deeds that were first committed with it.
        self.hub = Checkout(self.first_clone(), self.record)
        self._start_project()
        self.clones = []
        for name in (f"clone{n}" for n in range(1, 3 + self.seed % 3)):
            self.hub.git("clone", "--quiet", ".", world.folder / name)
            self.clones.append(clone := Checkout(Clone(world, world.folder / name), self.record))
            self.verb(clone, "install")
            self.start(clone)

    def _start_project(self):
        hub, is_switched = self.hub, self.random.random() < 0.4
        hub.write("deeds/README", "Keeps the folder from being taken for renamed.\n")
        hub.commit_all()
        self.verb(hub, "init", *([] if is_switched else ["--pull-requests"]))
        self.verb(hub, "uninstall")
        hub.write(".git/info/attributes", "* !merge\n")
        self.narrow_limits(hub)
        for _ in range(2):
            self.write(hub)
        self.commit(hub)
        if is_switched:
            self.verb(hub, "config", "workflow", "pull-requests")
            self.pack(hub)

    def play(self, steps):
        moves = {
            self.work: 30, self.land: 24, self.update: 10, self.start: 6, self.stack: 5, self.revert: 6,
            self.gather: 6, self.propose_gather: 3, self.second_thoughts: 3, self.bypass_hooks: 3,
            self.amend: 4, self.race_gathers: 2, self.interrupt_gather: 3, self.revert_gather: 2,
            self.switch_workflow: 2,
        }  # fmt: skip
        for _ in range(steps):
            clone, move = self.random.choice(self.clones), self.pick(moves)
            self.trail.append(f"{clone.path.name} {move.__name__}")
            move(clone)
            self.counts["steps"] += 1
        while self.open:
            self.land(self.clones[0])
        self.hub.git("clone", "--quiet", ".", fresh := self.hub.world.folder / "fresh")
        self.look(Checkout(Clone(self.hub.world, fresh), self.record))
        self.look_at_outcomes(self.hub)
        self.gather()
        self.look_at_outcomes(self.hub)
        self.counts += judge_commits(self.hub)

    def start(self, clone, base=None):
        clone.branch = Branch(f"topic{self.tick()}", bool(base and base.edited_shared_files))
        self.git(clone, "fetch", "origin", base.ref if base else "main")
        self.git(clone, "switch", "--create", clone.branch.name, "FETCH_HEAD")

    def stack(self, clone):
        """Starts from a pull request that is still open."""
        if bases := [branch for name, branch in self.open.items() if name != GATHERING]:
            self.counts["stacked branches"] += 1
            self.start(clone, self.random.choice(bases))
        self.work(clone)

    def work(self, clone):
        self.counts["pieces of work on a branch that had landed"] += bool(clone.branch.landed_by)
        self.pick({self.write: 7, self.edit_by_hand: 2, self.type_change: 1})(clone)
        self.save(clone)
        self.push(clone)

    def save(self, clone):
        way = self.pick({"pack": 3, "add and commit": 4, "commit -a": 3})
        if way == "pack":
            self.pack_with_deeds(clone, *self.random.choice([(), ("--note", self.fresh_text())]))
        elif way == "commit -a" and not clone.is_raw and self.has_new_deeds(clone):
            self.git(clone, "add", "deeds")
            self.git(clone, *COMMIT, "--all")
        elif clone.status():
            self.commit(clone)

    def commit(self, clone):
        super().commit(clone)
        self.pair_deeds(clone)

    def look(self, clone):
        self.pair_deeds(clone)
        super().look(clone)

    def pair_deeds(self, clone):
        new = clone.names("deeds").difference(*self.deeds_of.values())
        for name in clone.names(CHANGES) - self.deeds_of.keys() or [f"none {len(self.deeds_of)}"]:
            self.deeds_of[name] = new

    def land_again(self, clone, had):
        """A rebase onto a gather leaves a commit with the change file and without its deeds. If those are
        reverted and that commit then lands, history shows only that the file has landed again.
        """
        arrived = (self.deeds_of[name] for name in clone.names(CHANGES) - had if name in self.deeds_of)
        if paths := [f"deeds/{n}" for n in sorted(set().union(*arrived) - clone.names("deeds"))]:
            for path in paths:
                clone.write(path, f"{os.path.basename(path)}\n")
            self.git(clone, "add", *paths)
            self.git(clone, "commit", "--no-verify", "--message", "Again", *paths)
            self.counts["change files that landed again alone"] += 1

    def land_unseen(self, branch, before, had, done):
        """The file of a reverted change may have come back and still be there. A squash or a rebase that
        brings it once more changes no memory file and names no commit. The third law excepts such a landing.
        """
        hub = self.hub
        returned = hub.names("deeds") - done
        if names := [name for name in sorted(had) if self.deeds_of.get(name, set()) & returned]:
            log = ("log", "--diff-filter=A", "--name-only", "--format=", f"{before}..{branch.ref}")
            brought = hub.git(*log, "--", CHANGES).stdout.split()
            unseen = (self.deeds_of[name] & returned for name in names if f"{CHANGES}/{name}" in brought)
            if paths := [f"deeds/{number}" for number in sorted(set().union(*unseen))]:
                self.git(hub, "rm", *paths)
                self.git(hub, "commit", "--message", "Unseen")
                self.counts["landings that history does not show"] += 1

    def has_new_deeds(self, clone):
        return "?? deeds/" in clone.status()

    def push(self, clone):
        self.look(clone)
        self.git(clone, "push", "--force", "origin", f"HEAD:{clone.branch.ref}")
        self.open[clone.branch.name] = clone.branch

    def type_change(self, clone):
        """As an agent without the tool would, by the folder's README."""
        self.take_in(clone)
        record = record_of(clone.events)
        unseen = [event for number, event in self.record.items() if number not in record.numbers]
        tasks = [
            task
            for task in record.of_kind("task")
            if "`" not in task.key[1]
            and not any(e.of & task.numbers or e.text == task.key[1] for e in unseen)
        ]
        names = (name.partition("-")[0] for name in os.listdir(clone.path / "context/changes"))
        number = 1 + max(map(int, filter(str.isdigit, names)), default=0)
        if tasks and self.random.random() < 0.5:
            line = f"task done: {(task := self.random.choice(tasks)).key[1]}"
            self.blind[task.key[1]] = self.note(clone, task, {ENDED: Ending()}, is_blind=True).number
        else:
            line = f"task added: {(text := f'typed {self.tick()} by hand')}"
            self.note_new(clone, "task", text, LAST, is_blind=True)
        self.counts["change files typed by hand"] += 1
        self.trail.append(f"  typed: {line}")
        clone.write(f"context/changes/{number:06}-{self.random.randbytes(4).hex()}-typed.txt", f"{line}\n")

    def bypass_hooks(self, clone):
        """A hand edit is committed to the shared files, and mended afterwards as an edit to the base."""
        self.git(clone, "fetch")
        base = self.git(clone, "merge-base", "HEAD", "origin/main")
        known = self.git(clone, "ls-tree", "--name-only", f"{base}:deeds").split()
        self.edit_by_hand(Checkout(clone, self.record, known))
        self.git(clone, "add", "--all")
        self.git(clone, *COMMIT, "--no-verify")
        self.verb(clone, "repair", "--to-changes", "origin/main")
        clone.is_raw, clone.branch.edited_shared_files = False, True
        self.counts["branches mended with --to-changes"] += 1
        self.push(clone)

    def second_thoughts(self, clone):
        """Reverts a commit of the branch that has another on top of it."""
        self.write(clone)
        if not self.has_new_deeds(clone):
            return
        self.commit(clone)
        target = clone.head()
        self.work(clone)
        self.git(clone, "revert", "--no-edit", target)
        self.counts["reverts"] += 1
        self.push(clone)

    def amend(self, clone):
        """Rewrites a commit that it has pushed, and that may have landed or have a branch on top of it."""
        self.add_item(clone, "task", self.fresh_text())
        self.commit(clone)
        self.push(clone)
        if (roll := self.random.random()) < 0.3:
            self.land(clone, branch=clone.branch)
        elif roll < 0.6:
            self.start(other := self.random.choice([c for c in self.clones if c is not clone]), clone.branch)
            self.work(other)
        self.write(clone)
        self.git(clone, "add", "--all")
        self.git(clone, "commit", "--amend", "--no-edit")
        self.push(clone)
        self.counts.update(("amends", "force-pushes"))

    def update(self, clone):
        """Takes the base in, sometimes with a write that is not committed yet."""
        if is_dirty := self.random.random() < 0.3:
            self.write(clone)
        may_rebase = not clone.branch.edited_shared_files and self.random.random() < 0.4
        self.git(clone, "pull", "--rebase" if may_rebase else "--no-rebase", "origin", "main")
        if may_rebase:
            self.land_again(clone, self.hub.names(CHANGES))
        self.counts["updates from the base"] += 1
        if is_dirty:
            self.work(clone)
        else:
            self.push(clone)

    def land(self, clone, method=None, branch=None):
        if not self.open:
            self.work(clone)
        hub, branch = (
            self.hub,
            self.open.pop(branch.name if branch else self.random.choice(sorted(self.open))),
        )
        method = method or self.random.choice(METHODS[: 2 if branch.edited_shared_files else 3])
        before, had, done = hub.head(), hub.names(CHANGES), hub.names("deeds")
        if method == "merge":
            self.git(hub, "merge", "--no-ff", "--no-edit", branch.ref)
        elif method == "squash":
            self.git(hub, "merge", "--squash", branch.ref)
            messages = self.git(hub, "log", "--reverse", "--no-merges", "--format=* %B", f"..{branch.ref}")
            self.git(hub, "commit", "--allow-empty", "-m", f"{branch.name} (#{self.tick()})", "-m", messages)
        else:
            self.git(hub, "rebase", "main", f"{branch.ref}^0")
            self.git(hub, "switch", "--force-create", "main")
        if method != "merge" and not branch.has_gathered:
            self.land_again(hub, had)
            self.land_unseen(branch, before, had, done)
        self.counts["merges after a squash"] += (branch.landed_by, method) == ("squash", "merge")
        branch.landed_by = method
        self.counts[f"pull requests landed by {method}"] += 1
        if branch.name != GATHERING and not branch.has_gathered and before != (after := hub.head()):
            self.landings.append((before, after))
        self.look(hub)

    def revert(self, clone):
        """Opens a pull request that takes back a recent one, which may be a revert itself."""
        if not self.landings:
            return
        before, after = self.landings.pop(self.random.choice(range(len(self.landings))[-3:]))
        self.start(clone)
        known = clone.events
        for line in self.git(clone, "rev-list", "--first-parent", f"{before}..{after}").split():
            self.git(clone, "revert", "--no-commit", "--mainline", "1", line)
            self.git(clone, "commit", "--allow-empty", "--message", f"Revert\n\nThis reverts commit {line}.")
        self.counts["reverts"] += 1
        self.counts["reverts of gathered changes"] += any(
            event.text in texts for event in known - clone.events for texts in self.gathered_in.values()
        )
        self.push(clone)

    def gather(self, _=None):
        """From CI, on the default branch. That closes any pull request that gathers."""
        self.open.pop(GATHERING, None)
        return self.gather_in(self.hub)

    def propose_gather(self, _):
        self.git(self.hub, "switch", "--force-create", GATHERING)
        self.gather_in(self.hub, "--yes")
        self.git(self.hub, "switch", "main")
        self.open[GATHERING] = Branch(GATHERING)

    def race_gathers(self, clone):
        """A clone and the hub gather different changes. The clone is second, and has to pull."""
        self.start(clone)
        self.write(clone)
        self.pack_with_deeds(clone)
        self.gather_in(clone, "--yes")
        self.land(self.random.choice([other for other in self.clones if other is not clone]))
        self.gather()
        self.git(clone, "pull", self.random.choice(["--rebase", "--no-rebase"]), "origin", "main")
        self.counts["racing gathers"] += 1
        self.land_at_once(clone)

    def interrupt_gather(self, clone):
        """A hook refuses its commit or it is killed, and then somebody clears up with git."""
        self.land(clone)
        self.open.pop(GATHERING, None)
        hub, how = self.hub, self.random.choice(["refused", "killed"])
        if how == "refused":
            hub.script(".git/hooks/commit-msg", "#!/bin/sh\necho No ticket is named >&2\nexit 1\n")
            is_cut_short = not self.verb(hub, "gather", "--json", unless="No ticket")
            (hub.path / ".git/hooks/commit-msg").unlink()
        else:
            self.trail.append(f"  killed at step {(step := self.random.randint(2, 14))}")
            done = hub.run(sys.executable, "-c", KILLED, step, SOURCE, code=None)
            if (is_cut_short := done.returncode == 137) != bool(done.returncode):
                raise Fault("refused verbs", f"gather: {done.output}")
        self.git(hub, "reset", "--hard")
        self.counts[f"gathers {how}, and then a reset"] += is_cut_short
        self.look(hub)
        self.gather()

    def revert_gather(self, clone):
        """Takes back a gather that may have another on top of it, in a clone, where the driver runs."""
        commits = []
        for _ in range(self.random.randint(1, 2)):
            self.land(clone)
            commits.append(self.gather() and self.hub.head())
        if not (target := commits[0]):
            return
        added = self.git(self.hub, "diff", "--name-only", "--diff-filter=A", f"{target}^", target).split()
        if added and self.git(self.hub, "diff", "--name-only", target, "HEAD", "--", *added):
            return  # Git calls no driver for a file that one side deleted, as the manual says.
        self.start(clone)
        self.git(clone, "revert", "--no-edit", target)
        self.counts["reverts of gathers"] += 1
        self.land_at_once(clone)

    def land_at_once(self, clone):
        """For a branch that has changed the shared files, and is up to date."""
        clone.branch.edited_shared_files = clone.branch.has_gathered = True
        self.push(clone)
        self.land(clone, branch=clone.branch)
        self.start(clone)

    def switch_workflow(self, clone):
        """To the direct workflow and back, with a pull request that lands in between."""
        hub = self.hub
        self.open.pop(GATHERING, None)
        self.verb(hub, "config", "workflow", "direct")
        self.write(hub)
        self.pack_with_deeds(hub)
        self.look(hub)
        if self.open:
            self.land(clone)
        self.write(hub)
        self.pack_with_deeds(hub)
        self.verb(hub, "config", "workflow", "pull-requests")
        self.pack(hub)
        self.look(hub)
        self.counts["switches of workflow"] += 2

    def pack_with_deeds(self, clone, *options):
        said = self.verb(clone, "pack", *options)
        clone.is_raw = False
        self.git(clone, "add", "deeds")
        self.git(clone, *COMMIT, "--allow-empty", *["--amend"] * ("Committed" in said))

    def gather_in(self, clone, *options):
        """Gives whether there was anything to gather."""
        self.look(clone)
        before = self.resumed(clone)
        gathered = json.loads(self.verb(clone, "gather", "--json", *options))
        if committed := gathered["committed"]:
            self.gathered_in[clone.head()] = {change["text"] for change in gathered["changes"]}
            self.counts += judge_gather(before, self.resumed(clone))
        left = set(os.listdir(clone.path / "context/changes")) - {"README.md"}
        items, typed = (
            record_of(clone.events).items.values(),
            (e for e in clone.events if e.is_blind and e.of),
        )
        unmatched = [event for event in typed if not any(item.ever_said(event.text) for item in items)]
        if len(left) > len(unmatched):
            raise Fault("refused verbs", f"gather left {left}, and these match no item: {unmatched}")
        return committed
