"""Othello games from a file, each replayed to make sure that it is legal."""

from collections.abc import Iterator
from pathlib import Path

from ttt import files
from ttt.core.state import PASS, Move, State
from ttt.formats.move_lists import Record, read_move_lists, text_lines
from ttt.formats.pgn import is_pgn, read_pgn
from ttt.formats.wthor import read_wthor
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.othello import Othello
from ttt.games.records import UNFINISHED, Games

MEGABYTES = 100  # the whole WTHOR database is about 10 MB as .wtb, and 60 MB as PGN


def read_games(path: files.FilePath, *, size: int = 8) -> Games:
    """Read Othello games. Passes may be written or left out, and a game may stop early.

    A text file holds PGN, or one game to a line. Each game's `tags` keep what else is recorded.
    """
    start = Othello(size)
    data = files.read(path, MEGABYTES)
    games, winners, tags = [], [], []
    try:
        for number, record in enumerate(_records(path, data, size), 1):
            where = f"game {number}" + (f" (line {record.line})" if record.line else "")
            moves, end = _replay(start, record.moves, where)
            games.append(moves)
            winners.append(UNFINISHED if end.winner is None else end.winner)
            tags.append(record.tags)
        if not games:
            raise ValueError("it holds no games; a move list looks like f5 d6 c3")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Games(start, games, winners, [len(moves) for moves in games], tags)


def _records(path: files.FilePath, data: bytes, size: int) -> Iterator[Record]:
    if Path(path).suffix.lower() == ".wtb":
        return read_wthor(data, size)
    lines = text_lines(data)
    return read_pgn(lines) if is_pgn(lines) else read_move_lists(lines)


def _replay(
    state: BitboardState[Bitboard], written: list[Move], where: str
) -> tuple[tuple[Move, ...], State]:
    """The moves with every pass put in, and the state that they lead to."""
    moves: list[Move] = []
    for move in written:
        if move == PASS and state.over:
            continue  # some programs close a game with passes
        try:
            must_pass = not state.bitboard.moves() and not state.over
            if must_pass and move != PASS:
                state = state.play(PASS)
                moves.append(PASS)
            state = state.play(move)
        except ValueError as error:
            raise ValueError(f"{where}, ply {len(moves) + 1}: {error}") from None
        moves.append(state.last_move)
    return tuple(moves), state
