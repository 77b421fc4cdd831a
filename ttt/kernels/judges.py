"""Heuristics as kernels take them. `Weighted` is one, and `network.Dense` is the other.

`import ttt` imports this file, so it must not import Numba.
"""

from typing import Any, NamedTuple, Protocol

from ttt.games.bits import Position


class Judge(Protocol):
    @property
    def pulse(self) -> int:
        """A power of two, less one: about as many nodes as take a millisecond, or fewer."""

    def judge(self, position: Position, for_mover: bool) -> float: ...


class Weighted(NamedTuple):
    """Weights on a game's own features. None at all is the heuristic `zero`."""

    weights: Any
    pulse: int = 1023

    def judge(self, position: Position, for_mover: bool) -> float:
        return position.evaluate(self.weights, for_mover) if len(self.weights) else 0.0
