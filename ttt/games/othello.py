"""Othello on 4×4, 6×6 and 8×8. X is black and moves first."""

import itertools
from typing import Any, ClassVar, NamedTuple, Self

from ttt import kernels
from ttt.arguments import whole
from ttt.games.bits import NO_SQUARE, count, highest, lowest, rule, table
from ttt.games.grid import GridState, grid, mover
from ttt.games.notation import read_board
from ttt.games.state import BLOCKED, O, X, opponent

# Rows are 8 bits apart on every size of board, so a step of 1 goes across, 8 goes down, and 7 and
# 9 go down the diagonals. These masks stop a step from wrapping round an edge.
INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E
INNER_ROWS = 0x00FFFFFFFFFFFF00
INNER = INNER_COLUMNS & INNER_ROWS
NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F
NOT_LAST_ROW = 0x00FFFFFFFFFFFFFF

FEATURES = ("discs", "mobility", "corners", "x_squares", "c_squares", "edges", "frontier", "stable")
SQUARES_AT = 65 * len(FEATURES)  # weights: a row for each number of empty squares, then a table


@table
def rays(square: int) -> tuple[int, ...]:
    """The squares in each direction: four rays towards higher bits, then four towards lower."""
    row, col = divmod(square, 8)
    steps = (0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1)
    ends = [[(row + n * down, col + n * right) for n in range(1, 8)] for down, right in steps]
    return tuple(sum(1 << (8 * r + c) for r, c in end if 0 <= r < 8 and 0 <= c < 8) for end in ends)


@rule
def flips(own: int, opp: int, square: int) -> int:
    """The discs that a move turns: each ray up to its first gap in `opp`, if that gap is ours."""
    flipped, gaps, around = 0, ~opp, rays(square)
    for ray in around[:4]:
        stop = ray & gaps
        stop &= -stop & own
        flipped |= ray & (stop - 1) if stop else 0
    for ray in around[4:]:
        stop = own & ray & (1 << highest(ray & gaps | 1))
        flipped |= ray & opp & -stop
    return flipped


@rule
def beyond(own: int, opp: int, step: int) -> int:
    """The squares just past each unbroken run of `opp` that starts beside `own`, both ways."""
    forth, back = opp & (own << step), opp & (own >> step)
    forth |= opp & (forth << step)
    back |= opp & (back >> step)
    pairs, stride = opp & (opp << step), 2 * step  # a run is up to 6 long: 1 + 1 + 2 + 2
    forth |= pairs & (forth << stride)
    forth |= pairs & (forth << stride)
    pairs >>= step
    back |= pairs & (back >> stride)
    back |= pairs & (back >> stride)
    return (forth << step) | (back >> step)


@rule
def legal(own: int, opp: int, empty: int) -> int:
    inner = opp & INNER
    straight = beyond(own, opp & INNER_COLUMNS, 1) | beyond(own, opp & INNER_ROWS, 8)
    return empty & (straight | beyond(own, inner, 7) | beyond(own, inner, 9))


@rule
def neighbours(squares: int) -> int:
    beside = ((squares & NOT_LAST_COLUMN) << 1) | ((squares >> 1) & NOT_LAST_COLUMN)
    row = squares | beside
    return beside | (row << 8) | ((row >> 8) & NOT_LAST_ROW)


@rule
def edges(area: int) -> tuple[int, int]:
    """The board's outer columns, and its outer rows."""
    return area & ~(INNER_COLUMNS & (area >> 1)), area & ~(INNER_ROWS & (area >> 8))


@rule
def stable(discs: int, area: int) -> int:
    """Discs that can never turn, as on every axis they touch the wall or another such disc."""
    columns, rows = edges(area)
    safe, known = discs & columns & rows, 0
    while safe != known:
        known = safe
        safe = discs & (columns | known << 1 | known >> 1) & (rows | known << 8 | known >> 8)
        safe &= columns | rows | ((known << 7 | known >> 7) & (known << 9 | known >> 9))
    return safe


@rule
def figures(discs: int, moves: int, empty: int, area: int) -> tuple[int, ...]:
    """One side's `FEATURES`."""
    columns, rows = edges(area)
    corners, rim = columns & rows, columns | rows
    risky = discs & neighbours(corners & empty)
    return (
        count(discs),
        count(moves),
        count(discs & corners),
        count(risky & ~rim),
        count(risky & rim),
        count(discs & rim & ~corners),
        count(discs & neighbours(empty)),
        count(stable(discs, area)),
    )


