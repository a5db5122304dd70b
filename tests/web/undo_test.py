"""An undo restores exactly what was there, if what it touches is as the action left it, or else refuses."""

import json
import os
import random
import re
from html.parser import HTMLParser

import pytest

from git_alltoone.memory.task_board import board_of
from git_alltoone.project.finding import find_project
from git_alltoone.project.note_files import private_note_files, tracked_note_files
from git_alltoone.project.reading import read
from git_alltoone.records.fate import LISTED
from git_alltoone.saving.claims import read_register
from git_alltoone.web.access import Door
from git_alltoone.web.site import make_site
from tests.web.sample import tell

ROUNDS = int(os.environ.get("UNDO_ROUNDS", 24))
SEED = int(os.environ.get("UNDO_SEED", 0))
WORDS = ("The API listens on port 8080", "The API listens on port 9090", "Use tabs", "Rates are daily")
CONVENTIONS = """# Conventions

## Backend only

* Use tabs
* Queries are wrapped
  over two lines

Money is in cents.

## Frontend only

- No globals
"""
STORY = """
    config limits.tasks 3
    config limits.decisions 2
    question add Why?
    question add When?
    todo add One --priority 1
    todo add Two --after One --after Why --detail Its
    todo add Three --parent Two
    todo add Four
    todo add Five --later
    todo add Six
    todo done Six --note Shipped
    todo add Seven --later
    decide Floats --why quick --pin
    decide Oak --why lasts --rejected Pine --rejected Fir
    lesson Hangs --cause lock
    lesson Leaks --fix close
    pin "Use tabs"
"""


class Forms(HTMLParser):
    """Each form that changes memory: where it goes, what a browser would send, and its fields."""

    def __init__(self, html):
        super().__init__()
        self.forms = []
        self.feed(html)
        self.forms = [form for form in self.forms if "once" in form[1]]

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.forms.append((attributes["action"].partition("#")[0], {}, []))
        elif attributes.get("type") == "hidden":
            self.forms[-1][1][attributes["name"]] = attributes["value"]
        elif tag in ("input", "textarea", "select"):
            self.forms[-1][2].append(attributes["name"])


class Writer:
    """Sends any form of any screen."""

    def __init__(self, clone, chance):
        self.clone, self.chance, self.door = clone, chance, Door(80)
        self.client = make_site(str(clone.path), self.door).test_client()
        self.used = {}

    def get(self, path, **query):
        return self.client.get(path, query_string={"token": self.door.token, **query}).text

    def send(self, action, fields):
        return self.client.post(action, data=fields, follow_redirects=True)

    def act(self, near=None):
        """The kinds of form take turns. `near` is a screen to stay on."""
        chance = self.chance
        memory = read(find_project(str(self.clone.path))).memory
        items = [item for kind in LISTED for item in memory.live(kind)]
        screen = near or chance.choice(
            [
                ("/", {}),
                ("/item", {"id": chance.choice([*(item.id for item in items), "Six"])}),
                ("/recall", {"kind": chance.choice(["fact", "fact", "convention", "lesson"])}),
            ]
        )
        forms = Forms(self.get(screen[0], **screen[1])).forms or Forms(self.get("/")).forms
        action, fields, names = min(
            forms, key=lambda f: (self.used.get(f[0].split("?")[0], 0), chance.random())
        )
        self.used[action.split("?")[0]] = self.used.get(action.split("?")[0], 0) + 1
        fresh = f"Words {chance.randrange(10**6)}"
        values = {
            "text": f"- [ ] {fresh}\n  - [ ] Part of {fresh}" if "/plan" in action else fresh,
            "why": "because",
            "after": chance.choice([item.id for item in items if item.kind == "task"] or [""]),
        }
        if "/notes/" in action and chance.random() < 0.5:
            values["text"] = chance.choice(WORDS)
        optional = {
            "place": chance.choice(["first", "later"]),
            "scope": "private",
            "priority": "0",
            "in": "docs\nsrc",
            **dict.fromkeys(("detail", "outcome", "cause", "role"), fresh),
        }
        values |= {name: value for name, value in optional.items() if chance.random() < 0.4}
        return screen, self.send(action, fields | {name: values[name] for name in names if name in values})


