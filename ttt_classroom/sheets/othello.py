"""Checks of functions for Othello: flips, margins, and discs that cannot be turned."""

from functools import cache
from itertools import product
from random import Random

import numpy as np

from ttt.core.state import PASS, O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt.games.othello.game import Othello
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.describing import PlainBoard
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.positions import board_of, one_move_on, random_positions
from ttt_classroom.sheets.squares import WRAPS, empty_squares

Step = tuple[int, int]  # how far down, and how far to the right

DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


@check_of(
    "board",
    "player",
    "move",
    mistakes={
        "open": "it turns a line of discs that is not closed by one of the player's own",
        "edge": "it lets the edge of the board close a line. Only the player's own disc can",
        "gap": "it lets an empty square close a line. Only the player's own disc can",
        "walks on": "it walks on past the player's own disc, and a line must stop at the first",
        "jumps": "it walks on over an empty square, and a line must be unbroken",
        "straight": "it misses the diagonals",
        "one": "it turns a disc only when the very next one is the player's, so it misses "
        "longer lines",
        "wraps": WRAPS,
    },
    hint="a line turns if it is an unbroken row of the opponent's discs, and then one of yours",
)
def flips(attempt: Attempt) -> None:
    compare(attempt, _squares_to_try, _flips)


def _squares_to_try(rng: Random) -> list[Arguments]:
    cases: list[Arguments] = []
    for size, count in (4, 20), (6, 10), (8, 6):
        for state in random_positions(Othello(size), rng, count):
            cases += [(board_of(state), state.player, square) for square in empty_squares(state)]
    for down, right in DIRECTIONS:  # the longest line that there can be, in each direction
        cells = np.zeros((8, 8), int)
        row, col = 7 * (down < 0), 7 * (right < 0)
        for steps in range(1, 8):
            cells[row + steps * down, col + steps * right] = O if steps < 7 else X
        cases.append((PlainBoard(map(tuple, cells.tolist())), X, (row, col)))
    return cases


def _flips(board: PlainBoard, player: int, move: Square, bug: str = "") -> set[Square]:
    flipped = set()
    for step in DIRECTIONS:
        if bug != "straight" or 0 in step:
            flipped.update(_flips_along(board, player, move, step, bug))
    return flipped


def _flips_along(
    board: PlainBoard, player: int, move: Square, step: Step, bug: str
) -> list[Square]:
    size = len(board)
    indices = range(-size, size) if bug == "wraps" else range(size)
    row, col = move[0] + step[0], move[1] + step[1]
    turned: list[Square] = []
    passed: list[Square] = []  # the opponent's discs
    while row in indices and col in indices:
        mark = board[row][col]
        if mark == opponent(player):
            passed.append((row, col))
        elif mark == player or bug in ("gap", "open"):
            turned = [] if bug == "one" and len(passed) > 1 else passed.copy()
            if bug != "walks on":
                return turned
        elif bug != "jumps":
            return turned
        row, col = row + step[0], col + step[1]
    return passed if bug in ("edge", "open") else turned


PASS_ENDS_GAME = "it stops at a pass, but the game is over only when neither player can move"


@check_of(
    "state",
    mistakes={
        "ends": PASS_ENDS_GAME,
        "ends, empties": PASS_ENDS_GAME,
        "sign": "the sign is not flipped after a pass, which is a move like any other",
        "no flip": "the sign is not flipped from one ply to the next",
        "empties": "the empty squares are not given to the winner",
        "mover's empties": "the empty squares go to the player to move, and not to the winner",
        "wins only": "the empty squares count when the mover has won, but not when they have lost",
        "result": "it returns +1, 0 or -1, and not the margin",
    },
    hint="the margin is the mover's discs minus the opponent's, with empty squares for the winner",
)
def othello_margin(attempt: Attempt) -> None:
    compare(attempt, _endgames, _margin, one_step_on=one_move_on)


def _endgames(rng: Random) -> list[Arguments]:
    states = []
    for size in 4, 4, 6:
        states += random_positions(Othello(size), rng, 30, most_empty=5)
    states.sort(key=lambda state: state.empty_count)
    for early_end in "XX.. .... .... ..OO", "XXX. .... .... ...O":  # with squares to spare
        states += [Othello.from_text(early_end, X), Othello.from_text(early_end, O)]
    return [(state,) for state in states]


def _margin(start: Othello, bug: str = "") -> int:
    @cache
    def margin(state: Othello) -> int:
        must_pass = state.moves() == [PASS]
        if state.over or (must_pass and bug.startswith("ends")):
            return _final_margin(state, bug)
        sign = 1 if bug == "no flip" or (must_pass and bug == "sign") else -1
        return max(sign * margin(state.play(move)) for move in state.moves())

    return margin(start)


def _final_margin(state: Othello, bug: str) -> int:
    lead = state.discs(state.player) - state.discs(opponent(state.player))
    result = int(np.sign(lead))
    if bug == "result":
        return result
    if bug in ("empties", "ends, empties"):
        return lead
    share = {"mover's empties": 1, "wins only": max(result, 0)}.get(bug, result)
    return lead + share * state.empty_count


@check_of(
    "board",
    "player",
    mistakes={
        "twice": "it counts a disc once for each way to reach it, and must count it just once",
        "gaps": "it goes on along an edge past a square that is not the player's",
        "rows": "it follows the top and bottom edges, but not the left and right ones",
        "any corner": "it follows an edge from a corner that is not the player's",
    },
    hint="count each of the player's corners, and each disc that is joined to one along an edge",
)
def anchored(attempt: Attempt) -> None:
    compare(attempt, _boards_with_edges, _anchored)


def _boards_with_edges(rng: Random) -> list[Arguments]:
    cases: list[Arguments] = []
    for size, share, player in product((4, 6, 8), (0.3, 0.6, 0.7, 0.8, 0.9, 1), (X, O)):
        weights = [share, (1 - share) / 2, (1 - share) / 2]
        rows = [
            rng.choices([player, opponent(player), EMPTY], weights, k=size) for _ in range(size)
        ]
        cases.append((PlainBoard(map(tuple, rows)), player))
    return cases


def _anchored(board: PlainBoard, player: int, bug: str = "") -> int:
    last = len(board) - 1
    found = []
    for row, col in product((0, last), repeat=2):
        along_row = [(row, abs(col - steps)) for steps in range(last + 1)]
        along_column = [(abs(row - steps), col) for steps in range(last + 1)]
        if board[row][col] != player and bug != "any corner":
            continue
        for edge in [along_row] if bug == "rows" else [along_row, along_column]:
            for place, (r, c) in enumerate(edge):
                if board[r][c] == player:
                    found.append((r, c))
                elif bug != "gaps" and place > 0:
                    break
    return len(found) if bug == "twice" else len(set(found))
