"""The solver: the exact value of a position, when both sides play perfectly to the end.

It is alpha-beta with no depth limit and no heuristic, and with one more saving. Different orders of
moves often reach the same position, so what is found is kept in a *transposition table*. After a
cut-off we know only a bound on the value, so the table keeps two bounds, which may be equal.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ttt.core.state import Move, State
from ttt.core.validation import choices


class Bounds(NamedTuple):
    """A position's value, for the player to move, lies from `lower` to `upper`."""

    lower: int
    upper: int
    move: Move = None  # it is sure to get `lower`


def solve(
    root: State,
    table: dict[State, Bounds],
    final_score: Callable[[State, int], int] = lambda end, player: end.utility(player),
    best_score: int = 1,
    ordered_moves: Callable[[State], Sequence[Move]] = choices,
) -> tuple[int, Move]:
    """Find the value of an unfinished position for the player to move, and a move that achieves it.

    A finished game is worth its `final_score` to a player, from -`best_score` to `best_score`.
    """
    unknown = Bounds(-best_score, best_score)

    def value(state: State, alpha: int, beta: int) -> int:
        lower, upper, best_move = table.get(state, unknown)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper

        best = -best_score - 1
        for move in ordered_moves(state):
            child, floor = state.play(move), max(alpha, best)
            if child.over:
                found = final_score(child, state.player)
            elif child.player == state.player:
                found = value(child, floor, beta)
            else:  # what one player gains, the other loses
                found = -value(child, -beta, -floor)
            if best_move is None or found > max(floor, lower):
                best_move = move
            best = max(best, found)
            if best >= min(beta, upper):
                break

        lower = max(lower, best) if best > alpha else lower
        upper = min(upper, best) if best < beta else upper
        table[state] = Bounds(lower, upper, best_move)
        return best

    exact = value(root, -best_score, best_score)
    return exact, table[root].move
