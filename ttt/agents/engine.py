"""The strongest player: the solver's search, carried into the middle of the game."""

import math
from dataclasses import KW_ONLY, dataclass

from ttt.agents.base import Scorer, SearchResult, deadline_in
from ttt.agents.checks import require_turn, used
from ttt.agents.minimax import TO_THE_END
from ttt.agents.solver import Perfect, engine_twin, solve_by
from ttt.arguments import time_limit, whole
from ttt.compiled.settings import EngineSettings
from ttt.core.deepening import MoveValues
from ttt.core.state import Move, State
from ttt.games.registry import is_built_in


@dataclass(frozen=True, repr=False)
class Engine(Scorer):
    """Plays a built-in game as well as we know how, in `seconds`, and no deeper than `depth`.

    A score is the final margin that it expects: discs in Othello, and from -1 to 1 in the other
    games. It is exact when the search's `depth` is the number of free squares.
    """

    seconds: float | None = 0.5
    _: KW_ONLY
    depth: int | None = None

    def __post_init__(self) -> None:
        time_limit(self.seconds)
        if self.depth is not None:
            whole("depth", self.depth, 1, TO_THE_END)

    def scores(self, state: State) -> dict[Move, float]:
        """Every move's value. In the same time, that cannot see as far as `search` does."""
        values = self._move_values(state, every_move=True).values
        return {move: values[move] for move in state.moves()}

    def search(self, state: State) -> SearchResult:
        values, nodes, depth = self._move_values(state, every_move=False)
        [(move, value)] = values.items()
        return SearchResult(move, value, nodes, depth)

    def __call__(self, state: State) -> Move:
        _require_built_in_turn(state)
        moves = state.moves()
        return moves[0] if len(moves) == 1 else self.search(state).move

    def _move_values(self, state: State, every_move: bool) -> MoveValues:
        _require_built_in_turn(state)
        assert is_built_in(state)
        used.add("Engine")
        settings = EngineSettings(deadline_in(self.seconds), int(self.depth or TO_THE_END))
        if not state.grid.is_tiny or settings.depth < state.empty_count:
            twin = engine_twin(state)
            assert twin is not None
            return twin.engine(settings, every_move)

        # The solver answers at once for 3×3, with nothing to compile.
        if every_move:
            return MoveValues(Perfect().scores(state), 0, state.empty_count)
        solved = solve_by(state, math.inf)
        assert solved is not None
        return MoveValues({solved.move: solved.value}, solved.nodes, state.empty_count)


def _require_built_in_turn(state: State) -> None:
    require_turn(state)
    if not is_built_in(state):
        raise ValueError(
            f"Engine plays only the built-in games, not {type(state).__name__}; "
            "try ttt.AlphaBeta(seconds=0.5) or ttt.MCTS()"
        )
