"""How positions become a network's inputs. docs/interface.md has the table of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt.core.network import Layer
from ttt.core.state import O, State, X
from ttt.formats.boards import BLOCKED, EMPTY
from ttt.games.base import BitboardGame, expertise_of
from ttt.games.declaration import declaration_of, require_state
from ttt.games.survey import board_of, has_only_marks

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


def bitboard_planes(states: Sequence[BitboardGame]) -> NDArray[np.uint8]:
    """For each state, each of its bitboard's planes as a 0 or 1 for each square."""
    grid = states[0].grid
    length = (grid.area.bit_length() + 7) // 8
    planes = (plane for state in states for plane in state.bitboard.planes())
    as_bytes = b"".join(plane.to_bytes(length, "little") for plane in planes)
    sets = np.frombuffer(as_bytes, np.uint8).reshape(len(states), -1, length)
    return grid.unpack(sets).reshape(len(states), -1)


BITBOARD_PLANES = Encoding(
    "planes", bitboard_planes, the_mover, layer_on_planes=lambda layer: layer
)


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


def planes(states: Sequence[State]) -> Inputs:
    cells = digits(states)
    movers = np.array([[state.player] for state in states])
    opponents = np.where(movers == X, O, X)
    return np.hstack([cells == movers, cells == opponents]).astype(np.uint8)


def signs(states: Sequence[State]) -> Inputs:
    cells = digits(states)
    return (cells == X).astype(np.int8) - (cells == O)


def _with_turn(states: Sequence[State], *inputs: Inputs) -> Inputs:
    return np.hstack([*inputs, np.array([[state.player == X] for state in states], np.uint8)])


def _declared_inputs(states: Sequence[State]) -> Inputs:
    rows = [_declared_array(state).ravel() for state in states]
    if len({len(row) for row in rows}) > 1:
        raise ValueError("a game's declared `inputs` must give as many numbers in every state")
    return np.array(rows)


def _declared_array(state: State) -> NDArray[np.float32]:
    inputs = declaration_of(state).inputs
    assert inputs is not None
    given = inputs(state)
    try:
        array = np.atleast_1d(np.asarray(given, np.float32))
    except (TypeError, ValueError):
        array = np.array([np.nan], np.float32)
    if not array.size or not np.isfinite(array).all():
        raise ValueError(f"a game's declared `inputs` must give a list of numbers, not {given!r}")
    return array


DECLARED = Encoding("declared", _declared_inputs, the_mover)
DIGITS = Encoding("digits", digits, always_x)
SIGNS = Encoding("signs", signs, always_x)
OF_A_BOARD = (
    Encoding(
        "planes-and-turn",
        lambda states: _with_turn(states, planes(states), digits(states) == BLOCKED),
        the_mover,
    ),
    Encoding("digits-and-turn", lambda states: _with_turn(states, digits(states)), always_x),
    DIGITS,
    Encoding("one-hot", lambda states: as_one_hot(digits(states)), always_x, inputs_per_square=3),
    Encoding("planes", planes, the_mover),
)


def encodings_of(state: State) -> dict[str, Encoding]:
    """Give the encodings that suit a game, by name."""
    require_state(state)
    offered = [] if declaration_of(state).inputs is None else [DECLARED]
    if isinstance(state, BitboardGame):
        offered += [*(state.encodings() or [BITBOARD_PLANES]), SIGNS]
    elif board_of(state) is not None:
        offered += [*OF_A_BOARD, SIGNS]
    if not offered:
        raise ValueError(
            f"a network cannot see {type(state).__name__}: give it a `board` of numbers, or "
            "declare its inputs, as in declaration = ttt.Declaration(inputs=lambda state: [...])"
        )
    return {encoding.name: encoding for encoding in offered}


def encode(states: Iterable[State], encoding: str) -> NDArray[np.float32]:
    """Give a network's inputs: a row of numbers for each state. docs/interface.md has the names."""
    if isinstance(states, State) or not (listed := list(states)):
        raise TypeError("encode takes a list of one or more states, as in ttt.encode([state], ...)")
    offered = encodings_of(listed[0])
    if encoding not in offered:
        raise ValueError(f"encoding must be one of {list(offered)}, not {encoding!r}")
    if not encoding.startswith(("digits", "declared")) and not all(map(_is_of_marks, listed)):
        raise ValueError(
            f"{encoding!r} sees only X and O, but this board holds other pieces or counts; "
            'use "digits-and-turn", or declare the game\'s `inputs`'
        )
    if len({getattr(state, "_grid", None) for state in listed}) > 1:
        raise ValueError("the states must all be of one game, on one size of board")
    return offered[encoding].encode(listed).astype(np.float32)


def _is_of_marks(state: Any) -> bool:
    is_flat = np.ndim(state.board) != 2 and np.isin(state.board, (EMPTY, X, O)).all()
    return bool(is_flat) or has_only_marks(state)


def usual_encoding(state: State) -> Encoding:
    """Give the encoding to train with."""
    first, *others = encodings_of(state).values()
    counts_things = first is OF_A_BOARD[0] and not has_only_marks(state)
    return others[0] if counts_things else first


def symmetric_orders(state: State, encoding: Encoding) -> list[NDArray[np.int64]]:
    """Each order of the inputs that shows an equally good position. The first is as they stand."""
    shape = _declared_array(state).shape if encoding is DECLARED else np.shape(board_of(state))  # type: ignore[arg-type]
    squares = np.arange(np.prod(shape)).reshape(shape)
    width = encoding.width(state)
    orders = [np.arange(width)]
    for symmetry in declaration_of(state).symmetries or expertise_of(state).SYMMETRIES:
        name = getattr(symmetry, "__name__", repr(symmetry))
        try:
            moved = np.asarray(symmetry(squares.copy()))
        except (ValueError, IndexError) as error:
            raise ValueError(f"the symmetry {name} fails on an array of {shape}: {error}") from None
        if moved.shape != shape or sorted(moved.flat) != list(squares.flat):
            raise ValueError(
                f"the symmetry {name} must move the numbers of an array of {shape} about, "
                "and change neither them nor its shape"
            )
        orders.append(encoding.reordered(moved.ravel(), width))
    return orders
