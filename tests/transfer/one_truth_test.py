import pytest

from tests.world import TOKEN

STATE, CLOSED = ".opencode/handoff/STATE.md", ".opencode/handoff/STATE.imported.md"
TEXT = """\
# State

## Goal
Send invoices by post

## Done
- Bought stamps

## Next
1. Print the envelopes
2. Walk to the post box

## Decisions
- Use A5 paper — it needs one fold

## Open questions
- Who signs?

## Files
- `app.py`: the entry point

## Commands
- `make post`: sends them
"""


@pytest.fixture
def kept(world):
    repo = world.repo()
    repo.write(STATE, TEXT)
    repo.commit_all()
    return repo


def test_nothing_makes_a_second_memory(kept):
    before, config = kept.files(), kept.read(".git/config")
    assert "import opencode" in kept.tool("init").stdout
    for args in (
        ("init", "--goal", "G"),
        ("todo", "add", "T"),
        ("pack",),
        ("import", "handoff", "README.md"),
    ):
        assert STATE in kept.tool(*args, code=1).stderr
    assert (kept.files(), kept.read(".git/config")) == (before, config)


def test_resume_check_and_export_read_the_state(kept):
    kept.write("src/more.py", "")
    kept.commit_all()
    briefing = kept.tool("resume", cwd="src").stdout
    for text in (
        STATE,
        "Next step: Print the envelopes",
        "one fold",
        "Who signs?",
        "make post",
        "Bought stamps",
    ):
        assert text in briefing
    memory = kept.json("resume")
    assert (memory["goal"], memory["behind"]) == ("Send invoices by post", 1)
    assert kept.tasks() == ["Print the envelopes", "Walk to the post box"]
    assert 3 <= len(kept.tool("resume", "--brief").stdout.splitlines()) <= 5
    assert "print('hello')" in kept.tool("export", "--files").stdout
    kept.tool("check", "--strict")
    assert kept.status() == ""
    assert not (kept.path / ".git/alltoone").exists()


def test_check_names_what_is_wrong_with_the_state(kept):
    kept.write(STATE, TEXT.replace("## Done\n", "").replace("app.py", "gone.py") + "- more\n" * 60)
    assert kept.codes() == ["section-missing", "over-limit", "key-file-missing", "uncommitted"]
    kept.write(STATE, TEXT.replace("signs", TOKEN))
    assert "holds a secret" in kept.tool("check", code=1).stdout
    assert TOKEN not in kept.tool("resume").output
    kept.write(STATE, f"<<<<<<< HEAD\n{TEXT}=======\n>>>>>>> other\n")
    assert "conflict markers" in kept.tool("resume", code=1).stderr
    kept.tool("import", "opencode", code=1)
    assert not (kept.path / "handoff.md").exists()


def test_converting_is_one_commit_that_closes_the_state_and_holds_no_code(kept):
    kept.write("app.py", "print('staged')\n")
    kept.git("add", "app.py")
    head = kept.head()
    kept.tool("import", "opencode")
    assert kept.git("rev-parse", "HEAD^").stdout.strip() == head
    assert kept.status() == "M  app.py\n"
    assert (kept.read(CLOSED), STATE in kept.files()) == (TEXT, False)
    kept.tool("todo", "done", "envelopes")
    assert kept.tasks() == ["Walk to the post box"]


def test_a_state_beside_our_memory_is_a_warning_until_it_is_converted(project):
    project.write(CLOSED, "An earlier one\n")
    project.write(STATE, TEXT)
    project.commit_all()
    assert project.codes() == ["second-memory"]
    project.tool("import", "opencode")
    assert project.git("log", "-2", "--format=%s").stdout.splitlines() == ["ctx: v2", "Work"]
    assert (project.status(), project.codes()) == ("", [])
    assert (project.read(CLOSED), project.read(CLOSED.replace(".md", "-2.md"))) == ("An earlier one\n", TEXT)


def test_an_ignored_state_and_an_ignored_key_file_stay_out_of_git(world):
    repo = world.repo()
    repo.write(".gitignore", ".opencode/\nlocal.cfg\n")
    repo.commit_all()
    repo.write("local.cfg", "")
    repo.write(STATE, TEXT.replace("app.py", "local.cfg"))
    assert "Committed" in repo.tool("import", "opencode").stdout
    assert repo.git("ls-files", ".opencode", "local.cfg").stdout == ""
    assert (repo.read(CLOSED), repo.status()) == (TEXT.replace("app.py", "local.cfg"), "")


def test_a_plain_folder_is_read_from_a_subfolder_and_converted(world):
    folder = world.plain()
    folder.write(STATE, TEXT)
    assert "Print the envelopes" in folder.tool("resume", cwd=".opencode").stdout
    folder.tool("import", "opencode", cwd=".opencode")
    assert "Print the envelopes" in folder.read("handoff.md")
