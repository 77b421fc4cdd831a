"""The exact solver: alpha-beta on final margins, with a table of bounds and good move ordering.

It gives `core.solver`'s values by a cleverer search. As in `alphabeta`, each is for the mover.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline, kernel, recursive
from ttt.compiled.bridge.instructions import poll_clock, word, word_count
from ttt.compiled.ordering import MoveList, insert, square_in
from ttt.compiled.rng import scramble
from ttt.compiled.settings import Solved
from ttt.games.bitboards import NO_SQUARE, Bitboard, SquareSet, bit, lowest

NODES, STOPPED, BEST_MOVE = range(3)  # places in `counts`
SHALLOW = 6  # with so few squares left, a plain search is quicker than a clever one
INFINITY = 100  # no margin reaches this


class SolverContext(NamedTuple):
    counts: NDArray[np.int64]
    table: NDArray[np.int64]  # each row: a key's two halves, then its bounds and best move in one
    move_lists: NDArray[np.int64]  # for each ply, its moves in the order to try them
    deadline: float


def solve(root: Bitboard, empty_count: int, widest_margin: int, deadline: float) -> Solved | None:
    """The move is a bit's number. None means that the deadline passed."""
    table = np.zeros((1 << min(max(empty_count, 8), 22), 3), np.int64)  # 100 MB at most
    move_lists = np.empty((2 * empty_count + 1, empty_count), np.int64)
    context = SolverContext(np.zeros(3, np.int64), table, move_lists, deadline)
    value = _solve(root, context, 0, -widest_margin - 1, widest_margin)
    nodes, stopped, best_move = context.counts.tolist()
    return None if stopped else Solved(value, best_move, nodes)


@inline
def _in_one_word(squares: SquareSet) -> int:
    """A set in 64 bits: itself if it fits, and a hash if it does not."""
    folded = word(squares, 0)
    for index in range(1, word_count(squares)):
        folded = scramble(folded) ^ word(squares, index)
    return folded


@inline
def _best_first(position: Bitboard, moves: MoveList, favourite: int) -> int:
    """List the candidates: the favourite, and then those that leave the opponent worst off."""
    squares = position.candidates()
    length = 0 if squares else insert(moves, 0, 0, NO_SQUARE)
    while squares:
        square = lowest(squares)
        squares ^= bit(square, squares)
        rank = -(1 << 40) if square == favourite else position.play(square).ordering_score()
        length = insert(moves, length, rank, square)
    return length


@recursive
def _solve_shallow(position: Bitboard, alpha: int, beta: int) -> int:
    """Plain alpha-beta, with no table and no ordering."""
    squares, best = position.moves(), -INFINITY
    while best < beta:
        square = NO_SQUARE
        if squares:
            square = lowest(squares)
            squares ^= bit(square, squares)
        child = position.play(square)
        reply = child.margin() if child.over() else _solve_shallow(child, -beta, -max(alpha, best))
        best = max(best, -reply)
        if not squares:
            break
    return best


@kernel
def _solve(position: Bitboard, context: SolverContext, ply: int, alpha: int, beta: int) -> int:
    # As in a `recursive` function, no call of this may pass a literal.
    if position.over():
        return position.margin()
    if ply and position.empty_count() <= SHALLOW:
        return _solve_shallow(position, alpha, beta)
    counts, table = context.counts, context.table
    counts[NODES] += 1
    if counts[NODES] & 255 == 0 and poll_clock() >= context.deadline:
        counts[STOPPED] = 1
        return 0

    # What is known already: the value lies from `lower` to `upper`.
    first, second = _in_one_word(position.key()[0]), _in_one_word(position.key()[1])
    row = scramble(first + scramble(second)) & (len(table) - 1)
    lower, upper, favourite = -INFINITY, INFINITY, NO_SQUARE
    if table[row, 2] and table[row, 0] == first and table[row, 1] == second:
        entry = table[row, 2]
        lower = (entry & 255) - INFINITY
        upper = (entry >> 8 & 255) - INFINITY
        favourite = (entry >> 16) - 1
    elif ply:
        upper = position.upper_bound()
    if upper <= alpha or lower == upper:
        return upper
    if lower >= beta:
        return lower
    alpha, beta = max(alpha, lower), min(beta, upper)

    moves, best = context.move_lists[ply], -INFINITY
    for index in range(_best_first(position, moves, favourite)):
        square = square_in(moves[index])
        child, floor = position.play(square), max(alpha, best)
        # After the first move, ask only whether each is better: a "null window". If one is, ask
        # by how much.
        top = floor + 1 if index else beta
        value = -_solve(child, context, ply + 1, -top, -floor)
        if top <= value < beta and not counts[STOPPED]:
            value = -_solve(child, context, ply + 1, -beta, -value)
        if counts[STOPPED]:
            return 0
        if value > best:
            best, favourite = value, square
            if best >= beta:
                break

    if best > alpha:
        lower = best
    if best < beta:
        upper = best
    table[row, 0], table[row, 1] = first, second
    table[row, 2] = (lower + INFINITY) | (upper + INFINITY) << 8 | (favourite + 1) << 16
    counts[BEST_MOVE] = favourite  # the root writes last
    return best
