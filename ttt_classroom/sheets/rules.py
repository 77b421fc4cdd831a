"""The rules of the games that students write as a `State`, with the mistakes that they make."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ttt.core.state import CHANCE, DRAW, Move, O, X, opponent
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt_classroom.checker.describing import PlainBoard
from ttt_classroom.sheets.squares import runs_of_four

History = Sequence[Move]  # the moves so far


@dataclass
class Facts:
    """All that a state shows of itself."""

    player: int
    winner: int | None
    moves: list[Move]
    chances: dict[Move, float] = field(default_factory=dict)


class Rules(ABC):
    @abstractmethod
    def facts(self, history: History, bug: str = "") -> Facts: ...

    @abstractmethod
    def position(self, history: History) -> PlainBoard | str:
        """How the game stands, to show to the student."""


def _mover_at(ply: int) -> int:
    return X if ply % 2 == 0 else O


@dataclass(frozen=True)
class NimRules(Rules):
    heaps: tuple[int, ...]

    def facts(self, history: History, bug: str = "") -> Facts:
        fewest, short = (0 if bug == "takes none" else 1), (1 if bug == "leaves one" else 0)
        moves = []
        for heap, count in enumerate(self._remaining(history)):
            if bug == "equal heaps":
                heap = self._remaining(history).index(count)
            moves += [(heap, take) for take in range(fewest, count + 1 - short)]
        player = _mover_at(len(history))
        if any(self._remaining(history)):
            return Facts(player, None, moves)
        return Facts(player, player if bug == "loser" else opponent(player), moves)

    def position(self, history: History) -> str:
        return f"the heaps should be {tuple(self._remaining(history))}"

    def _remaining(self, history: History) -> list[int]:
        remaining = list(self.heaps)
        for heap, taken in history:
            remaining[heap] -= taken
        return remaining


@dataclass(frozen=True)
class ConnectFourRules(Rules):
    rows: int
    columns: int

    def facts(self, history: History, bug: str = "") -> Facts:
        board, player = self.position(history), _mover_at(len(history))
        free_columns = [col for col in range(self.columns) if board[0][col] == EMPTY]
        last_mover = opponent(player)
        has_won = any(
            all(board[row][col] == last_mover for row, col in run)
            for run in _runs_seen(self.rows, self.columns, bug)
        )
        if has_won and not (bug == "full" and not free_columns):
            winner = player if bug == "loser" else last_mover
            return Facts(player, winner, free_columns if bug == "plays on" else [])
        return Facts(player, None if free_columns or bug == "no draw" else DRAW, free_columns)

    def position(self, history: History) -> PlainBoard:
        cells = np.zeros((self.rows, self.columns), int)
        heights = [0] * self.columns
        for ply, col in enumerate(history):
            heights[col] += 1
            cells[self.rows - heights[col], col] = _mover_at(ply)
        return PlainBoard(map(tuple, cells.tolist()))


@cache
def _runs_seen(rows: int, columns: int, bug: str) -> list[list[Square]]:
    runs = runs_of_four(rows, columns, bug)
    if bug == "last column":
        return [run for run in runs if all(col < columns - 1 for _, col in run)]
    if bug == "top row":
        return [run for run in runs if all(row > 0 for row, _ in run)]
    return runs


@dataclass(frozen=True)
class CoinsRules(Rules):
    goal: int

    def facts(self, history: History, bug: str = "") -> Facts:
        steps, mover = self._standing(history, bug)
        for player in X, O:
            if steps[player] == self.goal or (steps[player] > self.goal and bug != "exactly"):
                return Facts(mover, player, [])
        if not history or history[-1] not in ("toss", 2 if bug == "still tossing" else "toss"):
            return Facts(mover, None, ["walk", "toss"])
        chances = [1 / 3] * 3 if bug == "even" else [0.25, 0.5, 0.25]
        return Facts(CHANCE, None, [0, 1, 2], dict(enumerate(chances)))

    def position(self, history: History) -> str:
        steps, _ = self._standing(history, "")
        return f"X should be on step {steps[X]}, and O on step {steps[O]}"

    def _standing(self, history: History, bug: str) -> tuple[dict[int, int], int]:
        steps, mover = {X: 0, O: 0}, X
        for move in history:
            if move == "toss":
                continue
            if move == 0:
                steps[opponent(mover)] += 0 if bug == "no gift" else 1
            else:
                steps[mover] += 1 if move == "walk" else move
            if move != 2 or bug == "no extra turn":
                mover = opponent(mover)
        return steps, mover
