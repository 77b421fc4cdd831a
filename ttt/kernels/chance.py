"""Random numbers and random moves. A stream's whole state is one integer that kernels pass on."""

from typing import Any

import numpy as np
from numba import types
from numba.core.registry import cpu_target
from numba.extending import overload

from ttt.games.bits import NO_SQUARE, Position, count, lowest
from ttt.kernels.compiler import INLINED, inline
from ttt.kernels.machine import deposit, word


@inline
def scramble(n: int) -> int:
    """Mix an integer's bits thoroughly (the SplitMix64 finaliser)."""
    z = np.uint64(n)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inline
def stream(seed: int, game: int) -> int:
    """Each game draws from its own stream, so no result depends on which thread plays it."""
    return scramble(seed + game * 0x1E3779B97F4A7C15)


@inline
def below(n: int, dice: int) -> tuple[int, int]:
    """A number from 0 to n - 1, and the stream's next state: Knuth's 64-bit congruential step."""
    dice = dice * 6364136223846793005 + 1442695040888963407
    return ((dice >> 32 & 0xFFFFFFFF) * n) >> 32, dice  # only the high bits are random enough


def nth(squares: int, n: int) -> int:
    """The square that has n others of the set before it."""
    for _ in range(n):
        squares &= squares - 1
    return lowest(squares)


def _nth_of_wide(squares: int, n: int) -> int:
    index = 0
    while n >= count(word(squares, index)):
        n -= count(word(squares, index))
        index += 1
    return 64 * index + nth(word(squares, index), n)


@overload(nth, jit_options=INLINED, strict=False)
def _choose_nth(squares: Any, n: Any) -> Any:
    if not isinstance(squares, types.Integer):
        return _nth_of_wide
    if "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[2]:
        return lambda squares, n: lowest(deposit(1 << n, squares))  # no loop, so no wrong guesses
    return nth


@inline
def pick(squares: int, dice: int) -> tuple[int, int]:
    """A random square of the set, or a pass if it is empty."""
    if not squares:
        return NO_SQUARE, dice
    n, dice = below(count(squares), dice)
    return nth(squares, n), dice


@inline
def sign(margin: int) -> int:
    return (margin > 0) - (margin < 0)


@inline
def playout(position: Position, dice: int) -> tuple[Position, int, int]:
    """The end of a random game, +1 if the same player is to move there or else -1, and the dice."""
    side = 1
    while not position.over():
        square, dice = pick(position.moves(), dice)
        position, side = position.play(square), -side
    return position, side, dice
