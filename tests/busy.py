"""A project with some of everything, and the calls that print it as JSON.

The first release runs these too, so use only the verbs and flags that it had, but in what is called newer.
"""

import json
import shlex

from tests.briefing.previous_chat_test import Chat

HISTORY = """
    todo add "Write the refunds migration"
    todo add "Повторять запрос при тайм-ауте"
    todo add "超时后重试" --later
    todo add "Buy shelves"
    decide "Use MySQL" --why "we know it"
    decide "Use SQLite" --why "one file | no server" --supersedes MySQL --yes
    question add "Which port does staging use?"
    question add "Open on Sundays?"
    file add app.py --role "the entry point"
    lesson "Tests hang" --cause "an open transaction" --fix "close the cursor" --topic tests
    lesson "A migration locks the table" --cause "the index" --fix "go concurrently" --topic db --global
    remember "Deploys stop on Fridays" --kind convention
    remember "Answer briefly" --kind convention --global
    remember "The staging database is reset every night"
    remember "Staging mails go to a sink"
    remember "I dread the Monday stand-up" --kind feeling --mood -1 --scope private
    import jsonl old.jsonl
    config limits.tasks 20
    scratch "Halfway through the importer"
    pack --chat first --note "Planned the refunds"
    todo done shelves
    question resolve port --answer 8080
    question pause Sundays
    file add app.py --role "the server" --yes
    decide "Use Postgres" --why "many writers" --supersedes SQLite --yes
"""

# By verb. None of them changes memory.
CALLS = {
    "resume": ["resume"],
    "check": ["check"],
    "todo list": ["todo list"],
    "scratch": ["scratch"],
    "log": ["log"],
    "diff": ["diff v2 v3"],
    "why": ["why Postgres", "why SQLite"],
    "recall": ["recall staging --hops 1"],
    "story": ["story 2020-03-01"],
    "stats": ["stats"],
    "tidy": ["tidy --dry-run"],
    "optimize": ["optimize --dry-run"],
    "import": ["import handoff old.md --dry-run"],
    "agents list": ["agents list"],
    "budget": ["budget 170k/200k"],
    "config": ["config"],
}

# What the first release lacks.
NEWER_HISTORY = """
    decide "Use Postgres" --why "many writers" --rejected Oracle --pin
    decide "Leave the old client" --why "it is generated" --in old --frozen --forbid eval --needs tests
    question add "Retry how often?"
    todo edit 超时 --after often
    todo edit "Write the refunds migration" --after often
    question resolve often --answer Twice
    todo add "Paint the shelves" --later
    todo add "Oil the hinges" --later --in packages/doors
    question add "Which oil?" --in packages/doors
    lesson "Hinges squeak" --in packages/doors
    todo start
"""
NEWER_CALLS = {
    "gather": ["gather --dry-run"],
    "why": [*CALLS["why"], "why Mark as paid", "why app.py:1-2", "why paid.py:1"],
    "todo list": ["todo list", "-C context todo list"],
    "recall": [*CALLS["recall"], "-C context recall hinges"],
    "todo show": ["todo show 超时"],
    "todo start": ["todo start 超时"],
    "question list": ["question list"],
    "guard list": ["guard list"],
    "about": ["about app.py"],
    "model": ["model"],
}

# The objects whose keys are data, such as the name of a kind. Their values' keys count as their own.
_BY_NAME = ("fields", "why", "levels", "kinds", "scopes")


def fill(clone):
    """It leaves two tasks that look alike, one of which could move up, and memory that is not committed."""
    note = {"text": "The old printer was thrown out", "kind": "event", "at": "2020-03-01T10:00:00Z"}
    clone.write("old.jsonl", json.dumps(note) + "\n")
    clone.write("old.md", "## Next steps\n- Retry failed uploads\n")
    for line in HISTORY.strip().splitlines():
        clone.tool(*shlex.split(line))
    clone.append("app.py", "print('refunds')\n")
    clone.git("commit", "--quiet", "--message", "Start on refunds in Postgres", "app.py")
    clone.edit("handoff.md", "the refunds migration\n", "the refunds migration\n  - mind the index\n")
    clone.tool("pack", "--chat", "second")
    clone.tool("todo", "add", "write the refunds migration.", "--later")


def fill_newer(clone):
    """After `fill`. It leaves a claim, another branch, an outdated note, a stash and a dead chat."""
    clone.git("stash", "--quiet")
    clone.tool("remember", "The staging import reads old.jsonl")
    clone.commit_all("Keep the old notes")
    clone.git("rm", "--quiet", "old.jsonl")
    clone.git("commit", "--quiet", "--message", "Drop the old notes")
    clone.git("switch", "--quiet", "--create", "other")
    clone.tool("decide", "Use Redis", "--why", "queues")
    clone.tool("pack")
    clone.git("switch", "--quiet", "main")
    clone.git("switch", "--quiet", "--create", "paid")
    clone.write("paid.py", "PAID = True\n")
    clone.commit_all("Mark as paid")
    clone.git("switch", "--quiet", "main")
    clone.git("merge", "--quiet", "--no-ff", "--message", "Merge pull request #1\n\nPayments", "paid")
    clone.git("stash", "pop", "--quiet")
    for line in NEWER_HISTORY.strip().splitlines():
        clone.tool(*shlex.split(line))
    clone.write("try.py", "")
    clone.git("stash", "push", "--quiet", "--include-untracked", "try.py")
    Chat(clone).ask("Add refunds").ran("pytest", "1 failed", 1)


def printed(clone, verb, calls=CALLS | NEWER_CALLS):
    return [clone.json(*call.split()) for call in calls[verb]]


def keys(value, holder=""):
    """Each key at any depth, with the key of the object or list that holds it."""
    if isinstance(value, list):
        return {pair for entry in value for pair in keys(entry, holder)}
    if not isinstance(value, dict):
        return set()
    found = {(holder, key) for key in value}
    for key, inner in value.items():
        found |= keys(list(inner.values()) if key in _BY_NAME and isinstance(inner, dict) else inner, key)
    return found
