"""Heuristics: `heuristic(state, player)` is a number, higher when better for `player`.

Any function of that shape will do. To read one of these, try `ttt.views.source("aggressive")`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ttt.arguments import number
from ttt.core.state import Heuristic
from ttt.games.heuristics import FeatureHeuristic, mobility, zero
from ttt.games.isolation import aggressive, center, defensive, liberties, own_moves
from ttt.games.othello.bitboard import FEATURES
from ttt.games.othello.game import (
    Othello,
    Table,
    Weights,
    corners,
    discs,
    discs_and_moves,
    features,
    phased,
    weighted_squares,
)
from ttt.games.tictactoe import lines

__all__ = [
    "aggressive", "center", "corners", "defensive", "discs", "discs_and_moves", "features",
    "liberties", "lines", "mobility", "own_moves", "phased", "weighted", "weighted_squares", "zero",
]  # fmt: skip


LARGEST_WEIGHT = 1e100


def weighted(
    *, squares: ArrayLike | None = None, name: str | None = None, **weights: float | Sequence[float]
) -> Heuristic:
    """An Othello heuristic of your own that still runs compiled: `weighted(mobility=1, corners=8)`.

    Each keyword is one of the `features`, and gives its weight: a number, or a list of numbers
    spread evenly from the first move to the last. `squares` is a table of what each is worth.
    """
    if name in __all__:
        raise ValueError(f"{name!r} is the name of a built-in heuristic; choose another")
    by_feature = {feature: _checked_weights(feature, each) for feature, each in weights.items()}
    checked = Weights(by_feature, None if squares is None else _checked_table(squares))
    parts = [f"{key}={np.squeeze(each).round(3).tolist()}" for key, each in by_feature.items()]
    parts += [] if squares is None else ["squares=..."]
    if not parts:
        raise ValueError(f"give `squares`, or a weight for some of {FEATURES}")

    heuristic = FeatureHeuristic(checked.value, name or f"weighted({', '.join(parts)})")
    heuristic.games[Othello] = checked.for_bitboard
    return heuristic


def _checked_weights(feature: str, given: float | Sequence[float]) -> tuple[float, ...]:
    if feature not in FEATURES:
        raise ValueError(f"{feature!r} is not a feature; choose from {FEATURES}")
    weights = np.array(given, object).ravel().tolist() or [given]
    name = f"the weight of {feature}"
    return tuple(number(name, weight, -LARGEST_WEIGHT, LARGEST_WEIGHT) for weight in weights)


def _checked_table(given: ArrayLike) -> Table:
    table = np.array(given, object)
    if table.shape not in ((4, 4), (6, 6), (8, 8)):
        raise ValueError(f"squares must be a table of 8×8, 6×6 or 4×4, not {table.shape}")
    return [
        [number("a square's weight", value, -LARGEST_WEIGHT, LARGEST_WEIGHT) for value in row]
        for row in table
    ]
