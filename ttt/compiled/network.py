"""A dense network as an evaluator.

A layer's sums are its biases plus, for each input, that input times a row of weights. Two things
save most of those rows. ReLU makes most inputs 0. And a search's next position is much like its
last, so the first layer's sums are kept, and changed only where the board has changed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.agents.network import Network
from ttt.compiled.bridge.decorators import FLOATS, INT, INTS, compile_once, inline, link
from ttt.compiled.bridge.instructions import word, word_count
from ttt.compiled.bridge.vectors import LANES, add_multiple, lanes_above, load, store
from ttt.core.network import Floats, Layer
from ttt.games.bitboards import Bitboard, Grid, count, lowest

ACTIVATIONS = ("linear", "relu", "tanh", "sigmoid", "softmax")
LINEAR, RELU, TANH, SIGMOID, SOFTMAX = range(len(ACTIVATIONS))
START, HEIGHT, UNITS, ACTIVATION, LAYER_FIELDS = range(5)  # what `layers` holds for each layer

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
        for index in range(len(self.inputs)):
            self.inputs[index] = word(planes[index // each], index % each)
        for index in range(each):  # as `_by_bit` has them
            self.inputs[index] = word(planes[1] if swap else planes[0], index)
            self.inputs[each + index] = word(planes[0] | planes[1], index)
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
            rows[row_count] = (1 + 64 * index + square) * LANES
            factors[row_count] = 2 * (inputs[index] >> square & 1) - 1  # +1: it came. -1: it went
            row_count += 1

    for layer in range(layer_count):
        start = layers[LAYER_FIELDS * layer + START]
        height = layers[LAYER_FIELDS * layer + HEIGHT]
        units = layers[LAYER_FIELDS * layer + UNITS]
        activation = layers[LAYER_FIELDS * layer + ACTIVATION]
        for first in range(0, units, LANES):
            strip = start + first * height
            total = load(numbers, strip) if layer else load(sums, first)
            for index in range(row_count):
                total = add_multiple(total, factors[index], load(numbers, strip + rows[index]))
            store(sums, first, total)
        if layer == layer_count - 1:
            break

        # List the next layer's rows: one for each output that is not 0.
        floor = 0 if activation == RELU else -math.inf
        row_count = 0
        for first in range(0, units, LANES):
            active = lanes_above(load(sums, first), floor)
            while active:
                unit = first + lowest(active)
                active &= active - 1
                rows[row_count], factors[row_count] = (1 + unit) * LANES, sums[unit]
                row_count += 1
        if activation == TANH or activation == SIGMOID:
            for index in range(row_count):
                x = factors[index]
                factors[index] = math.tanh(x) if activation == TANH else _sigmoid(x)
        sums = later_sums

    if activation == SOFTMAX:  # of a draw, a win and a loss
        win = 1 / (1 + math.exp(sums[0] - sums[1]) + math.exp(sums[2] - sums[1]))
        loss = 1 / (1 + math.exp(sums[0] - sums[2]) + math.exp(sums[1] - sums[2]))
        return win - loss
    return math.tanh(sums[0]) if activation == TANH else sums[0]


@inline
def _sigmoid(x: float) -> float:
    return 0.5 + 0.5 * math.tanh(0.5 * x)


def dense_network(network: Network, grid: Grid) -> DenseNetwork | None:
    """Lay a network out for `forward`, if that can give it its inputs and knows its activations."""
    activations = [layer.activation for layer in network.layers]
    on_planes = network.encoder.layer_on_planes
    if not on_planes or not set(activations) <= set(ACTIVATIONS) or "softmax" in activations[:-1]:
        return None

    first, *others = network.layers
    blocks = [_as_block(layer) for layer in (_by_bit(on_planes(first), grid), *others)]
    blocks[0] = _rounded_for_exact_sums(blocks[0])

    layers, start = [], 0
    for block, activation in zip(blocks, activations):
        layers += [start, *block.shape, ACTIVATIONS.index(activation)]
        start += block.size
    blank = np.zeros(len(blocks[0]) // 64, np.int64)  # a board with nothing on it
    biases = blocks[0][0].astype(np.float32)
    room = max(max(block.shape) for block in blocks)
    inputs, last0, sums0, last1, sums1, *shared = _in_one_block(
        blank,
        blank,
        biases,
        blank,
        biases,
        np.zeros(room, np.float32),
        np.zeros(room, np.int64),
        np.zeros(room, np.float32),
        np.concatenate([_in_strips(block) for block in blocks], dtype=np.float32),
        np.array(layers, np.int64),
    )

    def arguments(last_inputs: NDArray[np.generic], sums: NDArray[np.generic]) -> tuple[int, ...]:
        addresses = [array.ctypes.data for array in (inputs, last_inputs, sums, *shared)]
        return *addresses, len(blank), len(blocks)

    link(forward)
    nodes_a_millisecond = 2e7 / start
    clock_mask = 2 ** int(np.clip(np.log2(nodes_a_millisecond), 0, 10)) - 1
    both = arguments(last0, sums0), arguments(last1, sums1)
    return DenseNetwork(inputs.view(np.int64), network.encoder.starter_first, both, clock_mask)


def _as_block(layer: Layer) -> Floats:
    """A row of biases, and then the weights. Zeros pad the inputs and units to whole vectors."""
    inputs, units = layer.weights.shape
    block = np.vstack([layer.biases, layer.weights])
    return np.pad(block, [(0, -inputs % LANES), (0, -units % LANES)])


def _in_strips(block: Floats) -> Floats:
    """Cut into strips one vector wide, so that what is read together lies together in memory."""
    return block.reshape(len(block), -1, LANES).swapaxes(0, 1).ravel()


def _by_bit(layer: Layer, grid: Grid) -> Layer:
    """A first layer with a row for each bit of each plane's words, and not just for each square.

    Its second plane is both sides' squares, so that a disc that turns changes one input, not two.
    """
    bits = list(grid.squares.bit_of.values())
    units = len(layer.biases)
    planes = layer.weights.reshape(-1, len(bits), units)
    rows = np.zeros((len(planes), 64 * word_count(grid.area), units), np.float32)
    rows[:, bits] = planes
    rows[0] -= rows[1]
    return layer._replace(weights=rows.reshape(-1, units))


def _rounded_for_exact_sums(block: Floats) -> Floats:
    """Round each unit's weights so that every sum of them fits exactly in a float32's 24 bits.

    The kept sums then gather no errors, and a value does not depend on what was asked before.
    """
    largest_sum = np.maximum(block.clip(min=0).sum(axis=0), -block.clip(max=0).sum(axis=0))
    _, exponent = np.frexp(1.01 * largest_sum)  # with 1% to spare, for the rounding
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
