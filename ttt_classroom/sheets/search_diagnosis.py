"""Trying a student's search on ever harder cases and, if it chooses a wrong move, finding out why.

Each stage adds one difficulty. So the stage at which an answer first fails is itself evidence.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.comparison import only_fitting
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.sheets import search_cases
from ttt_classroom.sheets.puzzles import PuzzleNode, leaves, start_puzzle
from ttt_classroom.sheets.search_cases import SearchCase
from ttt_classroom.sheets.search_reference import ReferenceSearch
from ttt_classroom.sheets.search_trials import Trial

# These are known by what a search looks at, and not only by what it chooses.
OBSERVED = {
    "first only": "it tries only the first move at the root, as happens when a `return` is inside "
    "the loop",
    "last": "it always gives the last move that it tried, whatever the values, so the best so far "
    "is not being kept",
    "tie": "at the root, it takes a bound for a tie. A move that was cut off may be far worse than "
    "the number that came back, so change your choice only for a strictly better one",
    "unsafe cut": "it cuts off moves that matter. A cut is safe only when the player one ply up "
    "already has something at least as good, so look at the alpha and beta that each call is given",
    "cached bound": "it goes wrong only where a position can be reached in two ways. After a cut, "
    "a value is only a bound, and a stored bound is being used as if it were exact",
}
STALE = {"stale": "it uses a value that it stored in an earlier call, for another depth"}

CLEAR_MARGIN = math.log(100)  # one bug must make the choices 100 times as likely as any other

MakeCases = Callable[[Random, bool], list[SearchCase]]


@dataclass
class SearchCheck:
    attempt: Attempt
    reference: ReferenceSearch

    @property
    def has_depth(self) -> bool:
        return "depth" in self.attempt.exercise.parameters

    def run(self) -> None:
        self._try_plain_trees()
        self._try_transpositions()
        if self.has_depth:
            self._try_one_game_at_several_depths()
        for trial in self._trials(search_cases.long_games):
            if not trial.fits():
                raise trial.as_wrong_answer("", "it is right about every game of a few plies")
        for trial in self._trials(search_cases.real_positions):
            if not trial.fits():
                raise trial.as_wrong_answer("", "it is right about all the made-up games")

    def _ask(self, case: SearchCase) -> Trial:
        return Trial.run(self.attempt, self.reference, case)

    def _trials(self, make: MakeCases) -> Iterator[Trial]:
        return map(self._ask, self.attempt.cases(lambda rng: make(rng, self.has_depth), key=make))

    def _try_plain_trees(self) -> None:
        trials, remaining = [], self._trials(search_cases.plain_trees)
        for trial in remaining:
            trials.append(trial)
            if trial.fits():
                continue
            if not self.attempt.explains:
                raise WrongAnswer("", "is wrong")
            mistake = ""
            with suppress(WrongAnswer):  # if it crashes on a larger case, the small one stands
                trials.extend(remaining)
                mistake = self._mistake_in(trials)
                trial = self._smallest_like(trial)
            raise trial.as_wrong_answer(mistake, "" if mistake else _pattern_in(trials))

    def _smallest_like(self, failure: Trial) -> Trial:
        """Leave out one move after another, for as long as the answer still goes wrong."""
        for root in search_cases.with_one_move_less(failure.case.root, failure.case.depth):
            trial = self._ask(replace(failure.case, root=root))
            if len(root.children) > 1 and not trial.fits():
                return self._smallest_like(trial)
        return failure

    def _mistake_in(self, trials: list[Trial]) -> str:
        if all(trial.moves_tried() == [trial.choice] for trial in trials):
            return "first only"
        if all(trial.moves_tried()[-1:] == [trial.choice] for trial in trials):
            return "last"

        mistakes = self.attempt.exercise.mistakes
        imitated = {key: text for key, text in mistakes.items() if key not in OBSERVED}
        surprises = {key: _surprise(trials, key) for key in imitated}
        least = min(surprises.values())
        if least < math.inf:
            return only_fitting(imitated, lambda key: surprises[key] < least + CLEAR_MARGIN)

        failures = [trial for trial in trials if not trial.fits()]
        if self._takes_every_bound_for_a_tie(trials, failures):
            return "tie"
        if any(trial.choice is None or not trial.skipped() for trial in failures):
            return ""
        if all(map(_had_seen_as_good, failures)):
            return "tie" if self._switches_on_a_tie() else ""
        is_cut = _skips_by_value(trials) and not any(map(_had_seen_better, failures))
        return "unsafe cut" if is_cut else ""

    def _takes_every_bound_for_a_tie(self, trials: list[Trial], failures: list[Trial]) -> bool:
        """Some searches return alpha itself for any worse move, so the last looks as good."""
        return (
            all(trial.lines_searched()[-1:] == [trial.choice] for trial in failures)
            and not any(trial.case.is_one_ply for trial in failures)
            and any(trial.skipped() for trial in trials)
            and self._switches_on_a_tie()
        )

    def _switches_on_a_tie(self) -> bool:
        """Among equal moves, does it ever give up the first that it tried for a later one?"""
        four_draws = SearchCase(PuzzleNode(leaves(0, 0, 0, 0)), 1 if self.has_depth else math.inf)
        trials = [self._ask(four_draws) for _ in range(8)]
        return any(trial.moves_tried()[:1] != [trial.choice] for trial in trials)

    def _try_transpositions(self) -> None:
        for trial in self._trials(search_cases.shared_trees):
            if trial.fits():
                continue
            plain_root = search_cases.without_transpositions(trial.case.root)
            retries = [self._ask(replace(trial.case, root=plain_root)) for _ in range(10)]
            for retry in retries:
                if not retry.fits():
                    raise self._smallest_like(retry).as_wrong_answer("")
            prunes = any(retry.skipped() for retry in retries)
            seen = "it is right about the same game if no position can be reached in two ways"
            raise trial.as_wrong_answer("cached bound" if prunes else "", seen)

    def _try_one_game_at_several_depths(self) -> None:
        for case in self.attempt.cases(_deep_trees):
            state = start_puzzle(case.root, case.player)
            for depth in 1, 2, 3:
                trial = Trial.run(self.attempt, self.reference, replace(case, depth=depth), state)
                if not trial.fits():
                    is_right_afresh = self._ask(trial.case).fits()
                    seen = "it is right about this game when it has not been asked about it before"
                    raise trial.as_wrong_answer(*(("stale", seen) if is_right_afresh else ("",)))


def _deep_trees(rng: Random) -> list[SearchCase]:
    return [case for case in search_cases.plain_trees(rng, True) if case.depth == 3][:15]


def _surprise(trials: list[Trial], bug: str) -> float:
    """How poorly a bug explains the choices. It is infinite if the bug does not explain them.

    Some bugs make many moves look alike, and so would fit any answer. So each choice counts for
    more, the fewer there were to allow. The answer must also fail nearly as often as the bug.
    """
    surprise = expected_failures = failures = 0.0
    for trial in trials:
        allowed = trial.reference.choices(trial.case, bug)
        if trial.choice not in allowed:
            return math.inf
        right = trial.reference.choices(trial.case)
        surprise += math.log(len(allowed))
        expected_failures += len(allowed - right) / len(allowed)
        failures += trial.choice not in right
    return surprise if failures > expected_failures / 2 else math.inf


def _skips_by_value(trials: list[Trial]) -> bool:
    """Does it sometimes try all of three moves, at each ply? If not, its loop is just too short."""
    return all(
        any(
            len(node.children) == 3 and set(node.children) <= set(trial.visited)
            for trial in trials
            for node in (trial.case.root.nodes_at(ply) if ply else [trial.case.root])
        )
        for ply in (0, 1)
    )


def _chosen_and_rival(trial: Trial) -> tuple[float, float]:
    """From what it looked at: the most that its move could be worth, and the best sure value."""
    bounds = [trial.bounds(child) for child in trial.case.root.children]
    _, most = bounds.pop(trial.choice or 0)
    return most, max(least for least, _ in bounds)


def _had_seen_as_good(trial: Trial) -> bool:
    most, rival = _chosen_and_rival(trial)
    return rival >= most and trial.skipped(trial.case.root.children[trial.choice or 0])


def _had_seen_better(trial: Trial) -> bool:
    most, rival = _chosen_and_rival(trial)
    return rival > most and not trial.skipped(trial.case.root.children[trial.choice or 0])


def _pattern_in(trials: list[Trial]) -> str:
    failures = [trial for trial in trials if not trial.fits()]
    pattern = f"it goes wrong in {len(failures)} of {len(trials)} small games"
    players = {trial.case.player for trial in failures}
    if len(failures) > 10 and len(players) == 1:
        pattern += f", but only when {'XO'[players.pop() - 1]} is to move"
    elif not any(trial.case.is_one_ply for trial in failures):
        pattern += ", but never when it has to look only one ply ahead"
    return pattern
