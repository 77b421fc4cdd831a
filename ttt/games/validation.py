"""Is this a state at all, and what does it have? The questions to ask before trusting a game."""

import copy
import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import CHANCE, DRAW, O, State, X
from ttt.formats.boards import BLOCKED, EMPTY


def require_state(state: object) -> None:
    if isinstance(state, type):
        raise TypeError(f"expected a state, not a class: write {state.__name__}() with brackets")
    if not isinstance(state, State):
        name = type(state).__name__
        hint = f"; write class {name}(ttt.State)" if hasattr(state, "moves") else ""
        raise TypeError(f"expected a state such as ttt.TicTacToe(), not {state!r}{hint}")
    if state.player not in (X, O, CHANCE) or state.winner not in (None, DRAW, X, O):
        raise TypeError(
            f"{type(state).__name__} gives player {state.player!r} and winner {state.winner!r}; "
            "they must be X, O or CHANCE, and None, X, O or DRAW. Is an @property missing?"
        )


_tried: WeakSet[type] = WeakSet()


def require_game(state: State) -> None:
    """As `require_state`. The first time that it meets a dataclass, it also tries one move."""
    require_state(state)
    if type(state) in _tried or not dataclasses.is_dataclass(type(state)) or state.over:
        return
    name = type(state).__name__
    if not callable(state.moves):
        raise TypeError(f"{name}.moves must be a method, so take its @property away")
    try:
        trial = copy.deepcopy(state)
        moves, before = trial.moves(), _fields(trial)
        after = trial.play(next(iter(moves)))
    except Exception:  # that error will say more when it comes up in earnest
        return
    if _fields(trial) != before:
        raise TypeError(
            f"{name}.play changes the state that it is given. It must leave that as it is, and "
            "return a new one: copy any list before changing it"
        )
    if not isinstance(after, State):
        raise TypeError(f"{name}.play must return the next state, but it returned {after!r}")
    _tried.add(type(state))


def _fields(state: object) -> list[str]:
    if not dataclasses.is_dataclass(state):
        return []
    names = [field.name for field in dataclasses.fields(state) if field.compare]
    return [repr(getattr(state, name)) for name in names]


@contextmanager
def explaining_unhashable() -> Iterator[None]:
    """Surrounds code that keeps states or moves in a dict."""
    try:
        yield
    except TypeError as error:
        if "unhashable" in str(error):
            error.add_note(
                "States and moves are used as keys of a dict. So a game needs "
                "@dataclass(frozen=True), and tuples in place of lists and arrays, in its fields "
                "and in its moves."
            )
        raise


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
