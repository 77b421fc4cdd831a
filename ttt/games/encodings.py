"""How positions become a network's inputs. docs/interface.md has the table of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt.core.network import Layer
from ttt.core.state import O, State, X
from ttt.formats.boards import BLOCKED, EMPTY
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.validation import board_of

Inputs = NDArray[np.number]  # a row for each state


@dataclass(frozen=True)
class Encoding:
    """One way to show a game to a network. (Its functions take that game's kind of state.)"""

    name: str
    encode: Callable[[Sequence[Any]], Inputs]
    viewpoint: Callable[[Any], int]  # the player whose result the network's outputs give
    inputs_per_square: int = 1  # that stand side by side. Whole planes follow one another

    # A compiled search has only a bitboard's planes. This rewrites a first layer to read those.
    layer_on_planes: Callable[[Layer], Layer] | None = None
    starter_first: bool = False  # does it want the starter's plane first, and not the mover's?

    def width(self, state: State) -> int:
        """How many inputs there are."""
        return int(self.encode([state]).shape[1])

    def reordered(self, squares: NDArray[np.int64], width: int) -> NDArray[np.int64]:
        """The order to put the inputs in, if the board's squares are put in this one."""
        each = self.inputs_per_square
        plane = (each * squares[:, None] + np.arange(each)).ravel()
        order = np.arange(width)
        for first in range(0, width - len(plane) + 1, len(plane)):
            order[first : first + len(plane)] = first + plane
        return order


def the_mover(state: State) -> int:
    return state.player


def always_x(state: State) -> int:
    return X


def bitboard_planes(states: Sequence[BitboardState[Bitboard]]) -> NDArray[np.uint8]:
    """For each state, each of its bitboard's planes as a 0 or 1 for each square."""
    grid = states[0].grid
    length = (grid.area.bit_length() + 7) // 8
    planes = (plane for state in states for plane in state.bitboard.planes())
    as_bytes = b"".join(plane.to_bytes(length, "little") for plane in planes)
    sets = np.frombuffer(as_bytes, np.uint8).reshape(len(states), -1, length)
    return grid.unpack(sets).reshape(len(states), -1)


def unchanged(layer: Layer) -> Layer:
    return layer


BITBOARD_PLANES = Encoding("planes", bitboard_planes, the_mover, layer_on_planes=unchanged)


# The rest are for any game that has a `board`, of any shape.


def digits(states: Sequence[State]) -> Inputs:
    """The numbers on each board, as they are."""
    rows: list[Inputs] = []
    for state in states:
        board = board_of(state)
        if board is None or (rows and board.size != len(rows[0])):
            raise ValueError(
                "a network needs a `board` of numbers, with the same shape in every state, "
                f"but it is {getattr(state, 'board', None)!r} in {state!r}"
            )
        rows.append(board.ravel())
    return np.array(rows)


def as_one_hot(cells: Inputs) -> Inputs:
    """Three inputs for each square: is it empty, is it 1, and is it 2?"""
    answers = cells[:, :, None] == np.array([EMPTY, X, O])
    return answers.reshape(len(cells), -1).astype(np.uint8)


def one_hot(states: Sequence[State]) -> Inputs:
    return as_one_hot(digits(states))


def planes(states: Sequence[State]) -> Inputs:
    cells = digits(states)
    movers = np.array([[state.player] for state in states])
    opponents = np.where(movers == X, O, X)
    return np.hstack([cells == movers, cells == opponents]).astype(np.uint8)


def _is_xs_turn(states: Sequence[State]) -> Inputs:
    return np.array([[state.player == X] for state in states], np.uint8)


def planes_and_turn(states: Sequence[State]) -> Inputs:
    blocked = digits(states) == BLOCKED
    return np.hstack([planes(states), blocked, _is_xs_turn(states)])


def digits_and_turn(states: Sequence[State]) -> Inputs:
    return np.hstack([digits(states), _is_xs_turn(states)])


DIGITS = Encoding("digits", digits, always_x)
ONE_HOT = Encoding("one-hot", one_hot, always_x, inputs_per_square=3)
PLANES = Encoding("planes", planes, the_mover)
PLANES_AND_TURN = Encoding("planes-and-turn", planes_and_turn, the_mover)
DIGITS_AND_TURN = Encoding("digits-and-turn", digits_and_turn, always_x)
