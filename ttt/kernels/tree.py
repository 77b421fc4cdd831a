"""Monte Carlo tree search (UCT). Nodes are rows of an array, and children a linked list."""

import math
from typing import Any

import numpy as np

from ttt.games.bits import Position, bit, count
from ttt.games.grid import GridState
from ttt.kernels.chance import pick, playout, sign, stream
from ttt.kernels.compiler import kernel, packed
from ttt.kernels.judges import Judge
from ttt.kernels.machine import heartbeat

NODE = np.dtype(
    [
        ("mean", "f8"),  # the average result for the player who made the move into this node
        ("doubt", "f4"),  # 1 / sqrt(visits), kept so that choosing a child takes no division
        ("visits", "i4"),
        ("parent", "i4"),
        ("child", "i4"),  # the newest child, or 0 for none
        ("sibling", "i4"),
        ("square", "i2"),
        ("children", "i2"),
    ]
)


def grow(
    state: GridState[Any], judge: Judge, playouts: bool, simulations: int, *settings: Any
) -> tuple[dict[Any, tuple[int, float]], int]:
    """For each move tried at the root, its visits and mean result; and the depth of the tree."""
    nodes = np.zeros(simulations + 1, NODE)
    depth = _grow(packed(state), judge, playouts, nodes, *settings)
    found, at = {}, nodes[0]["child"]
    while at:
        node = nodes[at]
        found[state._grid.move[node["square"]]] = int(node["visits"]), float(node["mean"])
        at = node["sibling"]
    return found, depth


@kernel
def _grow(
    start: Position,
    judge: Judge,
    playouts: bool,
    nodes: Any,
    exploration: float,
    deadline: float,
    seed: int,
) -> int:
    dice, used, deepest = stream(seed, 0), 0, 0
    for simulation in range(len(nodes) - 1):
        if simulation and simulation & judge.pulse >> 2 == 0 and heartbeat() >= deadline:
            break
        position, at, ply = start, 0, 0
        while not position.over():
            node, untried = nodes[at], position.moves()
            child, ply = node.child, ply + 1
            if node.children < max(count(untried), 1):  # add one move that is not in the tree yet
                while child:
                    untried ^= bit(nodes[child].square, untried)
                    child = nodes[child].sibling
                square, dice = pick(untried, dice)
                used += 1
                nodes[used].square, nodes[used].parent, nodes[used].sibling = square, at, node.child
                node.child, node.children = used, node.children + 1
                position, at = position.play(square), used
                break
            bonus, best = exploration * math.sqrt(math.log(node.visits)), -math.inf
            while child:
                bound = nodes[child].mean + bonus * nodes[child].doubt
                at, best = child if bound > best else at, max(best, bound)
                child = nodes[child].sibling
            position = position.play(np.int64(nodes[at].square))  # type: ignore[arg-type]

        if playouts or position.over():
            end, side, dice = playout(position, dice)
            value = float(side * sign(end.margin()))
        else:
            value = judge.judge(position, ply & 1 == 0)  # always from the root player's side
            if not abs(value) <= 1:
                raise ValueError("MCTS needs a heuristic that stays within -1 to 1")
            value = -value if ply & 1 else value

        deepest = max(deepest, ply)
        for _ in range(ply + 1):
            node, value = nodes[at], -value
            node.visits += 1
            node.mean += (value - node.mean) / node.visits
            node.doubt = 1 / math.sqrt(node.visits)
            at = node.parent
    return deepest
