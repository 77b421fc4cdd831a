"""Heuristics as kernels take them. `Weighted` is one, and `network.Dense` is the other."""

from typing import Any, NamedTuple, Protocol

from ttt.games.bits import Position


class Judge(Protocol):
    def judge(self, position: Position, for_mover: bool) -> float: ...


class Weighted(NamedTuple):
    """Weights on a game's own features. None at all is the heuristic `zero`."""

    weights: Any

    def judge(self, position: Position, for_mover: bool) -> float:
        return position.evaluate(self.weights, for_mover) if len(self.weights) else 0.0
