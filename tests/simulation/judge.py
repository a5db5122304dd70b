"""Holding what the product says, in a briefing, a commit or the log, to the record of what was done."""

import json
import re
from collections import Counter

from tests.simulation.record import ENDED, REASONS, TEXT

FAULTS = (
    "losses", "revivals", "doubles", "inventions", "wrong reasons", "wrong orders", "false reports",
    "lockstep breaks", "blocked commits", "manual conflicts", "refused verbs", "wrong warnings",
    "gathers that showed", "wrong goals", "wrong details", "crashes",
)  # fmt: skip
TWINS = ("handoff.md", "context/state.json", "context/decisions-active.md")
DISPUTE = "[merge] goal? "
LOGGED = ("task", "decision", "question", "file", "lesson")
DISPUTES = ("closed-and-listed", "wording-disputed", "decision-disputed", "answer-disputed", "goal-disputed")
ABOUT_COMMITS = ("version", "behind", "changed_files", "work", "elsewhere")


class Fault(AssertionError):
    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def listing(resumed):
    """The items of `resume --json` in their order, each with its reasons. What `init` wrote is left out."""
    tasks = [task["text"] for task in resumed["todo"]]
    files = [file for file in resumed["files"] if file["path"] != "README.md"]
    rows = [
        *(("task", text, "") for text in tasks if not text.startswith(DISPUTE)),
        *(("decision", decision["what"], decision["why"]) for decision in resumed["decisions"]),
        *(("question", question["text"], "") for question in resumed["questions"]),
        *(("file", file["path"], file["role"]) for file in files),
        *(("lesson", lesson["text"], f"{lesson['cause']}; {lesson['fix']}") for lesson in resumed["lessons"]),
        *(("convention", text, "") for text in resumed["conventions"]),
        *(("note", note["text"], "") for note in reversed(resumed["remembered"])),
    ]
    listed = {(kind, text): parts(reason) for kind, text, reason in rows}
    if len(listed) != len(rows):
        raise Fault("doubles", rows)
    return listed


def parts(reason):
    return frozenset(filter(None, reason.split("; ")))


def judge_briefing(resumed, record):
    """Like the other judges, it raises a `Fault` or counts what it has judged."""
    for finding in resumed["health"]["findings"]:
        if finding["level"] == "error":
            raise Fault("lockstep breaks", finding["message"])
    listed = listing(resumed)
    counts = judge_items(listed, record) + _judge_reasons(listed, record) + _judge_goal(resumed, record)
    return counts + _judge_order(listed, record.order()) + _judge_warnings(resumed, record)


def judge_items(listed, record):
    for key in listed - record.open.keys():
        was = any(item.kind == key[0] and item.ever_said(key[1]) for item in record.items.values())
        raise Fault("revivals" if was else "inventions", key)
    if lost := record.open.keys() - listed:
        raise Fault("losses", lost)
    return Counter({"items judged": len(record.items)})


def _judge_reasons(listed, record):
    for key, found in listed.items():
        if found != (due := record.open[key].reasons):
            raise Fault("wrong reasons", f"{key} has {sorted(found)}, and should have {sorted(due)}")
    return Counter({"reasons judged": sum(map(len, listed.values()))})


def _judge_goal(resumed, record):
    """The latest stands, and each that it didn't know of is shown as a task."""
    tasks = (task["text"] for task in resumed["todo"])
    rivals = sorted(text.removeprefix(DISPUTE) for text in tasks if text.startswith(DISPUTE))
    shown = [*rivals, resumed["goal"]] if "invoices" not in resumed["goal"] else rivals
    if shown != [*sorted(record.goals[:-1]), *record.goals[-1:]]:
        raise Fault("wrong goals", f"{shown} should be {record.goals}")
    return Counter({"goals judged": len(shown)})


def _judge_order(listed, pairs):
    places = {item: at for at, item in enumerate(listed)}
    for one, other in pairs:
        if places[one] > places[other]:
            raise Fault("wrong orders", f"{one} is listed after {other}")
    return Counter({"pairs judged for order": len(pairs)})


