import pytest

from git_alltoone.importers.adr import read_adrs
from git_alltoone.importers.found import Source


def nygard(number, title, status):
    return Source(
        f"000{number}-record.md",
        f"# {number}. {title}\n\nDate: 2026-01-0{number}\n\n## Status\n\n{status}\n\n## Context\n\n"
        "Writes are\nrare.\n\n## Decision\n\nWe keep one file.\n\n## Consequences\n\n- [ ] Back it up\n",
    )


def test_a_record_is_one_decision_and_its_whole_text_is_noted():
    found = read_adrs([nygard(1, "Storage", "Accepted")])
    assert [(e.item.text, e.item.reason, e.item.date, e.state) for e in found.entries] == [
        ("Storage: We keep one file.", "Writes are rare.", "2026-01-01", "")
    ]
    assert "Back it up" in found.notes[-1].text


def test_madr_gives_the_chosen_option_and_ignores_a_status_in_an_example():
    text = (
        "---\ndate: 2026-02-01\n---\n# Pick a queue\n## Context and Problem Statement\nJobs pile up.\n"
        '## Decision Outcome\nChosen option: "A table", because we have\na database.\n'
        "## Pros and Cons\n### Broker\nStatus: rejected\n```\nstatus: deprecated\n```\n"
    )
    (entry,) = read_adrs([Source("0002-queue.md", text)]).entries
    assert (entry.item.line, entry.state) == ("Pick a queue: A table — because we have a database.", "")


@pytest.mark.parametrize(
    ("status", "states", "doubts"),
    [
        ("**Accepted** (2026-01-05)", [""], 0),
        ("Принято", [""], 0),
        ("Deprecated", ["revoked"], 0),
        ("Accepted\n\nSuperseded by [7. Other](0007-other.md)", ["superseded"], 0),
        ("Proposed", [], 0),
        ("Rejected", [], 0),
        ("Simmering", [], 1),
    ],
)
def test_only_an_accepted_record_is_in_force(status, states, doubts):
    found = read_adrs([nygard(1, "Storage", status)])
    assert ([entry.state for entry in found.entries], len(found.doubts)) == (states, doubts)
    assert all(note.text.startswith("(") for note in found.notes) == (states != [""])


@pytest.mark.parametrize(
    ("old", "new"),
    [("Superseded by ADR-0002", "Accepted"), ("Accepted", "Accepted\n\nSupersedes [1. Old](x.md)")],
)
def test_a_superseded_record_links_to_its_successor_whichever_says_so(old, new):
    first, second = read_adrs([nygard(1, "Old", old), nygard(2, "New", new)]).entries
    assert (first.state, first.successor, second.state) == ("superseded", second.item.line, "")


def test_a_template_and_an_index_are_no_decisions():
    text = nygard(1, "Title", "Accepted").text
    found = read_adrs(
        [Source("template.md", text), Source("README.md", text), Source("x.md", "# Ideas\nSome.")]
    )
    assert found.entries == []
    assert {note.ref for note in found.notes} == {"adr:template.md", "adr:README.md", "adr:x.md"}


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("Partly superseded by ADR-2", "Accepted. Supersedes 1", ""),
        ("Superseded in part by [2. New](x.md)", "Accepted", ""),
        ("Accepted; section 2 superseded by ADR-2", "Accepted", ""),
        ("Superseded by ADR-2, section 3", "Accepted", "superseded"),
        ("Deprecated in part", "Accepted", ""),
        ("Частично заменено ADR-2", "Принято", ""),
        ("Заменено в части хранения", "Принято", ""),
        ("部分被 ADR-2 取代", "已接受", ""),
        ("已被 ADR-2 部分取代", "已接受", ""),
        ("Accepted", "Accepted; partly supersedes ADR-1", ""),
        ("Accepted", "Accepted. Supersedes [1. Old](x.md) in part", ""),
        ("Superseded by [2. Index partly filled rows](x.md)", "Accepted", "superseded"),
        ("Partly supersedes 9. Superseded by 2", "Accepted", "superseded"),
    ],
)
def test_a_partly_superseded_record_stays_in_force(old, new, state):
    entries = read_adrs([nygard(1, "Old", old), nygard(2, "New", new)]).entries
    assert [entry.state for entry in entries] == [state, ""]
