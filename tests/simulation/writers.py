"""What people and agents do to memory in one clone, under either workflow, with a record of each deed."""

import json
import random
from collections import Counter

from tests.simulation import warm
from tests.simulation.details import AFTER, judge_details, waits
from tests.simulation.judge import Fault, judge_briefing
from tests.simulation.record import (
    AHEAD,
    ENDED,
    FIRST,
    GOAL,
    LAST,
    PLACE,
    PUT_OFF,
    REASONS,
    TEXT,
    Above,
    Ending,
    Event,
    numbers_of,
    record_of,
)

WORDS = ("retry on timeout", "проверить счета", "修复登录", "a | b", "the `cache` - again", "ship it 🙂")
KEY_FILES = [f"part{number}.py" for number in range(8)]
FORGETTABLE = ("lesson", "convention", "note")
CLOSE = {
    "task": ("todo", "done"),
    "question": ("question", "resolve"),
    "file": ("file", "rm"),
    "decision": ("revoke", "--yes"),
    **dict.fromkeys(FORGETTABLE, ("forget", "--yes")),
}
PLACES = {LAST: (), FIRST: ("--first",), PUT_OFF: ("--later",)}
COMMIT = ("commit", "--message", "Code and memory")


class Writers:
    """Use it within `warm.inside`. A clone's `events` are those that have reached it."""

    KINDS = (
        ("task", 11), ("decision", 4), ("question", 3), ("file", 3), ("lesson", 2),
        ("convention", 1), ("note", 1),
    )  # fmt: skip

    def __init__(self, world, seed):
        self.world, self.seed, self.random = world, seed, random.Random(seed)
        self.has_priorities = seed % 2 == 1
        self.counts, self.trail, self.texts, self.clock = Counter(), [], [], 0
        self.whys, self.briefings = {}, {}
        self.blind = {}  # For a task's words, the number of their closing in a typed change file.

    def first_clone(self):
        first = self.world.repo("clone0")
        for name in KEY_FILES:
            first.write(name, "")
        first.commit_all()
        return first

    def narrow_limits(self, clone):
        """In most histories the hot files soon overflow."""
        if self.random.random() < 0.6:
            self.verb(clone, "config", "limits.tasks", "3")
            self.verb(clone, "config", "limits.decisions", "2")
            self.pack(clone)

    def write(self, clone):
        for _ in range(self.random.randint(1, 3)):
            self.take_in(clone)
            ways = {self.close: 22, self.reword: 7, self.reopen: 6, self.set_goal: 3, self.change: 8}
            if not self.pick(ways | {self.edit_details: 23, self.add: 31})(clone, record_of(clone.events)):
                self.add(clone, record_of(clone.events))

    def add(self, clone, record):
        """Like the other ways to write, it gives the event, if it found something to do."""
        kind = self.pick(dict(self.KINDS))
        again = [
            text for other, text in self.texts[-10:] if other == kind and kind not in ("note", "convention")
        ]
        text = self.random.choice(again) if again and self.random.random() < 0.3 else self.fresh_text()
        text = self.random.choice(KEY_FILES) if kind == "file" else text
        if any(text in item.wordings for item in record.of_kind(kind)) or not self.is_free(record, text):
            return None
        place = self.random.choices(list(PLACES), (3, 1, 1))[0] if kind == "task" else LAST
        self.counts["closed words added again"] += any(item.key == (kind, text) for item in record.closed)
        return self.add_item(clone, kind, text, place)

    def add_item(self, clone, kind, text, place=LAST, *flags):
        reasons = self.put(clone, kind, text, *PLACES[place], *flags)
        self.counts[f"{kind}s added"] += 1
        is_behind = place == FIRST and any(t.urgency < 2 for t in record_of(clone.events).of_kind("task"))
        return self.note_new(clone, kind, text, place, reasons, {AHEAD: True} if is_behind else {})

    def set_goal(self, clone, _):
        self.verb(clone, "goal", goal := self.fresh_text(), "--yes")
        return self.note_new(clone, GOAL, goal)

    def change(self, clone, record):
        """Makes a task the next step, rewrites a key file's role, or gives a lesson another cause and fix."""
        if not (item := self.one_of(record.of_kind("task", "file", "lesson"))):
            return None
        if item.kind == "file":
            return self.note(clone, item, {REASONS: self.put(clone, *item.key, "--yes")})
        if item.kind == "lesson":
            return self.note(clone, item, {REASONS: item.reasons | self.put(clone, *item.key)})
        if self.has_priorities or self.resumed(clone)["todo"][0]["text"] == item.key[1]:
            return None
        if item.is_in_doubt or len(item.wordings) > 1 or self.random.random() < 0.5:
            self.verb(clone, "todo", "move", item.key[1], "--first")
        else:
            self.put(clone, *item.key, "--first")
        return self.note(clone, item, {PLACE: FIRST})

    def edit_details(self, clone, record):
        if not (task := self.one_of(self.busiest(record))):
            return None
        text, fields = task.key[1], {"progress": 3, "detail": 2, "owner": 2, AFTER: 3}
        field, value = self.pick(fields | {"priority": 3 * self.has_priorities}), self.fresh_text()
        if field == AFTER:
            return self.edit_waits(clone, record, task)
        if field == "priority":
            value = self.random.choice([n for n in range(5) if n not in task.values(field)])
        elif field == "detail":
            value = f"Done when:\n\n- [ ] {value}"
        elif field == "owner" and any(task.values(field)) and self.random.random() < 0.3:
            value = ""
        words = ("note", text, value) if field == "progress" else ("edit", text, f"--{field}", str(value))
        self.verb(clone, "todo", *words)
        return self.note(clone, task, {field: value} | (self.not_ahead(task) if field == "priority" else {}))

    def edit_waits(self, clone, record, task):
        others = [other for other in record.of_kind("task", "question") if other is not task]
        awaited = [other for other in others if waits(task, other)]
        if not (other := self.one_of(awaited if awaited and self.random.random() < 0.5 else others)):
            return None
        option = "--not-after" if other in awaited else "--after"
        if not self.verb(clone, "todo", "edit", task.key[1], option, other.key[1], unless="circle"):
            return None
        return self.note(clone, task, {(AFTER, other.numbers): other not in awaited})

    def busiest(self, record):
        """The same few tasks in every clone, so that writes meet."""
        return sorted(record.of_kind("task"), key=lambda task: min(task.numbers))[:4]

    def put(self, clone, kind, text, *flags):
        """Runs the verb that adds such an item, and returns the reasons that it gave."""
        verb, options = {
            "task": (("todo", "add"), {}),
            "decision": (("decide",), {"--why": self.why(text)}),
            "question": (("question", "add"), {}),
            "file": (("file", "add"), {"--role": self.fresh_text()}),
            "lesson": (("lesson",), {"--cause": self.fresh_text(), "--fix": self.fresh_text()}),
            "convention": (("remember", "--kind", "convention"), {}),
            "note": (("remember",), {}),
        }[kind]
        self.verb(clone, *verb, text, *(word for option in options.items() for word in option), *flags)
        return frozenset(options.values())

    def close(self, clone, record):
        item = self.one_of(record.of_kind(*CLOSE))
        return item and self.close_item(clone, item, self.random.random() < 0.45)

    def close_item(self, clone, item, has_outcome=False):
        kind, text = item.key
        outcome = self.fresh_text() if has_outcome else ""
        if outcome and kind == "decision":
            self.add_item(clone, kind, outcome, LAST, "--supersedes", text, "--yes")
        elif outcome and kind == "question":
            self.verb(clone, *CLOSE[kind], text, "--answer", outcome)
        elif outcome and kind == "task":
            verb, option = self.random.choice([("done", "--note"), ("drop", "--why")])
            self.verb(clone, "todo", verb, text, option, outcome)
        else:
            self.verb(clone, *CLOSE[kind], text)
        if kind in FORGETTABLE:
            self.counts[f"{kind}s forgotten"] += 1
        fields = self.with_outcome(item, outcome) | self.not_ahead(item)
        return self.note(clone, item, {ENDED: Ending(outcome), **fields})

    def not_ahead(self, item):
        return {AHEAD: False} if any(item.values(AHEAD)) else {}

    def reword(self, clone, record):
        if not (task := self.one_of([t for t in self.busiest(record) if self.is_free(record, t.key[1])])):
            return None
        self.verb(clone, "todo", "edit", task.key[1], new := self.fresh_text())
        self.counts["tasks reworded"] += 1
        return self.note(clone, task, {TEXT: new})

    def reopen(self, clone, record):
        if not (
            task := self.one_of([t for t in record.last_closed("task") if self.is_free(record, t.key[1])])
        ):
            return None
        self.verb(clone, "todo", "reopen", task.key[1])
        self.counts["tasks reopened"] += 1
        return self.note(clone, task, {ENDED: None, **self.with_outcome(task, "")})

    def with_outcome(self, item, outcome):
        return (
            {"outcome": outcome} if item.kind == "task" and (outcome or any(item.values("outcome"))) else {}
        )

    def is_free(self, record, text):
        """A typed closing names only words, so nothing says which item it means if others write beside it."""
        return text not in self.blind or self.blind[text] in record.numbers

    def edit_by_hand(self, clone):
        """One twin only, and left for whatever comes next to take in."""
        self.take_in(clone)
        state = json.loads(clone.read("context/state.json"))
        record, handoff = record_of(clone.events), clone.read("handoff.md")
        shown = [task for task in record.of_kind("task") if f"- [ ] {task.key[1]}\n" in handoff]
        tasks = [task.key[1] for task in shown if self.is_free(record, task.key[1])]
        way = self.random.choice(
            ["type", "decide"] + ["tick", "cut", "cut from state", "reword"] * bool(tasks)
        )
        text = self.random.choice(tasks) if way not in ("type", "decide") else f"typed {self.tick()} by hand"
        self.trail.append(f"  {way}: {text}")
        task = record.open.get(("task", text))
        if way == "type":
            clone.edit("handoff.md", "# TODO\n", f"# TODO\n- [ ] {text}\n")
            self.note_new(clone, "task", text, self.above(shown))
        elif way == "decide":
            why = self.whys[text] = f"reason {self.tick()} by hand"
            clone.edit("handoff.md", "|---|---|\n", f"|---|---|\n| {text} | {why} |\n")
            rows = [d for d in record.of_kind("decision") if f"| {d.key[1]} |" in handoff.replace("\\|", "|")]
            self.note_new(clone, "decision", text, self.above(rows), frozenset({why}))
        elif way == "reword":
            new = f"{text} v{self.tick()}"
            clone.edit("handoff.md", f"- [ ] {text}\n", f"- [ ] {new}\n")
            self.note(clone, task, {TEXT: new})
        elif way == "cut from state":
            state["todo"].remove(text)
            clone.write("context/state.json", json.dumps(state, indent=2, ensure_ascii=False) + "\n")
            self.note(clone, task, {ENDED: Ending()})
        else:
            clone.edit("handoff.md", f"- [ ] {text}\n", f"- [x] {text}\n" * (way == "tick"))
            self.note(clone, task, {ENDED: Ending()})
        self.counts["edits by hand"] += 1
        clone.is_raw, clone.typed = True, max(clone.events, key=lambda event: event.number)

    def above(self, items):
        return Above(numbers_of(event for item in items for event in item.last(PLACE)))

    def commit(self, clone):
        """A block is a fault unless the manual gives its cause. Then the fix that it names has to work."""
        self.git(clone, "add", "--all")
        self.counts["commits of code and memory"] += 1
        if (done := clone.git(*COMMIT, code=None)).returncode:
            findings = json.loads(warm.call(["-C", str(clone.path), "check", "--staged", "--json"])[1])[
                "findings"
            ]
            causes = {finding["code"] for finding in findings if finding["level"] == "error"}
            if clone.is_raw and "twins-disagree" in causes and causes <= {"twins-disagree", "over-limit"}:
                self.counts["of them blocked for an edit to one twin"] += 1
            elif clone.has_unstashed and causes == {"over-limit"}:
                self.counts["of them blocked for a limit that a stash had passed"] += 1
            else:
                raise Fault("blocked commits", done.output)
            if "fix: git alltoone repair --stage\n" not in done.output:
                raise Fault("blocked commits", f"no fix is named: {done.output}")
            self.verb(clone, "repair", "--stage")
            self.git(clone, *COMMIT)
        clone.is_raw = clone.has_unstashed = False

    def look(self, clone):
        if not clone.is_raw:
            resumed, record = self.resumed(clone), record_of(clone.events)
            self.counts += judge_briefing(resumed, record)
            for task in resumed["todo"]:
                if item := record.open.get(("task", task["text"])):
                    self.counts += judge_details(task, item, record)

    def look_at_outcomes(self, clone):
        """No briefing shows a closed task."""
        record = record_of(clone.events)
        for item in record.last_closed("task"):
            if item.last("outcome"):
                task = json.loads(self.verb(clone, "todo", "show", item.key[1], "--json"))
                self.counts += judge_details(task, item, record)
                self.counts["tasks with an outcome judged"] += 1

    def resumed(self, clone):
        """Asked again only after something was done in the clone."""
        if clone not in self.briefings:
            self.briefings[clone] = json.loads(self.verb(clone, "resume", "--json"))
        return self.briefings[clone]

    def take_in(self, clone):
        if clone.is_raw:
            self.verb(clone, "repair")
            clone.is_raw = False

    def pack(self, clone):
        if clone.status():
            self.verb(clone, "pack")
        clone.is_raw = clone.has_unstashed = False

    def verb(self, clone, *args, unless=None):
        """`unless` is a word of the one refusal that is no fault."""
        if args[0] != "resume":
            self.trail.append(f"  {clone.path.name}: {' '.join(args)}")
            self.world.clock.tick()
        self.briefings.pop(clone, None)
        code, out, err = warm.call(["-C", str(clone.path), *args])
        if code and not (unless and unless in err):
            kind = {"pack": "blocked commits", "sync": "manual conflicts"}.get(args[0], "refused verbs")
            raise Fault(kind, f"{args}: {err}")
        return out

    def git(self, clone, *args):
        self.trail.append(f"  {clone.path.name}: git {' '.join(args)}")
        self.briefings.pop(clone, None)
        if (done := clone.git(*args, code=None)).returncode:
            kind = "blocked commits" if args[0] in ("commit", "push") else "manual conflicts"
            raise Fault(kind, f"git {args}: {done.output}")
        return done.stdout.strip()

    def note_new(self, clone, kind, text, place=None, reasons=frozenset(), fields=(), **more):
        writes = {TEXT: text, PLACE: place, REASONS: reasons, **dict(fields)}
        return self.keep(clone, Event(self.tick(), kind, text, writes, saw=numbers_of(clone.events), **more))

    def note(self, clone, item, writes, **more):
        saw = numbers_of(clone.events)
        if more.get("is_blind"):  # It names one wording, and nothing shows that its writer saw a rival one.
            saw -= numbers_of(e for e in item.last(TEXT) if e.writes[TEXT] != item.key[1])
        return self.keep(
            clone, Event(self.tick(), *item.key, writes, item.numbers, saw, item.wordings, **more)
        )

    def keep(self, clone, event):
        self.trail.append(f"    {event}")
        self.texts.append((event.kind, event.writes.get(TEXT, event.text)))
        self.briefings.pop(clone, None)
        clone.learn(event)
        return event

    def one_of(self, items):
        return self.random.choice(items) if items else None

    def pick(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def why(self, decision):
        """A decision with another reason would be another decision, so each text keeps its first."""
        return self.whys.setdefault(decision, self.fresh_text())

    def fresh_text(self):
        return f"{self.random.choice(WORDS)} #{self.tick()}."

    def tick(self):
        self.clock += 1
        return self.clock
