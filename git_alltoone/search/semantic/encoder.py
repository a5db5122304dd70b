"""A prepared model, loaded: texts in, vectors out."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from git_alltoone.locale import _
from git_alltoone.search.semantic.tables import Array, read_rows
from git_alltoone.search.semantic.vocabulary import Vocabulary

GRAPH, WEIGHTS, TOKENS, VOCABULARY = "graph.onnx", "weights.bin", "tokens.bin", "vocabulary.db"
MOST_TOKENS = 256
_MOST_CHARACTERS = 8 * MOST_TOKENS
_BATCH_TOKENS = 512  # Larger batches are no faster on a processor, and take more memory.


class Recipe(NamedTuple):
    """How this model wants its texts, and gives its vectors."""

    before: list[int]  # The tokens around each text.
    after: list[int]
    pools_first: bool  # The text's vector is that of its first token, not the mean of all.
    query_prompt: str
    document_prompt: str


class Encoder:
    """Threads may share one."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._recipe = recipe
        self._tokens = folder / TOKENS
        self._vocabulary = Vocabulary(folder / VOCABULARY)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0  # 0 is one for each core.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The weights stay in their mapped file, so that loading copies nothing.
        options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"], enable_fallback=0
        )

    def queries(self, texts: Sequence[str]) -> Array:
        return self._vectors([self._recipe.query_prompt + text for text in texts])

    def documents(self, texts: Sequence[str]) -> Array:
        return self._vectors([self._recipe.document_prompt + text for text in texts])

    def _vectors(self, texts: list[str]) -> Array:
        """A row for each text, of length 1."""
        before, after = self._recipe.before, self._recipe.after
        whole = [text[:_MOST_CHARACTERS].encode(errors="replace").decode() for text in texts]
        room = MOST_TOKENS - len(before) - len(after)
        tokens = [[*before, *ids, *after] for ids in self._vocabulary.encode(whole, room)]
        found: dict[int, Array] = {}
        for batch in _batches(tokens):
            found.update(zip(batch, self._pooled([tokens[at] for at in batch]), strict=True))
        return unit(np.array([found[at] for at in range(len(texts))]))

    def _pooled(self, tokens: list[list[int]]) -> Array:
        ids = np.zeros((len(tokens), max(map(len, tokens))), np.int64)
        mask = np.zeros_like(ids)
        for at, row in enumerate(tokens):
            ids[at, : len(row)], mask[at, : len(row)] = row, 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        given = {
            it.name: read_rows(self._tokens, it.shape[-1], ids)
            if it.name == "inputs_embeds"
            else known[it.name]
            for it in self._session.get_inputs()
        }
        states = self._session.run(None, given)[0]
        if states.ndim != 3:
            raise ValueError(_("its graph doesn't give a vector for each token"))
        pooled = states[:, 0] if self._recipe.pools_first else (states * mask[..., None]).sum(axis=1)
        return np.array(pooled, np.float32)


def unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """The places of texts of like length, so that little is spent on padding."""
    left = sorted(range(len(tokens)), key=lambda at: -len(tokens[at]))
    while left:
        size = _BATCH_TOKENS // max(len(tokens[left[0]]), 1)
        yield left[:size]
        del left[:size]
