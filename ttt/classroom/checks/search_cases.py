"""The positions on which a student's minimax or alpha-beta is tried."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

from ttt import heuristics
from ttt.classroom.positions import random_positions
from ttt.classroom.puzzles import Puzzle, PuzzleNode, parent_of, random_tree, start_puzzle
from ttt.core.state import Move, O
from ttt.games.tictactoe import TicTacToe

TreeAndDepth = tuple[PuzzleNode, float]  # the depth is infinite for a search to the end

# Random games seldom punish a bound that is cached as an exact value. These seeds grow games that
# do, for a search to the end (False) and to a depth (True); a test confirms each one.
CACHE_TRAP_SEEDS = {
    False: {"lower": [29, 89, 191, 215], "upper": [295, 1511, 1835, 1871]},
    True: {"lower": [71, 478, 787, 893, 1111], "upper": [1697, 1997, 2423, 3179]},
}


@dataclass
class SearchCase:
    """One position to search."""

    state: Puzzle | TicTacToe  # what the student's function is given
    root: PuzzleNode  # the same game as a tree, from which the check works out the right moves
    depth: float
    answer: Move = None  # the move that the student's function chose

    @property
    def size(self) -> int:
        return self.root.size(self.depth)

    @property
    def visited(self) -> list[PuzzleNode]:
        """The nodes that the student's function has played into. Only a puzzle keeps track."""
        return self.state.log.visited if isinstance(self.state, Puzzle) else []

    @property
    def is_plain_tree(self) -> bool:
        """Is it a puzzle with no transposition within reach of the search?"""
        nodes = list(self.root.walk(self.depth))
        return isinstance(self.state, Puzzle) and len(set(nodes)) == len(nodes)


def search_cases(rng: Random, depth_limited: bool) -> list[SearchCase]:
    """Made-up games and tic-tac-toe endings, the smallest first."""
    cases = []
    for root, depth in _made_up_trees(rng, depth_limited):
        cases.append(puzzle_case(root, depth, rng))
    for start in TicTacToe(), TicTacToe(reverse=True, first=O), TicTacToe(4, 3):
        for state in random_positions(start, rng, 14, most_empty=6):
            depth = rng.randint(1, 4) if depth_limited else math.inf
            cases.append(SearchCase(state, _as_tree(state, depth), depth))
    return sorted(cases, key=lambda case: case.size)


def puzzle_case(root: PuzzleNode, depth: float, rng: Random) -> SearchCase:
    return SearchCase(start_puzzle(root, rng, depth), root, depth)


def _made_up_trees(rng: Random, depth_limited: bool) -> list[TreeAndDepth]:
    # For a search to a depth, the trees go on below it, so that it has to use the heuristic.
    trees: list[TreeAndDepth] = []
    for plies in [1, 2, 2, 3, 3, 4] * 25:
        if depth_limited:
            trees.append((random_tree(rng, plies + 2), plies))
        else:
            trees.append((random_tree(rng, plies), math.inf))

    loss = PuzzleNode(result=-1)
    every_move_loses = parent_of([loss, loss])
    trees.append((every_move_loses, 1 if depth_limited else math.inf))

    for _ in range(40):
        trees.append(_tree_with_transpositions(rng, 5, 4, depth_limited))

    # Each trap is set for a search from the left, for one from the right and, by being repeated,
    # for one that shuffles its moves.
    traps = []
    for seeds in CACHE_TRAP_SEEDS[depth_limited].values():
        for seed in seeds:
            root, depth = cache_trap(seed, depth_limited)
            traps.append((root, depth))
            traps.append((_with_moves_reversed(root, {}), depth))
    return trees + traps * 3


def cache_trap(seed: int, depth_limited: bool) -> TreeAndDepth:
    """The game that one of `CACHE_TRAP_SEEDS` stands for."""
    plies = 4 + seed % 2
    nodes_per_level = 2 + seed % 3
    return _tree_with_transpositions(Random(seed), plies, nodes_per_level, depth_limited)


def _tree_with_transpositions(
    rng: Random, plies: int, nodes_per_level: int, depth_limited: bool
) -> TreeAndDepth:
    if depth_limited:
        return random_tree(rng, plies + 1, nodes_per_level, end_chance=0.1), plies
    return random_tree(rng, plies, nodes_per_level, end_chance=0.1), math.inf


def without_transpositions(node: PuzzleNode) -> PuzzleNode:
    """The same game with a separate copy of a position for each way to reach it."""
    children = {move: without_transpositions(child) for move, child in node.children.items()}
    return PuzzleNode(children, node.result, node.heuristic_value)


def _with_moves_reversed(node: PuzzleNode, copies: dict[PuzzleNode, PuzzleNode]) -> PuzzleNode:
    """The same game with every list of moves reversed. `copies` keeps shared nodes shared."""
    if not node.children:
        return node
    if node not in copies:
        backwards = reversed(node.children.values())
        children = [_with_moves_reversed(child, copies) for child in backwards]
        copies[node] = parent_of(children, node.heuristic_value)
    return copies[node]


def board_heuristic(state: TicTacToe, player: int) -> float:
    """`heuristics.lines`, squashed to lie between a loss (-1) and a win (+1)."""
    value = heuristics.lines(state, player)
    return value / (abs(value) + 10)


def _as_tree(start: TicTacToe, depth: float) -> PuzzleNode:
    """The game from `start`, as far as a search that goes one ply too deep would see it."""

    @cache
    def as_node(state: TicTacToe, plies_left: float) -> PuzzleNode:
        node = PuzzleNode()
        if state.over:
            node.result = state.utility(start.player)
        if state.over or depth < math.inf:
            node.heuristic_value = board_heuristic(state, start.player)
        for move in state.moves():
            if plies_left > 0:
                node.children[move] = as_node(state.play(move), plies_left - 1)
            else:
                node.children[move] = PuzzleNode()  # only to show that the game goes on
        return node

    return as_node(start, depth + 1)
