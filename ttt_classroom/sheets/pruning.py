"""Checks of alpha-beta on trees of plain numbers: a leaf is a number, and any other node a list."""

import math
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any, TypeAlias

from ttt.views.pictures import Picture
from ttt.views.trees import Node
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.describing import drawing_of
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.tree_views import diagram_picture

Tree: TypeAlias = "int | list[Tree]"


class NumberTree(list[Any]):
    """Marks a list as a tree to draw."""


def number_diagram(tree: Tree, leaf_names: str = "") -> Node:
    places = count()

    def diagram(node: Tree, is_max: bool) -> Node:
        if not isinstance(node, list):
            return Node(node, note=leaf_names[next(places)] if leaf_names else "")
        children = [diagram(child, not is_max) for child in node]
        return Node("", children, "max" if is_max else "min")

    return diagram(tree, True)


@drawing_of.register
def _number_tree_picture(tree: NumberTree) -> Picture | None:
    return diagram_picture(number_diagram(tree), str(tree))


def leaves_of(tree: Tree) -> list[int]:
    return (
        [leaf for child in tree for leaf in leaves_of(child)] if isinstance(tree, list) else [tree]
    )


def value_of(tree: Tree, is_max: bool = True) -> int:
    if not isinstance(tree, list):
        return tree
    values = [value_of(child, not is_max) for child in tree]
    return max(values) if is_max else min(values)


@dataclass
class AlphaBeta:
    """The lesson's search, from left to right. It notes the place of each leaf that it reads."""

    bug: str = ""
    read: list[int] = field(default_factory=list)

    def search(self, node: Tree, alpha: float, beta: float, is_max: bool, first: int = 0) -> float:
        """`first` is the number of leaves that lie to the left of this node."""
        if not isinstance(node, list):
            self.read.append(first)
            return node
        if self.bug == "shallow":  # it forgets all but its parent's bound
            alpha, beta = (-math.inf, beta) if is_max else (alpha, math.inf)

        best = -math.inf if is_max else math.inf
        for child in node:
            value = self.search(child, alpha, beta, not is_max, first)
            first += len(leaves_of(child))
            if is_max:
                best, alpha = max(best, value), max(alpha, value)
            else:
                best, beta = min(best, value), min(beta, value)
            if self._cuts(alpha, beta, is_max):
                break
        if self.bug == "strict, clamped":  # some searches return the window's edge, and not `best`
            return alpha if is_max else beta
        return best

    def _cuts(self, alpha: float, beta: float, is_max: bool) -> bool:
        if self.bug in ("no cuts", "no MAX cuts" if is_max else "no MIN cuts"):
            return False
        return alpha > beta if self.bug.startswith("strict") else alpha >= beta


def places_read(tree: Tree, bug: str = "") -> list[int]:
    search = AlphaBeta(bug)
    search.search(tree, -math.inf, math.inf, is_max=bug != "MIN first")
    return search.read


NO_CUT_AT_A_TIE = "there is no cut when alpha equals beta. A tie is enough for one"
CUTTING_MISTAKES = {
    "no cuts": "nothing is ever cut off",
    "strict": NO_CUT_AT_A_TIE,
    "strict, clamped": NO_CUT_AT_A_TIE,
    "no MAX cuts": "there are cuts at MIN's nodes, but never at MAX's",
    "no MIN cuts": "there are cuts at MAX's nodes, but never at MIN's",
    "shallow": "each node uses only its parent's bound, and loses those from higher up",
    "MIN first": "the root is taken to be MIN's, and it is MAX's",
}


def _random_trees(rng: Random, numbers: range, are_distinct: bool) -> list[NumberTree]:
    def grow(depth: int, pool: list[int]) -> Tree:
        if depth == 0:
            return pool.pop() if are_distinct else rng.choice(pool)
        depths = [0 if rng.random() < 0.1 else depth - 1 for _ in range(rng.choice([2, 2, 3]))]
        return [grow(each, pool) for each in depths]

    trees = [grow(depth, rng.sample(numbers, len(numbers))) for depth in (1, 2, 2, 3, 3, 4) * 15]
    return [NumberTree(tree) for tree in sorted(trees, key=lambda tree: len(leaves_of(tree)))]  # type: ignore[arg-type]


@check_of(
    "tree",
    mistakes={**CUTTING_MISTAKES, "value": "it returns the tree's value, and not a list of leaves"},
    hint="list the leaves in the order in which they are read, and cut as soon as alpha >= beta",
)
def leaves_read(attempt: Attempt) -> None:
    compare(attempt, _trees_with_ties, _leaves_read)


def _trees_with_ties(rng: Random) -> list[Arguments]:
    return [(tree,) for tree in _random_trees(rng, range(-3, 10), are_distinct=False)]


def _leaves_read(tree: Tree, bug: str = "") -> object:
    if bug == "value":
        return value_of(tree)
    return [leaves_of(tree)[place] for place in places_read(tree, bug)]


@check_of(
    "tree",
    mistakes={
        "highest": "it puts the highest value first at MIN's nodes too, but MIN's best is "
        "the lowest",
        "lowest": "it puts the lowest value first at MAX's nodes too, but MAX's best is "
        "the highest",
        "worst": "it puts each player's worst move first",
        "two levels": "it sorts the top two levels, but not the nodes below them",
        "root": "it sorts the root's children, but not the nodes below them",
        "wrong player": "it sorts by values that are worked out for the wrong player: the children "
        "of a MAX node belong to MIN",
    },
    hint="MAX wants the highest value first, MIN the lowest, and they take turns on the way down",
)
def best_first(attempt: Attempt) -> None:
    compare(attempt, _trees_without_ties, _best_first)


def _trees_without_ties(rng: Random) -> list[Arguments]:
    return [(tree,) for tree in _random_trees(rng, range(-9, 90), are_distinct=True)]


def _best_first(tree: Tree, is_max: bool = True, bug: str = "") -> Tree:
    if not isinstance(tree, list):
        return tree
    below = "root" if bug == "two levels" else bug
    children = tree if bug == "root" else [_best_first(child, not is_max, below) for child in tree]
    highest_first = {"highest": True, "lowest": False, "worst": not is_max}.get(bug, is_max)
    is_child_max = is_max if bug == "wrong player" else not is_max
    return sorted(children, key=lambda child: value_of(child, is_child_max), reverse=highest_first)


@check_of(
    "tree",
    "alpha",
    "beta",
    mistakes={
        "raised": "the result is compared with an alpha that the search itself has raised. What "
        "counts is the window with which the search began",
        "swapped": '"lower" and "upper" have changed places',
        "edges": "a result that equals alpha or beta is called exact, but it is only a bound",
    },
    hint="a result is exact only if it lies strictly inside the window",
    planted=("raised",),
)
def labelled_search(attempt: Attempt) -> None:
    compare(attempt, _trees_and_windows, _labelled_search)


def _trees_and_windows(rng: Random) -> list[Arguments]:
    return [(tree, rng.randint(-2, 4), rng.randint(5, 9)) for (tree,) in _trees_with_ties(rng)]


def _labelled_search(tree: Tree, alpha: float, beta: float, bug: str = "") -> tuple[float, str]:
    result = AlphaBeta().search(tree, alpha, beta, is_max=True)
    if bug == "edges" and result in (alpha, beta):
        return result, "exact"
    if result >= beta:
        return result, "upper" if bug == "swapped" else "lower"
    if result <= alpha or bug == "raised":
        return result, "lower" if bug == "swapped" else "upper"
    return result, "exact"
