"""The process in which one entry lives. `players` has the other end of its pipes.

Each request names a method of `_Server`. The entry can change anything here, so the other end keeps
the time, and takes a move only as a place in its own list of the legal ones.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ttt
from ttt import clock, seeds
from ttt.agents.backend import backend
from ttt.agents.base import used
from ttt.arena.referee import ask, fault_in
from ttt.core.state import Agent, Move, State
from ttt.games.base import expertise_of
from ttt.games.moves import marks_squares
from ttt.supervisor import Interrupted, Parent
from ttt_classroom.tournament.running import EntryRunner


def prepare(pickled_start: bytes) -> list[Path]:
    """Compile the library's agents before any entry runs, since no clock stops during a game."""
    start = pickle.loads(pickled_start)  # which loads a game's file, so that an entry can import it
    if not backend(start).is_compiled:
        return []
    agents: list[Agent] = [ttt.AlphaBeta(1), ttt.MCTS(2), ttt.Engine(None, depth=1)]
    agents += [ttt.MonteCarlo(1)] if marks_squares(start) else []
    for name in list(expertise_of(start).networks().values())[:1]:
        value = ttt.load_network(name).value
        agents += [ttt.AlphaBeta(1, value), ttt.MCTS(2, value)]
    for agent in agents:
        agent(start)
    ttt.simulate(start, 1)
    used.clear()
    return backend(start).cache_folders()


class _Server:
    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._agent: Agent

    def _attempt(self, function: Callable[[], object]) -> tuple[Any, str]:
        """What it returns, and what went wrong, if anything did."""
        try:
            with self._parent.interruptible():
                return function(), ""
        except Interrupted:
            return None, "was cut short, as it ran for too long"
        except BaseException as error:  # exit() too
            return None, self._without_paths(fault_in(error))

    def _without_paths(self, fault: str) -> str:
        return fault.replace(str(self._parent.scratch), "")[:300]

    def load_baseline(self, agent: bytes) -> None:
        self._agent = pickle.loads(agent)

    def open_entry(self, main: Path, cells: list[str]) -> list[str]:
        """Where each of its statements is."""
        seeds.reseed(0)  # so that an agent that trains itself is the same at every loading
        self._runner = EntryRunner(main, cells)
        self._steps = list(self._runner.steps())
        return [where for where, _ in self._steps]

    def run_statement(self, number: int) -> str:
        return self._attempt(self._steps[number][1])[1]

    def finish_loading(self) -> tuple[bool, list[str]]:
        """Whether there is an agent, and what its loading has used."""
        if self._runner.agent:
            self._agent = self._runner.agent
        while_loading = [f"{each} while loading" for each in used]
        used.clear()
        return self._runner.agent is not None, while_loading

    def move(self, pickled: bytes, seed: int | None) -> tuple[int | None, str, float, list[str]]:
        """The move's place or else the trouble; the seconds; and what has been used so far."""
        position: tuple[State, list[Move]] = pickle.loads(pickled)
        state, moves = position
        if seed is not None:  # a new game
            seeds.reseed(seed)
        began = clock.now()
        reply, trouble = self._attempt(lambda: ask(self._agent, state, Interrupted, is_a_view=True))
        trouble = trouble or self._without_paths(reply.fault)
        return (
            None if trouble else moves.index(reply.move),
            trouble,
            clock.now() - began,
            list(used),
        )


def serve(parent: Parent) -> None:
    server = _Server(parent)
    while True:
        method, *arguments = parent.receive()
        parent.send(getattr(server, method)(*arguments))
