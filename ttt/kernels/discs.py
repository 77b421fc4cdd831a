"""One Othello move, compiled, for Python code that makes a great many of them."""

import numpy as np

from ttt.games.othello import Discs
from ttt.kernels.compiler import kernel


@kernel
def _play(own: int, opp: int, empty: int, square: int) -> tuple[int, ...]:
    after = Discs(np.int64(own), np.int64(opp), np.int64(empty), 0).play(square)  # type: ignore[arg-type]
    return np.uint64(after[0]), np.uint64(after[1]), np.uint64(after[2]), np.uint64(after[3])  # type: ignore[return-value]


_entry = _play.compile("(uint64, uint64, uint64, int64)")  # called so, it skips Numba's dispatch


def play(position: Discs, square: int) -> Discs:
    return tuple.__new__(Discs, _entry(position[0], position[1], position[2], square))
