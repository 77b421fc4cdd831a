"""A board with a menu above it. Every change starts a new game."""

from collections.abc import Sequence
from html import escape

import ipywidgets as widgets

from ttt.core.state import O, X, opponent
from ttt.games.registry import BUILT_IN, built_in_games
from ttt.playing import opponents
from ttt.playing.board import Board
from ttt.playing.session import GameSession

Options = Sequence[tuple[str, object]]  # each is a label, and the value that it stands for


def _choice(description: str, options: Options, width: int = 200) -> widgets.Dropdown:
    style, layout = {"description_width": "70px"}, {"width": f"{width}px", "max_width": "98%"}
    return widgets.Dropdown(options=options, description=description, style=style, layout=layout)


def _offer(choice: widgets.Dropdown, options: Options, wanted: object) -> None:
    if list(choice.options) != options:
        choice.options = options
    choice.value = wanted


class MenuBoard(Board):
    def __init__(self) -> None:
        games = built_in_games()
        first_game, *_ = games.values()
        super().__init__(first_game(), None, None)
        titles = [(BUILT_IN[game].listing.title, name) for name, game in games.items()]
        self._game = _choice("Game", titles)
        self._size, self._k = _choice("Size", [], 150), _choice("In a row", [], 150)
        self._reverse = widgets.Checkbox(description="Reverse: a line loses", indent=False)
        self._reverse.layout.width = "auto"
        self._side = _choice("You are", [])
        self._starts = _choice("Starts", [("You", True), ("Opponent", False)])
        self._rival, self._own = _choice("Opponent", [], 260), _choice("Your side", [], 260)
        self._remark = widgets.HTML()
        rows = [
            [self._game, self._size, self._k, self._reverse],
            [self._side, self._starts],
            [self._rival, self._own],
        ]
        self._changing = False
        for control in sum(rows, []):
            control.observe(lambda change: self._changed(change["owner"]), "value")
        menu = [widgets.HBox(row).add_class("ttt-wrap") for row in rows]
        self.children = *menu, self._remark, *self.children
        self._changed(self._game)

    def _changed(self, control: widgets.Widget) -> None:
        if self._changing:  # one choice is adjusting the others
            return
        self._changing = True
        try:
            self._act(lambda: self._seat(self._arrange(control)))
        finally:
            self._changing = False

    def _arrange(self, changed: widgets.Widget) -> GameSession:
        game, new_game = built_in_games()[self._game.value], changed is self._game
        listing = BUILT_IN[game].listing
        size = game().size if new_game else self._size.value
        _offer(self._size, [(f"{n}×{n}", n) for n in listing.sizes], size)
        k = min(size, 4 if size < 9 else 5) if new_game or changed is self._size else self._k.value
        _offer(self._k, [(str(n), n) for n in range(3, size + 1)], k)
        mine = self._side.value or X
        _offer(self._side, [(game.SIDES[side], side) for side in (X, O)], mine)
        controls = {"k": self._k, "reverse": self._reverse, "first": self._starts}
        for option, control in controls.items():
            control.layout.display = None if option in listing.options else "none"
        first = mine if self._starts.value else opponent(mine)
        chosen = {"k": k, "reverse": self._reverse.value, "first": first}
        state = game(size, **{option: chosen[option] for option in listing.options})  # type: ignore[call-arg]

        names, remarks = opponents.offered(state), []
        for control, usual in ((self._own, "person"), (self._rival, opponents.usual(state))):
            wanted = usual if new_game or control.value not in names else control.value
            wanted, remark = opponents.feasible(wanted, state)
            _offer(control, [(opponents.LABELS[name], name) for name in names], wanted)
            remarks.append(remark)
        self._remark.value = escape(" ".join(dict.fromkeys(remarks)).strip())
        seats = {mine: self._own.value, opponent(mine): self._rival.value}
        x, o = (opponents.opponent_for(seats[side], state) for side in (X, O))
        return GameSession(
            state, x, o, {side: opponents.LABELS[name] for side, name in seats.items()}
        )
