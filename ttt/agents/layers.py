"""The layers that a network may have, and how they are copied from a Keras model.

A Keras layer's name does not say all that it does: `ReLU(max_value=6)` is no plain ReLU. So each is
tried on some numbers, and at the end the whole copy is tried against the model.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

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


# Layers whose names end like this do nothing once training is over, or only change a shape.
INERT = ("Dropout", "Noise", "InputLayer", "Flatten", "Reshape", "Identity", "Regularization")
SCALINGS = ("BatchNormalization", "Normalization", "Rescaling")
ACTIVATION_LAYERS = ("ReLU", "LeakyReLU", "PReLU", "ELU", "Softmax")


class _Chain:
    """Layers in the making. Steps with no bend wait, to be multiplied into the next layer."""

    def __init__(self, width: int) -> None:
        self.layers: list[Layer] = []
        self._wait_with(np.eye(width))

    def _wait_with(self, weights: Floats) -> None:
        self._weights: Floats = weights
        self._biases: Floats = np.zeros(weights.shape[1])

    @property
    def width(self) -> int:
        return len(self._biases)

    def add_linear(self, weights: Floats, biases: Floats) -> None:
        self._weights, self._biases = self._weights @ weights, self._biases @ weights + biases

    def add_activation(self, name: str) -> None:
        if name != "linear":
            self.layers.append(Layer(self._weights, self._biases, name))
            self._wait_with(np.eye(self.width))

    def add_bent_line(self, slopes: Floats, cap: float) -> None:
        """A leaky or capped ReLU, from plain ones: relu(x) - slope × relu(-x) - relu(x - cap)."""
        identity = np.eye(self.width)
        terms: list[tuple[Floats, float, Floats]] = [(identity, 0.0, identity)]  # in, shift, out
        if slopes.any():
            terms.append((-identity, 0.0, -np.diag(slopes)))
        if cap < math.inf:
            terms.append((identity, -cap, -identity))
        ways_in, shifts, ways_out = zip(*terms)
        self.add_linear(np.hstack(ways_in), np.repeat(shifts, self.width))
        self.add_activation("relu")
        self._wait_with(np.vstack(ways_out))

    def finished(self) -> list[Layer]:
        is_waiting = not np.array_equal(self._weights, np.eye(self.width)) or self._biases.any()
        if is_waiting or not self.layers:
            return [*self.layers, Layer(self._weights, self._biases, "linear")]
        return self.layers


def copy_layers(model: Any) -> list[Layer]:
    """The same function as a Keras model that is one chain of dense layers."""
    if not hasattr(model, "layers"):
        raise TypeError(f"expected a Keras model, not {model!r}")
    parts = list(_unnested(model))
    dense = [part for part in parts if type(part).__name__ == "Dense"]
    if not dense or not all(part.built for part in dense):
        raise ValueError("the model has no Dense weights yet: give it an Input, or train it first")

    inputs = dense[0].kernel.shape[0]
    chain = _Chain(inputs)
    for part in parts:
        _add(chain, part)
    layers = chain.finished()
    _require_same_outputs(model, layers, inputs)
    if chain.width == 3 and layers[-1].activation == "linear":  # it was trained on logits
        layers[-1] = layers[-1]._replace(activation="softmax")
    return layers


def _unnested(model: Any) -> Iterator[Any]:
    for part in model.layers:
        yield from _unnested(part) if hasattr(part, "layers") else [part]


def _add(chain: _Chain, part: Any) -> None:
    kind = type(part).__name__
    if kind.endswith(INERT):
        return
    if kind == "Dense":
        if part.kernel.shape[0] != chain.width:
            raise ValueError(f"the model is not one chain: {part.name} does not follow the last")
        biases = np.asarray(part.bias) if part.use_bias else np.zeros(part.units)
        chain.add_linear(np.asarray(part.kernel), biases)
        _add_activation(chain, part.activation)
    elif kind == "Activation":
        _add_activation(chain, part.activation)
    elif kind in ACTIVATION_LAYERS:
        _add_activation(chain, part)
    elif kind in SCALINGS:
        at_zero, at_one = _on_rows(part)(np.outer([0.0, 1.0], np.ones(chain.width)))
        chain.add_linear(np.diag(at_one - at_zero), at_zero)
    else:
        raise ValueError(
            f"a {kind} layer cannot be converted: a network here is made of Dense ones"
        )


def _add_activation(chain: _Chain, activation: Any) -> None:
    apply, ones = _on_rows(activation), np.ones((1, chain.width))
    sums = np.linspace(-12, 12, 97)[:, None] + np.linspace(0, 0.2, chain.width)
    sums = np.vstack([sums, 70 * ones])  # so that a high cap shows too
    theirs = apply(sums)

    def is_same(ours: Floats) -> bool:
        return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-4, atol=1e-5)

    name = _name(activation).lower()
    for candidate in sorted(ACTIVATIONS, key=lambda each: each != name):  # its own name first
        if is_same(ACTIVATIONS[candidate](sums)):
            return chain.add_activation(candidate)

    slopes, far_out = -apply(-ones).ravel(), float(apply(1e6 * ones).max())
    cap = far_out if far_out < 1e6 else math.inf
    if slopes.shape == (chain.width,) and is_same(
        np.clip(sums, 0, cap) + slopes * sums.clip(max=0)
    ):
        return chain.add_bent_line(slopes, cap)
    raise ValueError(
        f"the activation {_described(activation)} cannot be converted; use one of "
        f"{', '.join(ACTIVATIONS)} with its usual settings, or a leaky or capped ReLU"
    )


def _on_rows(part: Any) -> Callable[[Floats], Floats]:
    """A layer or an activation, as a function of flat rows, whatever shape it was built for."""
    built_for = getattr(getattr(part, "input", None), "shape", ())[1:]
    shape = [length or 1 for length in built_for]

    def apply(rows: Floats) -> Floats:
        shaped = rows.reshape(-1, *shape) if shape and math.prod(shape) == rows.shape[1] else rows
        return np.asarray(part(shaped.astype(np.float32))).reshape(len(rows), -1)

    return apply


def _name(activation: Any) -> str:
    return str(getattr(activation, "__name__", type(activation).__name__))


def _described(activation: Any) -> str:
    """Its name and, if it is a layer, its settings."""
    if not hasattr(activation, "get_config"):
        return repr(_name(activation))
    settings = [
        f"{key}={value}"
        for key, value in activation.get_config().items()
        if value and key not in ("name", "trainable", "dtype")
    ]
    return f"{_name(activation)}({', '.join(settings)})"


def _require_same_outputs(model: Any, layers: list[Layer], inputs: int) -> None:
    # A model from an old .h5 file has an extra dimension, of no fixed length.
    shape = [length or 1 for length in getattr(model, "input_shape", (None, inputs))[1:]]
    if not all(isinstance(length, int) for length in shape):
        raise ValueError("the model has several inputs, and a network here has one")
    if math.prod(shape) != inputs:
        raise ValueError(
            f"the model's input {tuple(shape)} must be flattened before its first Dense"
        )
    sample = np.random.default_rng(0).integers(0, 2, (32, inputs)).astype(np.float32)
    theirs = model(sample.reshape(-1, *shape), training=False)
    if isinstance(theirs, list | tuple | dict):
        raise ValueError("the model has several outputs, and a network here has one")
    theirs = np.asarray(theirs).reshape(len(sample), -1)
    ours = outputs_of(layers, sample)
    if ours.shape != theirs.shape or not np.allclose(ours, theirs, 1e-3, 1e-3, equal_nan=True):
        raise ValueError("the model is not one chain of layers: they do not give its outputs")
