"""Othello records as players keep them: move lists, PGN and WTHOR's .wtb."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

from ttt import files
from ttt.games.notation import read_move
from ttt.games.othello import Othello
from ttt.games.records import UNFINISHED, Games
from ttt.games.state import PASS, Move

MEGABYTES = 100  # the whole WTHOR database is about 10 MB as .wtb, and 60 MB as PGN

Record = tuple[str, list[Move], dict[str, str]]  # where it stands in the file, its moves, its tags

TAG = re.compile(r'\[\s*(\w+)\s+"((?:[^"\\]|\\.)*)"\s*\]')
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


def read_games(path: files.FilePath, *, size: int = 8) -> Games:
    """Read Othello games. Passes may be written or left out, and a game may stop early.

    A text file holds PGN, or one game to a line. Each game's `tags` keep what else is recorded.
    """
    start, data = Othello(size), files.read(path, MEGABYTES)
    rows: list[tuple[Move, ...]] = []
    winners, tags = [], []
    try:
        binary = Path(path).suffix.lower() == ".wtb"
        for where, written, about in _wthor(data, size) if binary else _text(data):
            moves, winner = _replay(start, written, f"game {len(rows) + 1}{where}")
            rows.append(moves)
            winners.append(UNFINISHED if winner is None else winner)
            tags.append(about)
        if not rows:
            raise ValueError("it holds no games; a move list looks like f5 d6 c3")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Games(start, rows, winners, [len(moves) for moves in rows], tags)


def _replay(state: Othello, written: list[Move], which: str) -> tuple[tuple[Move, ...], int | None]:
    moves: list[Move] = []
    for move in written:
        if move == PASS and state.over:
            continue  # some programs close a game with passes
        try:
            if move != PASS and not state._position.legal and not state.over:
                state = state.play(PASS)
                moves.append(PASS)
            state = state.play(move)
        except ValueError as error:
            raise ValueError(f"{which}, ply {len(moves) + 1}: {error}") from None
        moves.append(state.last_move)
    return tuple(moves), state.winner


def _wthor(data: bytes, size: int) -> Iterator[Record]:
    if len(data) < 16:
        raise ValueError("it is too short to be a .wtb file, whose header is 16 bytes")
    games, year, board = struct.unpack_from("<IxxHB", data, 4)
    if (board or 8) != 8 or size != 8:
        raise ValueError(f"only 8×8 .wtb files can be read, and its header gives size {board or 8}")
    if len(data) != 16 + 68 * games:
        found = f"{16 + 68 * games:,} bytes, but it has {len(data):,}"
        raise ValueError(f"its header counts {games:,} games, which take {found}")
    for event, black, white, discs, _, codes in struct.iter_unpack("<HHHBB60s", data[16:]):
        about = {"Event": event, "Date": year, "Black": black, "White": white}
        tags = {name: str(n) for name, n in about.items()} | {"Result": f"{discs}-{64 - discs}"}
        yield "", [(code // 10 - 1, code % 10 - 1) for code in codes.rstrip(b"\0")], tags


def _text(data: bytes) -> Iterator[Record]:
    # Moves are ASCII, so a name in an older encoding need not stop a file from being read.
    text = data.decode("utf-8", "replace").replace("\ufeff", "")  # joined files have several
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as that, or name a WTHOR file .wtb")
    lines = [line if not COMMENT.match(line) else "" for line in text.splitlines()]
    return _pgn(lines) if any(map(TAG.search, lines)) else _lists(lines)


def _moves(line: str, where: str) -> tuple[list[Move], str | None]:
    """The moves on a line, and the result if it gives one."""
    moves, result = [], None
    for token in TOKEN.finditer(line := line.lower()):
        if token["other"]:
            near = line[token.start() :].split()[0][:20]
            raise ValueError(f"{where}: {near!r} is not a move such as f5")
        if written := token["move"]:
            moves.append(read_move(written) if written[1].isdigit() else PASS)
        result = token["result"] or result
    return moves, result


def _is_title(line: str) -> bool:
    """Words, with nothing that looks like play: a lone "A1" may be part of a name."""
    play = r"[a-h]\s?[1-8][\W\d]*[a-h]\s?[1-8]|^[\W\d]*[a-h][1-8]\b|^([a-z][0-9]){2}"
    return not re.search(play, line.lower())


def _lists(lines: list[str]) -> Iterator[Record]:
    games = 0
    for number, line in enumerate(lines, 1):
        line = LABEL.sub("", line).partition("#")[0]
        if not games and _is_title(line):
            continue
        moves, result = _moves(line, f"game {games + 1} (line {number})")
        if not moves and not result and re.search("[0-9]", line):
            raise ValueError(
                f"game {games + 1} (line {number}) has numbers, but no move such as f5"
            )
        if moves:
            games += 1
            yield f" (line {number})", moves, {"Result": result} if result else {}


def _pgn(lines: list[str]) -> Iterator[Record]:
    moves: list[Move] = []
    tags: dict[str, str] = {}
    games, first, ended, comment, variations = 0, 0, False, False, 0
    for number, line in enumerate(lines, 1):
        found = [] if comment else TAG.findall(line)
        kept = []
        for piece in re.split(r"([{}();])", line if comment else TAG.sub(" ", line)):
            if comment or piece == "{":
                comment = piece != "}"
            elif piece == ";":
                break
            elif piece == "(" or (piece == ")" and variations):
                variations += 1 if piece == "(" else -1
            elif not variations:
                kept.append(piece)
        line = " ".join(kept)
        if not (first or found) and _is_title(line):
            continue
        written, result = _moves(line, f"game {games + 1} (line {number})")
        if (found and (moves or found[0][0] in tags)) or (written and ended):
            yield f" (line {first})", moves, tags
            games, moves, tags, first, ended = games + 1, [], {}, 0, False
        tags |= {name: re.sub(r"\\(.)", r"\1", value) for name, value in found}
        if "FEN" in tags:
            raise ValueError(f"game {games + 1} starts from a set-up position (FEN), not the start")
        moves += written
        first, ended = first or number, ended or result is not None
    if comment or variations:
        raise ValueError(f"game {games + 1} has a {'{' if comment else '('} that is never closed")
    if moves or tags:
        yield f" (line {first})", moves, tags
