"""The board in a notebook: the grid, what it says, and its controls."""

import warnings
from collections.abc import Callable
from html import escape

import ipywidgets as widgets

from ttt.core.state import Agent, Move, State, X
from ttt.games.moves import moves_without_a_square
from ttt.games.survey import drawn_marks
from ttt.playing.move_buttons import MoveButtons
from ttt.playing.session import GameSession
from ttt.playing.sounds import sound
from ttt.playing.squares import Squares
from ttt.views.heat import heat_map
from ttt.views.pictures import Picture, picture
from ttt.views.widgets import Pictured


class Board(Pictured):
    """Agents reply inside the click's own callback, so later clicks queue up and meet the reply."""

    def __init__(self, state: State, x: Agent | None, o: Agent | None) -> None:
        super().__init__()
        self._headline, self._notes = widgets.HTML(), widgets.HTML()
        self._squares: Squares | None = None
        self._text = widgets.HTML()  # in place of the squares, for a game that has none
        self._move_buttons = MoveButtons(self.move)
        self._holder = widgets.VBox()
        self._audio = widgets.Audio(
            format="wav", loop=False, controls=False, layout={"height": "0"}
        )
        self._sounds = 0

        self._typed = widgets.Text(placeholder="or type a move: b2", layout={"width": "150px"})
        with warnings.catch_warnings(action="ignore"):  # what replaces it fires on losing focus too
            self._typed.on_submit(self._submit)
        self._heat = widgets.Checkbox(False, description="Show scores", indent=False)
        self._mute = widgets.Checkbox(False, description="Mute", indent=False)
        self._heat.layout.width = self._mute.layout.width = "auto"
        self._heat.observe(lambda _: self._act(lambda: None), "value")
        self._step = self._button("Step", lambda: self._advance(most=1))
        self._finish = self._button("Play out", self._advance)
        new, undo = self._button("New game", self._restart), self._button("Undo", self._undo)
        controls = [new, undo, self._step, self._finish, self._typed, self._heat, self._mute]
        row = widgets.HBox(controls).add_class("ttt-wrap")
        self.children = self._headline, self._holder, self._notes, row, self._audio
        self.add_class("ttt-board")
        self._seat(GameSession(state, x, o))

    @property
    def state(self) -> State:
        return self._session.state

    @property
    def message(self) -> str:
        """What the board says under the grid."""
        return " ".join(self._session.notes)

    def move(self, move: Move) -> None:
        """What a click does: make the move and get the agent's reply, or show why not."""

        def attempt() -> None:
            made = self._session.move(move)
            if made:
                self._reply()
            self._sound(made)

        self._act(attempt)

    def _seat(self, session: GameSession) -> None:
        self._session = session
        marks = drawn_marks(session.state)
        if marks is None:
            self._squares = None
        elif self._squares is None or self._squares.shape != marks.shape:
            self._squares = Squares((marks.shape[0], marks.shape[1]), self.move)
        self._holder.children = [self._squares or self._text, self._move_buttons]
        self._act(self._reply)

    def _button(self, label: str, action: Callable[[], None]) -> widgets.Button:
        button = widgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _: self._act(action))
        return button

    def _act(self, action: Callable[[], None]) -> None:
        """Run a callback. An exception in one would vanish, so it goes on the board instead."""
        try:
            action()
            self._show(self._scores())
            return
        except KeyboardInterrupt:
            self._session.notes.append("Stopped.")
        except Exception as error:
            self._session.notes.append(f"{type(error).__name__}: {error}")
        self._show({})

    def _submit(self, _: widgets.Text) -> None:
        text, self._typed.value = self._typed.value, ""
        if text.strip():
            self.move(text)

    def _restart(self) -> None:
        self._session.restart()
        self._reply()

    def _undo(self) -> None:
        self._session.undo()

    def _reply(self) -> None:
        """Agents answer a person at once. Between two agents, the buttons set the pace."""
        while self._session.people and self._session.waiting:
            self._show({}, thinking=True)
            if not self._session.step():
                break

    def _advance(self, most: int = 10_000) -> None:
        made = True
        while made and most and self._session.waiting:
            self._show({}, thinking=True)
            self._session.notes = []
            made, most = self._session.step(), most - 1
        if made:
            self._reply()
        self._sound(made)

    def _scores(self) -> dict[Move, float]:
        return self._session.scores() if self._heat.value else {}

    def _show_position(self, scores: dict[Move, float]) -> None:
        state, waiting = self.state, self._session.waiting
        without_squares = [] if waiting else list(state.moves())
        if self._squares is None:
            self._text.value = f'<pre style="line-height: 1.3">{escape(str(state))}</pre>'
        else:
            self._squares.show(state, heat_map(state, scores).on_squares, hints=not waiting)
            without_squares = [] if waiting else moves_without_a_square(state)
        self._move_buttons.show(state, without_squares, scores)

    def _show(self, scores: dict[Move, float], thinking: bool = False) -> None:
        session = self._session
        self._show_position(scores)
        headline = escape(session.headline()) + " is thinking…" * thinking
        self._headline.value = f'<b role="status">{headline}</b>'
        self._notes.value = (
            f'<div role="status" style="min-height: 2em">{escape(self.message)}</div>'
        )
        # Step also gives an agent that has failed another try.
        stalled = session.waiting and not thinking
        self._step.layout.display = None if stalled or not session.people else "none"
        self._finish.layout.display = "none" if session.people else None
        self._typed.layout.display = None if session.people else "none"

    def _sound(self, made: bool) -> None:
        state, people = self.state, self._session.people
        name = "move" if made else "wrong"
        if made and state.over:
            result = state.utility(people[0] if len(people) == 1 else state.winner or X)
            name = {1: "win", 0: "draw", -1: "loss"}[result]
        if not self._mute.value:
            self._sounds += 1
            self._audio.value = sound(name, padding=self._sounds % 2)

    def _still(self) -> Picture:
        return picture(self.state, title=self._session.headline())
