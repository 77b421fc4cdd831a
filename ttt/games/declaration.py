"""What a game of your own may tell the library about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from numpy.typing import ArrayLike

from ttt.core.state import Move, State
from ttt.formats.moves import Square
from ttt.games.base import Symmetry

Game = TypeVar("Game", bound=State)


@dataclass(frozen=True, kw_only=True, eq=False)
class Declaration(Generic[Game]):
    """What a game of your own may add. Put it in the class, with no annotation:

        declaration = ttt.Declaration(symmetries=[np.fliplr])

    `heuristic` is what a search uses where it is given none.
    `move_name(state, move)` is a move as people write it.
    `move_squares(state, move)` lists the (row, col) squares that show a move's score, or play it.
    `inputs(state)` gives the numbers that a network reads in place of `board`. They should
    describe the position as the player to move sees it.
    `symmetries` turn or reflect the array that a network reads, into one that is just as good.
    """

    heuristic: Callable[[Game, int], float] | None = None
    move_name: Callable[[Game, Move], str] | None = None
    move_squares: Callable[[Game, Move], Sequence[Square]] | None = None
    inputs: Callable[[Game], ArrayLike] | None = None
    symmetries: Sequence[Symmetry] = ()

    def __post_init__(self) -> None:
        for name in ("heuristic", "move_name", "move_squares", "inputs"):
            given = getattr(self, name)
            if given is not None and not callable(given):
                raise TypeError(f"{name} must be a function, not {given!r}")
        if not isinstance(self.symmetries, Sequence) or not all(map(callable, self.symmetries)):
            raise TypeError(
                "symmetries must be a list of functions, such as [np.fliplr], "
                f"not {self.symmetries!r}"
            )


_NOTHING_DECLARED: Declaration[State] = Declaration()


def declaration_of(state: State) -> Declaration[State]:
    declared = getattr(state, "declaration", None)  # a game may use that name for something else
    return declared if isinstance(declared, Declaration) else _NOTHING_DECLARED
