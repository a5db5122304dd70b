"""Real models from the hub. Opt-in, as `make test-models`: it downloads about 1 GB."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Tokenizer

from git_alltoone.recall.semantic_model import DEFAULT
from git_alltoone.search.semantic import hub, preparing
from git_alltoone.search.semantic.encoder import VOCABULARY, Encoder, Recipe
from git_alltoone.search.semantic.vocabulary import Vocabulary
from tests.recall.asking import texts, write_jsonl
from tests.world import SOURCE

SMALL = "ibm-granite/granite-embedding-97m-multilingual-r2"
SAMPLES = (SOURCE / "git_alltoone/search/semantic/samples.tsv").read_text("utf-8").splitlines()
HUB = {"HF_HOME": os.path.expanduser("~/.cache/huggingface")} | {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("HF_", "SSL_", "OMP_")) or name.upper().endswith("_PROXY")
}


def encoder(name, folder):
    folder.mkdir()
    preparing.prepare(source := hub.download(name), folder)
    whole = Tokenizer.from_file(source / "tokenizer.json").compile()
    expected = [list(whole.encode(text, add_special_tokens=False, padding=None).ids) for text in SAMPLES]
    assert Vocabulary(folder / VOCABULARY).encode(SAMPLES, 128) == [ids[:128] for ids in expected]
    return Encoder(folder, Recipe(*json.loads(Path(folder, "card.json").read_bytes())[0]))


def test_our_graph_of_a_bert_agrees_with_its_published_export(tmp_path):
    english = [line.split("\t")[0] for line in SAMPLES]
    ours, theirs = (
        encoder(f"{owner}/all-MiniLM-L6-v2", tmp_path / owner).documents(english)
        for owner in ("sentence-transformers", "Xenova")
    )
    assert (ours * theirs).sum(axis=1).min() > 0.97


def test_our_graph_of_a_modernbert_gives_the_figures_on_its_card(tmp_path):
    """The texts and their cosines are those of the example on IBM's model card (Apache 2.0)."""
    model = encoder(SMALL, tmp_path / "small")
    asked = ["What is the tallest mountain in Japan?", "Wer hat das Lied Achy Breaky Heart geschrieben?"]
    passage = "富士山は、静岡県と山梨県にまたがる活火山で、標高3776.12 mで日本最高峰の独立峰である。"
    cosines = model.queries(asked) @ model.documents([passage])[0]
    np.testing.assert_allclose(cosines, [0.8869, 0.6792], atol=0.015)


@pytest.mark.parametrize("name", [DEFAULT, SMALL])
def test_an_english_question_finds_a_note_in_any_language(project, name):
    notes = {
        "can I ship at the end of the week?": "Deploys stop on Fridays",
        "how long do we keep logging output?": "Логи удаляются через тридцать дней",
        "where do profile pictures go?": "用户头像保存在对象存储里",
    }
    write_jsonl(project, *({"text": text} for text in notes.values()))
    project.tool("model", "get", name, env=HUB)
    for question, note in notes.items():
        assert texts(project, question)[:1] == [note]
    for question in ("what is the capital of Peru?", "怎么做红烧肉？", "zebra"):
        assert texts(project, question) == []
