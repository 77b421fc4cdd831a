"""Checks of experiments, and of heuristics and agents that must beat a baseline."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import cast

from ttt import heuristics
from ttt.agents.base import best_moves
from ttt.agents.checks import checked
from ttt.agents.simple import Greedy
from ttt.arena.matches import quiet_match
from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import matches
from ttt.classroom.diagnosis import NO_MOVE, WrongAnswer, cause_if_none, describe
from ttt.classroom.exercises import exercise
from ttt.core.deepening import search_root
from ttt.core.minimax import SearchContext
from ttt.core.state import Agent, Heuristic, Move, State
from ttt.formats.moves import listed
from ttt.formats.scores import with_interval
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.tictactoe import TicTacToe

PAIRS = 30  # of games, in a fair match


@dataclass
class _Turn:
    agent_name: str  # "a" or "b"
    state: State
    move: Move

    @property
    def next_state(self) -> State:
        return self.state.play(self.move)


@exercise("start", "a", "b", "pairs")
def fair_match(attempt: Attempt) -> None:
    for start in Isolation(5), TicTacToe(4):  # the second has draws
        _check_match(attempt, start)


def _check_match(attempt: Attempt, start: State) -> None:
    """The two agents note every turn that they take, which shows what games were played."""
    turns: list[_Turn] = []

    def recording_agent(name: str) -> Agent:
        def agent(state: State) -> Move:
            moves = state.moves()
            move = moves[0] if name == "a" else moves[len(moves) // 2]
            turns.append(_Turn(name, state, move))
            return move

        return agent

    score = attempt(start, recording_agent("a"), recording_agent("b"), PAIRS)
    games = _split_into_games(turns)
    where = (
        f"With two agents that always make the same move in the same position, and pairs = {PAIRS}:"
    )
    if len(games) != 2 * PAIRS:
        raise WrongAnswer(where, f"played {len(games)} games", f"{2 * PAIRS}: two for each pair")
    _require_paired_openings(games, where)

    expected = sum(_points_for_a(game) for game in games) / len(games)
    if not matches(score, expected):
        did = f"returned {describe(score)}"
        hint = "add up a's points on either side, a draw counting half, and divide by 2 × pairs"
        raise WrongAnswer(where, did, describe(expected), cause_if_none(score), hint)


def _split_into_games(turns: list[_Turn]) -> list[list[_Turn]]:
    """A new game begins wherever a turn does not follow from the one before."""
    games: list[list[_Turn]] = []
    previous = None
    for turn in turns:
        if previous is None or previous.next_state != turn.state:
            games.append([])
        games[-1].append(turn)
        previous = turn
    return games


def _require_paired_openings(games: list[list[_Turn]], where: str) -> None:
    first_turns = [game[0] for game in games]
    openings = Counter((turn.agent_name, turn.state) for turn in first_turns)
    if len(openings) < 10:
        did = f"played only {len(openings)} different games"
        cause = "two deterministic agents replay one game; open each pair with two random moves"
        raise WrongAnswer(where, did, f"about {2 * PAIRS}", cause)
    for turn in first_turns:
        if openings["a", turn.state] != openings["b", turn.state]:
            did = "did not give both agents each side of each opening"
            cause = (
                "the openings are not paired: draw one, and play it twice with the sides swapped"
            )
            raise WrongAnswer(where, did, cause=cause)


def _points_for_a(game: list[_Turn]) -> float:
    """1 for a win, a half for a draw, and 0 for a loss."""
    last_turn = game[-1]
    movers_result = last_turn.next_state.utility(last_turn.state.player)
    result = movers_result if last_turn.agent_name == "a" else -movers_result
    return (result + 1) / 2


@exercise("state", "player")
def isolation_heuristic(attempt: Attempt) -> None:
    hint = "it knows little that mobility does not; look at where the moves lead"
    _must_beat_mobility(attempt, Isolation(), games=400, target=0.58, hint=hint)


@exercise("state", "player")
def othello_heuristic(attempt: Attempt) -> None:
    hint = "corners, and the squares beside empty ones, matter most"
    _must_beat_mobility(attempt, Othello(), games=80, target=0.75, hint=hint)


@exercise("state")
def agent(attempt: Attempt) -> None:
    def students_agent(state: State) -> Move:
        answer = attempt(state)
        try:
            return cast(Othello, state).play(answer).last_move
        except ValueError:
            did = f"returned {describe(answer)}"
            expected = f"one of {listed(state.moves())}"
            cause = NO_MOVE if answer is None else "choose among state.moves(), which may be [PASS]"
            raise WrongAnswer(attempt.describe_call(), did, expected, cause) from None

    # Few games, since an agent may think for as long as the tournament allows.
    hint = "search two plies or more, with a heuristic that knows about corners"
    baseline = _Baseline("Greedy", Greedy(), games=8, target=0.7)
    _must_beat(attempt, Othello(), students_agent, baseline, hint)


@dataclass
class _Baseline:
    """An opponent, and the score to reach against it."""

    name: str
    agent: Agent
    games: int
    target: float


def _must_beat(
    attempt: Attempt, start: State, students_agent: Agent, baseline: _Baseline, hint: str
) -> None:
    opening_plies = 4 if isinstance(start, Othello) else 2
    seed = attempt.rng.getrandbits(32)
    result = quiet_match(start, students_agent, baseline.agent, baseline.games, opening_plies, seed)
    if result.score >= baseline.target:
        return

    where = f"In {baseline.games} games against {baseline.name}:"
    did = f"scored {with_interval(result.score, *result.interval)}"
    cause = hint
    if result.score < 0.15:
        cause = "is its sign right? Higher must mean better for `player`"
    raise WrongAnswer(where, did, f"{baseline.target:.0%} or more", cause)


def _must_beat_mobility(
    attempt: Attempt, start: State, games: int, target: float, hint: str
) -> None:
    def students_heuristic(state: State, player: int) -> float:
        value = attempt(state, player)
        if not hasattr(value, "__float__") or value != value:  # only NaN differs from itself
            did = f"returned {describe(value)}"
            raise WrongAnswer(attempt.describe_call(), did, "a number", cause_if_none(value))
        return cast(float, value)

    baseline = _Baseline("mobility, at depth 1", _one_ply_agent(heuristics.mobility), games, target)
    _must_beat(attempt, start, _one_ply_agent(students_heuristic), baseline, hint)


def _one_ply_agent(heuristic: Heuristic) -> Agent:
    def agent(state: State) -> Move:
        context = SearchContext(state, checked(heuristic, state))
        moves = list(state.moves())
        values = search_root(moves, depth=1, tie_window=0, context=context, history=None)
        return random.choice(best_moves(values))

    return agent
