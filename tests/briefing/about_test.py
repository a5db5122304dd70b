"""What bears on a file."""

import pytest


def ties(project, path, **options):
    (found,) = project.json("about", path, **options)["paths"]
    return [(item["by"], item["kind"], item["text"].partition(" — ")[0]) for item in found["items"]]


def test_by_name_and_by_folder(either):
    for path in ("src/pay/cards.py", "src/pay/InvoiceStore.java", "src/app.py", "tests/cards.py"):
        either.write(path, "1\n")
    either.commit_all()
    either.tool("file", "add", "src/pay/cards.py", "--role", "charges cards")
    either.tool("decide", "No floats in src/pay/", "--why", "rounding")
    either.tool("decide", "Keep app.py thin", "--why", "it only starts")
    either.tool("decide", "InvoiceStore owns the table", "--why", "one writer")
    either.tool("decide", "Mock src/pay/cards.py", "--why", "speed")
    either.tool("revoke", "Mock", "--yes")
    either.tool("lesson", "Двойное списание", "--cause", "повтор в cards.py", "--fix", "ключ")
    either.tool("remember", "src/pay/**/*.py里不写日志", "--kind", "convention")
    either.tool("todo", "add", "Add refunds", "--detail", "Start in `src/pay/cards.py`.")
    either.tool("todo", "add", "Speed up tests/cards.py")
    assert ties(either, "cards.py", cwd="src/pay") == [
        ("name", "file", "src/pay/cards.py"),
        ("name", "lesson", "Двойное списание"),
        ("name", "task", "Add refunds"),
        ("folder", "decision", "No floats in src/pay/"),
        ("folder", "convention", "src/pay/**/*.py里不写日志"),
    ]
    assert ties(either, str(either.path / "src/pay/InvoiceStore.java"))[0][2] == "InvoiceStore owns the table"
    assert ties(either, "src/pay/not_yet.py")[0][2] == "No floats in src/pay/"
    assert ties(either, "tests") == [("folder", "task", "Speed up tests/cards.py")]
    assert ties(either, "src/app.py") == []
    assert either.tool("about", "src/app.py").output == ""
    text = either.tool("about", "app.py", r"src\pay\cards.py").stdout
    assert "- Decision: Keep app.py thin — it only starts [" in text
    assert "- Lesson: Двойное списание — повтор в cards.py → ключ [" in text


def test_by_the_commit_that_recorded_it(either):
    either.write("queue.py", "1\n")
    either.tool("decide", "Retry three times", "--why", "the bank is flaky")
    either.commit_all()
    together = either.head()
    either.write("mail.py", "1\n")
    either.commit_all()
    either.tool("decide", "Send plain text", "--why", "spam filters")
    either.tool("decide", "Keep app.py thin", "--why", "it only starts")
    either.tool("todo", "add", "Write the manual")
    either.tool("pack")
    for number in range(21):
        either.write(f"many/{number}.py", "1\n")
    for number in range(5):  # These fold the first two, which records nothing anew.
        either.tool("decide", f"Format rule {number}", "--why", "habit")
    either.commit_all()
    assert ties(either, "queue.py") == [("commit", "decision", "Retry three times")]
    assert together[:10] in either.tool("about", "queue.py").stdout
    assert ties(either, "mail.py") == [("commit", "decision", "Send plain text")]
    assert ties(either, "many/1.py") == []


def test_a_plain_folder(world):
    plain = world.plain()
    plain.tool("init")
    plain.tool("todo", "add", "Proofread notes.txt")
    assert ties(plain, "notes.txt") == [("name", "task", "Proofread notes.txt")]


@pytest.mark.parametrize("path", ["../other.py", "/etc/hosts", "", "."])
def test_a_path_that_is_not_inside_is_refused(project, path):
    assert "give a path inside" in project.tool("about", path, code=1).stderr


def test_a_file_is_known_by_what_it_defines_and_by_any_spelling_that_git_accepts(project):
    def found(path):
        return [item["text"].partition(" — ")[0] for item in project.json("about", path)["paths"][0]["items"]]

    project.write("src/types.py", "class Duration:\n    def convert(self):\n        time_unit = 1\n")
    project.write("src/money.py", "from types import Duration\n\ndef convert(): ...\ndef save_all(): ...\n")
    texts = [
        "Duration.convert rounds down",
        "Call save_all once",
        "No time_unit",
        "Keep Docs/Мои\u0306.md short",
    ]
    for text in texts:
        project.tool("decide", text, "--why", "agreed")
    assert (found("src/types.py"), found("src/money.py")) == ([texts[0]], [texts[1]])
    project.git("config", "core.ignorecase", "false")
    assert (found("Docs/Мой.md"), found("docs/мой.md")) == ([texts[3]], [])
    project.git("config", "core.ignorecase", "true")
    assert found("docs/мой.md") == [texts[3]]
