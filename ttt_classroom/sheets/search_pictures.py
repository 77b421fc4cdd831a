"""Pictures of what a student's alpha-beta explores, for `ttt.check(..., draw=True)`."""

from random import Random
from typing import Any, cast

from ttt.core.minimax import Horizon
from ttt.core.state import Heuristic, Move, X
from ttt.formats.moves import square_name
from ttt.views.pictures import Picture
from ttt.views.trees import Node, trace, tree
from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode, full_tree, start_puzzle
from ttt_classroom.sheets.search_reference import ReferenceSearch

DEPTH = 3


def explored_trees(attempt: Attempt) -> list[Picture]:
    """Pictures of what the answer visits in a small tree, and of what alpha-beta needs to."""
    root = full_tree(Random(attempt.seed), DEPTH, move_count=3)
    state = start_puzzle(root, X)
    try:
        attempt(state, DEPTH, ReferenceSearch().heuristic)
    except WrongAnswer:  # which the check itself reports
        return []

    visited = {root, *state.log.visited}
    needed = _needed_nodes(root, state.log.visited)
    return [
        _picture(state, visited, "Your search visits"),
        _picture(state, needed, "Alpha-beta needs"),
    ]


def _needed_nodes(root: PuzzleNode, visits: list[PuzzleNode]) -> set[PuzzleNode]:
    """The nodes that alpha-beta visits, if it tries moves in the order that the student did."""

    def ordered(state: Any) -> list[Move]:
        reached = {move: state.play(move).node for move in state.moves()}
        return sorted(reached, key=lambda move: [*visits, reached[move]].index(reached[move]))

    horizon = Horizon(X, DEPTH, cast(Heuristic, ReferenceSearch().heuristic))
    return {cast(Puzzle, state).node for _, state in trace(start_puzzle(root, X), horizon, ordered)}


def _picture(state: Puzzle, highlighted: set[PuzzleNode], caption: str) -> Picture:
    def drawn(node: PuzzleNode, move_name: str, ply: int) -> Node:
        look: Any = "plain" if node in highlighted else "faded"
        if ply == DEPTH:
            return Node(f"{node.guess:+.2f}", look=look, edge=move_name)
        children = [
            drawn(child, square_name((ply, n)), ply + 1) for n, child in enumerate(node.children)
        ]
        return Node("", children, "min" if ply % 2 else "max", look, move_name)

    leaves = state.node.nodes_at(DEPTH)
    title = f"{caption} {len(highlighted & leaves)} of the {len(leaves)} leaves"
    return tree(drawn(state.node, "", 0), title)
