"""Random games: kept move by move for `simulate`, or tallied square by square for `MonteCarlo`."""

from typing import Any

import numpy as np

from ttt.games.bits import Position, bit, lowest
from ttt.games.grid import GridState
from ttt.kernels.chance import pick, playout, sign, stream
from ttt.kernels.compiler import kernel, packed
from ttt.kernels.machine import heartbeat


def record(state: GridState[Any], seed: int, first: int, *into: Any) -> None:
    """Play games number `first` and up, to fill the arrays of squares, lengths and winners."""
    _record(packed(state), state.player, seed, first, *into)


@kernel
def _record(
    start: Position, player: int, seed: int, first: int, squares: Any, lengths: Any, winners: Any
) -> None:
    for game in range(len(lengths)):
        position, dice, ply = start, stream(seed, first + game), 0
        while not position.over():
            square, dice = pick(position.moves(), dice)
            squares[game, np.uint64(ply)] = square  # unsigned, to skip the test for being below 0
            position = position.play(square)
            ply += 1
        margin = position.margin()
        lengths[game] = ply
        winners[game] = (margin != 0) * (1 + ((player - 1 + ply + (margin < 0)) & 1))


def tally(state: GridState[Any], trials: int, seed: int) -> Any:
    """For each square, the mover's wins less losses: when they held it, and when the other did."""
    totals = np.zeros((2, state._grid.area.bit_length()), np.int64)
    _tally(packed(state), trials, seed, totals)
    return totals


@kernel
def _tally(start: Position, trials: int, seed: int, totals: Any) -> None:
    for trial in range(trials):
        if trial % 1024 == 1023:
            heartbeat()
        end, side, _ = playout(start, stream(seed, trial))
        result = side * sign(end.margin())
        for holder in range(2 * abs(result)):
            held = end.planes()[holder if side > 0 else 1 - holder] & start.moves()
            while held:
                square = lowest(held)
                held ^= bit(square, held)
                totals[holder, square] += result
