"""A model as recall uses it: vectors as bytes, and likeness on a scale that is the same for every model."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from git_alltoone.locale import _
from git_alltoone.search.semantic import blamed_on_model
from git_alltoone.search.semantic.encoder import Encoder, Recipe, unit
from git_alltoone.search.semantic.tables import in_steps

_CARD = "card.json"
# A line for each of many unrelated things, in English, Russian and Chinese.
_SAMPLES = Path(__file__).with_name("samples.tsv")
_WITNESS = "A known text."


class _Chance(NamedTuple):
    """The cosines of texts that have nothing to do with each other: near 0.1 in one model, 0.8 in another."""

    mean: float
    deviation: float


def write_card(folder: Path, recipe: Recipe) -> None:
    """Tries the model out, and records what `Loaded` needs."""
    encoder = Encoder(folder, recipe)
    lines = [line.split("\t") for line in _SAMPLES.read_text("utf-8").splitlines()]
    cosines = [encoder.queries(texts) @ encoder.documents(texts).T for texts in zip(*lines, strict=True)]
    # A model that lacks a language finds all its texts alike, so the language that it knows best is taken.
    unrelated = min((each[~np.eye(len(lines), dtype=bool)] for each in cosines), key=lambda it: it.mean())
    chance = _Chance(float(unrelated.mean()), float(unrelated.std()))
    if not chance.deviation > 1e-4:
        raise ValueError(_("it can't tell one text from another"))
    (folder / _CARD).write_text(json.dumps([recipe, chance, encoder.documents([_WITNESS])[0].tolist()]))


class Loaded:
    def __init__(self, folder: Path) -> None:
        self.id = folder.name
        with blamed_on_model():
            recipe, chance, witness = json.loads((folder / _CARD).read_bytes())
            self._chance = _Chance(*chance)
            self._encoder = Encoder(folder, Recipe(*recipe))
            if not self._encoder.documents([_WITNESS])[0] @ witness > 0.97:
                raise ValueError(_("its weights are damaged"))

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        with blamed_on_model():
            return [row.tobytes() for row in in_steps(self._encoder.documents(texts))[0]]

    def likeness_to(self, query: str) -> Callable[[Sequence[bytes]], list[float]]:
        with blamed_on_model():
            asked = self._encoder.queries([query])[0]

        def likeness(vectors: Sequence[bytes]) -> list[float]:
            stored = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, len(asked))
            cosines = unit(stored.astype(np.float32)) @ asked
            return list(((cosines - self._chance.mean) / self._chance.deviation).tolist())

        return likeness
