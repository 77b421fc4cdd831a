"""Pictures, which are SVG with a description; and boards as pictures. `drawings.svg` draws them."""

import base64
import io
import re
import textwrap
import xml.etree.ElementTree as xml
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ttt import files
from ttt.core.state import Move, State
from ttt.formats.boards import BLOCKED
from ttt.formats.moves import Square, is_pair, listed, square_name, with_interval
from ttt.games.base import expertise_of
from ttt.games.declaration import require_state
from ttt.games.moves import headings, move_name
from ttt.games.records import Game
from ttt.games.survey import (
    drawn_marks,
    is_drawn,
    own_svg,
    piece_labels,
    pieces_of,
    side_name,
    status,
    turn_or_result,
)
from ttt.imports import late_import, optional_import
from ttt.views import style
from ttt.views.heat import Heat, heat_map

Png = tuple[bytes, dict[str, object]]  # an image file, and how a notebook should show it
FONTS = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
WIDEST = 680  # pixels, of a row of pictures
LETTER = 0.58  # about the width of one, as a share of its font's size


@cache
def macros(file: str = "drawings.svg") -> Any:
    """Give a template's macros. They escape every value, so a name stays a name."""
    jinja2 = late_import("jinja2")
    loader = jinja2.PackageLoader("ttt.views", "")
    templates = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(n=lambda number: f"{round(number, 1):g}", with_interval=with_interval)
    templates.globals.update(
        style=style,
        fitted=lambda text, width, largest: min(largest, width / LETTER / len(text)),
        line=lambda start, slope: lambda at: round(start + slope * at, 1),
    )
    return templates.get_template(file).module


@dataclass(frozen=True, repr=False)
class Picture:
    """A picture shows itself in a notebook, and `save` writes it to a file."""

    body: str  # SVG elements
    width: float
    height: float
    description: str  # for a reader who cannot see it
    parts: Sequence["Picture"] = ()  # of a gallery, which a narrow page lays out for itself

    @cached_property
    def svg(self) -> str:
        return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "", str(macros().document(self)))

    @cached_property
    def _png(self) -> bytes | None:
        """It has two pixels for each that is shown, which keeps it sharp on a dense screen."""
        resvg, matplotlib = optional_import("resvg_py"), find_spec("matplotlib")
        if resvg is None:
            return None
        # Matplotlib's fonts are the same everywhere, and far quicker to load than the system's.
        fonts = Path(str(matplotlib and matplotlib.origin)).parent / "mpl-data/fonts/ttf"
        own = [str(font) for font in fonts.glob("DejaVuSans*.ttf") if font.stem in FONTS]
        are_enough = bool(own) and max(self.svg) < "\u2e80"  # they have no Chinese, or emoji
        return bytes(
            resvg.svg_to_bytes(self.svg, zoom=2, font_files=own, skip_system_fonts=are_enough)
        )

    def _require_png(self) -> bytes:
        if self._png is None:
            raise ImportError("a PNG needs the package resvg-py; save the picture as .svg instead")
        return self._png

    @cached_property
    def image(self) -> Any:
        """Give it as a Pillow image, on a white page."""
        pillow = late_import("PIL.Image")
        drawn = pillow.open(io.BytesIO(self._require_png())).convert("RGBA")
        return pillow.alpha_composite(pillow.new("RGBA", drawn.size, "white"), drawn).convert("RGB")

    def save(self, path: files.FilePath) -> None:
        kind = Path(path).suffix.lower()
        if kind not in (".svg", ".png"):
            raise ValueError(f"a picture's file must end in .svg or .png, not {str(path)!r}")
        files.write(path, self.svg.encode() if kind == ".svg" else self._require_png())

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> Png | None:
        about = {"width": round(self.width), "alt": self.description}
        return None if self._png is None else (self._png, about)

    def _repr_html_(self) -> str:
        """Only this form gives a screen reader the description. It falls back on the PNG."""
        if self.parts:
            return "".join(part._repr_html_() for part in self.parts)
        svg = f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"
        png = self._png and f"data:image/png;base64,{base64.b64encode(self._png).decode()}"
        return str(macros("reports.html").image(self, svg, png))

    def __repr__(self) -> str:
        return f"<picture: {self.description}>"


