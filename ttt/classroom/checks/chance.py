"""Checks of random games, exact chances and Monte Carlo."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from ttt.classroom.attempt import NOTHING, Attempt, Wrong, compare, exercise, shown
from ttt.classroom.checks.search import legal
from ttt.classroom.puzzles import Spot, fork, grow, positions, puzzle
from ttt.core.state import DRAW, Move, O, X
from ttt.formats.moves import listed, square_name
from ttt.games.tictactoe import TicTacToe


@exercise("state")
def random_game(attempt: Attempt) -> None:
    ends = [Spot(result=result) for result in (1, 0, -1, 1, -1)]
    root = fork([ends[0], fork(ends[1:4]), ends[4]])
    counts: Counter[Spot] = Counter()
    for state in [puzzle(ends[0], attempt.dice), TicTacToe()] + [puzzle(root, attempt.dice)] * 3000:
        end = attempt(state)
        if not getattr(end, "over", False):
            cause = NOTHING if end is None else "play on until state.over, and return that state"
            raise Wrong(attempt.where(), f"returned {shown(end)}", "a finished state", cause)
        counts[getattr(end, "spot", root)] += 1
    for spot, chance in zip(ends, [1 / 3, 1 / 9, 1 / 9, 1 / 9, 1 / 3]):
        if abs(counts[spot] / 3000 - chance) > 0.045:
            did = f"reached ending {ends.index(spot) + 1}, counting from the top, "
            did += f"in {counts[spot] / 3000:.0%} of its games"
            cause = "the legal moves are not all equally likely: is one left out, or counted twice?"
            raise Wrong(attempt.where(), did, f"about {chance:.0%}", cause)


def _small_games(attempt: Attempt) -> list[Any]:
    trees = [puzzle(grow(attempt.dice, n, ends=0.3), attempt.dice) for n in (1, 2, 2, 3, 3, 4) * 4]
    trees.sort(key=lambda state: len(list(state.spot.walk(9))))
    return trees + positions(TicTacToe(), attempt.dice, 10, most_room=5)


def _endings(state: Any, bug: str) -> list[tuple[Any, int, float]]:
    """Every complete game from here: its winner, its length and its chance."""
    if state.over:
        return [(state.winner, 0, 1.0)]
    moves = state.moves()
    later = [ending for move in moves for ending in _endings(state.play(move), bug)]
    if bug == "games":
        return [(winner, n + 1, 1 / len(later)) for winner, n, _ in later]
    return [(winner, n + 1, p / (1 if bug == "sum" else len(moves))) for winner, n, p in later]


COUNTING = {
    "games": "it counts all complete games as equally likely, but a short one is likelier",
    "sum": "it adds the chances after each move, without dividing by the number of moves",
}


@exercise("state", "result")
def exact_chance(attempt: Attempt) -> None:
    def right(state: Any, result: int, bug: str = "") -> float:
        return sum(chance for winner, _, chance in _endings(state, bug) if winner == result)

    cases = [(state, result) for state in _small_games(attempt) for result in (X, O, DRAW)]
    compare(attempt, cases, right, COUNTING, "average over the legal moves; a draw's winner is 0")


@exercise("state")
def length_chances(attempt: Attempt) -> None:
    def right(state: Any, bug: str = "") -> dict[int, float]:
        chances: dict[int, float] = {}
        for _, length, chance in _endings(state, bug):
            chances[length + (bug == "one")] = chances.get(length + (bug == "one"), 0) + chance
        return chances

    mistakes = COUNTING | {"one": "each length is one too many; a finished game has 0 moves left"}
    cases = [(state,) for state in _small_games(attempt)]
    compare(attempt, cases, right, mistakes, "add 1 to each length after a move, and average")


@exercise("p", "margin")
def games_needed(attempt: Attempt) -> None:
    def right(p: float, margin: float, bug: str = "") -> int:
        games = (
            (1 if bug == "z" else 1.96) ** 2 * p * (1 - p) / margin ** (1 if bug == "root" else 2)
        )
        rounding: Any = {"down": math.floor, "nearest": round}.get(bug, math.ceil)
        return rounding(games)

    cases = [(attempt.dice.randint(5, 95) / 100 + 0.003, m) for m in (0.1, 0.05, 0.03, 0.011) * 3]
    mistakes = {
        "z": "a 95% interval is 1.96 standard errors each way, not one",
        "root": "the error falls with the square root of n, so the margin must be squared",
        "nearest": "it rounds to the nearest number, and must round up",
        "down": "it rounds down, which leaves the interval a little too wide",
    }
    compare(attempt, cases, right, mistakes, "solve 1.96 × sqrt(p(1 - p) / n) = margin for n")


@exercise("f", "low", "high", "samples")
def integrate(attempt: Attempt) -> None:
    for low, high in [(0, 1), (0, 3), (2, 5), (-4, -1)]:
        points: list[float] = []

        def f(x: Any, points: Any = points) -> Any:
            points.extend(x.tolist() if getattr(x, "ndim", 0) else [x])
            return x * x

        answer, exact = attempt(f, low, high, 4000), (high**3 - low**3) / 3
        cause = "the estimate is the mean of f at the points, times the width of the range"
        if points and not low <= min(points) < low + 0.1 < high - 0.1 < max(points) <= high:
            cause = "its points do not cover the range from low to high"
        if not hasattr(answer, "__float__") or abs(answer / exact - 1) > 0.1:
            where = f"f(x) = x²\n{attempt.where()}"
            raise Wrong(where, f"returned {shown(answer)}", f"about {exact:.3g}", hint=cause)


def _watched(state: TicTacToe) -> tuple[Any, list[Any]]:
    """A copy of the state, and a list that receives the end of each game played from it."""
    ends: list[Any] = []

    class Watched(TicTacToe):
        first: Move = None

        def play(self, move: Move) -> Any:
            after = super().play(move)
            after.first = self.first or after.last_move
            ends.extend([after] * after.over)
            return after

        def __deepcopy__(self, _: Any = None) -> Any:
            return self

        __copy__ = __deepcopy__

    return object.__new__(Watched)._set_up(state.grid, state.bitboard, state.player), ends


def _played(attempt: Attempt, ends: list[Any], wanted: int) -> list[Any]:
    """The games that the answer played. One that it replayed, to see the board, counts once."""
    repeats, counts = len(ends) // wanted, Counter(ends)
    if len(ends) == wanted * repeats > 0 and all(n % repeats == 0 for n in counts.values()):
        return ends
    cause = "each trial must go through state.play to the end of the game"
    if repeats:
        cause = "play `trials` games in all, not that many for each move"
    if len(ends) == 1:
        cause = "one board is reused across trials: start each from the state that you were given"
    raise Wrong(attempt.where(), f"played {len(ends)} games to the end", f"{wanted} games", cause)


def _runs(attempt: Attempt) -> list[Any]:
    """For many positions: the call's arguments, the move chosen, and the games behind it."""
    boards = TicTacToe(), TicTacToe(first=O), TicTacToe(reverse=True), TicTacToe(4, 3, True)
    states = [state for board in boards for state in positions(board, attempt.dice, 50)]
    # Late in reverse play, all the scores can be negative.
    states += positions(boards[2], attempt.dice, 200, most_room=5)
    runs = []
    for state in sorted(states, key=lambda state: len(state.moves())):
        if len(state.moves()) > 1:
            (watched, ends), trials = _watched(state), attempt.dice.choice([2, 3, 5, 9, 15])
            answer = attempt(watched, trials)
            ends = ends if answer is None else _played(attempt, ends, trials)
            runs.append(((state, trials), legal(attempt, answer, state), ends))
    if all(len(set(ends)) == 1 for _, _, ends in runs):
        raise Wrong("", "played the same game in every trial", cause="its moves are not random")
    return runs


