"""Boards as other programs hold them and print them, put into our own X, O, . and #."""

import math
import re
from collections.abc import Mapping

import numpy as np

Symbols = Mapping[str, str]  # a game's own extra ways to write a square, in lower case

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
