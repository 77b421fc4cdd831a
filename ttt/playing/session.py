"""A game in progress between people and agents. The board and the terminal both show one."""

from collections.abc import Mapping

from ttt import clock
from ttt.agents.base import has_scores, name_of
from ttt.agents.checks import require_agent
from ttt.arena.legality import IllegalMove, accepted_move
from ttt.core.game_loop import roll
from ttt.core.state import CHANCE, PASS, Agent, Move, O, State, X, opponent
from ttt.games.moves import move_name, typed_move
from ttt.games.validation import require_game
from ttt.views.captions import side_name, status


class GameSession:
    """An agent of None is a person. Whatever goes wrong, the game stays, and `notes` says why."""

    def __init__(
        self, start: State, x: Agent | None, o: Agent | None, names: Mapping[int, str] | None = None
    ) -> None:
        require_game(start)
        self.agents = {X: x, O: o}
        for agent in (x, o):
            if agent is not None:
                require_agent(agent)
        self.names = names or {side: name_of(agent) for side, agent in self.agents.items()}
        self.people = [side for side, agent in self.agents.items() if agent is None]
        self.states = [start]
        self.notes: list[str] = []  # what has happened since a person last acted
        self._scored_state: State | None = None
        self._scores: dict[Move, float] = {}

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def waiting(self) -> bool:
        """Is the next move one that no person has to choose?"""
        return not self.state.over and not self._chosen_by_person(self.state)

    def _chosen_by_person(self, state: State) -> bool:
        return state.player in self.people and list(state.moves()) != [PASS]

    def move(self, move: object) -> bool:
        """A person's move. Was it made?"""
        state = self.state
        self.notes = []
        if self.waiting:
            rolling = state.player == CHANCE
            whose = "time to roll" if rolling else f"{self.names[state.player]}'s turn"
            self.notes.append(f"It is {whose}.")
            return False
        try:
            self.states.append(state.play(typed_move(state, move)))
        except ValueError as error:
            self.notes.append(f"{error}.")
            return False
        except Exception as error:  # a fault in a student's game
            self.notes.append(f"{type(error).__name__}: {error}")
            return False
        return True

    def step(self) -> bool:
        """An agent's move, a roll of the dice, or a forced pass. Was it made?"""
        state = self.state
        require_game(state)
        if state.player == CHANCE:
            move = roll(state)
            return self._make(move, f"The dice give {move_name(state, move)}.")
        agent = self.agents[state.player]
        if agent is None or list(state.moves()) == [PASS]:
            return self._make(PASS, f"{side_name(state, state.player)} has no move, and passes.")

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
            move = accepted_move(state, choice, agent)
        except IllegalMove as error:
            self.notes.append(f"{error}.")
            return False
        time = f"{taken:.2f} s" if taken >= 0.1 else f"{1000 * taken:.1f} ms"
        return self._make(move, f"{name} played {move_name(state, move)} in {time}.")

    def _make(self, move: Move, note: str) -> bool:
        self.states.append(self.state.play(move))
        self.notes.append(note)
        return True

    def scores(self) -> dict[Move, float]:
        """The mover's own scores or, for a person, those that the opponent would give."""
        state = self.state
        if state.over or state.player == CHANCE:
            return {}
        for side in (state.player, opponent(state.player)):
            agent = self.agents[side]
            if has_scores(agent):
                if self._scored_state != state:  # a search may be slow, and may vary
                    self._scores, self._scored_state = agent.scores(state), state
                return self._scores
        note = "No player here gives scores to show."
        if note not in self.notes:
            self.notes.append(note)
        return {}

    def undo(self) -> None:
        """Go back to a person's last choice or, between two agents, one move."""
        self.notes = []
        for index in reversed(range(len(self.states) - 1)):
            if not self.people or self._chosen_by_person(self.states[index]):
                del self.states[index + 1 :]
                return
        self.notes.append("There is no move to take back.")

    def restart(self) -> None:
        del self.states[1:]
        self.notes = []

    def headline(self) -> str:
        state, text = self.state, status(self.state)
        if len(self.people) == 1 and state.over:
            verdict = {1: "You win!", 0: "", -1: "You lose."}[state.utility(self.people[0])]
            return f"{text}. {verdict}".strip()
        if state.over or state.player == CHANCE or len(self.people) == 2:
            return text
        return f"{text}: {'your turn' if state.player in self.people else self.names[state.player]}"
