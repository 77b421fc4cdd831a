"""The minimax with which students' searches are compared, and the mistakes that it can imitate."""

import math
from dataclasses import dataclass
from functools import cache

from ttt.core.state import X
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode
from ttt_classroom.sheets.search_cases import SearchCase, board_heuristic

Choice = int | None  # a move's place in the list of moves, or None for no move

NO_FLIP = (
    "the sign is not flipped from one ply to the next. A value for the player to move is the "
    "opposite of the value for whoever moved before"
)
ZERO = "the best value so far starts at 0, so no move that is worth less can ever take its place"

ANY_SEARCH = {
    "worst": "it finds the right values, and then picks the worst move. At the root, max and min "
    "are swapped or a sign is missing",
    "swapped": "max and min are swapped below the root, so the opponent seems to be helping you",
    "selfish": "it takes the best for the same player at every ply, so the opponent seems to help",
    "gloomy": "below the root it takes the worst at every ply, even on the player's own turns",
    "no flip": NO_FLIP,
    "no flip, max": NO_FLIP,
    "odd end": "a game that ends on the root player's move is valued from the wrong side",
    "even end": "a game that ends on the opponent's move is valued from the wrong side",
    "for X": "it takes values from X's side, even when O is to move",
    "X's result": "it takes values from X's side, even when O is to move",
    "draw lost": "it values a draw as a loss",
    "draw won": "it values a draw as a win",
    "draw unseen": "it does not see that a drawn game is over, and counts it as lost for whoever "
    "would move next. A draw's `winner` is 0, which `if` takes as false",
    "zero": ZERO,
    "zero below": ZERO,
    "zero at root": ZERO,
    "no move": "it gives no move when every move loses. Even then, it must choose one",
    "first reply": "below the root it tries only the first move, as happens when a `return` is "
    "inside the loop",
    "last reply": "below the root it keeps the value of the last move, and not of the best one",
}
TO_A_DEPTH = {
    "odd": "values are taken from the wrong side after an odd number of plies",
    "even": "values are taken from the wrong side after an even number of plies",
    "odd guess": "the heuristic's value is taken from the wrong side at odd depths",
    "even guess": "the heuristic's value is taken from the wrong side at even depths",
    "deeper": "it looks one ply too far. Depth 1 must score the position after each of your moves",
    "shallower": "it stops one ply too early",
    "guess ends": "at the depth limit, it asks the heuristic even about a game that is over",
}
NOT_ZERO_SUM = {
    "small win": "the heuristic can outweigh a win, which must be worth more than any guess",
    "mover": "it asks the heuristic about whoever is to move at the leaf, and not about the "
    "player at the root",
    "negated": "it negates the opponent's heuristic, but this one is not zero-sum. Always ask "
    "about the player at the root",
}
COUNTING_PLIES = {
    "dawdles": "a win is a win to it, however slow, and a loss is a loss, however quick",
    "slowest": "it prefers slow wins and quick losses, which is the wrong way round",
    "hurries": "it prefers a quick end even when it is losing, and must then prefer a slow one",
}


