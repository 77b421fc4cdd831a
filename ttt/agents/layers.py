"""The layers that a network may have: the textbook's activations, and the others that Keras has."""

import math
from collections.abc import Sequence

import numpy as np

from ttt.core import network
from ttt.core.network import Activation, Floats, Layer


def sigmoid(sums: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def elu(sums: Floats, alpha: float = 1.0) -> Floats:
    return np.where(sums > 0, sums, alpha * np.expm1(np.minimum(sums, 0)))


ACTIVATIONS: dict[str, Activation] = network.ACTIVATIONS | {
    "sigmoid": sigmoid,
    "elu": elu,
    "selu": lambda sums: 1.05070098 * elu(sums, 1.67326324),
    "gelu": lambda sums: 0.5 * sums * (1 + np.vectorize(math.erf)(sums / math.sqrt(2))),
    "silu": lambda sums: sums * sigmoid(sums),
    "mish": lambda sums: sums * np.tanh(np.logaddexp(sums, 0)),
    "relu6": lambda sums: np.clip(sums, 0, 6),
    "softplus": lambda sums: np.logaddexp(sums, 0),
    "softsign": lambda sums: sums / (1 + abs(sums)),
    "hard_sigmoid": lambda sums: np.clip(sums / 6 + 0.5, 0, 1),
    "exponential": np.exp,
}

LAST_LAYERS = (3, "softmax"), (1, "tanh"), (1, "linear")  # its units, and its activation


def outputs_of(layers: Sequence[Layer], inputs: Floats) -> Floats:
    return network.forward(layers, inputs, ACTIVATIONS)


def frozen(layer: Layer) -> Layer:
    """A read-only copy. The kernels keep a copy of their own, which an edit would leave behind."""
    weights, biases, activation = layer
    copy = Layer(np.array(weights, np.float32), np.array(biases, np.float32), activation)
    copy.weights.flags.writeable = copy.biases.flags.writeable = False
    return copy


def require_chain(layers: Sequence[Layer], inputs: int) -> None:
    """Refuse layers that do not lead from that many inputs to a network's kind of output."""
    for number, (weights, biases, activation) in enumerate(layers, 1):
        if activation not in ACTIVATIONS:
            raise ValueError(f"the activation {activation!r} is not one of {list(ACTIVATIONS)}")
        if biases.ndim != 1 or not biases.size or weights.shape != (inputs, biases.size):
            shapes = f"weights {weights.shape} and biases {biases.shape}"
            raise ValueError(f"layer {number} has {inputs} inputs, which do not fit its {shapes}")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise ValueError(f"layer {number} has weights that are not finite: training diverged")
        inputs = biases.size
    if not layers or (inputs, layers[-1].activation) not in LAST_LAYERS:
        raise ValueError(
            "a network ends in 3 softmax outputs (draw, the starter wins, the other wins) "
            "or in 1 tanh or linear output (the expected result)"
        )
