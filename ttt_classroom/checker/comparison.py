"""Comparing a student's answers with the right ones, and with those that known mistakes give."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, NoReturn

import numpy as np

from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.matching import Same, difference, matches

# Given a case and `bug=""`, it returns the right answer. Given a key of the exercise's mistakes as
# its `bug`, it makes that mistake on purpose.
Reference = Callable[..., object]


def compare(
    attempt: Attempt,
    make_cases: Callable[[Random], Iterable[Arguments]],
    reference: Reference,
    same: Same = matches,
    one_step_on: Callable[..., Iterable[Arguments]] | None = None,
) -> None:
    """Hold the attempt to `reference`, on cases that run from small to large.

    For a recursive function, `one_step_on(*case)` gives the cases that this one is worked out from.
    """
    for case in attempt.cases(make_cases):
        answer = attempt(*case)
        if not same(answer, reference(*case)):
            _Comparison(attempt, reference, same).explain(case, answer, make_cases, one_step_on)


def only_fitting(mistakes: Mapping[str, str], fits: Callable[[str], bool]) -> str:
    """The key of the mistake that fits the evidence, or "" if none does or if several do."""
    keys_by_text = {text: key for key, text in mistakes.items() if fits(key)}
    return keys_by_text.popitem()[1] if len(keys_by_text) == 1 else ""


class _Comparison:
    def __init__(self, attempt: Attempt, reference: Reference, same: Same) -> None:
        self.attempt, self.reference, self.same = attempt, reference, same

    def explain(
        self,
        case: Arguments,
        answer: object,
        make_cases: Callable[[Random], Iterable[Arguments]],
        one_step_on: Callable[..., Iterable[Arguments]] | None,
    ) -> NoReturn:
        if not self.attempt.explains:
            raise WrongAnswer(case, "is wrong")
        first_answer = describe(answer)  # in words, since a later call may change it
        if describe(self.attempt(*case)) != first_answer:
            right = describe(self.reference(*case))
            raise WrongAnswer(case, f"returned {first_answer}", right, "remembers")

        answers = [(case, answer)]
        with suppress(WrongAnswer):  # if it crashes on a larger case, the small one still stands
            for other in self.attempt.cases(make_cases):
                answers.append((other, self.attempt(*other)))

        seen = []
        if one_step_on:
            case, answer = self._first_wrong_step(case, answer, one_step_on)
            if list(one_step_on(*case)):
                seen.append("it is right about every position that is one move on from here")
        expected = self.reference(*case)
        seen.append(difference(answer, expected))
        did, facts = f"returned {describe(answer)}", ", and that ".join(filter(None, seen))
        raise WrongAnswer(case, did, describe(expected), self._mistake_in(answers), facts)

    def _first_wrong_step(
        self, case: Arguments, answer: object, one_step_on: Callable[..., Iterable[Arguments]]
    ) -> tuple[Arguments, object]:
        """Follow wrong answers down, to a case that is wrong although all those below are right."""
        for below in one_step_on(*case):
            answer_below = self.attempt(*below)
            if not self.same(answer_below, self.reference(*below)):
                return self._first_wrong_step(below, answer_below, one_step_on)
        return case, answer

    def _mistake_in(self, answers: list[tuple[Arguments, Any]]) -> str:
        def fits(reference: Reference) -> bool:
            with suppress(Exception), np.errstate(all="ignore"):  # a mistake may well crash
                return all(self.same(answer, reference(*case)) for case, answer in answers)
            return False

        mistakes = self.attempt.exercise.mistakes
        known = only_fitting(mistakes, lambda bug: fits(partial(self.reference, bug=bug)))
        if not known and fits(lambda *case: np.negative(self.reference(*case))):  # type: ignore[call-overload]
            return "opposite"
        return known
