"""A project that an agent keeps by hand: loose typing gives the clean result, or a named doubt."""

import re

import pytest

from git_alltoone.formats.list_file import read_list_file
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model.changes import Change
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import DECISION, FILE, LESSON, PAUSED, QUESTION, RESOLVED, TASK, Item
from git_alltoone.model.names import BACKLOG, DECISIONS, HANDOFF, HOT, QUESTIONS, STATE
from git_alltoone.text.dates import iso_date
from tests.formats.memories import memory_of, write

PROJECT = {
    HANDOFF: """\
---
project: Теплица
version: 4
updated: 2026-02-20T09:15:00+05:00
chat_ref: чат-2
source: manual
---

# Цель
Поливать грядки по датчикам

# Текущее состояние
- `pump/valve.py` — управляет клапаном

Насос пока включаем руками.

# Ключевые решения
| Что | Почему |
|---|---|
| Опрос раз в час | батарея садится быстро |

# TODO
- [x] Купить реле
- [ ] Откалибровать датчик влажности
- [ ] Написать расписание

# Открытые вопросы
- Нужен ли второй бак?

# Уроки / не наступать на грабли
- Шланг лопается на морозе

# Черновик
~~~
# TODO
- [ ] образец
~~~
""",
    STATE: """\
{
  "project": "Теплица",
  "version": 4,
  "updated": "2026-02-20T09:15:00+05:00",
  "chat_ref": "чат-2",
  "goal": "Поливать грядки по датчикам",
  "files": [{"path": "pump/valve.py", "role": "управляет клапаном"}],
  "todo": ["Откалибровать датчик влажности", "Написать расписание"],
  "resume_log": [],
  "плата": {"пин": 17}
}
""",
    DECISIONS: """\
# Решения (активные)

- [2026-02-18] Опрос раз в час — батарея садится быстро

## Архив (старое)
- [2026-01-30] Только дождевая вода
""",
    QUESTIONS: "# Открытые вопросы\n\n- [2026-02-19] Нужен ли второй бак? — статус: открыт\n",
}
CLEAN = [
    ("Откалибровать датчик влажности", "", ""),
    ("Написать расписание", "", ""),
    ("Только дождевая вода", "", "2026-01-30"),
    ("Опрос раз в час", "батарея садится быстро", "2026-02-18"),
    ("Нужен ли второй бак?", "", "2026-02-19"),
    ("pump/valve.py", "управляет клапаном", ""),
    ("Шланг лопается на морозе", "", ""),
]
DATE = r"\[(\d{4})-(\d\d)-(\d\d)\]"
LOOSE = {
    "as it is": ("Теплица", "Теплица"),
    "star bullets": (r"^- ", "* "),
    "plus bullets": (r"^- ", "+ "),
    "dot bullets": (r"^- ", "• "),
    "numbered": (r"^- ", "1. "),
    "indented bullets": (r"^- ", "  - "),
    "wide bullets": (r"^- ", "-   "),
    "blank lines between bullets": (r"^- ", "\n- "),
    "no blank lines": (r"\n\n(?=[#-])", "\n"),
    "tasks with no box": (r"- \[ \] ", "- "),
    "narrow box": (r"- \[ \] ", "-[] "),
    "capital tick": (r"\[x\]", "[X]"),
    "hyphen": (" — ", " - "),
    "two hyphens": (" — ", " -- "),
    "en dash": (" — ", " – "),
    "tight dash": (" — ", "—"),
    "Chinese dash": (" — ", "——"),
    "no-break spaces round the dash": (" — ", "\xa0—\xa0"),
    "dotted date": (DATE, r"[\3.\2.\1]"),
    "slashed date": (DATE, r"[\3/\2/\1]"),
    "American date": (DATE, r"[\2/\3/\1]"),
    "short year": (r"\[20(\d\d)-(\d\d)-(\d\d)\]", r"[\3.\2.\1]"),
    "compact date": (DATE, r"[\1\2\3]"),
    "Chinese date": (DATE, r"[\1年\2月\3日]"),
    "month in words": (r"\[2026-02-(\d\d)\]", r"[\1 февраля 2026]"),
    "English month": (r"\[2026-02-(\d\d)\]", r"[Feb \1, 2026]"),
    "date and time": (DATE, r"[\1-\2-\3 14:05]"),
    "bare date": (DATE, r"\1-\2-\3"),
    "date and colon": (DATE, r"\1-\2-\3:"),
    "bold date": (DATE, r"**[\1-\2-\3]**"),
    "date in round brackets": (DATE, r"(\1-\2-\3)"),
    "escaped date": (DATE, r"\\[\1-\2-\3\\]"),
    "wrapped": (r"^([-П].*) (влажности|быстро|бак\?|датчикам|морозе|клапаном)", r"\1\n  \2"),
    "wrapped with no indent": (r"^([-П].*) (влажности|быстро|бак\?|датчикам|морозе|клапаном)", r"\1\n\2"),
    "wrapped before the dash": (" — ", "\n  — "),
    "deeper headings": (r"^#", "##"),
    "no space after the hash": (r"^(#+) (?!Черновик)", r"\1"),
    "no-break spaces in headings": (r"^#.*", lambda match: match[0].replace(" ", "\xa0")),
    "tight slash in a heading": ("Уроки / не", "Уроки/не"),
    "closed headings": (r"^(#+) .*", r"\g<0> \1"),
    "underlined headings": (r"^# (.*)", r"\1\n====="),
    "capital headings": (r"^#.*", lambda match: match[0].upper()),
    "small headings": (r"^#.*", lambda match: match[0].lower()),
    "decorated headings": (r"^(#+) (.*)", r"\1 📌 **\2:**"),
    "English heading": ("# Цель", "# Goal"),
    "Chinese heading": ("# TODO", "# 待办"),
    "status in brackets": (" — статус: открыт", " (Статус: **Открыт**)"),
    "status after the question mark": (" — статус: открыт", " Статус: открыт."),
    "no status": (" — статус: открыт", ""),
    "path with a colon": ("`pump/valve.py` —", "`pump/valve.py`:"),
    "bare path": ("`pump/valve.py`", "pump/valve.py"),
    "bold path": ("`pump/valve.py`", "**`pump/valve.py`**"),
    "table with no outer bars": (r"^\| ?(.*?) ?\|$", r"\1"),
    "table with its columns swapped": (r"^\| (.*) \| (.*) \|$", r"| \2 | \1 |"),
    "decisions as bullets": (r"^\| Что.*\n.*\n\| (.*) \| (.*) \|", r"- \1 — \2"),
    "version in quotes": (r'(version"?: )4', r'\1"4"'),
    "commented version": (r"^version: 4", "version: 4  # bumped"),
    "the same time in another zone": (r"^updated: .*", "updated: '2026-02-20 04:15:00Z'"),
    "BOM": (r"\A", "\ufeff"),
    "CRLF": (r"\n", "\r\n"),
    "no last line end": (r"\n\Z", ""),
    "trailing spaces": (r"\n", "  \n"),
    "title above the front matter": (r"\A---", "# Передача дел\n\n---"),
    "front matter in a fence": (r"(?s)\A---.*?---\n", r"```yaml\n\g<0>```\n"),
    "title below the front matter": (r"^# Цель", "# Теплица\n\n## Цель"),
    "comments": (r"^# Открытые вопросы", "# Открытые вопросы\n<!--\n- пример?\n-->"),
    "placeholders": (r"^# (TODO|Открытые вопросы)$", r"\g<0>\n- _(пусто)_"),
}


