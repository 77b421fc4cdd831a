"""What a `Twin` takes and gives, where `ttt.core` has no type for it. This imports no Numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt.core.state import Move


class Solved(NamedTuple):
    value: int  # for the player to move
    move: Move
    nodes: int


class MoveVisits(NamedTuple):
    """What a tree search found for one move."""

    visits: int
    mean: float  # the mean result, for the player who makes it


class GameRecords(NamedTuple):
    """An entry for each game."""

    moves: NDArray[np.integer]  # a row of the moves' bit numbers
    lengths: NDArray[np.int32]
    winners: NDArray[np.int8]


class SelfPlay(NamedTuple):
    """One round of a learner's games against itself."""

    games: int
    longest_opening: int  # half of the games start with from 1 to this many random moves
    explore: float  # the share of the other moves that are random
    decay: float  # TD(λ)'s λ
    greed: float  # the most that a piece is worth to a side that is trying out a greedy style
    seed: int
