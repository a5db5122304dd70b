import random
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_alltoone.merge.markdown.diff import align
from git_alltoone.merge.markdown.document import Merged, merge_markdown
from git_alltoone.merge.markdown.tree import read_tree

CASES = sorted((Path(__file__).parent / "cases").iterdir())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)


def read_case(case):
    return [(case / f"{name}.md").read_bytes().decode() for name in ("base", "ours", "theirs", "expected")]


@each_case
def test_case(case):
    base, ours, theirs, expected = read_case(case)
    clean = "<<<<<<< ours" not in expected
    assert merge_markdown(base, ours, theirs) == Merged(expected, clean)
    swapped = merge_markdown(base, theirs, ours)
    assert swapped.clean == clean
    assert sorted(swapped.text.split("\n")) == sorted(expected.split("\n"))
    assert swapped.text == expected or not clean


@each_case
def test_case_saved_on_windows(case):
    base, ours, theirs, expected = (
        text and "\ufeff" + text.replace("\n", "\r\n") for text in read_case(case)
    )
    assert merge_markdown(base, ours, theirs).text == expected


def test_one_side_changing_line_ends_does_not_conflict():
    assert merge_markdown("- a\n", "- a\r\n- b\r\n", "- a\n- c\n") == Merged("- a\r\n- b\r\n- c\r\n", True)


def test_mixed_line_ends_are_kept():
    base = "- a\r\n- b\n- c\n"
    assert merge_markdown(base, base + "- d\n", base + "- e\n").text == base + "- d\n- e\n"


def test_missing_final_newline_is_kept():
    assert merge_markdown("- a", "- a\n- b", "- a\n- c").text == "- a\n- b\n- c"


def test_markers_have_the_given_size_and_their_own_lines():
    merged = merge_markdown("Port: 1", "Port: 2", "Port: 3", marker_size=3)
    assert merged == Merged("<<< ours\nPort: 2\n===\nPort: 3\n>>> theirs\n", False)


def test_very_deep_nesting_merges():
    base = "".join(f"{'  ' * depth}- level {depth}\n" for depth in range(300))
    assert merge_markdown(base, base + "- a\n", base + "- b\n").text == base + "- a\n- b\n"


def test_edits_among_repeated_lines_stay_where_they_were_made():
    def fence(**changes):
        return "```\n" + "".join(changes.get(f"at{i}", f"tick {i % 3}\n") for i in range(600)) + "```\n"

    merged = merge_markdown(fence(), fence(at10="a\n", at500="b\n"), fence(at11="c\n", at300="d\n"))
    assert merged == Merged(fence(at10="a\n", at500="b\n", at11="c\n", at300="d\n"), True)


LINES = [
    *("", "", "---", "```", "<!--", "-->", "# Top", "## One", "## Two", "### Deep", "**Bold**", "Steps:"),
    *("- red fox", "- red hen", "- [ ] owl", "- [x] owl", "  - cub", "1. ant", "2. ant", "> bee", "key: 1"),
    *("| a | b |", "|---|---|", "| c | d |", "2031-01-02 elk", "Some text.", "Some more text.", "中文\r"),
]


@st.composite
def any_three_files(draw):
    lines = st.lists(st.sampled_from(LINES), max_size=3)
    base = draw(st.lists(st.sampled_from(LINES), max_size=12))
    files = [base, list(base), list(base)]
    for side in files[1:]:
        for _ in range(draw(st.integers(1, 3))):
            at = draw(st.integers(0, len(side)))
            side[at : at + draw(st.integers(0, 2))] = draw(lines)
    return ["\n".join(file) + draw(st.sampled_from(["\n", ""])) for file in files]


@quick
@given(any_three_files())
def test_any_text_merges_the_same_from_either_side(files):
    base, ours, theirs = files
    merged, swapped = merge_markdown(base, ours, theirs), merge_markdown(base, theirs, ours)
    assert merged.clean == swapped.clean == ("<<<<<<< ours" not in merged.text)
    assert merged == swapped or not merged.clean


@quick
@given(any_three_files())
def test_a_change_by_one_side_is_taken_as_it_is(files):
    base, changed, _ = files
    for ours, theirs in ((changed, base), (base, changed), (changed, changed)):
        assert merge_markdown(base, ours, theirs) == Merged(changed, True)


@quick
@given(any_three_files())
def test_a_change_far_away_leaves_a_side_as_it_is(files):
    base, changed, _ = (f"# First\n\n{text}\n\n# Last\n" for text in files)
    assert merge_markdown(base, changed, "Preface.\n\n" + base) == Merged("Preface.\n\n" + changed, True)


@quick
@given(any_three_files())
def test_the_tree_holds_every_byte(files):
    root, tail = read_tree(files[1])
    assert root.text + tail == files[1]


@quick
@given(st.text("abc", max_size=20), st.text("abc", max_size=20))
def test_alignment_pairs_equal_elements_in_order(old, new):
    pairs = align(old, new)
    assert [old[i] for i, _ in pairs] == [new[j] for _, j in pairs]
    for indexes in zip(*pairs, strict=True):
        assert list(indexes) == sorted(set(indexes))


SHAPES = {
    "## List\n\n": "- {0}a {0}b\n",
    "## Nested\n\n": "- {0}a {0}b {0}c\n  - shared\n  - {0}d\n",
    "## Table\n\n| Key | Value |\n|---|---|\n": "| {0}a | {0}b |\n",
    "## Entries\n": "\n### {0}a {0}b\n\nShared.\n\n```\n{0}c {0}d\n```\n",
    "## Ruled\n": "\n---\n\n### {0}a {0}b\n\n- done\n- {0}c\n",
    "## Log\n\n": "2031-01-02 {0}a {0}b {0}c\nshared {0}d\n",
}


