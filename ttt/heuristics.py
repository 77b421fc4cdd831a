"""Heuristics: `heuristic(state, player)` is a number, higher when better for `player`.

Any function of that shape will do. To read one of these, try `ttt.views.source("aggressive")`.
"""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from ttt.core.state import Heuristic
from ttt.games.heuristics import mobility, zero
from ttt.games.isolation.heuristics import aggressive, center, defensive, liberties, own_moves
from ttt.games.othello.heuristics import (
    corners,
    discs,
    discs_and_moves,
    features,
    phased,
    weighted_squares,
)
from ttt.games.othello.weighted import weighted_heuristic
from ttt.games.tictactoe.heuristics import lines

__all__ = [
    "aggressive", "center", "corners", "defensive", "discs", "discs_and_moves", "features",
    "liberties", "lines", "mobility", "own_moves", "phased", "weighted", "weighted_squares", "zero",
]  # fmt: skip


def weighted(
    *, squares: ArrayLike | None = None, name: str | None = None, **weights: float | Sequence[float]
) -> Heuristic:
    """An Othello heuristic of your own that still runs compiled: `weighted(mobility=1, corners=8)`.

    Each keyword is one of the `features`, and gives its weight: a number, or a list of numbers
    spread evenly from the first move to the last. `squares` is a table of what each is worth.
    """
    if name in __all__:
        raise ValueError(f"{name!r} is the name of a built-in heuristic; choose another")
    return weighted_heuristic(squares, name, weights)
