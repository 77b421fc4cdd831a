"""A dense neural network: a function with many adjustable numbers, which learns from examples.

Its inputs are a list of numbers that describe a position. They pass through *layers*, each made of
*units*. A unit multiplies each of its inputs by a *weight*, adds them up with a *bias*, and passes
the sum through an *activation*. The activation bends it: with no bends, any number of layers could
do only what one can. One layer's outputs are the next layer's inputs. The network is *dense*
because every unit gets all of them.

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
    """Turns each row into probabilities, which add up to 1. A larger sum gets a larger share.

    exp(x) is 2.718 to the power x, which is never below 0. So the sums (2, 1, 0) become (7.4, 2.7,
    1.0), whose shares are (67%, 24%, 9%).
    """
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


# The rest is how a network learns, for ReLU layers that end in a softmax with three outputs: the
# chances of a draw, a win and a loss. `ttt.train` has Keras do this job, with a cleverer rule for
# the size of each step.


def cross_entropy(predicted: Floats, happened: Floats) -> float:
    """The *loss*: one number for how wrong the predictions are. Learning makes it smaller.

    Each row of `happened` has a 1 for the result that came about, and 0 for the others. A row costs
    -log of the probability that it gave to that result: 0.1 for 90%, 0.7 for 50%, and 4.6 for 1%.
    """
    probability_given = (predicted * happened).sum(axis=1)  # axis=1: add along each row
    return float(-np.log(probability_given).mean())


def gradient_step(
    layers: Sequence[Layer], inputs: Floats, happened: Floats, learning_rate: float
) -> list[Layer]:
    """New layers, with every weight and bias moved a little in the direction that lowers the loss.

    A number's *slope* is how fast the loss rises when that number does. If adding 0.01 to it adds
    0.03 to the loss, its slope is 3. All the slopes together are the *gradient*. We take a fraction
    of each slope, the `learning_rate` (say 0.1), off its number.

    We could nudge each weight in turn to find its slope, but there are thousands. *Backpropagation*
    finds them all at once, from the last layer to the first. Say that a unit's sum has a slope of
    3, and that one of its inputs is 2, with a weight of 5:

    - Add 0.01 to the bias, and the sum rises by 0.01. So the bias's slope is 3.
    - Add 0.01 to the weight, and the sum rises by 2 × 0.01. So the weight's slope is 2 × 3.
    - Add 0.01 to the input, and the sum rises by 5 × 0.01. So the input's slope is 5 × 3, added up
      over all the units that it feeds. That input is the output of a unit in the layer before, and
      so we can go round again.
    """
    signals = [inputs]  # signals[n] goes into layer n, and signals[n + 1] comes out of it
    for layer in layers:
        signals.append(forward([layer], signals[-1]))

    # The slope of each of the last layer's sums is simply how much too high its probability was.
    # Try it: sums of (0, 0) give (50%, 50%), and if the first happens, the loss is 0.693. Add 0.01
    # to the first sum, and it is 0.688. That is a slope of -0.5, which is 50% - 100%.
    sum_slopes = signals[-1] - happened  # a row for each example, and a column for each unit
    sum_slopes = sum_slopes / len(inputs)  # since the loss is the mean over the examples

    improved: list[Layer] = []
    for number in reversed(range(len(layers))):
        layer, incoming = layers[number], signals[number]

        # `.T` swaps rows with columns. So the product below multiplies every input by the slope of
        # every sum, and adds that up over the examples, as `sum(axis=0)` does for the biases.
        bias_slopes = sum_slopes.sum(axis=0)
        weight_slopes = incoming.T @ sum_slopes
        input_slopes = sum_slopes @ layer.weights.T

        weights = layer.weights - learning_rate * weight_slopes
        biases = layer.biases - learning_rate * bias_slopes
        improved.insert(0, Layer(weights, biases, layer.activation))

        # Each input came out of a ReLU. Where that gave 0, a nudge to its sum would change nothing,
        # so the slope is 0. Elsewhere a nudge goes straight through.
        sum_slopes = np.where(incoming > 0, input_slopes, 0)
    return improved
