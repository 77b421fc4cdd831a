"""Checks of a network's parts: its inputs, its layers and its loss."""

from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from ttt.core.network import Floats
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.positions import numpy_rng, random_positions

Layer = tuple[Floats, Floats]  # its weights and its biases


@check_of(
    "state",
    mistakes={
        "shape": "it returns a row for each square, and must return one flat list",
        "planes": "it lists all the empty squares, then all the Xs, then all the Os. Each square's "
        "three numbers must stand together",
        "columns": "it goes column by column, and must go row by row",
        "swapped": "the codes for X and O have changed places",
    },
    hint="each square gives three numbers, in the order empty, X, O, on a board of any size",
)
def one_hot(attempt: Attempt) -> None:
    compare(attempt, _boards, encoded)


def _boards(rng: Random) -> list[Arguments]:
    states = random_positions(TicTacToe(), rng, 12)[::-1]  # the emptiest is the easiest to read
    return [(state,) for state in states + random_positions(TicTacToe(4), rng, 4)]


def encoded(state: TicTacToe, bug: str = "") -> Floats:
    board = state.board.T if bug == "columns" else state.board
    codes = np.eye(3)[[0, 2, 1] if bug == "swapped" else [0, 1, 2]]  # row n has its 1 in place n
    row_per_square: Floats = codes[board.ravel()]
    if bug == "shape":
        return row_per_square
    return row_per_square.T.ravel() if bug == "planes" else row_per_square.ravel()


@check_of(
    "chances",
    "labels",
    mistakes={
        "sum": "it adds the losses up, and does not average them",
        "sign": "the minus sign is missing",
        "base 2": "it takes logarithms to base 2, and not natural ones",
        "base 10": "it takes logarithms to base 10, and not natural ones",
        "top": "it uses the chance of the likeliest result, and not of the one that happened",
        "mean first": "it averages the chances before it takes the logarithm, and must do so after",
        "columns": "it takes every label from every row, and each row has just one label",
    },
    hint="each example's loss depends only on the chance that was given to what happened",
)
def cross_entropy(attempt: Attempt) -> None:
    compare(attempt, _predictions, _cross_entropy)


def _predictions(rng: Random) -> list[Arguments]:
    numbers = numpy_rng(rng)
    return [
        (numbers.dirichlet([3, 3, 3], count).round(3), numbers.integers(0, 3, count))
        for count in (1, 2, 3, 9)
    ]


def _cross_entropy(chances: Floats, labels: NDArray[np.int64], bug: str = "") -> float:
    rows = slice(None) if bug == "columns" else np.arange(len(labels))
    given = chances[rows, chances.argmax(axis=1) if bug == "top" else labels]
    losses = -np.log(given.mean() if bug == "mean first" else given)
    losses /= {"base 2": np.log(2), "base 10": np.log(10), "sign": -1}.get(bug, 1)
    return float(losses.sum() if bug == "sum" else losses.mean())


@check_of(
    "layers",
    "x",
    mistakes={
        "biases": "the biases are left out",
        "linear": "the hidden layers have no ReLU",
        "last": "the last layer has a ReLU before its softmax, and must not",
        "softmax": "the softmax is missing",
        "no exp": "it divides the last layer's sums by their total, without first raising "
        "e to each",
    },
    hint="ReLU follows every layer but the last, and softmax follows the last",
)
def forward(attempt: Attempt) -> None:
    compare(attempt, _networks, _forward)


def _networks(rng: Random) -> list[Arguments]:
    numbers = numpy_rng(rng)
    cases = []
    for widths in (2, 3), (2, 2, 3), (3, 4, 3), (9, 6, 5, 3), (9, 6, 5, 3):
        layers = []
        for input_count, output_count in pairwise(widths):
            weights = numbers.normal(0, 0.6, (input_count, output_count)).round(1)
            layers.append((weights, numbers.normal(size=output_count).round(1)))
        cases.append((layers, numbers.integers(1, 3, widths[0]).astype(float)))
    return list(cases)


def _forward(layers: list[Layer], x: Floats, bug: str = "") -> Floats:
    for number, (weights, biases) in enumerate(layers, start=1):
        x = x @ weights if bug == "biases" else x @ weights + biases
        if (number < len(layers) and bug != "linear") or bug == "last":
            x = np.maximum(x, 0)
    if bug == "softmax":
        return x
    powers = x if bug == "no exp" else np.exp(x)
    return powers / powers.sum()
