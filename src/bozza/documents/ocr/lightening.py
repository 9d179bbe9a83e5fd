"""Two lighter recognisers, made in memory from the one that rapidocr ships, in about a tenth of a second."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bozza.documents.ocr.onnx_file import Model, add_transpose, add_weights, saved, weights

# The network also knows Chinese, which noise would otherwise turn into.
_LATIN = re.compile(r"[ -~¡-ž€–—‘’“”•]")
# The likeliest of the other characters still compete, so that a smudge does not pass for a confident letter.
_RIVALS = 600
# Two 1 by 1 convolutions with a GELU between. Such blocks take three quarters of the network's time.
_BLOCK = ["Conv", "Add", "Identity", "Identity", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
_LAYERS = (0, 9)
# With weights up to 127, sums overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63
_CONTRIBUTED = "com.microsoft"


def latin_only(original: bytes) -> tuple[bytes, list[str]]:
    """The network with a twentieth of its outputs, and the first of them: the blank, Latin characters, the space."""
    model = Model.FromString(original)
    graph = model.graph
    [listed] = (entry.value for entry in model.metadata_props if entry.key == "character")
    known = ["", *filter(None, listed.split("\n")), " "]
    latin = [index for index, character in enumerate(known) if not index or _LATIN.fullmatch(character)]
    product, bias = ([node for node in graph.node if node.op_type == kind][-1] for kind in ("MatMul", "Add"))
    likeliest = np.argsort(-weights(graph, bias.input[1]), kind="stable")
    kept = [*latin, *likeliest[~np.isin(likeliest, latin)][:_RIVALS]]
    for node in (product, bias):
        node.input[1] = add_weights(graph, f"{node.input[1]}.latin", weights(graph, node.input[1])[..., kept])
    return saved(model, [graph.output[0].name]), [known[index] for index in latin]


def in_integers(network: bytes, try_out: Callable[[bytes], list[NDArray[np.float32]]]) -> bytes:
    """The network with its blocks in 8-bit arithmetic. `try_out` gives a network's outputs for a line of print."""
    nodes = list(Model.FromString(network).graph.node)
    kinds = [node.op_type for node in nodes]
    starts = [index for index in range(len(nodes)) if kinds[index : index + len(_BLOCK)] == _BLOCK]
    inputs = [nodes[start + layer].input[0] for start in starts for layer in _LAYERS]
    model = Model.FromString(network)
    graph, output = model.graph, model.graph.output[0].name
    usual = {name: seen.mean(axis=(0, 2, 3)) for name, seen in zip(inputs, try_out(saved(model, inputs)), strict=True)}
    del graph.node[:]
    index = 0
    while index < len(nodes):
        if index in starts:
            _add_block(graph, nodes[index : index + len(_BLOCK)], usual)
            index += len(_BLOCK)
        else:
            graph.node.append(nodes[index])
            index += 1
    model.opset_import.add(domain=_CONTRIBUTED, version=1)
    return saved(model, [output])


def _add_block(graph: Any, block: list[Any], usual: dict[str, NDArray[np.float32]]) -> None:
    """With the channels last, a 1 by 1 convolution is a product of matrices."""
    first, second = (block[layer : layer + 2] for layer in _LAYERS)
    result = block[-1].output[0]
    turned, bent = f"{result}.turned", f"{result}.bent"
    add_transpose(graph, block[0].input[0], turned, [0, 2, 3, 1])
    wide = _add_product(graph, turned, first, usual)
    # An approximation, whose error is far below that of the rounding.
    graph.node.add(op_type="FastGelu", domain=_CONTRIBUTED, input=[wide], output=[bent])
    add_transpose(graph, _add_product(graph, bent, second, usual), result, [0, 3, 1, 2])


def _add_product(graph: Any, source: str, layer: list[Any], usual: dict[str, NDArray[np.float32]]) -> str:
    convolution, addition = layer
    name = convolution.output[0]
    exact = weights(graph, convolution.input[1])[:, :, 0, 0]
    steps = np.abs(exact).max(axis=1, keepdims=True).clip(min=1e-12) / _LARGEST_WEIGHT
    rounded = np.round(exact / steps)
    # Rounding shifts each output by much the same on any print. Taking that back halves the lines read differently.
    bias = weights(graph, addition.input[1]).ravel() + ((exact - rounded * steps) * usual[convolution.input[0]]).sum(
        axis=1
    )
    inputs = [
        source,
        add_weights(graph, f"{name}.rounded", rounded.T.astype(np.int8)),
        add_weights(graph, f"{name}.steps", steps.ravel()),
        "",
        add_weights(graph, f"{name}.bias", bias),
    ]
    graph.node.add(op_type="DynamicQuantizeMatMul", domain=_CONTRIBUTED, input=inputs, output=[name])
    return str(name)
