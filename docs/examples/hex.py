"""Hex. X joins the top edge to the bottom, and O the left to the right. There are no draws.

ttt.play(Hex(), o=ttt.MCTS(2000))
"""

import math
from dataclasses import dataclass

import ttt
from ttt.views import style

SIZE = 7
NEIGHBOURS = (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)
COLOURS = {0: style.PAPER, ttt.X: style.BLUE, ttt.O: style.ORANGE}


def joins_its_edges(board, square):
    """Does the group of stones at that square reach both of its owner's edges?"""
    owner = board[square[0]][square[1]]
    group = [square]
    for row, col in group:  # the list grows as we go
        for r, c in [(row + down, col + right) for down, right in NEIGHBOURS]:
            if 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == owner and (r, c) not in group:
                group.append((r, c))
    lines = {row if owner == ttt.X else col for row, col in group}
    return {0, SIZE - 1} <= lines


def centre(row, col):
    """Each row starts half a hexagon further to the right than the one above it."""
    return 17.3 * (col + row / 2), 15 * row


@dataclass(frozen=True)
class Hex(ttt.State):
    board: tuple = ((0,) * SIZE,) * SIZE
    player: int = ttt.X
    winner: int | None = None

    def moves(self):
        if self.over:
            return []
        return [(r, c) for r in range(SIZE) for c in range(SIZE) if not self.board[r][c]]

    def play(self, move):
        rows = [list(row) for row in self.board]
        rows[move[0]][move[1]] = self.player
        winner = self.player if joins_its_edges(rows, move) else None
        return Hex(tuple(map(tuple, rows)), 3 - self.player, winner)

    def _repr_svg_(self):
        # The goal edges are four triangles, which the hexagons all but cover.
        low, high = -0.9, SIZE - 0.1
        corners = [centre(low, low), centre(low, high), centre(high, high), centre(high, low)]
        shapes = []
        for n, side in enumerate([ttt.X, ttt.O, ttt.X, ttt.O]):
            points = [corners[n], corners[(n + 1) % 4], centre(SIZE / 2, SIZE / 2)]
            shapes.append(polygon(points, f'fill="{COLOURS[side]}"'))

        for row in range(SIZE):
            for col in range(SIZE):
                (x, y), stone = centre(row, col), self.board[row][col]
                angles = [math.radians(30 + 60 * n) for n in range(6)]
                points = [(x + 10 * math.cos(a), y + 10 * math.sin(a)) for a in angles]
                name = f"{'abcdefghijk'[col]}{row + 1}"  # a click on it plays that square
                look = f'fill="{style.PAPER}" stroke="{style.DARK}" stroke-width="0.5"'
                shapes.append(polygon(points, f'data-square="{name}" {look}'))
                if stone:
                    shapes.append(f'<circle cx="{x:.1f}" cy="{y}" r="6" fill="{COLOURS[stone]}"/>')

        (left, top), (right, bottom) = corners[0], corners[2]
        return f'<svg viewBox="{left} {top} {right - left} {bottom - top}">{"".join(shapes)}</svg>'


def polygon(points, attributes):
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polygon points="{listed}" {attributes}/>'
