"""A tic-tac-toe specialist: a corner to open with, then alpha-beta to a depth that suits the board.

`python -m benchmarks.special` makes the measurements behind both choices.
"""

import random
from dataclasses import dataclass

from ttt.agents.base import Scorer, Search, require_turn
from ttt.agents.minimax import AlphaBeta
from ttt.games.state import Move
from ttt.games.tictactoe import TicTacToe

DEPTHS = {3: 9, 4: 8, 5: 6, 6: 5, 7: 4, 8: 3, 9: 3, 10: 3, 11: 3}  # by size; larger boards get 2


@dataclass(frozen=True, repr=False)
class Special(Scorer):
    """Opens in a random corner, except where that is known to hurt, and otherwise searches."""

    def scores(self, state: TicTacToe) -> dict[Move, float]:
        """The search's values or, for the corner opening, 1 for a corner and 0 for the rest."""
        if corners := _opening(state):
            return {move: float(move in corners) for move in state.moves()}
        return _searcher(state).scores(state)

    def search(self, state: TicTacToe) -> Search:
        if corners := _opening(state):
            return Search(random.choice(corners), 0.0, nodes=1, depth=0)
        return _searcher(state).search(state)

    def __call__(self, state: TicTacToe) -> Move:  # type: ignore[override]
        return self.search(state).move


def _searcher(state: TicTacToe) -> AlphaBeta:
    return AlphaBeta(DEPTHS.get(state.size, 2))


def _opening(state: TicTacToe) -> list[Move]:
    require_turn(state)
    if not isinstance(state, TicTacToe):
        raise ValueError(f"Special plays tic-tac-toe, not {type(state).__name__}")
    size = state.size
    # In reverse play the corner loses on 3×3. With room for longer lines to slide, it lies on too
    # few of them: on 6×6 with k=4 it turns a forced win into a forced loss.
    hurts = state.reverse or 3 < state.k < size
    if hurts or state._position.room() < size * size:
        return []
    return [(row, col) for row in (0, size - 1) for col in (0, size - 1)]
