import json
import re

from tests.world import TOKEN

STALE = "Memory has moved on"


def test_tasks_and_questions_change_as_they_do_on_the_command_line(project, serve):
    project.tool("question", "add", "Which bank?")
    site = serve(project)
    for text, place in (("Second", "last"), ("Первая", "first"), ("有空再做", "later")):
        assert "Task added" in site.post("/tasks/add", {"text": text, "place": place}).text
    assert project.tasks() == ["Первая", "Second", "有空再做"]
    assert "有空再做" in project.read("context/backlog.md")
    site.post("/tasks/reword", site.get().hidden("/tasks/reword", 1) | {"text": "Two\r\nlines | `x`"})
    site.post("/tasks/drop", site.get().hidden("/tasks/reword"))
    site.post("/questions/resolve", site.get().hidden("/questions/resolve") | {"text": "The old one"})
    assert project.tasks() == ["Two\nlines | `x`", "有空再做"]
    assert project.json("resume")["questions"] == []
    assert "The old one" in project.read("context/archive.md")
    assert project.codes() == ["uncommitted"]
    assert re.search("Not committed yet .* Fix: git alltoone pack", site.get().text)


def test_a_stale_form_overwrites_nothing_and_keeps_what_was_typed(project, serve):
    project.tool("todo", "add", "Old wording")
    project.tool("question", "add", "Which bank?")
    old_id = project.json("resume")["todo"][0]["id"]
    site = serve(project)
    page = site.get()
    project.tool("todo", "edit", "Old wording", f"Old wording, follows {old_id}")
    project.tool("question", "pause", "bank")
    before = project.files()
    for path in ("/tasks/done", "/tasks/reword", "/questions/resolve"):
        answer = site.post(path, page.hidden(path) | {"text": "My words"})
        assert answer.status == 409
        assert all(text in answer.html for text in (STALE, "My words", f"follows {old_id}"))
    assert project.files() == before


def test_a_form_still_works_when_something_else_has_changed(project, serve):
    project.tool("todo", "add", "Mine")
    site = serve(project)
    page = site.get()
    project.tool("todo", "add", "The agent's", "--first")
    site.post("/tasks/done", page.hidden("/tasks/done"))
    assert project.tasks() == ["The agent's"]


def test_settings_save_only_what_was_edited_and_all_of_it_or_none(project, serve):
    site = serve(project)
    ticked = {"auto_snapshot": "true", "previous_chat": "true", "speak_up": "true"}
    form = site.get("/settings").hidden("/settings") | ticked | {"half_life_days": "30", "limits.tasks": "15"}
    project.tool("config", "half_life_days", "90")
    before = project.json("config")
    bad = site.post("/settings", form | {"lang": "ru", "unpack_triggers": "go", "limits.tasks": "0"})
    assert "limits.tasks can't be" in bad.text and ">go</textarea>" in bad.html
    stale = site.post("/settings", form | {"lang": "ru", "half_life_days": "7"})
    assert STALE in stale.text and "Not saved. It is now: 90" in stale.text
    assert 'value="7"' in stale.html and 'value="ru" selected' in stale.html
    assert project.json("config") == before
    edits = {"unpack_triggers": "well, go on\r\n\r\n继续吧\r\n", "auto_ingest": "true", "db": "elsewhere.db"}
    assert "Settings saved" in site.post("/settings", form | edits).text
    changed = {"unpack_triggers": ["well, go on", "继续吧"], "auto_ingest": True}
    assert project.json("config") == before | changed
    site.post("/settings", site.get("/settings").hidden("/settings") | ticked | {"unpack_triggers": ""})
    assert project.json("config") == before


def test_each_hot_file_has_a_bar_for_its_tightest_limit(project, serve):
    project.tool("todo", "add", "One")
    project.tool("todo", "add", "Two")
    project.tool("config", "limits.tasks", "1")
    page = serve(project).get()
    bars = {all_["aria-label"]: all_ for tag, all_ in page.tags if tag == "progress"}
    assert len(bars) == 4
    assert [bars["context/state.json"][key] for key in ("value", "max", "class")] == ["2", "1", "over"]
    assert "over its limit of 1" in page.text


