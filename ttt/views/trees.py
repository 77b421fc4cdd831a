"""Search trees as pictures: what alpha-beta explores and skips, and what tree search visits."""

import math
from collections.abc import Iterator

from ttt.core.mcts import TreeNode
from ttt.core.state import State, choices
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


def labelling_search(root: Branch, prune: bool) -> Iterator[Branch]:
    """Alpha-beta, labelling the tree as it goes. It yields each node going in, and coming out."""
    player = root.state.player
    values: dict[Branch, int] = {}

    def search(node: Branch, alpha: float, beta: float) -> Iterator[Branch]:
        node.weight = 1
        maximising = node.state.player == player
        if node.state.over:
            values[node] = node.state.utility(player)
        else:
            node.label = "max" if maximising else "min"
            yield node

        low, high = alpha, beta
        for index, child in enumerate(node.children):
            if prune and low >= high:
                for skipped in node.children[index:]:
                    skipped.label = "cut"
                break
            yield from search(child, low, high)
            best_so_far = values.get(node, values[child])
            if maximising:
                values[node] = max(best_so_far, values[child])
                low = max(low, values[node])
            else:
                values[node] = min(best_so_far, values[child])
                high = min(high, values[node])

        value = values[node]
        node.label = f"{value:+d}" if value else "0"
        # After a cut below it, a value outside its window is only a bound. But nothing lies
        # beyond a win or a loss, so "at most -1" is just -1.
        if not all(each.weight for each in _descendants(node)):
            if -1 < value <= alpha:
                node.label = f"<= {node.label}"
            elif beta <= value < 1:
                node.label = f">= {node.label}"
        yield node

    return search(root, -math.inf, math.inf)


def _descendants(node: Branch) -> Iterator[Branch]:
    for child in node.children:
        yield child
        yield from _descendants(child)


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
