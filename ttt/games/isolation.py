"""Isolation: two knights, every square that they visit blocked, and the first one stuck loses."""

from typing import Any, NamedTuple, Self

from ttt.arguments import whole
from ttt.games.bits import NO_SQUARE, count, lowest, rule, table
from ttt.games.grid import GridState, grid, mover
from ttt.games.notation import read_board
from ttt.games.state import Move, X, opponent

FEATURES = ("own", "opp", "own_squared", "opp_squared", "liberties", "center")


@table
def jumps(square: int) -> tuple[int, ...]:
    """All of a knight's jumps, then those whose long leg goes north, south, west and east."""
    row, col = divmod(square, 8)
    legs = [(-2, -1), (-2, 1)], [(2, -1), (2, 1)], [(-1, -2), (1, -2)], [(-1, 2), (1, 2)]
    ends = [[(row + down, col + right) for down, right in leg] for leg in legs]
    sets = [sum(1 << (8 * r + c) for r, c in end if 0 <= r < 8 and 0 <= c < 8) for end in ends]
    return sum(sets), *sets


@rule
def reach(square: int, free: int) -> int:
    """Where a player may go. One who is not on the board yet may go anywhere."""
    return free if square == NO_SQUARE else jumps(square)[0] & free


@rule
def liberties(square: int, free: int) -> int:
    if square == NO_SQUARE:
        return 4
    _, north, south, west, east = jumps(square)
    return (north & free != 0) + (south & free != 0) + (west & free != 0) + (east & free != 0)


@rule
def off_center(square: int, size: int) -> float:
    if square == NO_SQUARE:
        return 0.0
    middle = (size - 1) / 2
    return (square // 8 - middle) ** 2 + (square % 8 - middle) ** 2


class Knights(NamedTuple):
    """The rules. See `Position` for what each method means."""

    own: int  # the square on which the mover stands, or NO_SQUARE
    opp: int
    free: int
    size: int

    def moves(self) -> int:
        return reach(self.own, self.free)

    def play(self, square: int) -> "Knights":
        return Knights(self.opp, square, self.free ^ (1 << square), self.size)

    def over(self) -> bool:
        return not reach(self.own, self.free)

    def margin(self) -> int:
        return -1

    def room(self) -> int:
        return count(self.free)

    def evaluate(self, weights: Any, for_mover: bool) -> float:
        """The weights are those of `FEATURES`."""
        me, you = (self.own, self.opp) if for_mover else (self.opp, self.own)
        own, opp = count(reach(me, self.free)), count(reach(you, self.free))
        value = (weights[0] + weights[2] * own) * own + (weights[1] + weights[3] * opp) * opp
        if weights[4]:
            value += weights[4] * (liberties(me, self.free) - liberties(you, self.free))
        if weights[5]:
            value += weights[5] * (off_center(you, self.size) - off_center(me, self.size))
        return value

    def planes(self) -> tuple[int, ...]:
        own = 0 if self.own == NO_SQUARE else 1 << self.own
        opp = 0 if self.opp == NO_SQUARE else 1 << self.opp
        return own, opp, self.free

    def key(self) -> tuple[int, int]:
        return self.free, (self.own + 1) * 128 + self.opp + 1

    def candidates(self) -> int:
        return self.moves()

    def ceiling(self) -> int:
        return 1

    def comfort(self) -> int:
        return count(self.moves()) - count(reach(self.opp, self.free))


class Isolation(GridState[Knights]):
    """An empty board. Each player's first move is to any free square; then come knight's jumps."""

    __slots__ = ()
    _step = Knights.play

    def __init__(self, size: int = 7) -> None:
        on = grid(whole("size", size, 3, 8), 8)
        self._set(on, Knights(NO_SQUARE, NO_SQUARE, on.area, on.size), X)

    @classmethod
    def from_text(cls, text: str, player: int | None = None) -> Self:
        """A position from its rows: X and O where the players stand, # where they have been."""
        rows, player = read_board(text, player)
        state, player = cls(len(rows)), mover(player)
        on = state._grid
        own, opp = on.bits(rows, player), on.bits(rows, opponent(player))
        if count(own) > 1 or count(opp) > 1:
            raise ValueError("Isolation has one X and one O at most; mark visited squares with #")
        here, there = (lowest(bits) if bits else NO_SQUARE for bits in (own, opp))
        return state._set(on, Knights(here, there, on.bits(rows, 0), on.size), player)

    def location(self, player: int) -> Move | None:
        """Where `player` stands, or None before their first move."""
        square = self._position.opp if opponent(player) == self._player else self._position.own
        return None if square == NO_SQUARE else self._grid.move[square]

    def _sets(self) -> tuple[int, ...]:
        own, opp, free = self._position.planes()
        return own, opp, self._grid.area & ~(own | opp | free)

    def _replies(self) -> int:
        return reach(self._position.opp, self._position.free)

    def _why_not(self) -> str:
        return "is not a knight's jump away"
