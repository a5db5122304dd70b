"""Acting and getting around, with a mouse, a keyboard and a phone: make test-page."""

import json

import pytest

from tests.web.browsing import button, press, retype, said, visit
from tests.web.sample import fill, ids, tell
from tests.world import SOURCE

PHONE = {"width": 360, "height": 640}
IN_THE_FIRST_MOMENT = """() => {
    for (const display of ["none", ""]) {  // This starts the page's animations anew.
        document.body.style.display = display;
        document.body.offsetWidth;
    }
    document.getAnimations().forEach(one => { one.pause(); one.currentTime = 300 });
}"""
IS_CLEAR = """() => {
    const box = document.activeElement.getBoundingClientRect();
    const covers = [...document.querySelectorAll(":is(.saving, #message):not(:focus-within)")];
    const tops = [innerHeight, ...covers.map(cover => cover.getBoundingClientRect().top)];
    return box.bottom > 0 && Math.min(box.bottom, box.top + 40) <= Math.min(...tops) + 1;
}"""


def add_tasks(project, count):
    tell(project, "\n".join(f"todo add 'Task {number:02}'" for number in range(count)))


def row(tab, text, within="#tasks"):
    return tab.locator(f"{within} li").filter(has=tab.locator(".words", has_text=text)).first


def open_drawer(within):
    within.locator(".edit > summary").click()
    return within


