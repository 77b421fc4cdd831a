"""Sets of squares held as the bits of an integer, and what the kernels ask of a game.

Each game's rules are one small `Position` class over such integers. Python runs that class as it
stands, and `ttt.kernels` compiles the very same source. Compiled integers are signed and 64 bits
long, so a rule that shifts right must mask away what the sign bit drags in.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Protocol, Self, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

NO_SQUARE = -1  # played, it is a pass

RULES: list[Callable[..., Any]] = []
TABLES: list[Callable[[int], tuple[int, ...]]] = []


def rule(function: F) -> F:
    """Mark a function that compiled code may call too."""
    RULES.append(function)
    return function


def table(function: Callable[[int], tuple[int, ...]]) -> Callable[[int], tuple[int, ...]]:
    """Mark a function of a square on the 8×8 board whose answers are looked up, not recomputed."""
    TABLES.append(cache(function))
    return TABLES[-1]


# The processor has an instruction for each of these, and compiled code uses it instead.


def count(bits: int) -> int:
    return bits.bit_count()


def lowest(bits: int) -> int:
    """The first square of a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def highest(bits: int) -> int:
    """The last square of a set that is not empty."""
    return bits.bit_length() - 1


def bit(square: int, like: int) -> int:
    """The set of that one square. Compiled, it is as many bits long as `like`."""
    return 1 << square


class Position(Protocol):
    """A position as the player to move sees it. A move is the number of a square's bit."""

    def moves(self) -> int:
        """The legal squares. With none, the game is over or the mover must play `NO_SQUARE`."""

    def play(self, square: int) -> Self: ...

    def over(self) -> bool: ...

    def margin(self) -> int:
        """A finished game's score for the mover: above 0 for a win, below for a loss."""

    def room(self) -> int:
        """How many squares are still free."""

    def evaluate(self, weights: Any, for_mover: bool) -> float:
        """The game's own features, weighted, for the mover or for the other player."""

    def planes(self) -> tuple[int, ...]:
        """What a network is shown: the mover's squares, the opponent's, and perhaps more."""

    # The rest serves the exact solver.

    def key(self) -> tuple[int, int]:
        """Two sets that together tell this position from every other in the game."""

    def candidates(self) -> int:
        """Legal squares among which there is sure to be a best move."""

    def ceiling(self) -> int:
        """A margin that the mover cannot exceed against best play."""

    def comfort(self) -> int:
        """A quick guess at how well the mover stands, to order the moves that lead here."""
