"""Othello heuristics that are given as weights, so that a student's own can run compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ttt.arguments import number
from ttt.core.state import opponent
from ttt.games.heuristics import FeatureHeuristic
from ttt.games.othello import heuristics
from ttt.games.othello.features import FEATURES
from ttt.games.othello.heuristics import Table
from ttt.games.othello.state import Othello

LARGEST_WEIGHT = 1e100


@dataclass(frozen=True)
class Weights:
    """Each feature's weights through the game and, perhaps, what each square is worth."""

    by_feature: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    squares: Table | None = None

    def value(self, state: Othello, player: int) -> float:
        """A heuristic with weights of your own."""
        progress = heuristics.game_progress(state.size, state.empty_count)
        total = 0.0
        for name, lead in heuristics.features(state, player).items():
            if name in self.by_feature:
                total += heuristics.weight_at(progress, self.by_feature[name]) * lead
        if self.squares is not None:
            own = heuristics.value_of_squares(state, player, self.squares)
            theirs = heuristics.value_of_squares(state, opponent(player), self.squares)
            total += own - theirs
        return total

    def for_bitboard(self, size: int) -> list[float]:
        """The same weights, laid out as `OthelloBitboard.evaluate` reads them."""
        progress = [heuristics.game_progress(size, empty_count) for empty_count in range(65)]
        columns = []
        for name in FEATURES:
            weights = self.by_feature.get(name, (0.0,))
            columns.append(np.interp(progress, np.linspace(0, 1, len(weights)), weights))
        laid_out: list[float] = np.column_stack(columns).ravel().tolist()
        if self.squares is not None:
            table = heuristics.cut_to_size(self.squares, size)
            laid_out += np.pad(table, (0, 8 - size)).ravel().tolist()
        return laid_out


def weighted_heuristic(
    squares: ArrayLike | None, name: str | None, weights: Mapping[str, float | Sequence[float]]
) -> FeatureHeuristic:
    by_feature = {feature: _checked_weights(feature, each) for feature, each in weights.items()}
    table = None if squares is None else _checked_table(squares)
    if not by_feature and table is None:
        raise ValueError(f"give `squares`, or a weight for some of {FEATURES}")

    if not name:
        parts = [f"{key}={np.squeeze(each).round(3).tolist()}" for key, each in by_feature.items()]
        parts += [] if table is None else ["squares=..."]
        name = f"weighted({', '.join(parts)})"
    checked = Weights(by_feature, table)
    heuristic = FeatureHeuristic(checked.value, name)
    heuristic.add_game(Othello, checked.for_bitboard)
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
