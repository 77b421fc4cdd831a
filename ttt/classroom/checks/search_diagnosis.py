"""Trying a student's search on every case and, if it chooses a wrong move, working out why."""

import math
from dataclasses import dataclass

from ttt.classroom.attempt import Arguments, Attempt
from ttt.classroom.checks.search_cases import (
    SearchCase,
    puzzle_case,
    search_cases,
    without_transpositions,
)
from ttt.classroom.checks.search_reference import MISTAKES, ReferenceSearch
from ttt.classroom.comparison import as_legal_move, find_mistake
from ttt.classroom.diagnosis import WrongAnswer
from ttt.classroom.puzzles import Puzzle, PuzzleNode, leaves, parent_of
from ttt.formats.moves import listed, square_name

CACHED_BOUND = (
    "it fails only where a position can be reached in two ways, so a bound is cached as an exact "
    "value. Store whether each entry is exact, a lower bound or an upper bound"
)
BOUND_AS_TIE = (
    "at the root you treat a bound as a tie. A move that was cut off may be far worse than "
    "the value that it returned, so change your choice only for a strictly better one"
)
SKIPPED_LINES = (
    "it skips lines that matter, or combines their values wrongly. Work this tree by hand; if "
    "you prune, check that alpha and beta swap places and signs at each ply"
)


@dataclass
class SearchCheck:
    """Holds a student's search to the reference."""

    attempt: Attempt
    reference: ReferenceSearch
    depth_limited: bool  # is the student's function given a depth and a heuristic?

    def run(self) -> None:
        cases = search_cases(self.attempt.rng, self.depth_limited)
        for case in cases:
            if isinstance(case.state, Puzzle):
                case.state.log.heuristic_scale = self.reference.heuristic_scale
            self._ask(case)
        failures = [case for case in cases if not self._fits(case)]
        if not failures:
            return

        smallest = failures[0]
        cause = self._likely_cause(cases, failures)
        values = self.reference.move_values(smallest.root, smallest.depth)
        chosen_value = self.reference.describe_value(values[smallest.answer], self.depth_limited)
        best_value = self.reference.describe_value(max(values.values()), self.depth_limited)
        best_moves = sorted(self.reference.best_moves(smallest))
        any_best_move = listed(best_moves).replace(" and ", " or ")
        raise WrongAnswer(
            self.attempt.describe_call(self._arguments(smallest)),
            f"played {square_name(smallest.answer)}, which {chosen_value}",
            f"{any_best_move}, which {best_value}",
            cause,
        )

    def _arguments(self, case: SearchCase) -> Arguments:
        if self.depth_limited:
            return case.state, case.depth, self.reference.heuristic
        return (case.state,)

    def _ask(self, case: SearchCase) -> None:
        """Call the student's function, and keep its move in the case."""
        answer = self.attempt(*self._arguments(case))
        case.answer = as_legal_move(self.attempt, answer, case.state)

    def _fits(self, case: SearchCase, bug: str = "") -> bool:
        """Might a search with that bug, or by default with none, have chosen the same move?"""
        return case.answer in self.reference.best_moves(case, bug)

    def _likely_cause(self, cases: list[SearchCase], failures: list[SearchCase]) -> str:
        failures = failures + self._failures_without_transpositions(failures)
        switches_on_ties = any(self._switches_on_a_tie() for _ in range(8))

        # A game that still goes wrong without its transpositions has some fault other than a cache.
        failed_trees = [case for case in failures if case.is_plain_tree]
        if not failed_trees:
            return CACHED_BOUND

        def explains_every_answer(bug: str) -> bool:
            return all(self._fits(case, bug) for case in failures + cases)

        mistake = find_mistake(MISTAKES, explains_every_answer)
        if mistake:
            return mistake

        # No slip of sign or depth fits, so ask what the search had seen when it went wrong.
        knew_better = [case for case in failed_trees if self._knew_better(case)]
        if switches_on_ties and len(knew_better) >= len(failed_trees) / 2:
            return BOUND_AS_TIE
        return SKIPPED_LINES

    def _failures_without_transpositions(self, failures: list[SearchCase]) -> list[SearchCase]:
        """Try some failed puzzles again as plain trees, and return those that still fail."""
        failed_puzzles = [case for case in failures if isinstance(case.state, Puzzle)]
        still_failing = []
        for case in failed_puzzles[:30]:
            retry = puzzle_case(without_transpositions(case.root), case.depth, self.attempt.rng)
            self._ask(retry)
            if not self._fits(retry):
                still_failing.append(retry)
        return still_failing

    def _switches_on_a_tie(self) -> bool:
        """Among equal moves, does it give up the first that it tried for a later one?"""
        four_draws = parent_of(leaves(0, 0, 0, 0))
        case = puzzle_case(four_draws, 1, self.attempt.rng)
        self._ask(case)
        chosen = four_draws.children[case.answer]
        return not case.visited or case.visited[0] is not chosen

    def _knew_better(self, case: SearchCase) -> bool:
        """Had it seen enough to be sure of getting as much as its own move could be worth?"""
        is_one_ply = case.size <= 1 + len(case.root.children)
        if is_one_ply:  # nothing can have been cut off
            return False
        bounds = {move: self._bounds(case, child, 1) for move, child in case.root.children.items()}
        best_lower_bound = max(lower for lower, _ in bounds.values())
        _, chosen_upper_bound = bounds[case.answer]
        return best_lower_bound >= chosen_upper_bound

    def _bounds(self, case: SearchCase, node: PuzzleNode, ply: int) -> tuple[float, float]:
        """The least and the most that a node can be worth, going by the nodes that were visited."""
        if node not in case.visited:
            return -math.inf, math.inf
        if not node.children:
            value = self.reference.win_value * node.result
            return value, value
        if ply == case.depth:
            value = self.reference.heuristic_scale * node.heuristic_value
            return value, value

        bounds = [self._bounds(case, child, ply + 1) for child in node.children.values()]
        lower_bounds = [lower for lower, _ in bounds]
        upper_bounds = [upper for _, upper in bounds]
        if ply % 2 == 0:
            return max(lower_bounds), max(upper_bounds)
        return min(lower_bounds), min(upper_bounds)
