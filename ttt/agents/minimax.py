"""The agents that look ahead: `Minimax`, and `AlphaBeta` with its iterative deepening."""

import math
import random
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ttt import clock, heuristics, kernels
from ttt.agents.base import (
    TIE,
    Scorer,
    Search,
    best_moves,
    judge_for,
    require_heuristic,
    require_turn,
)
from ttt.agents.search import WIN, Value, Walk
from ttt.agents.solver import solve_by
from ttt.arguments import time_limit, whole
from ttt.games.grid import compiles
from ttt.games.state import Move, State
from ttt.heuristics import Heuristic

DEEPEST = 1000  # stands for "to the end of the game"

Found = tuple[dict[Move, float], int, int]  # the moves' values, the nodes, and the depth


def deadline_in(seconds: float | None) -> float:
    """When to stop thinking, a little early so that the answer is back in time."""
    limit = time_limit(seconds)
    return clock.now() + limit - min(0.1 * limit, 0.01)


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
        return self.search(state).move

    def _find(self, state: State, slack: float) -> Found:
        return self._at_fixed_depth(self._walk(state, False, math.inf, math.inf), state, slack)

    def _walk(self, state: Any, *settings: Any) -> Any:
        """The compiled search where the game and heuristic allow it, or else the plain one."""
        heuristic = heuristics.default(state) if self.heuristic is None else self.heuristic
        if (judge := judge_for(heuristic, state)) is not None:
            return kernels.load("alphabeta").Searcher(state, judge, *settings, WIN)
        return Walk(state, heuristic, *settings)

    def _at_fixed_depth(self, walk: Any, state: State, slack: float) -> Found:
        moves = list(state.moves())
        values, nodes, _ = walk.run(moves, int(self.depth or DEEPEST), slack)
        return dict(zip(moves, values)), nodes, self.depth or walk.deepest


@dataclass(frozen=True, repr=False)
class Minimax(_Searcher):
    """Looks at every line for `depth` plies, or to the end of the game if `depth` is None."""


@dataclass(frozen=True, repr=False)
class AlphaBeta(_Searcher):
    """Minimax's answers from far fewer nodes.

    Given a budget of `seconds` or `nodes`, it searches to depth 1, then 2 and so on (up to `depth`)
    and answers from the deepest search that it finished. With `endgame` free squares or fewer, a
    built-in game goes first to the exact solver, which gets two thirds of the time.
    """

    seconds: float | None = None
    nodes: int | None = None
    _: KW_ONLY
    endgame: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        time_limit(self.seconds)
        if self.nodes is not None:
            whole("nodes", self.nodes, 1)
        whole("endgame", self.endgame, 0)

    def _find(self, state: State, slack: float) -> Found:
        deadline, most_nodes = deadline_in(self.seconds), float(self.nodes or math.inf)
        walk = self._walk(state, True, most_nodes, deadline)
        if solved := self._solve(state, slack, deadline - (self.seconds or 0) / 3):
            return solved
        if self.seconds is None and self.nodes is None:
            return self._at_fixed_depth(walk, state, slack)

        moves, reached, nodes = list(state.moves()), 0, 0
        found = dict.fromkeys(moves, 0.0)  # so that there is a move however small the budget
        while reached < (self.depth or DEEPEST) and nodes < most_nodes:
            values, nodes, guessed = walk.run(moves, reached + 1, slack)
            if values is None:
                break
            found, reached = dict(zip(moves, values)), reached + 1
            wanted = values if slack == math.inf else [max(values)]
            if not guessed or all(abs(value) > WIN for value in wanted):
                break  # looking further would change nothing
            moves.sort(key=found.__getitem__, reverse=True)
        return found, nodes, reached

    def _solve(self, state: State, slack: float, deadline: float) -> Found | None:
        if not compiles(state) or (room := state._position.room()) > self.endgame:
            return None
        if slack < math.inf:
            best = solve_by(state, deadline)
            return ({best[1]: best[0]}, best[2], room) if best else None
        margins: dict[Move, float] = {}
        for move in state.moves():
            if not (reply := solve_by(state.play(move), deadline)):
                return None
            margins[move] = -reply[0]
        return margins, 0, room
