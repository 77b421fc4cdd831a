"""Checks of Monte Carlo players.

Their moves depend on luck, so no one move is right. Instead, the check watches the random games
that the answer plays, scores those same games itself, and sees whether the move follows from them.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import Mistakes, as_legal_move, find_mistake
from ttt.classroom.diagnosis import WrongAnswer
from ttt.classroom.exercises import exercise
from ttt.classroom.positions import random_positions
from ttt.classroom.puzzles import leaves, parent_of, start_puzzle
from ttt.core.state import Move, O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import listed, square_name
from ttt.games.tictactoe import TicTacToe

CHOOSING_MISTAKES = {
    "zero": "the best score starts from 0, so no move is found when all the scores are negative",
    "worst": "it picks the lowest score, or scores from the opponent's side",
    "for X": "it scores from X's side even when O is to move",
    "draw lost": "draws are scored, as losses; they should score nothing",
    "draw won": "draws are scored, as wins; they should score nothing",
}


class _WatchedBoard(TicTacToe):
    """Tic-tac-toe that keeps the end of every game played from it. Make one with `_watch`."""

    ends: ClassVar[list["_WatchedBoard"]]
    first_move: Move | None = None  # since the watching began

    @classmethod
    def copy_of(cls, state: TicTacToe) -> Self:
        return object.__new__(cls)._set_up(state.grid, state.bitboard, state.player)

    def play(self, move: Move) -> Self:
        after = super().play(move)
        after.first_move = self.first_move or after.last_move
        if after.over:
            self.ends.append(after)
        return after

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
    move: Move  # the one that it chose
    ends: list[_WatchedBoard]  # of the games that it played


# Each move's score from a decision's games, as an answer with the given bug would count it.
Scorer = Callable[[_Decision, str], Mapping[Move, float]]


def _require_best_scores(
    attempt: Attempt, decisions: list[_Decision], scorer: Scorer, mistakes: Mistakes, hint: str
) -> None:
    def fits(decision: _Decision, bug: str = "") -> bool:
        scores = scorer(decision, bug)
        if bug == "zero" and max(scores.values()) <= 0:
            return True  # it finds no move, and may fall back on any
        target = min(scores.values()) if bug == "worst" else max(scores.values())
        return math.isclose(scores[decision.move], target)

    def explains_every_answer(bug: str) -> bool:
        return all(fits(decision, bug) for decision in decisions)

    for decision in decisions:
        if fits(decision):
            continue
        scores = scorer(decision, "")
        tally = ", ".join(f"{square_name(move)} {score:+g}" for move, score in scores.items())
        best_score = max(scores.values())
        best_moves = [move for move in scores if scores[move] == best_score]
        raise WrongAnswer(
            attempt.describe_call((decision.state, decision.trials)),
            f"played {square_name(decision.move)}, but the games that it played score {tally}",
            listed(best_moves).replace(" and ", " or "),
            find_mistake(mistakes, explains_every_answer),
            hint,
        )


def _result(end: TicTacToe, mover: int, bug: str) -> int:
    result = end.utility(X if bug == "for X" else mover)
    if bug == "draw lost" and result == 0:
        return -1
    if bug == "draw won" and result == 0:
        return 1
    return result


@exercise("state", "trials")
def monte_carlo(attempt: Attempt) -> None:
    decisions = []
    for state in _positions_with_a_choice(attempt):
        trials = attempt.rng.choice([2, 3, 5, 9, 15])
        watched = _watch(state)
        answer = attempt(watched, trials)
        if answer is not None:  # None gets a better diagnosis from `as_legal_move`
            _require_game_count(attempt, watched.ends, trials)
        move = as_legal_move(attempt, answer, state)
        decisions.append(_Decision(state, trials, move, watched.ends))
    if all(len(set(decision.ends)) == 1 for decision in decisions):
        did = "played the same game in every trial"
        raise WrongAnswer("", did, cause="its moves are not random")

    empties_scored = "empty squares are scored; they should score nothing"
    mistakes = {
        **CHOOSING_MISTAKES,
        # These two mistakes always choose the same move.
        "own": "empty squares are scored as the opponent's, or the opponent's are not scored "
        "at all",
        "empty mine": empties_scored,
        "empty loser": empties_scored,
        "no flip": "there is no sign flip on a loss: then your squares lose, and the others gain",
        "wins only": "lost games are left out; they count too, with the signs flipped",
    }
    hint = "compare with the table in lesson 03"
    _require_best_scores(attempt, decisions, _square_scores, mistakes, hint)


def _positions_with_a_choice(attempt: Attempt) -> list[TicTacToe]:
    """Those with the fewest moves come first."""
    reverse = TicTacToe(reverse=True)
    states = []
    for start in TicTacToe(), TicTacToe(first=O), reverse, TicTacToe(4, 3, reverse=True):
        states += random_positions(start, attempt.rng, 50)
    # Late in reverse play, all the scores can be negative.
    states += random_positions(reverse, attempt.rng, 200, most_empty=5)
    states.sort(key=lambda state: len(state.moves()))
    return [state for state in states if len(state.moves()) > 1]


def _require_game_count(attempt: Attempt, ends: list[_WatchedBoard], trials: int) -> None:
    """One game for each trial. An answer may replay all its games, to see their boards."""
    repeats, left_over = divmod(len(ends), trials)
    if repeats > 0 and left_over == 0:
        times_reached = Counter(ends).values()
        if all(times % repeats == 0 for times in times_reached):
            return

    if len(ends) == 1:
        cause = "one board is reused across trials: start each from the state that you were given"
    elif repeats > 0:
        cause = "play `trials` games in all, not that many for each move"
    else:
        cause = "each trial must go through state.play to the end of the game"
    did = f"played {len(ends)} games to the end"
    raise WrongAnswer(attempt.describe_call(), did, f"{trials} games", cause)


def _square_scores(decision: _Decision, bug: str) -> dict[Move, int]:
    """In each game, the winner's squares gain a point and the loser's lose one."""
    mover = decision.state.player
    sign_of_mark = {mover: 1, opponent(mover): -1, EMPTY: 0}
    if bug == "own":
        sign_of_mark[opponent(mover)] = 0
    elif bug == "empty mine":
        sign_of_mark[EMPTY] = 1

    scores = dict.fromkeys(decision.state.moves(), 0)
    for end in decision.ends:
        result = _result(end, mover, bug)
        if bug == "no flip":
            result = abs(result)
        elif bug == "wins only":
            result = max(result, 0)

        board = end.board
        for square in scores:
            mark = board[square]
            scores[square] += result * sign_of_mark[mark]
            if bug == "empty loser" and mark == EMPTY:
                scores[square] -= abs(result)
    return scores


@exercise("state", "trials")
def flat_monte_carlo(attempt: Attempt) -> None:
    states = random_positions(TicTacToe(), attempt.rng, 60)
    states += random_positions(TicTacToe(reverse=True), attempt.rng, 60)
    decisions = []
    for state in states:
        trials = attempt.rng.choice([3, 8])
        watched = _watch(state)
        move = as_legal_move(attempt, attempt(watched, trials), state)
        decision = _Decision(state, trials, move, watched.ends)
        _require_games_after_each_move(attempt, decision)
        decisions.append(decision)
    hint = "a move's score is the mean utility of its games"
    _require_best_scores(attempt, decisions, _mean_results, CHOOSING_MISTAKES, hint)

    lose_or_win = start_puzzle(parent_of(leaves(-1, 1)), attempt.rng)
    _, winning_move = lose_or_win.moves()
    move = as_legal_move(attempt, attempt(lose_or_win, 3), lose_or_win)
    if move != winning_move:
        raise WrongAnswer(attempt.describe_call(), "played a1", "b1", "it must work for any game")


def _require_games_after_each_move(attempt: Attempt, decision: _Decision) -> None:
    moves = decision.state.moves()
    if len(moves) == 1:  # a forced move needs no games
        return
    games_after = Counter(end.first_move for end in decision.ends)
    for move in moves:
        games = games_after[move]
        if games == decision.trials:
            continue
        if games > 0 and decision.state.play(move).over:  # one look at such a move is enough
            continue
        did = f"played {games} games after {square_name(move)}"
        expected = f"{decision.trials} games after each legal move"
        raise WrongAnswer(attempt.describe_call(), did, expected)


def _mean_results(decision: _Decision, bug: str) -> dict[Move, float]:
    results_after: dict[Move, list[int]] = {move: [] for move in decision.state.moves()}
    for end in decision.ends:
        results_after[end.first_move].append(_result(end, decision.state.player, bug))

    means = {}
    for move, results in results_after.items():
        if results:
            means[move] = sum(results) / len(results)
        else:
            means[move] = -2.0  # below any true mean
    return means
