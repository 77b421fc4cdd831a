"""Checks of Monte Carlo players.

Their moves depend on luck, so no one move is right. Instead, the check watches the random games
that the answer plays, scores those same games itself, and sees whether the move follows from them.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Self

from ttt.core.state import Move, O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import square_name
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.comparison import only_fitting
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_legal_move
from ttt_classroom.sheets.positions import Watched, any_of, random_positions
from ttt_classroom.sheets.puzzles import PuzzleNode, leaves, start_puzzle

CHOOSING_MISTAKES = {
    "zero": "it goes wrong only when no score is above 0, as happens if the best score so far "
    "starts at 0",
    "worst": "it picks the move with the lowest score, or scores from the opponent's side",
    "for X": "it scores from X's side, even when O is to move",
    "at the end": "it scores for whoever is to move when the game has ended, and not for the "
    "player who is choosing",
    "draw lost": "it scores a draw as a loss. A draw should score nothing",
    "draw won": "it scores a draw as a win. A draw should score nothing",
    "wins only": "it leaves out the games that were lost, and they count too",
    "last game": "only its last game counts, so the scores are replaced and not added up",
    "reused": "only one trial plays a game, as happens if each starts from where the last "
    "one ended",
}


class _WatchedBoard(Watched, TicTacToe):
    """Tic-tac-toe that keeps the end of every game played from it. Make one with `_watch`."""

    ends: ClassVar[list["_WatchedBoard"]]
    first_move: Move | None = None  # since the watching began
    is_uncounted = False

    @classmethod
    def copy_of(cls, state: TicTacToe) -> Self:
        return object.__new__(cls)._set_up(state.grid, state.bitboard, state.player)

    def play(self, move: Move) -> Self:
        after = super().play(move)
        after.first_move = self.first_move or after.last_move
        after.is_uncounted = True
        return after

    def __getattribute__(self, name: str) -> Any:
        """An ending counts once it is looked at, since an answer may make some that it discards."""
        if name in ("over", "winner", "board", "moves", "utility") and self.is_uncounted:
            self.is_uncounted = False
            if self.over:
                self.ends.append(self)
        return super().__getattribute__(name)

    def __copy__(self) -> Self:
        return self  # a true copy would forget its first move

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _watch(state: TicTacToe) -> _WatchedBoard:
    # States of different classes are never equal, so no cache carries over to another call.
    class Watched(_WatchedBoard):
        ends = []

    return Watched.copy_of(state)


@dataclass
class _Decision:
    """One call of the student's function."""

    state: TicTacToe
    trials: int
    move: Move | None  # the one that it chose
    ends: list[_WatchedBoard]  # of the games that it played


def _decide(attempt: Attempt, state: TicTacToe, trials: int) -> _Decision:
    watched = _watch(state)
    answer = attempt(watched, trials)
    move = None if answer is None else as_legal_move(attempt, answer, state)
    return _Decision(state, trials, move, watched.ends)


# Each move's score from a decision's games, as an answer with the given bug would count it.
Scorer = Callable[[_Decision, str], Mapping[Move, float]]


def _require_best_scores(attempt: Attempt, decisions: Iterator[_Decision], scorer: Scorer) -> None:
    def fits(decision: _Decision, bug: str = "") -> bool:
        scores = scorer(decision, bug)
        if bug == "zero" and max(scores.values()) <= 0:
            return True  # it finds no move, and may fall back on any
        target = min(scores.values()) if bug == "worst" else max(scores.values())
        return decision.move is not None and math.isclose(scores[decision.move], target)

    made = []
    for decision in decisions:
        made.append(decision)
        if fits(decision):
            continue
        if not attempt.explains:
            raise WrongAnswer("", "is wrong")
        with suppress(WrongAnswer):
            made.extend(decisions)
        mistakes = attempt.exercise.mistakes
        mistake = only_fitting(mistakes, lambda bug: all(fits(each, bug) for each in made))

        scores = scorer(decision, "")
        tally = ", ".join(f"{square_name(move)} {score:+.3g}" for move, score in scores.items())
        best_moves = [move for move in scores if scores[move] == max(scores.values())]
        raise WrongAnswer(
            (decision.state, decision.trials),
            "returned None" if decision.move is None else f"played {square_name(decision.move)}",
            any_of(best_moves),
            mistake,
            f"the games that it played give the scores {tally}",
        )
    if all(len(set(decision.ends)) <= len(decision.state.moves()) for decision in made):
        raise WrongAnswer("", "played the same games in every trial", "each move drawn at random")


def _result(end: TicTacToe, mover: int, bug: str) -> int:
    result = end.utility({"for X": X, "at the end": end.player}.get(bug, mover))
    if result == 0:
        return {"draw lost": -1, "draw won": 1}.get(bug, 0)
    return {"no flip": 1, "wins only": max(result, 0)}.get(bug, result)


EMPTIES_SCORED = "it scores the squares that were still empty at the end. They should score nothing"


