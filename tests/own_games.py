"""Games as students write them. The `ttt` command's tests load this file too."""

import random
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import ttt


@dataclass(frozen=True)
class ConnectFour(ttt.State):
    """On 4 rows by 5 columns. A move is a column's number."""

    board: tuple = ((0,) * 5,) * 4
    player: int = ttt.X

    declaration = ttt.Declaration(symmetries=[np.fliplr])

    @property
    def winner(self):
        for row in range(4):
            for col in range(5):
                mark = self.board[row][col]
                for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)) if mark else ():
                    line = [(row + n * down, col + n * right) for n in range(4)]
                    if all(r < 4 and 0 <= c < 5 and self.board[r][c] == mark for r, c in line):
                        return mark
        return None if 0 in self.board[0] else ttt.DRAW

    def moves(self):
        return [] if self.over else [col for col in range(5) if not self.board[0][col]]

    def play(self, move):
        rows = [list(row) for row in self.board]
        lowest = max(row for row in range(4) if not rows[row][move])
        rows[lowest][move] = self.player
        return ConnectFour(tuple(map(tuple, rows)), 3 - self.player)


@dataclass(frozen=True)
class Mancala(ttt.State):
    """Each side has three pits and then a store. To end in your own store earns another turn."""

    board: tuple = ((2, 2, 2, 0), (2, 2, 2, 0))
    player: int = ttt.X

    @property
    def winner(self):
        if all(any(side[:3]) for side in self.board):
            return None
        lead = sum(self.board[0]) - sum(self.board[1])
        return ttt.DRAW if lead == 0 else ttt.X if lead > 0 else ttt.O

    def moves(self):
        return [] if self.over else [pit for pit in range(3) if self.board[self.player - 1][pit]]

    def play(self, move):
        ring = [*self.board[self.player - 1], *self.board[2 - self.player]]  # the mover's first
        seeds, ring[move] = ring[move], 0
        for step in range(1, seeds + 1):
            ring[(move + step) % 7] += 1  # which skips the other store
        own, theirs = tuple(ring[:4]), tuple(ring[4:])
        board = (own, theirs) if self.player == ttt.X else (theirs, own)
        return Mancala(board, self.player if (move + seeds) % 7 == 3 else 3 - self.player)


@dataclass(frozen=True)
class Nim(ttt.State):
    """A move is (heap, take), and whoever takes the last one wins. It has no board."""

    heaps: tuple = (1, 2, 4)
    player: int = ttt.X

    @property
    def winner(self):
        return None if any(self.heaps) else 3 - self.player

    def moves(self):
        return [(heap, n + 1) for heap, size in enumerate(self.heaps) for n in range(size)]

    def play(self, move):
        heaps = list(self.heaps)
        heaps[move[0]] -= move[1]
        return type(self)(tuple(heaps), 3 - self.player)

    def __str__(self):
        return "\n".join(f"heap {heap}: {'|' * size}" for heap, size in enumerate(self.heaps))


@dataclass(frozen=True)
class Pig(ttt.State):
    """Roll to add to your turn's total, or hold to bank it. A 1 loses it. Positions can repeat."""

    scores: tuple = (0, 0)
    total: int = 0
    mover: int = ttt.X
    rolling: bool = False
    goal: int = 15

    declaration = ttt.Declaration(
        inputs=lambda pig: [pig.scores[pig.mover - 1], pig.scores[2 - pig.mover], pig.total]
    )

    @property
    def player(self):
        return ttt.CHANCE if self.rolling else self.mover

    @property
    def winner(self):
        return self.mover if self.scores[self.mover - 1] + self.total >= self.goal else None

    def moves(self):
        if self.over:
            return []
        return list(self.chances()) if self.rolling else ["roll", "hold"]

    def chances(self):
        return {face: 1 / 6 for face in range(1, 7)}

    def play(self, move):
        if move == "roll":
            return replace(self, rolling=True)
        if move not in ("hold", 1):
            return replace(self, total=self.total + move, rolling=False)
        scores = list(self.scores)
        scores[self.mover - 1] += self.total if move == "hold" else 0
        return Pig(tuple(scores), 0, 3 - self.mover, False, self.goal)


@cache
def _random_below(limit, *key):
    return random.Random(repr(key)).randrange(limit)


@dataclass(frozen=True)
class Generated(ttt.State):
    """A random tree, in which anyone may move next. Different paths lead to the same positions."""

    seed: int
    dice: bool = False
    level: int = 0
    number: int = 0

    def draw(self, what, limit):
        """A number below the limit, which is always the same for this position and purpose."""
        return _random_below(limit, self.seed, self.level, self.number, what)

    @property
    def player(self):
        may_roll = self.dice and self.level > 0 and not self.over
        return [ttt.X, ttt.O, ttt.CHANCE][self.draw("player", 2 + may_roll)]

    @property
    def winner(self):
        ends = self.level == 5 or (self.level > 1 and self.draw("end", 7) == 0)
        return self.draw("winner", 3) if ends else None

    def moves(self):
        return [] if self.over else list("abc"[: 2 + self.draw("moves", 2)])

    def chances(self):
        weights = {move: 1 + self.draw(move, 5) for move in self.moves()}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    def play(self, move):
        return replace(self, level=self.level + 1, number=self.draw(f"to {move}", 6))


@dataclass(frozen=True)
class SixRollsAgain(ttt.State):
    """Stop for a draw, or roll: 1 or 2 loses, 3 to 5 wins, and a 6 is rolled again."""

    player: int = ttt.X
    winner: int | None = None

    def chances(self):
        return dict.fromkeys(range(1, 7), 1 / 6)

    def moves(self):
        if self.over:
            return []
        return list(self.chances()) if self.player == ttt.CHANCE else ["stop", "roll"]

    def play(self, move):
        if move in ("roll", 6):
            return SixRollsAgain(ttt.CHANCE)
        return SixRollsAgain(ttt.O, ttt.DRAW if move == "stop" else ttt.O if move <= 2 else ttt.X)
