"""Random games: kept move by move for `simulate`, or tallied square by square for `MonteCarlo`."""

import numpy as np
from numpy.typing import NDArray

from ttt.compiled.bridge.decorators import inline, kernel
from ttt.compiled.bridge.instructions import poll_clock
from ttt.compiled.rng import new_rng, random_square
from ttt.compiled.settings import GameRecords
from ttt.games.bitboards import Bitboard, bit, lowest


@inline
def movers_result(end: Bitboard) -> int:
    """+1, 0 or -1, for the player whose turn it would be."""
    margin = end.margin()
    return (margin > 0) - (margin < 0)


@inline
def playout(position: Bitboard, rng: int) -> tuple[Bitboard, int, int]:
    """The end of a random game; +1 if the same player is to move there, or else -1; and `rng`."""
    side = 1
    while not position.over():
        square, rng = random_square(position.moves(), rng)
        position, side = position.play(square), -side
    return position, side, rng


@kernel
def record_games(start: Bitboard, player: int, seed: int, first: int, records: GameRecords) -> None:
    """Fill the `records` with the games that are numbered `first` and up."""
    moves, lengths, winners = records
    for game in range(len(lengths)):
        position, rng, ply = start, new_rng(seed, first + game), 0
        while not position.over():
            square, rng = random_square(position.moves(), rng)
            moves[game, np.uint64(ply)] = square  # unsigned, to skip the test for being below 0
            position = position.play(square)
            ply += 1
        # X is 1, O is 2 and DRAW is 0. Arithmetic is quicker here than an unpredictable `if`.
        margin = position.margin()
        turns_to_winner = ply + (margin < 0)
        winners[game] = (margin != 0) * (1 + ((player - 1 + turns_to_winner) & 1))
        lengths[game] = ply


@kernel
def tally_squares(start: Bitboard, trials: int, seed: int, tallies: NDArray[np.int64]) -> None:
    """For each square, the mover's wins less losses: when they held it, and when the other did."""
    for trial in range(trials):
        if trial % 1024 == 1023:
            poll_clock()
        end, side, _ = playout(start, new_rng(seed, trial))
        result = side * movers_result(end)
        if result == 0:
            continue
        for holder in range(2):
            held = end.planes()[holder if side > 0 else 1 - holder] & start.moves()
            while held:
                square = lowest(held)
                held ^= bit(square, held)
                tallies[holder, square] += result