def test_broken_memory_shows_the_health_report_in_its_language_until_it_is_mended(world, serve):
    project = world.project("app", "--lang", "ru")
    good = project.read("context/state.json")
    project.write("context/state.json", good[:40])
    site, before = serve(project), project.files()
    for path in ("/", "/history", "/recall", "/settings", "/settings/optimize"):
        assert re.search("Память повреждена .* context/state.json: .* --from-history", site.get(path).text)
    assert "v1" in site.get("/history").text
    assert site.post("/tasks/add", {"text": "Lost?"}).status == 409
    assert project.files() == before
    project.write("context/state.json", good)
    assert "Всё в порядке" in site.get().text


def test_secrets_are_neither_shown_nor_taken_and_a_pause_holds(project, serve):
    project.tool("todo", "add", "." * 60 + "Rotate KEY")
    site = serve(project)
    refused = site.post("/tasks/add", {"text": f"Use {TOKEN}"})
    assert "holds a secret" in refused.text and TOKEN not in refused.html
    project.tool("pause")
    assert "git alltoone unpause" in site.post("/tasks/add", {"text": "Hush"}).text
    assert project.tasks() == ["." * 60 + "Rotate KEY"]
    for name in ("handoff.md", "context/state.json"):
        project.edit(name, "KEY", TOKEN)
    for path in ("/", "/history", "/recall"):
        page = site.get(path, q="rotate")
        assert "Rotate [secret]" in page.text and TOKEN[:8] not in page.html


def test_opencode_state_is_read_only_and_a_plain_folder_works(world, serve):
    kept = world.repo()
    kept.write(".opencode/handoff/STATE.md", "# State\n\n## Goal\nShip it\n\n## Next\n- Write the parser\n")
    site, before = serve(kept), kept.files()
    page = site.get()
    item = site.get("/item", id="parser")
    assert all(
        "Write the parser" in one.text and not one.forms for one in (page, item, site.get("/briefing"))
    )
    assert all("import opencode" in site.get(path).text for path in ("/history", "/recall", "/settings"))
    assert (site.post("/tasks/add", {"text": "No"}).status, kept.files()) == (409, before)
    (plain := world.plain()).tool("init")
    site = serve(plain)
    site.post("/tasks/add", {"text": "Yes"})
    assert plain.tasks() == ["Yes"]
    assert "no git repository" in site.get("/history").text


def test_history_shows_clones_chats_merges_and_chains(pair, serve):
    one, other = pair
    other.tool("todo", "add", "From the laptop")
    other.tool("pack", "--chat", "laptop")
    other.git("push")
    one.tool("decide", "Use floats", "--why", "quick")
    one.tool("decide", "Use cents", "--why", "exact", "--supersedes", "floats", "--yes")
    one.tool("pack", "--chat", "desk")
    one.git("pull", "--no-rebase")
    one.tool("todo", "done", "laptop")
    site = serve(one)
    page = site.get("/history")
    for pattern in (
        "Not committed yet done task From the laptop Versions",
        r"merge Tester .* Brought in from the other side: 1 added task From the laptop",
        r"chat laptop ?another clone or branch \S+ \S+ added task From the laptop",
        r"chat desk .* superseded decision Use floats→ Use cents — exact",
        r"How decisions changed 1 Use cents exact in force\S+ Use floats quick superseded",
    ):
        assert re.search(pattern, page.text), page.text
    assert [all_["class"] for tag, all_ in page.tags if tag == "path"] == ["lane1"]
    assert "chat laptop" not in site.get("/history", chat="desk").text
    first = site.get("/history", versions=1)
    assert "Show more" in first.text and "chat desk" not in first.text


def test_recall_keeps_to_its_scope_and_kind(project, serve):
    project.tool("remember", "The walrus is public")
    project.tool("remember", "The walrus is a confidence", "--scope", "private")
    project.tool("decide", "Feed the walrus", "--why", "it is hungry")
    site = serve(project)
    assert "a confidence" in site.get("/recall", q="walrus").text
    assert "a confidence" not in site.get("/recall", q="walrus", scope="group").html
    page = site.get("/recall", q="walrus", kind="decision", day="2000-01-01")
    assert re.search(r"Feed the walrus .* match [\d.]+ × kind 1.15", page.text)
    assert "is public" not in page.text
    assert "Feed the walrus" in site.get("/recall", kind="decision", day="2000-01-01").text
    assert "is public" in site.get("/recall", q="морж", hops="1", day="2000-01-01", **{"or": "walrus"}).text
    assert re.search("The day's story 3 .* is public", site.get("/recall").text)


