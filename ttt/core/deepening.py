"""From values to a move: the search at the root, and iterative deepening.

How deep can we search in half a second? There is no telling in advance. So *iterative deepening*
searches to depth 1, then 2, then 3, until the budget runs out, and answers from the last search
that finished. Little is wasted, since each search costs several times as much as the one before.

Several moves often tie for best, and an agent picks among them at random, so that it does not play
the same game every time. To be sure of a tie we need true values, and alpha-beta may give only a
bound. `tie_window` says how far below the best a move's value must still be true. It is a tiny
number above 0, such as 1e-12, to choose a move; and `math.inf`, to show every move's value.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ttt.core.alphabeta import MoveHistory, alphabeta
from ttt.core.minimax import OutOfBudget, SearchContext, is_certain, minimax
from ttt.core.state import Move, choices


class MoveValues(NamedTuple):
    values: dict[Move, float]  # for the root's player, best first
    nodes: int
    depth: int  # how many plies ahead the search saw, or 0 if none finished


def iterative_deepening(
    context: SearchContext, depths: Iterable[int], prune: bool, tie_window: float
) -> MoveValues:
    """Search to each of the `depths` in turn, by minimax or, to *prune* the tree, by alpha-beta."""
    history = MoveHistory() if prune else None
    moves = list(choices(context.root))
    values = {move: 0.0 for move in moves}  # so that there is an answer on any budget
    depth_seen = 0
    for depth in depths:
        context.used_heuristic = False
        try:
            values = search_root(moves, depth, tie_window, context, history)
        except OutOfBudget:
            break
        # If every line ended sooner than that, we saw only as far as the longest of them.
        depth_seen = depth if context.used_heuristic else context.longest_game

        # The best move so far is likely to stay the best, so the next search tries it first.
        moves.sort(key=lambda move: values[move], reverse=True)

        # Stop early if looking further could change none of the values that are wanted.
        wanted = moves if tie_window == math.inf else moves[:1]
        if not context.used_heuristic or all(is_certain(values[move]) for move in wanted):
            break
    return MoveValues({move: values[move] for move in moves}, context.nodes, depth_seen)


def search_root(
    moves: list[Move],
    depth: int,
    tie_window: float,
    context: SearchContext,
    history: MoveHistory | None,
) -> dict[Move, float]:
    """Each move's value to that depth: by alpha-beta or, with no `history`, by minimax.

    There is a trap here. If the best move so far is worth 3 and alpha is 3, a later move that is
    really worth -8 may come back as "at most 3", and look like a tie. So we keep alpha a little
    below the best, by `tie_window`. Any move that then comes back level with the best really is.
    """
    context.visit(context.root, 0)
    values = {}
    best = -math.inf
    for move in moves:
        child = context.root.play(move)
        if history is None:
            values[move] = minimax(child, depth - 1, 1, context)
        else:
            alpha = best - tie_window * (1 + abs(best))  # the window grows with the values' size
            values[move] = alphabeta(child, depth - 1, 1, alpha, math.inf, context, history)
        best = max(best, values[move])
    return values
