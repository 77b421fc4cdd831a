"""Which bit of a bitboard stands for which square, and for which move."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import PASS, Move
from ttt.games.bitboards import NO_SQUARE, SquareSet


class Numbering:
    """Squares or moves, each with the number of its bit."""

    def __init__(self, bit_of: Mapping[Move, int]) -> None:
        self.bit_of = dict(bit_of)
        self.at_bit = {number: move for move, number in bit_of.items()}
        self.at_bit[NO_SQUARE] = PASS

    @cached_property
    def _lists_by_byte(self) -> list[list[list[Move]]]:
        """Listing a set a byte at a time is far quicker than a bit at a time. So for each byte of
        a set, and each of the 256 values that it can have, we list once what it stands for.
        """
        by_byte = []
        for first in range(0, max(self.at_bit) + 1, 8):
            lists: list[list[Move]] = [[]]
            for number in range(first, first + 8):
                lists += [[*lower, self.at_bit.get(number)] for lower in lists]
            by_byte.append(lists)
        return by_byte

    def listed(self, bits: SquareSet) -> list[Move]:
        """What a set holds, lowest bit first."""
        lists = self._lists_by_byte
        if len(lists) == 8:  # the usual case is written out, since a loop would double its time
            a, b, c, d, e, f, g, h = bits.to_bytes(8, "little")
            return [
                *lists[0][a], *lists[1][b], *lists[2][c], *lists[3][d],
                *lists[4][e], *lists[5][f], *lists[6][g], *lists[7][h],
            ]  # fmt: skip
        found: list[Move] = []
        for by_value in lists:
            found += by_value[bits & 255]
            bits >>= 8
        return found


class Grid:
    """A board's shape. Square (row, col) is bit `row * stride + col`. Make one with `grid`.

    A game whose moves are not its squares lists them, and the first of them is bit 0 of `moves()`.
    """

    def __init__(self, rows: int, columns: int, stride: int, moves: tuple[Move, ...]) -> None:
        self.rows, self.columns, self.stride = rows, columns, stride
        self._own_moves = moves
        self.squares = Numbering(
            {(row, col): row * stride + col for row in range(rows) for col in range(columns)}
        )
        self.moves_are_squares = not moves
        self.moves = Numbering(dict(zip(moves, range(len(moves))))) if moves else self.squares
        self.area: SquareSet = sum(1 << number for number in self.squares.bit_of.values())
        self.is_tiny = rows * columns <= 9  # few enough positions to keep them all
        self.is_wide = self.area.bit_length() > 64

    def squares_holding(self, value: int, board: Sequence[Sequence[int]]) -> SquareSet:
        squares = self.squares.bit_of.items()
        return sum(1 << number for (row, col), number in squares if board[row][col] == value)

    def unpack(self, sets: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Sets given as bytes along the last axis, lowest first, as a 0 or 1 for each square."""
        bits = np.unpackbits(sets, axis=-1, count=self.rows * self.stride, bitorder="little")
        leading = bits.shape[:-1]
        boards = bits.reshape(*leading, self.rows, self.stride)[..., : self.columns]
        return boards.reshape(*leading, -1)

    def __str__(self) -> str:
        return f"{self.rows}×{self.columns}"

    def __reduce__(self) -> tuple[object, ...]:
        return grid, (self.rows, self.columns, self.stride, self._own_moves)


@cache
def grid(rows: int, columns: int, stride: int, moves: tuple[Move, ...] = ()) -> Grid:
    """The grid of that shape, which all its states share."""
    return Grid(rows, columns, stride, moves)
