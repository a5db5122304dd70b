"""`why PATH:LINE` on real histories."""

from tests.world import TOKEN, Clone

CALL = "reply = fetch_invoice(customer_address, mode='strict', timeout={})\n"
REST = "".join(f"setting_number_{number} = {number}\n" for number in range(12))


def subjects(clone, place, **options):
    return [one["message"].partition("\n")[0] for one in clone.json("why", place, **options)["commits"]]


def shaped(repo):
    for timeout, message in ((3, "Fetch invoices"), (30, f"Wait longer\n\nThe bank is slow. {TOKEN}")):
        repo.write("pay.py", REST + CALL.format(timeout))
        repo.commit_all(message)
    return repo


def test_it_looks_past_formatting_renames_moves_and_ignored_commits(world):
    repo = shaped(world.repo())
    wrapped = 'reply = fetch_invoice(\n    customer_address,\n    mode="strict",\n    timeout=30,\n)\n'
    repo.write("pay.py", REST + wrapped)
    repo.commit_all("Tidy")
    repo.git("mv", "pay.py", "bank.py")
    repo.commit_all("Rename")
    repo.write("bank.py", REST)
    repo.write("src/счёт 1.py", wrapped)
    repo.commit_all("Split")
    repo.edit("src/счёт 1.py", "timeout", "time_out")
    repo.commit_all("New names")
    repo.write(".git-blame-ignore-revs", f"# Names\r\n{'0' * 40}\nnonsense\n{repo.head()[:9]} # short\n")
    repo.write(".gitattributes", "*.py diff=loud\n")
    repo.git("config", "blame.ignoreRevsFile", "absent")
    repo.git("config", "diff.loud.textconv", "touch ran; cat")
    repo.edit("src/счёт 1.py", "reply", "import os\r\nreply")
    assert subjects(repo, "счёт 1.py:5", cwd="src") == ["Wait longer", "Fetch invoices"]
    assert subjects(repo, "src\\счёт 1.py:5:9") == ["Wait longer", "Fetch invoices"]
    shown = repo.tool("why", "src/счёт 1.py:1-99").stdout
    assert "not committed yet: 1\n" in shown and ", in pay.py\n" in shown
    assert "  > The bank is slow. [secret]" in shown and not (repo.path / "ran").exists()
    (repo.path / ".git-blame-ignore-revs").rename(world.folder / "outside")
    (repo.path / ".git-blame-ignore-revs").symlink_to(world.folder / "outside")
    assert subjects(repo, "src/счёт 1.py:5")[0] == "New names"


def test_a_merges_description_and_the_decisions_come_along(project):
    project.git("switch", "--quiet", "--create", "work")
    shaped(project).git("switch", "--quiet", "main")
    project.git(
        "merge", "--no-ff", "--message", "Merge pull request #7\n\nThe bank times out at night", "work"
    )
    project.tool("decide", "pay.py never retries", "--why", "double charges")
    project.tool("decide", "Listen on port:8080", "--why", "the proxy")
    found = project.json("why", "pay.py:13")
    assert found["commits"][0]["merge"]["message"] == "The bank times out at night"
    assert [one["why"] for one in found["decisions"]] == ["double charges"]
    assert "at night" in (shown := project.tool("why", "pay.py:13").stdout) and "double charges" in shown
    assert "the proxy" in project.tool("why", "port:8080").stdout


def test_files_that_have_no_such_lines(world):
    repo = shaped(world.repo())
    repo.write("new.py", "1\n")
    repo.write("logo.png", b"\0\1")
    repo.write("../other.py", "1\n")
    assert repo.json("why", "new.py:1")["uncommitted"] == [1]
    for place, cause in (("pay.py:14", "1 to 13"), ("logo.png:1", "binary"), ("../other.py:1", "inside")):
        assert cause in repo.tool("why", place, code=1).stderr
    repo.git("mv", "pay.py", "bank.py")
    assert subjects(repo, "pay.py:13") == subjects(repo, "bank.py:13") == ["Wait longer", "Fetch invoices"]
    repo.commit_all()
    assert repo.head()[:10] in repo.tool("why", "pay.py:13", code=1).stderr


def test_a_shallow_or_partial_clone_fetches_nothing_and_says_what_it_lacks(world):
    repo = shaped(world.repo())
    repo.git("config", "uploadpack.allowFilter", "true")
    for name, option, cause in (("cut", "--depth=1", "--unshallow"), ("thin", "--filter=blob:none", "lacks")):
        repo.git("clone", "--quiet", option, repo.path.as_uri(), f"../{name}")
        clone = Clone(world, world.folder / name)
        before = clone.git("count-objects", "-v").stdout
        found = clone.json("why", "pay.py:1")
        assert found["commits"] == [] and cause in found["missing"][0]
        assert clone.git("count-objects", "-v").stdout == before


def test_a_short_line_that_was_moved_and_requoted_at_once(world):
    repo = shaped(world.repo())
    repo.append("pay.py", "CURRENCY = 'EUR'\nLANGUAGE = 'de'\n")
    repo.commit_all("Bill in euros")
    repo.write("pay.py", REST + CALL.format(30))
    repo.write("const.py", 'CURRENCY = "EUR"\nLANGUAGE = "de"\n')
    repo.commit_all("Split")
    assert subjects(repo, "const.py:1") == ["Bill in euros"]
