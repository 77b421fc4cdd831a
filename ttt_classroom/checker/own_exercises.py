"""`ttt.exercise`: an instructor's own exercise, with a diagnosis like those of the course."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, TypeVar

from ttt_classroom.checker.attempt import FIXED_SEED, Arguments, Attempt, own_copy
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.exercises import EXERCISES, Exercise, load_checks
from ttt_classroom.checker.matching import Same, matches
from ttt_classroom.checker.run import plain_name

Function = TypeVar("Function", bound=Callable[..., Any])

_own_names: set[str] = set()


def exercise(
    cases: Callable[[Random], Iterable[Any]],
    *,
    mistakes: Mapping[str, Callable[..., Any]] | None = None,
    hint: str = "",
    same: Same = matches,
) -> Callable[[Function], Function]:
    """Put this above a right answer, and `ttt.check` will know an exercise of that name.

    `cases(rng)` gives the arguments of each call, the smallest first: a tuple or, for a function
    of one parameter, just the value. `mistakes` maps words for the student to a function that
    makes that mistake. `same(answer, expected)` says whether an answer will do.
    """
    wrong_answers = dict(mistakes or {})
    if not callable(cases):
        raise TypeError(f"cases must be a function of a random.Random, not {cases!r:.60}")
    if not all(isinstance(key, str) and callable(each) for key, each in wrong_answers.items()):
        raise TypeError("mistakes must be {words for the student: a function with that mistake}")

    def register(right_answer: Function) -> Function:
        name = plain_name(right_answer.__name__)
        if not name.isidentifier():
            raise ValueError("the exercise takes its name from the right answer, so write a def")
        parameters = tuple(inspect.signature(right_answer).parameters)
        load_checks()
        if name in EXERCISES and name not in _own_names:
            raise ValueError(f"the course has an exercise called {name!r}; give yours another name")

        def make_cases(rng: Random) -> list[Arguments]:
            return _as_arguments(cases(rng), parameters)

        def reference(*case: object, bug: str = "") -> object:
            return (wrong_answers[bug] if bug else right_answer)(*map(own_copy, case))

        def check(attempt: Attempt) -> None:
            compare(attempt, make_cases, reference, same)

        _require_mistakes_to_show(make_cases(Random(FIXED_SEED)), reference, wrong_answers, same)
        causes = {words: words for words in wrong_answers}
        EXERCISES[name] = Exercise(parameters, check, causes, hint)
        _own_names.add(name)
        return right_answer

    return register


def _as_arguments(cases: Iterable[Any], parameters: tuple[str, ...]) -> list[Arguments]:
    calls = [(case,) if len(parameters) == 1 else case for case in cases]
    if not calls:
        raise ValueError("cases gave no cases, so any answer would pass")
    for call in calls:
        if not isinstance(call, tuple | list) or len(call) != len(parameters):
            raise ValueError(f"each case must be ({', '.join(parameters)}), not {call!r:.60}")
    return [tuple(call) for call in calls]


def _require_mistakes_to_show(
    cases: list[Arguments], reference: Callable[..., object], bugs: Iterable[str], same: Same
) -> None:
    for bug in bugs:
        if all(same(reference(*case, bug=bug), reference(*case)) for case in cases):
            raise ValueError(f"no case shows up the mistake {bug!r}, so it would pass; add one")
