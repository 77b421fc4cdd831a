"""Checks of random games, exact chances, and estimates from samples."""

import math
from collections import Counter
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ttt.core.state import DRAW, O, State, X
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare, only_fitting
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_number, matches
from ttt_classroom.sheets.positions import one_move_on, random_positions
from ttt_classroom.sheets.puzzles import PuzzleNode, leaves, random_puzzles, start_puzzle

GAMES = 4000
TOLERANCE = 0.045  # in a share of that many games, it is over five standard errors


@check_of(
    "state",
    mistakes={
        "last twice": "the last move in the list is twice as likely as any other",
        "never last": "the last move in the list is never played",
        "never first": "the first move in the list is never played",
        "one move": "it returns after one move, and must play on until the game is over",
        "winner": "it returns the winner, and not the finished state",
    },
    hint="every legal move must be equally likely, at every turn",
    planted=("last twice",),
)
def random_game(attempt: Attempt) -> None:
    def finish(start: State) -> Any:
        end = attempt(start)
        if isinstance(end, State) and end.over:
            return end
        if isinstance(end, State):
            is_one_move = end in map(start.play, start.moves())
            did = "returned a position in which the game is not over"
            raise WrongAnswer((start,), did, "a finished state", "one move" if is_one_move else "")
        if isinstance(end, list):
            raise WrongAnswer((start,), "returned a list", "the finished state alone")
        is_winner = isinstance(end, int) and end == start.winner
        did = f"returned {describe(end)}"
        raise WrongAnswer((start,), did, "a finished state", "winner" if is_winner else "")

    for start in (
        TicTacToe.from_text("XOX OOO X.X"),
        TicTacToe(),
        TicTacToe.from_text("XOX XOO OX."),
    ):
        finish(start)

    endings = leaves(1, 0, -1, 1, -1)
    puzzle = start_puzzle(PuzzleNode([endings[0], PuzzleNode(endings[1:4]), endings[4]]), X)
    reached = Counter(getattr(finish(puzzle), "node", None) for _ in range(GAMES))
    shares = [reached[ending] / GAMES for ending in endings]

    def expected(bug: str = "") -> list[float]:
        weights = {"last twice": (1, 1, 2), "never last": (1, 1, 0), "never first": (0, 1, 1)}
        first, middle, last = np.array(weights.get(bug, (1, 1, 1))) / sum(weights.get(bug, [3]))
        return [first, middle * first, middle * middle, middle * last, last]

    def fits(bug: str) -> bool:
        return np.allclose(shares, expected(bug), rtol=0, atol=TOLERANCE)

    if not fits(""):
        did = f"reached the five endings in {_percentages(shares)} of {GAMES:,} games"
        mistake = only_fitting(attempt.exercise.mistakes, fits)
        raise WrongAnswer((puzzle,), did, f"about {_percentages(expected())}", mistake)


def _percentages(shares: list[float]) -> str:
    return ", ".join(f"{share:.0%}" for share in shares)


COUNTING_MISTAKES = {
    "games": "it counts all complete games as equally likely, but a short one is likelier",
    "sum": "it adds the chances after each move, without dividing by the number of moves",
    "first": "it follows only the first move in each position",
}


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
    for move in moves[:1] if bug == "first" else moves:
        continuations += _complete_games(state.play(move), bug)

    games = []
    for rest in continuations:
        chances = {"games": 1 / len(continuations), "sum": rest.chance}
        chance = chances.get(bug, rest.chance / len(moves))
        games.append(_CompleteGame(rest.winner, rest.length + 1, chance))
    return games


def _small_games(rng: Random) -> list[Arguments]:
    puzzles = random_puzzles(rng, (0, 1, 2, 2, 3, 3, 4) * 4, end_chance=0.3)
    late_boards = random_positions(TicTacToe(), rng, 10, most_empty=5)
    return [(state,) for state in [*puzzles, *late_boards]]


@check_of(
    "state",
    "result",
    mistakes={**COUNTING_MISTAKES, "X": "it gives the chance that X wins, whatever `result` is"},
    hint="in random play every legal move is equally likely, and a draw's winner is 0",
)
def exact_chance(attempt: Attempt) -> None:
    compare(attempt, _games_and_results, chance_of, one_step_on=one_move_on)


def _games_and_results(rng: Random) -> list[Arguments]:
    return [(state, result) for (state,) in _small_games(rng) for result in (X, O, DRAW)]


def chance_of(state: State, result: int, bug: str = "") -> float:
    winner = X if bug == "X" else result
    return float(sum(game.chance for game in _complete_games(state, bug) if game.winner == winner))


