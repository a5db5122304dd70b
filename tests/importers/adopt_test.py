"""Memory that was kept by hand, through the command line. hand_kept_test.py has every spelling one by one."""

import re

import pytest

from git_alltoone.model.names import DECISIONS, HANDOFF, HOT, QUESTIONS, STATE
from tests.formats.hand_kept_test import LOOSE, PROJECT

# What makes a file's every line differ from how we would write it.
STYLES = {
    "clean": (),
    "typed in a hurry": ("wrapped", "hyphen", "star bullets", "dotted date", "small headings"),
    "saved on Windows": (
        "version in quotes",
        "deeper headings",
        "title above the front matter",
        "CRLF",
        "BOM",
    ),
}
BLANKS = {
    HANDOFF: (
        "---\nproject: (название)\nversion: 1\nupdated: (когда)\nchat_ref: (кто)\nsource: manual\n---\n\n"
        "# Цель\n(зачем)\n\n# Текущее состояние\n- (файл — что делает)\n\n"
        "# Ключевые решения\n| Что | Почему |\n|---|---|\n\n# TODO\n- [ ] (с чего начать)\n\n"
        "# Открытые вопросы\n- (нет)\n\n# Уроки / не наступать на грабли\n- (потом)\n"
    ),
    STATE: (
        '{"project": "", "version": 1, "updated": "", "chat_ref": "", "goal": "",\n'
        ' "files": [], "todo": [], "resume_log": []}\n'
    ),
    DECISIONS: "# Решения (активные)\n\n(ещё нет — впишите)\n\n## Архив\n",
    QUESTIONS: "# Открытые вопросы\n\n(пусто)\n",
}
TASKS = ["Откалибровать датчик влажности", "Написать расписание"]


def kept_by_hand(folder, texts=PROJECT, styles=()):
    for name, text in texts.items():
        for style in styles:
            text = re.sub(*LOOSE[style], text, flags=re.MULTILINE)
        folder.write(name, text)
    folder.write("pump/valve.py", "")
    if (folder.path / ".git").exists():
        folder.commit_all("Keep memory by hand")
    return folder


def said(folder):
    memory = folder.json("resume")
    return (
        memory["goal"],
        [task["text"] for task in memory["todo"]],
        [(decision["what"], decision["why"]) for decision in memory["decisions"]],
        [question["text"] for question in memory["questions"]],
        [(file["path"], file["role"]) for file in memory["files"]],
        [lesson["text"] for lesson in memory["lessons"]],
    )


def add_one_of_each(folder):
    folder.tool("todo", "add", "Сменить фильтр")
    folder.tool("decide", "Капельный полив", "--why", "меньше воды")
    folder.tool("question", "add", "Где взять таймер?")
    folder.tool("file", "add", "README.md", "--role", "обзор")
    folder.tool("lesson", "Реле залипает")


def lost_lines(old, new):
    remaining = set(new.splitlines(keepends=True))
    return [line.decode() for line in old.splitlines(keepends=True) if line not in remaining]


@pytest.mark.parametrize("style", STYLES)
def test_a_hand_kept_project_works_as_it_is_and_untouched_lines_keep_their_bytes(world, style):
    project = kept_by_hand(world.repo(), styles=STYLES[style])
    before = project.files()
    project.tool("init")
    assert project.codes() == []
    assert {name: project.files()[name] for name in HOT} == {name: before[name] for name in HOT}

    add_one_of_each(project)
    project.tool("pack")
    assert said(project) == (
        "Поливать грядки по датчикам",
        [*TASKS, "Сменить фильтр"],
        [
            ("Только дождевая вода", ""),
            ("Опрос раз в час", "батарея садится быстро"),
            ("Капельный полив", "меньше воды"),
        ],
        ["Нужен ли второй бак?", "Где взять таймер?"],
        [("pump/valve.py", "управляет клапаном"), ("README.md", "обзор")],
        ["Шланг лопается на морозе", "Реле залипает"],
    )
    assert (project.codes(), project.status(), project.json("resume")["version"]) == ([], "", 5)
    after = project.files()
    rewritten = [
        line.split(":")[0].strip(' "') for name in HOT for line in lost_lines(before[name], after[name])
    ]
    assert rewritten == ["version", "updated", "version", "updated", "files", "todo"]


def test_blank_templates_hold_nothing_and_fill_up(world):
    project = kept_by_hand(world.repo(), BLANKS)
    project.tool("init")
    assert said(project) == ("", [], [], [], [], [])
    project.tool("goal", "Полить")
    add_one_of_each(project)
    project.tool("pack")
    assert said(project) == (
        "Полить",
        ["Сменить фильтр"],
        [("Капельный полив", "меньше воды")],
        ["Где взять таймер?"],
        [("README.md", "обзор")],
        ["Реле залипает"],
    )
    assert project.codes() == []
    assert "(" not in project.read(HANDOFF).partition("# Цель")[2] + project.read(QUESTIONS)


def test_a_plain_folder_works_without_init(world):
    folder = kept_by_hand(world.plain())
    before = folder.files()
    assert (folder.tasks(), folder.codes()) == (TASKS, [])
    assert folder.files() == before
    folder.tool("todo", "done", "датчик")
    folder.tool("pack", "--note", "откалибровано")
    assert (folder.tasks(), folder.codes()) == (TASKS[1:], [])
    assert TASKS[0] in folder.read("context/archive.md")


def test_a_handoff_in_capitals_keeps_its_name(world):
    texts = {name.replace(HANDOFF, "HANDOFF.md"): text for name, text in PROJECT.items()}
    project = kept_by_hand(world.repo(), texts)
    project.tool("init")
    project.tool("todo", "add", "Сменить фильтр")
    project.tool("pack")
    assert "- [ ] Сменить фильтр" in project.git("show", "HEAD:HANDOFF.md").stdout
    assert (HANDOFF in project.files(), project.codes(), project.status()) == (False, [], "")


def test_twins_worded_differently_are_named_and_both_wordings_kept(world):
    texts = PROJECT | {HANDOFF: PROJECT[HANDOFF].replace("Написать", "Составить")}
    project = kept_by_hand(world.repo(), texts)
    project.tool("init")
    complaint = project.tool("check", code=1).output
    assert 'только в handoff.md есть "Составить расписание"' in complaint
    assert 'только в context/state.json есть "Написать расписание"' in complaint
    project.tool("repair")
    project.tool("pack")
    assert (sorted(project.tasks()), project.codes()) == (sorted([*TASKS, "Составить расписание"]), [])


@pytest.mark.parametrize(("typed", "pasted"), [("ли второй", "ли\xa0второй"), ("й бак", "и\u0306 бак")])
def test_twins_that_only_look_alike_are_one_item(world, typed, pasted):
    folder = kept_by_hand(world.plain(), PROJECT | {QUESTIONS: PROJECT[QUESTIONS].replace(typed, pasted)})
    assert pasted in folder.read(QUESTIONS) and folder.codes() == []
    assert len(folder.json("resume")["questions"]) == len(
        kept_by_hand(world.repo(), PROJECT).json("resume")["questions"]
    )


@pytest.mark.parametrize("name", [HANDOFF, "HANDOFF.md"])
def test_somebody_elses_handoff_is_never_overwritten(world, name):
    repo = world.repo()
    repo.write(name, "# For the night shift\n\n- [ ] Feed the fish\n")
    before = repo.files()
    assert f"{name} exists and is not an AllToOne file" in repo.tool("init", code=1).stderr
    repo.tool("todo", "add", "Water the ferns", code=1)
    repo.tool("repair", "--reinit", "--yes", code=1)
    assert repo.files() == before
