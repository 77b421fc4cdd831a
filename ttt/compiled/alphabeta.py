"""Minimax, alpha-beta and iterative deepening. It visits the plain search's nodes, in its order.

It is written as *negamax*: each value is for the player to move there, so that one formula serves
both players. A child's value is negated on its way up, and so is the window on its way down.
"""

import math
import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline, kernel, recursive, without_dispatch
from ttt.compiled.bridge.instructions import poll_clock
from ttt.compiled.sampling import movers_result
from ttt.core.minimax import GUESS_LIMIT, PLY_LIMIT
from ttt.games.bitboards import NO_SQUARE, Bitboard, SquareSet, bit, lowest
from ttt.games.heuristics import Evaluator

# A list of moves is kept in order of rank. Each entry is a rank and a move in one number.

MoveList = NDArray[np.int64]
MOST_MOVES = 512  # more than there are bits on the largest board


@inline
def insert(moves: MoveList, length: int, rank: int, square: int) -> int:
    """Add a move, and give the new length. Low ranks come first, and equal ones in row order."""
    entry = rank * MOST_MOVES + square + 1  # plus one, so that a pass fits too
    place = length
    while place and moves[place - 1] > entry:
        moves[place] = moves[place - 1]
        place -= 1
    moves[place] = entry
    return length + 1


@inline
def square_in(entry: int) -> int:
    return (entry & (MOST_MOVES - 1)) - 1


MOST_SQUARES = 19 * 20  # the bits of the largest board

# A kernel can change only arrays, so one holds its counts. After these comes the move history: for
# each side, a slot for a pass and one for each square.
NODES, USED_HEURISTIC, STOPPED, LONGEST_GAME, ROOT_MOVES, HISTORY = range(6)
HISTORY_SLOTS = 1 + MOST_SQUARES


class AlphaBetaContext(NamedTuple):
    counts: NDArray[np.int64]
    move_lists: NDArray[np.int64]  # for each ply, its moves in the order to try them
    root_values: NDArray[np.float64]
    prune: bool
    tie_window: float
    max_nodes: float
    deadline: float


class Scratch(threading.local):
    """A shallow search takes less time than making its arrays would, so each thread keeps a set."""

    def __init__(self) -> None:
        self.counts = np.empty(HISTORY + 2 * HISTORY_SLOTS, np.int64)
        self.move_lists = np.empty((MOST_SQUARES, MOST_SQUARES), np.int64)
        self.values = np.empty((2, MOST_SQUARES))  # of the search in progress, and of the last


scratch = Scratch()


@without_dispatch
@kernel
def deepen(
    root: Bitboard,
    evaluator: Evaluator,
    counts: NDArray[np.int64],
    move_lists: NDArray[np.int64],
    values: NDArray[np.float64],
    first_depth: int,
    stop_depth: int,
    prune: bool,
    tie_window: float,
    max_nodes: float,
    deadline: float,
) -> tuple[int, int, int]:
    """Leaves the moves in `move_lists[0]` and their values in `values[1]`, best first."""
    for index in range(len(counts)):
        counts[index] = 0
    moves, latest, finished = move_lists[0], values[0], values[1]
    context = AlphaBetaContext(counts, move_lists, latest, prune, tie_window, max_nodes, deadline)

    depth_seen = 0
    for depth in range(first_depth, stop_depth):
        if counts[NODES] >= max_nodes:
            break
        counts[NODES] += 1
        counts[USED_HEURISTIC] = 0
        _negamax(root, evaluator, context, depth, np.int64(0), -math.inf, math.inf)
        if counts[STOPPED]:
            break
        depth_seen = depth if counts[USED_HEURISTIC] else counts[LONGEST_GAME]

        any_guess = False
        for index in range(counts[ROOT_MOVES]):  # an insertion sort: equal moves keep their order
            entry, place = moves[index], index
            while place and finished[place - 1] < latest[index]:
                moves[place], finished[place] = moves[place - 1], finished[place - 1]
                place -= 1
            moves[place], finished[place] = entry, latest[index]
            any_guess |= abs(latest[index]) <= GUESS_LIMIT
        best_is_a_guess = abs(finished[0]) <= GUESS_LIMIT
        may_change = any_guess if tie_window == math.inf else best_is_a_guess
        if not (counts[USED_HEURISTIC] and may_change):
            break

    exact = counts[ROOT_MOVES]
    if not depth_seen:  # so that there is an answer on any budget
        for index in range(exact):
            finished[index] = 0.0
    while finished[exact - 1] < finished[0] - tie_window * (1 + abs(finished[0])):
        exact -= 1
    return exact, counts[NODES], depth_seen


@inline
def _best_first(
    squares: SquareSet, moves: MoveList, counts: NDArray[np.int64], history: int
) -> int:
    """List the moves, those with the best history first, and say how many there are."""
    length = 0 if squares else insert(moves, 0, 0, NO_SQUARE)
    while squares:
        square = lowest(squares)
        squares ^= bit(square, squares)
        length = insert(moves, length, -counts[history + square], square)
    return length


@recursive
def _negamax(
    position: Bitboard,
    evaluator: Evaluator,
    context: AlphaBetaContext,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """The value of an unfinished position. Leaves are valued here, to save a call for each."""
    counts, moves = context.counts, context.move_lists[ply]
    history = HISTORY + (ply & 1) * HISTORY_SLOTS + 1  # this side's slot for square 0
    length = counts[ROOT_MOVES]
    if ply or not length:  # the root's moves are listed once, and then sorted by their values
        length = _best_first(position.moves(), moves, counts, history)
        if not ply:
            counts[ROOT_MOVES] = length

    best = -math.inf
    for index in range(length):
        nodes = counts[NODES]
        read_clock = nodes & evaluator.clock_mask == 0
        if nodes >= context.max_nodes or (read_clock and poll_clock() >= context.deadline):
            counts[STOPPED] = 1
            return 0.0
        counts[NODES] = nodes + 1

        square = square_in(moves[index])
        child = position.play(square)
        if child.over():
            if ply >= counts[LONGEST_GAME]:
                counts[LONGEST_GAME] = ply + 1
            value = -movers_result(child) * GUESS_LIMIT * (PLY_LIMIT - 1 - ply)
        elif depth == 1:
            counts[USED_HEURISTIC] = 1
            value = evaluator.value_of(child, ply & 1 == 1)  # always for the root's player
            value = -value if ply & 1 else value
        else:
            floor = max(alpha, best) if ply else best - context.tie_window * (1 + abs(best))
            value = -_negamax(child, evaluator, context, depth - 1, ply + 1, -beta, -floor)
            if counts[STOPPED]:
                return 0.0

        if not ply:
            context.root_values[index] = value
        best = max(best, value)
        if best >= beta and context.prune:
            counts[history + square] += depth * depth if depth < 32 else 32 * 32
            break
    return best
