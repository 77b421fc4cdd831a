"""Made-up games for the checks. Each is a small tree, which can be drawn and worked by hand."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from ttt.core.state import DRAW, Move, O, State, X, opponent
from ttt.formats.boards import MARKS
from ttt.formats.moves import square_name

MOST_LINES = 60  # once a drawing is this long, it goes no deeper


@dataclass(eq=False, repr=False)
class PuzzleNode:
    """A node of a game tree. Several parents may share one: that is a transposition."""

    children: dict[Move, "PuzzleNode"] = field(default_factory=dict)
    result: int = 0  # if it has no children: +1, 0 or -1 for the player who moves at the root
    heuristic_value: float = 0.0  # for that same player

    def walk(self, depth: float) -> Iterator["PuzzleNode"]:
        """This node and those up to `depth` plies below, once for each way to reach them."""
        yield self
        if depth > 0:
            for child in self.children.values():
                yield from child.walk(depth - 1)

    def size(self, depth: float = math.inf) -> int:
        return len(list(self.walk(depth)))

    def nodes_at(self, depth: int) -> set["PuzzleNode"]:
        """The nodes that it takes exactly that many plies to reach."""
        return set(self.walk(depth)) - set(self.walk(depth - 1))


def leaves(*results: int) -> list[PuzzleNode]:
    """A finished game for each result."""
    return [PuzzleNode(result=result) for result in results]


def parent_of(children: Sequence[PuzzleNode], heuristic_value: float = 0.0) -> PuzzleNode:
    """A node whose moves, a1, b1, c1 and so on, lead to those children."""
    children_by_move = {(0, index): child for index, child in enumerate(children)}
    return PuzzleNode(children_by_move, heuristic_value=heuristic_value)


def random_tree(
    rng: Random,
    depth: int,
    nodes_per_level: float = math.inf,
    end_chance: float = 0.15,
    move_counts: Sequence[int] = (2, 2, 3),
) -> PuzzleNode:
    """A tree in which a game ends after `depth` plies, or at any earlier one with `end_chance`.

    Once a level has `nodes_per_level` nodes, further parents share them.
    """
    levels: dict[int, list[PuzzleNode]] = {}

    def random_node(ply: int) -> PuzzleNode:
        level = levels.setdefault(ply, [])
        if len(level) >= nodes_per_level:
            return rng.choice(level)

        heuristic_value = rng.randint(-9, 9) / 10
        if ply == depth or (ply > 0 and rng.random() < end_chance):
            node = PuzzleNode(result=rng.randint(-1, 1), heuristic_value=heuristic_value)
        else:
            move_count = rng.choice(move_counts)
            children = [random_node(ply + 1) for _ in range(move_count)]
            node = parent_of(children, heuristic_value)
        level.append(node)
        return node

    return random_node(0)


def full_tree(rng: Random, depth: int, move_count: int) -> PuzzleNode:
    """A tree with `move_count` moves at every node, in which no game ends within `depth` plies."""
    if depth == 0:
        children = [PuzzleNode()]
    else:
        children = [full_tree(rng, depth - 1, move_count) for _ in range(move_count)]
    return parent_of(children, rng.randint(-99, 99) / 100)


@dataclass(eq=False, repr=False)
class CallLog:
    """What one call of a student's function looked at.

    States with different logs are never equal, so no cache carries over to another call.
    """

    root_player: int
    drawn_depth: float = math.inf
    heuristic_scale: float = 1.0
    visited: list[PuzzleNode] = field(default_factory=list)  # reached by `play`
    evaluated: list[PuzzleNode] = field(default_factory=list)  # given to the heuristic


@dataclass(frozen=True, repr=False)
class Puzzle(State):
    """A position in a made-up game."""

    node: PuzzleNode
    player: int
    log: CallLog

    @property
    def winner(self) -> int | None:
        return _winner(self.node, self.log.root_player)

    def moves(self) -> list[Move]:
        return list(self.node.children)

    def play(self, move: Move) -> Self:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not a legal move here; those are {self.moves()}")
        child = self.node.children[move]
        self.log.visited.append(child)
        return type(self)(child, opponent(self.player), self.log)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a true copy would write to a log of its own

    def __repr__(self) -> str:
        return f"Puzzle({id(self.log)}, {id(self.node)}, {self.player})"

    def __str__(self) -> str:
        if self.over:
            return "a made-up game that is already over"
        return "\n".join(_TreeDrawing(self).lines)


def start_puzzle(root: PuzzleNode, rng: Random, drawn_depth: float = math.inf) -> Puzzle:
    """That tree as a game, with either player to move."""
    player = rng.choice([X, O])
    return Puzzle(root, player, CallLog(player, drawn_depth))


def _winner(node: PuzzleNode, root_player: int) -> int | None:
    if node.children:
        return None
    if node.result == 0:
        return DRAW
    return root_player if node.result > 0 else opponent(root_player)


class _TreeDrawing:
    """A puzzle as text, one move to a line. A transposition is numbered, and drawn only once."""

    def __init__(self, state: Puzzle) -> None:
        self.log = state.log
        self.transpositions = _transpositions(state.node)
        self.numbers: dict[PuzzleNode, int] = {}  # of the transpositions drawn so far
        self.lines = [f"a made-up game, with {MARKS[state.player]} to move:"]
        self._draw_moves(state.node, state.player, state.log.drawn_depth, indent="")

    def _draw_moves(self, node: PuzzleNode, player: int, depth: float, indent: str) -> None:
        for place, (move, child) in enumerate(node.children.items(), start=1):
            is_last = place == len(node.children)
            drawn_before = child in self.numbers

            branch = "└─" if is_last else "├─"
            line = f"{indent}{branch} {MARKS[player]} plays {square_name(move)}"
            note = self._note(child, depth)
            self.lines.append(f"{line}: {note}" if note else line)

            if depth > 1 and not drawn_before and len(self.lines) < MOST_LINES:
                trunk = "   " if is_last else "│  "
                self._draw_moves(child, opponent(player), depth - 1, indent + trunk)

    def _note(self, node: PuzzleNode, depth: float) -> str:
        """What to write beside the move that leads to `node`."""
        winner = _winner(node, self.log.root_player)
        if winner == DRAW:
            return "draw"
        if winner is not None:
            return f"{MARKS[winner]} wins"
        if depth == 1:
            value = self.log.heuristic_scale * node.heuristic_value
            return f"heuristic {value:+g} for {MARKS[self.log.root_player]}"
        if node in self.numbers:
            return f"position {self.numbers[node]} again"
        if node in self.transpositions:
            self.numbers[node] = len(self.numbers) + 1
            return f"position {self.numbers[node]}"
        return ""


def _transpositions(root: PuzzleNode) -> set[PuzzleNode]:
    """The nodes to which more than one move leads."""
    moves_into: Counter[PuzzleNode] = Counter()
    waiting = [root]
    while waiting:
        node = waiting.pop()
        for child in node.children.values():
            moves_into[child] += 1
            if moves_into[child] == 1:
                waiting.append(child)
    return {node for node, count in moves_into.items() if count > 1}
