"""Iterative deepening: looking as far ahead as there is time for.

How deep can we search in half a second? There is no telling in advance. So we search to depth 1,
then 2, then 3, until the time runs out, and answer from the last search that finished. Little is
wasted, since each search costs several times as much as the one before.
"""

from collections.abc import Iterable, Iterator

from ttt.core.alphabeta import MoveOrder, alphabeta
from ttt.core.minimax import Horizon
from ttt.core.state import Move, State


def iterative_deepening(
    root: State, horizon: Horizon, depths: Iterable[int], tie_window: float
) -> Iterator[dict[Move, float]]:
    """Yield the moves' values at each of the `depths` in turn, for as long as the caller asks."""
    order = MoveOrder()
    for depth in depths:
        horizon.depth = depth
        values = alphabeta(root, horizon, order, tie_window)

        # The best move so far is likely to stay the best, so the next search tries it first.
        order.at_root = sorted(values, key=values.__getitem__, reverse=True)
        yield {move: values[move] for move in order.at_root}
