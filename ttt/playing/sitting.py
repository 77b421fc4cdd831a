"""A game in progress between people and agents. The board and the terminal both show one."""

from contextlib import suppress
from typing import Any

import numpy as np

from ttt import clock
from ttt.agents.base import Agent, has_scores, name_of
from ttt.arena.simulate import advance, require_agent
from ttt.games.grid import GridState
from ttt.games.notation import read_move
from ttt.games.state import (
    PASS,
    Move,
    O,
    State,
    X,
    is_square,
    listed,
    move_name,
    opponent,
    require_state,
)
from ttt.views.pictures import side_name, status


class Sitting:
    """Whatever goes wrong, the game stays as it was and `notes` says why."""

    def __init__(
        self, start: State, x: Agent | None, o: Agent | None, names: dict[int, str] | None = None
    ) -> None:
        require_state(start)
        self.agents = {X: x, O: o}
        for agent in filter(lambda each: each is not None, (x, o)):
            require_agent(agent)
        self.names = names or {side: name_of(agent) for side, agent in self.agents.items()}
        self.people = [side for side, agent in self.agents.items() if agent is None]
        self.states = [start]
        self.notes: list[str] = []  # what has happened since a person last acted
        self._scored: tuple[State | None, dict[Move, float]] = None, {}

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def waiting(self) -> bool:
        """Is the next move one that no person has to choose?"""
        return not self.state.over and not self._chosen_by_person(self.state)

    def _chosen_by_person(self, state: State) -> bool:
        return state.player in self.people and list(state.moves()) != [PASS]

    def move(self, move: Move) -> bool:
        """A person's move. Was it made?"""
        state = self.state
        self.notes = []
        if self.waiting:
            self.notes.append(f"It is {self.names[state.player]}'s turn.")
            return False
        try:
            self.states.append(state.play(_understood(state, move)))
        except Exception as error:
            self.notes.append(_sentence(error))
        return self.state is not state

    def step(self) -> bool:
        """An agent's move, or a person's forced pass. Was it made?"""
        state = self.state
        agent, side = self.agents[state.player], side_name(state, state.player)
        if agent is None or list(state.moves()) == [PASS]:
            self.states.append(state.play(PASS))
            self.notes.append(f"{side} has no move, and passes.")
            return True
        name, began = self.names[state.player], clock.now()
        try:
            choice = agent(state)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.notes.append(f"{name} raised {type(error).__name__}: {error}")
            return False
        taken = clock.now() - began
        try:
            after, move = advance(state, choice, agent)
        except ValueError as error:
            self.notes.append(f"{error}.")
            return False
        self.states.append(after)
        time = f"{taken:.2f} s" if taken >= 0.1 else f"{1000 * taken:.1f} ms"
        self.notes.append(f"{name} played {move_name(move)} in {time}.")
        return True

    def scores(self) -> dict[Move, float]:
        """The mover's own scores or, for a person, those that the opponent would give."""
        state = self.state
        agents = self.agents[state.player], self.agents[opponent(state.player)]
        scorer: Any = next(filter(has_scores, agents), None)
        if scorer is None:
            note = "No player here gives scores to show."
            self.notes += [note] * (note not in self.notes)
            return {}
        if self._scored[0] != state:  # a search may be slow, and may not answer the same twice
            self._scored = state, scorer.scores(state)
        return self._scored[1]

    def undo(self) -> None:
        """Go back to a person's last choice or, between two agents, one move."""
        earlier = range(len(self.states) - 1)
        turns = [i for i in earlier if not self.people or self._chosen_by_person(self.states[i])]
        self.notes = [] if turns else ["There is no move to take back."]
        if turns:
            del self.states[turns[-1] + 1 :]

    def restart(self) -> None:
        del self.states[1:]
        self.notes = []

    def headline(self) -> str:
        state, text = self.state, status(self.state)
        if len(self.people) == 1 and state.over:
            verdict = {1: "You win!", 0: "", -1: "You lose."}[state.utility(self.people[0])]
            return f"{text}. {verdict}".strip()
        if state.over or len(self.people) == 2:
            return text
        return f"{text}: {'your turn' if state.player in self.people else self.names[state.player]}"


def squares_of(state: Any, move: Move) -> list[Move]:
    """The squares that stand for a move: its own, or else those on which it puts a mark."""
    if is_square(move) or move == PASS:
        return [move]
    after = np.asarray(state.play(move).board)
    return [(r, c) for r, c in np.argwhere((after != state.board) & (after != 0)).tolist()]


def _understood(state: Any, move: Move) -> Move:
    """A typed or clicked move as this game writes it. A student's `play` may check nothing."""
    if isinstance(state, GridState):
        return move
    moves, typed = list(state.moves()), str(move).replace(" ", "").lower()
    for legal in moves:
        if typed == str(legal).replace(" ", "").lower():
            return legal
    with suppress(ValueError):
        square = read_move(move)
        if len(fitting := [legal for legal in moves if square in squares_of(state, legal)]) == 1:
            return fitting[0]
    options = f"the legal moves are {listed(moves)}" if moves else "the game is over"
    raise ValueError(f"{move_name(move)} cannot be played; {options}")


def _sentence(error: Exception) -> str:
    return f"{error}." if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
