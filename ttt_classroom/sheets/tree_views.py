"""The checks' small game trees, as text and as pictures. Both are made from one diagram."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal

from ttt.core.state import DRAW, State
from ttt.formats.boards import MARKS
from ttt.formats.moves import square_name
from ttt.views.pictures import Picture
from ttt.views.trees import Node, tree
from ttt_classroom.checker.describing import as_text, drawing_of
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode

MOST_LINES = 60
MOST_LEAVES, MOST_PLIES = 16, 6  # a larger tree is left as text

Annotate = Callable[[Puzzle, Node], None]  # may add to the diagram of each position


def outcome(state: State) -> str:
    return "draw" if state.winner == DRAW else f"{MARKS[state.winner or 0]} wins"


def puzzle_diagram(
    start: Puzzle, depth: float = math.inf, annotate: Annotate | None = None
) -> Node:
    """Each node is marked with whoever moves there. A transposition is drawn only once."""
    parents = Counter(child for node in _distinct(start.node) for child in node.children)
    numbers: dict[PuzzleNode, int] = {}

    def diagram(state: Puzzle, edge: str) -> Node:
        shape: Literal["max", "min"] = "max" if state.player == start.player else "min"
        drawn = Node(MARKS[state.player], shape=shape, edge=edge)
        is_open = not state.over and state.ply - start.ply < depth
        if state.over:
            drawn = Node(edge=edge, note=outcome(state))
        elif is_open and state.node in numbers:
            drawn.note = f"#{numbers[state.node]} again"
        elif is_open:
            if parents[state.node] > 1:
                numbers[state.node] = len(numbers) + 1
                drawn.note = f"#{numbers[state.node]}"
            drawn.children = [diagram(state.after(m), square_name(m)) for m in state.moves()]
        if annotate:
            annotate(state, drawn)
        return drawn

    return diagram(start, "")


def _distinct(root: PuzzleNode) -> list[PuzzleNode]:
    found = [root]
    for node in found:  # the list grows as we go
        found += [child for child in dict.fromkeys(node.children) if child not in found]
    return found


def diagram_text(root: Node) -> str:
    def lines(node: Node, indent: str) -> Iterator[str]:
        for child in node.children:
            is_last = child is node.children[-1]
            mover = "chance gives" if node.shape == "chance" else f"{node.label} plays"
            edge = " with probability ".join(str(child.edge).splitlines())
            notes = str(child.note).splitlines()
            if child.look == "faded":
                notes.append("not looked at")
            line = f"{indent}{'└─' if is_last else '├─'} {mover} {edge}"
            yield f"{line}: {', '.join(notes)}".removesuffix(": ")
            yield from lines(child, indent + ("   " if is_last else "│  "))

    if not root.children:
        return f"a made-up game that is already over: {root.note}"
    drawn = list(lines(root, ""))
    if len(drawn) > MOST_LINES:
        drawn[MOST_LINES:] = ["..."]
    return "\n".join(["a made-up game, which can go like this:", *drawn])


def diagram_picture(root: Node, title: str = "A made-up game") -> Picture | None:
    def leaf_count(node: Node) -> int:
        return sum(map(leaf_count, node.children)) or 1

    def depth(node: Node) -> int:
        return max((1 + depth(child) for child in node.children), default=0)

    fits = leaf_count(root) <= MOST_LEAVES and depth(root) <= MOST_PLIES
    return tree(root, title) if fits else None


@as_text.register
def _puzzle_text(state: Puzzle) -> str:
    return diagram_text(puzzle_diagram(state))


@drawing_of.register
def _puzzle_picture(state: Puzzle) -> Picture | None:
    return diagram_picture(puzzle_diagram(state))
