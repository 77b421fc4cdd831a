"""A short list of moves, kept in order of rank. Each entry is a rank and a move in one number."""

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline

MoveList = NDArray[np.int64]
MOST_MOVES = 512  # more than there are bits on the largest board


@inline
def insert(moves: MoveList, length: int, rank: int, square: int) -> int:
    """Add a move, and give the new length. Low ranks come first, and equal ones in row order."""
    entry = rank * MOST_MOVES + square + 1  # plus one, so that a pass fits too
    place = length
    while place and moves[place - 1] > entry:
        moves[place] = moves[place - 1]
        place -= 1
    moves[place] = entry
    return length + 1


@inline
def square_in(entry: int) -> int:
    return (entry & (MOST_MOVES - 1)) - 1
