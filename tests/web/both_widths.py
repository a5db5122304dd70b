"""Undo, the team's state and typed text, on a desktop and on a phone: make test-page."""

import json

import pytest

from tests.web.browsing import button, press, retype, said, visit
from tests.web.real_browsers import add_tasks, open_drawer, row
from tests.web.sample import tell
from tests.world import Clone

MOVED_ON = "Memory has moved on"
PORTS = ["The API listens on port 8080", "The API listens on port 9090"]
CONVENTIONS = (
    "# Conventions\n\n## Backend only\n\n* Use tabs\n* Wrap at 90\n\n## Frontend only\n\n- No globals\n"
)


@pytest.fixture(params=[1160, 320])
def tab(request, new_tab):
    opened, errors = new_tab(viewport={"width": request.param, "height": 640}), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    assert errors == []
    assert opened.evaluate("document.documentElement.scrollWidth") <= request.param


def text_of(tab, selector):
    return " ".join(tab.locator(selector).inner_text().split())


def import_notes(project, *notes):
    (path := project.world.folder / "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    project.tool("import", "jsonl", path)


def notes(project, words="API"):
    return sorted(hit["text"] for hit in project.json("recall", words)["results"] if hit["kind"] != "commit")


def correct(tab, old, new):
    hit = open_drawer(row(tab, old, "#hits"))
    hit.get_by_label("Wording").fill(new)
    press(tab, button(hit, "Save"))


def undo(tab):
    press(tab, button(tab, "Undo"))
    return said(tab)


def work_tree(project, name):
    project.git("worktree", "add", "--quiet", "-b", name, project.world.folder / name)
    return Clone(project.world, project.world.folder / name)


@pytest.mark.parametrize("scope", ["work", "private"])
def test_a_note_corrected_to_anothers_words_is_undone_and_both_stay(tab, project, serve, scope):
    import_notes(project, *({"text": text, "at": "2026-03-01", "scope": scope} for text in PORTS))
    visit(tab, serve(project), "recall", q="API")
    correct(tab, *PORTS)
    assert notes(project) == PORTS[1:]
    assert undo(tab).startswith(f"Undone. {PORTS[0]}") and notes(project) == PORTS


def test_an_undo_is_refused_once_its_note_was_corrected_again_or_forgotten(tab, either, serve):
    either.tool("remember", "The API is first")
    visit(tab, serve(either), "recall", q="API")
    correct(tab, "first", "The API is second")
    correct(tab, "second", "The API is third")
    tab.go_back()
    assert MOVED_ON in undo(tab) and notes(either) == ["The API is third"]
    correct(tab, "third", "The API is fourth")
    either.tool("forget", "fourth", "--yes")
    assert MOVED_ON in undo(tab) and notes(either) == []


def test_a_correction_stays_in_its_place(tab, either, serve):
    either.write("context/conventions.md", CONVENTIONS)
    either.commit_all("Conventions", "--no-verify")
    import_notes(either, *({"text": f"The API has {n} parts", "at": "2026-03-01"} for n in range(3)))
    site = serve(either)
    visit(tab, site, "recall", kind="convention")
    correct(tab, "Use tabs", "Use spaces")
    visit(tab, site, "recall", q="API", day="2026-03-01")
    for old, new in (("1 parts", "one part"), ("0 parts", "no parts"), ("no parts", "none")):
        correct(tab, old, f"The API has {new}")
    story = ["The API has none", "The API has one part", "The API has 2 parts"]
    assert tab.locator("#story .words").all_inner_texts() == story
    either.tool("gather")
    assert either.read("context/conventions.md") == CONVENTIONS.replace("tabs", "spaces")
    assert [
        line.partition("] ")[2] for line in either.read("context/notes/2026-03.md").splitlines()[2:5]
    ] == story


def test_forgetting_a_note_leaves_the_pin_of_its_twin(tab, project, serve):
    import_notes(project, *({"text": PORTS[0], "at": f"2026-03-0{day}"} for day in (1, 2)))
    project.tool("pin", "8080")
    site = serve(project)
    for pins in (1, 0):
        visit(tab, site, "recall", kind="fact")
        press(tab, open_drawer(row(tab, "8080", "#hits")).get_by_role("button", name="Forget"))
        visit(tab, site)
        assert tab.locator("#pins li").count() == pins


def test_an_undo_restores_the_claim_the_words_and_the_backlog_and_offers_no_undo(tab, either, serve):
    tell(either, "todo add One\ntodo add Two --later\ntodo add Three --later")
    either.tool("todo", "start", "One", env={"ALLTOONE_CHAT": "agent"})
    before = either.json("resume")["todo"]
    visit(tab, serve(either))
    press(tab, button(tab, "Mark as done: One"))
    assert button(tab, "Undo").get_attribute("accesskey") == "z"
    assert undo(tab).startswith("Undone. One") and not button(tab, "Undo").count()
    assert "started by agent" in row(tab, "One").inner_text()
    open_drawer(row(tab, "One")).get_by_role("textbox").fill("Other words")
    press(tab, button(row(tab, "One"), "Save"))
    assert undo(tab).startswith("Undone. One")
    press(tab, open_drawer(row(tab, "Three")).get_by_role("button", name="Move first"))
    assert "backlog" not in row(tab, "Three").locator(".words").inner_text()
    undo(tab)
    assert tab.locator("#tasks .tag", has_text="backlog").count() == 2
    either.tool("gather")
    assert "- [ ] Two\n- [ ] Three\n" in either.read("context/backlog.md")
    assert [task["text"] for task in either.json("resume")["todo"]] == [task["text"] for task in before]


def test_the_access_key_undoes(tab, browser, project, serve):
    add_tasks(project, 1)
    visit(tab, serve(project))
    press(tab, button(tab, "Mark as done: Task 00"))
    with tab.expect_navigation():
        if browser.browser_type.name == "firefox":
            tab.keyboard.press("Alt+Shift+z")
        else:  # Playwright sends no character with Alt, and an access key goes by that.
            event = {"type": "keyDown", "modifiers": 1, "key": "z", "text": "z", "unmodifiedText": "z"}
            tab.context.new_cdp_session(tab).send("Input.dispatchKeyEvent", event)
    assert project.tasks() == ["Task 00"]


def test_a_task_is_reopened_with_its_details_and_that_is_undone(tab, either, serve):
    tell(either, "todo add One --owner desk\ntodo add Two\ntodo drop One --why 'Not now'")
    visit(tab, serve(either), "item", id="One")
    press(tab, button(tab, "Reopen the task"))
    assert said(tab).startswith("Task reopened. One") and either.tasks() == ["One", "Two"]
    assert "owner: desk" in text_of(tab, "#item") and "Not now" not in text_of(tab, "#item")
    undo(tab)
    assert all(text in text_of(tab, "#item") for text in ("dropped", "Not now")) and either.tasks() == ["Two"]
    press(tab, button(tab, "Reopen the task"))
    either.tool("todo", "note", "One", "Half way")
    assert MOVED_ON in undo(tab) and either.tasks() == ["One", "Two"]


def test_a_task_that_is_closed_elsewhere_says_where_and_how(tab, either, serve):
    tell(either, "todo add Ship\ntodo add Paint\ntodo add Tell --after Ship --after Paint\npack")
    tell(work_tree(either, "agent1"), "todo done Ship --note 'Sent by sea'\ntodo drop Paint --why 'No paint'")
    site = serve(either)
    visit(tab, site)
    assert (
        text_of(tab, "#waits").count("in agent1") == 2
        and not tab.locator("#waits .open, #waits .green").count()
    )
    for task, end in (("Ship", "done in agent1 → Sent by sea"), ("Paint", "dropped in agent1 → No paint")):
        visit(tab, site)
        assert end in text_of(tab, "#tasks")
        press(tab, tab.locator("#waits").get_by_role("link", name=task))
        assert end in text_of(tab, "#item") and "ready" not in text_of(tab, "#item")


def test_history_under_pull_requests(tab, team, serve):
    tell(
        team,
        "todo add Ship\npack\ntodo start Ship\npack\ntodo done Ship\npack\ngather",
        env={"ALLTOONE_CHAT": "ann"},
    )
    visit(tab, serve(team), "history")
    assert tab.locator(".number").all_inner_texts() == ["v2", "v1"]
    assert "moved into the shared files" in text_of(tab, "#n1")
    assert "started task Ship ann on main" in text_of(tab, "#n3") and "clone " not in text_of(
        tab, "#versions"
    )


@pytest.mark.parametrize("shape", ["chain", "fan"])
def test_many_waits_leave_the_names_their_room(tab, project, serve, shape):
    name = "Step {:02} of the long migration of invoices".format
    lines = [
        f"todo add '{name(n)}'" + f" --after 'Step {n - 1:02}'" * (shape == "chain" and n > 0)
        for n in range(18)
    ]
    waits = range(17 if shape == "chain" else 0, 18)
    tell(
        project,
        "\n".join([*lines, f"todo add '{name(18)}'" + "".join(f" --after 'Step {n:02}'" for n in waits)]),
    )
    visit(tab, serve(project), drawn=50)
    entry, names = tab.locator("#waits").bounding_box(), tab.locator("#waits li p")
    boxes = [one.bounding_box() for one in names.all()]
    assert len(boxes) == 19 and (shape == "fan" or len({box["x"] for box in boxes}) == 1)
    assert all(box["width"] > 150 and box["x"] + box["width"] < entry["x"] + entry["width"] for box in boxes)


def test_unsent_text_outlives_a_rewording_by_anyone(tab, project, serve):
    add_tasks(project, 1)
    visit(tab, serve(project), "item", id="Task 00")
    typed = {"What has been done": "Half a thought", "The outcome": "Nearly"}
    for label, text in typed.items():
        tab.get_by_label(label).fill(text)
    tab.get_by_label("The task's wording").fill("My words")
    press(tab, button(tab, "Save"))
    project.tool("todo", "edit", "My words", "Their words")
    tab.reload()
    assert {label: tab.get_by_label(label).input_value() for label in typed} == typed
    project.tool("todo", "edit", "Their words", "The last words")
    press(tab, button(tab, "Note it"))
    assert MOVED_ON in said(tab)
    assert {label: tab.get_by_label(label).input_value() for label in typed} == typed
    press(tab, button(tab, "Note it"))
    assert (
        "Half a thought" in text_of(tab, "#progress") and not tab.get_by_label("What has been").input_value()
    )


def test_a_clash_on_one_field_keeps_all_that_was_typed(tab, project, serve):
    add_tasks(project, 1)
    site = serve(project)
    visit(tab, site, "item", id="Task 00")
    typed = {"Detail": "Long\nthoughts", "Owner": "me"}
    for label, text in typed.items():
        tab.get_by_label(label, exact=True).fill(text)
    project.tool("todo", "edit", "Task 00", "--owner", "them")
    press(tab, button(tab, "Save"))
    assert tab.locator(".clash").all_inner_texts() == ["Not saved. It is now: them"]
    for step in (lambda: None, lambda: visit(tab, site, "item", id="Task 00")):
        step()
        assert {label: tab.get_by_label(label, exact=True).input_value() for label in typed} == typed
    press(tab, button(tab, "Save"))
    task = project.json("todo", "show", "Task 00")
    assert [task["detail"], task["owner"]] == list(typed.values())


def test_a_local_memory_works_and_its_refused_switch_is_shown_as_unsaved_and_discarded(tab, world, serve):
    project = world.project("app", "--local")
    tell(project, "todo add One\ntodo add Two --later\nremember 'The API is old'")
    site = serve(project)
    visit(tab, site)
    press(tab, button(tab, "Mark as done: One"))
    assert undo(tab).startswith("Undone. One") and "backlog" in row(tab, "Two").inner_text()
    visit(tab, site, "recall", q="API")
    correct(tab, "old", "The API is new")
    assert undo(tab).startswith("Undone.") and notes(project) == ["The API is old"]
    for path in ("history", "briefing", "settings"):
        visit(tab, site, path, prompt="Why is the API old?")
        assert not tab.locator(".bad").count()
    tab.get_by_label("Workflow").select_option("pull-requests")
    retype(tab.get_by_label("Half-life"), "3")
    press(tab, button(tab, "Save"))
    assert "this memory is local" in said(tab) and "not saved" in said(tab)
    assert tab.locator(".clash").all_inner_texts() == [
        "Not saved. It is now: Direct",
        "Not saved. It is now: 30",
    ]
    button(tab, "Discard my edits").click()
    for step in (lambda: None, tab.reload):
        step()
        assert [tab.get_by_label(name).input_value() for name in ("Workflow", "Half-life")] == [
            "direct",
            "30",
        ]
        assert not tab.locator(".clash, #message").count()
    assert project.status() == ""


def test_the_save_bar_is_one_line_in_russian(tab, project, serve):
    project.tool("config", "lang", "ru")
    visit(tab, serve(project), "settings")
    retype(tab.locator("#half_life_days"), "3")
    assert tab.locator(".saving").bounding_box()["height"] < 72
    buttons = tab.locator(".saving button").all()
    assert [
        one.evaluate("one => one.scrollWidth <= one.offsetWidth && one.offsetWidth > 0") for one in buttons
    ] == [True] * 2


def test_an_empty_recall_takes_a_note_and_lessons_are_corrected_in_place(tab, project, serve):
    site = serve(project)
    visit(tab, site, "recall")
    assert "git alltoone remember" in text_of(tab, "#remember")
    tab.get_by_label("What is worth remembering").fill("The API is shy")
    tab.get_by_label("Who sees it").select_option("private")
    press(tab, button(tab, "Remember"))
    assert [hit["scope"] for hit in project.json("recall", "shy")["results"]] == ["private"]
    assert undo(tab).startswith("Undone.") and notes(project) == []
    tell(project, "lesson Hangs --cause lock\nlesson Leaks\nlesson Burns --global\nlesson Melts --global")
    home = Clone(project.world, project.world.home / ".alltoone")
    for owner, old in ((project, "Hangs"), (home, "Burns")):
        before = owner.read("context/lessons.md")
        visit(tab, site, "recall", kind="lesson")
        correct(tab, old, "Stalls")
        assert owner.read("context/lessons.md") == before.replace(old, "Stalls")
        undo(tab)
        press(tab, open_drawer(row(tab, old, "#hits")).get_by_role("button", name="Forget"))
        undo(tab)
        assert owner.read("context/lessons.md") == before


def test_a_task_that_was_just_added_is_in_view(tab, project, serve):
    (plan := project.world.folder / "plan.md").write_text("".join(f"- [ ] Task {n}\n" for n in range(20)))
    project.tool("todo", "plan", plan)
    visit(tab, serve(project))
    tab.get_by_label("New task").fill("The newest")
    press(tab, button(tab, "Add"))
    assert 0 < row(tab, "The newest").bounding_box()["y"] < 640 and "Show more" in text_of(tab, "#tasks")


def test_guards_and_subtasks_are_shown_and_changed(tab, project, serve):
    tell(project, "decide 'No prints' --why noise --forbid 'print\\('\ntodo add Release")
    site = serve(project)
    visit(tab, site)
    decision = row(tab, "No prints", "#decisions")
    assert "guarded" in decision.inner_text() and "forbids: print\\(" in decision.inner_text()
    decision.get_by_text("Guard", exact=True).click()
    decision.get_by_label("No added line may match").first.fill("(")
    press(tab, button(decision, "Save"))
    assert "RE2" in said(tab) and decision.get_by_label("No added line may match").first.input_value() == "("
    decision.get_by_label("No added line may match").first.fill("")
    press(tab, button(decision, "Save"))
    assert "guarded" not in decision.inner_text()
    assert undo(tab).startswith("Undone.") and "forbids: print\\(" in decision.inner_text()
    visit(tab, site, "item", id="Release")
    for text in ("Tag it", "Announce it"):
        tab.get_by_label("New subtask").fill(text)
        press(tab, button(tab, "Add"))
    press(tab, button(tab, "Mark as done: Tag it"))
    assert "subtasks closed: 1 of 2" in text_of(tab, "#item") and "Announce it ready" in text_of(
        tab, "#subtasks"
    )


@pytest.mark.parametrize(
    ("claims", "tag"), [("local", "another clone, so only advice"), ("remote", "in another clone")]
)
def test_another_clones_claim_is_shown(tab, pair, serve, claims, tag):
    one, other = pair
    tell(one, f"todo add Ship\ntodo add Paint\nconfig claims {claims}\nsync")
    tell(other, "sync\ntodo start Ship\nsync", env={"ALLTOONE_CHAT": "laptop"})
    tell(one, "sync\ntodo start Paint")
    visit(tab, serve(one))
    assert all(text in row(tab, "Ship").inner_text() for text in ("started by laptop", tag, "last active"))


def test_commits_are_among_the_hits_and_a_prompt_is_tried_without_being_heard(tab, project, serve):
    project.append("app.py", "import colorama\n")
    project.commit_all("Colour the output with colorama\n\nBecause Windows consoles need it.")
    colouring = project.head()[:8]
    project.git("revert", "--no-edit", "HEAD")
    project.tool("decide", "Store money as integer minor units", "--why", "floats lose cents when rounding")
    site, prompt = serve(project), "Store money as floats instead of integer minor units"
    visit(tab, site, "recall", q="colorama")
    assert f"{colouring}, reverted by {project.head()[:8]}" in text_of(tab, "#hits")
    visit(tab, site, "briefing")
    for typed, sign in (
        ("ok go on", "everyday words"),
        ("Paint the walrus purple", "clearly bears"),
        (prompt, "strength +"),
    ):
        tab.get_by_label("What you would ask the agent").fill(typed)
        press(tab, button(tab, "Show what it is told"))
        assert sign in text_of(tab, "#prompt")
    assert "minor" in tab.locator("#prompt mark").all_inner_texts()
    assert not (project.path / ".git/alltoone/chats.json").exists()
    hook = project.tool(
        "agent-hook", "claude", "prompt", stdin=json.dumps({"session_id": "s", "prompt": prompt})
    )
    assert (
        tab.locator("#hint").text_content()
        in json.loads(hook.stdout)["hookSpecificOutput"]["additionalContext"]
    )


def test_packages_are_shown_and_filtered_and_hide_no_new_task(tab, project, serve):
    for name in ("api", "web"):
        project.write(f"packages/{name}/package.json", json.dumps({"name": name}))
    project.commit_all()
    tell(
        project,
        "todo add Lint --in packages/api\ntodo add Lint --in packages/web\nlesson Hangs --in packages/web",
    )
    site = serve(project)
    visit(tab, site)
    assert "web: Hangs" in text_of(tab, "#lessons")
    press(tab, tab.locator("#packages").get_by_role("link", name="packages/web"))
    assert "web: Lint" in text_of(tab, "#tasks") and "api: Lint" not in text_of(tab, "#tasks")
    tab.get_by_label("New task").fill("For all")
    press(tab, button(tab, "Add"))
    assert row(tab, "For all").is_visible()
    visit(tab, site, "recall", kind="fact")
    tab.get_by_label("What is worth remembering").fill("The API is old")
    tab.get_by_label("Applies in").fill("packages/api")
    press(tab, button(tab, "Remember"))
    correct(tab, "api: The API is old", "The API is new")
    assert notes(project, "new") == ["api: The API is new"]
