"""What a game is like, found out by playing a few random games of it."""

import random
from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ttt.core.game_loop import play_game
from ttt.core.state import CHANCE, Move, O, State, X, choices
from ttt.games.bitboard_state import BitboardState
from ttt.games.validation import marks_of

MOST_GAMES = 20


class Survey:
    """It has its own random numbers, so it is always the same, and disturbs nothing."""

    def __init__(self, start: State, most_states: int = 2000) -> None:
        rng = random.Random(0)
        self.states = [start]
        self._games = 0
        while self._games < MOST_GAMES and len(self.states) < most_states:
            self.states += islice(random_game(start, rng), most_states)
            self._games += 1
        self.turns = [state for state in self.states if state.player != CHANCE]

    @property
    def mean_turns(self) -> int:
        """How many moves the players make in a game."""
        return max(1, round(len(self.turns) / self._games))


_is_played_on_marks: WeakKeyDictionary[type, bool] = WeakKeyDictionary()


def drawn_marks(state: State) -> NDArray[np.int64] | None:
    """The board, if it is one of marks. Mancala's may look so, until a pit holds 4 seeds."""
    marks, game = marks_of(state), type(state)
    if marks is None or isinstance(state, BitboardState):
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


def random_game(start: State, rng: random.Random) -> Iterator[State]:
    """The state after each move."""

    def random_move(state: State) -> Move:
        return rng.choice(choices(state))

    for _, after in play_game(start, {X: random_move, O: random_move}, rng):
        yield after
