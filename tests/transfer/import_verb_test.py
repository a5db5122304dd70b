import json

import pytest

from tests.world import TOKEN

HANDOFF = """\
# Where we are

## Goal
Send invoices by post

## Next steps
- Print the envelopes
- [x] Buy stamps

## Decisions
- Use A5 paper — it needs one fold

## Open questions
- Who signs?

## Files
- `app.py`: the entry point
- `gone.py`: an old helper

## Gotchas
- The printer jams on damp paper

## Weather
It rained all Tuesday.
"""

ADR = "# {n}. {title}\n\n## Status\n{status}\n\n## Context\nWe need a store.\n\n## Decision\n{title}.\n"


def issue(name, title, status="open", **more):
    fields = {"id": name, "title": title, "status": status, "created_at": "2026-01-05T10:00:00Z", **more}
    return json.dumps(fields) + "\n"


SAMPLES = {
    "handoff": {"docs/HANDOFF.md": HANDOFF},
    "memory-bank": {"memory-bank/activeContext.md": HANDOFF},
    "opencode": {".opencode/handoff/STATE.md": HANDOFF},
    "adr": {"docs/adr/0001-post.md": ADR.format(n=1, title="Print the envelopes", status="Accepted")},
    "beads": {".beads/issues.jsonl": issue("b-1", "Print the envelopes", description="It rained")},
    "spec-kit": {"specs/1-post/tasks.md": "## Phase 1: Post\n- [ ] T001 Print the envelopes\n"},
    "kiro": {".kiro/specs/post/tasks.md": "- [ ] 1. Print the envelopes\n"},
    "task-master": {".taskmaster/tasks/tasks.json": '{"tasks": [{"id": 1, "title": "Print the envelopes"}]}'},
    "backlog": {
        "backlog/tasks/t-1 - Print.md": "---\nid: t-1\ntitle: Print the envelopes\nstatus: To Do\n---\n"
    },
}


def lay(clone, files):
    for name, text in files.items():
        clone.write(name, text)


def notes(clone):
    return "".join(data.decode() for name, data in clone.files().items() if name.startswith("context/notes/"))


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_preview_writes_nothing_an_import_makes_the_memory_and_a_second_adds_nothing(world, kind):
    repo = world.repo()
    lay(repo, SAMPLES[kind])
    repo.commit_all()
    before = repo.files()
    preview = repo.json("import", kind, "--dry-run")
    assert repo.files() == before
    assert not (repo.path / ".git/alltoone").exists()

    done = repo.json("import", kind)
    assert (done["items"], done["notes"]) == (preview["items"], preview["notes"])
    assert "Print the envelopes" in repo.tool("resume").stdout
    assert repo.git("log", "--format=%s").stdout.splitlines() == ["ctx: v1", "Work", "Start"]
    assert (repo.status(), repo.codes()) == ("", [])

    after, head = repo.files(), repo.head()
    assert "Nothing new" in repo.tool("import", kind).stdout
    assert (repo.files(), repo.head()) == (after, head)


def test_each_line_goes_to_its_kind_and_the_rest_to_notes(project):
    project.write("old.md", HANDOFF)
    head, done = project.head(), project.tool("import", "handoff", "old.md")
    memory = project.json("resume")
    assert [task["text"] for task in memory["todo"]] == ["Print the envelopes"]
    assert [(d["what"], d["why"]) for d in memory["decisions"]] == [("Use A5 paper", "it needs one fold")]
    assert [question["text"] for question in memory["questions"]] == ["Who signs?"]
    assert [file["path"] for file in memory["files"]] == ["README.md", "app.py"]
    assert [lesson["text"] for lesson in memory["lessons"]] == ["The printer jams on damp paper"]
    assert "task done: Buy stamps" in project.read("context/archive.md")
    assert memory["goal"] == "A small service that sends invoices."
    assert "memory keeps its goal" in done.stderr
    for text in ("Send invoices by post", "gone.py — an old helper", "It rained all Tuesday."):
        assert text in notes(project)
    assert (project.head(), project.read("old.md")) == (head, HANDOFF)
    project.commit_all()


def test_what_was_closed_or_reworded_here_does_not_come_back(project):
    project.write("old.md", HANDOFF)
    project.tool("import", "handoff", "old.md")
    project.tool("todo", "edit", "envelopes", "Print the labels")
    project.tool("question", "resolve", "signs")
    project.tool("revoke", "A5", "--yes")
    project.tool("file", "add", "app.py", "--role", "the server", "--yes")
    before = project.files()
    project.tool("import", "handoff", "old.md")
    assert project.files() == before


def test_a_task_open_here_stays_open_though_a_document_calls_it_done(project):
    project.tool("todo", "add", "Buy stamps")
    assert "done in the source, but open here" in project.tool("import", "handoff", "-", stdin=HANDOFF).stderr
    assert project.tasks() == ["Buy stamps", "Print the envelopes"]


