"""A built-in game as docs/own-game.md says to write one."""

from typing import NamedTuple

import numpy as np

from ttt.core.state import X, opponent
from ttt.formats.boards import EMPTY, read_board
from ttt.games.base import BitboardGame, require_mover
from ttt.games.bitboards import SquareSet, bitboard, count, grid, highest, rule

GRID = grid(6, 7, stride=8, moves=tuple("abcdefg"))  # no line can cross a row's spare bit
TOP_ROW = 0b1111111
COLUMN_A = sum(1 << 8 * row for row in range(6))


@rule
def has_four(marks):
    for step in (1, 7, 8, 9):
        pairs = marks & (marks >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False


@bitboard
class ConnectFourBitboard(NamedTuple):
    own: SquareSet
    theirs: SquareSet
    empty: SquareSet

    def moves(self):
        return 0 if has_four(self.theirs) else self.empty & TOP_ROW

    def play(self, column):
        landing = 1 << highest(self.empty & (COLUMN_A << column))
        return ConnectFourBitboard(self.theirs, self.own | landing, self.empty ^ landing)

    def margin(self):
        return -1 if has_four(self.theirs) else 0

    def empty_count(self):
        return count(self.empty)

    def planes(self):
        return self.own, self.theirs


class ConnectFour(BitboardGame):
    __slots__ = ()

    TITLE, SIZES, SYMMETRIES = "Connect Four", [7], [np.fliplr]

    def __init__(self, size=7):
        self._set_up(GRID, ConnectFourBitboard(0, 0, GRID.area), X)

    @classmethod
    def from_text(cls, text, player=None):
        rows, player = read_board(text, player, {}, shape=(6, 7))
        player = require_mover(player)
        sets = [GRID.squares_holding(value, rows) for value in (player, opponent(player), EMPTY)]
        return cls()._set_up(GRID, ConnectFourBitboard(*sets), player)
