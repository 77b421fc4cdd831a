"""A position in Isolation."""

from typing import Self

from ttt.arguments import whole
from ttt.core.state import X, opponent
from ttt.formats.boards import EMPTY, WrittenBoard, read_board
from ttt.formats.moves import Square
from ttt.games.bitboard_state import BitboardState, require_mover
from ttt.games.bitboards import NO_SQUARE, SquareSet, count, lowest
from ttt.games.grid import grid
from ttt.games.isolation.bitboard import IsolationBitboard, moves_from

SIZES = range(3, 9)


class Isolation(BitboardState[IsolationBitboard]):
    """An empty board. Each player's first move is to any free square; then come knight's jumps."""

    __slots__ = ()

    def __init__(self, size: int = 7) -> None:
        size = whole("size", size, SIZES[0], SIZES[-1])
        shape = grid(size, size, stride=8)
        self._set_up(shape, IsolationBitboard(NO_SQUARE, NO_SQUARE, shape.area, size), X)

    @classmethod
    def from_text(cls, text: WrittenBoard, player: int | None = None) -> Self:
        """A position from its rows: X and O where the players stand, # where they have been."""
        rows, player = read_board(text, player, {})
        state = cls(len(rows))
        player = require_mover(player)
        shape = state.grid

        knights = []
        for side in (player, opponent(player)):
            squares = shape.squares_holding(side, rows)
            if count(squares) > 1:
                raise ValueError(
                    "Isolation has one X and one O at most; mark visited squares with #"
                )
            knights.append(lowest(squares) if squares else NO_SQUARE)
        own, theirs = knights
        free = shape.squares_holding(EMPTY, rows)
        return state._set_up(shape, IsolationBitboard(own, theirs, free, state.size), player)

    def location(self, player: int) -> Square | None:
        """Where `player` stands, or None before their first move."""
        square = self.bitboard.theirs if opponent(player) == self.player else self.bitboard.own
        return None if square == NO_SQUARE else self.grid.squares.at_bit[square]

    def _contents(self) -> tuple[SquareSet, ...]:
        own, theirs, free = self.bitboard.planes()
        return own, theirs, self.grid.area & ~(own | theirs | free)

    def _opponents_moves(self) -> SquareSet:
        return moves_from(self.bitboard.theirs, self.bitboard.free)

    def _why_not_this_free_square(self) -> str:
        return "is not a knight's jump away"
