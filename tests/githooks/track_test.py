import pytest

BANK = "memory bank/active context.md"
LOG = "# Decisions\n\n- Use SQLite\n- Ship on Fridays\n\n| Part | Owner |\n|---|---|\n| API | back end |\n"


@pytest.fixture
def tracking(pair):
    one, other = pair
    one.write(BANK, LOG)
    one.tool("track", "memory bank")
    one.commit_all()
    one.git("push")
    other.git("pull")
    return pair


def test_additions_and_removals_merge(tracking):
    one, other = tracking
    one.write(BANK, LOG.replace("Ship on Fridays", "Log as JSON") + "| UI | front end |\n")
    other.write(BANK, LOG.replace("Fridays\n", "Fridays\n- Pin versions\n") + "| CI | both |\n")
    one.commit_all()
    other.commit_all()
    one.git("push")
    other.git("pull", "--no-rebase")
    merged = other.read(BANK)
    assert all(
        merged.count(line) == 1 for line in ("- Log as JSON\n", "- Pin versions\n", "| UI |", "| CI |")
    )
    assert "Fridays" not in merged


def test_the_same_words_rewritten_twice_leave_narrow_markers(tracking):
    for clone, word in zip(tracking, ("Postgres", "DuckDB"), strict=True):
        clone.write(BANK, LOG.replace("SQLite", word) + f"| {word} | data |\n")
        clone.commit_all()
    one, other = tracking
    one.git("push")
    other.git("pull", "--no-rebase", code=1)
    assert other.read(BANK).count("<<<<<<<") == 1
    assert "| data |" not in other.read(BANK).partition(">>>>>>>")[0]


def test_tracking_again_changes_nothing(tracking):
    one, _ = tracking
    one.tool("track", "memory bank")
    one.tool("init")
    assert one.status() == ""


@pytest.mark.parametrize("path", ["app.py", "missing.md", "../other/README.md"])
def test_only_markdown_in_the_project_can_be_tracked(pair, path):
    assert path in pair[0].tool("track", path, code=1).stderr
    assert pair[0].status() == ""
