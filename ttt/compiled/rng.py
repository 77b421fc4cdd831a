"""Random numbers and random moves. A generator's whole state is one integer, `rng`.

Each function that uses it returns its next state, for the caller to pass on.
"""

import numpy as np

from ttt.compiled.bridge.decorators import inline
from ttt.compiled.bridge.instructions import nth_square
from ttt.games.bitboards import NO_SQUARE, SquareSet, count


@inline
def scramble(number: int) -> int:
    """Mix an integer's bits thoroughly (the SplitMix64 finaliser)."""
    mixed = np.uint64(number)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed ^ (mixed >> np.uint64(31)))  # type: ignore[return-value]


@inline
def new_rng(seed: int, game: int) -> int:
    """Each game has a generator of its own, so no result depends on which thread plays it."""
    return scramble(seed + game * 0x1E3779B97F4A7C15)


@inline
def random_below(limit: int, rng: int) -> tuple[int, int]:
    """A number from 0 to limit - 1, by Knuth's 64-bit congruential step."""
    rng = rng * 6364136223846793005 + 1442695040888963407
    high_bits = rng >> 32 & 0xFFFFFFFF  # only these are random enough
    return (high_bits * limit) >> 32, rng


@inline
def random_square(squares: SquareSet, rng: int) -> tuple[int, int]:
    """Any square of the set, or a pass if it is empty."""
    if not squares:
        return NO_SQUARE, rng
    index, rng = random_below(count(squares), rng)
    return nth_square(squares, index), rng
