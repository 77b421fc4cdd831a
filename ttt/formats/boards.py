"""Boards as text, in the forms that people type and paste."""

import math
import re
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

import numpy as np
from numpy.typing import ArrayLike

from ttt.core.state import O, X, not_a_player
from ttt.formats.moves import column_name

WrittenBoard = str | ArrayLike
Symbols = Mapping[str, str]  # a game's own extra ways to write a square, in lower case

EMPTY, BLOCKED = 0, 3  # what a square may hold, besides X and O
MARKS = ".XO#"  # how each of those four is written

LONGEST_TEXT = 20_000  # a 19×19 board with its labels takes under 1,000 characters
CELLS = {".": EMPTY, "-": EMPTY, "_": EMPTY, "x": X, "o": O, "#": BLOCKED}
SIDES = {"x": X, "black": X, "o": O, "white": O}
MOVE_LIST = re.compile(r'[\s"]*(1\W+)?([a-s][0-9]{1,2}[\s,;-]*([0-9]+\.\s*)?){2}|\s*\[\w+ "|\s*\(;')
SEPARATORS = r"[\s,|/]+"
TURNS = (  # the ways to say whose move it is
    r"(?m)\b(?:turn|to move|to play) *[:=] *(x|o|black|white) *$",
    r"\b(x|o|black|white)(?:\s+to\s+(?:move|play)|['’]s (?:turn|move))\b[.:]?",
)


def write_board(board: Iterable[Iterable[int]]) -> str:
    rows = [[MARKS[int(cell)] for cell in row] for row in board]
    margin = len(str(len(rows)))
    letters = [column_name(col) for col in range(len(rows[0]))]
    lines = [" ".join([" " * margin, *letters])]
    for number, row in enumerate(rows, 1):
        lines.append(" ".join([f"{number:{margin}}", *row]))
    return "\n".join(lines)


def read_board(
    board: WrittenBoard, player: int | None, symbols: Symbols, shape: tuple[int, int] | None = None
) -> tuple[list[list[int]], int | None]:
    """The board's rows, and the side to move: `player`, or else what the text says.

    The board is square, unless `shape` gives its numbers of rows and columns.
    """
    text = array_as_text(board) if is_array(board) else board
    if not isinstance(text, str):
        raise TypeError(
            f"a board is text, such as 'X.. .O. ...', or an array, not {type(text).__name__}"
        )
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"a board's text is at most {LONGEST_TEXT:,} characters long")
    if player not in (None, X, O):
        raise not_a_player(player)

    text = text.lstrip("\ufeff").lower()  # a file saved on Windows may start with that mark
    if MOVE_LIST.match(text):
        raise ValueError("this is a list of moves, and not a board; use ttt.replay(state, text)")
    text, side = _take_side_to_move("\n".join(text.splitlines()))
    if "\n" not in text.strip():
        text = re.sub(r"^\s*[a-z][a-z0-9 ]*:", "", text)  # a label, such as "Board 2:"
        text = re.sub(r",\s*(positive|negative)\s*$", "", text)  # or one from a data set
    lines, letters = _lines_of_squares(in_our_style(text, symbols).strip())
    if shape is None and letters > 2 and len(lines) < letters:
        raise ValueError(f"this board has {letters} lettered columns, but only {len(lines)} rows")
    cells = _without_separators("".join(lines))
    for cell in cells:
        if cell not in CELLS:
            raise ValueError(f"a board holds X, O, . or - (empty) and # (blocked), not {cell!r}")

    side_length = math.isqrt(len(cells))
    height, width = shape or (side_length, side_length)
    groups = lines if len(lines) > 1 else re.split(SEPARATORS, " ".join(lines))
    lengths = [len(_without_separators(group)) for group in groups]
    if side is None and width and len(cells) == height * width + 1 and cells[-1] in SIDES:
        # One mark too many is the side to move only if it stands apart from the last row.
        apart = re.search(r"[\s,|/][xo]$", "\n".join(lines))
        if apart or len(groups) == 1:
            side, cells = SIDES[cells[-1]], cells[:-1]
            lengths[-1] -= 1
    lengths = [length for length in lengths if length]

    if not cells or len(cells) != height * width:
        wanted = "square" if shape is None else f"{height}×{width}"
        raise ValueError(f"a board must be {wanted}, but this text has {len(cells)} squares")
    in_rows = len(lengths) == height or (len(lines) > 1 and len(lengths) > 1)
    if in_rows and set(lengths) != {width}:
        raise ValueError(f"each row must have {width} squares, but these have {lengths}")
    values = [CELLS[cell] for cell in cells]
    rows = [values[start : start + width] for start in range(0, len(values), width)]
    return rows, player or side