def test_recall_says_what_bears_on_a_file(project, serve):
    project.tool("decide", "Keep `src/tax.py` free of <b>I/O</b>", "--why", "it is tested alone")
    project.tool("todo", "add", "Split `src/` in two")
    project.tool("todo", "add", "Paint the door")
    site = serve(project)

    def entry(path):
        return site.get("/recall", path=path).text.partition("What bears on a file")[2]

    assert re.search("free of <b>I/O</b>.* by its name .* in two .* by its folder", entry("src/tax.py"))
    assert "Paint" not in entry("src/tax.py")
    assert "Memory has nothing on it" in entry("docs/index.md")
    assert "give a path inside it" in entry("../elsewhere")


def test_tidy_does_what_its_preview_showed_and_a_search_here_freshens_nothing(project, serve, world):
    def remember_long_ago(text):
        (world.folder / "old.jsonl").write_text(json.dumps({"text": text, "at": "2001-01-01"}))
        project.tool("import", "jsonl", world.folder / "old.jsonl")

    remember_long_ago("An ancient walrus")
    site = serve(project)
    assert "An ancient walrus" in site.get("/recall", q="walrus").text
    preview = site.get("/settings/tidy")
    assert "Will sink 1 An ancient walrus" in preview.text
    remember_long_ago("An ancient seal")
    preview = site.post("/settings/tidy", preview.hidden("/settings/tidy"))
    assert STALE in preview.text and project.json("stats")["sunk"] == 0
    site.post("/settings/tidy", preview.hidden("/settings/tidy"))
    assert project.json("stats")["sunk"] == 2
    assert re.search("Sunk notes 2 .*An ancient seal", site.get("/recall").text)


def test_optimize_does_what_its_preview_showed(project, serve):
    project.tool("todo", "add", "Waiting", "--later")
    site, head = serve(project), project.head()
    preview = site.get("/settings/optimize")
    assert 'move the task "Waiting" up' in preview.text
    project.tool("todo", "add", "Waiting too", "--later")
    preview = site.post("/settings/optimize", preview.hidden("/settings/optimize"))
    assert STALE in preview.text and project.head() == head
    done = site.post("/settings/optimize", preview.hidden("/settings/optimize"))
    assert "ctx: optimize (refills: 2)" in done.text
    assert project.git("log", "-1", "--format=%s").stdout == "ctx: optimize (refills: 2)\n"


def test_a_task_is_shown_with_the_answer_that_it_waited_for(project, serve):
    project.tool("question", "add", "Keep py39?")
    project.tool("todo", "add", "Drop py39", "--after", "Keep")
    project.tool("question", "resolve", "Keep", "--answer", "Do <not> drop it")
    site, task = serve(project), project.json("resume")["next"]["id"]
    for page in (site.get(), site.get("/item", id=task)):
        assert re.search(r"The answer to\s+Keep py39\?\s+→\s+Do <not> drop it", page.text)


def test_recall_shows_a_commit_as_text(project, serve):
    project.git("commit", "--allow-empty", "--message", "Drop <script>colorama</script>")
    page = serve(project).get("/recall", q="colorama")
    assert project.head()[:8] in page.text and "<script>colorama" not in page.html


def test_the_commits_that_shaped_some_lines(project, serve):
    project.write("app.py", "print('paid')\n")
    project.commit_all(f"Say <b>paid</b>\n\n{TOKEN}")
    project.tool("decide", "Keep app.py thin", "--why", "it only starts")
    site = serve(project)
    entry = site.get("/recall", lines="app.py:1").text.partition("Why these lines")[2]
    assert "Say <b>paid</b>" in entry and "it only starts" in entry and TOKEN not in entry
    assert "has no line 9" in site.get("/recall", lines="app.py:9").text
    assert "names no lines" in site.get("/recall", lines="app.py").text
