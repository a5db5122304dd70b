"""A model's tokenizer, kept in SQLite.

Loading a whole multilingual vocabulary takes a second and 300 MB. A text can only be cut into tokens that it
holds, so a tokenizer of those tokens alone gives the same result, in a few milliseconds.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import CompiledTokenizer, Tokenizer, Truncation

Spec = dict[str, Any]  # What a tokenizer.json holds.

_SCHEMA = """
    CREATE TABLE spec (json);
    CREATE TABLE pieces (piece TEXT PRIMARY KEY, tokens) WITHOUT ROWID;
"""
_BYTES = {f"<0x{byte:02X}>": bytes([byte]) for byte in range(256)}
# A byte-level tokenizer writes each byte as one of these characters, and wants all of them in its vocabulary.
_ALPHABET = frozenset(map(chr, range(0x144)))


class _Token(NamedTuple):
    id: int
    text: str
    score: float  # In a Unigram model.
    merges: list[tuple[int, str, str]]  # In a BPE model: each pair that makes it, after its rank.
    added: Spec | None = None  # For one that is cut out of the text before the model sees it.


def write_vocabulary(spec: Spec, path: Path) -> None:
    """A piece is a token's characters, or the start of them."""
    model = spec["model"]
    pieces: dict[str, list[_Token]] = {}
    always = []
    basic = {*_BYTES, *_ALPHABET, model.get("unk_token")}
    for token in _tokens(spec):
        if token.text in basic or token.id == model.get("unk_id"):
            always.append(token)
        else:
            piece = _piece(token.text, model)
            pieces.setdefault(piece, []).append(token)
            for end in range(1, len(piece)):
                pieces.setdefault(piece[:end], [])
    bare = spec | dict.fromkeys(("padding", "truncation", "post_processor", "decoder"))
    bare |= {"model": model | {"vocab": None, "merges": None}, "added_tokens": []}
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_SCHEMA)
        db.execute("INSERT INTO spec VALUES (?)", [json.dumps([bare, always])])
        rows = ((piece, json.dumps(pieces[piece])) for piece in sorted(pieces))
        db.executemany("INSERT INTO pieces VALUES (?, ?)", rows)


class Vocabulary:
    def __init__(self, path: Path) -> None:
        self._uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(self._uri, uri=True)) as db:
            self._spec, always = json.loads(db.execute("SELECT json FROM spec").fetchone()[0])
        self._always = [_Token(*token) for token in always]
        letters = {text: at for at, text in enumerate([*_BYTES, *_ALPHABET])}
        speller: Spec = {"type": "BPE", "vocab": letters, "merges": []}
        speller["byte_level" if self._spec["model"].get("byte_level") else "byte_fallback"] = True
        self._speller = Tokenizer.from_str(json.dumps(self._spec | {"model": speller})).compile()

    def encode(self, texts: Sequence[str], most_tokens: int) -> list[list[int]]:
        """The ids of each text's tokens."""
        held = self._held({*texts, *map(self._spelt, texts)})
        tokenizer, ids = self._tokenizer([*self._always, *held])
        encoded = (tokenizer.encode(text, truncation=Truncation(most_tokens)) for text in texts)
        return [[ids[at] for at in encoding.ids] for encoding in encoded]

    def _spelt(self, text: str) -> str:
        """As the model sees it: lowered, with its mark for a space, and so on."""
        return b"".join(
            _BYTES.get(token) or token.encode() for token in self._speller.tokenize(text)
        ).decode()

    def _held(self, texts: set[str]) -> Iterator[_Token]:
        """The tokens that occur in the texts, by growing each piece for as long as a token starts so."""
        starts, length = [(text, at) for text in texts for at in range(len(text))], 1
        with closing(sqlite3.connect(self._uri, uri=True)) as db:
            while starts:
                wanted = {text[at : at + length] for text, at in starts if at + length <= len(text)}
                found: dict[str, str] = {}
                for piece in wanted:
                    found.update(db.execute("SELECT * FROM pieces WHERE piece = ?", [piece]))
                yield from (_Token(*token) for tokens in found.values() for token in json.loads(tokens))
                starts = [(text, at) for text, at in starts if text[at : at + length] in found]
                length += 1

    def _tokenizer(self, tokens: list[_Token]) -> tuple[CompiledTokenizer, list[int]]:
        """One that knows only these, and the model's id for each id of its own."""
        model = dict(self._spec["model"])
        own = {token.id: at for at, token in enumerate(tokens)}
        if model["type"] == "Unigram":
            model["vocab"] = [(token.text, token.score) for token in tokens]
            model["unk_id"] = own[model["unk_id"]]
        else:
            model["vocab"] = {token.text: own[token.id] for token in tokens}
            model["merges"] = [pair for _, *pair in sorted(it for token in tokens for it in token.merges)]
        added = [token.added | {"id": own[token.id]} for token in tokens if token.added]
        small = self._spec | {"model": model, "added_tokens": added}
        return Tokenizer.from_str(json.dumps(small)).compile(), list(own)


def _tokens(spec: Spec) -> list[_Token]:
    model = spec["model"]
    if model["type"] == "Unigram":
        tokens = {text: _Token(id_, text, score, []) for id_, (text, score) in enumerate(model["vocab"])}
    else:
        tokens = {text: _Token(id_, text, 0, []) for text, id_ in model["vocab"].items()}
    for rank, merge in enumerate(model.get("merges", ())):
        first, second = merge.split(" ") if isinstance(merge, str) else merge
        tokens[first + _piece(second, model)].merges.append((rank, first, second))
    for added in spec["added_tokens"]:
        text = added["content"]
        tokens[text] = tokens.get(text, _Token(added["id"], text, 0, []))._replace(added=added)
    return list(tokens.values())


def _piece(token: str, model: Spec) -> str:
    """Without the mark of a token that continues a word."""
    return token.removeprefix(model.get("continuing_subword_prefix") or "") or token
