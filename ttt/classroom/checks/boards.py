"""Checks of functions that read a board: lines, symmetries, territory, flips and margins."""

from functools import cache

import numpy as np

from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import compare
from ttt.classroom.exercises import exercise
from ttt.classroom.positions import random_game_states, random_positions, symmetries
from ttt.classroom.puzzles import random_tree, start_puzzle
from ttt.core.state import DRAW, PASS, Move, O, State, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.tictactoe import TicTacToe

Board = tuple[tuple[int, ...], ...]  # its rows, which is how a student's function is given it
Step = tuple[int, int]  # how far down, and how far to the right

KNIGHT_JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def _board_of(state: TicTacToe | Othello) -> Board:
    return tuple(tuple(row) for row in state.board.tolist())


def _empty_squares(state: Isolation | Othello) -> list[Square]:
    return [(row, col) for row, col in np.argwhere(state.board == EMPTY).tolist()]


def _small_and_early_first(states: list[TicTacToe]) -> list[TicTacToe]:
    return sorted(states, key=lambda state: (state.size, np.count_nonzero(state.board)))


@exercise("board")
def winner(attempt: Attempt) -> None:
    games = []
    for size in [3] * 80 + [4] * 80 + [5] * 20:
        games.append(random_game_states(TicTacToe(size), attempt.rng))
    states = []
    for game in games:
        states.append(game[-1])
        states.append(attempt.rng.choice(game))

    cases = [(_board_of(state),) for state in _small_and_early_first(states)]
    mistakes = {
        "rising": "it misses the diagonal from the bottom left to the top right",
        "falling": "it misses the diagonal from the top left to the bottom right",
        "columns": "it misses the columns",
        "rows": "it misses the rows",
        "full": "it calls a full board a draw before it has looked for a line",
        "empty": "it takes a line of empty squares for a win",
        "no draw": "a full board with no line is a draw, which is 0",
        "early": "it calls a draw while there are still empty squares",
        "three": "it assumes that the board is 3×3",
    }
    hint = "a line needs len(board) equal marks, none of them 0"
    compare(attempt, cases, _reference_winner, mistakes, hint)


def _reference_winner(board: Board, bug: str = "") -> int | None:
    cells = np.array(board)
    is_full = bool(np.all(cells != EMPTY))
    if bug == "full" and is_full:
        return DRAW
    if bug == "three":
        cells = cells[:3, :3]

    lines = []
    if bug != "rows":
        lines += cells.tolist()
    if bug != "columns":
        lines += cells.T.tolist()
    if bug != "falling":
        lines.append(cells.diagonal().tolist())
    if bug != "rising":
        lines.append(np.flipud(cells).diagonal().tolist())

    for line in lines:
        all_alike = len(set(line)) == 1
        if all_alike and (line[0] != EMPTY or bug == "empty"):
            return line[0]
    if bug == "early":
        return DRAW
    if is_full and bug != "no draw":
        return DRAW
    return None


@exercise("state")
def winning_moves(attempt: Attempt) -> None:
    def reference(state: State, bug: str = "") -> set[Move]:
        winners_by_bug = {
            "": [state.player],
            "any": [X, O, DRAW],
            "line": [X, O],
            "X": [X],
            "next": [opponent(state.player)],
        }
        winners = winners_by_bug[bug]
        return {move for move in state.moves() if state.play(move).winner in winners}

    states: list[State] = []
    for start in TicTacToe(), TicTacToe(reverse=True), TicTacToe(5, 3):
        states += random_positions(start, attempt.rng, 40)
    for _ in range(10):
        root = random_tree(attempt.rng, 2, end_chance=0.6)
        states.append(start_puzzle(root, attempt.rng))

    cases = [(state,) for state in states]
    mistakes = {
        "any": "it counts every move that ends the game, even in a draw",
        "line": "it counts a move that makes the *other* player the winner",
        "X": "it looks for wins for X, whoever is to move",
        "next": "after the move, `player` is the opponent; ask about the player before it",
    }
    compare(attempt, cases, reference, mistakes, "play each move, and see who has won")


@exercise("board")
def count_shapes(attempt: Attempt) -> None:
    def reference(board: Board, bug: str = "") -> int:
        images = symmetries(board)
        if bug == "all":
            return len(images)
        if bug == "turns":
            images = images[:4]
        return len(set(images))

    states = []
    for size in [3] * 25 + [4] * 5:
        game = random_game_states(TicTacToe(size), attempt.rng)
        states += game[:5]

    cases = [(_board_of(state),) for state in _small_and_early_first(states)]
    mistakes = {"turns": "it leaves out the mirror images", "all": "it counts equal boards twice"}
    hint = "collect four turns and their mirror images in a set"
    compare(attempt, cases, reference, mistakes, hint)


