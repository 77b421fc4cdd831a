"""Minimax and alpha-beta. It visits the same nodes in the same order as the plain search."""

import math
from typing import Any, NamedTuple

import numpy as np

from ttt.games.bits import NO_SQUARE, Position, bit, lowest
from ttt.games.grid import GridState
from ttt.kernels.chance import sign
from ttt.kernels.compiler import Judge, heartbeat, inline, kernel, packed
from ttt.kernels.ordering import insert, square_at

NODES, GUESSED, STOPPED, DEEPEST = range(4)
HISTORY = 4  # one row of counters, then for each side each move's record of cut-offs
SLOTS = 384  # a move's slot is its square plus one, so that a pass has one too


class Context(NamedTuple):
    counters: Any
    stack: Any  # for each ply, its moves in the order to try them
    values: Any  # the value of each move at the root
    roots: int
    slack: float  # how far below the best a root move's value must still be exact
    prune: bool
    most_nodes: float
    deadline: float
    win: float  # a win at ply p is worth this times (1024 - p)


class Searcher:
    """The buffers of one search, which last from one depth to the next."""

    def __init__(self, state: GridState[Any], judge: Judge, *settings: Any) -> None:
        self.position, self.grid, self.judge = packed(state), state._grid, judge
        self.settings = settings
        self.counters = np.zeros(HISTORY + 2 * SLOTS, np.int64)
        self.room = state._position.room()

    def run(self, moves: list[Any], depth: int, slack: float) -> tuple[Any, int, bool]:
        """Each move's value (or None if the budget ran out), the nodes so far, and GUESSED."""
        stack = np.empty((min(depth, 2 * self.room) + 1, self.room), np.int64)
        stack[0, : len(moves)] = [self.grid.square.get(move, NO_SQUARE) + 1 for move in moves]
        values = np.empty(len(moves))
        self.counters[NODES] += 1
        self.counters[GUESSED] = 0
        context = Context(self.counters, stack, values, len(moves), slack, *self.settings)
        _search(self.position, self.judge, context, depth, 0, -math.inf, math.inf)
        nodes, guessed, stopped, self.deepest = self.counters[:HISTORY].tolist()
        return None if stopped else values.tolist(), nodes, bool(guessed)


@inline
def line_up(squares: int, row: Any, counters: Any, history: int) -> int:
    """Write the moves into `row`, those with the best history first, and say how many."""
    length = 0 if squares else insert(row, 0, 0, NO_SQUARE)
    while squares:
        square = lowest(squares)
        squares ^= bit(square, squares)
        length = insert(row, length, -counters[history + square], square)
    return length


@kernel
def _search(
    position: Position, judge: Judge, at: Context, depth: int, ply: int, alpha: float, beta: float
) -> float:
    # The recursive call must pass no literal: Numba would compile a second version for it, which
    # the cache does not restore.
    counters, row, history = at.counters, at.stack[ply], HISTORY + (ply & 1) * SLOTS + 1
    best = -math.inf
    for index in range(line_up(position.moves(), row, counters, history) if ply else at.roots):
        nodes = counters[NODES]
        if nodes >= at.most_nodes or (nodes & 2047 == 0 and heartbeat() >= at.deadline):
            counters[STOPPED] = 1
            return 0.0
        counters[NODES] = nodes + 1
        square = square_at(row, index)
        child = position.play(square)
        if child.over():
            counters[DEEPEST] = max(counters[DEEPEST], ply + 1)
            value = -sign(child.margin()) * at.win * (1023 - ply)
        elif depth == 1:
            counters[GUESSED] = 1
            value = judge.judge(child, ply & 1 == 1)  # always from the root player's side
            value = -value if ply & 1 else value
        else:
            floor = max(alpha, best) if ply else best - at.slack * (1 + abs(best))
            value = -_search(child, judge, at, depth - 1, ply + 1, -beta, -floor)
            if counters[STOPPED]:
                return 0.0
        if not ply:
            at.values[index] = value
        best = max(best, value)
        if best >= beta and at.prune:
            counters[history + square] += min(depth, 32) ** 2
            break
    return best
