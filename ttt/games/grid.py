"""What the three built-in games share: a `State` on a square grid, wrapped round a `Position`."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Generic, Self, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

from ttt.games.bits import NO_SQUARE, Position
from ttt.games.notation import read_move, write_board
from ttt.games.state import DRAW, MARKS, PASS, Move, O, State, X, listed, move_name, opponent

P = TypeVar("P", bound=Position)


class Grid:
    """Translates between (row, col) and bits. Square (row, col) is bit `row * width + col`."""

    def __init__(self, size: int, width: int) -> None:
        self.size, self.width = size, width
        cells = [(row, col) for row in range(size) for col in range(size)]
        self.square: dict[Move, int] = {(row, col): row * width + col for row, col in cells}
        self.move = {square: move for move, square in self.square.items()} | {NO_SQUARE: PASS}
        self.area = sum(1 << square for square in self.square.values())
        # For each byte of a set, and each value of that byte, the moves that it stands for.
        self._bytes: list[list[list[Move]]] = []
        for start in range(0, size * width, 8):
            moves: list[list[Move]] = [[]]
            for square in range(start, start + 8):
                moves += [[*lower, self.move.get(square)] for lower in moves]
            self._bytes.append(moves)

    def moves(self, bits: int) -> list[Move]:
        """A set of squares as moves, in row order."""
        moves: list[Move] = []
        for byte in self._bytes:
            moves += byte[bits & 255]
            bits >>= 8
        return moves

    def bits(self, rows: list[list[int]], value: int) -> int:
        """The set of squares at which `rows` holds `value`."""
        return sum(1 << at for (row, col), at in self.square.items() if rows[row][col] == value)


grid = cache(Grid)

BUILT_IN: set[type] = set()


class GridState(State, Generic[P]):
    """A built-in game. The rules live in its position; this adds names, checks and errors."""

    __slots__ = ("_grid", "_last", "_legal", "_player", "_position")
    _grid: Grid
    _position: P
    _player: int
    _last: int | None
    _legal: int  # the position's moves, which nearly every use of a state asks for
    _step: ClassVar[Callable[[Any, int], Any]]  # the position's `play`
    SIDES: ClassVar[dict[int, str]] = {X: "X", O: "O"}
    _margins: ClassVar[bool] = False  # does it matter by how much a game is won?

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith("ttt.games."):
            BUILT_IN.add(cls)

    def _set(self, on: Grid, position: P, player: int, last: int | None = None) -> Self:
        self._grid, self._position, self._player, self._last = on, position, player, last
        self._legal = position.moves()
        return self

    @property
    def size(self) -> int:
        return self._grid.size

    @property
    def player(self) -> int:
        return self._player

    @property
    def last_move(self) -> Move | None:
        return None if self._last is None else self._grid.move[self._last]

    @property
    def over(self) -> bool:
        return not self._legal and self._position.over()

    @property
    def winner(self) -> int | None:
        if not self.over:
            return None
        margin = self._position.margin()
        return DRAW if margin == 0 else self._player if margin > 0 else opponent(self._player)

    @property
    def board(self) -> NDArray[np.int64]:
        """A read-only array: 0 empty, 1 X, 2 O, 3 blocked."""
        board = np.zeros((self.size, self.size), np.int64)
        for value, bits in zip((self._player, opponent(self._player), 3), self._sets()):
            for move in self._grid.moves(bits):
                board[move] = value
        board.flags.writeable = False
        return board

    def moves(self) -> list[Move]:
        if self._legal:
            return self._grid.moves(self._legal)
        return [] if self._position.over() else [PASS]

    def moves_for(self, player: int) -> list[Move]:
        """The squares that `player` could move to if it were their turn."""
        theirs = opponent(player) == self._player
        return self._grid.moves(self._replies() if theirs else self._legal)

    def play(self, move: Move) -> Self:
        try:
            square = self._grid.square[move]
        except (KeyError, TypeError):
            square = self._read(move)
        else:
            if not self._legal >> square & 1:
                raise self._illegal(self._grid.move[square])
        game = type(self)
        after = object.__new__(game)
        after._grid = self._grid
        after._position = position = game._step(self._position, square)
        after._legal = position.moves()
        after._player = 3 - self._player
        after._last = square
        return after

    def _read(self, move: Move) -> int:
        move = read_move(move)
        if move not in self.moves():
            raise self._illegal(move)
        return self._grid.square.get(move, NO_SQUARE)

    def _illegal(self, move: Move) -> ValueError:
        name, moves = move_name(move), self.moves()
        if not moves:
            return ValueError(f"{name} cannot be played: the game is over")
        if move == PASS:
            why = "you may not pass while you have a move"
        elif move not in self._grid.square:
            why = f"{name} is off the {self.size}×{self.size} board"
        elif self.board[move]:
            why = f"{name} is taken"
        else:
            why = f"{name} {self._why_not()}"
        legal = "the only legal move is" if len(moves) == 1 else "the legal moves are"
        return ValueError(f"{why}; {legal} {listed(moves)}")

    def _why_not(self) -> str:
        """Why a free square is not a legal move."""
        return "is not allowed"

    def _sets(self) -> tuple[int, ...]:
        """The mover's squares, the opponent's and, if the game has any, the blocked ones."""
        return self._position.planes()[:2]

    def _replies(self) -> int:
        """The squares that the opponent could move to."""
        return self._legal

    def _rules(self) -> dict[str, Any]:
        """The constructor's arguments that set the rules."""
        return {"size": self.size}

    def __eq__(self, other: Any) -> bool:
        same = type(other) is type(self) and self._player == other._player
        return same and self._position == other._position

    def __hash__(self) -> int:
        return hash((self._position, self._player))

    def __getstate__(self) -> tuple[Any, ...]:
        return self.size, self._grid.width, self._position, self._player, self._last

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        self._set(grid(*saved[:2]), *saved[2:])

    def __str__(self) -> str:
        turn, winner = f"{MARKS[self._player]} to move", self.winner
        if winner is not None:
            turn += "; the game is " + ("drawn" if winner == DRAW else f"won by {MARKS[winner]}")
        return f"{write_board(self.board)}\n{turn}"

    def __repr__(self) -> str:
        rows = " ".join("".join(MARKS[cell] for cell in row) for row in self.board)
        rules = "".join(f", {k}={v}" for k, v in self._rules().items() if k != "size")
        return f"{type(self).__name__}.from_text('{rows} {MARKS[self._player]}'{rules})"


def mover(player: int | None) -> int:
    """The side to move, which a board's text alone does not always tell."""
    if player is None:
        raise ValueError(
            "whose move is it? Pass player=ttt.X or ttt.O, or end the text with X or O"
        )
    return int(player)


def compiles(state: State) -> TypeGuard[GridState[Any]]:
    """Is this a built-in game? A subclass of one is not: it may have changed the rules."""
    return type(state) in BUILT_IN
