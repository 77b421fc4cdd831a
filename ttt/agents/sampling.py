"""The agents that go by random games."""

import math
import random
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from ttt.agents.backend import MoveVisits, PlainBackend, backend
from ttt.agents.base import Scorer, SearchResult, best_moves, require_heuristic, require_turn
from ttt.agents.budgets import Budget
from ttt.arguments import number, time_limit, whole
from ttt.core.mcts import Priors, TreeNode
from ttt.core.state import PASS, Heuristic, Move, O, State, X
from ttt.core.validation import choices
from ttt.games.moves import marks_squares


@dataclass(frozen=True, repr=False)
class Random(Scorer):
    """Random plays any legal move, each as likely as the next."""

    def scores(self, state: State) -> dict[Move, float]:
        return dict.fromkeys(self._moves(state), 0.0)

    def __call__(self, state: State) -> Move:
        return random.choice(self._moves(state))

    def _moves(self, state: State) -> Sequence[Move]:
        """It needs only the moves, so a player's view of a game with secrets will do."""
        if getattr(state, "player", None) in (X, O) and not isinstance(state, type):
            if moves := state.moves():
                return moves
        require_turn(state, searches=False)  # which says what is wrong
        return choices(state)


@dataclass(frozen=True, repr=False)
class MonteCarlo(Scorer):
    """Monte Carlo plays `trials` random games, and takes the square with the top score.

    After a win each of the mover's squares gains `match`, and each of the opponent's loses
    `other`. After a loss it is the opposite. Draws and empty squares score nothing.
    """

    trials: int = 1000
    match: float = 1.0
    other: float = 1.0

    def __post_init__(self) -> None:
        whole("trials", self.trials, 1, 10**12)
        number("match", self.match)
        number("other", self.other)

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state)
        if list(state.moves()) == [PASS]:
            return {PASS: 0.0}
        if not marks_squares(state):
            raise ValueError(
                "MonteCarlo plays games whose (row, col) moves leave marks on a board, such as "
                f"tic-tac-toe and Othello, not {type(state).__name__}; try ttt.MCTS()"
            )
        trials, match, other = int(self.trials), float(self.match), float(self.other)
        return backend(state, random_games=trials).score_squares(state, trials, match, other)


MOST_SIMULATIONS = 20_000_000  # each may add a node to the tree


@dataclass(frozen=True, repr=False)
class MCTS(Scorer):
    """Tree search grows a tree by `simulations` steps, and plays the move that it visited most.

    A new leaf is scored by one random game or, if given, by a `heuristic` within -1 to 1. For a
    limit in time alone, write `MCTS(None, seconds=0.1)`. Given `priors(state)`, which is
    {move: probability}, it chooses by PUCT, with `exploration` as its c.
    """

    simulations: int | None = 1000
    heuristic: Heuristic | None = None
    _: KW_ONLY
    exploration: float = 1.4
    seconds: float | None = None
    priors: Priors | None = None

    def __post_init__(self) -> None:
        if time_limit(self.seconds) == math.inf or self.simulations is not None:
            whole("simulations", self.simulations, 1, MOST_SIMULATIONS)
        number("exploration", self.exploration, 0)
        require_heuristic(self.heuristic)
        if self.priors is not None and not callable(self.priors):
            raise TypeError(f"priors must be a function of a state, not {self.priors!r}")

    def scores(self, state: State) -> dict[Move, float]:
        """Each move's share of the simulations."""
        tried, _ = self.root_moves(state)
        total = sum(each.visits for each in tried.values())
        return {
            move: tried[move].visits / total if move in tried else 0.0 for move in state.moves()
        }

    def search(self, state: State) -> SearchResult:
        """The value is the move's mean result, and the nodes are the simulations."""
        tried, depth = self.root_moves(state)
        visits = {move: each.visits for move, each in tried.items()}
        move = random.choice(best_moves(visits))
        return SearchResult(move, tried[move].mean, sum(visits.values()), depth)

    def tree(self, state: State) -> TreeNode:
        """Give the root of the whole tree, grown in plain Python."""
        require_turn(state)
        return PlainBackend(self.heuristic, self.priors).tree(state, *self._limits())

    def root_moves(self, state: State) -> tuple[dict[Move, MoveVisits], int]:
        """Give what was found for each move that was tried, and the depth of the tree."""
        require_turn(state)
        random_games = 0 if self.seconds else self.simulations or 0
        chosen = backend(state, self.heuristic, random_games, self.priors)
        return chosen.mcts(state, *self._limits())

    def _limits(self) -> tuple[int, float, Budget]:
        simulations = int(self.simulations or MOST_SIMULATIONS)
        return simulations, float(self.exploration), Budget.of(self.seconds)
