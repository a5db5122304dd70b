"""The merge of records.txt leaves the records that all three versions start with unread."""

import random

from git_alltoone.formats.record_file import TITLE
from git_alltoone.merge.records import merge_in_full, merge_record_file
from git_alltoone.text.shared_start import shared_start


def record(tag, text="Ship"):
    return f'["{tag}","task","","2026-01-01","",{{"text":"{text} {tag}"}}]\n'


def edited(rng, lines, side):
    lines = list(lines)
    for _ in range(rng.randrange(4)):
        at = rng.choice([len(lines), len(lines), rng.randrange(len(lines))])
        new = [[record(f"{side}{rng.randrange(4)}")], [record(rng.randrange(12), side)], ["junk\n"], []]
        lines[at : at + rng.randrange(2)] = rng.choice(new)
    return lines


def text_of(rng, lines):
    listing = [f'hot "task:Ship {tag}"\n' for tag in range(12) if rng.random() < 0.9]
    return "".join([TITLE * (rng.random() < 0.97), *lines, *listing, "seal 0123\n" * rng.randrange(2)])


def test_that_gives_the_same_as_reading_them_all():
    rng = random.Random(0)
    for _ in range(1000):
        base = edited(rng, map(record, range(12)), "base")
        texts = [text_of(rng, lines) for lines in (base, edited(rng, base, "a"), edited(rng, base, "b"))]
        assert merge_record_file(*texts) == merge_in_full(*texts)
        end = shared_start(texts)
        assert len({text[:end] for text in texts}) == 1
        assert len({text[: end + 1] for text in texts}) > 1 or len(set(texts)) == 1
