r"""Minimax: look ahead, and suppose that both players will choose as well as they can.

The positions that may follow from here form a tree. Each is a *node*. The one that we start from is
the *root*, and those where we stop looking are the *leaves*. Every value in this file is for the
player who is to move at the root. So that player picks the highest, and the opponent the lowest:

    my turn: the highest              3
                                  /       \
    your turn: the lowest        3         2
                               /   \     /   \
    the leaves                3     5   2     9

The 9 is no use to me, since you would never choose it. A leaf's value is the result if the game is
over there, and otherwise a heuristic's guess.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ttt.core.state import CHANCE, Heuristic, State, choices, not_for_dice


def minimax(state: State, depth: int, ply: int, context: "SearchContext") -> float:
    """The value of `state` for the root's player, looking `depth` more plies ahead.

    `ply` is how many plies lie between the root and here. `context`, a `SearchContext`, holds
    what is the same all over the tree, such as the root and the heuristic.
    """
    context.visit(state, ply)
    if state.over or depth == 0:
        return context.leaf_value(state, ply)

    values = []
    for move in choices(state):
        values.append(minimax(state.play(move), depth - 1, ply + 1, context))

    if state.player == context.root.player:
        return max(values)
    return min(values)


# A win must outrank any guess, whatever numbers a heuristic likes to give. So guesses are held
# within a limit that no sensible one comes near, and a win is worth a multiple of that limit.
GUESS_LIMIT = 2.0**1000  # yes, about 10 to the 301: near the largest number that a float can hold
PLY_LIMIT = 1024  # no search goes this deep


def ending_value(result: int, ply: int) -> float:
    """What a result of +1, 0 or -1 is worth, `ply` plies from now.

    The later it comes, the less it counts. So the search hurries to win, and puts off losing.
    """
    return result * GUESS_LIMIT * (PLY_LIMIT - ply)


def is_certain(value: float) -> bool:
    """Is this value a win or a loss that the search has seen, and not a guess or a draw?"""
    return abs(float(value)) > GUESS_LIMIT


def never() -> bool:
    return False


class OutOfBudget(Exception):
    """Ends a search, from however deep in the tree, when it has no nodes or time left."""


@dataclass
class SearchContext:
    """What all the nodes of one search share: how to value a leaf, the budget, and the counts."""

    root: State
    heuristic: Heuristic
    max_nodes: float = math.inf
    out_of_time: Callable[[], bool] = never

    nodes: int = 0  # visited so far
    used_heuristic: bool = False  # if not, every leaf was a finished game, and the values are exact
    longest_game: int = 0  # the plies from the root to the furthest finished game

    def visit(self, state: State, ply: int) -> None:
        """Count one more node, if the budget allows it."""
        if self.nodes >= self.max_nodes or self.out_of_time():
            raise OutOfBudget
        self.nodes += 1

    def leaf_value(self, state: State, ply: int) -> float:
        """The result if the game is over, and otherwise the heuristic's guess."""
        if state.over:
            self.longest_game = max(self.longest_game, ply)
            return ending_value(state.utility(self.root.player), ply)
        if state.player == CHANCE:
            raise not_for_dice(state)
        self.used_heuristic = True
        guess = self.heuristic(state, self.root.player)
        return max(-GUESS_LIMIT, min(guess, GUESS_LIMIT))
