"""The minimax with which students' searches are compared, and the mistakes that it can imitate."""

import math
from dataclasses import dataclass
from functools import cache

from ttt.classroom.checks.search_cases import SearchCase, board_heuristic
from ttt.classroom.puzzles import Puzzle, PuzzleNode
from ttt.core.state import Move, X
from ttt.games.tictactoe import TicTacToe

MISTAKES = {
    "worst": "it picks the worst move: max and min are swapped, or a sign is missing at the root",
    "swapped": "max and min are swapped below the root, so the opponent seems to be helping you",
    "selfish": "each player seems to want the same thing: flip the sign, or max and min, every ply",
    "odd": "a value is taken from the wrong side at odd depths",
    "even": "a value is taken from the wrong side at even depths",
    "odd guess": "the heuristic is taken from the wrong side at odd depths",
    "even guess": "the heuristic is taken from the wrong side at even depths",
    "odd end": "a finished game's value is taken from the wrong side at odd depths",
    "even end": "a finished game's value is taken from the wrong side at even depths",
    "for X": "it takes values from X's side, even when O is to move",
    "deeper": "the depth is off by one: it looks a ply too far. Depth 1 scores each of your moves",
    "shallower": "the depth is off by one: it stops a ply early",
    "draw lost": "a draw is scored as a loss",
    "draw won": "a draw is scored as a win",
    "guess ends": "it asks the heuristic about finished games; test `state.over` before the depth",
    "small win": "the heuristic can outweigh a win; make a win worth more than any guess",
    "dawdles": "it dawdles: a win is a win to it, however slow, and a loss however quick",
    "mover": "it asks the heuristic about whoever is to move at the leaf; always ask about the "
    "player at the root",
    "X's result": "it asks for X's utility, whoever is to move; ask for the mover's",
    "negated": "it negates the opponent's heuristic, but this one is not zero-sum: always ask "
    "about the player at the root",
}


@dataclass
class ReferenceSearch:
    """Minimax, valuing positions as one exercise does. Every value is for the root's player.

    A `bug` is a key of `MISTAKES`, which the search then makes. With "", it makes none.
    """

    win_value: float = 1.0
    cost_per_ply: float = 0.0  # what each ply takes off a win
    heuristic_scale: float = 1.0  # at any scale but 1, the heuristic is not zero-sum either

    def best_moves(self, case: SearchCase, bug: str = "") -> set[Move]:
        """Every move that a search with that bug might choose."""
        x_to_move = case.state.player == X
        if bug == "for X":
            if x_to_move:
                return self.best_moves(case)
            # It either helps X, or minimises X's value at every one of its turns.
            swapped = self.move_values(case.root, case.depth, "swapped")
            return self.best_moves(case, "worst") | _moves_worth(swapped, min(swapped.values()))
        if bug == "X's result":  # inside negamax, that is wrong at every other ply
            bug = "odd end" if x_to_move else "even end"
        values = self.move_values(case.root, case.depth, bug)
        target = min(values.values()) if bug == "worst" else max(values.values())
        return _moves_worth(values, target)

    def move_values(self, root: PuzzleNode, depth: float, bug: str = "") -> dict[Move, float]:
        """Each move's value, as a search with that bug would see it."""
        if bug == "deeper":
            depth += 1
        elif bug == "shallower" and depth > 1:
            depth -= 1

        @cache
        def value(node: PuzzleNode, ply: int) -> float:
            if ply >= depth and (node.children or bug == "guess ends"):
                return self._unfinished_value(node, ply, bug)
            if not node.children:
                return self._finished_value(node, ply, bug)
            values = [value(child, ply + 1) for child in node.children.values()]
            return max(values) if _is_maximising(ply, bug) else min(values)

        return {move: value(child, 1) for move, child in root.children.items()}

    def _unfinished_value(self, node: PuzzleNode, ply: int, bug: str) -> float:
        parity = _parity(ply)
        value = node.heuristic_value
        if bug == "negated" and parity == "odd":
            value = -_opponents_heuristic(node)
        elif bug == "mover" and parity == "odd":
            value = _opponents_heuristic(node)
        elif bug in (parity, f"{parity} guess"):
            value = -value
        return self.heuristic_scale * value

    def _finished_value(self, node: PuzzleNode, ply: int, bug: str) -> float:
        parity = _parity(ply)
        result = node.result
        if bug == "draw lost" and result == 0:
            result = -1
        elif bug == "draw won" and result == 0:
            result = 1
        elif bug in (parity, f"{parity} end"):
            result = -result

        win_value = 1.0 if bug == "small win" else self.win_value
        if bug != "dawdles":
            win_value -= self.cost_per_ply * ply
        return result * win_value

    def heuristic(self, state: Puzzle | TicTacToe, player: int) -> float:
        """The one that the student's function is given."""
        if not isinstance(state, Puzzle):
            return self.heuristic_scale * board_heuristic(state, player)

        state.log.evaluated.append(state.node)
        if player == state.log.root_player:
            value = state.node.heuristic_value
        elif self.heuristic_scale == 1:
            value = -state.node.heuristic_value
        else:
            value = _opponents_heuristic(state.node)
        return self.heuristic_scale * value

    def describe_value(self, value: float, depth_limited: bool) -> str:
        """Words to follow "a move which": "draws", say, or "wins in 3"."""
        is_decided = abs(value) >= 0.95 * self.heuristic_scale
        if not is_decided:
            return f"is worth {value + 0.0:.3g} at this depth" if depth_limited else "draws"
        outcome = "wins" if value > 0 else "loses"
        if not self.cost_per_ply:
            return outcome
        plies = round((self.win_value - abs(value)) / self.cost_per_ply)
        return f"{outcome} in {plies}"


def _moves_worth(values: dict[Move, float], target: float) -> set[Move]:
    return {move for move, value in values.items() if math.isclose(value, target)}


def _parity(ply: int) -> str:
    return "odd" if ply % 2 == 1 else "even"


def _is_maximising(ply: int, bug: str) -> bool:
    if bug == "selfish":
        return True
    is_roots_turn = ply % 2 == 0
    return not is_roots_turn if bug == "swapped" else is_roots_turn


def _opponents_heuristic(node: PuzzleNode) -> float:
    """The opponent's value where the heuristic is not zero-sum: unrelated to the player's."""
    scrambled = round(node.heuristic_value * 70) % 19  # from 0 to 18
    return scrambled / 10 - 0.9
