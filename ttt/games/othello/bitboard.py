"""Othello's rules, on bitboards. `rules.py` says the same things plainly.

Rows are 8 bits apart on every size of board. So a shift by 1 goes across, by 8 goes down, and by 7
or 9 goes down a diagonal. In a mask, each pair of hexadecimal digits is a row, the last row first.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ttt.games.bitboards import NO_SQUARE, SquareSet, bitboard, count, highest, lowest, rule, table

# These stop a shift from wrapping round an edge.
INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E  # 7E is 01111110
INNER_ROWS = 0x00FFFFFFFFFFFF00
INNER = INNER_COLUMNS & INNER_ROWS
NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F
NOT_LAST_ROW = 0x00FFFFFFFFFFFFFF

QUARTERS = 0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, ~0x0F0F0F0FFFFFFFFF  # of the 8×8 board


@table
def rays(square: int) -> tuple[SquareSet, ...]:
    """The squares in each direction: four rays towards higher bits, then four towards lower."""
    row, col = divmod(square, 8)
    found = []
    for down, right in (0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1):
        ray = [(row + steps * down, col + steps * right) for steps in range(1, 8)]
        found.append(sum(1 << (8 * r + c) for r, c in ray if 0 <= r < 8 and 0 <= c < 8))
    return tuple(found)


@rule
def neighbours(squares: SquareSet) -> SquareSet:
    """The squares that touch any of these, at a side or a corner."""
    beside = ((squares & NOT_LAST_COLUMN) << 1) | ((squares >> 1) & NOT_LAST_COLUMN)
    row = squares | beside
    return beside | (row << 8) | ((row >> 8) & NOT_LAST_ROW)


@rule
def outer_lines(area: SquareSet) -> tuple[SquareSet, SquareSet]:
    """The board's first and last columns, and its first and last rows."""
    columns = area & ~(INNER_COLUMNS & (area >> 1))
    rows = area & ~(INNER_ROWS & (area >> 8))
    return columns, rows


FEATURES = ("discs", "mobility", "corners", "x_squares", "c_squares", "edges", "frontier", "stable")


@rule
def count_features(
    discs: SquareSet, moves: SquareSet, empty: SquareSet, area: SquareSet
) -> tuple[int, ...]:
    """One side's `FEATURES`, in that order."""
    columns, rows = outer_lines(area)
    corners, rim = columns & rows, columns | rows
    beside_empty_corner = discs & neighbours(corners & empty)
    return (
        count(discs),
        count(moves),
        count(discs & corners),
        count(beside_empty_corner & ~rim),
        count(beside_empty_corner & rim),
        count(discs & rim & ~corners),
        count(discs & neighbours(empty)),
        count(stable_discs(discs, area)),
    )


@rule
def stable_discs(discs: SquareSet, area: SquareSet) -> SquareSet:
    """Discs that can never turn, as along every line they touch the wall or another such disc."""
    columns, rows = outer_lines(area)
    stable, known = discs & columns & rows, 0  # start from the corners, and spread
    while stable != known:
        known = stable
        safe_across = columns | known << 1 | known >> 1
        safe_down = rows | known << 8 | known >> 8
        safe_diagonally = columns | rows | ((known << 7 | known >> 7) & (known << 9 | known >> 9))
        stable = discs & safe_across & safe_down & safe_diagonally
    return stable


# `evaluate` takes a row of the features' weights for each number of empty squares, from 0 to 64.
# After those rows there may be a weight for each square, which start here.
SQUARE_WEIGHTS = 65 * len(FEATURES)


@rule
def trapped_discs(own: SquareSet, theirs: SquareSet, square: int) -> SquareSet:
    """Along each ray, find the first square that is not theirs. If ours, take all before it.

    ray       . o x x x *      * is the move. The bits run from right to left, so this ray goes up
    stop      0 1 0 0 0 0      x & -x keeps the lowest bit of x
    stop - 1  0 0 1 1 1 1      and taking 1 from a single bit sets all those below it
    """
    trapped, not_theirs, around = 0, ~theirs, rays(square)
    for ray in around[:4]:
        stops = ray & not_theirs
        stop = stops & -stops & own
        trapped |= ray & (stop - 1) if stop else 0
    for ray in around[4:]:  # these go down, so the nearest is the highest, and -stop is all above
        stop = own & ray & (1 << highest(ray & not_theirs | 1))
        trapped |= ray & theirs & -stop
    return trapped


