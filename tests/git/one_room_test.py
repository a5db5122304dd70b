"""Only git_alltoone/git/ spells git's commands."""

import ast
import re
from pathlib import Path

import pytest

import git_alltoone

SOURCE = Path(git_alltoone.__file__).parent
RUNNERS = ("run", "must", "read", "ask", "ask_ahead", "text")


def calls_git(node):
    if isinstance(node, ast.Import | ast.ImportFrom):
        named = {getattr(node, "module", ""), *(alias.name for alias in node.names)}
        return bool(named & {"subprocess", "pygit2", "patiently"})
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return False
    if node.func.attr in ("must", "system", "popen", "posix_spawn", "posix_spawnp"):
        return True
    owner = ast.unparse(node.func.value) if node.func.attr in RUNNERS else ""
    return bool(re.search(r"(repo|tree|enclosing)$|^(Repo|\w*repo\w*)\(", owner))


def lines_that_call_git(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if calls_git(node)]


@pytest.mark.parametrize(
    "source", ['project.repo.text("log")', "need_repo(p).ask(*words)", 'it.must("init")', "import subprocess"]
)
def test_a_call_is_recognised(source):
    assert lines_that_call_git(source) == [1]


def test_no_other_folder_runs_git():
    outside = (path for path in SOURCE.rglob("*.py") if path.parent != SOURCE / "git")
    found = {path.relative_to(SOURCE): lines_that_call_git(path.read_bytes()) for path in outside}
    assert {path: lines for path, lines in found.items() if lines} == {}