def _judge(
    attempt: Attempt, runs: Any, scores: Callable[..., Any], mistakes: dict[str, str], hint: str
) -> None:
    def fits(run: Any, bug: str = "") -> bool:
        (state, _), move, ends = run
        totals = scores(state, ends, bug)
        if bug == "zero" and max(totals.values()) <= 0:
            return True
        return math.isclose(totals[move], (min if bug == "worst" else max)(totals.values()))

    for run in runs:
        if not fits(run):
            totals = scores(run[0][0], run[2], "")
            tally = ", ".join(f"{square_name(move)} {n:+g}" for move, n in totals.items())
            best = listed(move for move in totals if totals[move] == max(totals.values()))
            fitting = (text for bug, text in mistakes.items() if all(fits(r, bug) for r in runs))
            did = f"played {square_name(run[1])}, but the games that it played score {tally}"
            raise Wrong(
                attempt.where(run[0]), did, best.replace(" and ", " or "), next(fitting, ""), hint
            )


CHOOSING = {
    "zero": "the best score starts from 0, so no move is found when all the scores are negative",
    "worst": "it picks the lowest score, or scores from the opponent's side",
    "for X": "it scores from X's side even when O is to move",
    "draw lost": "draws are scored, as losses; they should score nothing",
    "draw won": "draws are scored, as wins; they should score nothing",
}


