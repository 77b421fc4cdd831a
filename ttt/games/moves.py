"""The moves of any game: what each is called, which squares it belongs to, and whether it is legal.

A game may declare the first two. Otherwise we find out by trying the move on its `board`.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ttt.core.state import CHANCE, PASS, Move, State
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square, column_name, is_pair, listed, read_move, square_name
from ttt.games.base import BitboardGame, is_built_in
from ttt.games.declaration import declaration_of, has_secrets, view_of
from ttt.games.survey import (
    board_of,
    drawn_marks,
    is_drawn,
    marks_of,
    own_svg,
    per_game,
    piece_labels,
    pieces_of,
)


def moves_are_squares(state: State) -> bool:
    """Is a pair of numbers a (row, col) here? Nim's (heap, take), for one, is not."""
    if isinstance(state, BitboardGame):
        return state.grid.moves_are_squares
    board = None if has_secrets(state) else board_of(state)  # to try a move would be to peek
    if state.player == CHANCE or board is None or board.ndim != 2:
        return state.player != CHANCE and "data-square" in (own_svg(view_of(state)) or "")
    pairs = [move for move in state.moves() if is_pair(move)]
    if not all(0 <= row < board.shape[0] and 0 <= col < board.shape[1] for row, col in pairs):
        return False
    for move in pairs[:1] + pairs[-1:]:  # to try them all would be slow on a large board
        after = board_of(state.play(move))
        if after is None or after.shape != board.shape or after[move] == board[move]:
            return False
    return True


def marks_squares(state: State) -> bool:
    """Is each move a square, which keeps a mark? `MonteCarlo` can play only such games."""
    is_listed = isinstance(state, BitboardGame) or all(map(is_pair, state.moves()))
    return is_listed and pieces_of(state) != "knights" and moves_are_squares(state)


def move_path(state: State, move: Move) -> list[Square]:
    """Give the squares to click for a move, in order, if its game declares them."""
    declared = declaration_of(state).move_path
    if declared is None or state.player == CHANCE or move == PASS:
        return []
    return _as_squares("move_path", declared(state, move))


def move_names(state: State, moves: Iterable[Move]) -> list[str]:
    """Moves in that state, as people write them."""
    declared = declaration_of(state).move_name
    if declared is not None:
        return [str(declared(state, move)) for move in moves]
    if declaration_of(state).move_path is not None:
        claims = Counter(tuple(move_path(state, move)) for move in state.moves())
        paths = [(move, tuple(move_path(state, move))) for move in moves]
        return ["-".join(map(square_name, at * (claims[at] < 2))) or str(m) for m, at in paths]
    write = square_name if moves_are_squares(state) else str
    return [write(move) for move in moves]


def move_name(state: State, move: Move) -> str:
    return move_names(state, [move])[0]


def listed_moves(state: State, moves: Iterable[Move], most: int = 12) -> str:
    return listed(move_names(state, moves), most)


def squares_by_move(state: State) -> dict[Move, list[Square]]:
    """The squares that stand for each legal move: its own, or else those that it puts a mark on."""
    declared = declaration_of(state).move_squares
    are_squares = declared is None and moves_are_squares(state)
    squares: dict[Move, list[Square]] = {}
    for move in state.moves():
        if move == PASS or state.player == CHANCE:
            squares[move] = []
        elif declared is not None:
            squares[move] = _as_squares("move_squares", declared(state, move))
        elif declaration_of(state).move_path is not None:
            squares[move] = move_path(state, move)[-1:]
        elif are_squares and is_pair(move):
            squares[move] = [move]
        else:
            squares[move] = _newly_marked(state, state.play(move))
    return squares


def drops_down_columns(state: State) -> bool:
    """Does each move put a mark at the foot of a column of its own, as in Connect Four?"""
    marks = marks_of(state)
    is_declared = declaration_of(state).move_squares or pieces_of(state) != "marks"
    if marks is None or is_declared or state.over:
        return False
    landings = [square for squares in squares_by_move(state).values() for square in squares]
    columns = {col for _, col in landings}
    if not len(landings) == len(columns) == len(state.moves()):
        return False
    for row, col in landings:
        if marks[: row + 1, col].any() or not marks[row + 1 :, col].all():
            return False
    return any(row > 0 for row, _ in landings)  # with room above, which is no move


def headings(state: State) -> tuple[list[str], list[str]]:
    """Name a drawn board's columns and rows, as its moves do."""
    rows, columns = np.shape(drawn_marks(state))  # type: ignore[arg-type]
    are_squares = isinstance(state, BitboardGame) and state.grid.moves_are_squares
    names = None if are_squares else _names_of_columns(state)
    if names is None:
        return [column_name(col) for col in range(columns)], [str(row + 1) for row in range(rows)]
    return [names.get(col, "") for col in range(columns)], [""] * rows


