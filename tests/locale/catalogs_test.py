"""The catalogs say what the source says, and no message of the source goes past them."""

import ast
import re
from collections import Counter
from string import Formatter

import pytest

from git_alltoone.cli import catalog as verbs
from git_alltoone.locale import _, forget_language, ngettext, pgettext, speaking
from git_alltoone.locale.terms import term
from git_alltoone.text.secrets import mask
from tests.locale.catalogs import LOCALES, PACKAGE, forms, missing, path_of, read, trees, uses, written

each_language = pytest.mark.parametrize("lang", LOCALES)

VERBS = "|".join(sorted(verbs.verbs(), key=len, reverse=True))
OF_GIT = "add|commit|config|fetch|fsck|init|log|merge|mv|pull|push|rebase|remote|rm|status|switch|worktree"
COMMAND = rf"\bgit (?:alltoone(?: (?:{VERBS})\b)?|(?:{OF_GIT})\b)(?: (?:--?[a-z][a-z-]*|[A-Z]{{3,}}))*"
FLAG = r"(?<![\w-])--[a-z][a-z-]*"

# What these are given is read by a user.
SHOWN = re.compile(
    r"Refusal|NeedsYes|Unreadable|Not(Utf8|Committed)|No(Memory|Match)|ModelFailed|WrongUsage|Busy|Missing"
    r"|Finding|LeftAlone|ToolError|show|tell|tell_all|complain|(.*\.)?(notices|steps)\.append"
)


def blanks(text):
    return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name is not None}


@each_language
def test_every_message_has_a_translation_and_every_translation_a_message(lang):
    assert missing(lang) == [], "see: make messages"
    assert path_of(lang).read_bytes().splitlines() == written(lang, read(lang)).splitlines(), "make messages"


@each_language
def test_a_translation_is_found_and_has_the_blanks_and_commands_of_its_message(lang):
    for (context, text), translation in read(lang).items():
        with speaking(lang):
            assert pgettext(context, text) == forms(translation)[0]
        for form in forms(translation):
            assert blanks(form) == blanks(text), text
            for pattern in (COMMAND, FLAG):
                ours, theirs = (Counter(re.findall(pattern, each, re.ASCII)) for each in (text, form))
                assert ours == theirs, text
            filled = re.sub(r"{\w+}", "context/state.json", form)
            assert mask(filled) == filled, "this would be taken for a secret"


def test_every_blank_is_given_its_value():
    for use in (use for use in uses() if use.marker != "N_"):
        assert blanks(use.text + use.plural) == use.values | ({"count"} if use.plural else set()), use.where


def test_no_throwaway_variable_hides_the_function():
    for path, tree in trees().items():
        nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.arg))
        names = [
            node for node in nodes if getattr(node, "id", None) == "_" or getattr(node, "arg", None) == "_"
        ]
        assert len({isinstance(getattr(name, "ctx", None), ast.Load) for name in names}) < 2, path


def unmarked(node, scope):
    """The literal prose in an expression, and in the variables that it names."""
    if isinstance(node, ast.Name):
        for value in scope.get(node.id, ()):
            yield from unmarked(value, {})
    elif isinstance(node, ast.Constant | ast.JoinedStr):
        parts = getattr(node, "values", [node])
        text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
        if re.search(r"[A-Za-z]{2} +[a-z]{2}|[A-Z][a-z]+ {}", re.sub(rf"{COMMAND}[^,;(]*", "", text)):
            yield text
    elif not isinstance(node, ast.Call | ast.Compare | ast.Subscript | ast.Attribute):
        for child in ast.iter_child_nodes(node):
            yield from unmarked(child, scope)


def test_no_unmarked_text_is_shown():
    found = set()
    for path, tree in trees().items():
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            scope, inside = {}, list(ast.walk(function))
            for node in (node for node in inside if isinstance(node, ast.Assign)):
                for name in (name for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)):
                    scope.setdefault(name.id, []).append(node.value)
            for call in (node for node in inside if isinstance(node, ast.Call)):
                name, where = ast.unparse(call.func), f"{path.relative_to(PACKAGE)}:{call.lineno}"
                if name in ("_", "N_") and isinstance(call.args[0], ast.JoinedStr | ast.IfExp | ast.BinOp):
                    found.add((where, "only a plain string gets into the catalogs"))
                for arg in (*call.args, *call.keywords) if SHOWN.fullmatch(name) else ():
                    found |= {(where, text) for text in unmarked(arg, scope)}
    assert sorted(found) == []


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", ["1 task", "2 tasks", "5 tasks", "21 tasks"]),
        ("ru", ["1 задача", "2 задачи", "5 задач", "21 задача"]),
        ("zh", ["1 个任务", "2 个任务", "5 个任务", "21 个任务"]),
    ],
)
def test_a_number_takes_its_plural(lang, said):
    with speaking(lang):
        assert [ngettext("{count} task", "{count} tasks", count) for count in (1, 2, 5, 21)] == said


def test_a_users_text_is_neither_translated_nor_filled_in():
    with speaking("ru"):
        assert _("Wrote {name}", name="task {name} {0}") == "Записано: task {name} {0}"
        assert (term("task"), term("Nothing to mend")) == ("задача", "Nothing to mend")
        assert _("in no catalog {}") == "in no catalog {}"


def test_the_language_is_looked_for_at_the_first_message_and_holds_for_its_block():
    asked = []
    with speaking(lambda: asked.append(_("task")) or "zh"):
        assert asked == []
        assert (_("task"), _("task"), asked) == ("任务", "任务", ["task"])
        with speaking("en"):
            assert _("task") == "task"
        forget_language()
        assert (_("task"), len(asked)) == ("任务", 2)
    assert _("task") == "task"
