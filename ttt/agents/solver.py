"""Ground truth: the exact value of a position, and the agent that plays by it."""

import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ttt import clock
from ttt.agents.base import Scorer, alarm_at
from ttt.agents.checks import require_permission_to_search, require_turn, used
from ttt.agents.networks.loading import load_network
from ttt.agents.networks.margins import as_margin
from ttt.agents.networks.network import Network
from ttt.arguments import time_limit
from ttt.compiled import twin_of
from ttt.compiled.settings import EngineSettings
from ttt.core.minimax import OutOfBudget
from ttt.core.solver import (
    RepeatedPosition,
    Solution,
    SolverContext,
    TranspositionTable,
    exact_value,
)
from ttt.core.state import CHANCE, Move, State, not_for_dice
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.registry import declaration_of, default_heuristic, is_built_in
from ttt.games.validation import explaining_unhashable, require_game

if TYPE_CHECKING:
    from ttt.compiled.twin import Twin

WITH_A_LIMIT = "ttt.AlphaBeta(depth=...) or ttt.MCTS()"


class Solved(NamedTuple):
    value: int  # for the player to move
    move: Move
    nodes: int


def solve(state: State, *, seconds: float | None = None) -> tuple[int, Move | None]:
    """(value, move) under perfect play, for the player to move. A finished game has no move.

    The value is +1, 0 or -1, or in Othello the final margin in discs. A large position can take
    years: stop it as you would any cell, or give `seconds`, after which it raises TimeoutError.
    """
    require_permission_to_search()
    require_game(state)
    if state.player == CHANCE:
        raise not_for_dice(state)
    solved = solve_by(state, clock.now() + time_limit(seconds))
    if solved is None:
        raise TimeoutError(f"this position was not solved in {seconds} seconds")
    return solved.value, solved.move


def solve_by(state: State, deadline: float) -> Solved | None:
    """None means that the deadline passed first."""
    used.add("the solver")
    if state.over:
        return Solved(_context(state, deadline).final_score(state, state.player), None, nodes=1)
    if is_built_in(state) and state.grid.is_tiny:
        return _solve_tiny(state)
    twin = engine_twin(state)
    if twin is not None:
        to_the_end = EngineSettings(deadline, twin.state.empty_count, exact_only=True)
        values, nodes, depth = twin.engine(to_the_end)
        [(move, value)] = values.items()
        return Solved(int(value), move, nodes) if depth == to_the_end.depth else None
    context = _context(state, deadline)
    try:
        with searching_to_the_end(state, WITH_A_LIMIT):
            exact_value(state, state.player, context)
    except OutOfBudget:
        return None
    return Solved(*context.table[state], nodes=len(context.table))


class _LastingTable(TranspositionTable[Solution]):
    def begin(self, key: Hashable) -> None:
        """No built-in game goes round in a circle, and a solve that was stopped leaves no trace."""


_TINY_GAMES = SolverContext(table=_LastingTable())


def _solve_tiny(state: BitboardState[Bitboard]) -> Solved:
    """Plain Python solves all of 3×3 in far less time than the compiler takes, and remembers it."""
    known = len(_TINY_GAMES.table)
    moves = state.grid.moves.listed(state.bitboard.candidates())  # which win or block at once
    values = {move: exact_value(state.play(move), state.player, _TINY_GAMES) for move in moves}
    best = max(moves, key=lambda move: values[move])
    return Solved(values[best], best, nodes=len(_TINY_GAMES.table) - known + 1)


def engine_twin(state: State) -> "Twin | None":
    """The compiled search, with the best guesses that we have. They only order a solver's moves."""
    if not is_built_in(state):
        return None
    shipped = declaration_of(state).engine_network(state)
    return twin_of(state, _margin_network(shipped).value if shipped else default_heuristic(state))


@cache
def _margin_network(name: str) -> Network:
    with clock.paused():
        return as_margin(load_network(name))


def _context(state: State, deadline: float) -> SolverContext:
    context = SolverContext(out_of_time=alarm_at(deadline))
    margin = declaration_of(state).margin
    if margin is not None and isinstance(state, BitboardState):
        context.final_score = margin
        context.best_score = state.grid.area.bit_count()  # to win every square
    return context


@contextmanager
def searching_to_the_end(state: State, instead: str) -> Iterator[None]:
    """Explains the two ways in which a game can have no end that a search can reach."""
    name = type(state).__name__
    try:
        with explaining_unhashable():
            yield
    except RepeatedPosition:
        raise ValueError(
            f"{name} can repeat a position, so a search to its end would go round in circles; "
            f"use {instead}"
        ) from None
    except RecursionError as error:
        raise ValueError(
            f"{name} is too long to search to its end, or one of its methods calls itself for "
            f"ever; if it is long, use {instead}"
        ) from error


@lru_cache(maxsize=50_000)  # small games meet the same positions again and again
def _remembered_value(state: State) -> int:
    solved = solve_by(state, math.inf)
    assert solved is not None
    return solved.value


@dataclass(frozen=True, repr=False)
class Perfect(Scorer):
    """Any move that keeps the best result. It is in no hurry to win."""

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state)
        used.add("the solver")
        children = {move: state.play(move) for move in state.moves()}
        if is_built_in(state):  # whose players take turns, and whose rules nobody is still editing
            return {move: -_remembered_value(child) for move, child in children.items()}
        context = _context(state, math.inf)
        with searching_to_the_end(state, WITH_A_LIMIT):
            return {
                move: exact_value(child, state.player, context) for move, child in children.items()
            }
