"""English draughts, or checkers. A move is the squares that a piece visits, from first to last.

ttt.play(Draughts(), o=ttt.AlphaBeta(4))
"""

from dataclasses import dataclass

import ttt

KING = 2  # added to a player's number: X's men are 1 and kings 3, and O's are 2 and 4
FORWARD = {ttt.X: -1, ttt.O: 1}
OWNER = [None, ttt.X, ttt.O, ttt.X, ttt.O]
START = tuple(
    tuple((row + col) % 2 * (ttt.O if row < 3 else ttt.X if row > 4 else 0) for col in range(8))
    for row in range(8)
)


def material(state, player):
    pieces = [piece for row in state.board for piece in row if piece]
    return sum((1.5 if p > KING else 1) * (1 if OWNER[p] == player else -1) for p in pieces)


@dataclass(frozen=True)
class Draughts(ttt.State):
    board: tuple = START
    player: int = ttt.X
    quiet: int = 0  # plies since a man moved or a piece was taken. 80 of them make a draw

    SIDES = {ttt.X: "Black", ttt.O: "White"}
    declaration = ttt.Declaration(
        pieces={1: "●", 2: "○", 3: "♚", 4: "♔"},
        move_path=lambda state, move: move,
        heuristic=material,
    )

    @property
    def winner(self):
        if self.quiet >= 80:
            return ttt.DRAW
        return None if self.moves() else 3 - self.player

    def moves(self):
        """A player who can jump must."""
        if self.quiet >= 80:
            return []
        own = [(r, c) for r in range(8) for c in range(8) if OWNER[self.board[r][c]] == self.player]
        jumps = [path for square in own for path in self.jumps((square,), ())]
        steps = [(at, to) for at in own for to, _ in self.ahead(at, at) if self.holds(to) == 0]
        return jumps or steps

    def holds(self, square):
        row, col = square
        return self.board[row][col] if 0 <= row < 8 and 0 <= col < 8 else -1

    def ahead(self, start, at):
        """The next square on each diagonal that the piece from `start` may take, and the next."""
        downs = (1, -1) if self.holds(start) > KING else (FORWARD[self.player],)
        row, col = at
        return [((row + d, col + r), (row + 2 * d, col + 2 * r)) for d in downs for r in (-1, 1)]

    def jumps(self, path, taken):
        """Every way to finish a series of jumps."""
        found = []
        for over, to in self.ahead(path[0], path[-1]):
            is_free = self.holds(to) == 0 or to == path[0]
            if is_free and over not in taken and OWNER[self.holds(over)] == 3 - self.player:
                found += self.jumps((*path, to), (*taken, over))
        return found or ([path] if taken else [])

    def play(self, move):
        rows = [list(row) for row in self.board]
        piece, (row, col) = self.holds(move[0]), move[-1]
        is_quiet = piece > KING and abs(move[0][0] - move[1][0]) == 1
        for (r1, c1), (r2, c2) in zip(move, move[1:]):
            rows[r1][c1] = 0
            if abs(r1 - r2) == 2:
                rows[(r1 + r2) // 2][(c1 + c2) // 2] = 0
        rows[row][col] = self.player + KING if row in (0, 7) else piece
        return Draughts(tuple(map(tuple, rows)), 3 - self.player, (self.quiet + 1) * is_quiet)
