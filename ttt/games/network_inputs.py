"""Which encodings a game offers to a network, and how its symmetries move the inputs about."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import State
from ttt.games import encodings
from ttt.games.encodings import Encoding, Inputs
from ttt.games.registry import declaration_of
from ttt.games.survey import drawn_marks
from ttt.games.validation import board_of, require_state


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


DECLARED = Encoding("declared", _declared_inputs, encodings.the_mover)
OF_A_BOARD = (
    encodings.PLANES_AND_TURN,
    encodings.DIGITS_AND_TURN,
    encodings.DIGITS,
    encodings.ONE_HOT,
    encodings.PLANES,
)


def encodings_of(state: State) -> dict[str, Encoding]:
    """The encodings that suit a game, by name."""
    require_state(state)
    declaration = declaration_of(state)
    offered = [] if declaration.inputs is None else [DECLARED]
    if declaration.encodings:
        offered += declaration.encodings
    elif board_of(state) is not None:
        offered += OF_A_BOARD
    if not offered:
        raise ValueError(
            f"a network cannot see {type(state).__name__}: give it a `board` of numbers, or "
            "declare its inputs, as in declaration = ttt.Declaration(inputs=lambda state: [...])"
        )
    return {encoding.name: encoding for encoding in offered}


def usual_encoding(state: State) -> Encoding:
    """The one to train with."""
    first, *_ = encodings_of(state).values()
    if first is encodings.PLANES_AND_TURN and drawn_marks(state) is None:
        return encodings.DIGITS_AND_TURN  # its numbers count things, such as the seeds in a pit
    return first


def symmetric_orders(state: State, encoding: Encoding) -> list[NDArray[np.int64]]:
    """Each order of the inputs that shows an equally good position. The first is as they stand."""
    shape = _declared_array(state).shape if encoding is DECLARED else np.shape(board_of(state))  # type: ignore[arg-type]
    squares = np.arange(np.prod(shape)).reshape(shape)
    width = encoding.width(state)
    orders = [np.arange(width)]
    for symmetry in declaration_of(state).symmetries:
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
