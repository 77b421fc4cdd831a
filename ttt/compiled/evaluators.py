"""Heuristics in the form that kernels take."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ttt.games.bitboards import Bitboard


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