def typed(pattern, replacement):
    assert any(re.search(pattern, text, re.MULTILINE) for text in PROJECT.values())
    return {n: re.sub(pattern, replacement, text, flags=re.MULTILINE).encode() for n, text in PROJECT.items()}


def live(files):
    memory = memory_of(files)
    items = (item for kind in (TASK, DECISION, QUESTION, FILE, LESSON) for item in memory.live(kind))
    return [(item.text, item.reason, iso_date(item.date)) for item in items]


@pytest.mark.parametrize("kind", LOOSE)
def test_loose_typing_gives_the_clean_result(kind):
    files = typed(*LOOSE[kind])
    parsed = parse_files(files)
    assert (parsed.in_lockstep, parsed.differences()) == (True, [])
    assert (memory_of(files).goal, parsed.headers[0].version) == ("Поливать грядки по датчикам", 4)
    assert live(files) == CLEAN
    migrated = write(files, lambda _: [])
    for name in files.keys() - {STATE}:  # Which gains its format, and so both get a new header.
        assert re.sub(rb"(?m)^(version|updated).*", b"", migrated[name]) == re.sub(
            rb"(?m)^(version|updated).*", b"", files[name]
        )
    assert write(migrated, lambda _: []) == migrated


@pytest.mark.parametrize("kind", LOOSE)
def test_a_write_only_adds_lines_to_loose_typing(kind):
    def add_all(_):
        items = (Item(TASK, "t"), Item(QUESTION, "q"), Item(DECISION, "d", "w"), Item(FILE, "f", "r"))
        return [Change(item, "added") for item in items]

    files = typed(*LOOSE[kind])
    written = write(files, add_all)
    assert parse_files(written).differences() == []
    assert [item for item in live(written) if item[0] not in "tqdf"] == CLEAN
    assert len(live(written)) == len(CLEAN) + 4
    for name in (HANDOFF, DECISIONS, QUESTIONS):
        new_lines = iter(written[name].split(b"\n"))
        old_lines = (
            line for line in files[name].split(b"\n") if not line.startswith((b"version", b"updated"))
        )
        assert all(line in new_lines for line in old_lines)
    assert '"плата": {"пин": 17}'.encode() in written[STATE]
    assert all(written[name].count(b"\r\n") in (0, written[name].count(b"\n")) for name in HOT)


