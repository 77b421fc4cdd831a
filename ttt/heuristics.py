"""Heuristics: `heuristic(state, player)` is a number, higher when better for `player`.

Any function of that shape will do. The ones here are weights on features that each game computes,
which is what lets the compiled search use them.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from ttt.arguments import number
from ttt.games import isolation, othello
from ttt.games.grid import GridState
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.state import State, opponent, require_state
from ttt.games.tictactoe import TicTacToe
from ttt.kernels import judges

__all__ = [
    "aggressive", "center", "corners", "defensive", "discs", "discs_and_moves", "features",
    "liberties", "lines", "mobility", "own_moves", "phased", "weighted", "weighted_squares", "zero",
]  # fmt: skip

Heuristic = Callable[[Any, int], float]
Weight = float | Sequence[float]


class _Weighted:
    """A heuristic as data: for each game that it knows, the weights for a size of board."""

    weights: dict[str, tuple[float, ...]]  # only `phased` has these, as `weighted` takes them

    def __init__(self, name: str, doc: str, games: dict[type, Callable[[int], Any]]) -> None:
        self.__name__, self.__doc__, self._games = name, doc, games
        self._known: dict[tuple[type, int], list[float]] = {}
        self._judges: dict[tuple[type, int], Any] = {}

    def _weights(self, state: Any) -> list[float]:
        key = type(state), getattr(state, "size", 0)
        if key not in self._known:
            require_state(state)
            recipes = [make for game, make in self._games.items() if isinstance(state, game)]
            if not recipes:
                known = " and ".join(game.__name__ for game in self._games)
                raise ValueError(f"the heuristic {self} is for {known}, not {key[0].__name__}")
            self._known[key] = np.array(recipes[0](key[1]), float).tolist()
        return self._known[key]

    def __call__(self, state: State, player: int) -> float:
        weights, for_mover = self._weights(state), opponent(player) != state.player
        if weights and isinstance(state, GridState):
            return float(state._position.evaluate(weights, for_mover)) + 0.0  # never -0.0
        return 0.0

    def _judge(self, state: GridState[Any]) -> Any:
        if (key := (type(state), state.size)) not in self._judges:
            self._judges[key] = judges.Weighted(np.array(self._weights(state)))
        return self._judges[key]

    def __repr__(self) -> str:
        return self.__name__

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.__name__ if self.__name__ in __all__ else super().__reduce_ex__(protocol)


def _knights(**weights: float) -> dict[type, Callable[[int], Any]]:
    return {Isolation: lambda size: [weights.get(name, 0) for name in isolation.FEATURES]}


class _Discs:
    """Othello weights, laid out as `Discs.evaluate` reads them."""

    def __init__(self, squares: Any = None, **weights: Weight) -> None:
        self.squares, self.weights = squares, weights

    def __call__(self, size: int) -> Any:
        progress = 1 - np.arange(65) / (size * size - 4)  # by the number of empty squares
        columns = []
        for name in othello.FEATURES:
            knots = np.atleast_1d(self.weights.get(name, 0))
            columns.append(np.interp(progress, np.linspace(0, 1, len(knots)), knots))
        rows = np.stack(columns, axis=1).ravel()
        if self.squares is None:
            return rows
        table, half = self.squares, size // 2
        if len(table) < size:
            raise ValueError(f"a table of {len(table)}×{len(table)} squares is too small here")
        keep = [*range(half), *range(-half, 0)]  # a smaller board leaves out the middle
        return np.concatenate([rows, np.pad(table[np.ix_(keep, keep)], (0, 8 - size)).ravel()])


def weighted(*, squares: Any = None, name: str | None = None, **weights: Weight) -> Heuristic:
    """An Othello heuristic of your own that still runs compiled: `weighted(mobility=1, corners=8)`.

    Each keyword is one of the `features`, and gives its weight: a number, or a list of numbers
    spread evenly from the first move to the last. `squares` is a table of what each is worth.
    """
    for feature, weight in weights.items():
        if feature not in othello.FEATURES:
            raise ValueError(f"{feature!r} is not a feature; choose from {othello.FEATURES}")
        knots = np.array(weight, object).ravel().tolist() or [weight]
        weights[feature] = [number(f"the weight of {feature}", n, -1e100, 1e100) for n in knots]
    if squares is not None:
        squares = np.array(squares, object)
        if squares.shape not in ((4, 4), (6, 6), (8, 8)):
            raise ValueError(f"squares must be a table of 8×8, 6×6 or 4×4, not {squares.shape}")
        for worth in squares.flat:
            number("a square's weight", worth, -1e100, 1e100)
        squares = squares.astype(float)
    if not weights and squares is None:
        raise ValueError(f"give `squares`, or a weight for some of {othello.FEATURES}")
    if name in __all__:
        raise ValueError(f"{name!r} is the name of a built-in heuristic; choose another")
    parts = [f"{k}={np.squeeze(v).round(3).tolist()}" for k, v in weights.items()]
    name = name or f"weighted({', '.join(parts + ['squares=...'] * (squares is not None))})"
    return _Weighted(name, "Weights of your own.", {Othello: _Discs(squares, **weights)})


def features(state: Othello, player: int) -> dict[str, int]:
    """What `weighted` weighs. Each is the player's figure minus the opponent's.

    `x_squares` and `c_squares` are discs beside an empty corner: diagonally, and along an edge.
    `edges` leaves out the corners. `frontier` discs touch an empty square. `stable` discs can
    never be turned, because they are anchored to a corner.
    """
    if not isinstance(state, Othello):
        raise ValueError(f"features are for Othello, not {type(state).__name__}")
    own, opp, own_moves, opp_moves = state._position.planes()
    board = state._position.empty, state._grid.area
    mine, theirs = othello.figures(own, own_moves, *board), othello.figures(opp, opp_moves, *board)
    side = -1 if opponent(player) == state.player else 1
    return {name: side * (a - b) for name, a, b in zip(othello.FEATURES, mine, theirs)}


_FITTED = json.loads(files("ttt.models").joinpath("phased.json").read_bytes())
_QUARTER = [
    [1.00, -0.25, 0.10, 0.05],
    [-0.25, -0.25, 0.01, 0.01],
    [0.10, 0.01, 0.05, 0.02],
    [0.05, 0.01, 0.02, 0.01],
]

zero = _Weighted("zero", "0 everywhere: a search then sees only wins.", {State: lambda size: []})
lines = _Weighted(
    "lines",
    "10^(m-1) for each run of k squares that holds m marks of one player and none of the other.",
    {TicTacToe: lambda size: [0, *(10.0**m for m in range(size))]},
)
own_moves = _Weighted("own_moves", "The player's legal moves.", _knights(own=1))
mobility = _Weighted(
    "mobility",
    "The player's legal moves minus the opponent's.",
    _knights(own=1, opp=-1) | {Othello: _Discs(mobility=1)},
)
aggressive = _Weighted("aggressive", "own - opp², in moves.", _knights(own=1, opp_squared=-1))
defensive = _Weighted("defensive", "own² - opp, in moves.", _knights(own_squared=1, opp=-1))
liberties = _Weighted(
    "liberties", "The compass directions open to the player, minus the opponent's.",
    _knights(liberties=1),
)  # fmt: skip
center = _Weighted(
    "center", "The opponent's squared distance from the centre, minus the player's.",
    _knights(center=1),
)  # fmt: skip
discs = _Weighted("discs", "100 × the lead in discs.", {Othello: _Discs(discs=100)})
discs_and_moves = _Weighted(
    "discs_and_moves", "Half the lead in discs and half the lead in legal moves.",
    {Othello: _Discs(discs=0.5, mobility=0.5)},
)  # fmt: skip
corners = _Weighted(
    "corners",
    "Moves and corners count for a player, and discs beside an empty corner against.",
    {Othello: _Discs(mobility=0.25, corners=0.5, x_squares=-0.5, c_squares=-0.15)},
)
weighted_squares = _Weighted(
    "weighted_squares",
    "The standard table of what each square is worth.",
    {Othello: _Discs(np.pad(_QUARTER, (0, 4), "symmetric"))},
)
phased = _Weighted(
    "phased",
    "The log-odds of a win: all the features, with weights fitted to simulated games.",
    {Othello: _Discs(**_FITTED)},
)
phased.weights = {name: tuple(knots) for name, knots in _FITTED.items()}


def default(state: State) -> Heuristic:
    """What a search uses where it is given no heuristic."""
    return _default(type(state))


@cache
def _default(kind: type) -> Heuristic:
    by_game = {TicTacToe: lines, Isolation: mobility, Othello: phased}
    return next((each for game, each in by_game.items() if issubclass(kind, game)), zero)
