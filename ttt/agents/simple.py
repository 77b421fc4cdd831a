"""The two agents that do not look ahead."""

import random
from dataclasses import dataclass

from ttt.agents.base import Scorer
from ttt.agents.checks import require_turn
from ttt.core.state import CHANCE, Move, State
from ttt.games.registry import declaration_of


@dataclass(frozen=True, repr=False)
class Random(Scorer):
    """Any legal move, each as likely as the next."""

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state, searches=False)
        return dict.fromkeys(state.moves(), 0.0)

    def __call__(self, state: State) -> Move:
        if isinstance(state, State) and state.player != CHANCE:
            moves = state.moves()
            if moves:
                return random.choice(moves)
        return super().__call__(state)  # which says what is wrong


@dataclass(frozen=True, repr=False)
class Greedy(Scorer):
    """Othello: the move that leaves the mover with the most discs."""

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state)
        count_pieces = declaration_of(state).count_pieces
        if count_pieces is None:
            raise ValueError(f"Greedy plays Othello, not {type(state).__name__}")
        return {move: count_pieces(state.play(move), state.player) for move in state.moves()}
