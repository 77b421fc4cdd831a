"""Tic-tac-toe on any board from 3×3 to 19×19: k marks in a row win or, in reverse play, lose."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

from ttt.arguments import whole
from ttt.games.bits import bit, count, lowest, rule
from ttt.games.grid import GridState, grid, mover
from ttt.games.notation import read_board
from ttt.games.state import BLOCKED, Move, O, X, opponent

# Each row is followed by one bit that is never set, so that no run can wrap round an edge:
#
#     0  1  2  (3)      A step of 1 goes across, `width` goes down,
#     4  5  6  (7)      and `width + 1` and `width - 1` go down the two diagonals.
#     8  9 10 (11)


@rule
def runs(squares: int, step: int, k: int) -> int:
    """The first square of every run of k, in one direction, that lies within `squares`."""
    for _ in range(k - 1):
        squares &= squares >> step
    return squares


@rule
def has_line(marks: int, width: int, k: int) -> bool:
    """Are k of these marks in a row? This is `runs` in all four directions at once."""
    across = down = falling = rising = marks
    while k > 1:
        across &= across >> 1
        down &= down >> width
        falling &= falling >> (width + 1)
        rising &= rising >> (width - 1)
        k -= 1
    return bool(across | down | falling | rising)


@rule
def weigh_runs(marks: int, empty: int, width: int, k: int, weights: Any) -> float:
    """Add `weights[m]` for each run of k squares that holds m of the marks and is else empty."""
    total = 0.0
    for step in (1, width - 1, width, width + 1):
        starts = runs(marks | empty, step, k) & ~runs(empty, step, k)
        run = bit(0, marks)
        for _ in range(k - 1):
            run |= run << step
        while starts:
            start = lowest(starts)
            starts ^= bit(start, marks)
            total += weights[count(marks & (run << start))]
    return total


@rule
def finishers(marks: int, empty: int, width: int, k: int) -> int:
    """The empty squares at which one more mark would make a line."""
    found = marks & ~marks
    for step in (1, width - 1, width, width + 1):
        for gap in range(k):
            starts = empty >> (gap * step)
            for place in range(k):
                if place != gap:
                    starts &= marks >> (place * step)
            found |= starts << (gap * step)
    return found


DOUBLING = tuple(2.0**marks for marks in range(20))


class Marks(NamedTuple):
    """The rules. See `Position` for what each method means."""

    own: int
    opp: int
    empty: int
    result: int  # +1 or -1 for the mover once a line is made, else 0
    width: int
    k: int
    prize: int  # what making a line is worth: +1, or -1 in reverse play

    def moves(self) -> int:
        return self.empty & ~self.empty if self.result else self.empty

    def play(self, square: int) -> "Marks":
        own, opp, empty, _, width, k, prize = self
        mark = bit(square, empty)
        own |= mark
        result = -prize if count(own) >= k and has_line(own, width, k) else 0
        return Marks(opp, own, empty ^ mark, result, width, k, prize)

    def over(self) -> bool:
        return self.result != 0 or not self.empty

    def margin(self) -> int:
        return self.result

    def room(self) -> int:
        return count(self.empty)

    def evaluate(self, weights: Any, for_mover: bool) -> float:
        lead = weigh_runs(self.own, self.empty, self.width, self.k, weights)
        lead -= weigh_runs(self.opp, self.empty, self.width, self.k, weights)
        return self.prize * (lead if for_mover else -lead)

    def planes(self) -> tuple[int, ...]:
        return self.own, self.opp

    def key(self) -> tuple[int, int]:
        return self.own, self.opp

    def candidates(self) -> int:
        mine = finishers(self.own, self.empty, self.width, self.k)
        if self.prize < 0:
            return self.empty & ~mine if self.empty & ~mine else self.empty
        if mine:
            return bit(lowest(mine), mine)
        theirs = finishers(self.opp, self.empty, self.width, self.k)
        return bit(lowest(theirs), theirs) if theirs else self.empty

    def ceiling(self) -> int:
        if self.prize < 0:
            return 1 if has_line(self.opp | self.empty, self.width, self.k) else 0
        # Erdős and Selfridge's theorem: count 2^m for each open run with m of the mover's marks.
        # If that comes to less than 2^(k-1), the opponent can block every one of them.
        chances = weigh_runs(self.own, self.empty, self.width, self.k, DOUBLING)
        for step in (1, self.width - 1, self.width, self.width + 1):
            chances += count(runs(self.empty, step, self.k))
        return 0 if chances < DOUBLING[self.k - 1] else 1

    def comfort(self) -> int:
        return int(self.evaluate(DOUBLING, True))


class TicTacToe(GridState[Marks]):
    """An empty board. `k` in a row (by default, the board's size) wins, or loses if `reverse`."""

    __slots__ = ()
    _step = lru_cache(maxsize=20_000)(Marks.play)  # room for every move of the 3×3 game

    def __init__(
        self, size: int = 3, k: int | None = None, reverse: bool = False, first: int = X
    ) -> None:
        size = whole("size", size, 3, 19)
        k = size if k is None else whole("k", k, 3, size)
        if reverse not in (False, True):
            raise ValueError(f"reverse must be True or False, not {reverse!r}")
        opponent(first)
        on = grid(size, size + 1)
        self._set(on, Marks(0, 0, on.area, 0, on.width, k, -1 if reverse else 1), int(first))

    @classmethod
    def from_text(
        cls, text: str, player: int | None = None, k: int | None = None, reverse: bool = False
    ) -> Self:
        """A position from its rows, such as "X.. .O. ...". Equal counts mean that X moves."""
        rows, player = read_board(text, player)
        state = cls(len(rows), k, reverse)
        on, start = state._grid, state._position
        if on.bits(rows, BLOCKED):
            raise ValueError("tic-tac-toe has no blocked squares (#)")
        lead = count(on.bits(rows, X)) - count(on.bits(rows, O))
        player = mover(player or {-1: X, 0: X, 1: O}.get(lead))
        own, opp = on.bits(rows, player), on.bits(rows, opponent(player))
        mine, theirs = (has_line(marks, on.width, start.k) for marks in (own, opp))
        if mine and theirs:
            raise ValueError(f"both players have {start.k} in a row, so nobody can have won")
        result = start.prize * (mine - theirs)
        position = start._replace(own=own, opp=opp, empty=on.bits(rows, 0), result=result)
        return state._set(on, position, player)

    @property
    def k(self) -> int:
        return self._position.k

    @property
    def reverse(self) -> bool:
        return self._position.prize < 0

    @property
    def line(self) -> list[Move]:
        """The squares of the line (or lines) that ended the game. Empty if there is none."""
        width, squares = self._grid.width, 0
        for marks in self._sets():
            for step in (1, width - 1, width, width + 1):
                for place in range(self.k):
                    squares |= runs(marks, step, self.k) << (place * step)
        return self._grid.moves(squares)

    def _rules(self) -> dict[str, Any]:
        return {"size": self.size, "k": self.k, "reverse": self.reverse}
