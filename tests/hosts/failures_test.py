"""Which command still fails, and what its output says."""

import pytest

from git_alltoone.hosts.failures import last_failure, naming_lines
from git_alltoone.hosts.tool_calls import Ending, Use, ending_in


def failing(*runs):
    """In the order in which they ran. One that starts with ! fails, and its output follows an arrow."""
    parts = [(*run.removeprefix("!").partition(" → ")[::2], run.startswith("!")) for run in reversed(runs)]
    found = last_failure((Use("", text, False), Ending(is_error, out), 0) for text, out, is_error in parts)
    return found and found.command


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (["!pytest a.py", "cd /app && .venv/bin/python -m pytest -q a.py 2>&1 | tail -5 → 3 passed"], None),
        (["!pytest tests/a.py::test_b -x", "pytest tests/"], None),
        (["!go test ./pay -run Vat", "go test ./..."], None),
        (["!ruff check && pytest", "ruff check", "pytest"], None),
        (["!pytest", "pytest tests/a.py"], "pytest"),
        (["!cargo test", "cargo build"], "cargo test"),
        (["!make test", "make"], "make test"),
        (["!npm test", "!ruff check", "ruff check", "!grep -r x .", "!git alltoone todo"], "npm test"),
        (["pytest | tail → 1 failed, 2 passed"], "pytest | tail"),
        (["cat log | tail → 1 failed", "!pytest | grep FAILED"], None),
        (["!git push", "git pull"], "git push"),
        (["!pip install x", "./a", "./b", "./c", "./d"], None),
    ],
)
def test_a_failure_stands_until_a_run_that_covers_it_passes(runs, expected):
    assert failing(*runs) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["--- FAIL: TestVat (0.00s)", "vat_test.go:12: got 3, want 4"],
        ["error[E0308]: mismatched types", "--> src/main.rs:4:5"],
        ["● vat › rounds", "Expected: 4", "Received: 3"],
        ["KeyError: 'rate'"],
        ["Ошибка: нет файла"],
    ],
)
def test_the_lines_that_name_a_failure_are_found_amid_the_rest(lines):
    assert naming_lines("\n".join(["Compiling", *lines, "one", "two", "three"])) == lines


def test_a_command_that_the_user_refused_has_not_failed():
    block = {"type": "tool_result", "is_error": True, "content": "The user doesn't want to proceed"}
    assert ending_in({"message": {"content": [block]}}, Use("", "pytest", False)) is None
