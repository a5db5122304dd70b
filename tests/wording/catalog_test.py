"""The catalogs say what the source says, and a finished message finds its own translation."""

import re
from collections import Counter

import pytest

from git_alltoone.cli import catalog as verbs
from git_alltoone.wording import messages, translated
from tests.wording.templates import LANGUAGES, catalog, in_source, needed

each_language = pytest.mark.parametrize("lang", LANGUAGES)

VERBS = "|".join(sorted(verbs.verbs(), key=len, reverse=True))
OF_GIT = "add|commit|config|fetch|fsck|init|log|mv|pull|push|rebase|status|worktree add"
COMMAND = rf"\bgit (?:alltoone(?: (?:{VERBS})\b)?|(?:{OF_GIT})\b)(?: (?:--?[a-z][a-z-]*|[A-Z]{{3,}}))*"
FLAG = r"(?<![\w-])--[a-z][a-z-]*"


@each_language
def test_every_message_has_a_translation_and_every_translation_a_message(lang):
    assert sorted(needed().keys() - catalog(lang).keys()) == [], "see: make messages"
    assert sorted(catalog(lang).keys() - in_source().keys()) == [], "see: make messages"


@each_language
def test_a_translation_has_the_values_and_commands_of_its_template(lang):
    for template, translation in catalog(lang).items():
        places = sorted(int(number) for number, _ in messages.PLACE.findall(translation))
        assert places == list(range(template.count("{}"))), template
        plain = messages.PLACE.sub("{}", translation)
        assert plain.count("{") == template.count("{"), template
        for pattern in (COMMAND, FLAG):
            ours, theirs = (Counter(re.findall(pattern, text, re.ASCII)) for text in (template, plain))
            assert ours == theirs, template


def test_both_languages_treat_each_value_alike():
    ru, zh = ({t: sorted(messages.PLACE.findall(text)) for t, text in catalog(x).items()} for x in LANGUAGES)
    assert ru == zh


@each_language
def test_no_template_takes_the_messages_of_another(lang):
    inner = "memory is paused in this clone"
    for template, translation in catalog(lang).items():
        kinds = dict(sorted(messages.PLACE.findall(translation)))
        values = [inner if kind == "ours" else f"<{number}>" for number, kind in kinds.items()]
        said = [catalog(lang).get(value, value) for value in values]
        expected = messages.PLACE.sub(r"{\1}", translation).format(*said)
        assert translated(lang, template.format(*values)) == expected, template


@pytest.mark.parametrize(
    ("message", "russian"),
    [
        (
            "context/changes/1.txt: line 2: the note has no text, so it is skipped",
            "context/changes/1.txt: строка 2: в заметке нет текста, поэтому файл пропущен",
        ),
        (
            "installed the hooks and the merge driver in this clone",
            "в этом клоне установлено: хуки и драйвер слияния",
        ),
        (
            'memory is now v3, the goal is "A, and b", 2 tasks new, 1 question closed',
            'теперь версия памяти v3, цель: "A, and b", новых задач: 2, 1 вопрос закрыт',
        ),
        (
            'the merge 1a2b dropped one side of memory: it lost the task "A", the lesson "B" and 2 more and '
            'brought back the question "C". If that was meant, say so with: git alltoone repair --keep-merge',
            'слияние 1a2b отбросило одну из сторон памяти; потеряно: задача "A", урок "B" и ещё 2 и '
            'возвращено: вопрос "C". Если так и задумано, подтвердите: git alltoone repair --keep-merge',
        ),
        (
            "memory is broken, so there is no briefing:\n- a.md: is missing (git alltoone repair)\n"
            "- b.md: line 3 is not UTF-8 text (save b.md as UTF-8, or run: git alltoone repair)",
            "память повреждена, поэтому сводки нет:\n- a.md: файла нет (git alltoone repair)\n"
            "- b.md: строка 3 — не текст в UTF-8 (сохраните b.md в UTF-8 или выполните: git alltoone repair)",
        ),
    ],
)
def test_our_own_words_inside_a_message_are_translated_in_turn(message, russian):
    assert translated("ru", message) == russian


@each_language
def test_the_longest_lists_that_we_make_are_translated_to_their_end(lang):
    some = 'the task "1", the lesson "2", the decision "3" and 4 more'
    message = f"commit 1: the merge 2 dropped one side of memory: it lost {some} and brought back {some}"
    message += ". If that was meant, say so with: git alltoone repair --keep-merge"
    left = re.findall("[a-z-]+", translated(lang, f"nothing was pushed: {message}"))
    assert left == ["git", "alltoone", "repair", "--keep-merge"]


@each_language
@pytest.mark.parametrize(
    ("template", "value"),
    [
        *(
            ('the task "{}" is listed, but may have been closed: see context/archive.md', text)
            for text in ("task", "the goal is empty", ".env is missing", 'a 5" disk, so it is skipped')
        ),
        ('only handoff.md has "{}", "b" and 2 more', 'say "the hooks, the goal" and 3 more'),
        ("{} has no AllToOne memory", "/home/this and that, too/task"),
        ("{} holds a secret (API key), so nothing was imported", "task"),
        ("{} holds a secret (API key), so nothing was imported", "Q and A.md"),
        ("git fetch failed: {}", "fatal: path 'a' does not exist"),
        ("git fetch failed: {}", "error: bad; the object is missing, or file"),
        ("memory is saved in its files, but git did not commit it:\n{}", "lint: a.py is empty\nerror"),
        ("ask the user which holds, then run: git alltoone {}", "todo add 'a or the hooks'"),
    ],
)
def test_a_text_a_path_a_command_and_what_git_says_stay_as_they_are(lang, template, value):
    expected = translated(lang, template.format("VALUE"))
    assert not expected.isascii()
    assert translated(lang, template.format(value)) == expected.replace("VALUE", value)


@each_language
@pytest.mark.parametrize(
    "message",
    [
        "the moon is made of cheese, and nobody minds",
        "a.md: No such file or directory",
        "git sparse-checkout add 'this and that'",
    ],
)
def test_what_matches_nothing_stays_english(lang, message):
    assert translated(lang, message) == message


@pytest.mark.parametrize("piece", [": ", "the task ", '" "', "a, the hooks and ", " (is missing; ", " '"])
def test_the_text_that_is_looked_through_grows_no_faster_than_a_hostile_message(piece, monkeypatch):
    looked_through, splits = [], messages._splits

    def counting(text, *rest):
        looked_through.append(len(text))
        return splits(text, *rest)

    def work(times):
        looked_through.clear()
        translated("ru", piece * times)
        return sum(looked_through)

    monkeypatch.setattr(messages, "_splits", counting)
    assert 0 < work(800) <= 6 * work(200)
