"""Boards as images. They are PNGs, the one kind of picture that every front end will show."""

import io
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ttt.core.state import Move, O, State, X
from ttt.formats.boards import BLOCKED
from ttt.formats.moves import Square, column_name, is_pair
from ttt.games.base import expertise_of
from ttt.games.declaration import require_state
from ttt.games.moves import move_name
from ttt.games.records import Game
from ttt.games.survey import drawn_marks, pieces_of, status, turn_or_result
from ttt.views import style
from ttt.views.heat import Heat, heat_map

Png = tuple[bytes, dict[str, int]]  # an image file, and the width at which to show it

SCALE = 2  # pixels drawn for each one shown, which keeps edges sharp on dense screens
EDGE = 20 * SCALE  # round a board, for its coordinates
LINE_HEIGHT = 16 * SCALE


class Picture:
    """An image that shows itself in a notebook."""

    def __init__(self, image: Image.Image, description: str) -> None:
        self.image, self.description = image, description

    def _repr_png_(self) -> Png:
        file = io.BytesIO()
        self.image.save(file, "PNG")
        return file.getvalue(), {"width": self.image.width // SCALE}

    def __repr__(self) -> str:
        return f"<picture: {self.description}>"


@cache
def font(size: float) -> ImageFont.FreeTypeFont:
    """Matplotlib's, since Pillow's own lacks é and ×. It is found without that slow import."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib is not None and matplotlib.origin is not None
    path = os.path.join(os.path.dirname(matplotlib.origin), "mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(path, max(1, round(0.92 * size)))  # its letters are large and wide


def picture(state: State, scores: Mapping[Move, float] | None = None, title: str = "") -> Picture:
    """A board with its coordinates and last move. With `scores`, a heat map: blue is best.

    A game that has no board to draw is shown by its text.
    """
    require_state(state)
    heats = heat_map(state, scores or {})
    captions = [*(str(title).splitlines() or [status(state)]), *_in_lines(heats.in_words)]
    return labelled(state, heats.on_squares, captions)


def labelled(state: State, labels: Mapping[Square, Heat], captions: Sequence[str]) -> Picture:
    marks = drawn_marks(state)
    if marks is None:
        return Picture(_captioned(_text_image(str(state)), captions), captions[0])
    cell = SCALE * min(48, max(22, 264 // max(marks.shape)))
    return Picture(_captioned(_with_coordinates(state, cell, labels), captions), captions[0])


def _in_lines(phrases: Iterable[str], width: int = 44) -> list[str]:
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) < width:
            lines[-1] += f",   {phrase}"
        else:
            lines.append(phrase)
    return lines


def last_square(state: State) -> Square | None:
    """The last move, in a game that keeps it and where it is a square."""
    move = getattr(state, "last_move", None)
    return move if is_pair(move) else None


def board_image(state: State, cell: int, heats: Mapping[Square, Heat]) -> Image.Image:
    """The board alone, with squares of `cell` pixels."""
    marks, pieces = drawn_marks(state), pieces_of(state)
    assert marks is not None
    on_felt = pieces == "discs"
    line, last = expertise_of(state).winning_line(), last_square(state)
    cell *= 2  # drawn large and then shrunk, which smooths the edges
    gap = max(2, cell // 80 * 2)
    size = marks.shape[1] * cell + gap, marks.shape[0] * cell + gap
    image = Image.new("RGB", size, style.FELT_RULE if on_felt else style.RULE)
    draw = ImageDraw.Draw(image)
    for (row, col), mark in np.ndenumerate(marks):
        square = row, col
        if square in heats:
            fill = style.HEAT[heats[square].shade]
        elif square in line:
            fill = style.LINE
        elif on_felt:
            fill = style.FELT_LAST if square == last else style.FELT
        elif square == last:
            fill = style.LAST
        else:
            fill = style.BLOCKED if mark == BLOCKED else style.SQUARE
        left, top = col * cell + gap, row * cell + gap
        draw.rectangle((left, top, left + cell - gap - 1, top + cell - gap - 1), fill)

        middle = left + (cell - gap) / 2, top + (cell - gap) / 2
        if square in heats:
            label = heats[square].label
            draw.text(middle, label, style.INK, font(cell * min(0.34, 1.6 / len(label))), "mm")
        elif mark in (X, O):
            _draw_mark(draw, int(mark), middle, cell, pieces)
    return image.reduce(2)


def _draw_mark(
    draw: ImageDraw.ImageDraw, mark: int, middle: tuple[float, float], cell: int, pieces: str
) -> None:
    x, y = middle
    as_disc = pieces == "discs"
    reach, pen = cell * (0.4 if as_disc else 0.25), round(cell * 0.09)
    left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
    if as_disc:
        draw.ellipse(
            (left, top, right, bottom), style.BLACK_DISC if mark == X else style.WHITE_DISC
        )
    elif pieces == "knights":
        draw.text(middle, "♞", style.BLUE if mark == X else style.ORANGE, font(cell * 0.95), "mm")
    elif mark == X:
        draw.line((left, top, right, bottom), style.BLUE, pen)
        draw.line((left, bottom, right, top), style.BLUE, pen)
    else:
        draw.circle(middle, reach + pen / 2, None, style.ORANGE, pen)


def _with_coordinates(state: State, cell: int, heats: Mapping[Square, Heat]) -> Image.Image:
    board = board_image(state, cell, heats)
    image = Image.new("RGB", (EDGE + board.width, EDGE + board.height), style.PAPER)
    image.paste(board, (EDGE, EDGE))
    draw, small = ImageDraw.Draw(image), font(11 * SCALE)
    for row in range(board.height // cell):
        draw.text((EDGE / 2, EDGE + (row + 0.5) * cell), str(row + 1), style.FAINT, small, "mm")
    for col in range(board.width // cell):
        draw.text((EDGE + (col + 0.5) * cell, EDGE / 2), column_name(col), style.FAINT, small, "mm")
    return image


def _text_image(text: str) -> Image.Image:
    """Each character gets the same width, so that a board drawn in text keeps its shape."""
    lines = [part for line in text.expandtabs().splitlines() for part in _wrapped(line)] or [""]
    pitch, top = 9 * SCALE, 8 * SCALE
    size = EDGE + pitch * max(map(len, lines)), top + LINE_HEIGHT * len(lines)
    image = Image.new("RGB", size, style.PAPER)
    draw, letters = ImageDraw.Draw(image), font(12 * SCALE)
    for row, line in enumerate(lines):
        for col, character in enumerate(line):
            place = EDGE + (col + 0.5) * pitch, top + (row + 0.75) * LINE_HEIGHT
            draw.text(place, character, style.INK, letters, "ms")
    return image


def _wrapped(line: str, width: int = 80) -> list[str]:
    return [line[first : first + width] for first in range(0, max(1, len(line)), width)]


def _captioned(body: Image.Image, captions: Sequence[str]) -> Image.Image:
    letters, margin = font(12 * SCALE), 8 * SCALE
    widest = max(round(letters.getlength(caption)) for caption in captions)
    size = (
        max(body.width, EDGE + widest) + margin,
        body.height + margin + LINE_HEIGHT * len(captions),
    )
    image = Image.new("RGB", size, style.PAPER)
    image.paste(body)
    draw = ImageDraw.Draw(image)
    for number, caption in enumerate(captions):
        middle = body.height + 12 * SCALE + number * LINE_HEIGHT
        draw.text((EDGE, middle), caption, style.INK, letters, "lm")
    return image


def gallery(items: Iterable[State | Picture]) -> Picture:
    """States or pictures side by side, in as many rows as they need."""
    images = [(each if isinstance(each, Picture) else picture(each)).image for each in items]
    return Picture(_tiled(images), f"{len(images)} boards")


def film(game: Game) -> Picture | None:
    """A game as small boards: every move of a short one, and a dozen moments of a long one."""
    states, last = game.states, len(game.moves)
    marks = drawn_marks(game.start)
    if marks is None or any(drawn_marks(each) is None for each in states):
        return None
    cell = SCALE * max(14, 66 // len(marks))
    frames = []
    for ply in sorted({round(ply) for ply in np.linspace(min(1, last), last, 12)}):
        if states[ply].over or ply == 0:
            caption = turn_or_result(states[ply])
        else:
            caption = f"{ply}. {move_name(states[ply - 1], game.moves[ply - 1])}"
        frames.append(_captioned(_with_coordinates(states[ply], cell, {}), [caption]))
    return Picture(_tiled(frames), "a game")


def _tiled(images: Sequence[Image.Image]) -> Image.Image:
    if not images:
        raise ValueError("there are no boards to show")
    width, height = max(each.width for each in images), max(each.height for each in images)
    across = min(len(images), max(1, 900 * SCALE // width))
    down = math.ceil(len(images) / across)
    sheet = Image.new("RGB", (across * width, down * height), style.PAPER)
    for index, image in enumerate(images):
        row, col = divmod(index, across)
        sheet.paste(image, (col * width, row * height))
    return sheet
