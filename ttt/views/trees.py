"""Search trees as pictures: what alpha-beta explores and skips, and what tree search visits."""

from collections.abc import Callable, Iterator

from ttt.core.alphabeta import MoveOrder, alphabeta
from ttt.core.mcts import TreeNode
from ttt.core.minimax import Horizon, minimax
from ttt.core.state import Move, State
from ttt.core.validation import choices
from ttt.games.heuristics import zero
from ttt.games.moves import move_names
from ttt.views.branches import Branch, draw_tree
from ttt.views.pictures import Picture

MOST_NODES = 300


def search_steps(state: State, prune: bool = True) -> list[Picture]:
    """A picture for each step of a search to the end, in row order, valued for the root's mover."""
    root = whole_tree(state)
    return [draw_tree(root, "a search tree", node) for node in labelling_search(root, prune)]


def whole_tree(state: State) -> Branch:
    """Every node is faded, until a search comes to it."""
    root = Branch(state, weight=0)
    nodes = [root]
    for node in nodes:  # which grows as we go
        moves = [] if node.state.over else choices(node.state)
        for move, name in zip(moves, move_names(node.state, moves)):
            node.children.append(Branch(node.state.play(move), name, weight=0))
        nodes += node.children
        if len(nodes) > MOST_NODES:
            raise ValueError(f"this tree has over {MOST_NODES} nodes; draw one nearer the end")
    return root


def trace(
    root: State, horizon: Horizon, ordered: Callable[[State], list[Move]] | None
) -> list[tuple[int, State]]:
    """List each node that a search visits, with its ply.

    It is alpha-beta, trying the moves as they are `ordered`, or else minimax.
    """
    visited = []

    class Watching(Horizon):
        def leaf_value(self, state: State, ply: int) -> float:  # a slow win is as good as a quick
            return super().leaf_value(state, 0)

        def is_leaf(self, state: State, ply: int) -> bool:
            visited.append((ply, state))
            return super().is_leaf(state, ply)

    class Fixed(MoveOrder):
        def best_first(self, state: State) -> list[Move]:
            return ordered(state) if ordered else []

    watching, order = Watching(**vars(horizon)), Fixed()
    order.at_root = order.best_first(root)
    alphabeta(root, watching, order, tie_window=0) if ordered else minimax(root, watching)
    return visited


def labelling_search(root: Branch, prune: bool) -> Iterator[Branch]:
    """Label the tree as a search goes through it. Yield each node going in, and coming out."""
    player = root.state.player
    path: list[Branch] = []

    def known(node: Branch) -> tuple[int, ...]:
        """Give the least that it can be worth, what the search found, and the most."""
        if node.state.over:
            return (node.state.utility(player),) * 3
        choose, worst = (max, -1) if node.state.player == player else (min, 1)
        below = [known(child) if child.weight else (-1, worst, 1) for child in node.children]
        return tuple(map(choose, zip(*below)))

    horizon = Horizon(player, MOST_NODES, zero)
    for ply, _ in [
        *trace(root.state, horizon, (lambda state: list(state.moves())) if prune else None),
        (0, None),
    ]:
        while len(path) > ply:
            node = path.pop()
            for child in node.children:
                child.label = child.label or "cut"
            low, value, high = known(node)
            relation = "" if low == high else "<= " if value == high else ">= "
            node.label = relation + (f"{value:+d}" if value else "0")
            yield node
        if ply or not root.weight:
            path.append(next(c for c in path[-1].children if not c.weight) if ply else root)
            path[-1].weight = 1
            if path[-1].children:
                path[-1].label = "max" if path[-1].state.player == player else "min"
                yield path[-1]


def visit_tree(root: TreeNode) -> Picture:
    """A tree search's visits and mean results, each for the player who made that move.

    It shows the root's nine most visited moves and, below the top three, their own top three.
    """

    def branch(node: TreeNode, move: str, level: int, expand: bool) -> Branch:
        label = f"n={node.visits}" + (f"\n{node.total / node.visits:+.2f}" if level else "")
        drawn = Branch(node.state, move, label, weight=0.5 + 6 * node.visits / root.visits)
        if expand and level < 2:
            ranked = sorted(node.children, key=lambda move: -node.children[move].visits)
            shown = [move for move in node.state.moves() if move in ranked[: 3 if level else 9]]
            for each, name in zip(shown, move_names(node.state, shown)):
                child = branch(node.children[each], name, level + 1, expand=each in ranked[:3])
                drawn.children.append(child)
        return drawn

    return draw_tree(branch(root, "", 0, expand=True), "the tree's visits and values")
