"""A short list of moves, kept in order of rank. Each entry is a rank and a square in one number."""

from typing import Any

from ttt.kernels.compiler import inline


@inline
def insert(row: Any, length: int, rank: int, square: int) -> int:
    """Add a move, and give the new length. Low ranks come first, and equal ones in row order."""
    entry, place = rank * 512 + square + 1, length  # plus one, so that a pass fits too
    while place and row[place - 1] > entry:
        row[place] = row[place - 1]
        place -= 1
    row[place] = entry
    return length + 1


@inline
def square_in(entry: int) -> int:
    return (entry & 511) - 1
