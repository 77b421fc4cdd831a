"""Games written as plain lists of moves, one game to a line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ttt.core.state import PASS, Move
from ttt.formats.moves import read_move

COMMENT = re.compile(r"%|#(?![0-9])")
LABEL = re.compile(r"^\s*(game\s*#?[0-9]+\s*[:.,;]|(game\s*)?#[0-9]+\b[:.,;]?)", re.I)
SQUARE = r"[a-z][0-9]"
TOKEN = re.compile(
    rf"""(?P<move>pass|pa|ps|--|@@|{SQUARE}(?![0-9]+(?![0-9.):–-])))
       | (?P<result>1/2-1/2|(?<![0-9])[0-9]{{1,2}}\s?[-–:]\s?[0-9]{{1,2}}(?![0-9.])|\*)
       | [0-9]+\s*[.):]* | \$[0-9]+ | [\s,;|/.'"!?+()\[\]-]+
       | (?P<other>.)""",
    re.VERBOSE,
)


class Record(NamedTuple):
    """One game as a file has it. Nobody has checked yet that its moves are legal."""

    moves: list[Move]
    tags: dict[str, str]
    line: int | None = None  # where it starts, in a text file


def text_lines(data: bytes) -> list[str]:
    """A text file's lines, with those that are comments left blank."""
    # Moves are ASCII, so a name in an older encoding need not stop a file from being read.
    text = data.decode("utf-8", "replace").replace("\ufeff", "")  # joined files have several
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as that, or name a WTHOR file .wtb")
    return ["" if COMMENT.match(line) else line for line in text.splitlines()]


def read_line(line: str, where: str) -> tuple[list[Move], str | None]:
    """The moves on a line, and the result if it gives one."""
    line = line.lower()
    moves, result = [], None
    for token in TOKEN.finditer(line):
        if token["other"]:
            word = line[token.start() :].split()[0][:20]
            raise ValueError(f"{where}: {word!r} is not a move such as f5")
        if token["move"]:
            is_square = token["move"][1].isdigit()
            moves.append(read_move(token["move"]) if is_square else PASS)
        result = token["result"] or result
    return moves, result


def is_title(line: str) -> bool:
    """Words, with nothing that looks like play: a lone "A1" may be part of a name."""
    play = r"[a-h]\s?[1-8][\W\d]*[a-h]\s?[1-8]|^[\W\d]*[a-h][1-8]\b|^([a-z][0-9]){2}"
    return not re.search(play, line.lower())


def read_move_lists(lines: Iterable[str]) -> Iterator[Record]:
    games = 0
    for number, line in enumerate(lines, 1):
        line = LABEL.sub("", line).partition("#")[0]
        if not games and is_title(line):
            continue
        where = f"game {games + 1} (line {number})"
        moves, result = read_line(line, where)
        if not moves and not result and re.search("[0-9]", line):
            raise ValueError(f"{where} has numbers, but no move such as f5")
        if moves:
            games += 1
            yield Record(moves, {"Result": result} if result else {}, number)
