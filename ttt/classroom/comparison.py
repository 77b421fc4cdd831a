"""Comparing a student's answers with the right ones, and with those that known mistakes give."""

from collections.abc import Callable, Iterable, Mapping
from typing import cast

import numpy as np

from ttt.classroom.attempt import Arguments, Attempt
from ttt.classroom.diagnosis import NO_MOVE, WrongAnswer, cause_if_none, describe
from ttt.core.state import Move, State
from ttt.formats.moves import listed, square_name

# Each key is a `bug` that a reference answer can make on purpose. Its text is for the student.
Mistakes = Mapping[str, str]


def compare(
    attempt: Attempt,
    cases: Iterable[Arguments],
    reference: Callable[..., object],
    mistakes: Mistakes,
    hint: str,
) -> None:
    """Hold the attempt to `reference` on cases that run from small to large.

    `reference(..., bug=key)` makes the mistake that `mistakes[key]` describes. A mistake is named
    only if it explains every one of the student's answers.
    """
    answers = [(case, attempt(*case)) for case in cases]

    def explains_every_answer(bug: str) -> bool:
        return all(matches(answer, reference(*case, bug=bug)) for case, answer in answers)

    for case, answer in answers:
        expected = reference(*case)
        if not matches(answer, expected):
            where = attempt.describe_call(case)
            cause = find_mistake(mistakes, explains_every_answer) or cause_if_none(answer)
            did = f"returned {describe(answer)}"
            raise WrongAnswer(where, did, describe(expected), cause, hint)


def find_mistake(mistakes: Mistakes, explains_every_answer: Callable[[str], bool]) -> str:
    """The text of the first mistake that fits, or "" if none does."""
    for bug, text in mistakes.items():
        if explains_every_answer(bug):
            return text
    return ""


def matches(answer: object, expected: object) -> bool:
    """Equal, give or take rounding and the difference between lists, tuples and arrays."""
    try:
        if isinstance(expected, set):
            return _same_items(cast(Iterable[object], answer), expected)
        if isinstance(expected, Mapping):
            return _same_entries(cast(Mapping[object, object], answer), expected)
        if answer is None or expected is None or isinstance(answer, str):
            return answer is expected
        return _same_numbers(answer, expected)
    except (TypeError, ValueError, AttributeError):  # the answer is not even of the right kind
        return False


def _same_items(answer: Iterable[object], expected: set[object]) -> bool:
    """In any order, but with none of them repeated."""
    items = [tuple(item) if isinstance(item, list) else item for item in answer]
    return len(items) == len(expected) and set(items) == expected


def _same_entries(answer: Mapping[object, object], expected: Mapping[object, object]) -> bool:
    """A key that is left out counts as 0."""
    keys = set(answer) | set(expected)
    return all(matches(answer.get(key, 0), expected.get(key, 0)) for key in keys)


def _same_numbers(answer: object, expected: object) -> bool:
    given = np.asarray(answer, float)
    wanted = np.asarray(expected, float)
    if given.size == 0 and wanted.size == 0:
        return True
    return given.shape == wanted.shape and np.allclose(given, wanted, rtol=1e-5, atol=1e-6)


def as_legal_move(attempt: Attempt, answer: object, state: State) -> Move:
    """The latest call's answer as `state.moves()` writes it. It may have been a name, like "b2"."""
    for move in state.moves():
        is_its_name = isinstance(answer, str) and answer == square_name(move)
        if is_its_name or matches(answer, move):
            return move

    if answer is None:
        cause = NO_MOVE
    elif isinstance(answer, tuple) and all(isinstance(part, int) for part in answer):
        cause = "it chose an occupied square; choose only among state.moves()"
    else:
        cause = "return the move itself, without its value"
    expected = f"one of the legal moves, {listed(state.moves())}"
    raise WrongAnswer(attempt.describe_call(), f"returned {describe(answer)}", expected, cause)
