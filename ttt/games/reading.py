"""Othello games from a file, each replayed to make sure that it is legal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ttt import files
from ttt.core.state import Move, State
from ttt.formats.game_files import WE_READ, records_in_file
from ttt.formats.move_lists import Record
from ttt.games.othello import Othello
from ttt.games.records import UNFINISHED, Games
from ttt.games.replaying import play_written

MEGABYTES = 100  # the whole WTHOR database is about 10 MB as .wtb, and 60 MB as PGN


class _Played(NamedTuple):
    moves: tuple[Move, ...]
    winner: int | None
    tags: dict[str, str]


def read_games(path: files.FilePath, *, size: int = 8) -> Games:
    """Read Othello games. Passes may be written or left out, and a game may stop early.

    It takes move lists, PGN, GGF and WTHOR. Each game's `tags` keep what else is recorded.
    """
    start = Othello(size)
    data = files.read(path, MEGABYTES)
    games: list[_Played] = []
    try:
        for run in _numbered_runs(records_in_file(Path(path).name, data, size)):
            _add_run(games, start, run)
        if not games:
            found = "we found no moves in it" if data.strip() else "it is empty, with no games"
            raise ValueError(f"{found}; {WE_READ}")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    moves = [game.moves for game in games]
    winners = [UNFINISHED if game.winner is None else game.winner for game in games]
    return Games(start, moves, winners, list(map(len, moves)), [game.tags for game in games])


def _numbered_runs(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Lines that are numbered 1., 2., 3. stay together. Any other record is a run of one."""
    run: list[Record] = []
    for record in records:
        if run and not record.is_numbered_on:
            yield run
            run = []
        run.append(record)
    if run:
        yield run


def _add_run(games: list[_Played], start: State, run: Sequence[Record]) -> None:
    """The numbers may count the moves of one game, or count games. The rules tell which."""
    as_one = None
    if len(run) > 1:
        with suppress(ValueError):
            as_one = _played(start, run)
    if as_one is None:
        is_move_by_move = len(run) > 1 and all(len(record.moves) <= 2 for record in run)
        if is_move_by_move and not _are_all_games(start, run):
            _add_game(games, start, _joined(run))  # whose error names the ply
        for record in run:
            _add_game(games, start, record)
    elif _are_all_games(start, run):
        raise ValueError(
            f"lines {run[0].line} to {run[-1].line} could be one game or {len(run)}; "
            "put each game on one line, with no number before it"
        )
    else:
        games.append(as_one)


def _add_game(games: list[_Played], start: State, record: Record) -> None:
    try:
        games.append(_played(start, [record]))
        return
    except ValueError as error:
        where = f"game {len(games) + 1}" + (f" (line {record.line})" if record.line else "")
        refusal = ValueError(f"{where}, {error}")
    if record.may_be_title:
        return
    if record.may_continue and games:  # a long game may have been wrapped over several lines
        with suppress(ValueError):
            games[-1] = _played(start, [Record(list(games[-1].moves), games[-1].tags), record])
            return
    raise refusal


def _are_all_games(start: State, records: Iterable[Record]) -> bool:
    try:
        for record in records:
            play_written(start, record.moves)
    except ValueError:
        return False
    return True


def _joined(records: Sequence[Record]) -> Record:
    moves = [move for record in records for move in record.moves]
    tags = {name: value for record in records for name, value in record.tags.items()}
    return Record(moves, tags, records[0].line)


def _played(start: State, records: Sequence[Record]) -> _Played:
    whole = _joined(records)
    moves, end = play_written(start, whole.moves)
    return _Played(moves, end.winner, whole.tags)