def captioned(body: Picture, captions: Sequence[str], indent: int = 0) -> Picture:
    """Put lines of words under a picture, and at the start of its description."""
    longest = max(map(len, captions), default=0) * 13 * LETTER
    width = max(body.width, indent + min(longest, 300))
    columns = round((width - indent) / 13 / LETTER)
    lines = [line for caption in captions for line in textwrap.wrap(caption, columns)]
    words = macros().text(lines, indent, body.height + 14, anchor="start")
    said = " ".join(each if each.endswith((".", "?", "!")) else f"{each}." for each in captions)
    height = body.height + 8 + 16.25 * len(lines)
    return Picture(body.body + str(words), width + 10, height, f"{said} {body.description}")


def picture(state: State, scores: Mapping[Move, float] | None = None, title: str = "") -> Picture:
    """Draw a board with its coordinates and last move. With `scores`, it is a heat map.

    A game with a `_repr_svg_` draws itself, and one that has no board is shown by its text.
    """
    require_state(state)
    heats = heat_map(state, {} if scores is None else scores)
    captions = str(title).splitlines() or [status(state)]
    if heats.in_words:
        captions.append(",  ".join(each.replace(" ", "\u00a0") for each in heats.in_words))
    return labelled(state, heats.on_squares, captions)


def labelled(
    state: Any, heats: Mapping[Square, Heat], captions: Sequence[str], side: float = 280
) -> Picture:
    """Draw any position, about `side` pixels across, with words on some squares and under it."""
    drawn = drawing(state, heats, side, has_headings=True)
    if drawn is None:
        lines = [
            line[first : first + 80]
            for line in str(state).expandtabs().splitlines()
            for first in range(0, max(1, len(line)), 80)
        ]
        width = 8.5 * max(map(len, lines), default=0)
        drawn = Picture(str(macros().monospaced(lines)), width, 18 * len(lines), str(state))
    return captioned(
        drawn, captions, indent=18 * (drawn_marks(state) is not None and not own_svg(state))
    )


class Cell(NamedTuple):
    """This is what to draw on one square."""

    square: tuple[int, ...]
    side: int  # whose piece, if it is one of ours
    text: str  # or else the game's own
    is_blocked: bool
    tint: float  # of the last move, or the winning line
    heat: Heat | None


def drawing(
    state: Any, heats: Mapping[Square, Heat], side: float, has_headings: bool = False
) -> Picture | None:
    """Draw the board alone, if there is one."""
    if svg := own_svg(state):
        return _from_own_svg(state, svg, heats, side * (1.4 if has_headings else 1))
    marks = drawn_marks(state)
    if marks is None:
        return None

    rows, columns = marks.shape
    pitch = side / max(rows, columns)
    if side > 150:
        pitch = min(side / 5, max(pitch, side / 12))
    elif has_headings:
        pitch = max(pitch, 14)  # room for a letter

    cells = list(_cells(state, marks, heats))
    names = has_headings and headings(state)
    body = str(macros().board(pieces_of(state), cells, rows, columns, pitch, names))
    edge = 19 * has_headings
    words = f"The board is {rows}×{columns}. {_contents(state, cells)}{_in_words(heats)}"
    return Picture(body, edge + pitch * columns, edge + pitch * rows, words)


def _cells(state: Any, marks: Any, heats: Mapping[Square, Heat]) -> Iterator[Cell]:
    labels, last = piece_labels(state), getattr(state, "last_move", None)
    tints = {last: 0.3} if is_pair(last) else {}
    tints |= dict.fromkeys(expertise_of(state).winning_line(), 0.6)
    for square, value in np.ndenumerate(marks):
        text, mark = f"{value:g}", 0
        if not isinstance(labels, str) and text in labels:
            text = labels[text]
        elif not isinstance(labels, str) and value in range(4):
            text, mark = "", int(value)
        tint = tints.get(square, 0)
        yield Cell(square, mark % BLOCKED, text, mark == BLOCKED, tint, heats.get(square))


def _contents(state: Any, cells: list[Cell]) -> str:
    squares = defaultdict(list)
    for cell in cells:
        owner = side_name(state, cell.side) if cell.side else "Blocked" * cell.is_blocked
        squares[cell.text or owner].append(cell.square)
    words = [f"{holder} on {listed(held, 400)}." for holder, held in squares.items() if holder]
    if is_pair(last := getattr(state, "last_move", None)):
        words.append(f"The last move was {square_name(last)}.")
    return " ".join(words) or "It is empty."