@rule
def table_sum(discs: int, weights: Any) -> float:
    total = 0.0
    while discs:
        total += weights[SQUARES_AT + lowest(discs)]
        discs &= discs - 1
    return total


class Discs(NamedTuple):
    """The rules. See `Position` for what each method means."""

    own: int
    opp: int
    empty: int
    legal: int  # kept because nearly everything asks for it

    def moves(self) -> int:
        return self.legal

    def play(self, square: int) -> "Discs":
        own, opp, empty, _ = self
        if square != NO_SQUARE:
            disc, flipped = 1 << square, flips(own, opp, square)
            own, opp, empty = own | flipped | disc, opp ^ flipped, empty ^ disc
        return Discs(opp, own, empty, legal(opp, own, empty))

    def over(self) -> bool:
        return not self.legal and not (self.empty and legal(self.opp, self.own, self.empty))

    def margin(self) -> int:
        lead = count(self.own) - count(self.opp)
        return lead + count(self.empty) * ((lead > 0) - (lead < 0))  # the winner takes the rest

    def room(self) -> int:
        return count(self.empty)

    def evaluate(self, weights: Any, for_mover: bool) -> float:
        area = self.own | self.opp | self.empty
        own = figures(self.own, self.legal, self.empty, area)
        opp = figures(self.opp, legal(self.opp, self.own, self.empty), self.empty, area)
        row, lead = count(self.empty) * len(own), 0.0
        for feature in range(len(own)):
            lead += weights[row + feature] * (own[feature] - opp[feature])
        if len(weights) > SQUARES_AT:
            lead += table_sum(self.own, weights) - table_sum(self.opp, weights)
        return lead if for_mover else -lead

    def planes(self) -> tuple[int, ...]:
        return self.own, self.opp, self.legal, legal(self.opp, self.own, self.empty)

    def key(self) -> tuple[int, int]:
        return self.own, self.opp

    def candidates(self) -> int:
        return self.legal

    def ceiling(self) -> int:
        area = self.own | self.opp | self.empty
        return count(area) - 2 * count(stable(self.opp, area))

    def comfort(self) -> int:
        # "Fastest first": a move that leaves few replies is often best, and is quick to check.
        columns, rows = edges(self.own | self.opp | self.empty)
        corners = count(self.legal & columns & rows) - count(self.opp & columns & rows)
        return 4 * (count(self.legal) + corners) + count(self.empty & neighbours(self.opp))


_plays = itertools.count()


def _warming_up(position: Discs, square: int) -> Discs:
    """Play in Python until so many moves are made that loading the compiled rules will pay."""
    if next(_plays) >= 20_000:
        Othello._step = kernels.load("discs").play
    return position.play(square)


class Othello(GridState[Discs]):
    """The starting position. A move must trap some of the other side's discs, and turns them."""

    __slots__ = ()
    SIDES: ClassVar[dict[int, str]] = {X: "Black", O: "White"}
    _margins = True
    _step = _warming_up

    def __init__(self, size: int = 8) -> None:
        if size not in (4, 6, 8):
            raise ValueError(f"size must be 4, 6 or 8 for Othello, not {size!r}")
        d4 = 1 << 9 * (whole("size", size, 4) // 2 - 1)
        self._place(int(size), d4 << 1 | d4 << 8, d4 | d4 << 9, X)

    def _place(self, size: int, own: int, opp: int, player: int) -> Self:
        on = grid(size, 8)
        empty = on.area & ~(own | opp)
        return self._set(on, Discs(own, opp, empty, legal(own, opp, empty)), player)

    @classmethod
    def from_text(cls, text: str, player: int | None = None) -> Self:
        """A position from its rows, or from a line of an .obf file."""
        rows, player = read_board(text, player)
        state, player = cls(len(rows)), mover(player)
        on = state._grid
        if on.bits(rows, BLOCKED):
            raise ValueError("Othello has no blocked squares (#)")
        return state._place(on.size, on.bits(rows, player), on.bits(rows, opponent(player)), player)

    def discs(self, player: int) -> int:
        """How many discs `player` has on the board."""
        return count(self._sets()[opponent(player) == self._player])

    def _replies(self) -> int:
        return self._position.play(NO_SQUARE).legal

    def _why_not(self) -> str:
        return "turns no disc"