def _judge_warnings(resumed, record):
    """Each true dispute is shown with all its sides, and nothing else is called one."""
    due = {("goal-disputed", goal) for goal in record.goals[:-1]}
    for item in record.open.values():
        if item.is_in_doubt:
            due.add(("closed-and-listed", item.key[1]))
        if len(item.unclosed) > 1:
            due.update(("wording-disputed", text) for text in item.unclosed)
    for item in record.closed:
        outcomes = {closing.writes[ENDED].outcome for closing in item.closings} - {""}
        if item.kind == "question" and len(outcomes) > 1:
            due.add(("answer-disputed", item.key[1]))
        elif item.kind == "decision" and len(outcomes) > 1 and len(heirs := _heirs(outcomes, record)) > 1:
            due.update(("decision-disputed", text) for text in heirs)
    findings = [(f["code"], f["message"]) for f in resumed["health"]["findings"] if f["code"] in DISPUTES]
    told = {(f, d) for f in findings for d in due if f[0] == d[0] and d[1][:50] in f[1]}
    if missing := due - {dispute for _, dispute in told}:
        raise Fault("wrong warnings", f"none tells of {missing}")
    if needless := set(findings) - {finding for finding, _ in told}:
        raise Fault("wrong warnings", f"there is no such dispute: {needless}")
    return Counter({"warnings judged": len(due)})


def _heirs(decisions, record):
    """Those of them that are in force, or else what has superseded them."""
    found = set()
    for text in decisions:
        if ("decision", text) in record.open:
            found.add(text)
        else:
            closings = (c for item in record.closed if item.key == ("decision", text) for c in item.closings)
            found |= _heirs({closing.writes[ENDED].outcome for closing in closings} - {""}, record)
    return found


def judge_gather(before, after):
    """Two briefings may differ only in what they say of commits."""
    old, new = (
        {key: value for key, value in resumed.items() if key not in ABOUT_COMMITS}
        | {"health": [f for f in resumed["health"]["findings"] if f["code"] in DISPUTES]}
        for resumed in (before, after)
    )
    for key in old:
        if old[key] != new[key]:
            raise Fault("gathers that showed", f"{key} was {old[key]}, and is {new[key]}")
    return Counter({"gathers judged": 1})


def judge_commits(clone):
    """In every commit the twins have the same header, tasks, decisions and reasons, in the same order."""
    commits = clone.git("rev-list", "HEAD", "--", *TWINS).stdout.split()
    wanted = "".join(f"{commit}:{name}\n" for commit in commits for name in TWINS)
    texts = iter(clone.git("cat-file", "--batch=\x1e", stdin=wanted).stdout.split("\x1e\n")[1:])
    for commit, handoff, state, decisions in zip(commits, texts, texts, texts, strict=True):
        state = json.loads(state)
        rows = re.findall(r"(?m)^\| (.*\d.*) \|$", handoff)
        lines = re.findall(r"(?m)^- (?:\[[\d-]+\] )?(.*)", decisions.partition("## Archive")[0])
        if (
            f"version: {state['version']}\nupdated: {state['updated']}\n" not in handoff
            or re.findall(r"(?m)^- \[ \] (.*)", handoff) != state["todo"]
            or _decisions(rows) != _decisions(lines)
        ):
            raise Fault("lockstep breaks", commit)
    return Counter(commits=len(commits))


def _decisions(lines):
    """A table's row and a list's line differ in their punctuation."""
    return [re.findall(r"\w+", line) for line in lines]


def judge_log(versions, events, reverted, copied):
    """It may leave out what came and went between two commits, but tells of nothing that nobody did.

    `copied` are the events that a squash or an amend has put into a second commit.
    """
    made, counts = Counter(), Counter()
    for event in (*events, *reverted, *copied):
        for text, opens in _comings_and_goings(event):
            made.update((event.kind, text, way) for way in ((True, False) if event in reverted else (opens,)))
    for version in versions:
        for change in version["changes"]:
            kind, text = change["kind"], change["text"]
            if text.startswith((DISPUTE, "README.md")) or kind not in LOGGED:
                continue
            own = (event for event in (*events, *reverted) if (event.kind, event.text) == (kind, text))
            given = frozenset().union(*(event.writes.get(REASONS, ()) for event in own))
            if not parts(change.get("reason", "")) <= given:
                raise Fault("wrong reasons", f"{change} in {version['commit']}")
            if change["did"] in ("moved first", "changed"):
                continue
            told = kind, text, change["did"] in ("added", "reopened")
            made[told] -= 1
            counts["changes in the log judged"] += 1
            if made[told] < 0:
                raise Fault("false reports", f"{change} in {version['commit']}")
    return counts


def _comings_and_goings(event):
    """The texts that it lists, each with True, and those that it takes off their list."""
    if TEXT in event.writes:
        yield event.writes[TEXT], True
    if event.of and event.writes.keys() & {TEXT, ENDED}:
        yield from ((text, event.writes.get(ENDED, "") is None) for text in event.wordings)
