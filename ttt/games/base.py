"""What the built-in games share, and what a variant of one does and does not inherit.

A built-in game is one class, which subclasses `BitboardGame`. A subclass of *that* is a variant. It
keeps the board, the names of the moves and the look, but it may have changed any rule. So it gets
nothing that depends on the rules: no compiled code, and none of the `Expertise`.
"""

import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt.core.state import DRAW, PASS, Heuristic, Move, O, State, X, opponent
from ttt.formats.boards import BLOCKED, MARKS, write_board
from ttt.formats.moves import Square, listed, read_move, square_name
from ttt.games.bitboards import NO_SQUARE, Grid, SquareSet

if TYPE_CHECKING:
    from ttt.games.encodings import Encoding

Symmetry = Callable[[NDArray[np.int64]], ArrayLike]  # a board, turned or reflected

# A square can be laid on itself in seven more ways.
SQUARE_SYMMETRIES: list[Symmetry] = [
    *(partial(np.rot90, k=turns) for turns in (1, 2, 3)),
    np.flipud,
    np.fliplr,
    np.transpose,
    lambda board: np.rot90(board, 2).T,
]

BUILT_IN: dict[str, type["BitboardGame"]] = {}  # by the name that `ttt --game` takes


class Expertise:
    """This is all that we know about a game that depends on its rules. By default it is nothing."""

    __slots__ = ()

    SYMMETRIES: ClassVar[Sequence[Symmetry]] = ()
    OPENING: ClassVar[int] = 2  # random plies, enough that a tournament's games differ
    ENDGAME: ClassVar[int] = 0  # the free squares from which the menu's alpha-beta uses the solver
    LARGEST_FULL_SEARCH: ClassVar[float] = math.inf  # the menu offers none on a larger board

    def heuristics(self) -> Sequence[Heuristic]:
        """Give the default heuristic, and then any others that make good baselines."""
        return ()

    def widest_margin(self) -> int:
        """Give the most that a game can be won by. It is 1 where only winning counts."""
        return 1

    def networks(self) -> dict[str, str]:
        """Name the shipped network that each of the menu's opponents uses, the "engine" too."""
        return {}

    def winning_line(self) -> Sequence[Square]:
        return ()

    def ending(self) -> str:
        """Say why a finished game ended as it did."""
        return ""


