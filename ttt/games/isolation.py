"""Isolation: two knights, every square that they visit blocked, and the first one stuck loses.

On its bitboards, rows are 8 bits apart on every size of board.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from ttt.arguments import whole
from ttt.core.state import Heuristic, X, opponent
from ttt.formats.boards import EMPTY, WrittenBoard, read_board
from ttt.formats.moves import Square
from ttt.games.base import SQUARE_SYMMETRIES, BitboardGame, require_mover
from ttt.games.bitboards import NO_SQUARE, SquareSet, bitboard, count, grid, lowest, rule, table
from ttt.games.encodings import BITBOARD_PLANES, DIGITS, Encoding
from ttt.games.heuristics import WeightsBySize, built_in, mobility

# A knight's eight jumps as (down, right), by the direction of the jump's long leg.
JUMPS = {
    "north": [(-2, -1), (-2, 1)],
    "south": [(2, -1), (2, 1)],
    "west": [(-1, -2), (1, -2)],
    "east": [(-1, 2), (1, 2)],
}

# What `evaluate` has a weight for, in order.
FEATURES = ("own", "theirs", "own_squared", "theirs_squared", "liberties", "center")
OWN, THEIRS, OWN_SQUARED, THEIRS_SQUARED, LIBERTIES, CENTER = range(len(FEATURES))


@table
def landings(square: int) -> tuple[SquareSet, ...]:
    """Where a knight can land: by any jump, and then by those in each of the four directions."""
    row, col = divmod(square, 8)
    by_direction = []
    for jumps in JUMPS.values():
        ends = [(row + down, col + right) for down, right in jumps]
        by_direction.append(sum(1 << (8 * r + c) for r, c in ends if 0 <= r < 8 and 0 <= c < 8))
    return sum(by_direction), *by_direction


@rule
def moves_from(square: int, free: SquareSet) -> SquareSet:
    """Where a player may go. One who is not on the board yet may go anywhere."""
    return free if square == NO_SQUARE else landings(square)[0] & free


@rule
def open_directions(square: int, free: SquareSet) -> int:
    if square == NO_SQUARE:
        return 4
    _, north, south, west, east = landings(square)
    return (north & free != 0) + (south & free != 0) + (west & free != 0) + (east & free != 0)


@rule
def squared_distance_from_center(square: int, size: int) -> float:
    if square == NO_SQUARE:
        return 0.0
    middle = (size - 1) / 2
    return (square // 8 - middle) ** 2 + (square % 8 - middle) ** 2


@bitboard
class IsolationBitboard(NamedTuple):
    """`Bitboard` says what each method means."""

    own: int  # the square on which the mover stands, or NO_SQUARE
    theirs: int
    free: SquareSet
    size: int

    def moves(self) -> SquareSet:
        return moves_from(self.own, self.free)

    def play(self, square: int) -> "IsolationBitboard":
        return IsolationBitboard(self.theirs, square, self.free ^ (1 << square), self.size)

    def margin(self) -> int:
        return -1  # the game ends when the mover is stuck

    def empty_count(self) -> int:
        return count(self.free)

    def evaluate(self, weights: Sequence[float], for_mover: bool) -> float:
        here, there = (self.own, self.theirs) if for_mover else (self.theirs, self.own)
        own = count(moves_from(here, self.free))
        theirs = count(moves_from(there, self.free))
        value = (weights[OWN] + weights[OWN_SQUARED] * own) * own
        value += (weights[THEIRS] + weights[THEIRS_SQUARED] * theirs) * theirs
        if weights[LIBERTIES]:
            lead = open_directions(here, self.free) - open_directions(there, self.free)
            value += weights[LIBERTIES] * lead
        if weights[CENTER]:
            own_distance = squared_distance_from_center(here, self.size)
            their_distance = squared_distance_from_center(there, self.size)
            value += weights[CENTER] * (their_distance - own_distance)
        return value

    def planes(self) -> tuple[SquareSet, ...]:
        own = 0 if self.own == NO_SQUARE else 1 << self.own
        theirs = 0 if self.theirs == NO_SQUARE else 1 << self.theirs
        return own, theirs, self.free

    def key(self) -> tuple[int, int]:
        return self.free, (self.own + 1) * 128 + self.theirs + 1

    def ordering_score(self) -> int:
        return count(self.moves()) - count(moves_from(self.theirs, self.free))


class Isolation(BitboardGame):
    """An empty board. Each player's first move is to any free square; then come knight's jumps."""

    __slots__ = ()

    TITLE, SIZES, PIECES = "Isolation", range(3, 9), "knights"
    WHY_NOT_HERE = "is not a knight's jump away"
    SYMMETRIES, LARGEST_FULL_SEARCH = SQUARE_SYMMETRIES, 4

    def __init__(self, size: int = 7) -> None:
        size = whole("size", size, self.SIZES[0], self.SIZES[-1])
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

    def encodings(self) -> list[Encoding]:
        return [BITBOARD_PLANES, DIGITS]

    def heuristics(self) -> list[Heuristic]:
        return [mobility]

    def ending(self) -> str:
        return f"{self.SIDES[self.player]}'s knight has no free square to jump to."


def weights(**by_feature: float) -> WeightsBySize:
    return lambda size: [by_feature.get(feature, 0) for feature in FEATURES]


mobility.games[Isolation] = weights(own=1, theirs=-1)


@built_in(Isolation, weights(own=1))
def own_moves(state: Isolation, player: int) -> float:
    """The player's legal moves. It takes no notice of the opponent."""
    return len(state.moves_for(player))


@built_in(Isolation, weights(own=1, theirs_squared=-1))
def aggressive(state: Isolation, player: int) -> float:
    """Crowd the opponent: each move that they keep costs more than the last."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) - len(theirs) ** 2


@built_in(Isolation, weights(own_squared=1, theirs=-1))
def defensive(state: Isolation, player: int) -> float:
    """Stay free: each move that the player keeps is worth more than the last."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) ** 2 - len(theirs)


@built_in(Isolation, weights(liberties=1))
def liberties(state: Isolation, player: int) -> float:
    """The compass directions in which the player can jump, minus the opponent's."""

    def open_directions(side: int) -> int:
        location = state.location(side)
        if location is None:  # not on the board yet, so nothing is closed
            return 4
        row, col = location
        moves = state.moves_for(side)
        total = 0
        for jumps in JUMPS.values():  # the two jumps to the north, then south, west and east
            if any((row + down, col + right) in moves for down, right in jumps):
                total += 1
        return total

    return open_directions(player) - open_directions(opponent(player))


@built_in(Isolation, weights(center=1))
def center(state: Isolation, player: int) -> float:
    """The opponent's squared distance from the centre, minus the player's."""
    middle = (state.size - 1) / 2

    def squared_distance(side: int) -> float:
        location = state.location(side)
        if location is None:  # not on the board yet
            return 0
        row, col = location
        return (row - middle) ** 2 + (col - middle) ** 2

    return squared_distance(opponent(player)) - squared_distance(player)
