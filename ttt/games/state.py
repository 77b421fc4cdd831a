"""What every game is: an immutable position that knows whose turn it is and what may follow."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

DRAW, X, O, BLOCKED = 0, 1, 2, 3
MARKS = ".XO#"
PASS = "pass"

Move = Any  # (row, col) or PASS in the built-in games; anything hashable in a student's own


class State(ABC):
    """One moment of a game for two players who strictly alternate.

    A game of your own is a frozen dataclass that subclasses this and gives `player` (X or O),
    `winner` (None in play, then X, O or DRAW), `moves()` and `play()`. Give it a `board` too, an
    array of 0 (empty), X, O and 3 (blocked), and it draws itself and can be played by clicking.
    """

    __slots__ = ()

    if TYPE_CHECKING:  # at run time a dataclass would take these for its fields' defaults

        @property
        def player(self) -> int: ...

        @property
        def winner(self) -> int | None: ...

    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """The legal moves: at least one in play, and none once the game is over."""

    @abstractmethod
    def play(self, move: Move) -> Self:
        """The state after that move. This one stays as it is."""

    @property
    def over(self) -> bool:
        return self.winner is not None

    def utility(self, player: int) -> int:
        """The result of a finished game for `player`: +1, 0 or -1."""
        winner = self.winner
        if winner is None:
            raise ValueError("the game is not over, so it has no utility yet")
        if player != X and player != O:
            raise not_a_player(player)
        return 0 if winner == DRAW else 1 if winner == player else -1

    def _repr_png_(self) -> Any:
        from ttt.views.pictures import picture

        return picture(self)._repr_png_() if has_board(self) else None


def opponent(player: int) -> int:
    """The other player."""
    if player != X and player != O:
        raise not_a_player(player)
    return O if player == X else X


def not_a_player(value: object) -> ValueError:
    return ValueError(f"a player is ttt.X (1) or ttt.O (2), not {value!r}")


def require_state(state: object) -> None:
    if isinstance(state, type):
        raise TypeError(f"expected a state, not a class: write {state.__name__}() with brackets")
    if not isinstance(state, State):
        raise TypeError(f"expected a state such as ttt.TicTacToe(), not {state!r}")
    if state.player not in (X, O) or state.winner not in (None, DRAW, X, O):
        raise TypeError(
            f"{type(state).__name__} gives player {state.player!r} and winner {state.winner!r}; "
            "they must be X or O, and None, X, O or DRAW. Is an @property missing?"
        )


def options(state: State) -> Sequence[Move]:
    """The legal moves of a game that is not over. A student's own game may wrongly have none."""
    if not (moves := state.moves()):
        raise ValueError(f"{state!r} has no moves, yet its winner is None. Is a draw forgotten?")
    return moves


def has_board(state: State) -> bool:
    """Can it be drawn?"""
    board = np.array(getattr(state, "board", None), object)
    return board.ndim == 2 and all(cell in (0, X, O, BLOCKED) for cell in board.flat)


def is_square(move: Move) -> bool:
    return isinstance(move, tuple) and len(move) == 2 and all(hasattr(n, "__index__") for n in move)


def move_name(move: Move) -> str:
    """A move as people write it: (1, 2) is c2."""
    if is_square(move) and move[0] >= 0 and 0 <= move[1] < 26:
        return f"{chr(ord('a') + move[1])}{move[0] + 1}"
    return str(move)


def listed(moves: Iterable[Move], most: int = 12) -> str:
    """Moves in a sentence: d3, e6 and f5."""
    names = [move_name(move) for move in moves]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
