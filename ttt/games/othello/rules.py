"""Othello's rules, a square at a time, as you would explain them to a friend.

`ttt.Othello` plays by `bitboard.py`, which does the same far faster. Tests hold it to this file.
Here a board is a list of rows, each a list of EMPTY, X and O.
"""

from ttt.core.state import PASS, Move, O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square

Rows = list[list[int]]

DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]  # down, right


def trapped_discs(board: Rows, player: int, square: Square) -> list[Square]:
    """The discs that a new one turns: each straight run of the opponent's that ends at our own."""
    size = len(board)
    trapped = []
    for down, right in DIRECTIONS:
        run = []
        row, col = square[0] + down, square[1] + right
        while 0 <= row < size and 0 <= col < size and board[row][col] == opponent(player):
            run.append((row, col))
            row, col = row + down, col + right
        if 0 <= row < size and 0 <= col < size and board[row][col] == player:
            trapped += run
    return trapped


def legal_squares(board: Rows, player: int) -> list[Square]:
    """A disc goes on an empty square, and must trap at least one of the opponent's."""
    squares = []
    for row in range(len(board)):
        for col in range(len(board)):
            if board[row][col] == EMPTY and trapped_discs(board, player, (row, col)):
                squares.append((row, col))
    return squares


def legal_moves(board: Rows, player: int) -> list[Move]:
    """A player who has no square must pass. When neither has one, the game is over."""
    squares = legal_squares(board, player)
    if squares:
        return squares
    return [PASS] if legal_squares(board, opponent(player)) else []


def board_after(board: Rows, player: int, move: Move) -> Rows:
    after = [row.copy() for row in board]
    if move != PASS:
        for row, col in [move, *trapped_discs(board, player, move)]:
            after[row][col] = player
    return after


def final_margin(board: Rows, player: int) -> int:
    """The player with more discs wins, and is given the empty squares too."""
    count = {value: sum(row.count(value) for row in board) for value in (EMPTY, X, O)}
    lead = count[player] - count[opponent(player)]
    if lead == 0:
        return 0
    return lead + count[EMPTY] if lead > 0 else lead - count[EMPTY]
