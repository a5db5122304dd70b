"""The tokenizer in SQLite cuts a text as the whole one does."""

import json
import random

import pytest

tokenizers = pytest.importorskip("tokenizers", reason="needs the extra semantic")

from git_alltoone.search.semantic.vocabulary import Vocabulary, write_vocabulary  # noqa: E402

LETTERS = "abя库"
PAIRS = [first + second for first in LETTERS for second in LETTERS][::2]
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
# The characters that a byte-level tokenizer writes bytes as. Ġ is the space.
ALPHABET = [chr(code) for code in (*range(33, 127), *range(161, 173), *range(174, 324))]


def numbered(*tokens):
    return {token: at for at, token in enumerate(("<unk>", "<b>", *tokens))}


SPECS = {
    "word pieces": {
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "vocab": numbered(*(mark + it for it in (*LETTERS, *PAIRS, "abab") for mark in ("", "##"))),
            "unk_token": "<unk>",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    },
    "pairs, with bytes for the rest": {
        "normalizer": {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
        "model": {
            "type": "BPE",
            "vocab": numbered(*BYTES, *LETTERS, "▁", *PAIRS, "▁a", "▁aя"),
            "merges": [["▁", "a"], ["▁a", "я"], *map(list, PAIRS)],
            "byte_fallback": True,
        },
    },
    "pairs of bytes": {
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True},
        "model": {
            "type": "BPE",
            "vocab": numbered(*ALPHABET, "Ġa", "ab", "Ġab", "Ñı"),
            "merges": [["Ġ", "a"], ["a", "b"], ["Ġa", "b"], ["Ñ", "ı"]],
        },
    },
    "unigrams": {
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {
            "type": "Unigram",
            "unk_id": 0,
            "vocab": [[it, -1 - at / 7] for it, at in numbered("▁", *LETTERS, *PAIRS, "▁a", "▁bя库").items()],
        },
    },
}


@pytest.mark.parametrize("kind", SPECS)
def test_it_gives_the_ids_of_the_whole_tokenizer(tmp_path, kind):
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    spec = {"version": "1.0", "added_tokens": [{"id": 1, "content": "<b>", **flags}], **SPECS[kind]}
    whole = tokenizers.Tokenizer.from_str(json.dumps(spec))
    write_vocabulary(json.loads(whole.to_str()), tmp_path / "vocabulary.db")
    vocabulary, compiled, rng = Vocabulary(tmp_path / "vocabulary.db"), whole.compile(), random.Random(1)
    for _ in range(100):
        text = "".join(rng.choices([*LETTERS * 3, *"  A😀\n", " <b> "], k=rng.randint(0, 12)))
        assert vocabulary.encode([text], 100) == [list(compiled.encode(text).ids)], text
