"""Boards as images. They are PNGs, the one kind of picture that every front end will show."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ttt.games.othello import Othello
from ttt.games.state import BLOCKED, DRAW, MARKS, Move, O, X, move_name
from ttt.games.tictactoe import TicTacToe
from ttt.views import style
from ttt.views.heat import heat

SCALE = 2  # pixels drawn for each one shown, which keeps edges sharp on dense screens


class Picture:
    """An image that shows itself in a notebook."""

    def __init__(self, image: Image.Image, description: str) -> None:
        self.image, self._description = image, description

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.image.save(buffer := io.BytesIO(), "PNG")
        return buffer.getvalue(), {"width": self.image.width // SCALE}

    def __repr__(self) -> str:
        return f"<picture: {self._description}>"


@cache
def font(size: float) -> Any:
    return ImageFont.load_default(round(size))


def side_name(state: Any, player: int) -> str:
    return str(getattr(state, "SIDES", MARKS)[player])


def status(state: Any) -> str:
    """Whose turn it is or who has won, with the count of discs in Othello."""
    winner = state.winner
    if winner is None:
        text = f"{side_name(state, state.player)} to move"
    else:
        text = "Draw" if winner == DRAW else f"{side_name(state, winner)} wins"
    if isinstance(state, Othello):
        text += f" (Black {state.discs(X)}, White {state.discs(O)})"
    return text


def marked(state: Any) -> tuple[list[Move], Move]:
    """The squares to pick out: the line that ended the game, and the last move."""
    return state.line if isinstance(state, TicTacToe) else [], getattr(state, "last_move", None)


def squares(state: Any, cell: int, scores: Mapping[Move, float] | None = None) -> Image.Image:
    """The board alone, with squares of `cell` pixels."""
    board, discs, shades = np.asarray(state.board), isinstance(state, Othello), heat(scores or {})
    line, last = marked(state)
    cell *= 2  # drawn large and then shrunk, which smooths the edges
    gap = max(2, cell // 80 * 2)
    size = board.shape[1] * cell + gap, board.shape[0] * cell + gap
    image = Image.new("RGB", size, style.FELT_RULE if discs else style.RULE)
    draw = ImageDraw.Draw(image)
    for at, value in np.ndenumerate(board):
        fill = style.FELT if discs else style.BLOCKED if value == BLOCKED else style.SQUARE
        fill = (style.FELT_LAST if discs else style.LAST) if at == last else fill
        fill = style.HEAT[shades[at][1]] if at in shades else style.LINE if at in line else fill
        left, top = at[1] * cell + gap, at[0] * cell + gap
        draw.rectangle((left, top, left + cell - gap - 1, top + cell - gap - 1), fill)
        x, y = left + (cell - gap) / 2, top + (cell - gap) / 2
        reach = cell * (0.4 if discs else 0.25)
        box, pen = (x - reach, y - reach, x + reach, y + reach), round(cell * 0.09)
        if at in shades:
            label = shades[at][0]
            draw.text((x, y), label, style.INK, font(cell * min(0.34, 1.6 / len(label))), "mm")
        elif discs and value:
            draw.ellipse(box, "#17191c" if value == X else "#fafafa")
        elif value == X:
            draw.line(box, style.BLUE, pen)
            draw.line((box[0], box[3], box[2], box[1]), style.BLUE, pen)
        elif value == O:
            draw.circle((x, y), reach + pen / 2, None, style.ORANGE, pen)
    return image.reduce(2)


def picture(state: Any, scores: Mapping[Move, float] | None = None, title: str = "") -> Picture:
    """A board with its coordinates and last move. With `scores`, a heat map: blue is best."""
    rows, columns = np.shape(state.board)
    cell = SCALE * min(48, max(22, 264 // max(rows, columns)))
    return Picture(_framed(state, cell, scores, title or status(state)), title or status(state))


def _framed(state: Any, cell: int, scores: Any, caption: str) -> Image.Image:
    board, edge, small = squares(state, cell, scores), 20 * SCALE, font(11 * SCALE)
    width = max(board.width, round(font(12 * SCALE).getlength(caption))) + edge + 8 * SCALE
    image = Image.new("RGB", (width, board.height + edge + 24 * SCALE), style.PAPER)
    image.paste(board, (edge, edge))
    draw, (rows, columns) = ImageDraw.Draw(image), np.shape(state.board)
    for row in range(rows):
        draw.text((edge / 2, edge + (row + 0.5) * cell), str(row + 1), style.FAINT, small, "mm")
    for col in range(columns):
        letter = move_name((0, col))[0]
        draw.text((edge + (col + 0.5) * cell, edge / 2), letter, style.FAINT, small, "mm")
    draw.text((edge, image.height - 12 * SCALE), caption, style.INK, font(12 * SCALE), "lm")
    return image


def gallery(items: Iterable[Any]) -> Picture:
    """States or pictures side by side, in as many rows as they need."""
    images = [(each if isinstance(each, Picture) else picture(each)).image for each in items]
    return Picture(_tiled(images), f"{len(images)} boards")


def film(states: Sequence[Any]) -> Picture:
    """A game as small boards: every move of a short one, and a dozen moments of a long one."""
    plies = sorted(
        {round(ply) for ply in np.linspace(min(1, len(states) - 1), len(states) - 1, 12)}
    )
    cell, frames = SCALE * max(14, 66 // len(states[0].board)), []
    for ply in plies:
        state = states[ply]
        move = move_name(last) if (last := getattr(state, "last_move", None)) else ""
        caption = status(state).split(" (")[0] if state.over else f"{ply}. {move}"
        frames.append(_framed(state, cell, None, caption))
    return Picture(_tiled(frames), "a game")


def _tiled(images: Sequence[Image.Image]) -> Image.Image:
    if not images:
        raise ValueError("there are no boards to show")
    width, height = max(each.width for each in images), max(each.height for each in images)
    across = min(len(images), max(1, 900 * SCALE // width))
    sheet = Image.new("RGB", (across * width, -(-len(images) // across) * height), style.PAPER)
    for index, image in enumerate(images):
        sheet.paste(image, (index % across * width, index // across * height))
    return sheet
