"""What a commit says, and which commits say nothing."""

import pytest

from git_alltoone.git.commit_texts import RawCommit
from git_alltoone.past.commit_text import code_terms, passage_of
from tests.world import TOKEN

PERSON, BOT = "Ann <ann@example.invalid>", "dependabot[bot] <bot@example.invalid>"


def said(message, parents=1, author=PERSON):
    return passage_of(RawCommit("c" * 40, ("p",) * parents, 1, "2020-01-02", author, message))


@pytest.mark.parametrize(
    ("message", "parents", "author"),
    [
        ("chore: ctx: v12", 1, PERSON),
        ("Bump idna from 3.6 to 3.7", 1, BOT),
        ("Merge branch 'stable'\n\n# Conflicts:\n#\tapp.py\n", 2, PERSON),
        ("Merge branch 'tax'\n\n* tax: (23 commits)\n  Round down\n  Add VAT\n", 2, PERSON),
        ("Merge pull request #7 from acme/dependabot/pip/idna\n\nBump idna", 2, PERSON),
    ],
)
def test_noise(message, parents, author):
    assert said(message, parents, author) is None


@pytest.mark.parametrize(
    ("message", "parents", "author", "text"),
    [
        (
            "Merge pull request #7 from a/b\n\nRound down\n\nThe bank does.",
            2,
            PERSON,
            "Round down\n\nThe bank does.",
        ),
        (
            "Merge branch 'a' into 'main'\n\nRound down\n\nSee merge request x!1",
            2,
            "bors[bot] <b>",
            "Round down",
        ),
        ("Merge the two parsers", 1, PERSON, "Merge the two parsers"),
        ("Round down\n\n<!-- Say why -->\nSigned-off-by: Ann", 1, "copilot-swe-agent[bot] <c>", "Round down"),
        ("Red \x1b[31mtext\u202e\U000e0041\x07", 1, PERSON, "Red text"),
        (f"Use {TOKEN[:9]}\u200b{TOKEN[9:]}", 1, PERSON, "Use [secret]"),
        ("The password is swordfish.", 1, PERSON, "The password is [secret]."),
    ],
)
def test_what_is_kept(message, parents, author, text):
    assert said(message, parents, author).text == text


@pytest.mark.parametrize(
    ("message", "reference"),
    [
        ('Revert "Cache"\n\nThis reverts commit 0123abcd4567.', "0123abcd4567"),
        ("Откат коммита 0123abc: ломает сборку", "0123abc"),
        ("回滚提交0123abc，导致死锁", "0123abc"),
        ('Revert "Cache the rates" (#12)', '"Cache the rates"'),
        ("Revert defaced pages", ""),
    ],
)
def test_what_a_revert_names(message, reference):
    assert said(message).refers_to == reference


def test_code_gives_paths_and_symbols_but_no_values_and_no_memory():
    patch = "@@ -1 +1 @@ def round_vat(x):\n+class Ledger:\n-func (s *S) Flush() {\n"
    patch += "+MAX_TRIES = 'zebra'\n+  call(it)\n"
    terms = set(code_terms(["src/billing.py", "context/lessons.md"], patch))
    assert {"bill", "vat", "roundvat", "ledger", "flush", "maxtri"} <= terms
    assert not terms & {"zebra", "call", "lesson"}
