"""From a model as its makers publish it to files that load at once. None of the model's own code is run."""

import json
from pathlib import Path
from typing import Any

import onnx
from safetensors import safe_open
from tokenizers import Tokenizer

from git_alltoone.locale import _
from git_alltoone.search.semantic import blamed_on_model, graphs, pooling
from git_alltoone.search.semantic.encoder import GRAPH, MOST_TOKENS, TOKENS, VOCABULARY, WEIGHTS, Recipe
from git_alltoone.search.semantic.loaded import write_card
from git_alltoone.search.semantic.tables import write_table
from git_alltoone.search.semantic.vocabulary import write_vocabulary

TOKENIZER, CONFIG = "tokenizer.json", "config.json"
_PROMPTS, _MODULES = "config_sentence_transformers.json", "modules.json"
SETTINGS = (TOKENIZER, CONFIG, _PROMPTS, _MODULES, f"*Pooling/{CONFIG}")
_BARE = "model.safetensors"
_EXPORTED = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


def weights_files(source: Path) -> tuple[str, ...]:
    """Those that would do for a model with these settings, best first."""
    if not (source / TOKENIZER).is_file():
        raise ValueError(_("it has no {tokenizer}", tokenizer=TOKENIZER))
    is_known = _settings(source / CONFIG).get("model_type") in graphs.ARCHITECTURES
    return (_BARE, *_EXPORTED) if is_known else _EXPORTED


def prepare(source: Path, folder: Path) -> None:
    with blamed_on_model():
        weights = next(filter(Path.is_file, (source / name for name in weights_files(source))), None)
        if not weights:
            kinds = ", ".join(graphs.ARCHITECTURES)
            message = _(
                "it has no onnx/model.onnx, and no {bare} of one of the types {kinds}",
                bare=_BARE,
                kinds=kinds,
            )
            raise ValueError(message)
        tokenizer = Tokenizer.from_str(json.dumps(_settings(source / TOKENIZER)))
        recipe = _recipe(source, tokenizer)
        graph = _converted(source, folder) if weights.name == _BARE else onnx.load(weights)
        onnx.save(graph, folder / GRAPH, save_as_external_data=True, location=WEIGHTS)
        del graph
        write_vocabulary(json.loads(tokenizer.to_str()), folder / VOCABULARY)
        write_card(folder, recipe)


def _converted(source: Path, folder: Path) -> onnx.ModelProto:
    config = _settings(source / CONFIG)
    with safe_open(source / _BARE, "numpy") as file:
        write_table(file.get_tensor(graphs.ARCHITECTURES[config["model_type"]].tokens), folder / TOKENS)
        return graphs.convert(config, file.get_tensor, MOST_TOKENS)


def _recipe(source: Path, tokenizer: Tokenizer) -> Recipe:
    compiled = tokenizer.compile()
    framed, bare = (compiled.encode("a", add_special_tokens=it, padding=None).ids for it in (True, False))
    start = framed.index(bare[0])
    prompts = _settings(source / _PROMPTS).get("prompts") or {}
    query, document = prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")
    return Recipe(
        before=framed[:start],
        after=framed[start + len(bare) :],
        pools_first=pooling.pools_first(_pooling_settings(source), has_prompts=bool(query or document)),
        query_prompt=query,
        document_prompt=document,
    )


def _pooling_settings(source: Path) -> dict[str, Any]:
    modules = json.loads((source / _MODULES).read_bytes()) if (source / _MODULES).exists() else []
    folder = pooling.pooling_folder(modules)
    if folder and not (source / folder / CONFIG).is_file():
        raise ValueError(_("it has no {folder}/{config}", folder=folder, config=CONFIG))
    return _settings(source / (folder or "1_Pooling") / CONFIG)


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise ValueError(_("{name} is not a JSON object: {error}", name=path.name, error=error)) from None
