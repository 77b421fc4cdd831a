"""A dense network as a judge.

A layer's sums are its biases plus, for each input, that input times a row of weights. Two things
save most of those rows. ReLU makes most inputs 0. And a search's next position is much like its
last, so the first layer's sums are kept, and changed only where the board has changed.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ttt.games.bits import Position, count, lowest
from ttt.kernels.compiler import apart, inline, link
from ttt.kernels.machine import word, words

LINEAR, RELU, TANH, SIGMOID, SOFTMAX = range(5)
ACTIVATIONS = ("linear", "relu", "tanh", "sigmoid", "softmax")


class Dense(NamedTuple):
    """Its arrays go by their addresses, which leaves far less to compile into each kernel."""

    inputs: Any  # the planes, in 64-bit words. As a view, it keeps all the other arrays alive
    by_starter: bool  # are the planes the starter's and the other player's, whoever is to move?
    sides: Any  # for each side, the arguments of `forward`

    def judge(self, position: Position, for_mover: bool) -> float:
        planes = position.planes()
        swap = self.by_starter and count(planes[0]) != count(planes[1])
        each = words(planes[0])
        for at in range(each * len(planes)):
            self.inputs[at] = word(planes[at // each ^ swap], at % each)
        value = forward(*self.sides[for_mover + 0])
        return value if for_mover != swap else -value


FLOATS, INTS, INT = types.CPointer(types.float32), types.CPointer(types.int64), types.int64


@apart(INTS, INTS, FLOATS, FLOATS, INTS, FLOATS, FLOATS, INTS, INT, INT)
def forward(
    inputs: Any,
    seen: Any,  # the inputs that `total` holds the sums for
    total: Any,  # the first layer's sums
    later: Any,  # room for those of any other layer
    rows: Any,  # room to list where the rows to be added start
    factors: Any,  # and what to multiply each by
    numbers: Any,  # for each layer, a row of biases and then its rows of weights
    layers: Any,  # for each layer: where its numbers start, its units, and its activation
    length: int,  # of the inputs
    depth: int,
) -> float:
    n = 0
    for at in range(length):
        changed, seen[at] = inputs[at] ^ seen[at], inputs[at]
        while changed:
            square = lowest(changed)
            changed &= changed - 1
            rows[n] = (1 + 64 * at + square) * layers[1]
            factors[n] = 2 * (inputs[at] >> square & 1) - 1  # +1 if it came, and -1 if it went
            n += 1

    for layer in range(depth):
        units, kind = layers[3 * layer + 1], layers[3 * layer + 2]
        add_rows(total, units, numbers, rows, factors, n)
        if layer == depth - 1:
            break
        row, width = layers[3 * layer + 3], layers[3 * layer + 4]
        rows[0], factors[0], n = row, 1, 1
        floor = np.float32(0 if kind == RELU else -math.inf)
        for unit in range(units):
            row += width
            rows[n], factors[n] = row, total[unit]
            n += total[unit] > floor  # to overwrite an entry is quicker than to test and skip it
        for at in range(1, n if kind > RELU else 0):
            x = factors[at]
            factors[at] = math.tanh(x) if kind == TANH else 0.5 + 0.5 * math.tanh(0.5 * x)
        total = later
        for unit in range(width):
            total[unit] = 0

    if kind == SOFTMAX:  # of a draw, a win for the first plane's player, and a loss
        win = 1 / (1 + math.exp(total[0] - total[1]) + math.exp(total[2] - total[1]))
        loss = 1 / (1 + math.exp(total[0] - total[2]) + math.exp(total[1] - total[2]))
        return win - loss
    return math.tanh(total[0]) if kind == TANH else total[0]


@partial(inline, fastmath={"contract"})  # which lets a multiplication and an addition fuse
def add_rows(total: Any, units: int, numbers: Any, rows: Any, factors: Any, n: int) -> None:
    """Four rows to a pass, so that the total is stored less often."""
    for spare in range(n, n + 3):
        rows[spare] = factors[spare] = 0
    for at in range(0, n, 4):
        a, b, c, d = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
        p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for i in range(units):
            pair = p * numbers[a + i] + q * numbers[b + i]
            total[i] += pair + r * numbers[c + i] + s * numbers[d + i]


def dense(layers: list[tuple[Any, Any, str]], by_starter: bool) -> Dense | None:
    """Pack (weights, biases, activation) for the kernels, if they know every activation.

    The first layer has a row for each bit of each plane's words.
    """
    names = [name for _, _, name in layers]
    if not set(names) <= set(ACTIVATIONS) or "softmax" in names[:-1]:
        return None
    blocks = [np.vstack([biases, weights]) for weights, biases, _ in layers]
    # The kept sums must not gather rounding errors, or a value would depend on what was asked
    # before. So a unit's weights are rounded to a step at which every sum of them is exact.
    step = np.ldexp(1.0, np.frexp(1.01 * abs(blocks[0]).sum(axis=0))[1] - 24)
    blocks[0] = np.round(blocks[0] / step) * step

    starts = np.cumsum([0] + [block.size for block in blocks])
    table = [(at, b.shape[1], ACTIVATIONS.index(n)) for at, b, n in zip(starts, blocks, names)]
    most, blank = max(max(block.shape) for block in blocks) + 3, [0] * (len(blocks[0]) // 64)
    biases, numbers = blocks[0][0], np.concatenate([block.ravel() for block in blocks])
    kept = [np.array(blank, np.int64), np.float32(biases)]  # for a board with nothing on it
    room = [np.zeros(most, kind) for kind in (np.float32, np.int64, np.float32)]
    arrays = _together(kept[0], *kept, *kept, *room, np.float32(numbers), np.ravel(table))
    first, *at = (array.ctypes.data for array in arrays)
    sides = tuple((first, *own, *at[4:], len(blank), len(table)) for own in (at[:2], at[2:4]))
    link(forward)
    return Dense(arrays[0], by_starter, sides)


def _together(*arrays: Any) -> list[Any]:
    """Copies in one block of memory. Each starts a cache line, so no vector load straddles two."""
    block = np.zeros(sum(array.nbytes + 64 for array in arrays), np.uint8)
    copies = []
    for array in arrays:
        block = block[-block.ctypes.data % 64 :]
        copies.append(block[: array.nbytes].view(array.dtype))
        copies[-1][:] = array
        block = block[array.nbytes :]
    return copies
