"""One game of a match: its random opening, its seeds, and the rules on forfeits."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ttt import clock, seeds
from ttt.agents.base import IllegalMove, accepted_move
from ttt.core.game_loop import play_game, random_game
from ttt.core.state import CHANCE, Agent, Move, O, State, X, opponent
from ttt.games.declaration import has_secrets, view_of

Stops = type[BaseException] | tuple[type[BaseException], ...]
OPENING_ATTEMPTS = 2000  # to find an opening that does not end the game


class Reply(NamedTuple):
    """This is what came of asking an agent for a move."""

    move: Move  # a legal one, unless there is a fault
    fault: str  # in words that follow the agent's name
    seconds: float
    error: BaseException | None = None  # that it raised


def ask(
    agent: Agent, state: State, stop: Stops = KeyboardInterrupt, is_a_view: bool = False
) -> Reply:
    """Ask an agent for its move. Whatever it does, this raises only an exception of kind `stop`."""
    view, began = state if is_a_view else view_of(state), clock.now()
    try:
        move = agent(view)
    except stop:
        raise
    except BaseException as error:  # sys.exit() too
        return Reply(None, fault_in(error), clock.now() - began, error)
    seconds = clock.now() - began
    try:
        return Reply(accepted_move(state, move, agent), "", seconds)
    except IllegalMove as error:
        return Reply(None, f"made an illegal move: {error.reason}", seconds)


def fault_in(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {error}".removesuffix(": ")


# A match has two seats: 0 for the first agent named, and 1 for the second.


def sides_in_turn(start: State) -> tuple[int, int]:
    """Give the first agent's side in the even games of a match, and in the odd ones."""
    return (O, X) if start.player == O else (X, O)


class Outcome(NamedTuple):
    points: float  # the first agent's: 1, 0.5 or 0
    moves: tuple[Move, ...]
    reason: str | None = None  # why the loser forfeited, if it did


def forfeit(seat: int, moves: tuple[Move, ...], reason: str) -> Outcome:
    return Outcome(0.0 if seat == 0 else 1.0, moves, reason[:300])


class Forfeited(Exception):
    def __init__(self, seat: int, reason: str) -> None:
        self.seat, self.reason = seat, reason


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

    def first_agents_side(self, number: int) -> int:
        return sides_in_turn(self.start)[number % 2]

    def _luck(self, number: int) -> int:
        """A pair shares its opening and its dice, unless one game would give the other's away."""
        return number if has_secrets(self.start) else number // 2

    def play_opening(self, number: int) -> tuple[State, list[Move]]:
        """The position after this game's random opening, and the moves that led there."""
        if not self.opening:
            return self.start, []
        rng = random.Random(seeds.derive(self.seed, "opening", self._luck(number)))

        for _ in range(OPENING_ATTEMPTS):
            state, moves, chosen = self.start, [], 0
            for move, after in random_game(self.start, rng):
                chosen += state.player != CHANCE  # rolls do not count
                state = after
                moves.append(move)
                if chosen == self.opening:
                    break
            if not state.over:
                return state, moves
        raise ValueError(f"opening={self.opening} is too long: that many moves end this game")

    def play(self, agents: Sequence[Agent], number: int) -> Outcome:
        """Play one game. In the even games, the first agent has the side that moves first.

        Each agent must give a legal move, or raise an error. `Forfeited` loses it the game.
        """
        state, moves = self.play_opening(number)
        first_side = self.first_agents_side(number)
        players = dict(zip([first_side, opponent(first_side)], agents))
        dice = random.Random(seeds.derive(self.seed, "dice", self._luck(number)))
        try:
            for move, after in play_game(state, players, dice):
                moves.append(move)
                state = after
        except Forfeited as fault:
            return forfeit(fault.seat, tuple(moves), fault.reason)
        return Outcome((state.utility(first_side) + 1) / 2, tuple(moves))

    def reseed_and_play(self, agents: Sequence[Agent], number: int) -> Outcome:
        """Play one game between agents that are in this process."""
        seeds.reseed(seeds.derive(self.seed, number))
        return self.play(agents, number)

    def forfeit_on_error(self, seat: int, reply_to: Callable[[State], Reply]) -> Agent:
        """Make an agent that forfeits if its reply is late, or has a fault."""

        def agent(state: State) -> Move:
            move, fault, taken, _ = reply_to(state)
            if taken > self.allowance:
                fault = f"took {taken:.2f} s over a move, with a limit of {self.seconds:g} s"
            if fault:
                raise Forfeited(seat, fault)
            return move

        return agent