@check_of(
    "state",
    "trials",
    mistakes={
        **CHOOSING_MISTAKES,
        # These two mistakes always choose the same move.
        "own": "only the player's own squares make a difference: the opponent's are not scored, or "
        "empty ones are scored as the opponent's",
        "empty mine": EMPTIES_SCORED,
        "empty loser": EMPTIES_SCORED,
        "no flip": "it scores a lost game like a won one. After a loss, the player's own squares "
        "must lose a point, and the opponent's must gain one",
        "each move": "it plays `trials` games for each move, and must play that many in all",
    },
    hint="in each game the winner's squares gain a point, and the loser's lose one",
)
def monte_carlo(attempt: Attempt) -> None:
    def decisions() -> Iterator[_Decision]:
        for state, trials in attempt.cases(_positions_with_a_choice):
            decision = _decide(attempt, state, trials)
            _require_game_count(decision)
            yield decision

    _require_best_scores(attempt, decisions(), _square_scores)


def _positions_with_a_choice(rng: Random) -> list[tuple[TicTacToe, int]]:
    """Each has a number of trials. Those with the fewest moves come first."""
    reverse = TicTacToe(reverse=True)
    states = []
    for start in TicTacToe(), TicTacToe(first=O), reverse, TicTacToe(4, 3, reverse=True):
        states += random_positions(start, rng, 36)
    # Late in reverse play, all the scores can be negative.
    states += random_positions(reverse, rng, 150, most_empty=5)
    states.sort(key=lambda state: len(state.moves()))
    return [(state, rng.choice([3, 3, 5, 9, 15])) for state in states if len(state.moves()) > 1]


def _require_game_count(decision: _Decision) -> None:
    """One game for each trial. An answer may replay all its games, to see their boards."""
    ends, trials, moves = decision.ends, decision.trials, decision.state.moves()
    repeats, left_over = divmod(len(ends), trials)
    is_replayed = repeats > 0 and all(times % repeats == 0 for times in Counter(ends).values())
    if is_replayed and left_over == 0:
        return

    mistake = ""
    if len(ends) == 1:
        mistake = "reused"
    elif len(ends) == trials * len(moves):
        mistake = "each move"
    did = f"played {_games(len(ends))} to the end"
    raise WrongAnswer((decision.state, trials), did, _games(trials), mistake)


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count} games"


def _square_scores(decision: _Decision, bug: str) -> dict[Move, int]:
    """In each game, the winner's squares gain a point and the loser's lose one."""
    mover = decision.state.player
    sign_of_mark = {mover: 1, opponent(mover): -1, EMPTY: 0}
    if bug == "own":
        sign_of_mark[opponent(mover)] = 0
    elif bug == "empty mine":
        sign_of_mark[EMPTY] = 1

    scores = dict.fromkeys(decision.state.moves(), 0)
    for end in decision.ends[-1:] if bug == "last game" else decision.ends:
        result = _result(end, mover, bug)
        board = end.board
        for square in scores:
            mark = board[square]
            scores[square] += result * sign_of_mark[mark]
            if bug == "empty loser" and mark == EMPTY:
                scores[square] -= abs(result)
    return scores


@check_of(
    "state",
    "trials",
    mistakes={
        **CHOOSING_MISTAKES,
        # For a mean, these two mistakes always choose the same move.
        **dict.fromkeys(["draw lost", "wins only"], "it scores a draw the same as a loss"),
        "no move": "it plays its random games from `state` itself, without first making the move "
        "that they are meant to test",
    },
    hint="a move's score is the mean result, for the mover, of `trials` games that start with it",
)
def flat_monte_carlo(attempt: Attempt) -> None:
    def decisions() -> Iterator[_Decision]:
        for state, trials in attempt.cases(_positions_to_sample):
            decision = _decide(attempt, state, trials)
            _require_games_after_each_move(decision)
            yield decision

    _require_best_scores(attempt, decisions(), _mean_results)

    lose_or_win = start_puzzle(PuzzleNode(leaves(-1, 1)), O)
    if as_legal_move(attempt, attempt(lose_or_win, 3), lose_or_win) != lose_or_win.moves()[1]:
        raise WrongAnswer((lose_or_win, 3), "played a1", "b1")


def _positions_to_sample(rng: Random) -> list[tuple[TicTacToe, int]]:
    states = random_positions(TicTacToe(), rng, 50)
    states += random_positions(TicTacToe(reverse=True), rng, 50)
    return [(state, rng.choice([3, 8])) for state in states if len(state.moves()) > 1]


def _require_games_after_each_move(decision: _Decision) -> None:
    state, trials = decision.state, decision.trials
    games_after = Counter(end.first_move for end in decision.ends)
    for move in state.moves():
        games = games_after[move]
        if games == trials or (games > 0 and state.play(move).over):  # one look at that is enough
            continue
        mistake = ""
        if set(games_after.values()) == {1} and len(games_after) == len(state.moves()):
            mistake = "reused"
        elif len(decision.ends) == trials * len(state.moves()):
            mistake = "no move"
        did = f"played {_games(games)} that began with {square_name(move)}"
        raise WrongAnswer((state, trials), did, f"{trials} games for each legal move", mistake)


def _mean_results(decision: _Decision, bug: str) -> dict[Move, float]:
    results_after: dict[Move, list[int]] = {move: [] for move in decision.state.moves()}
    for end in decision.ends:
        results_after[end.first_move].append(_result(end, decision.state.player, bug))
    return {
        move: results[-1] if bug == "last game" else sum(results) / len(results)
        for move, results in results_after.items()
    }