def history(chance):
    """Three files of whole entries, and how often the merge must have each entry."""
    names = (f"n{number}" for number in count())
    files, wanted = ["", "", ""], Counter()
    for opening, shape in SHAPES.items():
        base = [shape.format(next(names)) for _ in range(chance.randint(1, 5))]
        shared = [shape.format(next(names)) for _ in range(chance.randrange(2))]
        kept = chance.choice(base)
        sides = [[entry for entry in base if entry == kept or chance.random() < 0.6] for _ in range(2)]
        for side in sides:
            if chance.random() < 0.2:
                chance.shuffle(side)
            for entry in shared + [shape.format(next(names)) for _ in range(chance.randrange(3))]:
                side.insert(chance.randint(0, len(side)), entry)
        for entry in base + sides[0] + sides[1]:
            wanted[entry] = int(entry not in base or all(entry in side for side in sides))
        for index, entries in enumerate((base, *sides)):
            files[index] += opening + "".join(entries) + "\n"
    return files, wanted


@quick
@given(st.integers(0, 2**32))
def test_no_entry_is_lost_revived_doubled_or_split(seed):
    (base, ours, theirs), wanted = history(random.Random(seed))
    merged = merge_markdown(base, ours, theirs)
    assert merged.clean
    assert {entry: merged.text.count(entry) for entry in wanted} == wanted
    assert Counter(merged.text.split()) == Counter("".join([*SHAPES, *wanted.elements()]).split())
    assert merge_markdown(base, theirs, ours) == merged


WHOLE_LINES = [
    *("- {0}a {0}b", "- {0}a {0}b", "- [ ] {0}a", "  - {0}a", "1. {0}a", "{0}a {0}b.", "_{0}a yet._"),
    *("  {0}a {0}b", "## {0}a", "**{0}a**", "{0}a {0}b:", "| {0}a | {0}b |", "> {0}a", "2031-01-02 {0}a", ""),
]


REPEATED_LINES = [
    "---",
    "---",
    "***",
    "```",
    "|---|---|",
    "## Notes",
    "No changes.",
    "- Docs",
    "  - done",
    "",
]


def whole_line_changes(chance, forms=WHOLE_LINES):
    """Three lists of lines. No line is removed by both sides."""
    names = (f"n{number}" for number in count())

    def some_lines(number):
        return [chance.choice(forms).format(next(names)) for _ in range(number)]

    base = some_lines(chance.randint(1, 8))
    removers = [chance.randrange(4) for _ in base]
    sides = [[line for line, by in zip(base, removers, strict=True) if by != side] for side in (0, 1)]
    for side in sides:
        for line in some_lines(chance.randrange(4)):
            side.insert(chance.randint(0, len(side)), line)
    return base, *sides


def test_adding_and_removing_different_lines_never_conflicts():
    for seed in range(500):
        base, ours, theirs = files = whole_line_changes(random.Random(seed))
        texts = ["".join(f"{line}\n" for line in lines) for lines in files]
        merged = merge_markdown(*texts)
        assert merged.clean, seed
        assert merged == merge_markdown(texts[0], texts[2], texts[1]), seed
        lines = [line for line in merged.text.splitlines() if line]
        wanted = {line for line in ours + theirs if line not in base or (line in ours and line in theirs)}
        assert len(lines) == len(set(lines)) and wanted - {""} <= set(lines), seed
        # A removed line stays only to hold a new one.
        trees = (read_tree(text, apart=True)[0] for text in texts[1:])
        holders = [n for tree in trees for _, n in tree.walk() if set(n.text.splitlines()) - {"", *base}]
        assert set(lines) - wanted <= {line for node in holders for line in node.head.splitlines()}, seed


def test_no_line_is_dropped_or_repeated_among_lines_that_look_alike():
    clean = 0
    for seed in range(800):
        files = whole_line_changes(random.Random(seed), REPEATED_LINES * 2 + WHOLE_LINES)
        texts = ["".join(f"{line}\n" for line in lines) for lines in files]
        merged = merge_markdown(*texts)
        clean += merged.clean
        base, ours, theirs, result = map(Counter, (*files, merged.text.splitlines()))
        trees = [read_tree(text, apart=True)[0] for text in texts[1:]]
        # A removed line stays, at most as often as one side has it, to hold a new one.
        holders = [n for tree in trees for _, n in tree.walk() if set(n.text.splitlines()) - {"", *base}]
        holding = {line for node in holders for line in node.head.splitlines()}
        for line in (base | ours | theirs | result).keys() - {""}:
            gains = ours[line] - base[line], theirs[line] - base[line]
            counts = [base[line] + sum(gains)]
            if gains[0] * gains[1] > 0:  # It may be one change, which both made.
                counts.append(base[line] + max(gains, key=abs))
            assert result[line] >= min(counts), (seed, line)
            most = max(0, *counts) - min(0, *gains) * (line in holding)
            assert result[line] <= most or not merged.clean, (seed, line)
    assert clean > 720


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "rules"),
    [
        ("Text.\n\n- a\n", "Text.\n- b\n\n- a\n", "Text.\n- c\n---\n\n- a\n", 1),
        ("---\n\n---\n", "---\n\n---\n- b\n", "- c\n---\n\n---\n- d\n", 2),
    ],
)
def test_a_rule_counts_like_any_line(base, ours, theirs, rules):
    merged = merge_markdown(base, ours, theirs)
    assert (merged.clean, merged.text.splitlines().count("---")) == (True, rules)
