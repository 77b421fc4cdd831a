"""The clickable grid: core buttons styled by CSS classes, which every front end can show."""

from collections.abc import Callable, Mapping

import ipywidgets as widgets
import numpy as np

from ttt.core.state import Move, State
from ttt.formats.boards import BLOCKED
from ttt.formats.moves import Square, column_name, square_name
from ttt.games.registry import declaration_of
from ttt.games.validation import marks_of
from ttt.views import style
from ttt.views.heat import Heat
from ttt.views.pictures import last_square

BLANK = "\N{NO-BREAK SPACE}"  # an empty description would leave the old text in place

CSS = f"""
.ttt-grid {{ background: {style.PAPER}; padding: 0 8px 8px 0; border-radius: 6px;
  container-type: inline-size; overflow: hidden !important; }}
.ttt-grid > .ttt-label {{ margin: 0; min-width: 0; height: auto; align-self: center; }}
.ttt-label, .ttt-label * {{ color: {style.FAINT} !important; font-size: 11px !important;
  text-align: center; justify-content: center; line-height: 20px !important; }}
.ttt-grid > button.ttt-square {{ width: 100%; height: auto; aspect-ratio: 1; margin: 0; padding: 0;
  min-width: 0; border-radius: 0; line-height: 1; font-weight: 700; color: {style.INK};
  font-size: var(--ttt-mark); background: var(--ttt-paint, none), var(--ttt-fill, {style.SQUARE});
  box-shadow: inset 0 0 0 1px var(--ttt-rule, {style.RULE}) !important; text-overflow: clip; }}
.ttt-grid > button.ttt-square:hover {{ filter: brightness(0.95); }}
.ttt-grid > button.ttt-square:focus-visible {{ outline: 3px solid {style.INK} !important;
  outline-offset: -3px; }}
.ttt-square::before, .ttt-square::after {{ font-size: 0; }}
.ttt-square.ttt-free::after {{ content: " empty"; }}
.ttt-square.ttt-hint::after {{ content: " legal move"; }}
.ttt-square.ttt-line::after {{ content: " in the line"; }}
.ttt-grid > button.ttt-x {{ color: {style.BLUE} !important; }}
.ttt-grid > button.ttt-o {{ color: {style.ORANGE} !important; }}
.ttt-grid > button.ttt-unseen {{ font-size: 0 !important; }}
.ttt-blocked {{ --ttt-fill: {style.BLOCKED}; }}
.ttt-last {{ --ttt-fill: {style.LAST}; }}
.ttt-line {{ --ttt-fill: {style.LINE}; }}
.ttt-felt {{ --ttt-fill: {style.FELT}; --ttt-rule: {style.FELT_RULE}; }}
.ttt-felt.ttt-last {{ --ttt-fill: {style.FELT_LAST}; }}
.ttt-felt.ttt-x {{ --ttt-paint: radial-gradient(closest-side, #17191c 78%, transparent 82%); }}
.ttt-felt.ttt-o {{ --ttt-paint: radial-gradient(closest-side, #fafafa 78%, transparent 82%); }}
.ttt-hint {{ --ttt-paint: radial-gradient(closest-side, #0006 20%, transparent 24%); }}
.ttt-grid > button.ttt-square.ttt-heat {{ font-size: var(--ttt-score); font-weight: 400; }}
.ttt-wrap {{ flex-wrap: wrap; }}
""" + "".join(f".ttt-heat{n} {{ --ttt-fill: {shade}; }}" for n, shade in enumerate(style.HEAT))


class Squares(widgets.VBox):
    """Buttons for a board of one shape. A screen reader hears each one's name and contents."""

    def __init__(self, shape: tuple[int, int], on_click: Callable[[Move], None]) -> None:
        self.shape, (rows, columns) = shape, shape
        shared = {"layout": widgets.Layout(), "style": widgets.ButtonStyle()}
        self.buttons = {at: widgets.Button(description=BLANK, **shared) for at in np.ndindex(shape)}
        cells = [_label(text) for text in ["", *(column_name(col) for col in range(columns))]]
        for at, button in self.buttons.items():
            button.on_click(lambda _, at=at: on_click(square_name(at)))
            cells += [_label(str(at[0] + 1)), button] if at[1] == 0 else [button]
        width = columns * min(76, max(28, 400 // max(rows, columns))) + 28
        template = f"20px repeat({columns}, minmax(0, 1fr))"
        layout = {"grid_template_columns": template, "width": f"{width}px", "max_width": "100%"}
        grid = widgets.GridBox(cells, layout=layout)
        grid.add_class("ttt-grid").add_class(f"ttt-columns{columns}")
        sizes = f"--ttt-mark: {56 / columns:.1f}cqw; --ttt-score: {24 / columns:.1f}cqw;"
        css = CSS + f".ttt-columns{columns} > * {{ {sizes} }}"
        css += "".join(
            f'.ttt-at-{n}::before {{ content: "{n} "; }}' for n in map(square_name, self.buttons)
        )
        super().__init__([widgets.HTML(f"<style>{css}</style>", layout={"display": "none"}), grid])

    def show(self, state: State, shades: Mapping[Square, Heat], hints: bool) -> None:
        board, look = marks_of(state), declaration_of(state).look
        if board is None or board.shape != self.shape:
            raise ValueError(f"the `board` must keep its shape, and hold only 0 to 3, in {state!r}")
        discs, line, last = look.discs, look.winning_line(state), last_square(state)
        legal = state.moves() if hints and look.hints else []
        words = [BLANK, "black", "white"] if discs else [BLANK, "X", "O", "blocked"]
        for at, button in self.buttons.items():
            value, name = int(board[at]), square_name(at)
            flags = {
                ("free", "x", "o", "blocked")[value]: True,
                "felt": discs and at not in shades,
                "unseen": value == BLOCKED or (discs and value),
                "last": at == last,
                "line": at in line,
                "hint": at in legal and at not in shades,
            }
            classes = ["square", f"at-{name}", *(flag for flag, on in flags.items() if on)]
            classes += ["heat", f"heat{shades[at].shade}"] if at in shades else []
            with button.hold_sync():
                button.description = shades[at].label if at in shades else words[value]
                button.tooltip = name
                button._dom_classes = tuple(f"ttt-{each}" for each in classes)


def _label(text: str) -> widgets.Label:
    return widgets.Label(text).add_class("ttt-label")
