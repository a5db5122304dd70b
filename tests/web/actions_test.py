"""A form acts once, on what it showed, and can be undone."""

from concurrent.futures import ThreadPoolExecutor

from tests.web.sample import ids, tell

MOVED_ON = "Memory has moved on"


def test_a_form_sent_twice_acts_once_and_an_undo_spares_what_others_wrote(either, serve):
    tell(either, "todo add One\ntodo add Two --after One\nconfig autocommit true")
    site = serve(either)
    page = site.get()
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: site.send(page, "tick-"), range(3)))
    assert all("Task done. One Now ready: Two" in answer.text for answer in answers)
    either.tool("todo", "add", "The agent's")
    assert all("Undone. One" in site.send(answers[0], "undo").text for _ in range(2))
    assert (either.tasks(), either.status()) == (["One", "Two", "The agent's"], "")
    added = site.send(page, "add-task", text="Mine")
    either.tool("todo", "note", "Mine", "An agent is on it")
    assert MOVED_ON in site.send(added, "undo").text and "Mine" in either.tasks()


def test_a_task_in_doubt_can_be_closed_kept_or_reworded(pair, serve):
    one, other = pair
    texts = [f"Merged {n}" for n in range(3)], [f"Deleted {n}" for n in range(3)]
    tell(one, "\n".join(f"todo add '{text}'" for text in (*texts[0], *texts[1])) + "\nsync")
    other.git("pull")
    for text in texts[0]:
        tell(one, f"todo edit '{text}' '{text}!'")
        other.tool("todo", "drop", text)
    texts[0][:] = [f"{text}!" for text in texts[0]]
    other.tool("sync")
    one.tool("sync")
    site = serve(one)
    for kind in texts:
        for text, form in zip(kind, ("tick-", "keep-", "word-"), strict=True):
            if kind is texts[1]:
                one.edit("handoff.md", f"- [ ] {text}\n", "")
            page, task = site.get(), ids(one)[text]
            assert f"{text} in doubt" in page.text.replace(" next step", "").replace(" backlog", "")
            answer = site.send(page, form + task, text=f"{text} anew")
            assert answer.status == 200, answer.text[-300:]
    assert sorted(one.tasks()) == ["Deleted 1", "Deleted 2 anew", "Merged 1!", "Merged 2! anew"]
    assert one.codes() == ["uncommitted"]


def test_gather_off_the_default_branch_goes_ahead_only_after_the_warning(team, serve):
    site = serve(team)
    team.tool("todo", "add", "Waits")
    unwarned = site.get("/settings/gather")
    team.git("switch", "--create", "work")
    warned = site.send(unwarned, "gather")
    assert "This branch is not main" in warned.text and "Waits" not in team.read("handoff.md")
    assert "Changes gathered" in site.send(warned, "gather").text


def test_the_workflow_is_switched_and_gather_does_what_its_preview_showed(project, serve):
    site = serve(project)
    saved = site.send(
        site.get("/settings"),
        "settings",
        workflow="pull-requests",
        claim_minutes="15",
        auto_snapshot="true",
        speak_up="true",
    )
    assert [project.json("config")[key] for key in ("workflow", "claim_minutes")] == ["pull-requests", 15]
    added = site.send(site.get(), "add-task", text="Waits")
    assert "Not gathered yet 2 added task Waits" in added.text
    preview = site.get("/settings/gather")
    project.tool("todo", "add", "Waits too")
    preview = site.send(preview, "gather")
    assert MOVED_ON in preview.text and "Waits too" in preview.text
    assert all("Changes gathered. ctx: v" in site.send(preview, "gather").text for _ in range(2))
    assert "Waits too" in project.read("handoff.md") and "Not gathered" not in site.get().text
    site.send(saved, "undo")
    assert [project.json("config")[key] for key in ("workflow", "claim_minutes")] == ["direct", 240]


def test_unreadable_settings_are_named_and_none_is_saved(project, serve):
    site = serve(project)
    page = site.get("/settings")
    project.write("context/config.json", "{oops")
    before = project.files()
    answer = site.send(page, "settings", unpack_triggers="go", auto_ingest="true", half_life_days="7")
    assert answer.status == 409 and "can't be read" in answer.text and "context/config.json" in answer.text
    assert (project.files(), project.json("config")["auto_ingest"]) == (before, False)


def test_the_first_goal_is_set_and_undone(world, serve):
    (plain := world.plain()).tool("init", "--pull-requests")
    site = serve(plain)
    page = site.get()
    assert "First steps" in page.text
    answer = site.send(page, "set-goal", text="Ship")
    assert plain.json("resume")["goal"] == "Ship"
    assert "No goal yet" in site.send(answer, "undo").text


def test_a_pinned_note_keeps_its_pin_when_corrected_and_is_unpinned_on_now(either, serve):
    either.tool("remember", "The walrus is grey")
    site = serve(either)
    pinned = site.send(site.get("/recall", q="walrus"), "pin-")
    site.send(pinned, "project-", text="The walrus is brown")
    now = site.get()
    assert "Pinned 1 note The walrus is brown" in now.text and "is grey" not in either.tool("resume").stdout
    assert "Unpinned." in site.send(now, "unpin-").text and "[pinned]" not in either.tool("resume").stdout


def test_a_closed_task_is_reopened_from_its_page_with_its_details(project, serve):
    tell(project, "todo add One --owner Ann")
    task = ids(project)["One"]
    project.tool("todo", "done", "One")
    site = serve(project)
    site.send(site.get("/item", id=task), "reopen")
    assert [(task["text"], task["owner"]) for task in project.json("resume")["todo"]] == [("One", "Ann")]


def test_tasks_are_put_in_a_package_and_filtered_by_it(project, serve):
    site = serve(project)
    for name in ("api", "web"):
        site.send(site.get(), "add-task", text="Upgrade", **{"in": f"packages/{name}"})
    site.send(site.get(), "ask", text="Why?", **{"in": "packages/web"})
    text = site.get("/", package="packages/web").text
    assert "web: Upgrade" in text and "web: Why?" in text and "api: Upgrade" not in text


def test_an_undo_refuses_to_put_a_task_under_another_subheading(project, serve):
    tell(project, "todo add One\ntodo add Two\ntodo add Three")
    project.edit("handoff.md", "- [ ] Two\n", "\n### Backend\n\n- [ ] Two\n")
    site, known = serve(project), ids(project)
    assert "Undone." in site.send(site.send(site.get(), f"tick-{known['Three']}"), "undo").text
    assert "### Backend\n\n- [ ] Two\n- [ ] Three\n" in project.read("handoff.md")
    done, before = site.send(site.get(), f"tick-{known['Two']}"), project.files()
    assert "can't be put back exactly" in site.send(done, "undo").text and project.files() == before
