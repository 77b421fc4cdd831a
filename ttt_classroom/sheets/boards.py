"""Checks of functions that read a tic-tac-toe board: its lines, and its symmetries."""

from random import Random

import numpy as np

from ttt.core.state import DRAW, Move, O, State, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.describing import PlainBoard
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.positions import (
    board_of,
    random_game_states,
    random_positions,
    symmetries,
)
from ttt_classroom.sheets.puzzles import random_puzzles


@check_of(
    "board",
    mistakes={
        "rising": "it misses the diagonal from the bottom left to the top right",
        "falling": "it misses the diagonal from the top left to the bottom right",
        "diagonals": "it misses both diagonals",
        "columns": "it misses the columns",
        "rows": "it misses the rows",
        "full": "it calls a full board a draw, even when there is a line on it",
        "empty": "it takes a line of empty squares for a win, by player 0",
        "empty stops": "it gives up when it meets a line of empty squares, and misses later lines",
        "no draw": "it never calls a draw. A full board with no line must give 0",
        "early": "it calls a draw while there are still empty squares",
        **dict.fromkeys(
            ["three", "three, rising"], "some part of it assumes that the board is 3×3"
        ),
    },
    hint="a win is a whole row, column or long diagonal of 1s, or of 2s, on a board of any size",
)
def winner(attempt: Attempt) -> None:
    compare(attempt, _boards, _winner)


def _lines(size: int) -> dict[str, list[list[Square]]]:
    indices = range(size)
    return {
        "rows": [[(row, col) for col in indices] for row in indices],
        "columns": [[(row, col) for row in indices] for col in indices],
        "falling": [[(index, index) for index in indices]],
        "rising": [[(size - 1 - index, index) for index in indices]],
    }


def _boards(rng: Random) -> list[Arguments]:
    """Every line, complete and with each square missing, and then boards from random games."""
    boards = []
    for size in 3, 4, 5:
        for line in sum(_lines(size).values(), []):
            boards += [_marked(size, line, X), _marked(size, line, O)]
            for gap in line:
                boards.append(_marked(size, set(line) - {gap}, rng.choice([X, O])))
    for size in [3] * 60 + [4] * 40 + [5] * 10:
        game = random_game_states(TicTacToe(size), rng)
        boards += [board_of(game[-1]), board_of(game[-2]), board_of(rng.choice(game))]
    return _smallest_first(boards)


def _marked(size: int, squares: set[Square] | list[Square], player: int) -> PlainBoard:
    cells = np.zeros((size, size), int)
    for square in squares:
        cells[square] = player
    return PlainBoard(tuple(row) for row in cells.tolist())


def _smallest_first(boards: list[PlainBoard]) -> list[Arguments]:
    boards.sort(key=lambda board: (len(board), np.count_nonzero(board)))
    return [(board,) for board in dict.fromkeys(boards)]


def _winner(board: PlainBoard, bug: str = "") -> int | None:
    is_full = all(EMPTY not in row for row in board)
    if bug == "full" and is_full:
        return DRAW

    missed = ["falling", "rising"] if bug == "diagonals" else [bug]
    every_line = _lines(3 if bug == "three" else len(board))
    if bug == "three, rising":
        every_line["rising"] = [[(index, 2 - index) for index in range(len(board))]]
    for kind, lines in every_line.items():
        for line in [] if kind in missed else lines:
            marks = {board[row][col] for row, col in line}
            if marks == {EMPTY} and bug == "empty stops":
                return None
            if len(marks) == 1 and (marks != {EMPTY} or bug == "empty"):
                return marks.pop()
    if bug == "early" or (is_full and bug != "no draw"):
        return DRAW
    return None


@check_of(
    "state",
    mistakes={
        "any": "it counts every move that ends the game, whatever the result",
        "line": "it counts a move that makes either player the winner, and not just the mover",
        "X": "it looks for wins by X, whoever is to move",
        "next": "it lists the moves after which the opponent has won. After a move, `player` is "
        "the opponent",
        "first": "it stops at the first winning move",
    },
    hint="list each move after which the winner is the player who made it",
)
def winning_moves(attempt: Attempt) -> None:
    compare(attempt, _positions_near_the_end, _winning_moves)


def _positions_near_the_end(rng: Random) -> list[Arguments]:
    states: list[State] = []
    for start in TicTacToe(), TicTacToe(reverse=True), TicTacToe(5, 3):
        states += random_positions(start, rng, 40)
    states += random_puzzles(rng, [2] * 10, end_chance=0.6)
    return [(state,) for state in states]


def _winning_moves(state: State, bug: str = "") -> set[Move]:
    counted = {"any": [X, O, DRAW], "line": [X, O], "X": [X], "next": [opponent(state.player)]}
    winners = counted.get(bug, [state.player])
    moves = [move for move in state.moves() if state.play(move).winner in winners]
    return set(moves[:1] if bug == "first" else moves)


@check_of(
    "board",
    mistakes={
        "turns": "it counts the turns, but leaves out their mirror images",
        "flips": "it counts only what mirrors left to right and top to bottom can give, and never "
        "gives the board a quarter turn",
        "transposes": "what it takes for a quarter turn is really a mirror in the diagonal, so "
        "doing it twice gives the first board back",
        "all": "it counts all eight views, even those that look alike",
    },
    hint="the eight views are the four turns of the board, and the mirror image of each",
)
def count_shapes(attempt: Attempt) -> None:
    compare(attempt, _early_boards, _count_shapes)


def _early_boards(rng: Random) -> list[Arguments]:
    pinwheel = [(0, 1), (1, 3), (3, 2), (2, 0)]  # a turn leaves it alone, but a mirror does not
    boards = [_marked(4, pinwheel, X), _marked(3, [(0, 0), (2, 2)], X)]
    for size in [3] * 25 + [4] * 5:
        boards += map(board_of, random_game_states(TicTacToe(size), rng)[:5])
    return _smallest_first(boards)


def _count_shapes(board: PlainBoard, bug: str = "") -> int:
    views = symmetries(board)
    if bug == "turns":
        views = views[:4]
    elif bug == "transposes":
        views = [views[0], views[4], views[5], views[3]]
    elif bug == "flips":
        views = [views[0], views[2], views[5], views[7]]
    return len(views) if bug == "all" else len(set(views))
