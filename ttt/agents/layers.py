"""Dense layers in NumPy, and how to read them out of a Keras model."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np


def _softmax(x: Any) -> Any:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _sigmoid(x: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _elu(x: Any, alpha: float = 1.0) -> Any:
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "tanh": np.tanh,
    "sigmoid": _sigmoid,
    "softmax": _softmax,
    "elu": _elu,
    "selu": lambda x: 1.05070098 * _elu(x, 1.67326324),
    "gelu": lambda x: 0.5 * x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))),
    "silu": lambda x: x * _sigmoid(x),
    "mish": lambda x: x * np.tanh(np.logaddexp(x, 0)),
    "relu6": lambda x: np.clip(x, 0, 6),
    "softplus": lambda x: np.logaddexp(x, 0),
    "softsign": lambda x: x / (1 + abs(x)),
    "hard_sigmoid": lambda x: np.clip(x / 6 + 0.5, 0, 1),
    "exponential": np.exp,
}


class Layer(NamedTuple):
    weights: Any
    biases: Any
    activation: str


def forward(layers: Sequence[Layer], x: Any) -> Any:
    """A network's outputs, one row for each row of inputs."""
    for weights, biases, activation in layers:
        x = ACTIVATIONS[activation](x @ weights + biases)
    return x


def _require_activations(layers: Sequence[Layer]) -> None:
    if unknown := {layer.activation for layer in layers} - set(ACTIVATIONS):
        raise ValueError(f"the activation {unknown.pop()!r} is not one of {list(ACTIVATIONS)}")


def validate(layers: Sequence[Layer], inputs: int) -> None:
    """Refuse layers that do not chain from `inputs` to a network's kind of output."""
    _require_activations(layers)
    for index, (weights, biases, _) in enumerate(layers, 1):
        if biases.ndim != 1 or not biases.size or weights.shape != (inputs, biases.size):
            shapes = f"weights {weights.shape} and biases {biases.shape}"
            raise ValueError(f"layer {index} has {inputs} inputs, which do not fit its {shapes}")
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise ValueError(f"layer {index} has weights that are not finite: training diverged")
        inputs = biases.size
    if not layers or (inputs, layers[-1].activation) not in OUTPUTS:
        raise ValueError(
            "a network ends in 3 softmax outputs (draw, the starter wins, the other wins) "
            "or in 1 tanh or linear output (the expected result)"
        )


OUTPUTS = (3, "softmax"), (1, "tanh"), (1, "linear")
INERT = ("Dropout", "Noise", "InputLayer", "Flatten", "Reshape", "Identity", "Regularization")


def from_keras(model: Any) -> list[Layer]:
    """The same function as a Keras model that is one chain of dense layers, checked against it."""
    if not hasattr(model, "layers"):
        raise TypeError(f"expected a Keras model, not {model!r}")
    parts = list(_flatten(model))
    dense = [part for part in parts if type(part).__name__ == "Dense"]
    if not dense or not all(part.built for part in dense):
        raise ValueError("the model has no Dense weights yet: give it an Input, or train it first")
    width = inputs = dense[0].kernel.shape[0]
    layers: list[Layer] = []
    pending = np.eye(width), np.zeros(width)  # the linear steps since the last activation
    for part in parts:
        if type(part).__name__.endswith(INERT):
            continue
        weights, biases, activation, slope = _step(part, width)
        if len(weights) != width:
            raise ValueError(f"the model is not one chain: {part.name} does not follow the last")
        pending, width = (pending[0] @ weights, pending[1] @ weights + biases), len(biases)
        if slope is not None:  # a leaky ReLU is relu(x) - slope × relu(-x)
            both_ways = [np.hstack([side, -side]) for side in pending]
            layers.append(Layer(both_ways[0], both_ways[1], "relu"))
            pending = np.vstack([np.eye(width), -slope * np.eye(width)]), np.zeros(width)
        elif activation != "linear":
            layers.append(Layer(*pending, activation))
            pending = np.eye(width), np.zeros(width)
    if not layers or not np.array_equal(pending[0], np.eye(width)) or pending[1].any():
        layers.append(Layer(*pending, "linear"))
    _require_activations(layers)

    sample = np.random.default_rng(0).integers(0, 2, (32, inputs)).astype(np.float32)
    shape = getattr(model, "input_shape", (None, inputs))[1:]
    if math.prod(shape) != inputs:
        raise ValueError(f"the model's input {shape} must be flattened before its first Dense")
    theirs = np.asarray(model(sample.reshape(-1, *shape), training=False))
    ours = forward(layers, sample)
    if ours.shape != theirs.shape or not np.allclose(ours, theirs, 1e-3, 1e-3, equal_nan=True):
        raise ValueError("the model is not one chain of layers: they do not give its outputs")
    if width == 3 and layers[-1].activation == "linear":  # trained on logits
        layers[-1] = layers[-1]._replace(activation="softmax")
    return layers


def _flatten(model: Any) -> Iterator[Any]:
    for layer in model.layers:
        yield from _flatten(layer) if hasattr(layer, "layers") else [layer]


def _step(part: Any, width: int) -> tuple[Any, Any, str, Any]:
    """A Keras layer as weights, biases, an activation and, if that is leaky, its slope."""
    kind = type(part).__name__
    weights, biases = np.eye(width), np.zeros(width)
    if kind in ("BatchNormalization", "Normalization", "Rescaling"):  # a scale and a shift
        probe = np.vstack([biases, np.ones(width)]).astype(np.float32)
        shift, ones = np.asarray(part(probe))
        return np.diag(ones - shift), shift, "linear", None
    if kind == "Dense":
        weights = np.asarray(part.kernel)
        biases = np.asarray(part.bias) if part.use_bias else np.zeros(part.units)
    if kind in ("Dense", "Activation"):
        part = part.activation
    name = getattr(part, "__name__", type(part).__name__).lower()
    if name in ("leaky_relu", "leakyrelu", "prelu"):
        return weights, biases, name, -np.asarray(part(-np.ones((1, len(biases)), np.float32)))
    if name not in ACTIVATIONS and kind not in ("Dense", "Activation"):
        raise ValueError(
            f"a {kind} layer cannot be converted: a network here is made of Dense ones"
        )
    return weights, biases, name, None