@check_of(
    "state",
    mistakes={
        **COUNTING_MISTAKES,
        "one": "each length is one too many. A finished game has 0 moves left",
        "none": "it never counts a move, so every game seems to have length 0",
    },
    hint="a length is the number of moves still to come, and the chances must add up to 1",
)
def length_chances(attempt: Attempt) -> None:
    compare(attempt, _small_games, _length_chances, one_step_on=one_move_on)


def _length_chances(state: State, bug: str = "") -> dict[int, float]:
    chances: dict[int, float] = {}
    for game in _complete_games(state, bug):
        length = {"one": game.length + 1, "none": 0}.get(bug, game.length)
        chances[length] = chances.get(length, 0) + game.chance
    return dict(sorted(chances.items()))


@check_of(
    "p",
    "margin",
    mistakes={
        "z": "it leaves out the 1.96, so its interval reaches only one standard error each way",
        "z once": "the 1.96 is not squared, though the margin is",
        "root": "the margin is not squared, but the error falls only with the square root of n",
        "nearest": "it rounds to the nearest whole number, which may be too few games",
        "down": "it rounds down, which leaves the interval a little too wide",
        "fraction": "it does not round, and there is no such thing as part of a game",
    },
    hint="1.96 standard errors must come to `margin` or less",
)
def games_needed(attempt: Attempt) -> None:
    compare(attempt, _chances_and_margins, _games_needed)


def _chances_and_margins(rng: Random) -> list[Arguments]:
    # The extra 0.003 keeps the answers clear of whole numbers, where rounding error would decide.
    margins = (0.1, 0.05, 0.03, 0.011) * 3
    return [(round(rng.randint(5, 95) / 100 + 0.003, 3), margin) for margin in margins]


def _games_needed(p: float, margin: float, bug: str = "") -> float:
    factor = {"z": 1, "z once": 1.96}.get(bug, 1.96**2)
    games = factor * p * (1 - p) / (margin if bug == "root" else margin**2)
    rounded = {"down": math.floor(games), "nearest": round(games), "fraction": games}
    return rounded.get(bug, math.ceil(games))


@check_of(
    "f",
    "low",
    "high",
    "samples",
    mistakes={
        "range": "its points are not spread over the range from `low` to `high`",
        "width": "it returns the mean height, and does not multiply by the width",
        "high": "it takes the width to be `high`, which is right only when `low` is 0",
        "sum": "it adds the heights up, and does not divide by how many there are",
        "total": "it adds the heights up, and neither averages them nor multiplies by the width",
    },
    hint="ask `f` for its value at `samples` random points between `low` and `high`",
)
def integrate(attempt: Attempt) -> None:
    samples = 4000
    results = [_Integral(attempt, low, high, samples) for low, high in [(0, 3), (2, 6), (-4, -1)]]
    for each in results:
        where = f"f(x) = x², low = {each.low}, high = {each.high}, samples = {samples}"
        did, expected = f"returned {describe(each.answer)}", f"about {each.exact:.3g}"
        if each.points and not each.covers_the_range():
            seen = f"it asked about x from {min(each.points):.2f} to {max(each.points):.2f}"
            raise WrongAnswer(
                where, did, expected, "range" if len(set(each.points)) > 1 else "", seen
            )
        if not each.fits(""):
            mistakes = attempt.exercise.mistakes
            mistake = only_fitting(mistakes, lambda bug: all(r.fits(bug) for r in results))
            raise WrongAnswer(where, did, expected, mistake)

    # With a flat curve there is no luck, so even a small error shows.
    flat_area = attempt(lambda x: 0 * x + 3, 1, 3, 10)
    if not matches(flat_area, 6.0):
        where = "f(x) = 3, low = 1, high = 3, samples = 10"
        raise WrongAnswer(where, f"returned {describe(flat_area)}", "6")


class _Integral:
    """One call, and the points at which it asked for the height."""

    def __init__(self, attempt: Attempt, low: int, high: int, samples: int) -> None:
        self.low, self.high, self.samples = low, high, samples
        self.exact = (high**3 - low**3) / 3
        self.points: list[float] = []
        self.answer = attempt(self._height, low, high, samples)

    def _height(self, x: Any) -> Any:
        self.points += np.ravel(x).tolist()  # a student may pass all the points at once
        return x * x

    def covers_the_range(self) -> bool:
        reaches_low = self.low <= min(self.points) < self.low + 0.1
        return reaches_low and self.high - 0.1 < max(self.points) <= self.high

    def fits(self, bug: str) -> bool:
        width = self.high - self.low
        factors = {"": width, "width": 1, "high": self.high}
        factors |= {"sum": width * self.samples, "total": self.samples}
        number = as_number(self.answer)
        if number is None or bug not in factors:
            return False
        return math.isclose(number, self.exact / width * factors[bug], rel_tol=0.1)
