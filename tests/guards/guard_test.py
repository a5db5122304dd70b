"""What breaks a guard, on pure values."""

import pytest

from git_alltoone.guards.guard import Guard, breaks
from git_alltoone.guards.reading import faults_of, is_weaker
from git_alltoone.model.file_changes import FileChange, between

ID, OLD_ID = "0a1b2c3d", "99887766"


def guard(**rules):
    return Guard([ID, OLD_ID], "Rule", "reason", **rules)


def edit(path, new, old=""):
    return between(path, old.encode(), new.encode())


def places(one, *changes, allowed=None):
    return [(found.path, found.line) for found in breaks([one], changes, allowed)]


NO_REQUESTS = guard(forbid=["^\\s*import requests$"])


def test_only_added_lines_are_judged():
    old = "import requests\n"
    assert places(NO_REQUESTS, edit("a.py", old + "x = 1\n", old)) == []
    assert places(NO_REQUESTS, edit("a.py", "x = 1\r\nimport requests\r\n")) == [("a.py", 2)]
    assert places(NO_REQUESTS, edit("a.py", old + old, old)) == [("a.py", 2)]
    assert places(NO_REQUESTS, edit("a.py", "\ufeff" + old)) == [("a.py", 1)]


def test_a_line_that_was_moved_or_indented_is_old_unless_it_comes_from_outside():
    old, inside = "import requests\n", NO_REQUESTS._replace(paths=["src"])
    assert places(inside, edit("src/a.py", "", old), edit("src/b.py", "    " + old)) == []
    assert places(inside, edit("tools/a.py", "", old), edit("src/b.py", old)) == [("src/b.py", 1)]
    assert places(inside, FileChange("src/a.py", moved_from="tools/a.py")) == []


def test_with_no_paths_it_covers_code_but_not_prose_or_memory():
    paths = ["requirements.txt", "web/a.js", "AGENTS.md", "docs/a.rst", "context/state.json", "handoff.md"]
    changes = [edit(path, "moment\n") for path in paths]
    assert places(guard(forbid=["moment"]), *changes) == [("requirements.txt", 1), ("web/a.js", 1)]
    assert places(guard(forbid=["moment"], paths=[":!web"]), *changes) == [("requirements.txt", 1)]
    assert places(guard(forbid=["moment"], paths=["*.md"]), *changes) == [("AGENTS.md", 1)]


@pytest.mark.parametrize(
    ("comment", "passes"),
    [
        (f"# alltoone: allow {ID} the SDK needs it", True),
        (f"/* alltoone: allow {OLD_ID} 需要 */", True),
        (f"// alltoone：allow {ID}: нужно", True),
        (f"# alltoone: allow {ID}", False),
        (f"<!-- alltoone: allow {ID} -->", False),
        (f"# alltoone: allow {ID} REASON", False),
        ("# alltoone: allow 12345678 another decision", False),
    ],
)
def test_an_exception_names_the_decision_and_a_reason(comment, passes):
    for one in (guard(forbid=["eval"]), guard(paths=["a.py"], frozen=True), guard(needs=["tests"])):
        assert (places(one, edit("a.py", f"eval(x) {comment}\n")) == []) == passes


def test_an_exception_on_one_line_serves_no_other():
    text = f"eval(x)  # alltoone: allow {ID} trusted\neval(y)\n"
    assert places(guard(forbid=["eval"]), edit("a.py", text)) == [("a.py", 2)]


def test_frozen_paths_are_not_edited_added_to_moved_or_deleted():
    frozen = guard(paths=["vendor"], frozen=True, allowed=["…"])
    changes = [edit("vendor/a", "x\n"), FileChange("lib/b", "vendor/b"), FileChange("vendor/c", "c")]
    changes += [FileChange("vendor/gone/d"), edit("vendors", "x\n")]
    assert [path for path, _ in places(frozen, *changes)] == [
        f"vendor/{n}" for n in ("a", "b", "c", "gone/d")
    ]
    assert places(frozen, *changes, allowed=lambda _: ["vendor/a", "vendor/gone", "vendor/b"]) == [
        ("vendor/c", 0)
    ]


def test_a_change_that_lacks_what_it_needs_is_told_of_once():
    needs, code = guard(paths=["src"], needs=["CHANGELOG.md"]), [edit("src/a", "x\n"), edit("src/b", "x\n")]
    assert places(needs, *code) == [("src/a", 1)]
    assert places(needs, *code, edit("CHANGELOG.md", "x\n")) == places(needs, edit("docs/a", "x\n")) == []


@pytest.mark.parametrize(
    "pattern", ["(", "(?<!a)b", "(a)\\1", "a|", ".*", "\\bслово\\b", "(.{900}){9}", "a" * 1001, "a:\\n b"]
)
def test_a_pattern_that_cannot_work_is_a_fault(pattern):
    assert [name for name, *_ in faults_of(guard(forbid=[pattern]))] == ["forbid"]


def test_a_pattern_that_would_hang_a_backtracking_engine_ends():
    assert places(guard(forbid=["(a+)+$"]), edit("a.py", "a" * 100_000 + "!\n")) == []


@pytest.mark.parametrize(
    ("change", "weakens"),
    [
        ({"forbid": ["a", "b"]}, False),
        ({"paths": ["src", "lib"]}, False),
        ({"paths": ["."]}, False),
        ({"forbid": ["b"]}, True),
        ({"frozen": False}, True),
        ({"needs": []}, True),
        ({"needs": ["tests", "docs"]}, True),
        ({"paths": ["src/web"]}, True),
        ({"paths": ["src", ":!src/a.py"]}, True),
    ],
)
def test_what_weakens_a_guard(change, weakens):
    old = guard(paths=["src"], forbid=["a"], frozen=True, needs=["tests"])
    assert is_weaker(old._replace(**change), old, ["src/a.py", "src/web/b.js"]) == weakens


def test_a_line_that_matches_only_by_its_new_spaces_is_no_old_one():
    no_tabs = guard(forbid=["^\\t"])
    assert places(no_tabs, edit("a.c", "\ta;\n", "  a;\n")) == [("a.c", 1)]
    assert places(no_tabs, edit("a.c", "\t\ta;\n", "\ta;\n")) == []


def test_a_dot_matches_letters_of_any_encoding():
    change = between("a.py", b"", 'print("привет", debug)'.encode("cp1251"))
    assert places(guard(forbid=["print.*debug", "x[^\\n]y"]), change) == [("a.py", 1)]


def test_memory_meets_a_need_only_where_it_is_named():
    changes = edit("api/a.py", "1"), edit("handoff.md", "1")
    assert places(guard(paths=["api"], needs=["*.md"]), *changes) == [("api/a.py", 1)]
    assert places(guard(paths=["api"], needs=["handoff.md"]), *changes) == []
