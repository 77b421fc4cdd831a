"""A game in progress between people and agents. The board and the terminal both show one."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ttt.agents.backend import someone_waiting
from ttt.agents.base import HasScores, has_scores, require_agent
from ttt.agents.sampling import MCTS
from ttt.agents.search import AlphaBeta, Engine, Minimax, Special
from ttt.arena.referee import ask
from ttt.core.game_loop import roll
from ttt.core.state import CHANCE, PASS, Agent, Move, O, State, X, opponent
from ttt.formats.moves import Square, listed, read_move, square_name
from ttt.games.base import expertise_of
from ttt.games.declaration import has_secrets, require_game, view_of
from ttt.games.moves import drops_down_columns, listed_moves, move_name, move_path, typed_move
from ttt.games.records import Game
from ttt.games.survey import side_name, status
from ttt.playing.opponents import plain_name

# The agents whose `search` makes the same choice as a call.
SEARCHERS = Minimax, AlphaBeta, Special, MCTS, Engine


class Ply(NamedTuple):
    move: Move
    after: State
    who: str = ""  # the agent that chose it, if one did
    effort: str = ""  # and what it did to find it: its time, depth and nodes


class GameSession:
    """An agent of None is a person. Whatever goes wrong, the game stays, and `notes` says why."""

    def __init__(
        self, start: State, x: Agent | None, o: Agent | None, names: Mapping[int, str] | None = None
    ) -> None:
        require_game(start)
        self.start = start
        self.plies: list[Ply] = []
        self.notes: list[str] = []  # what has happened since a person last acted
        self.picked: list[Square] = []  # the squares clicked so far, of a move that takes several
        self.by_column = not has_secrets(start) and drops_down_columns(start)
        self.seat(x, o, names)

    def seat(self, x: Agent | None, o: Agent | None, names: Mapping[int, str] | None) -> None:
        """Say who plays from here on."""
        if x is None and o is None and has_secrets(self.start):
            raise ValueError(
                "two people cannot share a board in a game with secrets; give an agent as x= or o="
            )
        self.agents = {X: x, O: o}
        self.people = [side for side, agent in self.agents.items() if agent is None]
        self.names = {}
        for side, agent in self.agents.items():
            if agent is None:
                self.names[side] = "You" if len(self.people) == 1 else "Person"
            else:
                require_agent(agent)
                self.names[side] = names[side] if names else plain_name(agent)
        self._scored_state: State | None = None
        self._scores: dict[Move, float] = {}

    @property
    def state(self) -> State:
        return self.state_at(len(self.plies))

    def state_at(self, ply: int) -> State:
        return self.plies[ply - 1].after if ply else self.start

    @property
    def is_secret(self) -> bool:
        """Is there anything that a person may not see yet?"""
        return has_secrets(self.start) and not self.state.over

    def seen(self, state: State) -> Any:
        """Give what a person at this board may see of a state."""
        if not self.is_secret:
            return state
        return (
            view_of(state, self.people[0]) if self.people else "All is hidden until the game ends."
        )

    @property
    def game(self) -> Game:
        return Game(self.start, tuple(ply.move for ply in self.plies))

    @property
    def waiting(self) -> bool:
        """Is the next move one that no person has to choose?"""
        return not self.state.over and not self.is_chosen_by_a_person(self.state)

    def is_chosen_by_a_person(self, state: State) -> bool:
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
            chosen = self._click(move) or [typed_move(state, move, self.by_column)]
        except ValueError as error:
            self.notes.append(f"{error}.")
            return False
        if len(chosen) == 1 and self.picked in ([], move_path(state, chosen[0])):
            self.play(chosen[0])
        else:
            self.notes.append(f"That could become {listed_moves(state, chosen)}.")
        return True

    def play(self, move: Move) -> None:
        """Make a person's move that is known to be legal."""
        self.notes = []
        self._make(move, "")

    def _click(self, text: object) -> list[Move]:
        """Take a click as a step along a `move_path`, and give the moves that it may yet become."""
        state, picked, self.picked = self.state, self.picked, []
        paths = {move: move_path(state, move) for move in state.moves()}
        try:
            square = read_move(text)
        except ValueError:
            return []
        if not any(paths.values()) or square == PASS or isinstance(text, tuple) and text in paths:
            return []
        for clicks in [*picked, square], [square]:
            if fitting := [move for move, path in paths.items() if path[: len(clicks)] == clicks]:
                self.picked = clicks
                return fitting
        self.picked = picked
        starts = listed(
            dict.fromkeys(
                path[len(picked)]
                for path in paths.values()
                if path[: len(picked)] == picked and path[len(picked) :]
            )
        )
        raise ValueError(f"{square_name(square)} cannot be chosen now; choose from {starts}")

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

        name, counts = self.names[state.player], []

        def choose(state: State) -> Move:
            """Note how far it looked, if it is one of ours that can say."""
            if type(agent) not in SEARCHERS or not isinstance(agent, SEARCHERS):
                return agent(state)
            found, unit = agent.search(state), "simulations" if isinstance(agent, MCTS) else "nodes"
            counts.extend(
                [f"depth {found.depth}", f"{found.nodes:,} {unit}"] if found.depth else []
            )
            return found.move

        with someone_waiting():
            move, fault, taken, error = ask(choose, state)
        if fault:
            self.notes.append(f"{name} {fault}{_place_of(error) if error else '.'}")
            return False

        time = f"{taken:.2f} s" if taken >= 0.1 else f"{1000 * taken:.1f} ms"
        note = f"{name} played {move_name(state, move)} in {time}."
        return self._make(move, note, name, " · ".join([time, *counts]))

    def _make(self, move: Move, note: str, who: str = "", effort: str = "") -> bool:
        self.plies.append(Ply(move, self.state.play(move), who, effort))
        self.picked = []
        if self.is_secret:
            note = f"{who} has played." if who else ""
        self.notes += [note] if note else []
        return True

    def scorer(self) -> tuple[str, HasScores] | None:
        """The mover or, for a person, the opponent: whoever has scores to show, with their name."""
        state = self.state
        if state.over or state.player == CHANCE or self.is_secret:
            return None
        for side in (state.player, opponent(state.player)):
            agent = self.agents[side]
            if has_scores(agent):
                return self.names[side], agent
        return None

    def scores(self) -> dict[Move, float]:
        scorer = self.scorer()
        if scorer is None:
            return {}
        if self._scored_state != self.state:  # a search may be slow, and may vary
            with someone_waiting():
                self._scores, self._scored_state = scorer[1].scores(self.state), self.state
        return self._scores

    def undo(self) -> None:
        """Go back to a person's last choice or, between two agents, one move."""
        if self.is_secret:
            self.notes = ["No move can be taken back while there are secrets."]
            return None
        for ply in reversed(range(len(self.plies))):
            if not self.people or self.is_chosen_by_a_person(self.state_at(ply)):
                return self.go_back_to(ply)
        self.notes = ["There is no move to take back."]

    def go_back_to(self, ply: int) -> None:
        self.plies, self.notes, self.picked = self.plies[:ply], [], []

    def load(self, game: Game) -> None:
        self.plies = list(map(Ply, game.moves, game.states[1:]))
        self.notes, self.picked = [], []

    def headline(self) -> str:
        state, text = self.state, status(self.state)
        if state.over:
            return f"{text}. {self.verdict()} {expertise_of(state).ending()}".replace(
                "  ", " "
            ).strip()
        if state.player == CHANCE or len(self.people) == 2:
            return text
        return f"{text}: {'your turn' if state.player in self.people else self.names[state.player]}"

    def verdict(self) -> str:
        """For the one person in a finished game."""
        if len(self.people) != 1:
            return ""
        return {1: "You win!", 0: "", -1: "You lose."}[self.state.utility(self.people[0])]


def _place_of(error: BaseException) -> str:
    """The last line outside this library that the error came through."""
    library = str(Path(__file__).parents[1])
    calls = traceback.extract_tb(error.__traceback__)
    own = [call for call in calls if not call.filename.startswith(library)]
    own = [call for call in own if "site-packages" not in call.filename] or own
    return f" (at line {own[-1].lineno}, in {own[-1].name}: {own[-1].line})" if own else ""
