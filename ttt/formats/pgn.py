"""PGN: games with [Tag "value"] lines, numbered moves, {comments} and (variations)."""

import re
from collections.abc import Iterable, Iterator

from ttt.core.state import Move
from ttt.formats.move_lists import Record, is_title, read_line

TAG = re.compile(r'\[\s*(\w+)\s+"((?:[^"\\]|\\.)*)"\s*\]')


def is_pgn(lines: Iterable[str]) -> bool:
    return any(TAG.search(line) for line in lines)


class _Asides:
    """Skips comments and variations, which may run over several lines."""

    def __init__(self) -> None:
        self.in_comment = False
        self.open_variations = 0

    def remove_from(self, line: str) -> str:
        kept = []
        for piece in re.split(r"([{}();])", line):
            if self.in_comment or piece == "{":
                self.in_comment = piece != "}"
            elif piece == ";":  # a comment to the end of the line
                break
            elif piece == "(":
                self.open_variations += 1
            elif piece == ")" and self.open_variations:
                self.open_variations -= 1
            elif not self.open_variations:
                kept.append(piece)
        return " ".join(kept)


def read_pgn(lines: Iterable[str]) -> Iterator[Record]:
    asides = _Asides()
    game = 1
    moves: list[Move] = []
    tags: dict[str, str] = {}
    first_line = None
    has_result = False
    for number, line in enumerate(lines, 1):
        new_tags = []
        if not asides.in_comment:
            new_tags = TAG.findall(line)
            line = TAG.sub(" ", line)
        line = asides.remove_from(line)
        if first_line is None and not new_tags and is_title(line):
            continue
        new_moves, result = read_line(line, f"game {game} (line {number})")

        tags_start_a_game = new_tags and (moves or new_tags[0][0] in tags)
        if tags_start_a_game or (new_moves and has_result):
            yield Record(moves, tags, first_line)
            game += 1
            moves, tags, first_line, has_result = [], {}, None, False

        for name, value in new_tags:
            tags[name] = re.sub(r"\\(.)", r"\1", value)
        if "FEN" in tags:
            raise ValueError(f"game {game} starts from a set-up position (FEN), not the start")
        moves += new_moves
        first_line = first_line or number
        has_result = has_result or result is not None

    if asides.in_comment or asides.open_variations:
        bracket = "{" if asides.in_comment else "("
        raise ValueError(f"game {game} has a {bracket} that is never closed")
    if moves or tags:
        yield Record(moves, tags, first_line)
