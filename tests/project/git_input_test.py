import pytest

from git_alltoone.git.repo import open_repo
from git_alltoone.model.errors import Refusal
from tests.simulation import warm

MORE_THAN_A_PIPE_HOLDS = b"A line of memory.\n" * 100_000


def test_git_gets_all_of_a_long_input(world):
    repo = open_repo(str(world.repo().path))
    with warm.inside(world, seed=0):
        blob = repo.read("hash-object", "-w", "--stdin", stdin=MORE_THAN_A_PIPE_HOLDS).decode().strip()
        assert repo.read("cat-file", "blob", blob) == MORE_THAN_A_PIPE_HOLDS


def test_a_git_that_quits_before_it_has_read_says_why(world):
    repo = open_repo(str(world.repo().path))
    with warm.inside(world, seed=0), pytest.raises(Refusal, match="no-such-option"):
        repo.read("hash-object", "--no-such-option", stdin=MORE_THAN_A_PIPE_HOLDS)
