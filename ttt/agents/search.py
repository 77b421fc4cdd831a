"""Minimax and alpha-beta in plain Python, for any game and any heuristic."""

import math
from collections import Counter

from ttt import clock
from ttt.games.state import Move, State, options
from ttt.heuristics import Heuristic

# A win at ply p is worth (1024 - p) × WIN, and a heuristic is held within ±WIN. So a win outranks
# every guess, a quick win a slow one, and a slow loss a quick one.
WIN = 2.0**1000

Found = tuple[dict[Move, float], int, int]  # the moves' values, the nodes, and the depth


class Value(float):
    """A search's value: a number, which prints as "win in 3" where the result is certain."""

    def __repr__(self) -> str:
        if abs(self) <= WIN:
            return repr(self + 0.0)
        return f"{'win' if self > 0 else 'loss'} in {1024 - round(abs(self) / WIN)}"


def minimax(state: State, depth: int, ply: int, walk: "Walk") -> float:
    """The value for the player to move, looking `depth` plies ahead."""
    walk.visit()
    if state.over or depth == 0:
        return walk.leaf(state, ply)
    return max(-minimax(state.play(move), depth - 1, ply + 1, walk) for move in options(state))


def alphabeta(state: State, depth: int, ply: int, alpha: float, beta: float, walk: "Walk") -> float:
    """The same value if it lies between alpha and beta. Outside them, only a bound on it."""
    walk.visit()
    if state.over or depth == 0:
        return walk.leaf(state, ply)
    best = -math.inf
    for move in walk.ordered(state, ply):
        value = -alphabeta(state.play(move), depth - 1, ply + 1, -beta, -max(alpha, best), walk)
        best = max(best, value)
        if best >= beta:  # the opponent has a better line already, and will not come here
            walk.reward(move, depth, ply)
            break
    return best


def deepen(walk: "Walk", depths: range, slack: float) -> Found:
    """Search to each depth in turn, and answer from the last search that the budget allowed."""
    moves = list(walk.root.moves())
    values, reached = dict.fromkeys(moves, 0.0), 0  # so that there is a move on any budget
    for depth in depths:
        try:
            values = root_values(moves, depth, slack, walk)
        except OutOfBudget:
            break
        reached = depth if walk.guessed else walk.deepest
        moves.sort(key=values.__getitem__, reverse=True)
        wanted = moves if slack == math.inf else moves[:1]
        if not walk.guessed or all(abs(values[move]) > WIN for move in wanted):
            break  # looking further would change nothing
    return {move: values[move] for move in moves}, walk.nodes, reached


def root_values(moves: list[Move], depth: int, slack: float, walk: "Walk") -> dict[Move, float]:
    """Each value is exact if it is within `slack` of the best, so no bound passes for a tie."""
    walk.visit()
    values, best, walk.guessed = {}, -math.inf, False
    for move in moves:
        child, floor = walk.root.play(move), best - slack * (1 + abs(best))
        if walk.prune:
            values[move] = -alphabeta(child, depth - 1, 1, -math.inf, -floor, walk)
        else:
            values[move] = -minimax(child, depth - 1, 1, walk)
        best = max(best, values[move])
    return values


class OutOfBudget(Exception):
    pass


class Walk:
    """One search's bookkeeping: its budget, how it scores leaves, and what it has learned."""

    def __init__(
        self,
        root: State,
        heuristic: Heuristic,
        prune: bool,
        most_nodes: float = math.inf,
        deadline: float = math.inf,
    ) -> None:
        self.root, self.heuristic, self.prune = root, heuristic, prune
        self.most_nodes, self.deadline = most_nodes, deadline
        self.history: tuple[Counter[Move], ...] = Counter(), Counter()
        self.nodes = self.deepest = 0
        self.guessed = False  # did any leaf need the heuristic?

    def visit(self) -> None:
        if self.nodes >= self.most_nodes or (
            self.deadline < math.inf and clock.now() >= self.deadline
        ):
            raise OutOfBudget
        self.nodes += 1

    def leaf(self, state: State, ply: int) -> float:
        """The value for the player to move, without looking ahead."""
        if state.over:
            self.deepest = max(self.deepest, ply)
            return state.utility(state.player) * WIN * (1024 - ply)
        self.guessed = True
        # Always ask from the root player's side: a heuristic need not be zero-sum.
        guess = self.heuristic(state, self.root.player)
        if not hasattr(guess, "__float__") or guess != guess:
            raise ValueError(f"the heuristic must give a number, not {guess!r}, for\n{state}")
        return max(-WIN, min(float(guess), WIN)) * (-1 if ply % 2 else 1)

    def ordered(self, state: State, ply: int) -> list[Move]:
        """The history heuristic: try first the moves that have caused cut-offs elsewhere."""
        return sorted(options(state), key=self.history[ply % 2].__getitem__, reverse=True)

    def reward(self, move: Move, depth: int, ply: int) -> None:
        self.history[ply % 2][move] += min(depth, 32) ** 2
