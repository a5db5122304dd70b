"""jj's markers, in the shapes that it writes."""

import pytest

from git_alltoone.formats.conflict_markers import first_marker, versions
from git_alltoone.merge.files import without_markers
from git_alltoone.model.errors import Unreadable

DIFF = r"""%%%%%%% diff from: rtslvlku e947f37a "Base"
\\\\\\\        to: spyvzlpw 087bdb52 "Two"
 - Old
+- Two
"""
ONE = '+++++++ susllxtl 133a5bfe "One"\n- One\n'
STYLES = [
    ONE + DIFF,
    "%%%%%%% Changes from base to side #1\n-- Old\n+- One\n+++++++ Contents of side #2\n- Old\n- Two\n",
    "+++++++\n- One\n-------\n- Old\n+++++++\n- Old\n- Two\n",
]


def marked(inside):
    return f"# Lessons\n<<<<<<< conflict 1 of 1\n{inside}>>>>>>> conflict 1 of 1 ends\n"


@pytest.mark.parametrize("inside", STYLES)
def test_each_style_gives_the_sides_and_the_base(inside):
    found = [text.removeprefix("# Lessons\n") for text in versions("lessons.md", marked(inside))]
    assert found == ["- One\n", "- Old\n", "- Old\n- Two\n"]


def test_three_sides_are_merged():
    text = marked(DIFF.replace("Two", "Three") + ONE + DIFF)
    merged = without_markers("context/lessons.md", text.encode()).decode()
    assert sorted(merged.splitlines()) == ["# Lessons", "- One", "- Three", "- Two"]


@pytest.mark.parametrize("text", [ONE + DIFF, marked(DIFF)])
def test_half_a_conflict_is_refused(text):
    assert first_marker(text)
    with pytest.raises(Unreadable, match="no longer whole"):
        versions("lessons.md", text)


def test_a_ruled_line_is_no_marker():
    assert not first_marker("Title\n-------\n+++++++\n%%%%%%% important\n")
    git = "<<<<<<< ours\nTitle\n-------\n+++++++\n=======\nOther\n>>>>>>> theirs\n"
    assert versions("lessons.md", git) == ["Title\n-------\n+++++++\n", "", "Other\n"]
