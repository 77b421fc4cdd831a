"""What any game is like: its board, its position in words, and what random games of it show."""

import random
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ttt.core.game_loop import random_game
from ttt.core.state import CHANCE, DRAW, O, State, X
from ttt.formats.boards import BLOCKED, EMPTY, MARKS
from ttt.games.base import BitboardGame
from ttt.games.declaration import declaration_of

Fact = TypeVar("Fact")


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


class Survey:
    """This is a few random games. They have their own random numbers, so they never vary."""

    def __init__(self, start: State, most_states: int = 2000, most_games: int = 20) -> None:
        rng = random.Random(0)
        self.states, self._games = [start], 0
        while self._games < most_games and len(self.states) < most_states:
            self.states += [after for _, after in islice(random_game(start, rng), most_states)]
            self._games += 1
        self.turns = [state for state in self.states if state.player != CHANCE]

    @property
    def mean_turns(self) -> int:
        """How many moves do the players make in a game?"""
        return max(1, round(len(self.turns) / self._games))


def per_game(judge: Callable[[list[State]], Fact]) -> Callable[[State], Fact]:
    """Judge each game and shape of board once, from a few random games of it.

    One late position says little, so those also go from the class's own start, if it has one.
    """
    known: WeakKeyDictionary[type, dict[object, Fact]] = WeakKeyDictionary()

    def fact(state: State) -> Fact:
        by_shape, shape = known.setdefault(type(state), {}), getattr(board_of(state), "shape", None)
        if shape in by_shape:
            return by_shape[shape]
        states = []
        for start in type(state), lambda: state:
            # A game that is still being written can be drawn all the same.
            with suppress(Exception):
                states += Survey(start(), most_states=100).states
        states = [each for each in states if getattr(board_of(each), "shape", None) == shape]
        found = judge(states or [state])
        return by_shape.setdefault(shape, found) if states[2:] else found

    return fact


@per_game
def _holds_marks(states: list[State]) -> bool:
    """Counts may look like marks. But they come to exceed 3, or their total never changes."""
    boards = [marks for marks in map(marks_of, states) if marks is not None]
    totals, mixes = {board.sum() for board in boards}, {tuple(sorted(b.flat)) for b in boards}
    return len(boards) == len(states) and not len(totals) == 1 < len(mixes)


def has_only_marks(state: State) -> bool:
    """Is each number on its board empty, X, O or blocked? A king is not, and nor is a count."""
    pieces = declaration_of(state).pieces
    if pieces == "numbers" or set(pieces or ()) - {EMPTY, X, O} or marks_of(state) is None:
        return False
    return isinstance(state, BitboardGame) or _holds_marks(state)


def drawn_marks(state: State) -> NDArray[Any] | None:
    """Give the board if it is drawn as a grid: if it holds marks, or its `pieces` are declared."""
    if declaration_of(state).pieces is not None:
        board = board_of(state)
        return None if board is None or board.ndim > 2 else np.atleast_2d(board + 0)
    return marks_of(state) if has_only_marks(state) else None


def own_svg(state: object) -> str | None:
    """Give the game's own drawing of a position, if it makes one."""
    draw = getattr(state, "_repr_svg_", None)
    return None if draw is None or draw.__module__.startswith("ttt.") else draw()


def is_drawn(state: State) -> bool:
    return drawn_marks(state) is not None or bool(own_svg(state))


def has_dice(start: State) -> bool:
    if not callable(getattr(start, "chances", None)):
        return False
    return any(state.player == CHANCE and not state.over for state in Survey(start).states)


def pieces_of(state: State) -> str:
    """Say how X and O are drawn. Pieces that move are on a chequered board."""
    if isinstance(state, BitboardGame):
        return state.PIECES
    return "chequered" if declaration_of(state).move_path else "marks"


def piece_labels(state: State) -> dict[str, str] | str:
    """Give the declared `pieces`: the text for each number that has one, or else "numbers"."""
    declared = declaration_of(state).pieces or {}
    return declared if isinstance(declared, str) else {f"{n:g}": str(declared[n]) for n in declared}


def disc_counts(state: State) -> dict[int, int]:
    """Count each side's discs, in a game that is played with them."""
    marks = marks_of(state) if pieces_of(state) == "discs" else None
    return {} if marks is None else {side: int((marks == side).sum()) for side in (X, O)}


def side_name(state: State, player: int) -> str:
    return str(getattr(state, "SIDES", MARKS)[player])


def turn_or_result(state: State) -> str:
    winner = state.winner
    if winner is not None:
        return "Draw" if winner == DRAW else f"{side_name(state, winner)} wins"
    if state.player == CHANCE:
        return "The dice are to be rolled"
    return f"{side_name(state, state.player)} to move"


def status(state: State) -> str:
    """Say whose turn it is or who has won, with each side's discs in a game that has them."""
    counts = [f"{side_name(state, side)} {count}" for side, count in disc_counts(state).items()]
    return turn_or_result(state) + (f" ({', '.join(counts)})" if counts else "")