@dataclass
class ReferenceSearch:
    """Minimax, valuing positions as one exercise does. Every value is for the root's player."""

    win_value: float = 1.0
    cost_per_ply: float = 0.0  # what each ply takes off a win
    heuristic_scale: float = 1.0  # at any scale but 1, the heuristic is not zero-sum either

    @property
    def _decisive(self) -> float:
        """Above any guess, and below any win."""
        return 0.95 * self.heuristic_scale

    def choices(self, case: SearchCase, bug: str = "") -> set[Choice]:
        """Everything that a search with that bug might choose."""
        if bug == "for X" and case.player != X:
            # It either helps X, or takes X's worst at each of its own turns.
            swapped = [-value for value in self.move_values(case, "swapped")]
            return self.choices(case, "worst") | _places_of_best(swapped)
        if bug == "X's result":  # inside negamax, that is wrong at every other ply
            bug = "odd end" if case.player == X else "even end"

        values = self.move_values(case, bug)
        if bug in ("worst", "no flip"):
            values = [-value for value in values]
        if bug in ("zero", "zero at root") and max(values) <= 0:
            return {None, 0}  # it finds no move, and may fall back on the first
        if bug == "no move" and max(values) <= -self._decisive:
            return {None}
        if max(values) == -math.inf:
            return {None, *range(len(values))}
        return _places_of_best(values)

    def move_values(self, case: SearchCase, bug: str = "") -> list[float]:
        return [self.value(child, 1, case.depth, bug) for child in case.root.children]

    def value(self, start: PuzzleNode, start_ply: int, depth: float, bug: str = "") -> float:
        depth = max(1, depth + {"deeper": 1, "shallower": -1}.get(bug, 0))

        @cache
        def value(node: PuzzleNode, ply: int) -> float:
            is_unseen = bug == "guess ends" or (bug == "draw unseen" and node.result == 0)
            if ply >= depth and (node.children or is_unseen):
                return self._guess(node, ply, bug)
            if not node.children:
                return self._result(node, ply, bug)
            values = [value(child, ply + 1) for child in node.children]
            if bug in ("first reply", "last reply"):
                return values[0 if bug == "first reply" else -1]
            if bug in ("zero", "zero below"):
                values.append(0)
            return max(values) if _takes_max(ply, bug) else min(values)

        return value(start, start_ply)

    def _guess(self, node: PuzzleNode, ply: int, bug: str) -> float:
        value = -node.guess if _is_wrong_side(ply, bug, "guess") else node.guess
        if ply % 2 == 1 and bug in ("negated", "mover"):
            value = _opponents_guess(node) * (-1 if bug == "negated" else 1)
        return self.heuristic_scale * value

    def _result(self, node: PuzzleNode, ply: int, bug: str) -> float:
        if node.result == 0 and bug == "draw unseen":
            return math.inf if ply % 2 == 1 else -math.inf
        result = node.result or {"draw lost": -1, "draw won": 1}.get(bug, 0)
        if _is_wrong_side(ply, bug, "end"):
            result = -result

        cost = self.cost_per_ply * ply
        cost *= {"dawdles": 0, "slowest": -1, "hurries": result}.get(bug, 1)
        return result * ((1.0 if bug == "small win" else self.win_value) - cost)

    def heuristic(self, state: Puzzle | TicTacToe, player: int) -> float:
        """The one that the student's function is given."""
        if not isinstance(state, Puzzle):
            return self.heuristic_scale * board_heuristic(state, player)

        state.log.evaluated.append(state.node)
        if player == state.log.root_player:
            value = state.node.guess
        elif self.heuristic_scale == 1:
            value = -state.node.guess
        else:
            value = _opponents_guess(state.node)
        return self.heuristic_scale * value

    def in_words(self, value: float, depth: float) -> str:
        """Words to follow "a move which": "draws", say, or "wins in 3"."""
        if abs(value) < self._decisive:
            return f"is worth {value + 0.0:.4g}" if depth < math.inf else "draws"
        outcome = "wins" if value > 0 else "loses"
        if not self.cost_per_ply:
            return outcome
        return f"{outcome} in {round((self.win_value - abs(value)) / self.cost_per_ply)}"


def _places_of_best(values: list[float]) -> set[Choice]:
    return {place for place, value in enumerate(values) if math.isclose(value, max(values))}


def _is_wrong_side(ply: int, bug: str, kind: str) -> bool:
    parity = "odd" if ply % 2 == 1 else "even"
    return bug in (parity, f"{parity} {kind}") or (bug.startswith("no flip") and parity == "odd")


def _takes_max(ply: int, bug: str) -> bool:
    if bug in ("selfish", "no flip", "no flip, max", "gloomy"):
        return bug != "gloomy"
    return (ply % 2 == 0) != (bug == "swapped")


def _opponents_guess(node: PuzzleNode) -> float:
    """The opponent's value where the heuristic is not zero-sum: unrelated to the player's."""
    scrambled = round(node.guess * 70) % 19  # from 0 to 18
    return scrambled / 10 - 0.9