def test_a_fence_colours_and_a_telling_heading_lose_nothing(project):
    text = "```markdown\nHere it is.\n\n## Backlog for spring\n\x1b[32m- Post\x1b[0m\n```\n"
    project.tool("import", "handoff", "-", stdin=text)
    assert project.tasks() == ["Post"]
    assert "Backlog for spring" in notes(project)


def test_a_task_follows_its_ticket(project):
    project.write(".beads/issues.jsonl", issue("b-1", "Print") + issue("b-2", "Fold") + issue("b-3", "Post"))
    project.tool("import", "beads")
    changed = issue("b-1", "Print", "closed") + issue("b-2", "Fold twice") + issue("b-3", "Post")
    project.write(".beads/issues.jsonl", changed)
    project.tool("import", "beads")
    assert project.tasks() == ["Fold twice", "Post"]
    project.tool("todo", "add", "Print")
    project.tool("import", "beads")
    assert project.tasks() == ["Fold twice", "Post", "Print"]


def test_a_plan_is_followed_through_its_changes_from_any_path(either):
    file = ".kiro/specs/post/tasks.md"
    for title, path in (("Fold", "."), ("Crease", file), ("Fold", ".kiro/specs/post")):
        either.write(file, f"- [ ] 1. Post\n  - [ ] 1.1 {title}\n")
        either.tool("import", "kiro", path)
        assert either.tasks() == ["Post", title]
    assert "Nothing new" in either.tool("import", "kiro").stdout


def test_ending_a_decision_in_force_needs_a_yes(project):
    project.write("docs/adr/0001-a.md", ADR.format(n=1, title="Use SQLite", status="Accepted"))
    project.tool("import", "adr")
    project.write(
        "docs/adr/0002-b.md", ADR.format(n=2, title="Use Postgres", status="Accepted. Supersedes 1")
    )
    before = project.files()
    assert "decision superseded" in project.tool("import", "adr", "--dry-run").stdout
    assert "calls superseded" in project.tool("import", "adr", code=1).stderr
    assert project.files() == before
    project.tool("import", "adr", "--yes")
    assert [decision["what"] for decision in project.json("resume")["decisions"]] == ["Use Postgres."]


def test_a_large_import_keeps_its_order_and_the_limits(project):
    tasks = [f"Задача {n} | `a` <!-- 任务" for n in range(150)]
    decisions = "".join(f"- Rule {n} — reason {n}\n" for n in range(40))
    text = "## TODO\n" + "".join(f"- {task}\n" for task in tasks) + f"## Decisions\n{decisions}"
    project.tool("import", "handoff", "-", stdin=text)
    assert project.tasks() == tasks
    assert len(project.json("resume")["decisions"]) == 40
    assert project.codes() == ["uncommitted"]


def test_a_section_too_long_for_one_note_is_kept_in_parts(project):
    lines = [f"Line number{n} of the log." for n in range(2000)]
    project.write("log.md", "## Log\n" + "\n".join(lines))
    assert len(project.json("import", "handoff", "log.md")["notes"]) == 3
    kept = notes(project)
    assert all(line in kept for line in lines)
    assert project.json("import", "handoff", "log.md")["notes"] == []


@pytest.mark.parametrize("name", ["HANDOFF.md", "handoff.md"])
def test_a_source_in_the_place_of_our_handoff_is_renamed_and_keeps_its_bytes(world, name):
    repo = world.repo()
    repo.write(name, HANDOFF)
    repo.commit_all()
    repo.write("other.md", HANDOFF)
    assert f"import handoff {name}" in repo.tool("import", "handoff", "other.md", code=1).stderr
    repo.tool("import", "handoff", name)
    assert repo.read(name.replace(".md", ".imported.md")) == HANDOFF
    assert repo.json("resume")["goal"] == "Send invoices by post"
    assert (repo.status(), repo.codes()) == ("?? other.md\n", [])
    assert "Nothing new" in repo.tool("import", "handoff", name).stdout


def test_a_plain_folder_gets_memory_in_the_language_of_the_source(world):
    folder = world.plain()
    folder.write("старое.md", "\ufeff## Цель\r\nРассылать счета\r\n\r\n## Задачи\r\n* Купить марки\r\n")
    folder.tool("import", "handoff", "старое.md")
    assert "# Цель\n" in folder.read("handoff.md")
    assert folder.tasks() == ["Купить марки"]


