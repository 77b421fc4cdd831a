"""Drawing a tree of positions."""

from dataclasses import dataclass, field

from PIL import Image, ImageDraw

from ttt.core.state import State
from ttt.games.survey import drawn_marks
from ttt.views import style
from ttt.views.pictures import SCALE, Picture, board_image, font

TEXT_HEIGHT = 14 * SCALE


@dataclass(eq=False)
class Branch:
    """A node to draw. `weight` is its edge's thickness, and 0 fades it out."""

    state: State
    move: str = ""
    label: str = ""
    weight: float = 1.0
    children: list["Branch"] = field(default_factory=list)


def draw_tree(root: Branch, description: str, current: Branch | None = None) -> Picture:
    places, leaves = _places(root)
    column_width = SCALE * max(34, min(90, 880 // leaves))
    boards = [drawn_marks(node.state) for node in places]
    shapes = [board.shape for board in boards if board is not None]
    cell = board_height = board_width = 0
    if len(shapes) == len(boards):
        rows, columns = shapes[0]
        cell = max(3, min(column_width - 6 * SCALE, 54 * SCALE) // max(rows, columns))
        board_height, board_width = cell * rows, cell * columns

    label_lines = 1 + max(node.label.count("\n") for node in places)
    node_height = board_height + TEXT_HEIGHT * label_lines + 4 * SCALE
    row_height = node_height + 34 * SCALE
    levels = 1 + max(level for _, level in places.values())
    size = leaves * column_width + 20 * SCALE, levels * row_height - TEXT_HEIGHT
    image = Image.new("RGB", size, style.PAPER)
    draw, small = ImageDraw.Draw(image), font(11 * SCALE)
    tops = {
        node: (column * column_width + 10 * SCALE, level * row_height + TEXT_HEIGHT)
        for node, (column, level) in places.items()
    }

    for node, (x, y) in tops.items():
        for child in node.children:
            child_x, child_y = tops[child]
            colour = style.FAINT if child.weight else style.RULE
            ends = (x, y + node_height), (child_x, child_y - TEXT_HEIGHT)
            draw.line(ends, colour, max(1, round(child.weight * SCALE)))
    for node, (x, y) in tops.items():
        if node is current:
            reach = max(board_width, 24 * SCALE) / 2 + 3 * SCALE
            draw.rectangle((x - reach, y - TEXT_HEIGHT, x + reach, y + node_height), style.LINE)
        if cell:
            board = board_image(node.state, cell, {})
            if not node.weight:
                board = Image.blend(board, Image.new("RGB", board.size, style.PAPER), 0.75)
            image.paste(board, (round(x - board_width / 2), round(y)))
        ink = style.INK if node.weight else style.BLOCKED
        draw.text((x, y - TEXT_HEIGHT / 2), node.move, ink, small, "mm")
        draw.text((x, y + board_height + 3 * SCALE), node.label, ink, small, "ma", align="center")
    return Picture(image, description)


def _places(root: Branch) -> tuple[dict[Branch, tuple[float, int]], int]:
    """Each node's column and level, and how many leaves there are.

    Leaves are spread evenly, and each parent stands above the middle of its children.
    """
    places: dict[Branch, tuple[float, int]] = {}
    leaves = 0

    def place(node: Branch, level: int) -> float:
        nonlocal leaves
        below = [place(child, level + 1) for child in node.children]
        if below:
            column = (below[0] + below[-1]) / 2
        else:
            column = leaves + 0.5
            leaves += 1
        places[node] = column, level
        return column

    place(root, 0)
    return places, leaves
