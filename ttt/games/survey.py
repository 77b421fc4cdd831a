"""What a game is like, found out by playing a few random games of it."""

import random
from collections.abc import Iterator
from itertools import islice

from ttt.core.game_loop import play_game
from ttt.core.state import CHANCE, Move, O, State, X, choices
from ttt.games.bitboard_state import BitboardState
from ttt.games.validation import has_marks

GAMES = 20
MOST_PLIES = 500  # of each game


class Survey:
    """It has its own random numbers, so it is always the same, and disturbs nothing."""

    def __init__(self, start: State) -> None:
        rng = random.Random(0)
        self.states = [start]
        for _ in range(GAMES):
            self.states += islice(random_game(start, rng), MOST_PLIES)
        self.turns = [state for state in self.states if state.player != CHANCE]

    @property
    def mean_turns(self) -> int:
        """How many moves the players make in a game."""
        return max(1, round(len(self.turns) / GAMES))


def is_played_on_marks(start: State) -> bool:
    """Can its board always be drawn? Mancala's may look so, until a pit holds 4 seeds."""
    if isinstance(start, BitboardState):
        return True
    return has_marks(start) and all(map(has_marks, Survey(start).states))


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
