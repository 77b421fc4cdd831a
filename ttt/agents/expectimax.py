"""The agent that looks ahead in a game with dice."""

import math
from dataclasses import dataclass

from ttt.agents.base import Scorer
from ttt.agents.checks import checked_as_result, require_heuristic, require_turn
from ttt.agents.solver import searching_to_the_end
from ttt.arguments import whole
from ttt.core.expectimax import expectimax
from ttt.core.solver import TranspositionTable
from ttt.core.state import Heuristic, Move, State
from ttt.games.heuristics import FeatureHeuristic, zero
from ttt.games.registry import default_heuristic


@dataclass(frozen=True, repr=False)
class Expectimax(Scorer):
    """Scores each move by its expected result, from -1 to 1, when both players choose well.

    It looks `depth` moves ahead, not counting rolls, or to the end of the game if `depth` is None.
    The `heuristic` must guess the expected result, so it too stays within -1 to 1.
    """

    depth: int | None = None
    heuristic: Heuristic | None = None

    def __post_init__(self) -> None:
        if self.depth is not None:
            whole("depth", self.depth, 1, 1000)
        require_heuristic(self.heuristic)

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state)
        heuristic = checked_as_result(self._heuristic_for(state), state, "Expectimax")
        depth = math.inf if self.depth is None else int(self.depth)
        table: TranspositionTable[float] = TranspositionTable()
        instead = "ttt.Expectimax(depth=...) or ttt.MCTS()" if self.depth is None else "ttt.MCTS()"
        scores = {}
        with searching_to_the_end(state, instead):
            for move in state.moves():
                value = expectimax(state.play(move), depth - 1, state.player, heuristic, table)
                scores[move] = float(value)
        return scores

    def _heuristic_for(self, state: State) -> Heuristic:
        if self.heuristic is not None:
            return self.heuristic
        default = default_heuristic(state)
        return zero if isinstance(default, FeatureHeuristic) else default  # ours go beyond ±1
