"""The positions on which a student's minimax or alpha-beta is tried."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from ttt import heuristics
from ttt.core.state import O, X
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.sheets.positions import random_positions
from ttt_classroom.sheets.puzzles import PuzzleNode, leaves, random_tree

# Random games seldom punish a bound that is cached as an exact value. These seeds grow games that
# do, for a search to the end (False) and to a depth (True); a test confirms each one.
CACHE_TRAP_SEEDS = {
    False: {"lower": [29, 89, 191, 215], "upper": [295, 1511, 1835, 1871]},
    True: {"lower": [71, 478, 787, 893, 1111], "upper": [1697, 1997, 2423, 3179]},
}


@dataclass(frozen=True)
class SearchCase:
    root: PuzzleNode
    depth: float  # infinite for a search to the end
    player: int = X
    board: TicTacToe | None = None  # if the tree stands for a real position, the student gets that

    @property
    def size(self) -> int:
        return self.root.size(self.depth)

    @property
    def is_one_ply(self) -> bool:
        return self.size == 1 + len(self.root.children)


def plain_trees(rng: Random, has_depth: bool) -> list[SearchCase]:
    """Made-up games with no transpositions, the smallest first."""
    cases = []
    for plies in [1, 2, 2, 3, 3, 4] * 25:
        # For a search to a depth, the tree goes on below it, so that it has to use the heuristic.
        root = random_tree(rng, plies + 2 if has_depth else plies)
        cases.append(SearchCase(root, plies if has_depth else math.inf, rng.choice([X, O])))
    every_move_loses = SearchCase(PuzzleNode(leaves(-1, -1)), 1 if has_depth else math.inf)
    return sorted([*cases, every_move_loses], key=lambda case: case.size)


def shared_trees(rng: Random, has_depth: bool) -> list[SearchCase]:
    """Made-up games in which positions can be reached in several ways."""
    cases = [_with_transpositions(rng, 5, 4, has_depth) for _ in range(20)]
    # Each trap is set for a search from the left, for one from the right and, by being repeated,
    # for one that shuffles its moves.
    for seeds in CACHE_TRAP_SEEDS[has_depth].values():
        for seed in seeds:
            trap = cache_trap(seed, has_depth)
            cases += [trap, replace(trap, root=_with_moves_reversed(trap.root, {}))] * 3
    return sorted(cases, key=lambda case: case.size)


def long_games(rng: Random, has_depth: bool) -> list[SearchCase]:
    """A draw, beside a win or a loss that takes many plies, each of them forced."""
    cases = []
    for plies in [] if has_depth else [12, 25, 50]:
        for result in 1, -1:
            node = PuzzleNode(result=result)
            for _ in range(plies - 1):
                node = PuzzleNode([node])
            cases.append(SearchCase(PuzzleNode(rng.sample([node, PuzzleNode()], 2)), math.inf))
    return cases


def real_positions(rng: Random, has_depth: bool) -> list[SearchCase]:
    cases = []
    for start in TicTacToe(), TicTacToe(reverse=True, first=O), TicTacToe(4, 3):
        for state in random_positions(start, rng, 8, most_empty=6):
            depth = rng.randint(1, 4) if has_depth else math.inf
            cases.append(SearchCase(_as_tree(state, depth), depth, state.player, state))
    return sorted(cases, key=lambda case: case.size)


def cache_trap(seed: int, has_depth: bool) -> SearchCase:
    """The game that one of `CACHE_TRAP_SEEDS` stands for."""
    return _with_transpositions(Random(seed), 4 + seed % 2, 2 + seed % 3, has_depth)


def _with_transpositions(rng: Random, plies: int, level_size: int, has_depth: bool) -> SearchCase:
    if has_depth:
        return SearchCase(random_tree(rng, plies + 1, level_size, end_chance=0.1), plies)
    return SearchCase(random_tree(rng, plies, level_size, end_chance=0.1), math.inf)


def without_transpositions(node: PuzzleNode) -> PuzzleNode:
    """The same game with a separate copy of a position for each way to reach it."""
    return PuzzleNode(list(map(without_transpositions, node.children)), node.result, node.guess)


def with_one_move_less(node: PuzzleNode, depth: float) -> Iterator[PuzzleNode]:
    """Every game that leaves out one of this game's moves, within that many plies."""
    for index, child in enumerate(node.children if depth > 0 else []):
        before, after = node.children[:index], node.children[index + 1 :]
        if before or after:
            yield PuzzleNode([*before, *after], guess=node.guess)
        for smaller in with_one_move_less(child, depth - 1):
            yield PuzzleNode([*before, smaller, *after], guess=node.guess)


def _with_moves_reversed(node: PuzzleNode, copies: dict[PuzzleNode, PuzzleNode]) -> PuzzleNode:
    """The same game with every list of moves reversed. `copies` keeps shared nodes shared."""
    if node not in copies:
        children = [_with_moves_reversed(child, copies) for child in reversed(node.children)]
        copies[node] = PuzzleNode(children, node.result, node.guess)
    return copies[node]


def board_heuristic(state: TicTacToe, player: int) -> float:
    """`heuristics.lines`, squashed to lie between a loss (-1) and a win (+1)."""
    value = heuristics.lines(state, player)
    return value / (abs(value) + 10)


def _as_tree(start: TicTacToe, depth: float) -> PuzzleNode:
    @cache
    def as_node(state: TicTacToe, plies_left: float) -> PuzzleNode:
        if state.over:
            return PuzzleNode(result=state.utility(start.player))
        if plies_left == 0:  # it has a child only to show that the game goes on
            return PuzzleNode([PuzzleNode()], guess=board_heuristic(state, start.player))
        return PuzzleNode([as_node(state.play(move), plies_left - 1) for move in state.moves()])

    return as_node(start, depth)
