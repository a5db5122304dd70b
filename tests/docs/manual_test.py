"""The manual says what the program does."""

import re
import shutil

import pytest

from git_alltoone.cli.help import man_page, public_verbs
from git_alltoone.model.settings import SETTINGS
from tests.docs.examples import PAGES, WITH_EXAMPLES, matches, outputs
from tests.world import SOURCE


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_commands_print_what_is_shown(world, page):
    for step, output in outputs(world, page.read_text("utf-8")):
        assert matches(step["shown"], output), (
            f"{step[0]}\nIt prints:\n{output}\nIf rightly, run: make examples"
        )
        assert step["shown"] != "...\n", f"show some of the output of: {step['command']}"


@pytest.mark.parametrize(
    ("shown", "output", "is_alike"),
    [
        ("v2 3c4b04f7be 2026-03-01 10:15\n", "v2 38152302d9 2027-01-02 00:02\n", True),
        ("one\n...\nfour\n", "one\ntwo\nthree\nfour\n", True),
        ("one\n...\nfour\n", "one\ntwo\nfour\nfive\n", False),
        ("task 8d0e1030\n", "task c7277745\n", False),
        ("", "a warning\n", False),
    ],
)
def test_only_times_commit_ids_and_skipped_lines_may_differ(shown, output, is_alike):
    assert matches(shown, output) == is_alike


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_every_verb_and_setting_is_in_the_reference():
    reference = (SOURCE / "docs/commands.md").read_text("utf-8")
    for name in (*public_verbs(), *SETTINGS):
        assert all(word.partition(".")[0] in reference for word in name.split()), name


def test_the_man_page_is_current():
    assert (SOURCE / "docs/git-alltoone.1").read_text("utf-8") == man_page(), "run: make man"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("git alltoone res", "resume"),
        ("git-alltoone todo d", "done drop"),
        ("git alltoone todo add --f", "--first"),
    ],
)
def test_completion_in_bash(world, typed, offered):
    script = f"""source <(git alltoone completion bash); COMP_WORDS=({typed})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _git_alltoone; echo "${{COMPREPLY[*]}}" """
    assert world.plain().run("bash", "-c", script).stdout.strip() == offered


def test_the_demo(world):
    assert world.plain().run("sh", SOURCE / "examples/demo.sh").stdout.endswith("Shall we go on?\n")
