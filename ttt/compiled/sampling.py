"""Random games: kept for `simulate`, tallied for `MonteCarlo`, or steered by tree search.

A generator's whole state is one integer, `rng`. Each function that uses it returns its next state,
for the caller to pass on.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline, kernel
from ttt.compiled.bridge.instructions import nth_square, poll_clock
from ttt.games.bitboards import NO_SQUARE, Bitboard, SquareSet, bit, count, lowest
from ttt.games.heuristics import Evaluator


@inline
def scramble(number: int) -> int:
    """Mix an integer's bits thoroughly (the SplitMix64 finaliser)."""
    mixed = np.uint64(number)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed ^ (mixed >> np.uint64(31)))  # type: ignore[return-value]


@inline
def new_rng(seed: int, game: int) -> int:
    """Each game has a generator of its own, so no result depends on which thread plays it."""
    return scramble(seed + game * 0x1E3779B97F4A7C15)


@inline
def random_below(limit: int, rng: int) -> tuple[int, int]:
    """A number from 0 to limit - 1, by Knuth's 64-bit congruential step."""
    rng = rng * 6364136223846793005 + 1442695040888963407
    high_bits = rng >> 32 & 0xFFFFFFFF  # only these are random enough
    return (high_bits * limit) >> 32, rng


@inline
def random_square(squares: SquareSet, rng: int) -> tuple[int, int]:
    """Any square of the set, or a pass if it is empty."""
    if not squares:
        return NO_SQUARE, rng
    index, rng = random_below(count(squares), rng)
    return nth_square(squares, index), rng


class GameRecords(NamedTuple):
    """An entry for each game."""

    moves: NDArray[np.integer]  # a row of the moves' bit numbers
    lengths: NDArray[np.int32]
    winners: NDArray[np.int8]


@inline
def movers_result(end: Bitboard) -> int:
    """+1, 0 or -1, for the player whose turn it would be."""
    margin = end.margin()
    return (margin > 0) - (margin < 0)


@inline
def playout(position: Bitboard, rng: int) -> tuple[Bitboard, int, int]:
    """The end of a random game; +1 if the same player is to move there, or else -1; and `rng`."""
    side = 1
    while not position.over():
        square, rng = random_square(position.moves(), rng)
        position, side = position.play(square), -side
    return position, side, rng


@kernel
def record_games(start: Bitboard, player: int, seed: int, first: int, records: GameRecords) -> None:
    """Fill the `records` with the games that are numbered `first` and up."""
    moves, lengths, winners = records
    for game in range(len(lengths)):
        position, rng, ply = start, new_rng(seed, first + game), 0
        while not position.over():
            square, rng = random_square(position.moves(), rng)
            moves[game, np.uint64(ply)] = square  # unsigned, to skip the test for being below 0
            position = position.play(square)
            ply += 1
        # X is 1, O is 2 and DRAW is 0. Arithmetic is quicker here than an unpredictable `if`.
        margin = position.margin()
        turns_to_winner = ply + (margin < 0)
        winners[game] = (margin != 0) * (1 + ((player - 1 + turns_to_winner) & 1))
        lengths[game] = ply


@kernel
def tally_squares(start: Bitboard, trials: int, seed: int, tallies: NDArray[np.int64]) -> None:
    """For each square, the mover's wins less losses: when they held it, and when the other did."""
    for trial in range(trials):
        if trial % 1024 == 1023:
            poll_clock()
        end, side, _ = playout(start, new_rng(seed, trial))
        result = side * movers_result(end)
        if result == 0:
            continue
        for holder in range(2):
            held = end.planes()[holder if side > 0 else 1 - holder] & start.moves()
            while held:
                square = lowest(held)
                held ^= bit(square, held)
                tallies[holder, square] += result


# A tree's nodes are the rows of an array, and a node's children are a linked list.


TREE_NODE = np.dtype(
    [
        ("mean", "f8"),  # the mean result for the player who made the move into this node
        ("uncertainty", "f4"),  # 1 / sqrt(visits), kept so that choosing a child takes no division
        ("visits", "i4"),
        ("parent", "i4"),
        ("newest_child", "i4"),  # 0, which is the root's row, for none
        ("older_sibling", "i4"),
        ("square", "i2"),
        ("child_count", "i2"),
    ]
)
Tree = Any  # an array of those. Numba lets a kernel write `node.visits`, which no type can say


@kernel
def grow_tree(
    root: Bitboard,
    evaluator: Evaluator,
    tree: Tree,
    use_playouts: bool,
    exploration: float,
    deadline: float,
    seed: int,
) -> int:
    """Make a simulation for each row of the tree but its root's, and give the depth reached."""
    rng, last_row, deepest = new_rng(seed, 0), 0, 0
    for simulation in range(len(tree) - 1):
        read_clock = simulation and simulation & evaluator.clock_mask >> 2 == 0
        if read_clock and poll_clock() >= deadline:
            break

        position, row, ply = root, 0, 0
        while not position.over():
            node, untried = tree[row], position.moves()
            child = node.newest_child
            ply += 1

            # Expand: add one move that is not in the tree yet.
            if node.child_count < max(count(untried), 1):
                while child:
                    untried ^= bit(tree[child].square, untried)
                    child = tree[child].older_sibling
                square, rng = random_square(untried, rng)
                last_row += 1
                added = tree[last_row]
                added.square, added.parent, added.older_sibling = square, row, node.newest_child
                node.newest_child = last_row
                node.child_count += 1
                position, row = position.play(square), last_row
                break

            # Select: the child with the highest upper confidence bound.
            bonus, best = exploration * math.sqrt(math.log(node.visits)), -math.inf
            while child:
                bound = tree[child].mean + bonus * tree[child].uncertainty
                row = child if bound > best else row
                best = max(best, bound)
                child = tree[child].older_sibling
            position = position.play(np.int64(tree[row].square))  # type: ignore[arg-type]

        # Estimate, for the player to move there.
        if use_playouts or position.over():
            end, side, rng = playout(position, rng)
            value = float(side * movers_result(end))
        else:
            value = evaluator.value_of(position, ply & 1 == 0)  # always for the root's player
            if not abs(value) <= 1:
                raise ValueError("MCTS needs a heuristic that stays within -1 to 1")
            value = -value if ply & 1 else value

        # Back up.
        deepest = max(deepest, ply)
        for _ in range(ply + 1):
            node, value = tree[row], -value
            node.visits += 1
            node.mean += (value - node.mean) / node.visits
            node.uncertainty = 1 / math.sqrt(node.visits)
            row = node.parent
    return deepest
