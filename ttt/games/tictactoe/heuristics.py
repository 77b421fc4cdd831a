"""Tic-tac-toe's heuristic."""

from functools import cache

from ttt.core.state import opponent
from ttt.formats.moves import Square
from ttt.games.heuristics import built_in
from ttt.games.tictactoe.state import TicTacToe


@built_in
def lines(state: TicTacToe, player: int) -> float:
    """Each run of k squares that only one player has marked counts for them: 1, 10, 100, ..."""
    board = state.board.tolist()
    own_total = their_total = 0.0
    for run in runs(state.size, state.k):
        marks = [board[row][col] for row, col in run]
        own, theirs = marks.count(player), marks.count(opponent(player))
        if own and not theirs:
            own_total += 10.0 ** (own - 1)
        if theirs and not own:
            their_total += 10.0 ** (theirs - 1)
    lead = own_total - their_total
    return -lead if state.reverse else lead


@cache
def runs(size: int, k: int) -> list[list[Square]]:
    """Every set of k squares in a row: across, down, and along both diagonals."""
    found = []
    for down, right in (0, 1), (1, -1), (1, 0), (1, 1):
        for row in range(size):
            for col in range(size):
                run = [(row + place * down, col + place * right) for place in range(k)]
                last_row, last_col = run[-1]
                if last_row < size and 0 <= last_col < size:
                    found.append(run)
    return found