@pytest.mark.parametrize(
    ("kind", "content", "said"),
    [
        ("handoff", f"# Notes\n\nThe key is {TOKEN}\n", "bad: line 3 holds a secret"),
        ("handoff", f"## TODO\n- Use &#103;{TOKEN[1:]}\n", "bad holds a secret"),
        ("beads", issue("b", "T", notes=TOKEN).replace("ghp", "\\u0067hp"), "bad holds a secret"),
        ("beads", issue("b", "T") + "{oops\n", "bad, line 2"),
        ("handoff", "# Notes\n".encode("utf-16"), "UTF-8"),
        ("handoff", "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n", "conflict markers at line 1"),
        ("beads", "\n", "bad is empty"),
        ("backlog", "Just words\n", "no Backlog.md task"),
    ],
)
def test_bad_input_is_named_and_leaves_no_memory_behind(world, kind, content, said):
    folder = world.plain()
    folder.write("bad", content)
    refusal = folder.tool("import", kind, "bad", code=1)
    assert said in refusal.stderr
    assert TOKEN not in refusal.output
    assert list(folder.files()) == ["bad"]


def test_refusals_of_a_path(project):
    assert "has no memory-bank" in project.tool("import", "memory-bank", code=1).stderr
    assert "has no HANDOFF.md" in project.tool("import", "handoff", ".", code=1).stderr
    assert "does not exist" in project.tool("import", "adr", "nowhere", code=1).stderr
    assert "own memory" in project.tool("import", "handoff", "handoff.md", code=1).stderr
    assert project.status() == ""


def test_no_link_leads_an_import_out_of_the_project(world, project):
    elsewhere = world.plain("elsewhere")
    elsewhere.write("diary.md", "A private diary\n")
    project.write("memory-bank/progress.md", "## TODO\n- Post\n")
    (project.path / "memory-bank/diary.md").symlink_to(elsewhere.path / "diary.md")
    (project.path / "adr").symlink_to(elsewhere.path)
    assert "diary.md is a link" in project.tool("import", "memory-bank").stderr
    assert "leads out of the project" in project.tool("import", "adr", code=1).stderr
    assert "private diary" not in notes(project)
    project.tool("import", "handoff", "../elsewhere/diary.md")
    assert "private diary" in notes(project)


def test_a_paused_clone_imports_nothing(project):
    project.write(".git/alltoone/paused", "")
    assert "paused" in project.tool("import", "handoff", "-", stdin=HANDOFF, code=1).stderr
    assert project.status() == ""


def test_the_import_ends_by_naming_the_sections_that_gave_only_notes(project):
    project.write("old.md", HANDOFF + "### Wind\nNone to speak of.\n")
    preview = json.loads(project.tool("import", "handoff", "old.md", "--dry-run", "--json").stdout)
    assert preview["unsorted"] == ["old.md: Weather"]
    assert '"old.md: Weather"' in project.tool("import", "handoff", "old.md").stdout.splitlines()[-2]
    assert "Weather" not in project.tool("import", "handoff", "old.md").stdout


def test_markers_that_a_fence_quotes_are_a_note(project):
    project.write("old.md", "# Merging\n```\n<<<<<<< HEAD\ndue = 7\n=======\ndue = 14\n>>>>>>> loans\n```\n")
    project.tool("import", "handoff", "old.md")
    project.tool("pack")
    assert "due = 14" in project.tool("recall", "due").stdout
    assert project.codes() == []


def test_what_was_forgotten_stays_so_and_a_note_in_every_clone(pair):
    one, other = pair
    one.write("old.md", HANDOFF + "## Post\nThe van comes at noon.\n")
    one.write("notes.jsonl", '{"text": "The gate sticks"}\n')
    imports = (("handoff", "old.md"), ("jsonl", "notes.jsonl"))
    for source in imports:
        one.tool("import", *source)
    one.commit_all()
    one.git("push")
    other.git("pull")
    for text in ("rained", "printer jams", "gate sticks"):
        one.tool("forget", text, "--yes")
    for source in imports:
        one.tool("import", *source)
    assert not any(text in one.tool("recall", text).stdout for text in ("Tuesday", "jams", "sticks"))
    one.tool("sync")
    other.tool("forget", "van comes", "--yes")
    other.tool("sync")
    assert json.loads(other.tool("import", "handoff", "old.md", "--json").stdout)["notes"] == []


def test_init_names_the_memory_of_other_tools(world):
    folder = world.repo("shop")
    for name in ("memory-bank", "beads", "spec-kit"):
        for path, text in SAMPLES[name].items():
            folder.write(path, text)
    folder.write("backlog/logo.png", "")
    found = [line for line in folder.tool("init").stdout.splitlines() if line.startswith("Found")]
    assert found == [
        "Found memory-bank. To take it in: git alltoone import memory-bank",
        "Found .beads/issues.jsonl. To take it in: git alltoone import beads",
        "Found specs. To take it in: git alltoone import spec-kit",
    ]