@pytest.mark.parametrize(
    ("pattern", "replacement", "kind"),
    [
        ("] Написать расписание", "] Сделать расписание", TASK),
        (r"- \[ \] Написать", "- [~] Написать", TASK),
        ("^# TODO\n- \\[x", "**TODO**\n- [x", TASK),
        (r"\| батарея", "| аккумулятор", DECISION),
        ("^- Нужен ли", "- Ставить ли", QUESTION),
        ("` — управляет клапаном", "` (управляет клапаном)", FILE),
        ("^Поливать грядки", "Поливать всё", "goal"),
    ],
)
def test_twins_worded_differently_are_named_and_nothing_is_hidden(pattern, replacement, kind):
    files = typed(pattern, replacement)
    assert kind in [difference.kind for difference in parse_files(files).differences()]
    assert {text for text, _, _ in live(files)} >= {text for text, _, _ in CLEAN}


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(?s)\A---.*?---\n", "", "handoff.md: has no front matter"),
        ("^version: 4", "version: четыре", 'handoff.md: "version" must be a whole number'),
        ("^source: manual", "version: 5", 'handoff.md: the key "version" appears twice'),
        ('"resume_log": \\[]', '"todo": []', 'state.json: the key "todo" appears twice'),
        ('"resume_log": \\[]', '"resume_log": [,]', "state.json: not JSON at line 9"),
        ("^# Черновик", "<<<<<<< HEAD", "handoff.md: an unfinished merge left conflict markers at line 33"),
        (r"\n", "\r", "bare CR"),
    ],
)
def test_what_would_take_a_guess_is_refused_with_its_cause(pattern, replacement, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_files(typed(pattern, replacement))


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused(encoding):
    with pytest.raises(Unreadable) as refusal:
        parse_files({name: text.encode(encoding) for name, text in PROJECT.items()})
    assert "save handoff.md as UTF-8" in refusal.value.fix


@pytest.mark.parametrize("date", ["03/04/2026", "03-04-26", "5 мая", "31.31.2026"])
def test_a_date_in_doubt_stays_as_typed(date):
    (decision,) = read_list_file(DECISIONS, f"- [{date}] a — b\n").view.of(DECISION)
    assert (decision.text, iso_date(decision.date)) == ("a", date)


@pytest.mark.parametrize(
    ("line", "text", "status", "detail"),
    [
        ("Tank? — status: on hold, ask the plumber", "Tank?", PAUSED, "  - ask the plumber\n"),
        ("Tank? — status: waiting", "Tank?", "open", "  - status: waiting\n"),
        ("Tank? — статус: не решён", "Tank?", "open", "  - статус: не решён\n"),
        ("Tank? — status: resolved (yes)", "Tank?", RESOLVED, "  - yes\n"),
        ("水箱？状态：暂停", "水箱？", PAUSED, ""),
        ("Why 200 (status: ok)?", "Why 200 (status: ok)?", "", ""),
    ],
)
def test_what_follows_a_status_is_kept(line, text, status, detail):
    (entry,) = read_list_file(QUESTIONS, f"- {line}\n").entries.values()
    assert entry.item == Item(QUESTION, text, status=status, detail=detail)


def test_a_checkbox_anywhere_in_the_backlog_is_a_task():
    text = "# Backlog\n- [ ] a\n- prose\n## Someday\n- [ ] b\n## Done\n- [ ] c\n"
    assert [task.text for task in read_list_file(BACKLOG, text).view.of(TASK)] == ["a", "b"]


def test_templates_with_only_placeholders_are_empty_and_can_be_filled():
    handoff = (
        "---\nproject: (имя)\nversion: 1\nupdated: (время)\n---\n# Цель\n(строка)\n# TODO\n- [ ] (шаг)\n"
    )
    state = '{"project": "", "version": 1, "updated": "", "chat_ref": "", "goal": "", '
    state += '"files": [], "todo": [], "resume_log": []}'
    texts = {HANDOFF: handoff, STATE: state, DECISIONS: "# Решения\n(нет)\n", QUESTIONS: ""}
    files = {name: text.encode() for name, text in texts.items()}
    assert (parse_files(files).in_lockstep, memory_of(files).goal, live(files)) == (True, "", [])
    written = write(files, lambda _: [Change(Item("goal", "g"), "added"), Change(Item(TASK, "t"), "added")])
    assert written[HANDOFF].decode().endswith("# Цель\ng\n# TODO\n- [ ] t\n")
