"""A Markdown formatter's run changes no item.

mdformat is one of the test tools. `make test-formatters` installs prettier too, and names it in PRETTIER.
"""

import os
import shutil
import unicodedata

import mdformat
import pytest

from tests.world import Clone, World

TEXTS = (
    "Fix __init__.py", "Delete *.pyc files", "Rename _private", r"Clean C:\tmp", "Use *all*  of it & more",
    "> 80% of a | b", "1. Сначала <b>это</b>", "修复 __main__ 登录", "Two\nlines [x]",
    "A long one that says a great deal about the module __init__ and so gets wrapped by a formatter, _twice_",
)  # fmt: skip


def by_mdformat(*extensions):
    def run(project):
        for name in project.files():
            if name.endswith(".md"):
                project.write(name, mdformat.text(project.read(name), extensions=extensions))

    return run


def by_prettier(*options):
    return lambda project: project.run(os.environ["PRETTIER"], "--write", *options, ".")


FORMATTERS = {"mdformat": by_mdformat(), "mdformat with plugins": by_mdformat("gfm", "frontmatter")}
if "PRETTIER" in os.environ:
    FORMATTERS |= {"prettier": by_prettier(), "prettier wrapping": by_prettier("--prose-wrap", "always")}


@pytest.fixture(params=FORMATTERS)
def formatter(request):
    return FORMATTERS[request.param]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = World(tmp_path_factory.mktemp("fragile")).project()
    project.tool("config", "limits.decisions_bytes", "600")
    project.tool("goal", TEXTS[0], "--yes")
    for text in TEXTS:
        project.tool("todo", "add", "--", text)
        project.tool("todo", "add", "--later", "--", f"{text} later")
        project.tool("decide", "--why", TEXTS[1], "--", text)
        project.tool("question", "add", "--", text)
        project.tool("lesson", "--fix", text, "--", text)
        project.tool("remember", "--kind", "convention", "--", text)
    project.tool("pack")
    return project.path


@pytest.fixture
def fragile(world, template):
    return Clone(world, shutil.copytree(template, world.folder / "fragile"))


def listed(project):
    overview = project.json("resume")
    assert overview["health"]["ok"], overview["health"]
    keys = ("goal", "todo", "decisions", "questions", "lessons", "conventions", "files", "notes")
    return {key: overview[key] for key in keys}


def test_no_item_changes_here_or_in_a_fresh_clone(world, fragile, formatter):
    before = listed(fragile)
    formatter(fragile)
    assert listed(fragile) == before
    fragile.commit_all("Format")
    assert fragile.json("log")["versions"][0]["changes"] == []
    world.publish(fragile)
    other = world.clone("other")
    assert listed(other) == before
    for _ in range(2):
        other.tool("repair")
        other.tool("todo", "add", "One more", "--later")
        formatter(other)
        other.commit_all("Again", "--allow-empty")
    other.tool("todo", "done", "One more")
    assert listed(other) == before
    assert other.read("handoff.md").count("version:") == 1


def test_what_one_branch_closes_stays_closed_while_another_formats(fragile, formatter):
    fragile.git("switch", "--create", "format")
    formatter(fragile)
    fragile.commit_all("Format")
    fragile.git("switch", "main")
    for args in (("todo", "done", TEXTS[1]), ("todo", "done", f"{TEXTS[0]} later")):
        fragile.tool(*args)
    fragile.tool("question", "resolve", TEXTS[0])
    fragile.tool("revoke", "--yes", TEXTS[-1])
    fragile.tool("pack")
    before = listed(fragile)
    fragile.git("merge", "--no-edit", "format")
    assert listed(fragile) == before


def test_a_rewording_that_looks_like_a_formatter_s_is_meant(project):
    project.tool("todo", "add", "Make it __bold__", "--later")
    project.tool("todo", "add", "Make that __bold__")
    project.tool("pack")
    project.tool("todo", "edit", "Make it __bold__", "Make it **bold**")
    project.tool("todo", "edit", "Make that __bold__", "Make that **bold**")
    assert project.tasks() == ["Make that **bold**", "Make it **bold**"]


@pytest.mark.parametrize(
    "retype", [lambda t: unicodedata.normalize("NFD", t), lambda t: t.replace("й к", "й\xa0к")]
)
def test_twins_that_look_the_same_agree(project, retype):
    project.tool("todo", "add", "Новый ключ")
    project.write("handoff.md", retype(project.read("handoff.md")))
    assert project.tasks() == ["Новый ключ"]
    project.commit_all()
