"""Boards and moves as text, in the forms that people type and paste."""

import math
import re
from string import ascii_lowercase
from typing import Any

from ttt.games.state import MARKS, PASS, Move, O, X, is_square, not_a_player

LONGEST_TEXT = 20_000  # a 19×19 board with its labels takes under 1,000 characters
CELLS = {".": 0, "-": 0, "_": 0, "x": X, "o": O, "#": 3}
SIDES = {"x": X, "black": X, "o": O, "white": O}
SEPARATORS = r"[\s,|/]+"
TURNS = (  # the ways to say whose move it is
    r"(?m)\b(?:turn|to move|to play) *[:=] *(x|o|black|white) *$",
    r"\b(x|o|black|white)(?:\s+to\s+(?:move|play)|['’]s (?:turn|move))\b[.:]?",
)


def read_move(move: Move) -> Move:
    """A move as (row, col) or PASS, from any of the ways to write one."""
    if isinstance(move, str):
        text = re.sub(r"""[\s,.:;()'"-]""", "", move).lower()
        if text in ("pass", "pa", "ps"):
            return PASS
        if name := re.fullmatch(r"([a-z])([0-9]{1,3})", text):
            return int(name[2]) - 1, ascii_lowercase.index(name[1])
        if name := re.fullmatch(r"([0-9]{1,3})([a-z])", text):
            return int(name[1]) - 1, ascii_lowercase.index(name[2])
        raise ValueError(f"{move[:40]!r} is not a move; give a column and a row, such as b2")
    pair = move.tolist() if hasattr(move, "tolist") else move
    if isinstance(pair, list | tuple) and is_square(tuple(pair)):
        return int(pair[0]), int(pair[1])
    raise ValueError(f"{move!r} is not a move; give (row, col), or a name such as 'b2'")


def write_board(board: Any) -> str:
    margin = len(str(len(board)))
    lines = [" ".join([" " * margin, *ascii_lowercase[: len(board[0])]])]
    for number, row in enumerate(board, 1):
        lines.append(" ".join([f"{number:{margin}}", *(MARKS[cell] for cell in row)]))
    return "\n".join(lines)


def read_board(text: str, player: int | None) -> tuple[list[list[int]], int | None]:
    """The rows of a square board, and the side to move: `player`, or else what the text says."""
    if not isinstance(text, str):
        raise TypeError(f"a board is text, such as 'X.. .O. ...', not {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"a board's text is at most {LONGEST_TEXT:,} characters long")
    if player not in (None, X, O):
        raise not_a_player(player)

    text = text.lstrip("\ufeff").lower()  # a file saved on Windows may start with that mark
    text, side = "\n".join(text.splitlines()), None
    if said := next(filter(None, (re.search(form, text) for form in TURNS)), None):
        side, text = SIDES[said[1]], text[: said.start()] + text[said.end() :]
    text = re.sub(r";.*", "", text).strip()
    if side is None and (said := re.search(r"\b(black|white)$", text)):
        side, text = SIDES[said[1]], text[: said.start()]
    lines = _rows(text if "\n" in text else re.sub(r"^[a-z][a-z0-9 ]*:", "", text))
    cells = re.sub(SEPARATORS, "", "".join(lines))
    if strange := [cell for cell in cells if cell not in CELLS]:
        raise ValueError(f"a board holds X, O, . or - (empty) and # (blocked), not {strange[0]!r}")

    size = math.isqrt(len(cells))
    groups = lines if len(lines) > 1 else re.split(SEPARATORS, " ".join(lines))
    lengths = [len(re.sub(SEPARATORS, "", group)) for group in groups]
    if side is None and size and len(cells) == size * size + 1 and cells[-1] in SIDES:
        # One mark too many is the side to move only if it stands apart from the last row.
        apart = re.search(r"[\s,|/][xo]$", "\n".join(lines))
        if apart or len(groups) == 1:
            side, cells = SIDES[cells[-1]], cells[:-1]
            lengths[-1] -= 1
    lengths = [length for length in lengths if length]
    if not cells or len(cells) != size * size:
        raise ValueError(f"a board must be square, but this text has {len(cells)} squares")
    in_rows = len(lengths) == size or (len(lines) > 1 and len(lengths) > 1)
    if in_rows and set(lengths) != {size}:
        raise ValueError(f"each row must have {size} squares, but these have {lengths}")
    rows = [[CELLS[cell] for cell in cells[at : at + size]] for at in range(0, len(cells), size)]
    return rows, player or side


def _rows(text: str) -> list[str]:
    """The lines that hold squares: no title, column letters, row numbers or ruled lines."""
    rows: list[str] = []
    columns = 0
    for line in text.splitlines():
        bare = re.sub(SEPARATORS, "", line)
        letters = ascii_lowercase.startswith(bare)
        columns = max(columns, len(bare) * letters)
        ruled = not bare.strip("+-") and ("+" in bare or ("|" in text and "|" not in line))
        title = not rows and re.search(r"[a-np-wyz]\w*[a-np-wyz]", line)
        if not (letters or ruled or title):
            label = len(rows) + 1
            rows.append(re.sub(rf"^\s*{label}(?![0-9]):?|(?<![0-9]){label}\s*$", "", line).strip())
    if columns > 2 and len(rows) < columns:
        raise ValueError(f"this board has {columns} lettered columns, but only {len(rows)} rows")
    return rows
