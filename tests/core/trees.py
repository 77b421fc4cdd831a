"""Games that are written out as trees, and the truth about any small game, found by enumeration."""

from dataclasses import dataclass
from functools import cache

import ttt


@dataclass(frozen=True)
class Tree(ttt.State):
    """Nested tuples. A leaf is a guess for X, or "X", "O" or "=" for a finished game."""

    node: object
    player: int = ttt.X

    @property
    def winner(self):
        return {"X": ttt.X, "O": ttt.O, "=": ttt.DRAW}.get(self.node)

    def moves(self):
        return [] if self.over else list(range(len(self.node)))

    def play(self, move):
        return Tree(self.node[move], 3 - self.player)


def guess(state, player):
    return state.node if player == ttt.X else -state.node


@cache
def expected_result(state, player):
    if state.over:
        return state.utility(player)
    values = {move: expected_result(state.play(move), player) for move in state.moves()}
    if state.player == ttt.CHANCE:
        return sum(chance * values[move] for move, chance in state.chances().items())
    return (max if state.player == player else min)(values.values())


def true_scores(state):
    return {move: expected_result(state.play(move), state.player) for move in state.moves()}
