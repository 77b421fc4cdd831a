"""A dense network as an evaluator.

A layer's sums are its biases plus, for each input, that input times a row of weights. Two things
save most of those rows. ReLU makes most inputs 0. And a search's next position is much like its
last, so the first layer's sums are kept, and changed only where the board has changed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import FLOATS, INT, INTS, compile_once, inline_fused, link
from ttt.compiled.bridge.instructions import word, word_count
from ttt.compiled.evaluators import PlaneNetwork
from ttt.core.network import Floats, Layer
from ttt.games.bitboards import Bitboard, count, lowest
from ttt.games.grid import Grid

ACTIVATIONS = ("linear", "relu", "tanh", "sigmoid", "softmax")
LINEAR, RELU, TANH, SIGMOID, SOFTMAX = range(len(ACTIVATIONS))
START, UNITS, ACTIVATION, LAYER_FIELDS = range(4)  # what `layers` holds for each layer

Ints = NDArray[np.int64]


class DenseNetwork(NamedTuple):
    """Its arrays go by their addresses, which leaves far less to compile into each kernel."""

    inputs: Ints  # the planes, in 64-bit words. As a view, it keeps all the other arrays alive
    starter_first: bool
    arguments: tuple[tuple[int, ...], tuple[int, ...]]  # of `forward`: for the waiter, the mover
    clock_mask: int

    def value_of(self, position: Bitboard, for_mover: bool) -> float:
        planes = position.planes()
        swap = self.starter_first and count(planes[0]) != count(planes[1])
        each = word_count(planes[0])
        for index in range(each * len(planes)):
            self.inputs[index] = word(planes[(index // each) ^ swap], index % each)
        value: float = forward(*self.arguments[1 if for_mover else 0])
        return value if for_mover != swap else -value


@compile_once(INTS, INTS, FLOATS, FLOATS, INTS, FLOATS, FLOATS, INTS, INT, INT)
def forward(
    inputs: Ints,
    last_inputs: Ints,  # those that `sums` is for
    sums: Floats,  # the first layer's
    later_sums: Floats,  # room for those of any other layer
    rows: Ints,  # room to list where the rows to be added start
    factors: Floats,  # and what to multiply each by
    numbers: Floats,  # for each layer, a row of biases and then its rows of weights
    layers: Ints,
    input_words: int,
    layer_count: int,
) -> float:
    """The expected result, for the player of the first plane."""
    row_count = 0
    for index in range(input_words):
        changed = inputs[index] ^ last_inputs[index]
        last_inputs[index] = inputs[index]
        while changed:
            square = lowest(changed)
            changed &= changed - 1
            rows[row_count] = (1 + 64 * index + square) * layers[UNITS]
            factors[row_count] = 2 * (inputs[index] >> square & 1) - 1  # +1: it came. -1: it went
            row_count += 1

    for layer in range(layer_count):
        units = layers[LAYER_FIELDS * layer + UNITS]
        activation = layers[LAYER_FIELDS * layer + ACTIVATION]
        _add_rows(sums, units, numbers, rows, factors, row_count)
        if layer == layer_count - 1:
            break

        # List the next layer's rows: its biases, and one for each output that is not 0.
        row = layers[LAYER_FIELDS * (layer + 1) + START]
        next_units = layers[LAYER_FIELDS * (layer + 1) + UNITS]
        rows[0], factors[0], row_count = row, 1, 1
        floor = np.float32(0 if activation == RELU else -math.inf)
        for unit in range(units):
            row += next_units
            rows[row_count], factors[row_count] = row, sums[unit]
            row_count += sums[unit] > floor  # to overwrite an entry is quicker than to skip it
        if activation == TANH or activation == SIGMOID:
            for index in range(1, row_count):
                x = factors[index]
                factors[index] = math.tanh(x) if activation == TANH else _sigmoid(x)
        sums = later_sums
        for unit in range(next_units):
            sums[unit] = 0

    if activation == SOFTMAX:  # of a draw, a win and a loss
        win = 1 / (1 + math.exp(sums[0] - sums[1]) + math.exp(sums[2] - sums[1]))
        loss = 1 / (1 + math.exp(sums[0] - sums[2]) + math.exp(sums[1] - sums[2]))
        return win - loss
    return math.tanh(sums[0]) if activation == TANH else sums[0]


@inline_fused
def _sigmoid(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(0.5 * x)


@inline_fused
def _add_rows(
    sums: Floats, units: int, numbers: Floats, rows: Ints, factors: Floats, row_count: int
) -> None:
    """Four rows to a pass, so that the sums are stored less often."""
    for spare in range(row_count, row_count + 3):
        rows[spare] = factors[spare] = 0
    for first in range(0, row_count, 4):
        a, b, c, d = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        p, q, r, s = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
        for unit in range(units):
            pair = p * numbers[a + unit] + q * numbers[b + unit]
            sums[unit] += pair + r * numbers[c + unit] + s * numbers[d + unit]


def dense_network(network: PlaneNetwork, grid: Grid) -> DenseNetwork | None:
    """Lay a network out for `forward`, if that knows all its activations."""
    activations = [layer.activation for layer in network.layers]
    if not set(activations) <= set(ACTIVATIONS) or "softmax" in activations[:-1]:
        return None
    first, *others = network.layers
    blocks = [np.vstack([layer.biases, layer.weights]) for layer in (_by_bit(first, grid), *others)]
    blocks[0] = _rounded_for_exact_sums(blocks[0])

    layers, start = [], 0
    for block, activation in zip(blocks, activations):
        layers += [start, block.shape[1], ACTIVATIONS.index(activation)]
        start += block.size
    blank = np.zeros(len(blocks[0]) // 64, np.int64)  # a board with nothing on it
    biases = blocks[0][0].astype(np.float32)
    room = max(max(block.shape) for block in blocks) + 3  # `_add_rows` pads a list to a full four
    inputs, last0, sums0, last1, sums1, *shared = _in_one_block(
        blank,
        blank,
        biases,
        blank,
        biases,
        np.zeros(room, np.float32),
        np.zeros(room, np.int64),
        np.zeros(room, np.float32),
        np.concatenate([block.ravel() for block in blocks], dtype=np.float32),
        np.array(layers, np.int64),
    )

    def arguments(last_inputs: NDArray[np.generic], sums: NDArray[np.generic]) -> tuple[int, ...]:
        addresses = [array.ctypes.data for array in (inputs, last_inputs, sums, *shared)]
        return *addresses, len(blank), len(blocks)

    link(forward)
    nodes_a_millisecond = 2e7 / start
    clock_mask = 2 ** int(np.clip(np.log2(nodes_a_millisecond), 0, 10)) - 1
    both = arguments(last0, sums0), arguments(last1, sums1)
    return DenseNetwork(inputs.view(np.int64), network.starter_first, both, clock_mask)


def _by_bit(layer: Layer, grid: Grid) -> Layer:
    """A first layer with a row for each bit of each plane's words, and not just for each square."""
    bits = list(grid.squares.bit_of.values())
    units = len(layer.biases)
    planes = layer.weights.reshape(-1, len(bits), units)
    rows = np.zeros((len(planes), 64 * word_count(grid.area), units), np.float32)
    rows[:, bits] = planes
    return layer._replace(weights=rows.reshape(-1, units))


def _rounded_for_exact_sums(block: Floats) -> Floats:
    """Round each unit's weights so that every sum of them fits exactly in a float32's 24 bits.

    The kept sums then gather no errors, and a value does not depend on what was asked before.
    """
    _, exponent = np.frexp(1.01 * abs(block).sum(axis=0))  # with 1% to spare, for the rounding
    step = np.ldexp(1.0, exponent - 24)
    return np.round(block / step) * step


def _in_one_block(*arrays: NDArray[np.generic]) -> list[NDArray[np.generic]]:
    """Copies in one block of memory. Each starts a cache line, so no vector load straddles two."""
    rest = np.zeros(sum(array.nbytes + 64 for array in arrays), np.uint8)
    copies = []
    for array in arrays:
        rest = rest[-rest.ctypes.data % 64 :]
        copy, rest = rest[: array.nbytes].view(array.dtype), rest[array.nbytes :]
        copy[:] = array
        copies.append(copy)
    return copies
