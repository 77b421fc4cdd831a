"""Monte Carlo tree search. Nodes are the rows of an array, and a node's children a linked list."""

import math
from typing import Any, NamedTuple

import numpy as np

from ttt.compiled.bridge.decorators import kernel
from ttt.compiled.bridge.instructions import poll_clock
from ttt.compiled.evaluators import Evaluator
from ttt.compiled.monte_carlo import movers_result, playout
from ttt.compiled.rng import new_rng, random_square
from ttt.compiled.settings import MoveVisits
from ttt.games.bitboards import Bitboard, bit, count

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


class Settings(NamedTuple):
    use_playouts: bool  # or else the evaluator
    exploration: float
    deadline: float
    seed: int


def grow(
    root: Bitboard, evaluator: Evaluator, simulations: int, settings: Settings
) -> tuple[dict[int, MoveVisits], int]:
    """What was found for each move tried at the root, by its bit; and the depth of the tree."""
    tree = np.zeros(simulations + 1, TREE_NODE)
    depth = _grow(root, evaluator, tree, *settings)
    tried = {}
    child = tree[0]["newest_child"]
    while child:
        node = tree[child]
        tried[int(node["square"])] = MoveVisits(int(node["visits"]), float(node["mean"]))
        child = node["older_sibling"]
    return tried, depth


@kernel
def _grow(
    root: Bitboard,
    evaluator: Evaluator,
    tree: Tree,
    use_playouts: bool,
    exploration: float,
    deadline: float,
    seed: int,
) -> int:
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
