"""What a game is: a state that knows whose turn it is, and which states may follow.

A *state*, or position, is one moment of a game. It never changes: playing a move makes a new one.
A *ply* is one move by one player. Every algorithm here is written for `State` alone, and so works
on any game for two players in which nothing is hidden, and one's win is the other's loss.

Here is a whole game. Each player takes one or two matches, and whoever takes the last one wins:

    @dataclass(frozen=True)  # which writes __init__ and == for us, and forbids changes
    class Matches(State):
        left: int = 7
        player: int = X

        @property
        def winner(self):
            return opponent(self.player) if self.left == 0 else None

        def moves(self):
            return [take for take in (1, 2) if take <= self.left]

        def play(self, move):
            return Matches(self.left - move, opponent(self.player))
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeAlias

X = 1  # the two players
O = 2
DRAW = 0  # the `winner` of a game that nobody has won
CHANCE = -1  # the `player` when nobody chooses, and the dice do

PASS = "pass"  # the only move of a player who is stuck, in a game that goes on

Move: TypeAlias = Any  # each game chooses its own: (row, col), a column's number, "hold", ...


class State(ABC):
    """One moment of a game.

    A game of your own is a frozen dataclass that subclasses this, and gives four things:

    - `player`: X or O, whoever moves next. In a game with extra turns, it may stay the same.
    - `winner`: None while the game goes on, and then X, O or DRAW.
    - `moves()` and `play(move)`, as below.

    In a game with dice, `player` is CHANCE when it is time to roll, and `chances()` then gives
    {move: probability}. A roll is a move like any other, so `play` itself is never random.
    """

    # You can skip down to `moves`. `__slots__` saves memory. Only a type checker reads the rest,
    # since a dataclass would take these for its fields' defaults.
    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def player(self) -> int: ...

        @property
        def winner(self) -> int | None: ...

        def chances(self) -> Mapping[Move, float]: ...

    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """The legal moves: at least one while the game goes on, and none once it is over."""

    @abstractmethod
    def play(self, move: Move) -> Self:
        """The state after that move. This one stays as it is."""

    @property
    def over(self) -> bool:
        return self.winner is not None

    def utility(self, player: int) -> int:
        """The result of a finished game for `player`: +1 if they won, -1 if they lost, or 0."""
        winner = self.winner
        if winner is None:
            raise ValueError("the game is not over, so it has no utility yet")
        if player != X and player != O:
            raise not_a_player(player)
        if winner not in (X, O, DRAW) or winner is False:
            raise ValueError(f"a winner is ttt.X, ttt.O or ttt.DRAW, not {winner!r} as in {self!r}")
        if winner == DRAW:
            return 0
        return 1 if winner == player else -1

    def __init_subclass__(cls) -> None:
        """Every search and every score counts on those three numbers, so we refuse any others."""
        own_utility = vars(cls).get("utility")

        def utility(self: State, player: int) -> int:
            result = own_utility(self, player)  # type: ignore[misc]
            if result not in (1, 0, -1):
                raise ValueError(
                    f"utility must be +1, 0 or -1, for a win, a draw or a loss, not {result!r} as "
                    f"in {self!r}. Leave it out, and let `winner` say who has won"
                )
            return int(result)

        if own_utility:
            cls.utility = utility  # type: ignore[method-assign]
        super().__init_subclass__()


# An agent is any function that chooses a move.
Agent = Callable[[State], Move]

# A heuristic is any function that guesses how well a player stands. Higher is better for them.
Heuristic = Callable[[State, int], float]


def opponent(player: int) -> int:
    """The other player."""
    if player != X and player != O:
        raise not_a_player(player)
    return O if player == X else X


def not_a_player(value: object) -> ValueError:
    return ValueError(f"a player is ttt.X (1) or ttt.O (2), not {value!r}")