@rule
def past_their_runs(own: SquareSet, theirs: SquareSet, step: int) -> SquareSet:
    """The squares just past each unbroken run of theirs that starts beside ours, both ways.

    Slide all our discs one step, keep those that land on theirs, and repeat. A run is at most 6
    long, so slides of 1, 1, 2 and 2 cover it.
    """
    up, down = theirs & (own << step), theirs & (own >> step)
    up |= theirs & (up << step)
    down |= theirs & (down >> step)
    pairs, two_steps = theirs & (theirs << step), 2 * step
    up |= pairs & (up << two_steps)
    up |= pairs & (up << two_steps)
    pairs >>= step
    down |= pairs & (down >> two_steps)
    down |= pairs & (down >> two_steps)
    return (up << step) | (down >> step)


@rule
def legal_squares(own: SquareSet, theirs: SquareSet, empty: SquareSet) -> SquareSet:
    across = past_their_runs(own, theirs & INNER_COLUMNS, 1)
    down = past_their_runs(own, theirs & INNER_ROWS, 8)
    inner = theirs & INNER
    diagonal = past_their_runs(own, inner, 7) | past_their_runs(own, inner, 9)
    return empty & (across | down | diagonal)


@rule
def weigh_squares(discs: SquareSet, weights: Sequence[float]) -> float:
    total = 0.0
    while discs:
        total += weights[SQUARE_WEIGHTS + lowest(discs)]
        discs &= discs - 1  # drop the lowest
    return total


@bitboard
class OthelloBitboard(NamedTuple):
    """`Bitboard` says what each method means."""

    own: SquareSet
    theirs: SquareSet
    empty: SquareSet
    legal: SquareSet  # kept because nearly everything asks for it

    def moves(self) -> SquareSet:
        return self.legal

    def play(self, square: int) -> "OthelloBitboard":
        own, theirs, empty, _ = self
        if square != NO_SQUARE:
            disc, trapped = 1 << square, trapped_discs(own, theirs, square)
            own, theirs, empty = own | trapped | disc, theirs ^ trapped, empty ^ disc
        legal = legal_squares(theirs, own, empty) if empty else 0
        return OthelloBitboard(theirs, own, empty, legal)

    def over(self) -> bool:
        if self.legal:
            return False
        return not (self.empty and legal_squares(self.theirs, self.own, self.empty))

    def margin(self) -> int:
        lead = count(self.own) - count(self.theirs)
        sign = (lead > 0) - (lead < 0)
        return lead + sign * count(self.empty)  # the winner is given the empty squares

    def empty_count(self) -> int:
        return count(self.empty)

    def evaluate(self, weights: Sequence[float], for_mover: bool) -> float:
        area = self.own | self.theirs | self.empty
        replies = legal_squares(self.theirs, self.own, self.empty)
        own = count_features(self.own, self.legal, self.empty, area)
        theirs = count_features(self.theirs, replies, self.empty, area)
        row = count(self.empty) * len(own)
        lead = 0.0
        for feature in range(len(own)):
            lead += weights[row + feature] * (own[feature] - theirs[feature])
        if len(weights) > SQUARE_WEIGHTS:
            lead += weigh_squares(self.own, weights) - weigh_squares(self.theirs, weights)
        return lead if for_mover else -lead

    def planes(self) -> tuple[SquareSet, ...]:
        own, theirs, empty, legal = self
        area = own | theirs | empty
        frontier = (own | theirs) & neighbours(empty)
        stable = stable_discs(own, area) | stable_discs(theirs, area)
        replies = legal_squares(theirs, own, empty)
        return own, theirs, legal, replies, frontier, frontier & own, stable

    def key(self) -> tuple[int, int]:
        return self.own, self.theirs

    def likely_best(self) -> SquareSet:
        # "Parity": whoever starts a region with an odd number of empty squares also ends it.
        odd = 0
        for quarter in QUARTERS:
            odd |= quarter if count(self.empty & quarter) & 1 else 0
        return odd

    def upper_bound(self) -> int:
        area = self.own | self.theirs | self.empty
        return count(area) - 2 * count(stable_discs(self.theirs, area))

    def ordering_score(self) -> int:
        # "Fastest first": a move that leaves few replies is often best, and is quick to check.
        columns, rows = outer_lines(self.own | self.theirs | self.empty)
        corners = count(self.legal & columns & rows) - count(self.theirs & columns & rows)
        return 4 * (count(self.legal) + corners) + count(self.empty & neighbours(self.theirs))
