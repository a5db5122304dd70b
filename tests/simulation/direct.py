"""Clones of a direct project, driven through a random history, and held after every step to the record."""

import json
from dataclasses import replace

from tests.simulation.judge import Fault, judge_commits, judge_log
from tests.simulation.record import TEXT, record_of
from tests.simulation.writers import Writers
from tests.world import Clone

TEXT_MERGE = "git merge-file %A %O %B"
WITHOUT_HEADERS = (
    f"for f in %A %O %B; do sed -i.old -E '/version|updated/d' $f; rm $f.old; done; {TEXT_MERGE}"
)


class Member(Clone):
    events, typed = frozenset(), None
    is_raw = has_unstashed = False

    def learn(self, event):
        self.events |= {event}


class History(Writers):
    with_plain_git = False

    def set_up(self):
        world, first = self.world, self.first_clone()
        world.publish(first)
        others = (world.clone(f"clone{n}", install=False) for n in range(1, 2 + self.seed // 2 % 4))
        self.clones = [Member(world, clone.path) for clone in (first, *others)]
        first, self.pushed, self.reverted = self.clones[0], frozenset(), frozenset()
        self.copied = []
        self.each_inits = self.random.random() < 0.2
        for clone in self.clones:
            if clone is not first and not self.each_inits:
                clone.git("pull")
            self.verb(clone, "init")
            if clone is first:
                self.narrow_limits(clone)
                clone.git("push")

    def play(self, steps):
        moves = {
            self.write: 30, self.edit_by_hand: 10, self.commit_code: 6, self.pull: 14, self.sync: 16,
            self.pull_dirty: 8, self.branch: 8, self.revert: 4, self.criss_cross: 3,
            self.amend: 3, self.switch_workflow: 2,
        }  # fmt: skip
        for _ in range(steps):
            clone = self.random.choice(self.clones)
            move = self.pick(moves)
            self.trail.append(f"{clone.path.name} {move.__name__}")
            move(clone)
            self.counts["steps"] += 1
            self.look(clone)
        for clone in (*self.clones, *self.clones[:-1]):
            self.sync(clone)
            self.look(clone)
        first = self.clones[0]
        self.look_at_outcomes(first)
        self.counts += judge_commits(first)
        log = json.loads(self.verb(first, "log", "--json", "--limit", "10000"))
        self.counts += judge_log(log["versions"], first.events, self.reverted, self.copied)

    def commit_code(self, clone):
        clone.write(f"{clone.path.name}.txt", f"{self.tick()}\n")
        self.commit(clone)

    def pull(self, clone):
        self.pack(clone)
        self.take_pushed(clone, "pull", self.random.choice(["--no-rebase", "--rebase"]))
        if self.random.random() < 0.6:
            self.push(clone)

    def sync(self, clone):
        if self.with_plain_git:
            self.pack(clone)
        clone.is_raw = clone.has_unstashed = False
        clone.git("config", "pull.rebase", self.random.choice(["true", "false"]))
        self.compare_with_plain_git(clone)
        self.verb(clone, "sync")
        clone.events = self.pushed = clone.events | self.pushed

    def pull_dirty(self, clone):
        if not clone.is_raw:
            self.write(clone)
        if "?? context/" in clone.status():  # A stash leaves a new file out, and the pull may bring it too.
            self.pack(clone)
        base = clone.git("show", "HEAD:handoff.md").stdout if clone.is_raw else ""
        how = self.random.choice(["--no-rebase", "--rebase"])
        if self.random.random() < 0.5 or not clone.status():
            self.take_pushed(clone, "pull", "--autostash", how)
        else:
            self.git(clone, "stash")
            self.take_pushed(clone, "pull", how)
            self.git(clone, "stash", "pop")
        if clone.git("stash", "list").stdout:
            raise Fault("manual conflicts", "the stash did not apply")
        clone.has_unstashed = True
        if clone.is_raw:
            self.redate(clone, clone.typed, base)

    def redate(self, clone, edit, base):
        """An edit of a line is made when the tool first meets it, to all that has these words by then.

        If no commit had the line and the pull has brought it too, the stash has no removal to carry. Then a
        cut is gone, a rewording is a new line, and a tick stands beside the open line and is a dispute.
        """
        others, line = clone.events - {edit}, f"- [ ] {edit.text}\n"
        if not (edit.of and (item := record_of(others).open.get((edit.kind, edit.text)))):
            return
        clone.events, handoff = others, clone.read("handoff.md")
        if line in base or line not in clone.git("show", "HEAD:handoff.md").stdout:
            clone.typed = self.note(clone, item, edit.writes)
        elif TEXT in edit.writes:
            clone.typed = self.note_new(clone, "task", edit.writes[TEXT])
        elif f"- [x] {edit.text}\n" in handoff:
            clone.typed = self.keep(clone, replace(edit, of=item.numbers, saw=frozenset()))
        else:
            clone.is_raw = False

    def branch(self, clone):
        self.pack(clone)
        start = clone.events
        self.git(clone, "switch", "--force-create", "topic")
        how = self.random.choice(["merge", "rebase", "squash", "cherry-pick"])
        for _ in range(1 if how == "cherry-pick" else self.random.randint(1, 2)):
            self.write(clone)
            self.pack(clone)
        there, clone.events = clone.events, start
        self.git(clone, "switch", "main")
        self.write(clone)
        self.pack(clone)
        self.compare_with_plain_git(clone, "topic")
        if how == "squash":
            self.git(clone, "merge", "--squash", "topic")
            self.git(clone, "commit", "--allow-empty", "--message", "Topic")
        elif how == "cherry-pick" and clone.git("rev-list", "main..topic").stdout:
            self.git(clone, "cherry-pick", "--keep-redundant-commits", "topic")
        elif how != "cherry-pick":
            self.git(clone, how, "topic")
        clone.events |= there
        if how == "squash" and self.random.random() < 0.6:
            self.write(clone)
            self.pack(clone)
            self.git(clone, "merge", "--no-edit", "topic")
            self.copied += there - start
            self.counts["merges after a squash"] += 1

    def revert(self, clone):
        """Takes back a commit that has another on top of it."""
        self.pack(clone)
        before, head = clone.events, clone.head()
        self.write(clone)
        self.pack(clone)
        target, undone = clone.head(), clone.events - before
        if target == head or self.git(
            clone, "diff", "--name-only", "--diff-filter=A", head, target, "context"
        ):
            return  # Git calls no driver for a file that one side deleted, as the manual says.
        self.add_item(clone, "task", self.fresh_text())
        self.pack(clone)
        self.git(clone, "revert", "--no-edit", target)
        clone.events -= undone  # Nobody else has them.
        self.reverted |= undone
        self.counts["reverts"] += 1

    def amend(self, clone):
        """Rewrites a commit that it has pushed, and that another clone has pulled."""
        other = self.random.choice([other for other in self.clones if other is not clone])
        self.pack(clone)
        self.take_pushed(clone, "pull", "--no-rebase")
        before = clone.events
        self.add_item(clone, "task", self.fresh_text())
        self.write(clone)
        self.pack(clone)
        self.copied += clone.events - before
        self.push(clone)
        self.pack(other)
        self.take_pushed(other, "pull", "--no-rebase")
        self.write(clone)
        self.git(clone, "add", "--all")
        self.git(clone, "commit", "--amend", "--allow-empty", "--no-edit")
        self.push(clone, "--force")
        self.counts.update(("amends", "force-pushes"))
        self.take_pushed(other, "pull", self.random.choice(["--no-rebase", "--rebase"]))
        self.look(other)

    def switch_workflow(self, clone):
        """To pull requests and back, while the others go on as they were."""
        self.pack(clone)
        if self.each_inits:  # Git merges two new AGENTS.md only while they are equal.
            self.take_pushed(clone, "pull", "--no-rebase")
        self.verb(clone, "config", "workflow", "pull-requests")
        self.pack(clone)
        self.write(clone)
        self.pack(clone)
        self.take_pushed(clone, "pull", "--no-rebase")
        self.look(clone)
        self.write(clone)
        self.verb(clone, "config", "workflow", "direct")
        self.pack(clone)
        self.counts["switches of workflow"] += 2

    def criss_cross(self, clone):
        """Two clones each merge the other's tip, work on, and merge again. Then they publish the result."""
        pair = clone, self.random.choice([other for other in self.clones if other is not clone])
        for turn in range(2):
            for side in pair:
                self.write(side)
                self.pack(side)
            for side, other in (pair, pair[::-1]):
                side.git("fetch", other.path, "+main:refs/peer")
            for side in pair[: 2 - turn]:
                self.compare_with_plain_git(side, "refs/peer")
                self.git(side, "merge", "--no-edit", "refs/peer")
            for side in pair[: 2 - turn]:
                side.events = pair[0].events | pair[1].events
                self.look(side)
        self.take_pushed(clone, "pull", "--no-rebase")
        self.push(clone)

    def push(self, clone, *options):
        self.git(clone, "push", *options)
        self.pushed = clone.events

    def take_pushed(self, clone, *command):
        self.compare_with_plain_git(clone)
        self.git(clone, *command)
        clone.events |= self.pushed

    def compare_with_plain_git(self, clone, other="origin/main"):
        if not self.with_plain_git:
            return
        if other == "origin/main":
            clone.git("fetch")
        if "0" not in clone.git("rev-list", "--count", "--left-right", f"HEAD...{other}").stdout.split():
            self.counts["merges of diverged histories"] += 1
            for name, driver in (("", TEXT_MERGE), (", headers aside", WITHOUT_HEADERS)):
                merge = ("-c", f"merge.alltoone.driver={driver}", "merge-tree", "--write-tree", "HEAD", other)
                self.counts[f"conflicts with plain git{name}"] += clone.git(*merge, code=None).returncode
