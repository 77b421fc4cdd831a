"""Is this a state at all, and what does it have? The questions to ask before trusting a game."""

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import CHANCE, DRAW, O, State, X
from ttt.formats.boards import BLOCKED, EMPTY


def require_state(state: object) -> None:
    if isinstance(state, type):
        raise TypeError(f"expected a state, not a class: write {state.__name__}() with brackets")
    if not isinstance(state, State):
        raise TypeError(f"expected a state such as ttt.TicTacToe(), not {state!r}")
    if state.player not in (X, O, CHANCE) or state.winner not in (None, DRAW, X, O):
        raise TypeError(
            f"{type(state).__name__} gives player {state.player!r} and winner {state.winner!r}; "
            "they must be X, O or CHANCE, and None, X, O or DRAW. Is an @property missing?"
        )


def board_of(state: State) -> NDArray[np.number] | None:
    """The state's `board` as an array of numbers, of any shape, or None if it has no such thing."""
    try:
        board = np.asarray(getattr(state, "board", None))
    except ValueError:  # its rows differ in length
        return None
    if board.ndim == 0 or board.size == 0 or board.dtype.kind not in "biuf":
        return None
    return board


def marks_of(state: State) -> NDArray[np.int64] | None:
    """The board if it can be drawn, which takes rows of 0 (empty), X, O and 3 (blocked)."""
    board = board_of(state)
    if board is None or board.ndim != 2:
        return None
    marks = board.astype(np.int64)
    if marks.min() < EMPTY or marks.max() > BLOCKED or (marks != board).any():
        return None
    return marks


def has_marks(state: State) -> bool:
    return marks_of(state) is not None