def _result(end: Any, mover: int, bug: str) -> int:
    result = end.utility(X if bug == "for X" else mover)
    return result or {"draw lost": -1, "draw won": 1}.get(bug, 0)


@exercise("state", "trials")
def monte_carlo(attempt: Attempt) -> None:
    def scores(state: Any, ends: list[Any], bug: str) -> dict[Move, int]:
        totals = dict.fromkeys(state.moves(), 0)
        worth = {state.player: 1, 3 - state.player: 0 if bug == "own" else -1}
        worth[0] = int(bug == "empty mine")
        for end in ends:
            result, board = _result(end, state.player, bug), end.board
            result = {"no flip": abs(result), "wins only": max(result, 0)}.get(bug, result)
            for move in totals:
                if bug == "empty loser" and not board[move]:
                    totals[move] -= abs(result)
                totals[move] += result * worth[board[move]]
        return totals

    empties = "empty squares are scored; they should score nothing"
    alike = "empty squares are scored as the opponent's, or the opponent's are not scored at all"
    mistakes = CHOOSING | {"own": alike}  # those two mistakes always choose the same move
    mistakes |= dict.fromkeys(["empty mine", "empty loser"], empties)
    mistakes |= {
        "no flip": "there is no sign flip on a loss: then your squares lose, and the others gain",
        "wins only": "lost games are left out; they count too, with the signs flipped",
    }
    _judge(attempt, _runs(attempt), scores, mistakes, "compare with the table in lesson 03")


@exercise("state", "trials")
def flat_monte_carlo(attempt: Attempt) -> None:
    def scores(state: Any, ends: list[Any], bug: str) -> dict[Move, float]:
        results: dict[Move, list[int]] = {move: [] for move in state.moves()}
        for end in ends:
            results[end.first].append(_result(end, state.player, bug))
        return {move: sum(each) / len(each) if each else -2 for move, each in results.items()}

    runs, boards = [], (TicTacToe(), TicTacToe(reverse=True))
    for state in [state for board in boards for state in positions(board, attempt.dice, 60)]:
        (watched, ends), trials = _watched(state), attempt.dice.choice([3, 8])
        move = legal(attempt, attempt(watched, trials), state)
        played = Counter(end.first for end in ends)
        for first in state.moves() if len(state.moves()) > 1 else []:
            if played[first] != trials and not (played[first] and state.play(first).over):
                did = f"played {played[first]} games after {square_name(first)}"
                raise Wrong(attempt.where(), did, f"{trials} games after each legal move")
        runs.append(((state, trials), move, ends))
    _judge(attempt, runs, scores, CHOOSING, "a move's score is the mean utility of its games")
    state = puzzle(fork([Spot(result=-1), Spot(result=1)]), attempt.dice)
    if legal(attempt, attempt(state, 3), state) != (0, 1):
        raise Wrong(attempt.where(), "played a1", "b1", "it must work for any game")
