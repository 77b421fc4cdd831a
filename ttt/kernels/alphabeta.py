"""Minimax and alpha-beta. It visits the same nodes in the same order as the plain search."""

import math
import threading
from typing import Any, NamedTuple

import numpy as np
from numba import typeof

from ttt.games.bits import NO_SQUARE, Position, bit, lowest
from ttt.games.grid import GridState
from ttt.games.state import Move
from ttt.kernels.chance import sign
from ttt.kernels.compiler import inline, kernel, packed, recursive
from ttt.kernels.judges import Judge
from ttt.kernels.machine import heartbeat
from ttt.kernels.ordering import insert, square_in

SQUARES = 19 * 20  # on the largest board
NODES, GUESSED, STOPPED, DEEPEST, ROOTS = range(5)
HISTORY = 5  # after those counters comes each side's record of cut-offs, move by move
SLOTS = SQUARES + 1  # a move's slot is its square plus one, so that a pass has one too


class Context(NamedTuple):
    counters: Any
    stack: Any  # for each ply, its moves in the order to try them
    values: Any  # the value of each move at the root
    prune: bool
    most_nodes: float
    deadline: float
    slack: float  # how far below the best a root move's value must still be exact
    win: float  # a win at ply p is worth this times (1024 - p)


class _Desk(threading.local):
    """A shallow search takes less time than making its arrays would, so each thread keeps a set."""

    def __init__(self) -> None:
        self.counters = np.empty(HISTORY + 2 * SLOTS, np.int64)
        self.stack, self.values = np.empty((SQUARES, SQUARES), np.int64), np.empty((2, SQUARES))


_desk, _entries = _Desk(), dict[Any, Any]()


def deepen(
    state: GridState[Any], judge: Judge, depths: range, *settings: Any
) -> tuple[dict[Move, float], int, int]:
    """The twin of `search.deepen`. The `settings` are a `Context`'s from `prune` on."""
    position, stack, values = packed(state), _desk.stack, _desk.values
    arguments = position, judge, _desk.counters, stack, values, depths.start, depths.stop, *settings
    # Numba would take longer than the search, too, over choosing the version for these types.
    if (kind := (type(position), type(position[0]), type(judge))) not in _entries:
        _entries[kind] = _deepen.compile(tuple(map(typeof, arguments)))
    exact, nodes, depth = _entries[kind](*arguments)
    move = state._grid.move
    return {move[square_in(stack.item(i))]: values.item(1, i) for i in range(exact)}, nodes, depth


@kernel
def _deepen(
    position: Position,
    judge: Judge,
    counters: Any,
    stack: Any,
    values: Any,
    first: int,
    stop: int,
    prune: bool,
    most_nodes: float,
    deadline: float,
    slack: float,
    win: float,
) -> tuple[int, int, int]:
    """Leaves the moves in `stack[0]` and their values in `values[1]`, best first."""
    for index in range(len(counters)):
        counters[index] = 0
    row, latest, found, reached = stack[0], values[0], values[1], 0
    at = Context(counters, stack, latest, prune, most_nodes, deadline, slack, win)
    for depth in range(first, stop):
        if counters[NODES] >= most_nodes:
            break
        counters[NODES] += 1
        counters[GUESSED] = 0
        _search(position, judge, at, depth, np.int64(0), -math.inf, math.inf)
        if counters[STOPPED]:
            break
        reached, unsure = depth if counters[GUESSED] else counters[DEEPEST], False
        for index in range(counters[ROOTS]):  # an insertion sort: equal moves keep their order
            entry, place = row[index], index
            while place and found[place - 1] < latest[index]:
                row[place], found[place] = row[place - 1], found[place - 1]
                place -= 1
            row[place], found[place] = entry, latest[index]
            unsure |= abs(latest[index]) <= win
        if not (counters[GUESSED] and (unsure if slack == math.inf else abs(found[0]) <= win)):
            break
    exact = counters[ROOTS]
    for index in range(0 if reached else exact):  # so that there is a move on any budget
        found[index] = 0.0
    while found[exact - 1] < found[0] - slack * (1 + abs(found[0])):
        exact -= 1
    return exact, counters[NODES], reached


@inline
def line_up(squares: int, row: Any, counters: Any, history: int) -> int:
    """Write the moves into `row`, those with the best history first, and say how many."""
    length = 0 if squares else insert(row, 0, 0, NO_SQUARE)
    while squares:
        square = lowest(squares)
        squares ^= bit(square, squares)
        length = insert(row, length, -counters[history + square], square)
    return length


@recursive
def _search(
    position: Position, judge: Judge, at: Context, depth: int, ply: int, alpha: float, beta: float
) -> float:
    counters, row, history = at.counters, at.stack[ply], HISTORY + (ply & 1) * SLOTS + 1
    best, length = -math.inf, counters[ROOTS]
    if ply or not length:  # the root's moves are lined up once, and then sorted by their values
        length = line_up(position.moves(), row, counters, history)
        counters[ROOTS] = counters[ROOTS] if ply else length
    for index in range(length):
        nodes = counters[NODES]
        if nodes >= at.most_nodes or (nodes & judge.pulse == 0 and heartbeat() >= at.deadline):
            counters[STOPPED] = 1
            return 0.0
        counters[NODES] = nodes + 1
        square = square_in(row[index])
        child = position.play(square)
        if child.over():
            if ply >= counters[DEEPEST]:
                counters[DEEPEST] = ply + 1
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
            counters[history + square] += depth * depth if depth < 32 else 32 * 32
            break
    return best
