"""WTHOR's .wtb files, in which the French Othello federation publishes tournament games."""

import struct
from collections.abc import Iterator

from ttt.formats.move_lists import Record

HEADER = struct.Struct("<4xI2xHB3x")  # how many games, the year, and the board's size (0 means 8)
GAME = struct.Struct("<HHHBx60s")  # the event, the players, black's discs, and the moves


def read_wthor(data: bytes, size: int) -> Iterator[Record]:
    if len(data) < HEADER.size:
        raise ValueError(f"it is too short to be a .wtb file, whose header is {HEADER.size} bytes")
    games, year, recorded_size = HEADER.unpack_from(data)
    recorded_size = recorded_size or 8
    if recorded_size != 8 or size != 8:
        raise ValueError(
            f"only 8×8 .wtb files can be read, and its header gives size {recorded_size}"
        )
    expected = HEADER.size + games * GAME.size
    if len(data) != expected:
        raise ValueError(
            f"its header counts {games:,} games, which take {expected:,} bytes, "
            f"but it has {len(data):,}"
        )
    for event, black, white, discs, codes in GAME.iter_unpack(data[HEADER.size :]):
        tags = {
            "Event": str(event),
            "Date": str(year),
            "Black": str(black),
            "White": str(white),
            "Result": f"{discs}-{64 - discs}",
        }
        # A move is 10 × row + column, each counted from 1.
        moves = [(code // 10 - 1, code % 10 - 1) for code in codes.rstrip(b"\0")]
        yield Record(moves, tags)
