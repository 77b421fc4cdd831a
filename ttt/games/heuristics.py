"""What makes a heuristic built in, and the two that belong to no one game.

A built-in heuristic is an ordinary function, which you can read and copy. It is also a weighted sum
of features that its game's bitboard can work out, and a compiled search uses those weights in the
function's place. Tests hold the two to the same number.
"""

from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import Heuristic, State, opponent
from ttt.games.base import BitboardGame, expertise_of
from ttt.games.bitboards import Bitboard
from ttt.games.declaration import declaration_of, require_state

# Given a board's size, the weights that `Bitboard.evaluate` takes.
WeightsBySize = Callable[[int], Sequence[float]]


class FeatureHeuristic:
    """This is a heuristic that knows which games it is for, and its weights in each."""

    __name__: str
    weights: dict[str, tuple[float, ...]]  # only `phased` has these, in the form for `weighted`

    def __init__(self, function: Callable[[Any, int], float], name: str) -> None:
        update_wrapper(self, function)  # so that help() and inspect.getsource show the function
        self.__name__, self._function = name, function
        self.games: dict[type, WeightsBySize] = {}
        self._evaluators: dict[tuple[type, int], WeightedFeatures] = {}

    def __call__(self, state: State, player: int) -> float:
        self.require_game(state)
        opponent(player)  # which refuses anything but X or O
        return float(self._function(state, player)) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def require_game(self, state: State) -> None:
        if not isinstance(state, tuple(self.games)):
            require_state(state)
            games = " and ".join(sorted(game.__name__ for game in self.games))
            raise ValueError(f"the heuristic {self} is for {games}, not {type(state).__name__}")

    def evaluator(self, state: BitboardGame) -> "WeightedFeatures":
        key = type(state), state.size
        if key not in self._evaluators:
            self.require_game(state)
            game = next(game for game in self.games if isinstance(state, game))
            self._evaluators[key] = WeightedFeatures(np.array(self.games[game](state.size), float))
        return self._evaluators[key]

    def __repr__(self) -> str:
        return self.__name__


class BuiltInHeuristic(FeatureHeuristic):
    def __reduce__(self) -> str:
        return self.__name__  # as a function is, it is pickled by its name


def built_in(
    game: type, weights: WeightsBySize
) -> Callable[[Callable[[Any, int], float]], BuiltInHeuristic]:
    """Mark a game's heuristic, with the weights that make its bitboard's `evaluate` the same."""

    def mark(function: Callable[[Any, int], float]) -> BuiltInHeuristic:
        heuristic = BuiltInHeuristic(function, function.__name__)
        heuristic.games[game] = weights
        return heuristic

    return mark


@built_in(State, lambda size: [])
def zero(state: State, player: int) -> float:
    """No opinion at all. A search then sees only wins and losses."""
    return 0


@partial(BuiltInHeuristic, name="mobility")  # Isolation and Othello each add their weights
def mobility(state: BitboardGame, player: int) -> float:
    """The player's legal moves, minus the opponent's."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) - len(theirs)


def default_heuristic(state: State) -> Heuristic:
    """Give the heuristic that a search uses where it is given none."""
    return declaration_of(state).heuristic or next(iter(expertise_of(state).heuristics()), zero)


# A compiled search takes a heuristic in this form.


class Evaluator(Protocol):
    """A NamedTuple with these members. `WeightedFeatures` is one, and `DenseNetwork` the other."""

    @property
    def clock_mask(self) -> int:
        """A search reads the clock when `nodes & clock_mask` is 0: about every millisecond."""

    def value_of(self, position: Bitboard, for_mover: bool) -> float: ...


class WeightedFeatures(NamedTuple):
    """Weights on a game's own features. None at all is the heuristic `zero`."""

    weights: NDArray[np.float64]
    clock_mask: int = 1023

    def value_of(self, position: Bitboard, for_mover: bool) -> float:
        if len(self.weights) == 0:
            return 0.0
        return position.evaluate(self.weights, for_mover)  # type: ignore[arg-type]
