"""What makes a heuristic built in, and the two that belong to no one game.

A built-in heuristic is an ordinary function, which you can read and copy. It is also a weighted sum
of features that its game's bitboard can work out. The game's declaration gives those weights, and a
compiled search uses them in the function's place. Tests hold the two to the same number.
"""

from collections.abc import Callable, Sequence
from functools import update_wrapper
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import State, opponent
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.validation import require_state

# Given a board's size, the weights that `Bitboard.evaluate` takes.
WeightsBySize = Callable[[int], Sequence[float]]


class FeatureHeuristic:
    """A heuristic that knows which games it is for, and its weights in each."""

    __name__: str

    def __init__(self, function: Callable[[Any, int], float], name: str) -> None:
        update_wrapper(self, function)  # so that help() and inspect.getsource show the function
        self.__name__ = name
        self._function = function
        self._games: dict[type[State], WeightsBySize] = {}
        self._weights: dict[tuple[type[State], int], NDArray[np.float64]] = {}

    def __call__(self, state: State, player: int) -> float:
        self.require_game(state)
        opponent(player)  # which refuses anything but X or O
        return float(self._function(state, player)) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def add_game(self, game: type[State], weights: WeightsBySize) -> None:
        self._games[game] = weights

    def require_game(self, state: State) -> None:
        if not isinstance(state, tuple(self._games)):
            require_state(state)
            games = " and ".join(game.__name__ for game in self._games)
            raise ValueError(f"the heuristic {self} is for {games}, not {type(state).__name__}")

    def feature_weights(self, state: BitboardState[Bitboard]) -> NDArray[np.float64]:
        key = type(state), state.size
        if key not in self._weights:
            self.require_game(state)
            game = next(game for game in self._games if isinstance(state, game))
            self._weights[key] = np.array(self._games[game](state.size), float)
        return self._weights[key]

    def __repr__(self) -> str:
        return self.__name__


class BuiltInHeuristic(FeatureHeuristic):
    weights: dict[str, tuple[float, ...]]  # only `phased` has these, in the form for `weighted`

    def __reduce__(self) -> str:
        return self.__name__  # as a function is, it is pickled by its name


def built_in(function: Callable[[Any, int], float]) -> BuiltInHeuristic:
    """Mark a heuristic as built in. It is for the games whose declarations give it weights."""
    return BuiltInHeuristic(function, function.__name__)


@built_in
def zero(state: State, player: int) -> float:
    """No opinion at all. A search then sees only wins and losses."""
    return 0


zero.add_game(State, lambda size: [])  # type: ignore[type-abstract]


@built_in
def mobility(state: BitboardState[Bitboard], player: int) -> float:
    """The player's legal moves, minus the opponent's."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) - len(theirs)
