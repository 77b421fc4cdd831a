"""The board in a notebook: the grid, what it says, and its controls."""

import warnings
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from ttt.agents.base import Agent
from ttt.games.state import Move, State, has_board
from ttt.playing.sitting import Sitting, squares_of
from ttt.playing.sounds import sound
from ttt.playing.squares import Squares
from ttt.views.notebook import Pictured
from ttt.views.pictures import Picture, picture


class Board(Pictured):
    """Agents reply inside the click's own callback, so later clicks queue up and meet the reply."""

    def __init__(self, state: State, x: Agent | None, o: Agent | None) -> None:
        super().__init__()
        self._headline, self._notes = widgets.HTML(), widgets.HTML()
        self._squares: Squares | None = None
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
        self._seat(Sitting(state, x, o))

    @property
    def state(self) -> State:
        return self._sitting.state

    @property
    def message(self) -> str:
        """What the board says under the grid."""
        return " ".join(self._sitting.notes)

    def move(self, move: Move) -> None:
        """What a click does: make the move and get the agent's reply, or show why not."""

        def attempt() -> None:
            made = self._sitting.move(move)
            if made:
                self._reply()
            self._sound(made)

        self._act(attempt)

    def _seat(self, sitting: Sitting) -> None:
        self._sitting = sitting
        state: Any = sitting.state
        if not has_board(state):
            raise ValueError("to be played here, a game needs a `board`: rows of 0, X, O and 3")
        shape = np.shape(state.board)
        if self._squares is None or self._squares.shape != shape:
            for button in self._squares.buttons.values() if self._squares else []:
                button.close()
            self._squares = Squares((shape[0], shape[1]), self.move)
            self._holder.children = [self._squares]
        self._act(self._reply)

    def _button(self, label: str, action: Callable[[], None]) -> Any:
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
            self._sitting.notes.append("Stopped.")
        except Exception as error:
            self._sitting.notes.append(f"{type(error).__name__}: {error}")
        self._show({})

    def _submit(self, _: Any) -> None:
        text, self._typed.value = self._typed.value, ""
        if text.strip():
            self.move(text)

    def _restart(self) -> None:
        self._sitting.restart()
        self._reply()

    def _undo(self) -> None:
        self._sitting.undo()

    def _reply(self) -> None:
        """Agents answer a person at once. Between two agents, the buttons set the pace."""
        while self._sitting.people and self._sitting.waiting:
            self._show({}, thinking=True)
            if not self._sitting.step():
                break

    def _advance(self, most: int = 10_000) -> None:
        made = True
        while made and most and self._sitting.waiting:
            self._show({}, thinking=True)
            self._sitting.notes = []
            made, most = self._sitting.step(), most - 1
        if made:
            self._reply()
        self._sound(made)

    def _scores(self) -> dict[Move, float]:
        scores = self._sitting.scores() if self._heat.value and not self.state.over else {}
        return {square: n for move, n in scores.items() for square in squares_of(self.state, move)}

    def _show(self, scores: dict[Move, float], thinking: bool = False) -> None:
        sitting = self._sitting
        assert self._squares
        self._squares.show(sitting.state, scores, hints=not sitting.waiting)
        headline = escape(sitting.headline()) + " is thinking…" * thinking
        self._headline.value = f'<b role="status">{headline}</b>'
        self._notes.value = (
            f'<div role="status" style="min-height: 2em">{escape(self.message)}</div>'
        )
        # Step also gives an agent that has failed another try.
        stalled = sitting.waiting and not thinking
        self._step.layout.display = None if stalled or not sitting.people else "none"
        self._finish.layout.display = "none" if sitting.people else None
        self._typed.layout.display = None if sitting.people else "none"

    def _sound(self, made: bool) -> None:
        state, people = self.state, self._sitting.people
        name = "move" if made else "wrong"
        if made and state.over:
            result = state.utility(people[0] if len(people) == 1 else state.winner or state.player)
            name = {1: "win", 0: "draw", -1: "loss"}[result]
        if not self._mute.value:
            self._sounds += 1
            self._audio.value = sound(name, padding=self._sounds % 2)

    def _still(self) -> Picture:
        return picture(self.state, title=self._sitting.headline())
