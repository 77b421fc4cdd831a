"""Checks of functions that walk over a board: threats and territory."""

from itertools import product
from random import Random

import numpy as np

from ttt.core.state import O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt.games.isolation import Isolation
from ttt.games.othello.game import Othello
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.describing import PlainBoard
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.positions import random_positions

KNIGHT_JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
RUN_STEPS = {"rows": (0, 1), "columns": (1, 0), "falling": (1, 1), "rising": (1, -1)}
WRAPS = "it goes off one edge of the board and comes back at the other, as an index of -1 does"


def empty_squares(state: Isolation | Othello) -> list[Square]:
    return [(row, col) for row, col in np.argwhere(state.board == EMPTY).tolist()]


@check_of(
    "board",
    "player",
    mistakes={
        "runs": "it counts a square once for each line that it would complete, and not just once",
        "blocked": "it counts three of the player's discs even when the fourth square is taken",
        "rising": "it misses the diagonals that rise to the right",
        "falling": "it misses the diagonals that fall to the right",
        "wraps": WRAPS,
        "wraps up": WRAPS,
    },
    hint="count the different empty squares that would give `player` four in a line",
)
def threats(attempt: Attempt) -> None:
    compare(attempt, _boards_with_threats, _threats)


def runs_of_four(rows: int, columns: int, bug: str = "") -> list[list[Square]]:
    runs = []
    steps_by_kind = RUN_STEPS | ({"rising": (-1, 1)} if bug == "wraps up" else {})
    for kind, (down, right) in steps_by_kind.items():
        for row, col in product(range(rows), range(columns)):
            run = [(row + steps * down, col + steps * right) for steps in range(4)]
            last_row, last_col = run[-1]
            if kind != bug and last_row < rows and last_col < columns:
                runs += [run] if last_col >= 0 or bug == "wraps" else []
    return runs


def _boards_with_threats(rng: Random) -> list[Arguments]:
    """Three discs of every run, and then boards with discs all over them."""
    cases = []
    for rows, columns in (4, 4), (4, 5), (5, 4), (6, 7):
        for run in runs_of_four(rows, columns):
            cells, player = np.zeros((rows, columns), int), rng.choice([X, O])
            for square in rng.sample(run, 3):
                cells[square] = player
            cases.append((cells, player))
        for player in [X, O] * 8:
            marks = rng.choices([EMPTY, player, opponent(player)], [3, 4, 1], k=rows * columns)
            cases.append((np.reshape(marks, (rows, columns)), player))
    return [(PlainBoard(map(tuple, cells.tolist())), player) for cells, player in cases]


def _threats(board: PlainBoard, player: int, bug: str = "") -> int:
    gaps = []
    for run in runs_of_four(len(board), len(board[0]), bug):
        others = [(row, col) for row, col in run if board[row][col] != player]
        if len(others) == 1:
            [(row, col)] = others
            gaps += others if board[row][col] == EMPTY or bug == "blocked" else []
    return len(gaps) if bug == "runs" else len(set(gaps))


@check_of(
    "state",
    "player",
    mistakes={
        "one": "it counts only the squares that are one jump away",
        "two": "it stops after two jumps",
        "own": "its count is always one too high. The square on which the player stands is "
        "not free",
        "first left out": "it leaves out the squares that are one jump away, unless it jumps back "
        "to them",
        "mover": "it counts for the player to move, and not for `player`",
        "wraps": WRAPS,
    },
    hint="count each free square that some chain of jumps over free squares can reach, just once",
)
def territory(attempt: Attempt) -> None:
    compare(attempt, _knights_placed, _territory)


def _knights_placed(rng: Random) -> list[Arguments]:
    cases = []
    for size in 4, 5, 7:
        for state in random_positions(Isolation(size), rng, 24, most_empty=size * size - 2):
            cases += [(state, X), (state, O)]
    return list(cases)


def _territory(state: Isolation, player: int, bug: str = "") -> int:
    free = set(empty_squares(state))
    if bug == "wraps":
        shifts = list(product((0, state.size), repeat=2))
        free = {(row - up, col - left) for row, col in free for up, left in shifts}
    reached = set(state.moves_for(state.player if bug == "mover" else player))
    for _ in range({"one": 0, "two": 1}.get(bug, len(free))):
        landings = {
            (row + down, col + right) for row, col in reached for down, right in KNIGHT_JUMPS
        }
        if landings & free <= reached:
            break
        reached |= landings & free
    if bug == "first left out":
        reached = {
            at for at in reached if any((at[0] + a, at[1] + b) in reached for a, b in KNIGHT_JUMPS)
        }
    return len(reached) + 1 if bug == "own" else len(reached)
