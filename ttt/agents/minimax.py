"""The agents that look ahead: `Minimax`, and `AlphaBeta` with its iterative deepening."""

import math
import random
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ttt import heuristics, kernels
from ttt.agents.base import (
    TIE,
    Scorer,
    Search,
    best_moves,
    deadline_in,
    judge_for,
    require_heuristic,
    require_turn,
)
from ttt.agents.search import WIN, Found, Value, Walk, deepen
from ttt.agents.solver import solve_by
from ttt.arguments import time_limit, whole
from ttt.games.grid import GridState, compiles
from ttt.games.state import Move, State
from ttt.heuristics import Heuristic

DEEPEST = 1000  # stands for "to the end of the game"


@dataclass(frozen=True, repr=False)
class _Searcher(Scorer):
    depth: int | None = None
    heuristic: Heuristic | None = None

    def __post_init__(self) -> None:
        if self.depth is not None:
            whole("depth", self.depth, 1, DEEPEST)
        require_heuristic(self.heuristic)

    def scores(self, state: State) -> dict[Move, float]:
        """Every move's true value, which takes longer to find than the best move alone."""
        require_turn(state)
        values, _, _ = self._find(state, slack=math.inf)
        return {move: Value(values[move]) for move in state.moves()}

    def search(self, state: State) -> Search:
        require_turn(state)
        values, nodes, depth = self._find(state, slack=2 * TIE)
        move = random.choice(best_moves(values))
        return Search(move, Value(values[move]), nodes, depth)

    def __call__(self, state: State) -> Move:
        require_turn(state)  # this is `search(state).move`, which a shallow search cannot afford
        return random.choice(best_moves(self._find(state, slack=2 * TIE)[0]))

    def _find(self, state: State, slack: float) -> Found:
        raise NotImplementedError

    def _look(
        self, state: Any, slack: float, prune: bool, most_nodes: float, deadline: float
    ) -> Found:
        """The compiled search where the game and heuristic allow it, or else the plain one."""
        last = int(self.depth or DEEPEST)
        depths = range(last if most_nodes == deadline == math.inf else 1, last + 1)
        heuristic = heuristics.default(state) if self.heuristic is None else self.heuristic
        if (judge := judge_for(heuristic, state)) is None:
            return deepen(Walk(state, heuristic, prune, most_nodes, deadline), depths, slack)
        settings = prune, most_nodes, deadline, slack, WIN
        return kernels.load("alphabeta").deepen(state, judge, depths, *settings)


@dataclass(frozen=True, repr=False)
class Minimax(_Searcher):
    """Looks at every line for `depth` plies, or to the end of the game if `depth` is None."""

    def _find(self, state: State, slack: float) -> Found:
        return self._look(state, slack, False, math.inf, math.inf)


@dataclass(frozen=True, repr=False)
class AlphaBeta(_Searcher):
    """Minimax's answers from far fewer nodes.

    Given a budget of `seconds` or `nodes`, it searches to depth 1, then 2 and so on (up to `depth`)
    and answers from the deepest search that it finished. With `endgame` free squares or fewer, a
    built-in game goes first to the exact solver, which gets two thirds of the time and gives
    one of the best moves, always the same.
    """

    seconds: float | None = None
    nodes: int | None = None
    _: KW_ONLY
    endgame: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        time_limit(self.seconds)
        if self.nodes is not None:
            whole("nodes", self.nodes, 1, 10**18)
        if whole("endgame", self.endgame, 0) and self.nodes is not None:
            raise ValueError("the endgame solver keeps to no budget of nodes; give it `seconds`")

    def _find(self, state: State, slack: float) -> Found:
        deadline = deadline_in(self.seconds)
        if self.endgame and compiles(state) and state._position.room() <= self.endgame:
            if solved := _solve(state, slack, deadline - float(self.seconds or 0) / 3):
                return solved
        return self._look(state, slack, True, float(self.nodes or math.inf), deadline)


def _solve(state: GridState[Any], slack: float, deadline: float) -> Found | None:
    room = state._position.room()
    if slack < math.inf:
        best = solve_by(state, deadline)
        return ({best[1]: best[0]}, best[2], room) if best else None
    margins: dict[Move, float] = {}
    for move in state.moves():
        if not (reply := solve_by(state.play(move), deadline)):
            return None
        margins[move] = -reply[0]
    return margins, 0, room