@exercise("state", "player")
def territory(attempt: Attempt) -> None:
    cases = []
    for size in 4, 5, 7:
        both_placed = size * size - 2
        for state in random_positions(Isolation(size), attempt.rng, 12, most_empty=both_placed):
            cases += [(state, X), (state, O)]
    mistakes = {
        "one": "it counts only the squares that are one jump away",
        "two": "it stops after two jumps",
        "own": "it counts the square on which the player stands",
        "mover": "it counts for the player to move, not for `player`",
    }
    hint = "spread by knight's jumps over squares that hold 0"
    compare(attempt, cases, _reference_territory, mistakes, hint)


def _reference_territory(state: Isolation, player: int, bug: str = "") -> int:
    if bug == "mover":
        player = state.player
    empty = set(_empty_squares(state))
    further_jumps = len(empty)  # no path can be longer
    if bug == "one":
        further_jumps = 0
    elif bug == "two":
        further_jumps = 1

    reached = set(state.moves_for(player))
    for _ in range(further_jumps):
        landings = set()
        for row, col in reached:
            for down, right in KNIGHT_JUMPS:
                landings.add((row + down, col + right))
        reached |= landings & empty
    return len(reached) + 1 if bug == "own" else len(reached)


@exercise("board", "player", "move")
def flips(attempt: Attempt) -> None:
    cases = []
    for size in 4, 6, 8:
        for state in random_positions(Othello(size), attempt.rng, 14):
            for square in _empty_squares(state):
                cases.append((_board_of(state), state.player, square))
    mistakes = {
        "open": "it turns a line of discs that is not closed by one of the player's own",
        "straight": "it misses the diagonals",
        "wraps": "an index of -1 wraps round to the far side of the board",
    }
    hint = "walk each of the eight directions from the move"
    compare(attempt, cases, _reference_flips, mistakes, hint)


def _reference_flips(board: Board, player: int, move: Square, bug: str = "") -> set[Square]:
    flipped = set()
    for down, right in DIRECTIONS:
        is_diagonal = down != 0 and right != 0
        if bug == "straight" and is_diagonal:
            continue
        flipped.update(_flips_along(board, player, move, (down, right), bug))
    return flipped


def _flips_along(board: Board, player: int, move: Square, step: Step, bug: str) -> list[Square]:
    size = len(board)
    indices = range(-size, size) if bug == "wraps" else range(size)
    down, right = step
    row, col = move[0] + down, move[1] + right

    opponents_discs = []
    while row in indices and col in indices and board[row][col] == opponent(player):
        opponents_discs.append((row, col))
        row, col = row + down, col + right

    is_closed = row in indices and col in indices and board[row][col] == player
    return opponents_discs if is_closed or bug == "open" else []


@exercise("state")
def othello_margin(attempt: Attempt) -> None:
    @cache
    def reference(state: Othello, bug: str = "") -> int:
        must_pass = state.moves() == [PASS]
        if state.over or (must_pass and bug in ("ends", "ends, empties")):
            return _final_margin(state, bug)
        sign = 1 if must_pass and bug == "sign" else -1
        return max(sign * reference(state.play(move), bug) for move in state.moves())

    states = []
    for size in 4, 4, 6:
        states += random_positions(Othello(size), attempt.rng, 30, most_empty=5)
    states.append(Othello.from_text("XX.. .... .... ..OO", X))  # a draw, with squares to spare
    states.sort(key=lambda state: state.empty_count)

    cases = [(state,) for state in states]
    pass_ends_game = "a pass ends the game; it is over only when neither player can move"
    mistakes = {
        "ends": pass_ends_game,
        "ends, empties": pass_ends_game,
        "sign": "the sign is not flipped after a pass, which is a move like any other",
        "empties": "the empty squares are not given to the winner",
        "result": "it returns +1, 0 or -1, and not the margin",
    }
    compare(attempt, cases, reference, mistakes, "it is negamax, ending on the mover's margin")


def _final_margin(state: Othello, bug: str) -> int:
    """The mover's lead in discs, with the empty squares going to the winner."""
    lead = state.discs(state.player) - state.discs(opponent(state.player))
    result = int(np.sign(lead))
    if bug == "result":
        return result
    if bug in ("empties", "ends, empties"):
        return lead
    return lead + result * state.empty_count
