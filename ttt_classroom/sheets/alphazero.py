"""Checks of what a search teaches a network: targets, symmetries, and a policy."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from ttt.core.network import Floats
from ttt.core.state import O, State, X
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import NOT_EVEN_THE_RIGHT_KIND
from ttt_classroom.sheets.gradients import SUMMED, UPHILL, nearly_matches
from ttt_classroom.sheets.positions import numpy_rng, random_game_states

Example = tuple[Floats, Floats]  # a board, and each square's share of the visits


@check_of(
    "states",
    mistakes={
        "X first": "it takes X to be the player to move in the first position, and a game may "
        "start from anywhere",
        "for X": "every target is the result for X, and not for the player to move",
        "last": "it gives a target for the finished position too",
    },
    hint="each unfinished position gets the game's result, for the player who is to move there",
    planted=("X first",),
)
def value_targets(attempt: Attempt) -> None:
    compare(attempt, _ends_of_games, _value_targets)


def _ends_of_games(rng: Random) -> list[Arguments]:
    starts = TicTacToe(), TicTacToe(first=O), TicTacToe(reverse=True)
    lengths = [2] * 4 + [3] * 4 + [4, 5, 6, 10]
    return [(random_game_states(start, rng)[-length:],) for length in lengths for start in starts]


def _value_targets(states: list[State], bug: str = "") -> list[int]:
    players = [state.player for state in (states if bug == "last" else states[:-1])]
    if bug in ("X first", "for X"):
        players = [O if bug == "X first" and ply % 2 else X for ply in range(len(players))]
    return [states[-1].utility(player) for player in players]


@check_of(
    "board",
    "shares",
    mistakes={
        "unturned": "the board is turned, but the shares are left as they were",
        "unmirrored": "the shares are turned with the board, but are not mirrored with it",
        "other mirror": "the board and the shares are mirrored in different ways",
        "other way": "the board and the shares are turned in opposite directions",
        "turns": "it gives the four turns, but not their mirror images",
        "square": "the shares come back as a square, and must be flat again",
    },
    hint="whatever is done to the board must be done to the shares, so each stays with its square",
)
def all_views(attempt: Attempt) -> None:
    compare(attempt, _examples, _all_views, _same_in_any_order)


def _examples(rng: Random) -> list[Arguments]:
    numbers = numpy_rng(rng)
    cases = []
    for size in 2, 3, 3, 4:
        board = numbers.permutation([X, O, *[0] * (size * size - 2)])
        visits = (1 + numbers.permutation(size * size)) * (board == 0)
        cases.append((board.reshape(size, size), (visits / visits.sum()).round(3)))
    return list(cases)


def _all_views(board: Floats, shares: Floats, bug: str = "") -> list[Example]:
    views = []
    for quarters in range(4):
        turned = np.rot90(board, quarters)
        square = np.rot90(
            shares.reshape(board.shape), -quarters if bug == "other way" else quarters
        )
        views.append((turned, square))
        if bug != "turns":
            mirrored = np.fliplr(turned) if bug == "other mirror" else turned.T
            views.append((mirrored, square if bug == "unmirrored" else square.T))
    if bug == "square":
        return views
    return [(view, shares if bug == "unturned" else square.ravel()) for view, square in views]


def _same_in_any_order(answer: Any, expected: list[Example]) -> bool:
    def counted(examples: Any) -> Counter[str]:
        return Counter(
            str([np.asarray(part, float).tolist() for part in pair]) for pair in examples
        )

    with suppress(*NOT_EVEN_THE_RIGHT_KIND):
        return counted(answer) == counted(expected)
    return False


@check_of(
    "inputs",
    "shares",
    "rate",
    "steps",
    mistakes={
        "uphill": UPHILL,
        "sum": SUMMED,
        "whole": "the softmax divides by the total of the whole array, and each row needs its own",
        "columns": "the softmax divides by the total of each column, and must use that of each row",
        "stale": "the policy is worked out once, and not afresh at each step",
    },
    hint="the weights start at 0, with a row for each input and a column for each move",
)
def train_policy(attempt: Attempt) -> None:
    compare(attempt, _searched_positions, _train_policy, nearly_matches)


def _searched_positions(rng: Random) -> list[Arguments]:
    numbers = numpy_rng(rng)
    cases = []
    for examples, width, moves, steps in (2, 1, 2, 1), (3, 2, 2, 2), (4, 4, 3, 3), (6, 5, 4, 30):
        inputs = numbers.integers(1, 3, (examples, width)).astype(float)
        shares = numbers.multinomial(10, numbers.dirichlet([1] * moves), examples) / 10
        cases.append((inputs, shares, 0.1, steps))
    return list(cases)


def _train_policy(inputs: Floats, shares: Floats, rate: float, steps: int, bug: str = "") -> Floats:
    rate *= {"uphill": -1, "sum": len(inputs)}.get(bug, 1)
    axis = {"whole": None, "columns": 0}.get(bug, 1)
    weights = np.zeros((inputs.shape[1], shares.shape[1]))
    for _ in range(steps):
        powers = np.exp(inputs @ weights * (bug != "stale"))
        policy = powers / powers.sum(axis=axis, keepdims=True)
        weights = weights - rate * inputs.T @ (policy - shares) / len(inputs)
    return weights
