"""PGN: games with [Tag "value"] lines, numbered moves, {comments} and (variations)."""

import re
from collections.abc import Iterable, Iterator

from ttt.core.state import Move
from ttt.formats.move_lists import Record, is_title, read_line

# A quote inside a value should have a backslash before it, but often has not. So a value runs on
# to the first quote that has a bracket after it.
TAG = re.compile(r'\[\s*(\w{1,99})\s+"(.{0,999}?)(?<![^\\]\\)"\s*\]')
UNKNOWN = re.compile(r"[?*.0\s]*")  # how a program writes a value that it does not have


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


def read_pgn(lines: Iterable[str], rows: int) -> Iterator[Record]:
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
        where = f"game {game} (line {number})"
        new_moves, _, result, words = read_line(line, where, rows)
        if words:
            raise ValueError(f"{where}: {words.split()[0][:20]!r} is not a move such as f5")

        # Some programs write a tag twice. So a game with no moves ends only at its result, or when
        # its first tag comes round again.
        restarts = new_tags and len(tags) > 1 and new_tags[0][0] == next(iter(tags))
        tags_start_a_game = new_tags and (moves or has_result or restarts)
        if tags_start_a_game or (new_moves and has_result):
            yield Record(moves, tags, first_line)
            game += 1
            moves, tags, first_line, has_result = [], {}, None, False

        for name, value in new_tags:
            if name not in tags or (UNKNOWN.fullmatch(tags[name]) and not UNKNOWN.fullmatch(value)):
                tags[name] = re.sub(r'\\(["\\])', r"\1", value)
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
