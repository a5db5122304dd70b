"""A note is corrected where it stands, and comes back byte for byte, however its file was typed."""

import random

import pytest

from git_alltoone.changes.undoing_notes import NotesUndo
from git_alltoone.formats import notes
from git_alltoone.memory.apply_to_text import apply_to_text
from git_alltoone.model.changes import ADDED, REMOVED, note_change
from git_alltoone.model.errors import MovedOn
from git_alltoone.model.names import CONVENTIONS
from git_alltoone.model.notes import CONVENTION

BLOCKS = (
    "- Rule {}\n",
    "* Rule {}\n",
    "1. Rule {}\n",
    "- [2026-03-01 group] Rule {}\n",
    "- Rule {}\n  wrapped\n",
    "- Rule {}\n  - nested\n",
    "\nParagraph {}.\n\n",
    "\n```\ncode {}\n```\n\n",
    "\n## Part\n\n",
    "\n<!-- remark -->\n\n",
    "\n",
)


def replaced(text, old, new):
    changes = [note_change(old, REMOVED, CONVENTIONS)._replace(is_committed=False)]
    if new:
        below, spelling = notes.place_of(text, old, new, old.id, CONVENTION)
        changes.insert(0, note_change(new, ADDED, CONVENTIONS)._replace(below=below, spelling=spelling))
    return apply_to_text(CONVENTIONS, text, changes)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_note_is_replaced_in_place_and_put_back(end):
    for seed in range(60):
        chance = random.Random(seed)
        blocks = (chance.choice(BLOCKS).format(number) for number in range(6))
        before = f"# Conventions\n\n- First\n{''.join(blocks)}".rstrip("\n").replace("\n", end) + end
        held = notes.under_headings(before, CONVENTION)
        old = chance.choice(held)[1]
        new = chance.choice([None, old._replace(text=old.text.replace("e", "E") + "!")])
        after = replaced(before, old, new)
        if new:
            assert notes.under_headings(after, CONVENTION) == [(t, new if n == old else n) for t, n in held]
        undo = NotesUndo(CONVENTIONS, before, after)
        back = [change._replace(is_committed=False) for change in undo.changes(after)]
        assert apply_to_text(CONVENTIONS, after, back) == before, seed


def test_a_note_whose_place_is_gone_is_not_put_back():
    before = "# Conventions\n\n## Backend\n\n- Use tabs\n\n## Frontend\n\n- No globals\n"
    after = replaced(before, notes.parse(before, CONVENTION)[0], None)
    with pytest.raises(MovedOn):
        NotesUndo(CONVENTIONS, before, after).changes(after.replace("## Backend\n\n", ""))
