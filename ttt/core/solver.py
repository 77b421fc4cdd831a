"""The solver: the exact value of a position, when both sides play perfectly to the end.

It is minimax with no depth limit and no heuristic, and with two savings. Different orders of moves
often reach the same position, so each answer is kept in a *transposition table*, and worked out
once. And a player who has found the best result that there is need look no further.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from ttt.core.minimax import OutOfBudget, never
from ttt.core.state import Move, State, choices

Answer = TypeVar("Answer")


class Solution(NamedTuple):
    value: int  # for the player to move
    move: Move  # a move that achieves it


def exact_value(state: State, player: int, context: "SolverContext") -> int:
    """The value of `state` for `player`. Afterwards, `context.table[state]` has a best move too."""
    if state.over:
        return context.final_score(state, player)

    if state not in context.table:
        if context.out_of_time():
            raise OutOfBudget
        context.table.begin(state)
        best_value, best_move = -math.inf, None
        for move in choices(state):
            value = exact_value(state.play(move), state.player, context)
            if value > best_value:
                best_value, best_move = value, move
            if value == context.best_score:
                break
        context.table[state] = Solution(int(best_value), best_move)

    # The table holds the mover's value. What one player gains, the other loses.
    value = context.table[state].value
    return value if player == state.player else -value


class RepeatedPosition(ValueError):
    """The search has gone round in a circle, and would go round for ever."""


class TranspositionTable(dict[Hashable, Answer], Generic[Answer]):
    """The answers found so far, by position. Think of it as a dict, which also notices a circle."""

    def __init__(self) -> None:
        super().__init__()
        self._begun: set[Hashable] = set()

    def begin(self, key: Hashable) -> None:
        """Call it before working out an answer. To begin one twice, it must depend on itself."""
        if key in self._begun:
            raise RepeatedPosition("this game can repeat a position")
        self._begun.add(key)


def win_draw_or_loss(state: State, player: int) -> int:
    return state.utility(player)


@dataclass
class SolverContext:
    """What all the nodes of one solve share. One that ran out of time cannot be used again.

    Othello's `final_score` is not just ±1, but the *margin*: how many discs it was won by.
    """

    final_score: Callable[[State, int], int] = win_draw_or_loss
    best_score: int = 1  # the most that `final_score` can give
    out_of_time: Callable[[], bool] = never
    table: TranspositionTable[Solution] = field(default_factory=TranspositionTable)
