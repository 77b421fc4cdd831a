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
    pulse: int

    def judge(self, position: Position, for_mover: bool) -> float:
        planes = position.planes()
        swap = self.by_starter and count(planes[0]) != count(planes[1])
        each = words(planes[0])
        for at in range(each * len(planes)):
            self.inputs[at] = word(planes[(at // each) ^ swap], at % each)
        value = forward(*self.sides[1 if for_mover else 0])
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
    blocks[0] = _exact(blocks[0])
    starts = np.cumsum([0] + [block.size for block in blocks])
    table = [(at, b.shape[1], ACTIVATIONS.index(n)) for at, b, n in zip(starts, blocks, names)]
    blank = np.zeros(len(blocks[0]) // 64, np.int64)  # a board with nothing on it
    most = max(max(block.shape) for block in blocks) + 3  # `add_rows` pads a list to a full four
    arrays = _together(
        inputs=blank,
        **{f"seen{side}": blank for side in (0, 1)},
        **{f"total{side}": blocks[0][0].astype(np.float32) for side in (0, 1)},
        later=np.zeros(most, np.float32),
        rows=np.zeros(most, np.int64),
        factors=np.zeros(most, np.float32),
        numbers=np.concatenate([block.ravel() for block in blocks], dtype=np.float32),
        layers=np.array(table, np.int64).ravel(),
    )

    def arguments(side: int) -> tuple[int, ...]:
        order = f"inputs seen{side} total{side} later rows factors numbers layers".split()
        return *(arrays[name].ctypes.data for name in order), len(blank), len(table)

    link(forward)
    pulse = 2 ** int(np.clip(np.log2(2e7 / starts[-1]), 0, 10)) - 1
    return Dense(arrays["inputs"], by_starter, (arguments(0), arguments(1)), pulse)


def _exact(block: Any) -> Any:
    """Round each unit's weights so that every sum of them fits exactly in a float32's 24 bits.

    The kept sums then gather no errors, and a value does not depend on what was asked before.
    """
    _, exponent = np.frexp(1.01 * abs(block).sum(axis=0))  # with 1% to spare, for the rounding
    step = np.ldexp(1.0, exponent - 24)
    return np.round(block / step) * step


def _together(**arrays: Any) -> dict[str, Any]:
    """Copies in one block of memory. Each starts a cache line, so no vector load straddles two."""
    block, copies = np.zeros(sum(array.nbytes + 64 for array in arrays.values()), np.uint8), {}
    for name, array in arrays.items():
        block = block[-block.ctypes.data % 64 :]
        copies[name], block = block[: array.nbytes].view(array.dtype), block[array.nbytes :]
        copies[name][:] = array
    return copies
