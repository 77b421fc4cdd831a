"""What any game is like: its board, its position in words, and what random games of it show."""

import random
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ttt.core.game_loop import random_game
from ttt.core.state import CHANCE, DRAW, O, State, X
from ttt.formats.boards import BLOCKED, EMPTY, MARKS
from ttt.games.base import BitboardGame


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


_is_played_on_marks: WeakKeyDictionary[type, bool] = WeakKeyDictionary()


def drawn_marks(state: State) -> NDArray[np.int64] | None:
    """The board, if it is one of marks. Mancala's may look so, until a pit holds 4 seeds."""
    marks, game = marks_of(state), type(state)
    if marks is None or isinstance(state, BitboardGame):
        return marks
    if game not in _is_played_on_marks:
        try:
            later = Survey(state, most_states=200).states
        except Exception:  # a game that is still being written can be drawn all the same
            return marks
        if state.over:  # so the survey saw nothing
            return marks
        _is_played_on_marks[game] = all(marks_of(each) is not None for each in later)
    return marks if _is_played_on_marks[game] else None


def has_dice(start: State) -> bool:
    if not callable(getattr(start, "chances", None)):
        return False
    return any(state.player == CHANCE and not state.over for state in Survey(start).states)


def pieces_of(state: State) -> str:
    return state.PIECES if isinstance(state, BitboardGame) else "marks"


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
