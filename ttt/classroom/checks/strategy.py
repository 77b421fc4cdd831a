"""Checks of experiments, and of heuristics and agents that must beat a baseline."""

import random
from collections import Counter
from typing import Any

from ttt import heuristics
from ttt.agents.base import best_moves
from ttt.agents.checks import checked
from ttt.agents.simple import Greedy
from ttt.arena.matches import quiet_match
from ttt.classroom.attempt import NOTHING, Attempt, Wrong, exercise, same, shown
from ttt.classroom.checks.search import NO_MOVE
from ttt.core.deepening import search_root
from ttt.core.minimax import SearchContext
from ttt.core.state import Agent, Heuristic, State
from ttt.formats.moves import listed
from ttt.formats.scores import with_interval
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.tictactoe import TicTacToe


@exercise("start", "a", "b", "pairs")
def fair_match(attempt: Attempt) -> None:
    for start in Isolation(5), TicTacToe(4):  # the second has draws
        _fair_match(attempt, start)


def _fair_match(attempt: Attempt, start: State) -> None:
    turns: list[tuple[str, Any, Any]] = []

    def player(name: str, pick: int) -> Agent:
        def agent(state: Any) -> Any:
            turns.append((name, state, state.moves()[pick * (len(state.moves()) // 2)]))
            return turns[-1][2]

        return agent

    score = attempt(start, player("a", 0), player("b", 1), 30)
    games: list[list[Any]] = []  # each game's first turn and last turn
    for turn in turns:
        if not games or games[-1][1][1].play(games[-1][1][2]) != turn[1]:
            games.append([turn, turn])
        games[-1][1] = turn
    openings = Counter((first[0], first[1]) for first, _ in games)
    where = "With two agents that always make the same move in the same position, and pairs = 30:"
    if len(games) != 60:
        raise Wrong(where, f"played {len(games)} games", "60: two for each pair")
    if len(openings) < 10:
        cause = "two deterministic agents replay one game; open each pair with two random moves"
        raise Wrong(where, f"played only {len(openings)} different games", "about 60", cause)
    if any(openings["a", state] != openings["b", state] for _, state in list(openings)):
        cause = "the openings are not paired: draw one, and play it twice with the sides swapped"
        raise Wrong(where, "did not give both agents each side of each opening", cause=cause)
    ends = [(name, state.play(move).utility(state.player)) for _, (name, state, move) in games]
    right = sum(1 + (result if name == "a" else -result) for name, result in ends) / 120
    if not same(score, right):
        hint = "add up a's points on either side, a draw counting half, and divide by 2 × pairs"
        raise Wrong(
            where, f"returned {shown(score)}", shown(right), NOTHING * (score is None), hint
        )


def _one_ply(heuristic: Heuristic) -> Agent:
    def agent(state: State) -> Any:
        values = search_root(
            list(state.moves()), 1, 0, SearchContext(state, checked(heuristic, state)), None
        )
        return random.choice(best_moves(values))

    return agent


def _numeric(attempt: Attempt) -> Heuristic:
    def heuristic(state: State, player: int) -> float:
        value = attempt(state, player)
        if not hasattr(value, "__float__") or value != value:
            cause = NOTHING if value is None else ""
            raise Wrong(attempt.where(), f"returned {shown(value)}", "a number", cause)
        return value

    return heuristic


def _must_beat(
    attempt: Attempt, start: State, agents: Any, rival: str, games: int, target: float, hint: str
) -> None:
    opening = 4 if isinstance(start, Othello) else 2
    result = quiet_match(start, agents[0], agents[1], games, opening, attempt.dice.getrandbits(32))
    if (score := result.score) < target:
        did = f"scored {with_interval(score, *result.interval)}"
        cause = "is its sign right? Higher must mean better for `player`" if score < 0.15 else hint
        raise Wrong(f"In {games} games against {rival}:", did, f"{target:.0%} or more", cause)


@exercise("state", "player")
def isolation_heuristic(attempt: Attempt) -> None:
    agents = _one_ply(_numeric(attempt)), _one_ply(heuristics.mobility)
    hint = "it knows little that mobility does not; look at where the moves lead"
    _must_beat(attempt, Isolation(), agents, "mobility, at depth 1", 400, 0.58, hint)


@exercise("state", "player")
def othello_heuristic(attempt: Attempt) -> None:
    agents = _one_ply(_numeric(attempt)), _one_ply(heuristics.mobility)
    hint = "corners, and the squares beside empty ones, matter most"
    _must_beat(attempt, Othello(), agents, "mobility, at depth 1", 80, 0.75, hint)


@exercise("state")
def agent(attempt: Attempt) -> None:
    def theirs(state: Othello) -> Any:
        move = attempt(state)
        try:
            return state.play(move).last_move
        except ValueError:
            right = f"one of {listed(state.moves())}"
            cause = NO_MOVE if move is None else "choose among state.moves(), which may be [PASS]"
            raise Wrong(attempt.where(), f"returned {shown(move)}", right, cause) from None

    # Few games, since an agent may think for as long as the tournament allows.
    hint = "search two plies or more, with a heuristic that knows about corners"
    _must_beat(attempt, Othello(), (theirs, Greedy()), "Greedy", 8, 0.7, hint)
