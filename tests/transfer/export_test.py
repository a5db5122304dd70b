import pytest
from markdown_it import MarkdownIt

from tests.world import TOKEN


def list_files(project, *paths):
    """By hand, as a cloned repository could have them."""
    lines = "".join(f"- `{path}` — a role\n" for path in paths)
    project.write("context/backlog.md", f"# Backlog\n\n## Current state\n{lines}")
    assert {file["path"] for file in project.json("resume")["files"]} >= set(paths)


def test_it_holds_all_that_is_live_and_nothing_local(project):
    long = "A long " * 150 + "task"
    project.tool("import", "handoff", "-", stdin="## TODO\n" + "".join(f"- Step {n}.\n" for n in range(30)))
    project.tool("todo", "add", long)
    project.tool("decide", "Use <b>A5</b>\n# paper", "--why", "one fold")
    project.tool("scratch", "my own note")
    before = project.files()
    text = project.tool("export").stdout
    assert all(f"Step {n}." in text for n in range(30))
    assert long in text
    assert "Use &lt;b&gt;A5&lt;/b&gt; # paper — one fold" in MarkdownIt().render(text)
    assert "my own note" not in text
    assert "# App" not in text
    assert project.files() == before


def test_key_files_come_whole_in_fences_that_they_cannot_close(project):
    code = "all:\n\techo привет\n````\n# no heading\n"
    project.write("Makefile", code)
    project.tool("file", "add", "Makefile", "--role", "build")
    tokens = MarkdownIt().parse(project.tool("export", "--files").stdout)
    assert [token.content for token in tokens if token.type == "fence"] == [project.read("README.md"), code]


def test_the_cap_leaves_out_what_does_not_fit_and_never_memory(project):
    project.write("big.txt", "x" * 3000)
    list_files(project, "big.txt", "app.py")
    made = project.tool("export", "--max-bytes", "2000")
    assert len(made.stdout.encode()) <= 2000
    assert "print('hello')" in made.stdout
    assert "Left out: big.txt" in made.stdout
    made = project.tool("export", "--max-bytes", "10")
    assert "sends invoices" in made.stdout
    assert "memory alone is over" in made.stderr


@pytest.mark.parametrize("with_git", [True, False])
def test_no_ignored_or_outside_file_gets_in(world, with_git):
    project = world.repo() if with_git else world.plain("app")
    project.tool("init")
    (world.folder / "outside.txt").write_text("HIDDEN")
    for name in (".env", "build/out.txt", "sub/local.txt", ":odd.log", ".agnes/own.txt"):
        project.write(name, "HIDDEN")
    project.write(".gitignore", ".env\nbuild/\n*.log\n")
    project.write("sub/.gitignore", "local.txt\n")
    project.write("key.txt", f"HIDDEN {TOKEN}")
    project.write("binary", b"HIDDEN\x1b[2J\0")
    project.write("open.txt", "SHOWN")
    links = {"to-env": ".env", "to-outside": "../outside.txt", "up": ".."}
    for name, target in links.items():
        (project.path / name).symlink_to(target)
    if with_git:
        project.git("add", "--force", ".env")
        project.write(".git/own.txt", "HIDDEN")
    paths = [".env", "build/out.txt", "build/", "sub/local.txt", ":odd.log", ".agnes/own.txt", ".git/own.txt"]
    paths += ["key.txt", "binary", "to-env", "to-outside", "up/outside.txt", "../outside.txt"]
    list_files(project, *paths, str(world.folder / "outside.txt"), "open.txt")
    made = project.tool("export", "--files")
    assert "SHOWN" in made.stdout
    assert "HIDDEN" not in made.output
    assert made.stdout.count("Left out: ") == len(paths) + 1


def test_the_output_replaces_only_an_earlier_export_without_a_yes(project):
    project.tool("export", "-o", "chat.md")
    project.tool("export", "-o", "chat.md")
    assert project.read("chat.md") == project.tool("export").stdout
    assert "--yes" in project.tool("export", "-o", "app.py", code=1).stderr
    for name in ("handoff.md", "context/state.json", "context", ".git/config"):
        project.tool("export", "-o", name, "--yes", code=1)
    assert project.status() == "?? chat.md\n"
    project.tool("export", "-o", "app.py", "--yes")
    assert project.read("app.py") == project.read("chat.md")


def test_an_export_that_comes_back_invents_no_item(world):
    folder = world.plain()
    folder.tool("init")
    folder.tool("decide", "Use A5", "--why", "one fold")
    folder.tool("question", "add", "Who signs?")
    assert folder.json("import", "handoff", "-", stdin=folder.tool("export").stdout)["items"] == []


def test_broken_memory_is_not_exported(project):
    project.write("context/state.json", "{")
    assert project.tool("export", code=1).stdout == ""