def _in_words(heats: Mapping[Square, Heat]) -> str:
    said = ", ".join(
        f"{square_name(square)}: {heat.label}".strip(": ") for square, heat in heats.items()
    )
    return f" Marked {said}." * bool(said)


def _from_own_svg(state: object, svg: str, heats: Mapping[Square, Heat], side: float) -> Picture:
    """Scale a game's own drawing to fit, and put each score on its `data-square`."""
    try:
        root = xml.fromstring(re.sub(r'\sxmlns=(["\']).*?\1', "", svg).strip())
        box = root.get("viewBox") or f"0 0 {root.attrib['width']} {root.attrib['height']}"
        *_, width, height = _numbers(box)
    except (xml.ParseError, KeyError, ValueError) as error:
        raise ValueError(
            f"{type(state).__name__}._repr_svg_ must give one <svg> element, with a viewBox or "
            f"else a width and a height ({error})"
        ) from None

    by_name = {square_name(square): heat for square, heat in heats.items()}
    for parent, element in [(group, each) for group in root.iter() for each in group]:
        if heat := by_name.pop(element.get("data-square", ""), None):
            xs, ys = next(filter(all, map(_outline, element.iter())), ([0], [0]))
            size = min(0.3, 1.5 / len(heat.label)) * (max(xs) - min(xs))
            x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
            tag = macros().tag(heat, x, y, size, element.get("transform", ""))
            parent.append(xml.fromstring(str(tag)))

    scale = side / max(width, height)
    root.attrib |= {
        "viewBox": box.replace("px", ""),
        "width": f"{width * scale:g}",
        "height": f"{height * scale:g}",
    }
    body = xml.tostring(root).decode()
    return Picture(body, width * scale, height * scale, f"{state}{_in_words(heats)}")


def _numbers(text: str) -> list[float]:
    return [float(each) for each in re.findall(r"-?[\d.]+(?:e-?\d+)?", text)]


def _outline(shape: xml.Element) -> tuple[list[float], list[float]]:
    """Give some x and y that span a polygon, a rectangle, a circle or an ellipse."""

    def get(*names: str) -> float:
        return next((_numbers(shape.attrib[name])[0] for name in names if name in shape.attrib), 0)

    if shape.tag == "rect":
        return [get("x"), get("x") + get("width")], [get("y"), get("y") + get("height")]
    if shape.tag in ("circle", "ellipse"):
        across, down = get("r", "rx"), get("r", "ry")
        return [get("cx") - across, get("cx") + across], [get("cy") - down, get("cy") + down]
    points = _numbers(shape.get("points", ""))
    return points[0::2], points[1::2]


def gallery(items: Iterable[State | Picture]) -> Picture:
    """Put states or pictures side by side, in as many rows as they need."""
    parts = [each if isinstance(each, Picture) else picture(each) for each in items]
    if not parts:
        raise ValueError("there are no boards to show")
    width, height = max(each.width for each in parts), max(each.height for each in parts) + 6
    across = min(len(parts), max(2, int(WIDEST // width)))
    places = [divmod(index, across) for index in range(len(parts))]
    body = "".join(
        macros().placed(each, col * width, row * height) for each, (row, col) in zip(parts, places)
    )
    words = " ".join(f"({number}) {each.description}" for number, each in enumerate(parts, 1))
    return Picture(
        body, across * width, (places[-1][0] + 1) * height, f"{len(parts)} pictures. {words}", parts
    )


def film(game: Game) -> Picture | None:
    """Draw a game as small boards: every move of a short one, and a dozen moments of a long one."""
    states, last = game.states, len(game.moves)
    if not is_drawn(game.start):
        return None
    frames, side = [], 100 if own_svg(game.start) else 72
    for ply in sorted({round(ply) for ply in np.linspace(min(1, last), last, 12)}):
        caption = f"{ply}. {move_name(states[ply - 1], game.moves[ply - 1])}" if ply else ""
        captions = [caption, turn_or_result(states[ply]) * (states[ply].over or not ply)]
        frames.append(labelled(states[ply], {}, list(filter(None, captions)), side))
    return gallery(frames)
