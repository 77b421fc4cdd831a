"""A button for each legal move, for the moves that have no square to click."""

from collections.abc import Callable, Mapping, Sequence

import ipywidgets as widgets

from ttt.core.state import Move, State
from ttt.games.moves import move_names
from ttt.views import style
from ttt.views.heat import heat


class MoveButtons(widgets.HBox):
    def __init__(self, on_click: Callable[[Move], None]) -> None:
        super().__init__(layout={"flex_flow": "row wrap"})
        self._on_click = on_click
        self._moves: Sequence[Move] = []
        self._buttons: list[widgets.Button] = []  # they are used again, since closing one is risky

    def show(self, state: State, moves: Sequence[Move], scores: Mapping[Move, float]) -> None:
        self._moves = moves
        while len(self._buttons) < len(moves):
            button = widgets.Button(layout={"width": "auto"})
            button.on_click(self._clicked)
            self._buttons.append(button)
        heats = heat(scores)
        for button, move, name in zip(self._buttons, moves, move_names(state, moves)):
            button.description = f"{name}: {heats[move].label}" if move in heats else name
            button.style.button_color = style.HEAT[heats[move].shade] if move in heats else None
        self.children = self._buttons[: len(moves)]

    def _clicked(self, button: widgets.Button) -> None:
        index = self._buttons.index(button)
        if index < len(self._moves):  # a click may arrive after its button has gone
            self._on_click(self._moves[index])