def _without_separators(text: str) -> str:
    return re.sub(SEPARATORS, "", text)


def _take_side_to_move(text: str) -> tuple[str, int | None]:
    """The text without its remarks or its words about whose move it is; and that side."""
    side = None
    for form in TURNS:
        said = re.search(form, text)
        if said:
            side = SIDES[said[1]]
            text = text[: said.start()] + text[said.end() :]
            break
    if not re.search(r";.*;.*\n.*;.*;", text):  # in which case they separate the squares
        text = re.sub(r";.*", "", text)
    colour = re.search(r"\b(black|white)\s*$", text)
    if side is None and colour:
        return text[: colour.start()], SIDES[colour[1]]
    return text, side


def _lines_of_squares(text: str) -> tuple[list[str], int]:
    """The lines less any title, labels or ruled lines; and how many columns were lettered."""
    rows: list[str] = []
    columns = 0
    for line in text.splitlines():
        bare = _without_separators(line)
        if ascii_lowercase.startswith(bare):  # the columns' letters, or nothing at all
            columns = max(columns, len(bare))
            continue
        title = not rows and re.search(r"[a-np-wyz]\w*[a-np-wyz]", line)
        if not title:
            number = len(rows) + 1
            label = rf"^\s*{number}(?![0-9]):?|(?<![0-9]){number}\s*$"  # at either end
            rows.append(re.sub(label, "", line).strip())
    return rows, columns


# Boards as other programs hold them and print them are put into our own X, O, . and # first.


