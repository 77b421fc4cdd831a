"""Pictures of what a student's alpha-beta explores, for `ttt.check(..., draw=True)`."""

import math
from random import Random

from ttt.core.state import X
from ttt.formats.moves import square_name
from ttt.views.branches import Branch, draw_tree
from ttt.views.pictures import Picture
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
    needed = set()

    def first_visit(node: PuzzleNode) -> float:
        return visits.index(node) if node in visits else math.inf

    def negamax(node: PuzzleNode, ply: int, alpha: float, beta: float) -> float:
        needed.add(node)
        if ply == DEPTH:
            return node.guess if ply % 2 == 0 else -node.guess
        best = -math.inf
        for child in sorted(node.children, key=first_visit):
            value = -negamax(child, ply + 1, -beta, -alpha)
            best = max(best, value)
            alpha = max(alpha, best)
            if best >= beta:
                break
        return best

    negamax(root, 0, -math.inf, math.inf)
    return needed


def _picture(state: Puzzle, highlighted: set[PuzzleNode], caption: str) -> Picture:
    def as_branch(node: PuzzleNode, move_name: str, ply: int) -> Branch:
        weight = 2.0 if node in highlighted else 0.0
        if ply == DEPTH:
            return Branch(state, move_name, f"{node.guess:+.2f}", weight)
        children = []
        for place, child in enumerate(node.children):
            children.append(as_branch(child, square_name((ply, place)), ply + 1))
        label = "max" if ply % 2 == 0 else "min"
        return Branch(state, move_name, label, weight, children)

    leaves = state.node.nodes_at(DEPTH)
    title = f"{caption} {len(highlighted & leaves)} of the {len(leaves)} leaves"
    return draw_tree(as_branch(state.node, title, 0), title)
