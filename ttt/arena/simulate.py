"""Many games between two agents, with every move kept."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

import numpy as np
import psutil

from ttt import kernels
from ttt.agents.base import Agent, Random, name_of
from ttt.arena import seeds
from ttt.arguments import whole
from ttt.games.grid import GridState, compiles
from ttt.games.othello import Othello
from ttt.games.records import Games
from ttt.games.state import Move, O, State, X, require_state
from ttt.progress import progress

LONGEST_GAME = 100_000  # plies; a game of a student's own that gets this far does not end


def require_agent(agent: Any) -> None:
    if isinstance(agent, type):
        raise TypeError(f"expected an agent, not a class: write {agent.__name__}() with brackets")
    if not callable(agent):
        raise TypeError(f"an agent is a function from a state to a move, not {agent!r}")


def require_memory(games: int, bytes_each: int) -> None:
    room = psutil.virtual_memory().available // 2 // bytes_each
    if games > room:
        raise ValueError(f"{games:,} games would not fit in memory; there is room for {room:,}")


class IllegalMove(ValueError):
    """An agent's fault, as against one in the game's own code."""


def advance(state: State, move: Move, agent: Agent) -> tuple[State, Move]:
    """The state after an agent's move, and that move as `state.moves()` would write it."""
    try:
        if isinstance(state, GridState):
            after = state.play(move)
            return after, after.last_move
        moves = list(state.moves())  # a student's own `play` may not check
        if move not in moves:
            raise ValueError(f"{move!r} is not among {moves}")
    except ValueError as error:
        raise IllegalMove(f"{name_of(agent)} made an illegal move: {error}") from None
    return state.play(move), moves[moves.index(move)]


def endless() -> ValueError:
    return ValueError(f"this game has not ended after {LONGEST_GAME:,} moves")


def simulate(
    state: State,
    games: int,
    x: Agent = Random(),
    o: Agent = Random(),
    seed: int | None = None,
    threads: int = 1,
) -> Games:
    """Play `games` games from `state`. Random play of a built-in game is compiled, and threaded."""
    require_state(state)
    games, threads = whole("games", games, 1), whole("threads", threads, 1, 1024)
    require_agent(x)
    require_agent(o)
    if compiles(state) and type(x) is type(o) is Random:
        return _compiled(state, games, seeds.settle(seed), threads)

    require_memory(games, 100 + 8 * (state._position.room() if compiles(state) else 10))
    agents, rows, winners = {X: x, O: o}, [], []
    seed = None if seed is None else seeds.settle(seed)
    with progress(games, "games") as bar, nullcontext() if seed is None else seeds.borrowed():
        for number in range(games):
            if seed is not None:
                seeds.reseed(seeds.derive(seed, number))
            now, moves = state, []
            while not now.over:
                agent = agents[now.player]
                now, move = advance(now, agent(now), agent)
                moves.append(move)
                if len(moves) > LONGEST_GAME:
                    raise endless()
            rows.append(tuple(moves))
            winners.append(now.winner)
            bar.update()
    return Games(state, rows, winners, [len(moves) for moves in rows])


def _compiled(state: GridState[Any], games: int, seed: int, threads: int) -> Games:
    room = state._position.room()
    longest = 2 * room if isinstance(state, Othello) else room  # at most one pass for each move
    kind = np.dtype(np.int16 if state._grid.area >> 127 else np.int8)
    require_memory(games, longest * kind.itemsize + 5)
    into = np.empty((games, longest), kind), np.empty(games, np.int32), np.empty(games, np.int8)
    record, seed = kernels.load("playouts").record, seeds.derive(seed)
    step = 2_000_000 // (room + 1)  # a few hundredths of a second, so that the stop button works

    def play(first: int) -> int:
        record(state, seed, first, *(array[first : first + step] for array in into))
        return min(step, games - first)

    if games <= step:
        play(0)
    else:
        pool = ThreadPoolExecutor(threads)
        try:
            with progress(games, "games") as bar:
                for done in (pool.map if threads > 1 else map)(play, range(0, games, step)):
                    bar.update(done)
        finally:
            pool.shutdown(cancel_futures=True)
    return Games(state, into[0], winners=into[2], lengths=into[1])