class BitboardGame(State, Expertise):
    """The rules live in the bitboard. This adds whose turn it is, names, checks and errors."""

    __slots__ = ("_bitboard", "_grid", "_last", "_legal", "_player")
    _bitboard: Any  # a `Bitboard`, which a type checker cannot see until `@bitboard` has run
    _grid: Grid
    _player: int
    _last: int | None  # the bit of the move that led here
    _legal: SquareSet  # the bitboard's moves, which nearly every use of a state asks for

    SIDES: ClassVar[dict[int, str]] = {X: "X", O: "O"}
    PIECES: ClassVar[Literal["marks", "discs", "knights"]] = "marks"  # marks are X and O
    SIZES: ClassVar[Sequence[int]]  # that the first argument, `size`, may be
    TITLE: ClassVar[str]  # in the menu
    OPTIONS: ClassVar[Sequence[str]] = ()  # the other arguments that the menu offers
    WHY_NOT_HERE: ClassVar[str] = "is not allowed"  # said of a free square that is no legal move
    SUPERVISED: ClassVar[tuple[str, str]] = "planes", "expected"  # the encoding and rule in `train`
    HAS_PASSES: ClassVar[bool] = False
    _is_variant: ClassVar[bool]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._is_variant = BitboardGame not in cls.__bases__
        if not cls._is_variant:
            BUILT_IN[cls.__name__.lower()] = cls
        elif cls.winner is not BitboardGame.winner and isinstance(
            cls.winner, property | cached_property
        ):
            decide = getattr(cls.winner, "fget", None) or cls.winner.func
            cls.winner = property(partial(_own_winner, decide))
            if cls.over is BitboardGame.over:
                cls.over = property(_over_by_winner)

    def _set_up(self, grid: Grid, position: Any, player: int, last: int | None = None) -> Self:
        self._grid, self._player, self._last = grid, player, last
        self._bitboard = position
        self._legal = position.moves()
        return self

    @property
    def size(self) -> int:
        return self._grid.columns

    @property
    def player(self) -> int:
        return self._player

    @property
    def last_move(self) -> Move | None:
        return None if self._last is None else self._grid.moves.at_bit[self._last]

    @property
    def over(self) -> bool:
        return not self._legal and (not self.HAS_PASSES or self._bitboard.over())

    @property
    def winner(self) -> int | None:
        if self._legal or not self._bitboard.over():
            return None
        margin = self._bitboard.margin()
        if margin == 0:
            return DRAW
        return self._player if margin > 0 else opponent(self._player)

    @property
    def board(self) -> NDArray[np.int64]:
        """A read-only array: 0 empty, 1 X, 2 O, 3 blocked."""
        board = np.zeros((self._grid.rows, self._grid.columns), np.int64)
        values = self._player, opponent(self._player), BLOCKED
        for value, squares in zip(values, self._contents()):
            for square in self._grid.squares.listed(squares):
                board[square] = value
        board.flags.writeable = False
        return board

    def moves(self) -> list[Move]:
        if self._legal:
            return self._grid.moves.listed(self._legal)
        return [] if self._bitboard.over() else [PASS]

    def moves_for(self, player: int) -> list[Move]:
        """The squares that `player` could move to if it were their turn."""
        is_waiting = opponent(player) == self._player
        return self._grid.moves.listed(self._opponents_moves() if is_waiting else self._legal)

    def play(self, move: Move) -> Self:
        try:
            number = self._grid.moves.bit_of[move]
            is_legal = self._legal >> number & 1
        except (KeyError, TypeError):  # it is a pass, a name such as "b2", or a mistake
            is_legal = False
        if not is_legal:
            number = self._grid.moves.bit_of.get(self.as_legal_move(move), NO_SQUARE)
        after = self._after(number)
        if self._is_variant:
            after._add(self._extras())
        return after

    # The rest of the library uses these too, but they are no part of the public interface.

    @property
    def bitboard(self) -> Any:
        return self._bitboard

    @property
    def grid(self) -> Grid:
        return self._grid

    @property
    def empty_count(self) -> int:
        return self._bitboard.empty_count()

    def rule_arguments(self) -> dict[str, int]:
        """The constructor's arguments that set the rules."""
        return {"size": self.size}

    def as_legal_move(self, move: object) -> Move:
        """The move as `moves()` writes it, or a ValueError that says why it cannot be played."""
        numbering = self._grid.moves
        try:
            number = numbering.bit_of[move]
        except (KeyError, TypeError):
            move = self._read_move(move)
            number = numbering.bit_of.get(move, NO_SQUARE)
        if number != NO_SQUARE:
            move = numbering.at_bit[number]
            if self._legal >> number & 1:
                return move
        elif move == PASS and not self._legal and not self._bitboard.over():
            return PASS

        moves = self.moves()
        if not moves:
            raise ValueError(f"{square_name(move)} cannot be played: the game is over")
        why = "you may not pass while you have a move" if move == PASS else self._why_not(move)
        legal = "the only legal move is" if len(moves) == 1 else "the legal moves are"
        raise ValueError(f"{why}; {legal} {listed(moves)}")

    # A game replaces whichever of these do not suit it.

    def encodings(self) -> Sequence["Encoding"]:
        """List the ways to show this game to a network. Self-play uses the first."""
        return ()

    def _after(self, number: int) -> Self:
        """The state after the legal move of that bit."""
        after, bitboard = object.__new__(type(self)), self._bitboard.play(number)
        return after._set_up(self._grid, bitboard, O if self._player == X else X, number)

    def _read_move(self, move: object) -> Move:
        if self._grid.moves_are_squares:
            return read_move(move)
        text = str(move).strip().lower()
        return next((own for own in self._grid.moves.bit_of if str(own).lower() == text), text)

    def _why_not(self, move: Move) -> str:
        name = square_name(move)
        if not self._grid.moves_are_squares:
            return f"{name} cannot be played"
        if move not in self._grid.squares.bit_of:
            return f"{name} is off the {self._grid} board"
        if self.board[move]:
            return f"{name} is taken"
        return f"{name} {self.WHY_NOT_HERE}"

    def _contents(self) -> tuple[SquareSet, ...]:
        """The mover's squares, the opponent's and, if the game has any, the blocked ones."""
        return self._bitboard.planes()[:2]

    def _opponents_moves(self) -> SquareSet:
        """Replace this in any game where the two sides' moves can differ."""
        return self._legal

    def _extras(self) -> dict[str, object]:
        """Give a variant's own attributes, which are part of the position. Each move keeps them."""
        return {
            name: value
            for name, value in getattr(self, "__dict__", {}).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def _add(self, extras: dict[str, object]) -> None:
        for name, value in extras.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BitboardGame) or type(other) is not type(self):
            return False
        is_same = self._player == other._player and self._bitboard == other._bitboard
        return is_same and (not self._is_variant or self._extras() == other._extras())

    def __hash__(self) -> int:
        return hash((self._bitboard, self._player))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._grid, self._bitboard, self._player, self._last, self._extras()

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        *position, extras = saved
        self._set_up(*position)._add(extras)

    def __str__(self) -> str:
        turn = f"{MARKS[self._player]} to move"
        if self.winner == DRAW:
            turn += "; the game is drawn"
        elif self.winner is not None:
            turn += f"; the game is won by {MARKS[self.winner]}"
        return f"{write_board(self.board)}\n{turn}"

    def __repr__(self) -> str:
        rows = " ".join("".join(MARKS[cell] for cell in row) for row in self.board)
        arguments = [f"'{rows} {MARKS[self._player]}'"]
        for name, value in self.rule_arguments().items():
            if name != "size":
                arguments.append(f"{name}={value}")
        return f"{type(self).__name__}.from_text({', '.join(arguments)})"


def require_mover(player: int | None) -> int:
    """The side to move, which a board's text alone does not always tell."""
    if player is None:
        raise ValueError(
            "whose move is it? Pass player=ttt.X or ttt.O, or end the text with X or O"
        )
    return int(player)


def is_built_in(state: object) -> TypeGuard[BitboardGame]:
    return not getattr(type(state), "_is_variant", True)


def expertise_of(state: State) -> Expertise:
    return state if is_built_in(state) else Expertise()


# A variant's own `winner` may end the game early, so `over` has to ask it. But that `winner` may
# well ask `over` in its turn, and it then gets the answer by the usual rules.

_deciding: ContextVar[State | None] = ContextVar("deciding", default=None)


def _own_winner(decide: Callable[[State], int | None], variant: State) -> int | None:
    token = _deciding.set(variant)
    try:
        return decide(variant)
    finally:
        _deciding.reset(token)


def _over_by_winner(variant: BitboardGame) -> bool:
    return variant.bitboard.over() or _deciding.get() is not variant and variant.winner is not None