@per_game
def _names_of_columns(states: list[State]) -> dict[int, str] | None:
    """Give the move that each column stands for, if any; or None if moves are named by squares."""
    turns = [state for state in states if not state.over and state.player != CHANCE][:5]
    if not turns or any(map(is_pair, turns[0].moves())):
        return None
    if drops_down_columns(turns[0]):
        landings = [(state, *each) for state in turns for each in squares_by_move(state).items()]
        return {
            col: move_name(state, move) for state, move, squares in landings for _, col in squares
        }
    return {} if all(name.isdigit() for name in move_names(turns[0], turns[0].moves())) else None


def _as_squares(name: str, declared: Iterable[Square]) -> list[Square]:
    try:
        return [(int(row), int(col)) for row, col in declared]
    except (TypeError, ValueError):
        raise TypeError(
            f"{name} must give a list of (row, col), such as [(0, 1)], not {declared!r}"
        ) from None


def unshared(squares: Mapping[Move, list[Square]]) -> dict[Move, list[Square]]:
    """Each move's squares, less those that another move has too."""
    claims = Counter(square for each in squares.values() for square in each)
    return {move: [at for at in each if claims[at] == 1] for move, each in squares.items()}


def drawn_squares(state: State) -> dict[Move, list[Any]]:
    """Give each move's squares that are on show. A drawing may have one of the move's own name."""
    squares: dict[Move, list[Any]] = squares_by_move(state) if is_drawn(state) else {}
    if svg := own_svg(state):
        drawn = squares_in(svg)
        for move, name in zip(squares, move_names(state, squares)):
            shown = [square for square in squares[move] if square_name(square) in drawn]
            squares[move] = shown or [name] * (name in drawn)
    return squares


def squares_in(svg: str) -> set[str]:
    return set(map(html.unescape, re.findall("""data-square=["']([^"']*)""", svg)))


def _newly_marked(state: State, after: State) -> list[Square]:
    old, new = None if has_secrets(state) else drawn_marks(state), drawn_marks(after)
    if old is None or new is None or old.shape != new.shape or piece_labels(state) == "numbers":
        return []
    return [(row, col) for row, col in np.argwhere((new != old) & (new != EMPTY)).tolist()]


def legal_move(state: State, move: object) -> Move:
    """An agent's move as `state.moves()` writes it. A game's own `play` may check nothing."""
    if is_built_in(state):
        return state.as_legal_move(move)
    moves = list(state.moves())
    if not _holds_an_array(move) and move in moves:
        return moves[moves.index(move)]
    if isinstance(state, BitboardGame):  # a subclass, which takes names such as "b2" too
        move = state.as_legal_move(move)
        if move in moves:
            return move
    hint = ", since it holds arrays and not numbers" if _holds_an_array(move) else ""
    raise ValueError(f"{move!r} is not among {moves}{hint}")


def _holds_an_array(move: object) -> bool:
    parts = move if isinstance(move, tuple | list) else [move]
    return any(getattr(part, "ndim", 0) for part in parts)


def typed_move(state: State, typed: object, by_column: bool = False) -> Move:
    """The legal move that a person means: by its name, its square or, `by_column`, its column."""
    if not isinstance(typed, str):
        with suppress(ValueError):
            return legal_move(state, typed)
    moves = list(state.moves())
    if isinstance(typed, str) and typed in moves:
        return typed
    fitting = next(filter(None, _meanings(state, moves, typed, by_column)), [])
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise ValueError(
            f"{square_name(typed)} could mean {' or '.join(move_names(state, fitting))}"
        )
    if isinstance(state, BitboardGame):
        return legal_move(state, typed)  # its errors say more
    options = f"the legal moves are {listed_moves(state, moves)}" if moves else "the game is over"
    raise ValueError(f"{square_name(typed)} cannot be played; {options}")


def _meanings(
    state: State, moves: list[Move], typed: object, by_column: bool
) -> Iterator[list[Move]]:
    """Yield the moves that fit, by ever looser readings."""
    for names in move_names(state, moves), list(map(str, moves)):
        for tidy in str.strip, _without_spacing:
            yield [move for move, name in zip(moves, names) if tidy(name) == tidy(str(typed))]
    with suppress(ValueError):
        square = read_move(typed)
        column = square[1] if by_column and is_pair(square) else None
        on_squares = squares_by_move(state).items()
        yield [
            m for m, squares in on_squares if any(at == square or at[1] == column for at in squares)
        ]


def _without_spacing(text: str) -> str:
    """So that "1 2" and "1,2" both mean (1, 2)."""
    for separator in "()[],'\"":
        text = text.replace(separator, " ")
    return " ".join(text.lower().split())
