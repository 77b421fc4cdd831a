"""Heuristics as kernels take them: weights on a game's own features, or a dense network."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ttt.games.bits import Position, count, lowest
from ttt.kernels.compiler import inline, word

LINEAR, RELU, TANH, SIGMOID, SOFTMAX = range(5)
ACTIVATIONS = ("linear", "relu", "tanh", "sigmoid", "softmax")


class Weighted(NamedTuple):
    weights: Any  # none at all is the heuristic `zero`

    def judge(self, position: Position, for_mover: bool) -> float:
        return position.evaluate(self.weights, for_mover) if len(self.weights) else 0.0


class Dense(NamedTuple):
    """A layer's sums are its biases plus, for each input, that input times a row of weights.

    Two things save most of those rows. ReLU makes most inputs 0. And a search's next position is
    much like its last, so the first layer's sums are kept, and changed only where the board has.
    """

    numbers: Any  # for each layer, a row of biases and then its rows of weights
    layers: Any  # for each layer: where its numbers start, its units, and its activation
    seen: Any  # the planes behind each side's kept sums, in 64-bit words
    sums: Any  # the first layer's, kept for each side, and then a row for the later layers
    rows: Any  # where each of the rows that are to be added starts
    factors: Any  # and what to multiply it by
    by_starter: bool  # are the planes the starter's and the other player's, whoever is to move?

    def judge(self, position: Position, for_mover: bool) -> float:
        numbers, layers, seen, sums, rows, factors, by_starter = self
        planes, side, length, width = position.planes(), for_mover + 0, 0, layers[0, 1]
        swap, words = by_starter and count(planes[0]) != count(planes[1]), seen.shape[2]
        for plane in range(len(planes)):
            for index in range(words):
                now = word(planes[plane ^ swap], index)
                changed, seen[side, plane, index] = now ^ seen[side, plane, index], now
                while changed:
                    square = lowest(changed)
                    changed &= changed - 1
                    rows[length] = (1 + 64 * (plane * words + index) + square) * width
                    factors[length] = 2 * (now >> square & 1) - 1  # +1 if it came, -1 if it went
                    length += 1

        total, layer = sums[side], 0
        while True:
            units, kind = layers[layer, 1], layers[layer, 2]
            add_rows(total, units, numbers, rows, factors, length)
            layer += 1
            if layer == len(layers):
                break
            row, width = layers[layer, 0], layers[layer, 1]
            rows[0], factors[0], length = row, 1, 1
            floor = np.float32(0 if kind == RELU else -math.inf)
            for unit in range(np.uint64(units)):
                row += width
                rows[np.uint64(length)], factors[np.uint64(length)] = row, total[unit]
                length += total[unit] > floor  # to overwrite is quicker than to test and skip
            for at in range(1, length if kind > RELU else 0):
                x = factors[at]
                factors[at] = math.tanh(x) if kind == TANH else 0.5 + 0.5 * math.tanh(0.5 * x)
            total = sums[2]
            for unit in range(np.uint64(width)):
                total[unit] = 0

        if kind == SOFTMAX:  # of a draw, a win for the first plane's player, and a loss
            win = 1 / (1 + math.exp(total[0] - total[1]) + math.exp(total[2] - total[1]))
            loss = 1 / (1 + math.exp(total[0] - total[2]) + math.exp(total[1] - total[2]))
            value = win - loss
        else:
            value = math.tanh(total[0]) if kind == TANH else total[0]
        return value if for_mover != swap else -value


@partial(inline, fastmath={"contract"})  # which lets a multiplication and an addition fuse
def add_rows(total: Any, units: int, numbers: Any, rows: Any, factors: Any, length: int) -> None:
    """Four rows to a pass, so that the total is stored less often.

    The indices are unsigned because Numba tests a signed one for being negative, and that would
    keep the loop from using vector instructions.
    """
    for spare in range(3):
        rows[length + spare] = factors[length + spare] = 0
    for at in range(0, length, 4):
        a, b = np.uint64(rows[at]), np.uint64(rows[at + 1])
        c, d = np.uint64(rows[at + 2]), np.uint64(rows[at + 3])
        p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for i in range(np.uint64(units)):
            pair = p * numbers[a + i] + q * numbers[b + i]
            total[i] += pair + r * numbers[c + i] + s * numbers[d + i]


def dense(layers: list[tuple[Any, Any, str]], planes: int, by_starter: bool) -> Dense | None:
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
    numbers = _aligned(starts[-1])
    numbers[:] = np.concatenate([block.ravel() for block in blocks])
    sums = _aligned(3 * (-(-max(units for _, units, _ in table) // 16) * 16)).reshape(3, -1)
    sums[:2, : table[0][1]] = blocks[0][0]  # for a board with nothing on it
    seen = np.zeros((2, planes, len(blocks[0]) // (64 * planes)), np.int64)
    most = max(map(len, blocks)) + 3
    rows, factors = np.zeros(most, np.int64), np.zeros(most, np.float32)
    return Dense(numbers, np.array(table, np.int64), seen, sums, rows, factors, by_starter)


def _aligned(length: int) -> Any:
    """Floats that start on a cache line, so that no vector load straddles two."""
    room = np.zeros(length + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:length]
