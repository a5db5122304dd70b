"""Telling a formatter's change from a real one."""

import pytest

from git_alltoone.history.line_origins import origins


def compared(old, new):
    lines = new.split("\n")
    return list(dict(sorted(origins(old.split("\n"), lines, range(len(lines))).items())).values())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = f('a', b)", 'x = f(\n    "a",\n    b,\n)'),
        ("x = f(\n    a,\n    b,\n)", "x = f(a, b)"),
        ("if a and \\\n  b:\n  go()", "if (\n    a\n    and b\n):\n    go()"),
        ("# one two\n# three", "# one\n# two three"),
        ("# 一二三\n# 四", "# 一二\n# 三四"),
        ("import sys, os\nfrom a import c, b", "import os\nimport sys\nfrom a import b, c"),
        ("from a import c, b", "from a import (\n    b,\n    c,\n)"),
        ("const f = x => 'it\\'s'", 'const f = (x) => "it\'s";'),
        ("for s in all:\n  log(s)", "for s in all:\n    log(s)"),
        ("b = 1\na = 2", "a = 2\nb = 1"),
    ],
)
def test_formatting_changes_no_line(old, new):
    assert all(origin.lines and not origin.is_changed for origin in compared(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f(a, b)", "f(b, a)"),
        ("f(a, b)", "f(a)"),
        ("x = a + b * c", "x = (a + b) * c"),
        ("x = f", "x = f()"),
        ("x = ['a' 'b']", "x = ['a', 'b']"),
        ("go()", "# go()"),
        ("from a import b", "from c import b"),
        ('SEP = "a b"', 'SEP = "ab"'),
        ("срок = 3", "срок = 30"),
    ],
)
def test_a_small_real_change_is_one(old, new):
    assert compared(old, new) == [(True, (0,))]


def test_of_a_rewrapped_statement_only_the_changed_line_has_changed():
    found = compared("f(a, wait=3)", "f(\n    a,\n    wait=30,\n)")
    assert [origin.is_changed for origin in found] == [False, False, True, False]
    assert found[2].lines == (0,)


def test_a_line_that_leaves_or_enters_a_block_has_changed():
    inside, outside = (f"def f():\n  for s in all:\n    add(s)\n{indent}log(s)" for indent in ("    ", "  "))
    for old, new in ((inside, outside), (outside, inside)):
        assert [origin.is_changed for origin in compared(old, new)] == [False, False, False, True]


def test_why_names_the_commits_in_which_only_spaces_changed_but_mattered(project):
    versions = {
        "Start it": 'for s in all:\n  add(s)\nlog(s, ", ")\n',
        "Drop the space": 'for s in all:\n  add(s)\nlog(s, ",")\n',
        "Log each one": 'for s in all:\n  add(s)\n  log(s, ",")\n',
        "Four columns": 'for s in all:\n    add(s)\n    log(s,",")\n',
    }
    for message, text in versions.items():
        project.write("b.py", text)
        project.commit_all(message)
    said = project.tool("why", "b.py:3").stdout
    assert [message in said for message in versions] == [True, True, True, False]
    assert "has no line 0" in project.tool("why", "b.py:0", code=1).stderr
