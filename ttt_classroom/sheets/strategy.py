"""Checks of heuristics and agents that must beat a baseline.

Every seed gets the same openings, so an answer that is near the mark passes always or never.
"""

import random
from functools import cache
from random import Random

from ttt import heuristics
from ttt.agents.base import best_moves
from ttt.agents.budgets import checked
from ttt.agents.search import Greedy
from ttt.arena.matches import quiet_match
from ttt.core.minimax import Horizon, minimax
from ttt.core.state import Agent, Heuristic, Move, O, State, X
from ttt.formats.moves import listed, square_name, with_interval
from ttt.games.isolation import Isolation
from ttt.games.othello.game import Othello
from ttt_classroom.checker.attempt import FIXED_SEED, Attempt
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_legal_move, as_number
from ttt_classroom.sheets.positions import random_positions, true_value
from ttt_classroom.sheets.unsafe_cuts import rejected_too_soon, watch

HEURISTIC_MISTAKES = {
    "backwards": "its sign is the wrong way round: with the opposite sign, it would pass",
    "ignores player": "it gives the same value for both players, so it does not use `player`",
}


@check_of(
    "state",
    "player",
    mistakes=HEURISTIC_MISTAKES,
    hint="to beat mobility, it must know something that a count of the moves does not",
    points_to_lines=False,
)
def isolation_heuristic(attempt: Attempt) -> None:
    _must_beat_mobility(attempt, Isolation(), games=400, target=0.58)


@check_of(
    "state",
    "player",
    mistakes=HEURISTIC_MISTAKES,
    hint="higher must mean better for `player`. Test one feature at a time with `ttt.match`",
    points_to_lines=False,
)
def othello_heuristic(attempt: Attempt) -> None:
    _must_beat_mobility(attempt, Othello(), games=80, target=0.75)


def _must_beat_mobility(
    attempt: Attempt, start: Isolation | Othello, games: int, target: float
) -> None:
    def heuristic(state: State, player: int) -> float:
        answer = attempt(state, player)
        value = as_number(answer)
        if value is None:
            raise WrongAnswer((state, player), f"returned {describe(answer)}", "a number")
        return value

    def shortfall(candidate: Heuristic) -> str:
        rival = _one_ply_agent(heuristics.mobility)
        return _shortfall(start, _one_ply_agent(candidate), rival, games, target)

    did = shortfall(heuristic)
    if not did:
        return
    mistake = ""
    samples = random_positions(start, Random(FIXED_SEED), 30, most_empty=start.empty_count - 4)
    if all(heuristic(state, X) == heuristic(state, O) for state in samples):
        mistake = "ignores player" if len({heuristic(state, X) for state in samples}) > 1 else ""
    elif not shortfall(lambda state, player: -heuristic(state, player)):
        mistake = "backwards"
    where = f"In {games} games against mobility, with both looking one ply ahead:"
    raise WrongAnswer(where, did, f"{target:.0%} or more", mistake)


def _shortfall(start: State, agent: Agent, rival: Agent, games: int, target: float) -> str:
    """What the agent scored, if that is too little."""
    opening_plies = 4 if isinstance(start, Othello) else 2
    result = quiet_match(start, agent, rival, games, opening_plies, seed=0)
    return (
        "" if result.score >= target else f"scored {with_interval(result.score, *result.interval)}"
    )


def _one_ply_agent(heuristic: Heuristic) -> Agent:
    def agent(state: State) -> Move:
        values = minimax(state, Horizon(state.player, 1, checked(heuristic, state)))
        return random.choice(best_moves(values))

    return agent


@check_of(
    "state",
    mistakes={
        "unsafe cut": "it cuts off moves that matter. Look at the alpha and beta that each call is "
        "given: the opponent's window is yours, swapped and negated",
        "plays to lose": "when it can see the end of the game, it chooses to lose. So a sign is "
        "wrong, either at the root or where a finished game is valued",
    },
    hint="search at least two plies, and make a win outrank anything that the heuristic can say",
    points_to_lines=False,
    total_seconds=180,  # an agent may think for as long as a tournament allows
)
def agent(attempt: Attempt) -> None:
    def students_agent(state: State) -> Move:
        return as_legal_move(attempt, attempt(state), state)

    chosen = {state: students_agent(state) for state in _last_two_moves()}
    thrown_away = [state for state, move in chosen.items() if true_value(state.play(move)) == 1]
    if thrown_away:
        raise _lost_ending(thrown_away[0], chosen[thrown_away[0]], len(thrown_away) == len(chosen))

    _require_safe_cuts(attempt)

    did = _shortfall(Othello(), students_agent, Greedy(), games=8, target=0.7)
    if did:
        raise WrongAnswer("In 8 games against Greedy:", did, "70% or more")


def _require_safe_cuts(attempt: Attempt) -> None:
    for state in random_positions(Othello(), Random(FIXED_SEED), 16, most_empty=50):
        if state.empty_count < 20:
            continue
        watched = watch(state)
        choice = as_legal_move(attempt, attempt(watched), state)
        rejected = rejected_too_soon(state, watched.played, choice)
        if len(rejected) > 1:  # a clock may stop a search in the middle of one
            did = f"gave up {listed(rejected)} too soon"
            expected = "to give up a move only on finding a reply to which it has no good answer"
            seen = "after each reply that it looked at, it tried only some of its own answers"
            raise WrongAnswer((state,), did, expected, "unsafe cut", seen)


def _lost_ending(state: Othello, move: Move, loses_them_all: bool) -> WrongAnswer:
    winning_moves = [each for each in state.moves() if each != move]
    did = f"played {square_name(move)}, which loses"
    expected = f"{listed(winning_moves)}, which wins"
    return WrongAnswer((state,), did, expected, "plays to lose" if loses_them_all else "")


@cache
def _last_two_moves() -> list[Othello]:
    """Endings in which one move wins and the other loses, within two plies."""
    rng = Random(FIXED_SEED)
    endings: list[Othello] = []
    while len(endings) < 10:
        for state in random_positions(Othello(), rng, 1, most_empty=2):
            children = [state.play(move) for move in state.moves()]
            ends_at_once = all(
                child.play(move).over for child in children for move in child.moves()
            )
            if ends_at_once and sorted(map(true_value, children)) == [-1, 1]:
                endings.append(state)
    return endings
