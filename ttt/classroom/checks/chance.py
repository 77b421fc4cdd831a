"""Checks of random games, exact chances, and estimates from samples."""

import math
from collections import Counter
from typing import NamedTuple, cast

from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import compare
from ttt.classroom.diagnosis import WrongAnswer, cause_if_none, describe
from ttt.classroom.exercises import exercise
from ttt.classroom.positions import random_positions
from ttt.classroom.puzzles import Puzzle, PuzzleNode, leaves, parent_of, random_tree, start_puzzle
from ttt.core.network import Floats
from ttt.core.state import DRAW, O, State, X
from ttt.games.tictactoe import TicTacToe

COUNTING_MISTAKES = {
    "games": "it counts all complete games as equally likely, but a short one is likelier",
    "sum": "it adds the chances after each move, without dividing by the number of moves",
}


@exercise("state")
def random_game(attempt: Attempt) -> None:
    games = 3000
    endings = leaves(1, 0, -1, 1, -1)
    chances = [1 / 3, 1 / 9, 1 / 9, 1 / 9, 1 / 3]
    root = parent_of([endings[0], parent_of(endings[1:4]), endings[4]])
    already_over = start_puzzle(endings[0], attempt.rng)
    puzzle = start_puzzle(root, attempt.rng)

    times_reached: Counter[PuzzleNode] = Counter()
    for start in [already_over, TicTacToe()] + [puzzle] * games:
        end = attempt(start)
        if not getattr(end, "over", False):
            did = f"returned {describe(end)}"
            cause = cause_if_none(end) or "play on until state.over, and return that state"
            raise WrongAnswer(attempt.describe_call(), did, "a finished state", cause)
        if isinstance(end, Puzzle):
            times_reached[end.node] += 1

    for number, (ending, chance) in enumerate(zip(endings, chances), start=1):
        share = times_reached[ending] / games
        if abs(share - chance) > 0.045:
            did = f"reached ending {number}, counting from the top, in {share:.0%} of its games"
            cause = "the legal moves are not all equally likely: is one left out, or counted twice?"
            raise WrongAnswer(attempt.describe_call(), did, f"about {chance:.0%}", cause)


class _CompleteGame(NamedTuple):
    winner: int | None
    length: int
    chance: float


def _complete_games(state: State, bug: str) -> list[_CompleteGame]:
    """Every way in which random play can go from here."""
    if state.over:
        return [_CompleteGame(state.winner, length=0, chance=1.0)]

    moves = state.moves()
    continuations = []
    for move in moves:
        continuations += _complete_games(state.play(move), bug)

    games = []
    for rest in continuations:
        if bug == "games":
            chance = 1 / len(continuations)
        elif bug == "sum":
            chance = rest.chance
        else:
            chance = rest.chance / len(moves)
        games.append(_CompleteGame(rest.winner, rest.length + 1, chance))
    return games


def _small_games(attempt: Attempt) -> list[State]:
    puzzles = []
    for depth in (1, 2, 2, 3, 3, 4) * 4:
        root = random_tree(attempt.rng, depth, end_chance=0.3)
        puzzles.append(start_puzzle(root, attempt.rng))
    puzzles.sort(key=lambda puzzle: puzzle.node.size())
    late_boards = random_positions(TicTacToe(), attempt.rng, 10, most_empty=5)
    return [*puzzles, *late_boards]


@exercise("state", "result")
def exact_chance(attempt: Attempt) -> None:
    def reference(state: State, result: int, bug: str = "") -> float:
        games = _complete_games(state, bug)
        return sum(game.chance for game in games if game.winner == result)

    cases = []
    for state in _small_games(attempt):
        cases += [(state, X), (state, O), (state, DRAW)]
    hint = "average over the legal moves; a draw's winner is 0"
    compare(attempt, cases, reference, COUNTING_MISTAKES, hint)


@exercise("state")
def length_chances(attempt: Attempt) -> None:
    def reference(state: State, bug: str = "") -> dict[int, float]:
        chances: dict[int, float] = {}
        for game in _complete_games(state, bug):
            length = game.length + 1 if bug == "one" else game.length
            chances[length] = chances.get(length, 0) + game.chance
        return chances

    cases = [(state,) for state in _small_games(attempt)]
    mistakes = {
        **COUNTING_MISTAKES,
        "one": "each length is one too many; a finished game has 0 moves left",
    }
    compare(attempt, cases, reference, mistakes, "add 1 to each length after a move, and average")


@exercise("p", "margin")
def games_needed(attempt: Attempt) -> None:
    def reference(p: float, margin: float, bug: str = "") -> int:
        standard_errors = 1 if bug == "z" else 1.96
        divisor = margin if bug == "root" else margin**2
        games = standard_errors**2 * p * (1 - p) / divisor
        if bug == "down":
            return math.floor(games)
        if bug == "nearest":
            return round(games)
        return math.ceil(games)

    cases = []
    for margin in (0.1, 0.05, 0.03, 0.011) * 3:
        p = attempt.rng.randint(5, 95) / 100 + 0.003
        cases.append((p, margin))
    mistakes = {
        "z": "a 95% interval is 1.96 standard errors each way, not one",
        "root": "the error falls with the square root of n, so the margin must be squared",
        "nearest": "it rounds to the nearest number, and must round up",
        "down": "it rounds down, which leaves the interval a little too wide",
    }
    compare(attempt, cases, reference, mistakes, "solve 1.96 × sqrt(p(1 - p) / n) = margin for n")


@exercise("f", "low", "high", "samples")
def integrate(attempt: Attempt) -> None:
    for low, high in (0, 1), (0, 3), (2, 5), (-4, -1):
        _check_integral(attempt, low, high)


def _check_integral(attempt: Attempt, low: int, high: int) -> None:
    points: list[float] = []

    def f(x: float | Floats) -> float | Floats:
        is_array = getattr(x, "ndim", 0) > 0  # a student may pass all the points at once
        if is_array:
            points.extend(cast(Floats, x).tolist())
        else:
            points.append(cast(float, x))
        return x * x

    answer = attempt(f, low, high, 4000)
    exact = (high**3 - low**3) / 3
    hint = "the estimate is the mean of f at the points, times the width of the range"
    if points and not _covers(points, low, high):
        hint = "its points do not cover the range from low to high"

    is_number = hasattr(answer, "__float__")
    if not is_number or abs(cast(float, answer) / exact - 1) > 0.1:
        where = f"f(x) = x²\n{attempt.describe_call()}"
        raise WrongAnswer(where, f"returned {describe(answer)}", f"about {exact:.3g}", hint=hint)


def _covers(points: list[float], low: float, high: float) -> bool:
    """Do the points come close to both ends of the range, and stay inside it?"""
    reaches_low = low <= min(points) < low + 0.1
    reaches_high = high - 0.1 < max(points) <= high
    return reaches_low and reaches_high