def click_twice(tab, control, pause):
    """With a pause, the second click comes on the page that the first has brought."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if pause:
        with tab.expect_navigation(wait_until="domcontentloaded"):
            tab.mouse.click(x, y)
        # However slow the machine is, the click must fall into the page's first moment.
        tab.evaluate(IN_THE_FIRST_MOMENT)
        tab.mouse.click(x, y)
        tab.wait_for_timeout(1500)
        tab.evaluate("document.getAnimations().forEach(one => one.finish())")
    else:
        tab.mouse.dblclick(x, y)
    tab.locator("#message").wait_for()


@pytest.mark.parametrize("pause", [False, True])
def test_a_double_click_acts_once_and_is_undone(tab, project, serve, pause):
    add_tasks(project, 3)
    project.tool("todo", "add", "Waiting", "--later")
    site, tasks = serve(project), project.tasks()
    visit(tab, site)
    click_twice(tab, button(tab, "Mark as done: Task 00"), pause)
    assert said(tab).startswith("Task done. Task 00") and project.tasks() == tasks[1:]
    press(tab, button(tab, "Undo"))
    assert said(tab).startswith("Undone.") and project.tasks() == tasks
    project.tool("todo", "add", "Waiting too", "--later")
    visit(tab, site, "settings/optimize")
    click_twice(tab, button(tab, "Optimize"), pause)
    assert said(tab).startswith("Memory optimized.")


def test_typed_text_stays_in_its_own_box(tab, project, serve):
    add_tasks(project, 3)
    visit(tab, serve(project))
    open_drawer(row(tab, "Task 01")).get_by_role("textbox").fill("Half a thought")
    press(tab, button(tab, "Mark as done: Task 00"))
    for step in (lambda: None, tab.go_back, tab.reload):
        step()
        assert row(tab, "Task 01").get_by_role("textbox").input_value() == "Half a thought"
        assert row(tab, "Task 02").locator("textarea").input_value() == "Task 02"
    press(tab, button(row(tab, "Task 01"), "Save"))
    assert project.tasks() == ["Half a thought", "Task 02"]


def test_unsaved_settings_outlive_a_preview_and_overwrite_nobody(tab, project, serve):
    visit(tab, serve(project), "settings")
    assert (
        tab.get_by_label("Trigger phrases").input_value().split("\n")
        == project.json("config")["unpack_triggers"]
    )
    retype(tab.get_by_label("Half-life"), "45")
    tab.get_by_label("Automatic ingest").check()
    press(tab, tab.get_by_role("link", name="Preview: Tidy"))
    project.tool("config", "half_life_days", "90")
    press(tab, tab.get_by_role("link", name="Back"))
    assert tab.get_by_label("Half-life").input_value() == "45"
    press(tab, button(tab, "Save"))
    assert "moved on" in said(tab) and "It is now: 90" in tab.locator(".clash").first.inner_text()
    assert tab.get_by_label("Half-life").input_value() == "45"
    retype(tab.get_by_label("Half-life"), "90")
    press(tab, button(tab, "Save"))
    assert [project.json("config")[key] for key in ("half_life_days", "auto_ingest")] == [90, True]
    press(tab, button(tab, "Undo"))
    assert project.json("config")["auto_ingest"] is False
    retype(tab.get_by_label("Half-life"), "3")
    button(tab, "Discard my edits").click()
    tab.reload()
    assert tab.get_by_label("Half-life").input_value() == "90"
    project.write("context/config.json", "{oops")
    tab.reload()
    assert "context/config.json" in tab.locator("#faults").inner_text() and button(tab, "Save").is_disabled()


@pytest.mark.parametrize("has_script", [True, False])
def test_an_action_keeps_the_place_on_a_phone(new_tab, project, serve, has_script):
    add_tasks(project, 14)
    tab, site = new_tab(viewport=PHONE), serve(project)
    if not has_script:
        tab.route("**/page.js*", lambda route: route.abort())
    visit(tab, site)
    assert tab.locator("#health li").bounding_box()["y"] < PHONE["height"] / 2
    button(tab, "Mark as done: Task 11").scroll_into_view_if_needed()
    before = row(tab, "Task 10").bounding_box()["y"]
    press(tab, button(tab, "Mark as done: Task 11"))
    assert row(tab, "Task 10").bounding_box()["y"] == pytest.approx(before if has_script else 16, abs=2)
    press(tab, button(tab, "Undo"))
    assert 0 < row(tab, "Task 11").bounding_box()["y"] < PHONE["height"]
    tab.get_by_label("New task").fill("Refused")
    tab.get_by_text("Detail, priority, owner, order").click()
    tab.get_by_label("Comes after").fill("Nothing of the kind")
    press(tab, button(tab, "Add"))
    assert "Nothing of the kind" in said(tab) and tab.get_by_label("Comes after").is_visible()
    assert tab.get_by_label("New task").input_value() == "Refused"
    assert 0 <= tab.get_by_label("New task").bounding_box()["y"] < PHONE["height"]


def test_the_keyboard_skips_ahead_and_its_focus_is_never_covered(new_tab, project, serve):
    add_tasks(project, 2)
    tab, site = new_tab(viewport=PHONE), serve(project)
    visit(tab, site)
    tab.keyboard.press("Tab")
    assert tab.locator(":focus").inner_text() == "Skip to the content"
    for key in ("Enter", "Tab"):
        tab.keyboard.press(key)
    assert tab.locator(":focus").inner_text() == "Change the goal"
    tab.get_by_label("New task").fill("By keyboard")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert tab.locator(":focus").get_attribute("aria-label") == "New task"
    visit(tab, site, "settings")
    for _ in range(2):  # The second time under a message.
        tab.get_by_label("Language").focus()
        while tab.locator(":focus").inner_text() != "Save":
            tab.keyboard.press("Tab")
            tab.wait_for_function(IS_CLEAR, timeout=5000)
        retype(tab.get_by_label("Half-life"), "44")
        press(tab, button(tab, "Save"))


def test_tasks_are_shared_ordered_and_closed_with_an_outcome(tab, either, serve):
    visit(tab, serve(fill(either)))
    assert "started by codex-2 · branch vat-rounding" in row(tab, "Round VAT").inner_text()
    assert "Waits for: Round VAT" in " ".join(row(tab, "credit notes").inner_text().split())
    assert tab.locator("#waits li").count() == 4 and tab.locator("#waits path").count() == 3
    assert "Round half to even" in tab.locator("#elsewhere").inner_text()
    assert "retries are next" in tab.locator("#last").inner_text()
    assert "carries its currency" in tab.locator("#conventions").inner_text()
    assert tab.locator("#ungathered").count() == (either.json("config")["workflow"] == "pull-requests")
    press(tab, open_drawer(row(tab, "Round VAT")).get_by_role("button", name="Take over"))
    press(tab, row(tab, "Round VAT").get_by_role("link").first)
    press(tab, tab.get_by_role("button", name="Give back"))
    tab.get_by_label("What has been done").fill("Lines are done")
    tab.get_by_label("Owner").fill("desk")
    press(tab, button(tab, "Note it"))
    tab.get_by_label("Priority").select_option("0")
    press(tab, button(tab, "Save"))
    tab.get_by_label("The outcome").fill("Out of scope")
    press(tab, button(tab, "Drop the task"))
    assert "Now ready: Add credit notes" in said(tab) and "Out of scope" in tab.locator("#item").inner_text()
    task = either.json("todo", "show", "Round VAT per line in `totals.py`")
    assert [task[key] for key in ("status", "owner", "priority")] == ["dropped", "desk", 0]
    assert task["progress"][0].endswith("Lines are done")


def test_an_empty_project_gets_its_first_decision_and_question(tab, project, serve):
    visit(tab, serve(project))
    assert "agents add" in tab.locator("#first-steps").inner_text()
    tab.get_by_text("Record a decision").click()
    for label, text in (("What was decided", "Use pine"), ("Why", "cheap"), ("What was ruled out", "Steel")):
        tab.get_by_label(label).fill(text)
    tab.get_by_label("Keep it in every briefing").check()
    press(tab, button(tab, "Record"))
    decision = row(tab, "Use pine", "#decisions")
    assert "rejected Steel" in decision.inner_text()
    open_drawer(decision).get_by_label("What holds instead").fill("Use oak")
    decision.get_by_label("Why").fill("it lasts")
    press(tab, button(tab, "Supersede"))
    press(tab, button(tab.locator("#pins"), "Unpin: Use oak"))
    tab.get_by_label("New question").fill("Which varnish?")
    press(tab, button(tab, "Ask"))
    shown = project.json("resume")
    assert [(one["what"], "pinned" in one) for one in shown["decisions"]] == [("Use oak", False)]
    assert shown["questions"][0]["text"] == "Which varnish?" and not tab.locator("#first-steps").count()


def test_notes_are_listed_corrected_confirmed_and_forgotten(tab, project, serve):
    long = "Told at length: " + "word " * 200 + "the end"
    tell(project, f"remember 'Rates are in `app.py`'\nremember '{long}'\nremember Hush --scope private")
    tell(project, "file add app.py --role 'the start'\npack")
    project.git("mv", "app.py", "main.py")
    project.commit_all()
    site = serve(project)
    visit(tab, site)
    press(tab, tab.get_by_role("link", name="Correct: Rates"))
    tab.locator("#note textarea").fill("Rates are in `main.py`")
    press(tab, button(tab, "Save"))
    visit(tab, site)
    press(tab, button(tab, "It still holds: app.py"))
    assert project.json("resume")["stale"] == [] and not tab.locator("#outdated").count()
    visit(tab, site, "recall", day="20266-01-01")
    assert all(text in tab.locator("#story").inner_text() for text in ("is not one day", "the end"))
    press(tab, tab.locator("#counts").get_by_role("link", name="fact"))
    assert tab.locator("#hits li").count() == 3 and "main.py" in tab.locator("#hits").inner_text()
    tab.get_by_label("Kind").select_option("")
    tab.get_by_label("Scope").select_option("only-private")
    press(tab, button(tab, "Search"))
    assert "not in git: .git/alltoone/private/" in tab.locator("#hits li").inner_text()
    press(tab, open_drawer(tab.locator("#hits li")).get_by_role("button", name="Forget"))
    assert "Nothing matches" in tab.locator("#hits").inner_text()
    assert project.json("recall", "Hush")["results"] == []


def test_a_long_preview_leads_to_its_rest_and_is_undone(tab, project, serve, world):
    notes = (json.dumps({"text": f"Ancient note {n}", "at": "2001-01-01"}) for n in range(130))
    (world.folder / "old.jsonl").write_text("\n".join(notes))
    project.tool("import", "jsonl", world.folder / "old.jsonl")
    visit(tab, serve(project), "settings/tidy")
    press(tab, tab.get_by_role("link", name="Show more"))
    assert tab.locator("main li").count() == 130
    press(tab, button(tab, "Tidy"))
    assert project.json("stats")["sunk"] == 130
    press(tab, button(tab, "Undo"))
    assert project.json("stats")["sunk"] == 0


def test_the_briefing_is_the_agents_own_with_what_was_cut(tab, project, serve):
    project.append(
        "context/backlog.md", "\n## TODO\n\n" + "".join(f"- [ ] Task {n} {'x' * 90}\n" for n in range(120))
    )
    project.tool("pack")
    visit(tab, serve(project), "briefing")
    assert tab.locator("#briefing").text_content() == project.tool("resume").stdout
    cut = tab.locator("#cut li").first.inner_text()
    assert cut.startswith("Task ") and cut not in tab.locator("#briefing").text_content()
    press(tab, tab.get_by_role("link", name="As a chat starts"))
    hook = project.tool("agent-hook", "claude", "start", stdin=json.dumps({"source": "startup"})).stdout
    assert (
        tab.locator("#briefing").text_content() == json.loads(hook)["hookSpecificOutput"]["additionalContext"]
    )


def test_history_credits_nobody_with_an_edit_here_and_tells_both_successors(tab, pair, serve):
    one, other = pair
    tell(one, "decide Floats --why quick\nsync")
    other.git("pull")
    for clone, what, time in ((other, "Cents", "12:00+0800"), (one, "Decimals", "01:00-0400")):
        clone.tool("decide", what, "--why", "exact", "--supersedes", "Floats", "--yes")
        clone.tool("pack", "--chat", what, env={"GIT_AUTHOR_DATE": f"2026-03-01T{time}"})
        clone.tool("sync")
    site = serve(one, env={"TZ": "UTC-3"})
    visit(tab, site)
    assert "two successors" in tab.locator("#health").inner_text()
    tab.get_by_label("New task").fill("From the page")
    press(tab, button(tab, "Add"))
    one.tool("pack")
    visit(tab, site, "history")
    assert "From the page" in (top := tab.locator("#n1").inner_text()) and "chat" not in top
    told = tab.locator("#versions").inner_text()
    assert all(text in told for text in ("2026-03-01 07:00", "2026-03-01 08:00", "now UTC+3"))
    assert (
        tab.locator(".chain").count() == 2
        and "replaced it differently" in tab.locator("#chains").inner_text()
    )
    one.write("context/state.json", "{")
    tab.reload()
    assert "can't be told" in tab.locator("#chains").inner_text()


def test_a_task_that_one_copy_has_lost_can_be_ticked(tab, project, serve):
    add_tasks(project, 2)
    project.edit("handoff.md", "- [ ] Task 00\n", "")
    visit(tab, serve(project))
    assert "in doubt" in row(tab, "Task 00").inner_text()
    press(tab, button(tab, "Mark as done: Task 00"))
    assert project.json("todo", "show", "Task 00")["status"] == "done"


@pytest.mark.parametrize(
    ("theme", "lang", "width"), [("light", "en", 1160), ("dark", "ru", 340), ("dark", "zh", 1160)]
)
def test_axe_finds_nothing_serious_and_no_screen_is_too_wide(
    browser, new_tab, team, serve, theme, lang, width
):
    if (browser.browser_type.name, theme) == ("firefox", "dark"):
        pytest.skip("Playwright can't switch a stock Firefox to the dark theme")
    axe = (SOURCE / ".venv/page/node_modules/axe-core/axe.min.js").read_text("utf-8")
    tell(fill(team), f"remember 'Rates are in `app.py`'\nconfig lang {lang}\npack")
    team.git("rm", "app.py")
    team.commit_all()
    tab, site, known = (
        new_tab(viewport={"width": width, "height": 800}, color_scheme=theme),
        serve(team),
        ids(team),
    )
    found = []

    def audit():
        assert tab.evaluate("matchMedia('(prefers-color-scheme: dark)').matches") == (theme == "dark")
        tab.evaluate("document.querySelectorAll('details').forEach(one => { one.open = true })")
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, tab.url
        result = tab.evaluate(f"() => {{ {axe}\n; return axe.run() }}")
        assert len(result["passes"]) > 15
        serious = (one for one in result["violations"] if one["impact"] in ("serious", "critical"))
        found.extend((tab.title(), one["id"], node["html"][:150]) for one in serious for node in one["nodes"])

    screens = [(path, {}) for path in ("briefing", "history", "settings", "nowhere")]
    screens += [(f"settings/{job}", {}) for job in ("tidy", "optimize", "gather")]
    screens += [("item", {"id": known[text]}) for text in ("Print QR bills", "The PDF worker hangs")]
    for path, query in (*screens, ("recall", {"q": "bank rates", "day": "soon"}), ("", {})):
        visit(tab, site, path, **query)
        audit()
    press(tab, tab.locator(".tick").first)
    audit()
    team.tool("pause")
    press(tab, tab.locator(".tick").first)
    audit()
    team.write("context/state.json", "{")
    visit(tab, site)
    audit()
    assert found == []
