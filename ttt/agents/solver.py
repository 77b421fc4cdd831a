"""Ground truth: the exact value of a position, and the agent that plays by it."""

import math
from dataclasses import dataclass
from functools import lru_cache

from ttt import clock, kernels
from ttt.agents.base import Scorer, refusal, require_turn
from ttt.arguments import time_limit
from ttt.games.grid import GridState, compiles
from ttt.games.state import Move, State, options, require_state


def solve(state: State, *, seconds: float | None = None) -> tuple[int, Move | None]:
    """(value, move) under perfect play, for the player to move. A finished game has no move.

    The value is +1, 0 or -1, or in Othello the final margin in discs. A large position can take
    years: stop it as you would any cell, or give `seconds`, after which it raises TimeoutError.
    """
    require_state(state)
    if reason := refusal.get():
        raise RuntimeError(reason)
    found = solve_by(state, clock.now() + time_limit(seconds))
    if found is None:
        raise TimeoutError(f"this position was not solved in {seconds} seconds")
    return found[0], found[1]


def solve_by(state: State, deadline: float) -> tuple[int, Move | None, int] | None:
    """The value, a best move and the nodes searched; or None once the deadline has passed."""
    if state.over:
        return final_value(state), None, 1
    if compiles(state):
        return kernels.load("solver").solve(state, deadline)
    known: dict[State, tuple[int, Move | None]] = {}
    most = state.size**2 if isinstance(state, GridState) and state._margins else 1

    def best(state: State) -> tuple[int, Move | None]:
        if state.over:
            return final_value(state), None
        if state not in known:
            if clock.now() >= deadline:
                raise TimeoutError
            top: tuple[int, Move | None] = -most - 1, None
            for move in options(state):
                if (value := -best(state.play(move))[0]) > top[0]:
                    top = value, move
                if value == most:  # nothing beats that, so look no further
                    break
            known[state] = top
        return known[state]

    try:
        return *best(state), len(known)
    except TimeoutError:
        return None
    except RecursionError:
        raise ValueError("this game is too long to solve, or can go round in circles") from None


def final_value(state: State) -> int:
    if isinstance(state, GridState) and state._margins:
        return int(state._position.margin())
    return state.utility(state.player)


def _value(state: State) -> int:
    return (solve_by(state, math.inf) or (0,))[0]


# Small games meet the same positions again and again. But a student's rules may yet be edited.
_remembered_value = lru_cache(maxsize=50_000)(_value)


@dataclass(frozen=True, repr=False)
class Perfect(Scorer):
    """Any move that keeps the best result. It is in no hurry to win."""

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state)
        value = _remembered_value if compiles(state) else _value
        return {move: -value(state.play(move)) for move in state.moves()}
