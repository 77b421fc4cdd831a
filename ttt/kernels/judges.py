"""Heuristics as kernels take them: weights on a game's own features, or a dense network."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from ttt.games.bits import Position, bit, count, lowest
from ttt.kernels.compiler import inline

ACTIVATIONS = ("linear", "relu", "tanh", "sigmoid", "softmax")


class Weighted(NamedTuple):
    weights: Any  # none at all is the heuristic `zero`

    def judge(self, position: Position, for_mover: bool) -> float:
        return position.evaluate(self.weights, for_mover) if len(self.weights) else 0.0


# Sums that may be taken in any order can use vector instructions. Indices are unsigned because
# Numba tests a signed one for being negative, which stops that.
vectorised = functools.partial(inline, fastmath={"reassoc", "contract", "nsz"})


@vectorised
def add_rows(total: Any, numbers: Any, squares: int, start: int, width: int) -> None:
    """Add the first layer's row for each square: its inputs are 0 or 1, so nothing multiplies."""
    while squares:
        a = lowest(squares)
        squares ^= bit(a, squares)
        first = np.uint64(start + a * width)
        if count(squares) < 3:
            for unit in range(np.uint64(width)):
                total[unit] += numbers[first + unit]
            continue
        b = lowest(squares)  # four rows to a pass, so that the total is stored less often
        squares ^= bit(b, squares)
        c = lowest(squares)
        squares ^= bit(c, squares)
        d = lowest(squares)
        squares ^= bit(d, squares)
        second, third = np.uint64(start + b * width), np.uint64(start + c * width)
        fourth = np.uint64(start + d * width)
        for unit in range(np.uint64(width)):
            pair = numbers[first + unit] + numbers[second + unit]
            total[unit] += pair + numbers[third + unit] + numbers[fourth + unit]


@vectorised
def connect(inputs: Any, outputs: Any, numbers: Any, start: int, width: int, units: int) -> None:
    """One dense layer, stored as its biases and then each unit's weights, in fours of units."""
    size = np.uint64(width)
    for unit in range(0, units, 4):
        row = np.uint64(start + (units + 3) // 4 * 4 + unit * width)
        a = b = c = d = np.float32(0)
        for i in range(size):
            a += inputs[i] * numbers[row + i]
            b += inputs[i] * numbers[row + size + i]
            c += inputs[i] * numbers[row + size + size + i]
            d += inputs[i] * numbers[row + size + size + size + i]
        for lane, total in enumerate((a, b, c, d)):
            outputs[unit + lane] = total + numbers[start + unit + lane]


@vectorised
def activate(values: Any, units: int, kind: int) -> None:
    if kind == 1:
        for unit in range(np.uint64(units)):
            values[unit] = values[unit] if values[unit] > 0 else np.float32(0)
    elif kind == 2 or kind == 3:
        for unit in range(units):
            x = values[unit]
            values[unit] = math.tanh(x) if kind == 2 else 0.5 + 0.5 * math.tanh(0.5 * x)


class Dense(NamedTuple):
    numbers: Any  # every layer's biases and weights, end to end
    layers: Any  # for each layer: where its numbers start, its units, and its activation
    scratch: Any  # a row for each layer's outputs
    squares: int  # the first layer has this many rows for each plane
    by_starter: bool  # are the planes the starter's and the other player's, whoever is to move?

    def judge(self, position: Position, for_mover: bool) -> float:
        numbers, layers, scratch = self.numbers, self.layers, self.scratch
        planes, width, last = position.planes(), layers[0, 1], len(layers) - 1
        swap = int(self.by_starter and count(planes[0]) != count(planes[1]))
        for unit in range(np.uint64(width)):
            scratch[0, unit] = numbers[unit]
        for plane in range(len(planes)):
            start = width * (1 + (plane ^ swap) * self.squares)
            add_rows(scratch[0], numbers, planes[plane], start, width)
        for layer in range(last + 1):
            units = layers[layer, 1]
            if layer:
                connect(scratch[layer - 1], scratch[layer], numbers, layers[layer, 0], width, units)
            activate(scratch[layer], units, layers[layer, 2])
            width = units
        value = float(scratch[last, 0])
        if width == 3:  # the softmax of a draw, a win for the starter and a win for the other
            top = max(scratch[last, 0], scratch[last, 1], scratch[last, 2])
            draw, win = math.exp(scratch[last, 0] - top), math.exp(scratch[last, 1] - top)
            loss = math.exp(scratch[last, 2] - top)
            value = (win - loss) / (draw + win + loss)
        return value if for_mover != (swap == 1) else -value


def dense(layers: list[tuple[Any, Any, str]], squares: int, by_starter: bool) -> Dense | None:
    """Pack (weights, biases, activation) for the kernels, if they know every activation.

    The first layer has a row for each bit of each plane.
    """
    names = [name for _, _, name in layers]
    if not set(names) <= set(ACTIVATIONS) or "softmax" in names[:-1]:
        return None
    parts, table, start = [], [], 0
    for index, (weights, biases, name) in enumerate(layers):
        table.append((start, len(biases), ACTIVATIONS.index(name)))
        if index:
            spare = -len(biases) % 4
            biases, weights = np.pad(biases, (0, spare)), np.pad(weights.T, ((0, spare), (0, 0)))
        parts += [biases, weights.ravel()]
        start += biases.size + weights.size
    numbers = _aligned(start)
    numbers[:] = np.concatenate(parts)
    widest = -(-max(units for _, units, _ in table) // 16) * 16
    scratch = _aligned(len(table) * widest).reshape(-1, widest)
    return Dense(numbers, np.array(table, np.int64), scratch, squares, by_starter)


def _aligned(length: int) -> Any:
    """Floats that start on a cache line, so that no vector load straddles two."""
    room = np.zeros(length + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:length]
