"""A game of your own: what it may tell the library about itself, and what it must get right."""

import copy
import dataclasses
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any, Generic, Literal, TypeVar
from weakref import WeakSet

from numpy.typing import ArrayLike

from ttt.core.game_loop import random_game
from ttt.core.state import CHANCE, DRAW, Move, O, State, X
from ttt.formats.moves import Square
from ttt.games.base import Symmetry, is_built_in

Game = TypeVar("Game", bound=State)


@dataclass(frozen=True, kw_only=True, eq=False)
class Declaration(Generic[Game]):
    """What a game of your own may add. Put it in the class, with no annotation:

        declaration = ttt.Declaration(symmetries=[np.fliplr])

    `heuristic` is what a search uses where it is given none.
    `move_name(state, move)` is a move as people write it.
    `move_squares(state, move)` lists the (row, col) squares that show a move's score, or play it.
    `move_path(state, move)` lists the squares to click in order, such as from and to.
    `pieces` is what to show for numbers on `board`, as in {3: "♔"}, or else "numbers".
    `inputs(state)` gives the numbers that a network reads in place of `board`. They should
    describe the position as the player to move sees it.
    `symmetries` turn or reflect the array that a network reads, into one that is just as good.
    """

    heuristic: Callable[[Game, int], float] | None = None
    move_name: Callable[[Game, Move], str] | None = None
    move_squares: Callable[[Game, Move], Sequence[Square]] | None = None
    move_path: Callable[[Game, Move], Sequence[Square]] | None = None
    pieces: Mapping[int, str] | Literal["numbers"] | None = None
    inputs: Callable[[Game], ArrayLike] | None = None
    symmetries: Sequence[Symmetry] = ()

    def __post_init__(self) -> None:
        for name in ("heuristic", "move_name", "move_squares", "move_path", "inputs"):
            given = getattr(self, name)
            if given is not None and not callable(given):
                raise TypeError(f"{name} must be a function, not {given!r}")
        is_table = isinstance(self.pieces, Mapping) and all(
            isinstance(n, Real) for n in self.pieces
        )
        if not is_table and self.pieces not in (None, "numbers"):
            raise TypeError(
                f'pieces must be like {{3: "K"}}, or else "numbers", not {self.pieces!r}'
            )
        if not isinstance(self.symmetries, Sequence) or not all(map(callable, self.symmetries)):
            raise TypeError(
                "symmetries must be a list of functions, such as [np.fliplr], "
                f"not {self.symmetries!r}"
            )


_NOTHING_DECLARED: Declaration[State] = Declaration()


def declaration_of(state: State) -> Declaration[State]:
    declared = getattr(state, "declaration", None)  # a game may use that name for something else
    return declared if isinstance(declared, Declaration) else _NOTHING_DECLARED


NO_PEEKING = "only ttt.Random and agents of your own can play: the rest would have to peek"


class NotAState(TypeError, ValueError):
    """It may be the wrong type, or a sound view of a game that a search must not be given."""


def has_secrets(state: object) -> bool:
    return callable(getattr(state, "seen_by", None))


def view_of(state: Any, player: int | None = None) -> Any:
    """Give what a player may see, by default the mover. In most games that is the whole state."""
    return state.seen_by(player or state.player) if has_secrets(state) else state


def require_no_secrets(state: State) -> None:
    if has_secrets(state):
        raise ValueError(f"{type(state).__name__} has secrets (`seen_by`), so {NO_PEEKING}")


def require_state(state: object) -> None:
    if isinstance(state, type):
        raise TypeError(f"expected a state, not a class: write {state.__name__}() with brackets")
    if not isinstance(state, State):
        name = type(state).__name__
        hint = f". Given a view, {NO_PEEKING}. For a game, write class {name}(ttt.State)"
        hint *= hasattr(state, "moves")
        raise NotAState(f"expected a state such as ttt.TicTacToe(), not {state!r}{hint}")
    if state.player not in (X, O, CHANCE) or state.winner not in (None, DRAW, X, O):
        raise TypeError(
            f"{type(state).__name__} gives player {state.player!r} and winner {state.winner!r}; "
            "they must be X, O or CHANCE, and None, X, O or DRAW. Is an @property missing?"
        )


_tried: WeakSet[type] = WeakSet()
TRIAL_PLIES = 100


def require_game(state: State) -> None:
    """Do as `require_state`. The first time that it meets a class, also try a random game of it.

    That is left out for a game that `_is_watched` by a check, which would blame it on a student.
    """
    if is_built_in(state):
        return
    require_state(state)
    if type(state) in _tried or state.over or getattr(state, "_is_watched", False):
        return
    try:
        fault = _fault_in_a_trial(copy.deepcopy(state))
    except Exception:  # that error will say more when it comes up in earnest
        return
    if fault:
        raise TypeError(f"{type(state).__name__}.{fault}")
    _tried.add(type(state))


def _fault_in_a_trial(state: State) -> str:
    if not callable(state.moves):
        return "moves must be a method, so take its @property away"
    names = [name for name in getattr(state, "__dict__", ()) if not name.startswith("_")]
    if dataclasses.is_dataclass(state):
        names = [field.name for field in dataclasses.fields(state) if field.compare]

    def appearance(state: State) -> str:
        members = [getattr(state, name, None) for name in ("player", "winner", "board", *names)]
        return repr([members, sorted(map(repr, state.moves()))])

    before = appearance(state)
    for _, after in islice(random_game(state, random.Random(0)), TRIAL_PLIES):
        if appearance(state) != before:
            return (
                "play changes the state that it is given. It must leave that as it is, and "
                "return a new one: copy any list before changing it"
            )
        if not isinstance(after, State):
            return f"play must return the next state, but it returned {after!r}"
        state, before = after, appearance(after)
    if state.over != (state.winner is not None):
        return "over must agree with `winner`, so leave it out, and let `winner` end the game"
    if state.over and state.utility(X) != State.utility(state, X):
        return "utility must agree with `winner`, so leave it out, and let `winner` say who has won"
    return ""


@contextmanager
def explaining_unhashable() -> Iterator[None]:
    """Surrounds code that keeps states or moves in a dict."""
    try:
        yield
    except TypeError as error:
        if "unhashable" in str(error):
            error.add_note(
                "States and moves are used as keys of a dict. So a game needs "
                "@dataclass(frozen=True), and tuples in place of lists and arrays, in its fields "
                "and in its moves."
            )
        raise
