"""An ONNX graph for a model that is published as bare weights. The usual exporters need PyTorch."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from git_alltoone.locale import _
from git_alltoone.search.semantic.tables import BYTE, Array, in_steps

Config = Mapping[str, Any]
Weights = Callable[[str], Array]

_OPSET, _IR_VERSION = 23, 11
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators.
_TOKENS = "inputs_embeds"
_SEVEN_BITS = 63  # Processors without VNNI add two products in 16 bits, which larger weights would overflow.
_UNSEEN = -1e9  # Added to the attention that a token pays to one that it must not see.


class _Graph:
    """Each method adds nodes or a constant, and gives the name of the result."""

    def __init__(self, config: Config, weights: Weights) -> None:
        self.config = config
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._in_bytes: dict[str, tuple[str, str]] = {}

    def constant(self, value: object, dtype: type = np.float32) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value).astype(dtype), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def times(self, value: str, matrix: Array) -> str:
        """In bytes, for a quarter of the memory and half the time.

        Each token has a scale of its own, so a text's vector doesn't depend on what it is batched with.
        """
        one, zero = self.constant(1), self.constant(BYTE + 1, np.uint8)
        if value not in self._in_bytes:
            largest = self.node("ReduceMax", self.node("Abs", value), self.constant([-1], np.int64))
            scale = self.node("Mul", largest, self.constant(1 / BYTE))
            self._in_bytes[value] = (
                self.node("QuantizeLinear", self.node("Div", value, scale), one, zero),
                scale,
            )
        given, scale = self._in_bytes[value]
        steps, scales = in_steps(matrix, _SEVEN_BITS)
        terms = (given, self.constant(steps.T, np.int8), one, self.constant(scales), zero)
        return self.node("Mul", self.node("MatMulIntegerToFloat", *terms, domain=_RUNTIME), scale)

    def dense(self, value: str, name: str) -> str:
        product = self.times(value, self.weights(f"{name}.weight"))
        return self.node("Add", product, self.constant(self.weights(f"{name}.bias")))

    def norm(self, value: str, *names: str) -> str:
        terms = (self.constant(self.weights(name)) for name in names)
        epsilon = self.config.get("norm_eps") or self.config["layer_norm_eps"]
        return self.node("LayerNormalization", value, *terms, epsilon=epsilon)

    def activation(self, value: str, name: str) -> str:
        if name == "silu":
            return self.node("Mul", value, self.node("Sigmoid", value))
        if name == "gelu":
            return self.node("Gelu", value)
        raise ValueError(_("the activation {name} is not supported", name=name))

    def attention(self, query: str, key: str, value: str, mask: str) -> str:
        heads = self.config["num_attention_heads"]
        return self.node("Attention", query, key, value, mask, q_num_heads=heads, kv_num_heads=heads)

    def positions(self) -> str:
        """0, 1, 2 and so on along each text."""
        ones = self.node("Expand", self.constant(1, np.int64), self.node("Shape", "attention_mask"))
        return self.node("CumSum", ones, self.constant(1, np.int64), exclusive=1)

    def mask(self, positions: str, reach: int) -> str:
        """By text, head, token and token. A token sees those within `reach` of it, and no padding."""
        across, down = self.constant([1, 2], np.int64), self.constant([1, 3], np.int64)
        offsets = self.node(
            "Sub", self.node("Unsqueeze", positions, across), self.node("Unsqueeze", positions, down)
        )
        is_near = self.node("LessOrEqual", self.node("Abs", offsets), self.constant(reach, np.int64))
        is_text = self.node("Cast", self.node("Unsqueeze", "attention_mask", across), to=TensorProto.BOOL)
        return self.node("Where", self.node("And", is_near, is_text), *map(self.constant, (0, _UNSEEN)))


def convert(config: Config, weights: Weights, most_tokens: int) -> onnx.ModelProto:
    """From each token's row in the table of tokens to its vector in the text."""
    graph = _Graph(config, weights)
    last = ARCHITECTURES[config["model_type"]].build(graph, most_tokens)
    inputs = [
        helper.make_tensor_value_info(_TOKENS, TensorProto.FLOAT, ["texts", "tokens", config["hidden_size"]]),
        helper.make_tensor_value_info("attention_mask", TensorProto.INT64, ["texts", "tokens"]),
    ]
    output = helper.make_tensor_value_info(last, TensorProto.FLOAT, None)
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=_IR_VERSION,
    )


def _bert(graph: _Graph, most_tokens: int) -> str:
    def add_and_norm(one: str, other: str, name: str) -> str:
        terms = (f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias")
        return graph.norm(graph.node("Add", one, other), *terms)

    config, positions = graph.config, graph.positions()
    mask = graph.mask(positions, most_tokens)
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    places = graph.weights("embeddings.position_embeddings.weight")[first:].astype(np.float32)
    places += graph.weights("embeddings.token_type_embeddings.weight")[0].astype(np.float32)
    state = add_and_norm(_TOKENS, graph.node("Gather", graph.constant(places), positions), "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        query, key, value = (
            graph.dense(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
        )
        attended = graph.dense(graph.attention(query, key, value, mask), f"{layer}.attention.output.dense")
        state = add_and_norm(state, attended, f"{layer}.attention.output")
        wide = graph.activation(graph.dense(state, f"{layer}.intermediate.dense"), config["hidden_act"])
        state = add_and_norm(state, graph.dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return state


def _modern_bert(graph: _Graph, most_tokens: int) -> str:
    config, positions = graph.config, graph.positions()
    heads = config["num_attention_heads"]
    head_size = config["hidden_size"] // heads
    masks, rotations = {}, {}
    for span, reach in (("global", most_tokens), ("local", config["local_attention"] // 2)):
        masks[span] = graph.mask(positions, reach)
        speeds = config[f"{span}_rope_theta"] ** -(np.arange(0, head_size, 2) / head_size)
        angles = np.outer(np.arange(most_tokens), speeds)
        rotations[span] = (graph.constant(np.cos(angles)), graph.constant(np.sin(angles)), positions)

    def projections(value: str, name: str, count: int) -> list[str]:
        return [graph.times(value, part) for part in np.split(graph.weights(f"{name}.weight"), count)]

    state = graph.norm(_TOKENS, "embeddings.norm.weight")
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        span = "local" if number % config["global_attn_every_n_layers"] else "global"
        normed = graph.norm(state, f"{layer}.attn_norm.weight") if number else state
        query, key, value = projections(normed, f"{layer}.attn.Wqkv", 3)
        query, key = (
            graph.node("RotaryEmbedding", part, *rotations[span], num_heads=heads) for part in (query, key)
        )
        attended = graph.attention(query, key, value, masks[span])
        state = graph.node("Add", state, *projections(attended, f"{layer}.attn.Wo", 1))
        wide, gate = projections(graph.norm(state, f"{layer}.mlp_norm.weight"), f"{layer}.mlp.Wi", 2)
        gated = graph.node("Mul", graph.activation(wide, config["hidden_activation"]), gate)
        state = graph.node("Add", state, *projections(gated, f"{layer}.mlp.Wo", 1))
    return graph.norm(state, "final_norm.weight")


class Architecture(NamedTuple):
    build: Callable[[_Graph, int], str]
    tokens: str  # The name of its table of tokens.


ARCHITECTURES = {
    **dict.fromkeys(
        ("bert", "roberta", "xlm-roberta"), Architecture(_bert, "embeddings.word_embeddings.weight")
    ),
    "modernbert": Architecture(_modern_bert, "embeddings.tok_embeddings.weight"),
}
