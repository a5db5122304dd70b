"""Real refusals, warnings and help, in the project's language."""

import json
import re
import sys

import pytest

from git_alltoone.hosts.table import START
from tests.mcp_server.server_test import serve
from tests.web.serving import Served
from tests.world import SOURCE, TOKEN

NO_TASK = {"ru": 'под "the goal" не подходит ни одна запись (задача)', "zh": '没有与 "the goal" 匹配的任务'}
ERROR = {"ru": "ошибка", "zh": "错误"}
FIX = {"ru": "как исправить", "zh": "解决办法"}
UNCOMMITTED = {"ru": "не закоммичено: ", "zh": "尚未提交："}
ADDED = {"ru": r'задача \w+ — добавлено: "task {id}"\n', "zh": r'任务 \w+ 已添加："task {id}"\n'}
BROKEN = {"ru": "память повреждена, поэтому сводки нет", "zh": "记忆已损坏，因此没有简报"}


@pytest.fixture(params=["ru", "zh"])
def lang(request):
    return request.param


def test_the_command_line_follows_the_handoff_while_json_stays_english(world, lang):
    project = world.project("app", "--lang", lang, "--goal", "A small shop")
    refused = project.tool("todo", "done", "the goal", code=1).stderr
    assert refused.startswith(f"alltoone: {ERROR[lang]}: {NO_TASK[lang]}\n  {FIX[lang]}: ")
    assert refused.endswith("git alltoone todo list\n")
    assert {"ru": "не хватает --why TEXT", "zh": "缺少 --why TEXT"}[lang] in project.tool(
        "decide", "This", code=2
    ).stderr
    assert {"ru": 'Заменить цель "A small', "zh": '要替换目标 "A small'}[lang] in project.tool(
        "goal", "Another", code=1
    ).stderr

    assert re.fullmatch(ADDED[lang], project.tool("todo", "add", "task {id}").stdout)
    assert UNCOMMITTED[lang] in project.tool("check").stdout
    assert UNCOMMITTED[lang] in project.tool("resume").stdout
    [finding] = project.json("check")["findings"]
    assert (finding["code"], finding["message"][:15]) == ("uncommitted", "not committed: ")

    project.append("context/conventions.md", f"- Log in with {TOKEN}\n")
    blocked = project.commit_all(code=1).stderr
    assert {"ru": "есть секрет (токен GitHub)", "zh": "含有密钥（GitHub 令牌）"}[lang] in blocked
    assert TOKEN not in blocked


def test_the_setting_gives_help_for_every_verb_and_leaves_the_man_page(either, lang):
    english, man_page = either.tool("help", "--all").stdout, either.tool("help", "--man").stdout
    either.tool("config", "lang", lang)
    for old, new in zip(english.splitlines(), either.tool("help", "--all").stdout.splitlines(), strict=True):
        is_usage = not old or re.match(r"  \S", old)
        assert new == old if is_usage else not new.isascii()
    assert either.tool("help", "--man").stdout == man_page


def test_broken_memory_is_told_of_in_its_language(world, lang):
    project = world.project("app", "--lang", lang)
    handoff = project.read("handoff.md")
    project.write("context/config.json", '{"lang": ')
    for damaged in (handoff + "<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n", handoff.encode("utf-16"), ""):
        project.write("handoff.md", damaged)
        said = project.tool("resume", code=1).stderr
        assert BROKEN[lang] in said
        assert not any(line.isascii() for line in said.splitlines())
    told = json.loads(project.tool("agent-hook", "claude", START, stdin="{}").stdout)
    assert BROKEN[lang] in told["hookSpecificOutput"]["additionalContext"]


def test_outside_a_project_the_global_memory_names_the_language(world, project):
    outside = world.plain()
    assert "has no AllToOne memory" in outside.tool("resume", code=1).stderr
    outside.tool("config", "lang", "ru", "--global")
    assert outside.tool("config", "lang", "--global").stdout == "ru\n"
    assert f"в {outside.path} нет памяти AllToOne" in outside.tool("resume", code=1).stderr
    assert "no task matches" in project.tool("todo", "done", "nothing", code=1).stderr
    outside.tool("config", "autocommit", "true", "--global", code=2)


def test_a_purge_tells_its_notices_in_the_language_that_it_removes(world):
    project = world.project("app", "--lang", "ru")
    project.tool("remember", "I work late", "--scope", "private")
    assert "личные данные этого клона" in project.tool("uninstall", "--purge", "--yes").stderr


def test_mcp_and_the_page_follow_the_language(project, lang):
    project.tool("config", "lang", lang)
    project.tool("goal", "A small shop")

    async def talk(chat):
        assert f"{NO_TASK[lang]}\n{FIX[lang]}" in await chat(
            "todo", refused=True, action="done", ref="the goal"
        )
        assert re.match(ADDED[lang], await chat("todo", action="add", text="task {id}") + "\n")
        assert "not committed: " in json.dumps(await chat("check"))
        asked = await chat("goal", refused=True, text="Another")
        assert {"ru": "Спроси пользователя: Заменить цель", "zh": "请询问用户：要替换目标"}[lang] in asked

    serve(project, talk, "--advanced")
    site = Served(project, "--no-browser")
    try:
        assert UNCOMMITTED[lang] in site.get().text
        refused = site.post("/tasks/add", {"text": " "}).text
        assert {"ru": "поле «задача» пусто", "zh": "任务是空的"}[lang] in refused
    finally:
        site.stop()


def test_a_finding_that_was_cached_follows_the_language(world):
    project = world.project("app", "--lang", "ru", "--pull-requests")
    project.write("context/changes/1-empty.txt", "")
    project.write("context/changes/2-lost.txt", "task done: No such task\n")
    for _ in range(2):
        said = project.tool("check").stdout
        assert "файл пропущен" in said
        assert "это изменение ждёт" in said
        assert json.dumps(project.json("check"), ensure_ascii=False).isascii()


def test_english_opens_no_catalog(project):
    def opens_catalog(*verb):
        watch = "import sys; sys.addaudithook(lambda event, args: event == 'open' and print(args[0]))"
        main = f"{watch}; from git_alltoone.cli.main import main; main()"
        said = project.run(sys.executable, "-S", "-c", main, *verb, env={"PYTHONPATH": str(SOURCE)}).stdout
        return bool(re.search(r"\.po$|gettext\.", said, re.M))

    assert not any(
        opens_catalog(*verb) for verb in (["resume"], ["todo", "add", "Ship"], ["todo", "done", "x"])
    )
    project.tool("config", "lang", "ru")
    assert opens_catalog("todo", "add", "Sail")
