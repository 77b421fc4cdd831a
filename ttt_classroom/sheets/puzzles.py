"""Made-up games for the checks. Each is a small tree, which can be drawn and worked by hand."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Self

from ttt.core.state import DRAW, Move, O, State, X, opponent
from ttt.formats.boards import MARKS

_serial_numbers = count(1)


@dataclass(eq=False, repr=False)
class PuzzleNode:
    """A node of a game tree. Several parents may share one: that is a transposition."""

    children: Sequence["PuzzleNode"] = ()
    result: int = 0  # if it has no children: +1, 0 or -1 for the player who moves at the root
    guess: float = 0.0  # the heuristic's, for that same player
    number: int = field(default_factory=lambda: next(_serial_numbers))

    def walk(self, depth: float = math.inf) -> Iterator["PuzzleNode"]:
        """This node and those up to `depth` plies below, once for each way to reach them."""
        yield self
        if depth > 0:
            for child in self.children:
                yield from child.walk(depth - 1)

    def size(self, depth: float = math.inf) -> int:
        return len(list(self.walk(depth)))

    def nodes_at(self, depth: int) -> set["PuzzleNode"]:
        """The nodes that it takes exactly that many plies to reach."""
        return set(self.walk(depth)) - set(self.walk(depth - 1))


def leaves(*results: int) -> list[PuzzleNode]:
    """A finished game for each result."""
    return [PuzzleNode(result=result) for result in results]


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

        guess = rng.randint(-9, 9) / 10
        if ply == depth or (ply > 0 and rng.random() < end_chance):
            node = PuzzleNode(result=rng.randint(-1, 1), guess=guess)
        else:
            move_count = rng.choice(move_counts)
            node = PuzzleNode([random_node(ply + 1) for _ in range(move_count)], guess=guess)
        level.append(node)
        return node

    return random_node(0)


def full_tree(rng: Random, depth: int, move_count: int) -> PuzzleNode:
    """A tree with `move_count` moves at every node, in which no game ends within `depth` plies."""
    if depth == 0:
        children = [PuzzleNode()]
    else:
        children = [full_tree(rng, depth - 1, move_count) for _ in range(move_count)]
    return PuzzleNode(children, guess=rng.randint(-99, 99) / 100)


@dataclass(eq=False, repr=False)
class CallLog:
    """What one call of a student's function looked at.

    States with different logs are never equal, so no cache carries over to another call.
    """

    root_player: int
    visited: list[PuzzleNode] = field(default_factory=list)  # reached by `play`
    evaluated: list[PuzzleNode] = field(default_factory=list)  # given to the heuristic
    on_visit: Callable[[PuzzleNode], None] | None = None
    number: int = field(default_factory=lambda: next(_serial_numbers))


@dataclass(frozen=True, repr=False)
class Puzzle(State):
    """A position in a made-up game.

    The first moves are a1, b1 and so on, and the replies a2, b2. So a move from too deep in a
    student's search cannot pass for one at the root.
    """

    node: PuzzleNode
    player: int
    log: CallLog
    ply: int = 0

    @property
    def winner(self) -> int | None:
        if self.node.children:
            return None
        if self.node.result == 0:
            return DRAW
        root_player = self.log.root_player
        return root_player if self.node.result > 0 else opponent(root_player)

    def moves(self) -> list[Move]:
        return [(self.ply, index) for index in range(len(self.node.children))]

    def play(self, move: Move) -> Self:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not a legal move here; those are {self.moves()}")
        after = self.after(move)
        self.log.visited.append(after.node)
        if self.log.on_visit:
            self.log.on_visit(after.node)
        return after

    def after(self, move: Move) -> Self:
        """`play`, for the check's own use: it leaves nothing in the log."""
        child = self.node.children[move[1]]
        return type(self)(child, opponent(self.player), self.log, self.ply + 1)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a true copy would write to a log of its own

    def __repr__(self) -> str:
        """No two positions print alike, since an answer may use this as the key of a cache."""
        numbers = f"{self.log.number}.{self.node.number}.{self.ply}"
        return f"<position {numbers} of a made-up game, with {MARKS[self.player]} to move>"


def start_puzzle(root: PuzzleNode, player: int) -> Puzzle:
    return Puzzle(root, player, CallLog(player))


def random_puzzles(rng: Random, depths: Sequence[int], end_chance: float) -> list[Puzzle]:
    """One of each depth, with either player to move. The smallest come first."""
    roots = [random_tree(rng, depth, end_chance=end_chance) for depth in depths]
    return [start_puzzle(root, rng.choice([X, O])) for root in sorted(roots, key=PuzzleNode.size)]
