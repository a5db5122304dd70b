"""The changes that are told, against a record of what was done."""

import random

import pytest

from git_alltoone.changes.diff import diff
from git_alltoone.changes.narrowing import narrowed
from git_alltoone.decisions import decide
from git_alltoone.formats.lessons import read_lessons
from git_alltoone.project.finding import locate
from git_alltoone.recall import lessons
from git_alltoone.setup.init import init
from git_alltoone.tasks.commands import add_task, finish_task


@pytest.mark.parametrize("seed", range(2))
def test_only_what_was_done_is_told_however_items_fold_and_move(world, seed):
    chance, project = random.Random(seed), locate(world.plain().path)
    init(project)
    project.save({"context/config.json": b'{"limits": {"tasks": 3, "decisions": 2, "decisions_bytes": 220}}'})
    live = {"task": [], "decision": [], "lesson": []}
    for step in range(80):
        before, kind = project.read(), chance.choice(list(live))
        if kind != "lesson" and live[kind] and chance.random() < 0.35:
            text = live[kind].pop(chance.randrange(len(live[kind])))
            did = "done" if kind == "task" else "revoked"
            finish_task(project, text) if kind == "task" else decide.revoke(project, text, yes=True)
        else:
            did, text = "added", f"Item {step} | *{kind}* <!-- `x` 字"
            live[kind].append(text)
            if kind == "lesson":
                lessons.add_lesson(project, lessons.lesson_of(text, fix="fix", topic=chance.choice("AB")))
            else:
                add_task(project, text) if kind == "task" else decide.decide(project, text, "because")
        told = [(change.item.kind, change.did, change.item.text) for change in diff(before, project.read())]
        assert told == [(kind, did, text)], step
    assert b"decision in force" in project.read()["context/archive.md"]


def test_narrowing_keeps_exactly_the_differences():
    chance = random.Random(0)
    for _ in range(400):
        odd = chance.choice([[], ["```\n- fenced\n- too\n```\n"], ["<!--\n- hidden\n-->\n"]])
        old = [f"- lesson number {n} of many\n" for n in range(30)] + ["## A\n", "## B\n", *odd]
        chance.shuffle(old)
        new = [line for line in old if line[0] != "-" or chance.random() > 0.05]
        new.insert(chance.randrange(len(new)), "- new\n  - Fix: this\n")
        whole = ["".join(lines).encode() for lines in (old, new)]
        one, other, short_one, short_other = (
            set(read_lessons(d.decode())) for d in (*whole, *narrowed(*whole))
        )
        assert (short_one - short_other, short_other - short_one) == (one - other, other - one)
