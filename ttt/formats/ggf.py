"""GGF, the format of online Othello servers: (;GM[Othello]PB[a name]TY[8]BO[8 ...]B[F5]W[D6];)"""

import re
from collections.abc import Iterator

from ttt.formats.move_lists import Record
from ttt.formats.moves import read_move

START = re.compile(r"\(\s*;\s*(?=[A-Za-z]{1,3}\[)")
PROPERTY = re.compile(r"\s*([A-Za-z]{1,9})\[([^\]]*)\]")
END = re.compile(r"\s*;\s*\)")

TAG_NAMES = {"PB": "Black", "PW": "White", "PC": "Site", "DT": "Date", "RE": "Result"}  # as in PGN


def is_ggf(text: str) -> bool:
    return bool(START.search(text)) and bool(re.search(r"GM\[\s*(othello|reversi)", text, re.I))


def read_ggf(text: str, size: int) -> Iterator[Record]:
    place, line, game = 0, 1, 1
    while start := START.search(text, place):
        line += text.count("\n", place, start.start())
        where = f"game {game} (line {line})"
        properties = []
        place = start.end()
        while found := PROPERTY.match(text, place):
            properties.append((found[1].upper(), found[2].strip()))
            place = found.end()
        if not END.match(text, place):
            raise ValueError(f"{where} is cut short or damaged: a GGF game ends with ;)")
        yield _record(properties, size, where)._replace(line=line)
        line += text.count("\n", start.start(), place)
        game += 1


def _record(properties: list[tuple[str, str]], size: int, where: str) -> Record:
    moves, tags = [], {}
    for name, value in properties:
        if name in ("B", "W"):
            try:
                moves.append(read_move(value.partition("/")[0]))  # then come its score and its time
            except ValueError as error:
                raise ValueError(f"{where}: {error}") from None
        elif name == "BO":
            _require_usual_start(value, size, where)
        elif name == "TY" and re.search("a", value, re.I):
            raise ValueError(f"{where} is anti-Othello (TY[{value}]), in which fewer discs win")
        elif name != "GM":
            tags[TAG_NAMES.get(name, name)] = value
    return Record(moves, tags)


def _require_usual_start(board: str, size: int, where: str) -> None:
    """BO gives the size, the squares, and the side to move. A * is black."""
    gap, rest = "-" * (size - 2), "-" * ((size + 1) * (size // 2 - 1))
    written = "".join(board.split()).upper()
    recorded_size = re.match("[0-9]*", written)
    if recorded_size and recorded_size[0] not in ("", str(size)):
        raise ValueError(f"{where} is on a board of size {recorded_size[0][:9]}, and not {size}")
    if written != f"{size}{rest}O*{gap}*O{rest}*":
        raise ValueError(f"{where} starts from a set-up position (BO), not the start")
