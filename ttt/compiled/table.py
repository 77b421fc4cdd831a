"""The engine's transposition table: what is known of each position, in a fixed amount of memory.

A position's key picks a pair of rows. When both are taken, the one that cost less to find goes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline
from ttt.compiled.bridge.instructions import word, word_count
from ttt.compiled.sampling import scramble
from ttt.games.bitboards import Bitboard, SquareSet

Rows = NDArray[np.int64]
FIRST_KEY, SECOND_KEY, BOUNDS, ABOUT, COLUMNS = range(5)
MOST_ROWS = 1 << 22  # 134 MB


class Entry(NamedTuple):
    depth: int  # of the search that made it. 0 means that nothing is known
    probcut_sigmas: int  # likewise; see `engine.EngineContext`
    lower: int  # the value lies from `lower` to `upper`
    upper: int
    best_square: int


def new_table(positions: float) -> Rows:
    """Its rows are a power of two, and each pair of them starts a cache line."""
    rows = 1 << int(min(positions, MOST_ROWS - 1)).bit_length()
    memory = np.zeros((rows + 2) * COLUMNS, np.int64)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * COLUMNS].reshape(rows, COLUMNS)


@inline
def key_of(position: Bitboard) -> tuple[int, int]:
    first, second = position.key()
    return _in_one_word(first), _in_one_word(second)


@inline
def _in_one_word(squares: SquareSet) -> int:
    """A set in 64 bits: itself if it fits, and a hash if it does not."""
    folded = word(squares, 0)
    for index in range(1, word_count(squares)):
        folded = scramble(folded) ^ word(squares, index)
    return folded


@inline
def _holds(table: Rows, row: int, key: tuple[int, int]) -> bool:
    return bool(table[row, FIRST_KEY] == key[0] and table[row, SECOND_KEY] == key[1])


@inline
def _row_for(table: Rows, key: tuple[int, int]) -> int:
    """The row that has this position, or else the one to give to it."""
    row = scramble(key[0] + scramble(key[1])) & (len(table) - 2)
    if _holds(table, row, key):
        return row
    if _holds(table, row + 1, key) or table[row + 1, ABOUT] < table[row, ABOUT]:
        return row + 1
    return row


@inline
def look_up(table: Rows, key: tuple[int, int]) -> Entry:
    row = _row_for(table, key)
    bounds, about = table[row, BOUNDS], table[row, ABOUT] if _holds(table, row, key) else 0
    lower, upper = bounds >> 32, bounds << 32 >> 32
    return Entry(about >> 32, about >> 16 & 0xFFFF, lower, upper, (about & 0xFFFF) - 1)


@inline
def remember(table: Rows, key: tuple[int, int], entry: Entry) -> None:
    row = _row_for(table, key)
    table[row, FIRST_KEY], table[row, SECOND_KEY] = key
    table[row, BOUNDS] = entry.lower << 32 | entry.upper & 0xFFFFFFFF
    table[row, ABOUT] = entry.depth << 32 | entry.probcut_sigmas << 16 | entry.best_square + 1
