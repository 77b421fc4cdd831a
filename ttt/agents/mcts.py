"""Monte Carlo tree search (UCT): random games, steered by a tree of what earlier ones found."""

import math
import random
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

from ttt import clock, heuristics, kernels
from ttt.agents.base import (
    Scorer,
    Search,
    best_moves,
    deadline_in,
    judge_for,
    new_seed,
    require_heuristic,
    require_turn,
)
from ttt.agents.monte_carlo import playout
from ttt.arguments import number, time_limit, whole
from ttt.games.state import Move, State, options
from ttt.heuristics import Heuristic

MOST_SIMULATIONS = 20_000_000  # each may add a node to the tree


@dataclass
class Node:
    """A position in the tree. `total` adds up results for the player who moved into it."""

    state: State
    children: dict[Move, "Node"] = field(default_factory=dict, repr=False)
    visits: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.visits


def descend(node: Node, estimate: Callable[[State], float], exploration: float) -> float:
    """One simulation from `node`. Returns its result for the player to move there."""
    state = node.state
    if state.over:
        result = float(state.utility(state.player))
    elif node.visits == 0:  # new to the tree
        result = estimate(state)
    elif untried := [move for move in options(state) if move not in node.children]:
        move = random.choice(untried)
        node.children[move] = Node(state.play(move))
        result = -descend(node.children[move], estimate, exploration)
    else:
        bonus = exploration * math.sqrt(math.log(node.visits))
        child = max(node.children.values(), key=lambda c: c.mean + bonus / math.sqrt(c.visits))
        result = -descend(child, estimate, exploration)
    node.visits += 1
    node.total -= result
    return result


@dataclass(frozen=True, repr=False)
class MCTS(Scorer):
    """Grows a tree by `simulations` steps, and plays the move that it visited most.

    A new leaf is scored by one random game or, if given, by a `heuristic` within -1 to 1. For a
    limit in time alone, write `MCTS(None, seconds=0.1)`.
    """

    simulations: int | None = 1000
    heuristic: Heuristic | None = None
    _: KW_ONLY
    exploration: float = 1.4
    seconds: float | None = None

    def __post_init__(self) -> None:
        if time_limit(self.seconds) == math.inf or self.simulations is not None:
            whole("simulations", self.simulations, 1, MOST_SIMULATIONS)
        number("exploration", self.exploration, 0)
        require_heuristic(self.heuristic)

    def scores(self, state: State) -> dict[Move, float]:
        """Each move's share of the simulations."""
        tried, _ = self._grow(state)
        total = sum(visits for visits, _ in tried.values())
        return {move: tried.get(move, (0, 0))[0] / total for move in state.moves()}

    def search(self, state: State) -> Search:
        """The value is the move's mean result, and the nodes are the simulations."""
        tried, depth = self._grow(state)
        visits = {move: count for move, (count, _) in tried.items()}
        move = random.choice(best_moves(visits))
        return Search(move, tried[move][1], sum(visits.values()), depth)

    def tree(self, state: State) -> Node:
        """The root of the whole tree, grown in plain Python."""
        require_turn(state)

        def estimate(leaf: State) -> float:
            if self.heuristic is None:
                return float(playout(leaf).utility(leaf.player))
            guess = self.heuristic(leaf, state.player)
            if not hasattr(guess, "__float__") or not abs(guess) <= 1:
                raise ValueError(f"MCTS needs a heuristic within -1 to 1, but it gave {guess!r}")
            return float(guess if leaf.player == state.player else -guess)

        root, deadline = Node(state, visits=1), deadline_in(self.seconds)
        for _ in range(self.simulations or MOST_SIMULATIONS):
            descend(root, estimate, self.exploration)
            if clock.now() >= deadline:
                break
        return root

    def _grow(self, state: State) -> tuple[dict[Move, tuple[int, float]], int]:
        require_turn(state)
        playouts, deadline = self.heuristic is None, deadline_in(self.seconds)
        judge = judge_for(self.heuristic or heuristics.zero, state)
        if judge is None:
            root = self.tree(state)
            return {move: (n.visits, n.mean) for move, n in root.children.items()}, _height(root)
        simulations = int(self.simulations or MOST_SIMULATIONS)
        settings = float(self.exploration), deadline, new_seed()
        return kernels.load("tree").grow(state, judge, playouts, simulations, *settings)


def _height(node: Node) -> int:
    return max((1 + _height(child) for child in node.children.values()), default=0)
