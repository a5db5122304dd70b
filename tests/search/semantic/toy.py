"""A real BERT in the hub's layout, small enough to make here. Its words are alike only where we say so."""

import json
import re

import pytest

from tests.world import SOURCE

np = pytest.importorskip("numpy", reason="needs the extra semantic")
safetensors = pytest.importorskip("safetensors.numpy", reason="needs the extra semantic")

WIDTH = 256
ALIKE = [
    "car automobile машина 车",
    "broke failed сломалась 坏",
    "doctor physician врач",
    "salary wages",
    "postgres redis",
    "e4012 e4021",
]
OTHER_WORDS = "refused connection volcano note number fridays deploys stop again today red one"


def words():
    text = (SOURCE / "git_alltoone/search/semantic/samples.tsv").read_text("utf-8") + " ".join(
        [OTHER_WORDS, *ALIKE]
    )
    return ["[UNK]", "[CLS]", "[SEP]", *sorted(set(re.findall(r"[一-鿿]|[^\W一-鿿]+", text.lower())))]


def write_model(folder, seed=0):
    folder.mkdir()
    ids = {word: at for at, word in enumerate(words())}
    config = {"model_type": "bert", "hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"hidden_act": "gelu", "layer_norm_eps": 1e-3}))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer(ids)))
    safetensors.save_file(weights(ids, np.random.default_rng(seed)), folder / "model.safetensors")
    return folder


def tokenizer(ids):
    normalizer = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": False, "lowercase": True}
    model = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", **normalizer},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordPiece", "vocab": ids, **model},
    }


def weights(ids, rng):
    table = rng.normal(size=(len(ids), WIDTH))
    table[[0, 1, 2, ids["the"]]] = 0
    for first, *others in map(str.split, ALIKE):
        table[[ids[word] for word in others]] = table[ids[first]]
    made = {
        "embeddings.word_embeddings.weight": table,
        "embeddings.position_embeddings.weight": np.zeros((256, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, WIDTH)),
    }
    layer = "encoder.layer.0"
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        made |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    attention = [f"attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        made[f"{layer}.{name}.weight"] = rng.normal(0, 0.02, (WIDTH, WIDTH))
        made[f"{layer}.{name}.bias"] = np.zeros(WIDTH)
    return {name: value.astype(np.float32) for name, value in made.items()}
