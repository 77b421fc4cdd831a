"""A dense neural network: a function with many adjustable numbers, which learns from examples.

Its inputs are a list of numbers that describe a position. They pass through *layers*, each made of
*units*. A unit multiplies each of its inputs by a *weight*, adds them up with a *bias*, and passes
the sum through an *activation*. The activation bends it: with no bends, any number of layers could
do only what one can. One layer's outputs are the next layer's inputs.

Many positions go through at once, as the rows of an array. In `inputs @ weights`, the matrix
product, NumPy works out every unit's sum for every row.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Activation = Callable[[Floats], Floats]


class Layer(NamedTuple):
    weights: Floats  # weights[i, u] is what unit u multiplies input i by
    biases: Floats  # one for each unit
    activation: str


def linear(sums: Floats) -> Floats:
    """No bend at all."""
    return sums


def relu(sums: Floats) -> Floats:
    """The usual bend for the *hidden* layers, those before the last: below 0 becomes 0."""
    return np.maximum(sums, 0)


def softmax(sums: Floats) -> Floats:
    """Turns each row into probabilities, which add up to 1. A larger sum gets a larger share."""
    # Taking the same number off every sum changes no share, and keeps exp() from overflowing.
    powers = np.exp(sums - sums.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


# tanh squeezes any number into the range -1 to 1, which suits an expected result.
ACTIVATIONS: dict[str, Activation] = {
    "linear": linear,
    "relu": relu,
    "tanh": np.tanh,
    "softmax": softmax,
}


def forward(
    layers: Sequence[Layer], inputs: Floats, activations: Mapping[str, Activation] = ACTIVATIONS
) -> Floats:
    """The network's outputs: a row for each row of inputs."""
    signals = inputs
    for layer in layers:
        sums = signals @ layer.weights + layer.biases
        signals = activations[layer.activation](sums)
    return signals


# The rest is how a network learns, for ReLU layers that end in a softmax. `ttt.train` has Keras do
# this job, with a cleverer rule for the size of each step.


def cross_entropy(predicted: Floats, happened: Floats) -> float:
    """The *loss*: one number for how wrong the predictions are. Learning makes it smaller.

    Each row of `happened` has a 1 for the result that came about, and 0 for the others. A row
    costs -log of the probability that it gave to that result: 0 if it was sure and right, and
    more the more that it was surprised.
    """
    probability_given = (predicted * happened).sum(axis=1)
    return float(-np.log(probability_given).mean())


def gradient_step(
    layers: Sequence[Layer], inputs: Floats, happened: Floats, learning_rate: float
) -> list[Layer]:
    """New layers, with every weight and bias moved a little in the direction that lowers the loss.

    A number's *slope* is how fast the loss rises when that number does, and all the slopes together
    are the *gradient*. *Backpropagation* finds them from the last layer to the first, since a layer
    affects the loss only through the layer after it.
    """
    signals = [inputs]  # signals[n] goes into layer n, and signals[n + 1] comes out of it
    for layer in layers:
        signals.append(forward([layer], signals[-1]))

    # For softmax with cross-entropy, calculus gives a simple slope for each of the last layer's
    # sums: how much too high its probability was. The loss is a mean, so each row has its share.
    sum_slopes = (signals[-1] - happened) / len(inputs)

    improved: list[Layer] = []
    for number in reversed(range(len(layers))):
        layer, incoming = layers[number], signals[number]
        weight_slopes = incoming.T @ sum_slopes  # a weight matters as much as its input is large
        bias_slopes = sum_slopes.sum(axis=0)
        weights = layer.weights - learning_rate * weight_slopes
        biases = layer.biases - learning_rate * bias_slopes
        improved.insert(0, Layer(weights, biases, layer.activation))

        # An input matters as much as the sums that it feeds, times its weight in each. It came out
        # of a ReLU, so the sum behind it matters as much if it was above 0, and else not at all.
        input_slopes = sum_slopes @ layer.weights.T
        sum_slopes = input_slopes * (incoming > 0)
    return improved
