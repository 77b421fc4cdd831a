"""The exact solver: alpha-beta on final margins, with a table of bounds and good move ordering."""

from typing import Any, NamedTuple

import numpy as np

from ttt.games.bits import NO_SQUARE, Position, bit, lowest
from ttt.games.grid import GridState
from ttt.kernels.chance import scramble
from ttt.kernels.compiler import inline, kernel, packed, recursive
from ttt.kernels.machine import heartbeat, word, words
from ttt.kernels.ordering import insert, square_in

NODES, STOPPED, MOVE = range(3)
SHALLOW = 6  # with so few squares left, a plain search is quicker than a clever one
LIMIT = 100  # no margin reaches this


class Context(NamedTuple):
    counters: Any
    table: Any  # for each entry: the key's two halves, then bounds and best move packed in one
    stack: Any  # for each ply, its moves, each packed below its rank
    deadline: float


def solve(state: GridState[Any], deadline: float) -> tuple[int, Any, int] | None:
    """The margin, a best move and the nodes searched; None if the deadline passes first."""
    room = state._position.room()
    table = np.zeros((1 << min(max(room, 8), 22), 3), np.int64)  # 100 MB at most
    at = Context(np.zeros(3, np.int64), table, np.empty((2 * room + 1, room), np.int64), deadline)
    widest = state.size**2 if state._margins else 1
    value = _solve(packed(state), at, 0, -widest - 1, widest)
    nodes, stopped, square = at.counters.tolist()
    return None if stopped else (value, state._grid.move[square], nodes)


@inline
def digest(squares: int) -> int:
    """A set of squares in 64 bits: itself if it fits, and a hash if it does not."""
    folded = word(squares, 0)
    for index in range(1, words(squares)):
        folded = scramble(folded) ^ word(squares, index)
    return folded


@inline
def line_up(position: Position, row: Any, favourite: int) -> int:
    """Write the candidates into `row`, the least comfortable for the opponent first."""
    squares = position.candidates()
    length = 0 if squares else insert(row, 0, 0, NO_SQUARE)
    while squares:
        square = lowest(squares)
        squares ^= bit(square, squares)
        rank = -(1 << 40) if square == favourite else position.play(square).comfort()
        length = insert(row, length, rank, square)
    return length


@recursive
def _finish(position: Position, alpha: int, beta: int) -> int:
    squares, best = position.moves(), -LIMIT
    while best < beta:
        square = NO_SQUARE
        if squares:
            square = lowest(squares)
            squares ^= bit(square, squares)
        child = position.play(square)
        value = child.margin() if child.over() else _finish(child, -beta, -max(alpha, best))
        best = max(best, -value)
        if not squares:
            break
    return best


@kernel
def _solve(position: Position, at: Context, ply: int, alpha: int, beta: int) -> int:
    # As in a `recursive` function, no call of this may pass a literal.
    if position.over():
        return position.margin()
    if ply and position.room() <= SHALLOW:
        return _finish(position, alpha, beta)
    counters, table = at.counters, at.table
    counters[NODES] += 1
    if counters[NODES] & 255 == 0 and heartbeat() >= at.deadline:
        counters[STOPPED] = 1
        return 0

    first, second = digest(position.key()[0]), digest(position.key()[1])
    slot = scramble(first + scramble(second)) & (len(table) - 1)
    low, high, favourite = -LIMIT, LIMIT, NO_SQUARE
    if table[slot, 2] and table[slot, 0] == first and table[slot, 1] == second:
        entry = table[slot, 2]
        low, high, favourite = (entry & 255) - LIMIT, (entry >> 8 & 255) - LIMIT, (entry >> 16) - 1
    elif ply:
        high = position.ceiling()
    if high <= alpha or low == high:
        return high
    if low >= beta:
        return low
    alpha, beta = max(alpha, low), min(beta, high)

    row, best = at.stack[ply], -LIMIT
    for index in range(line_up(position, row, favourite)):
        square = square_in(row[index])
        child, floor = position.play(square), max(alpha, best)
        # After the first move, only ask whether each is better. If one is, ask by how much.
        top = floor + 1 if index else beta
        value = -_solve(child, at, ply + 1, -top, -floor)
        if top <= value < beta and not counters[STOPPED]:
            value = -_solve(child, at, ply + 1, -beta, -value)
        if counters[STOPPED]:
            return 0
        if value > best:
            best, favourite = value, square
            if best >= beta:
                break

    low, high = best if best > alpha else low, best if best < beta else high
    table[slot, 0], table[slot, 1] = first, second
    table[slot, 2] = (low + LIMIT) | (high + LIMIT) << 8 | (favourite + 1) << 16
    counters[MOVE] = favourite  # the root writes last
    return best
