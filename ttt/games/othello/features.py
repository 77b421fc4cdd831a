"""The things that Othello's heuristics count, on bitboards."""

from ttt.games.bitboards import SquareSet, count, rule
from ttt.games.othello.masks import neighbours, outer_lines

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
