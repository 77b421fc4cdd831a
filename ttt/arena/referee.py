"""One game of a match: its random opening, its seeds, and the rules on forfeits."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ttt import clock
from ttt.agents.base import Agent
from ttt.arena import seeds
from ttt.arena.simulate import LONGEST_GAME, IllegalMove, advance, endless
from ttt.games.state import Move, State, options


class Outcome(NamedTuple):
    points: float  # the first agent's: 1, 0.5 or 0
    moves: tuple[Move, ...]
    reason: str | None = None  # why the loser forfeited, if it did


def forfeit(loser: int, moves: tuple[Move, ...], reason: str) -> Outcome:
    return Outcome(float(loser), moves, reason[:300])


@dataclass(frozen=True)
class Fixture:
    """The terms of a match. Games 2n and 2n + 1 share an opening, with the sides swapped."""

    start: State
    names: tuple[str, str]
    games: int
    opening: int
    seed: int
    seconds: float | None

    @property
    def allowance(self) -> float:
        """A move forfeits beyond this, which leaves room for a busy machine."""
        return math.inf if self.seconds is None else 1.5 * self.seconds + 0.05

    def late(self, taken: float) -> str:
        return f"took {taken:.2f} s over a move, with a limit of {self.seconds:g} s"

    def open(self, number: int) -> tuple[State, list[Move]]:
        """The position after this game's random opening, and the moves that led there."""
        if not self.opening:
            return self.start, []
        dice = random.Random(seeds.derive(self.seed, "opening", number // 2))
        for _ in range(2000):
            state, moves = self.start, list[Move]()
            while len(moves) < self.opening and not state.over:
                moves.append(dice.choice(options(state)))
                state = state.play(moves[-1])
            if not state.over:
                return state, moves
        raise ValueError(f"opening={self.opening} is too long: that many moves end this game")

    def play(
        self, agents: tuple[Agent, Agent], number: int, watch: Callable[[int], None] | None = None
    ) -> Outcome:
        """Play one game. The first agent has the first move from `start` in the even games.

        In a worker, `watch` is told whose turn it is, and an agent's fault is a forfeit. Without
        it, the fault is raised.
        """
        state, moves = self.open(number)
        seeds.reseed(seeds.derive(self.seed, number))
        first = self.start.player if number % 2 == 0 else 3 - self.start.player
        while not state.over:
            turn = int(state.player != first)
            agent = agents[turn]
            if watch is None:
                state, move = advance(state, agent(state), agent)
            else:
                watch(turn)
                began = clock.now()
                try:
                    move = agent(state)
                except BaseException as error:  # sys.exit() too
                    return forfeit(turn, tuple(moves), f"raised {type(error).__name__}: {error}")
                if (taken := clock.now() - began) > self.allowance:
                    return forfeit(turn, tuple(moves), self.late(taken))
                try:
                    state, move = advance(state, move, agent)
                except IllegalMove as error:
                    why = str(error).rpartition("made an illegal move: ")[2]
                    return forfeit(turn, tuple(moves), f"made an illegal move: {why}")
            moves.append(move)
            if len(moves) > LONGEST_GAME:
                raise endless()
        return Outcome((state.utility(first) + 1) / 2, tuple(moves))