DIGITS = {"0": ".", "1": "x", "2": "o", "3": "#"}
UPRIGHTS = str.maketrans("│┃║¦", "||||")
LIST_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(none|-?[0-9]+(?:\.0*)?|[^\s,\[\]()])""")


def is_array(board: object) -> bool:
    return isinstance(board, list | tuple | np.ndarray)


def array_as_text(board: object) -> str:
    """Rows of numbers or of marks, or one flat list of them."""
    items = board.tolist() if isinstance(board, np.ndarray) else board
    if not isinstance(items, list | tuple):
        raise ValueError(f"a board has rows, and this is just {board!r}")
    if all(isinstance(item, str) and len(item) > 1 for item in items):
        return "\n".join(items)  # each is a whole row
    rows = items if all(map(is_array, items)) else [items]
    return _as_rows([[str(cell).lower() for cell in row] for row in rows])


def _as_rows(rows: list[list[str]]) -> str:
    cells = [
        [re.sub(r"\.0*$", "", cell.strip()) or "." for cell in row] for row in rows
    ]  # 1.0 is 1
    used = {cell for row in cells for cell in row}
    marks = DIGITS | {"none": "."} | ({"-1": "o"} if "2" not in used else {})
    for cell in used:
        if len(marks.get(cell, cell)) > 1:
            raise ValueError(f"a square is 0 (empty), 1 (X), 2 (O) or 3 (blocked), not {cell[:20]}")
    return "\n".join(" ".join(marks.get(cell, cell) for cell in row) for row in cells)


def in_our_style(text: str, symbols: Symbols) -> str:
    """The text is in lower case. What this does not recognise, it leaves as it is."""
    lines = _printed_array_as_text(text).translate(UPRIGHTS).split("\n")
    lines = _without_rules(lines)
    lines = _with_blank_cells_filled(lines) or _with_spaces_filled(lines) or lines
    return "\n".join(_with_our_marks(lines, symbols))


def _printed_array_as_text(text: str) -> str:
    text = re.sub(r"np\.\w+\(([^()\[\]]*)\)", r"\1", text)  # NumPy prints 1 as np.int64(1)
    first = re.search(r"\[|\(\s*\(", text)
    last = text.rfind("]" if first and first[0] == "[" else ")")
    if first is None or last < first.start():
        return text
    rows = re.findall(r"[\[(]([^\[\]()]*)[\])]", text[first.start() : last + 1])
    items = [["".join(item) for item in LIST_ITEM.findall(row)] for row in rows]
    after = re.sub(r"^[^\n]*\)", "", text[last + 1 :])  # such as ", dtype=int8)"
    return f"{array_as_text(items[0] if len(items) == 1 else items)}\n{after}"


def _without_rules(lines: list[str]) -> list[str]:
    """Take out the ruled lines. The trouble is that --- may also be three empty squares."""
    has_uprights = any("|" in line for line in lines)

    def is_certainly_a_rule(line: str) -> bool:
        if not re.fullmatch(r"[-+=_~:|\s\u2014\u2500-\u257f]*", line) or not line.strip("| \t"):
            return False
        has_long_dashes = re.search(r"[-_]{2}", line) and has_uprights
        is_bare = has_uprights and "|" not in line
        return bool(has_long_dashes or is_bare or re.search(r"[^-_|\s]", line))

    kept = [line for line in lines if not is_certainly_a_rule(line)]
    filled = [index for index, line in enumerate(kept) if line.strip()]
    for first in (1, 0):  # rules between the rows, or round them too
        rules, rows = filled[first::2], filled[1 - first :: 2]
        are_dashes = all(re.fullmatch(r"[-_|\s]+", kept[index]) for index in rules)
        widths = {len(re.sub(r"[\s|,/]", "", kept[index])) for index in rows}
        fits = len(rules) == len(rows) + (-1 if first else 1) and max(widths, default=0) <= len(
            rows
        )
        if len(rows) >= 3 and are_dashes and fits:
            return [line for index, line in enumerate(kept) if index not in rules]
    return kept


def _with_blank_cells_filled(lines: list[str]) -> list[str] | None:
    """Where an empty square is nothing at all between two separators, as in X | O |   or X,O,"""
    for separator in "|,;\t":
        rows = {
            index: line.split(separator)
            for index, line in enumerate(lines)
            if line.count(separator) >= 2 and not re.search(r"a\W+b\W+c", line)  # not the letters
        }
        widths = {len(cells) for cells in rows.values()}
        if len(widths) != 1:
            continue
        [width] = widths
        is_whole_board = len(rows) == 1 and width >= 9 and math.isqrt(width) ** 2 == width
        if is_whole_board or 3 <= len(rows) <= width:
            inside = _inside_the_border(list(rows.values())) if len(rows) > 1 else rows.values()
            filled = list(lines)
            for index, cells in zip(rows, inside):
                filled[index] = " ".join(cell.strip() or "." for cell in cells)
            return filled
    return None


def _inside_the_border(rows: list[list[str]]) -> list[list[str]]:
    """With more cells in a row than there are rows, the ends are a border, or the rows' numbers."""
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    first, last = ([row[end].strip() for row in rows] for end in (0, -1))
    spare = len(rows[0]) - len(rows)
    if spare and (first == numbers or (spare == 2 and not any(first))):
        rows, spare = [row[1:] for row in rows], spare - 1
    if spare and (last == numbers or not any(last)):
        rows = [row[:-1] for row in rows]
    return rows


def _with_spaces_filled(lines: list[str]) -> list[str] | None:
    """Where an empty square is a space, and nothing separates one square from the next."""
    rows = [line for line in lines if line]
    if not rows or not all(re.fullmatch(r"[xo# ]+", row) for row in rows):
        return None
    if len(rows) == 1 and len(rows[0]) == 9:
        return [rows[0].replace(" ", ".")]
    if len(rows) >= 3 and max(map(len, rows)) <= len(rows):
        return [row.ljust(len(rows)).replace(" ", ".") for row in rows]
    return None


def _with_our_marks(lines: list[str], symbols: Symbols) -> list[str]:
    """Lines with other letters in them are titles or labels, and stay as they are."""
    if re.fullmatch(r"[0-3\s,/]+", "".join(lines)):
        return [line.translate(str.maketrans(DIGITS)) for line in lines]
    only_squares = re.compile(rf"[-xo._#\s,|/:0-9{re.escape(''.join(symbols))}]*")
    squares = "".join(line for line in lines if only_squares.fullmatch(line))
    if "*" in symbols and "*" in squares and re.search("[xb●]", squares):
        raise ValueError("this board has both X and *, so is * a black disc or a legal move?")
    ours = str.maketrans(dict(symbols))
    return [line.translate(ours) if only_squares.fullmatch(line) else line for line in lines]
