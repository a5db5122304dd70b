"""What a newcomer meets: the help, wrong guesses, and the end of `init`."""

import json

import pytest

from git_alltoone.cli.guesses import meant
from git_alltoone.cli.help import first_screen, public_verbs
from git_alltoone.locale import speaking
from git_alltoone.project.guesses import goal_from
from git_alltoone.pull_requests.installed_from import address_for_jobs

COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "c0"}}


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_the_help_is_one_screen_of_real_verbs(lang):
    with speaking(lang):
        lines = first_screen().splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    assert all(public_verbs(line.split()[0]) for line in lines if line.startswith("  "))


@pytest.mark.parametrize(
    ("typed", "verb"),
    [
        ("status", "resume"),
        ("--status", "resume"),
        ("decisions", "resume"),
        ("list", "todo list"),
        ("tasks", "todo list"),
        ("task add", "todo add"),
        ("task finish", "todo done"),
        ("todo finish", "todo done"),
        ("todo lsit", "todo list"),
        ("tood add", "todo add"),
        ("search words", "recall"),
        ("note text", "remember"),
        ("resmue", "resume"),
        ("Resume", "resume"),
        ("desicion", "decide"),
        ("agent add", "agents add"),
        ("поиск", "recall"),
        ("todo xyzzy", ""),
        ("xyzzy", ""),
    ],
)
def test_a_wrong_guess_names_the_right_verb(typed, verb):
    assert meant(typed.split(), public_verbs()) == verb


def test_a_guess_is_a_hint_and_does_nothing(project):
    said = project.tool("task", "add", "Dig", code=2).stderr
    assert said.splitlines()[1:] == ["  fix: git alltoone todo add TEXT"] and project.tasks() == []


def test_a_guessed_goal_is_decoded_and_gives_way_without_a_yes(world):
    clone = world.repo()
    clone.write("README.md", "# App\n\nInvoices &amp; receipts for shops.\n")
    clone.git("remote", "add", "origin", "git@gitlab.example.com:shop/app.git")
    lines = clone.tool("init", "--pull-requests").stdout.splitlines()
    assert "Goal: Invoices & receipts for shops." in lines and lines[-2].endswith("git alltoone ci gitlab")
    clone.tool("goal", "Ship it")
    assert "--yes" in clone.tool("goal", "Sink it", code=1).stderr


@pytest.mark.parametrize(
    ("url", "more", "address"),
    [
        ("https://example.com/a.git", COMMIT, "git+https://example.com/a.git@c0"),
        ("https://example.com/a.zip", {"subdirectory": "b"}, "https://example.com/a.zip#subdirectory=b"),
        ("https://me:pw@example.com/a.whl", {}, ""),
        ("https://example.com/a.whl?signature=1", {}, ""),
        ("ssh://git@example.com/a.git", COMMIT, ""),
        ("file:///home/a", {"dir_info": {}}, ""),
    ],
)
def test_jobs_install_from_where_this_copy_came_if_they_can(url, more, address):
    assert address_for_jobs(json.dumps({"url": url, **more})) == address


@pytest.mark.parametrize(
    "top",
    [
        "Shop\n====\n:docext: adoc\n\nimage:https://example.com/a.svg[Linux CI]\n\nWhat is it?\n---\n",
        "= Shop\n:toc: left\nifdef::env-github[]\n\n",
        "Shop\n====\n\n.. image:: a.svg\n   :alt: Build status\n\n.. _a link: https://example.com\n\n",
    ],
)
def test_markup_is_no_goal(top):
    assert goal_from({"README.txt": f"{top}It sends invoices.\n"}, 100) == "It sends invoices."
