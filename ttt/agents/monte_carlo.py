"""Monte Carlo scoring: squares earn points from the random games in which they were held."""

import random
from dataclasses import dataclass
from typing import Any

from ttt import kernels
from ttt.agents.base import Scorer, new_seed, require_turn
from ttt.arguments import number, whole
from ttt.games.grid import compiles
from ttt.games.isolation import Isolation
from ttt.games.state import PASS, Move, State, is_square, opponent, options


def playout(state: State) -> Any:
    """The end of a random game from here."""
    while not state.over:
        state = state.play(random.choice(options(state)))
    return state


def score_squares(state: State, trials: int, match: float, other: float) -> dict[Move, float]:
    """Each free square's total over `trials` random games."""
    scores = dict.fromkeys(state.moves(), 0.0)
    points = {state.player: match, opponent(state.player): -other}
    for _ in range(trials):
        end = playout(state)
        result, board = end.utility(state.player), end.board
        for row, col in scores:
            scores[row, col] += result * points.get(board[row][col], 0)
    return scores


@dataclass(frozen=True, repr=False)
class MonteCarlo(Scorer):
    """Plays `trials` random games, and takes the square with the top score.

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
        moves = list(state.moves())
        if moves == [PASS]:
            return {PASS: 0.0}
        marked = compiles(state) or (hasattr(state, "board") and all(map(is_square, moves)))
        if isinstance(state, Isolation) or not marked:
            raise ValueError(
                "MonteCarlo plays games whose (row, col) moves leave marks on a board, such as "
                f"tic-tac-toe and Othello, not {type(state).__name__}; try ttt.MCTS()"
            )
        if not compiles(state):
            return score_squares(state, self.trials, self.match, self.other)
        mine, theirs = kernels.load("playouts").tally(state, int(self.trials), new_seed())
        totals = (mine * float(self.match) - theirs * float(self.other)).tolist()
        return {move: totals[state._grid.square[move]] for move in moves}
