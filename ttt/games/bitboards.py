"""Bitboards: a set of squares held as the bits of one integer.

Number the squares from 0. The set {0, 2, 5} is then the binary number 100101, and one operation on
an integer handles every square at once: `a & b` is the squares in both sets, `a | b` those in
either, `~a` those not in `a`, and `a << 1` moves each square one place along.

Each built-in game writes its rules once, as a `@bitboard`. Python runs that class as it stands, and
`ttt.compiled` compiles the very same source. Compiled integers are signed and 64 bits long, so a
rule that shifts right must mask away what the sign bit drags in.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import PASS, Move

SquareSet = Annotated[int, "a set of squares"]  # as a field's type, it may outgrow 64 bits
NO_SQUARE = -1  # played as a move, it is a pass


class Bitboard(Protocol):
    """A position as the player to move sees it: a NamedTuple of integers, with these methods.

    A move is the number of a bit. The players take turns, and one who is stuck passes.
    """

    def __iter__(self) -> Iterator[int]: ...

    def __hash__(self) -> int: ...

    def moves(self) -> SquareSet:
        """The legal moves: none once the game is over, or if the mover must play `NO_SQUARE`."""

    def play(self, square: int, /) -> Self:
        """After the move of that bit, as the other player sees it."""

    def margin(self) -> int:
        """A finished game's score for the mover: above 0 for a win, and below for a loss."""

    def empty_count(self) -> int:
        """How many squares are still free. Each move but a pass takes one."""

    def planes(self) -> tuple[SquareSet, ...]:
        """What a network is shown: the mover's squares, the opponent's, and perhaps more."""

    # The rest are optional.

    def over(self) -> bool:
        """Replace this in a game that has passes."""
        return not self.moves()

    def evaluate(self, weights: Sequence[float], for_mover: bool) -> float:
        """The game's own features, weighted, for the mover or for the other player."""
        return 0.0

    def key(self) -> tuple[int, int]:
        """Two numbers that together tell this position from every other in the game."""
        return self.planes()[0], self.planes()[1]

    def upper_bound(self) -> int:
        """A margin that the mover cannot exceed against best play."""
        return 1

    def candidates(self) -> SquareSet:
        """Legal moves among which there is sure to be a best one."""
        return self.moves()

    def likely_best(self) -> SquareSet:
        """The squares to try first near the end of a game. It may be none, or hold illegal ones."""
        return self.moves()

    def ordering_score(self) -> int:
        """A quick guess at how well the mover stands, to order the moves that lead here."""
        return 0


# The processor has an instruction for each of these four, and compiled code uses it instead.


def count(squares: SquareSet) -> int:
    return squares.bit_count()


def lowest(squares: SquareSet) -> int:
    """The first square of a set that is not empty."""
    return (squares & -squares).bit_length() - 1  # x & -x keeps only the lowest bit of x


def highest(squares: SquareSet) -> int:
    """The last square of a set that is not empty."""
    return squares.bit_length() - 1


def bit(square: int, like: SquareSet) -> SquareSet:
    """The set of that one square. Compiled, it is as many bits long as `like`."""
    return 1 << square


# A bitboard's methods may call only those, and functions that are marked in one of two ways.

Function = TypeVar("Function", bound=Callable[..., object])
SquareTable = Callable[[int], tuple[SquareSet, ...]]

Kind = TypeVar("Kind", bound=type)
BITBOARDS: list[type] = []
RULES: list[Callable[..., object]] = []
TABLES: list[SquareTable] = []


def rule(function: Function) -> Function:
    """Mark a function that compiled code may call too."""
    RULES.append(function)
    return function


def table(function: SquareTable) -> SquareTable:
    """Mark a function of a square, from 0 to 63, whose answers are looked up and not recomputed."""
    remembered = cache(function)
    TABLES.append(remembered)
    return remembered


def bitboard(rules: Kind) -> Kind:
    """Mark a NamedTuple as a `Bitboard`, and give it any optional methods that it lacks."""
    for name in (
        "over",
        "evaluate",
        "key",
        "candidates",
        "likely_best",
        "upper_bound",
        "ordering_score",
    ):
        setattr(rules, name, vars(rules).get(name, vars(Bitboard)[name]))
    BITBOARDS.append(rules)
    return rules


# Which bit stands for which square, and for which move.


class Numbering:
    """Squares or moves, each with the number of its bit."""

    def __init__(self, bit_of: Mapping[Move, int]) -> None:
        self.bit_of = dict(bit_of)
        self.at_bit = {number: move for move, number in bit_of.items()}
        self.at_bit[NO_SQUARE] = PASS

        # Listing a set a byte at a time is far quicker than a bit at a time. So for each byte of a
        # set, and each of the 256 values that it can have, we list now what it stands for.
        self._lists_by_byte: list[list[list[Move]]] = []
        for first in range(0, max(self.at_bit) + 1, 8):
            lists: list[list[Move]] = [[]]
            for number in range(first, first + 8):
                lists += [[*lower, self.at_bit.get(number)] for lower in lists]
            self._lists_by_byte.append(lists)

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