def state(clone):
    """Each item and note with all that is known of it, and their order."""
    project = find_project(str(clone.path))
    memory = read(project).memory
    all_details, facts, lists = board_of(memory).all_details, {"goal": memory.goal}, {}
    for kind in LISTED:
        lists[kind] = [item.key for item in memory.live(kind)]
        for item in memory.live(kind):
            facts[item.key] = item, all_details.of(item)
            facts[item.key, "waits in the backlog"] = item in memory.backlog
    lists["lessons.md"] = [lesson.key for lesson in memory.lessons]
    facts |= {("card", c.item.key): c.details for c in memory.details.entries() if c.item.kind not in LISTED}
    facts |= {("claim", held.texts[-1]): held.chat for held in read_register(project).held}
    texts = {file.name: file.read() for file in (*tracked_note_files(project), *private_note_files(project))}
    for name, text in texts.items():
        lists[name] = [line for line in text.split("\n") if line and not line.startswith("<!--")]
        facts |= {(name, line): lists[name].count(line) for line in lists[name] if line[0] != "#"}
    bytes_ = {name: re.sub(r"\s*<!-- forgotten.*-->\s*", "\n", text).strip() for name, text in texts.items()}
    return facts, lists, {name: text for name, text in bytes_.items() if "\n" in text}


def differing(one, other):
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def shared_order(one, other):
    return [key for key in one if key in other and one.count(key) == other.count(key) == 1]


@pytest.fixture
def filled(either, world):
    either.write("context/conventions.md", CONVENTIONS)
    notes = [{"text": text, "at": "2026-03-01"} for text in WORDS[:2]] + [
        {"text": WORDS[0], "at": "2026-03-02"}
    ]
    notes += [note | {"scope": "private"} for note in notes[:2]]
    (world.folder / "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    either.commit_all("Conventions", "--no-verify")
    either.tool("import", "jsonl", world.folder / "notes.jsonl")
    tell(either, STORY + f"pin '{WORDS[0]}'")
    either.tool("todo", "start", "Four", env={"ALLTOONE_CHAT": "agent"})
    return either


def test_an_undo_restores_exactly_what_was_there_or_refuses(filled):
    has_changes = filled.json("config")["workflow"] != "direct"
    chance = random.Random(2 * SEED + has_changes)
    user, other, undone = Writer(filled, chance), Writer(filled, chance), []
    for number in range(ROUNDS):
        before = state(filled)
        screen, answer = user.act()
        after, story = state(filled), (number, answer.history and answer.history[0].request.path)
        assert answer.status_code in (200, 409), story
        if not (undo := [form for form in Forms(answer.text).forms if form[1]["from"] == "undo"]):
            assert after == before, story
            continue
        between = chance.choice(["", "", "near", "anywhere", "commit"])
        if between == "commit":
            filled.tool("pack")
            filled.tool("gather") if has_changes and chance.random() < 0.5 else None
        elif between:
            other.act(screen if between == "near" else None)
        now, touched = state(filled), differing(before[0], after[0])
        answer = user.send(*undo[0][:2])
        result, story = state(filled), (*story, between, re.sub(r"\s+", " ", answer.text[-900:]))
        if answer.status_code == 409:
            assert result == now and now != after, story
            continue
        undone.append(between)
        assert "Undone." in answer.text and 'id="undo"' not in answer.text, story
        assert not touched & differing(after[0], now[0]), story
        wanted = now[0] | {key: before[0].get(key) for key in touched}
        assert not differing(result[0], wanted), story
        if now == after:
            assert result[2] == before[2], story
        for name, keys in before[1].items():
            if shared_order(after[1].get(name, []), now[1][name]) == shared_order(
                now[1][name], after[1][name]
            ):
                assert shared_order(keys, result[1][name]) == shared_order(result[1][name], keys), story
    assert len(undone) > ROUNDS / 2 and {"near", "anywhere"} & set(undone)
    filled.tool("pack")
    assert set(filled.codes()) <= {"over-limit", "decisions-side-by-side"}
