"""Tic-tac-toe for a network. Marks are named by who started, so one network suits X or O first."""

from collections.abc import Sequence

import numpy as np

from ttt.core.network import Layer
from ttt.core.state import opponent
from ttt.games.bitboards import count
from ttt.games.encodings import Encoding, Inputs, as_one_hot, bitboard_planes
from ttt.games.tictactoe.state import TicTacToe


def starter(state: TicTacToe) -> int:
    """The player who made the game's first move."""
    is_mover = count(state.bitboard.own) == count(state.bitboard.theirs)
    return state.player if is_mover else opponent(state.player)


def digits(states: Sequence[TicTacToe]) -> Inputs:
    """For each square: 0 if it is empty, 1 for the starter's mark, and 2 for the other."""
    planes = bitboard_planes(states).reshape(len(states), 2, -1)
    own, theirs = planes[:, 0], planes[:, 1]
    mover_started = np.array([[starter(state) == state.player] for state in states])
    return np.where(mover_started, own + 2 * theirs, theirs + 2 * own)


def digits_layer_on_planes(layer: Layer) -> Layer:
    return layer._replace(weights=np.vstack([layer.weights, 2 * layer.weights]))


def one_hot(states: Sequence[TicTacToe]) -> Inputs:
    return as_one_hot(digits(states))


def one_hot_layer_on_planes(layer: Layer) -> Layer:
    """Start from the sums for an empty board. A mark adds its own weights, less the empty ones."""
    empty, first, second = (layer.weights[digit::3] for digit in range(3))
    weights = np.vstack([first - empty, second - empty])
    return Layer(weights, layer.biases + empty.sum(axis=0), layer.activation)


DIGITS = Encoding(
    "digits", digits, starter, layer_on_planes=digits_layer_on_planes, starter_first=True
)
ONE_HOT = Encoding(
    "one-hot",
    one_hot,
    starter,
    inputs_per_square=3,
    layer_on_planes=one_hot_layer_on_planes,
    starter_first=True,
)
