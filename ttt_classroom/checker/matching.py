"""Whether a student's answer is the expected one and, if it is not, where the two differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from ttt.core.state import Move, State
from ttt.formats.moves import is_pair, square_name
from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer

Same = Callable[[Any, Any], bool]  # given an answer, and then the expected one

NOT_EVEN_THE_RIGHT_KIND = TypeError, ValueError, AttributeError, OverflowError


def matches(answer: Any, expected: object, tolerance: float = 1e-5) -> bool:
    """Equal, give or take rounding and the difference between lists, tuples and arrays."""
    with suppress(*NOT_EVEN_THE_RIGHT_KIND):
        if isinstance(expected, set | frozenset):  # in any order, but with nothing repeated
            return Counter(_items(answer)) == Counter(expected)
        if isinstance(expected, Mapping):  # a key that is left out counts as 0
            keys = answer.keys() | expected.keys()
            return all(matches(answer.get(key, 0), expected.get(key, 0), tolerance) for key in keys)
        if isinstance(expected, list | tuple):
            parts = zip(answer, expected, strict=True)
            is_sequence = not isinstance(answer, Mapping | str)
            return is_sequence and all(matches(*pair, tolerance) for pair in parts)
        if isinstance(expected, Real | np.ndarray | np.number):
            return _same_numbers(answer, expected, tolerance)
        return bool(answer == expected)
    return False


def _items(answer: Iterable[object]) -> list[object]:
    return [tuple(item) if isinstance(item, list | np.ndarray) else item for item in answer]


def _same_numbers(answer: object, expected: object, tolerance: float) -> bool:
    if answer is None or isinstance(answer, str):
        return False
    given, wanted = np.asarray(answer, float), np.asarray(expected, float)
    relative = 0 if isinstance(expected, int) else tolerance  # a large count must still be exact
    return given.shape == wanted.shape and np.allclose(given, wanted, relative, tolerance / 10)


def as_number(answer: Any) -> float | None:
    """None for anything but one number. NaN, which NumPy gives for 0 / 0, is not one."""
    with suppress(*NOT_EVEN_THE_RIGHT_KIND):
        if np.shape(answer) == () and not isinstance(answer, str) and not np.isnan(float(answer)):
            return float(answer)
    return None


def difference(answer: Any, expected: Any) -> str:
    """Words to follow "The check saw that", or "" if there is no more to say than meets the eye."""
    with suppress(*NOT_EVEN_THE_RIGHT_KIND):
        if isinstance(expected, set | frozenset):
            return _different_items(_items(answer), set(expected))
        if isinstance(expected, Mapping):
            for key in [*expected, *answer]:
                given, wanted = answer.get(key, 0), expected.get(key, 0)
                if not matches(given, wanted):
                    return f"the first entry to differ is that for {describe(key)}"
        if np.shape(answer) != np.shape(expected) and np.ndim(answer) > 0:
            if np.ndim(answer) == np.ndim(expected) == 1:
                return f"its length is {len(answer)}, and should be {len(expected)}"
            return f"its shape is {np.shape(answer)}, and should be {np.shape(expected)}"
        if np.ndim(answer) > 0 and len(expected) > 2:
            wrong = [
                place for place, pair in enumerate(zip(answer, expected)) if not matches(*pair)
            ]
            return f"they first differ at index {wrong[0]}" if wrong else ""
    return ""


def _different_items(items: list[object], expected: set[object]) -> str:
    missing, extra = expected - set(items), set(items) - expected
    facts = []
    if missing:
        facts.append(f"it leaves out {describe(missing)[1:-1]}")
    if extra:
        facts.append(f"it should not have {describe(extra)[1:-1]}")
    return ", and ".join(facts) or "it has the right ones, but repeats some"


def as_legal_move(attempt: Attempt, answer: Any, state: State) -> Move:
    """The latest call's answer as `state.moves()` writes it. It may have been a name, like "b2"."""
    moves = list(state.moves())
    for move in moves:
        if matches(answer, move) or (isinstance(answer, str) and answer == square_name(move)):
            return move

    mistake = _kind_of_non_move(answer, state)
    did = "returned a position" if mistake == "next state" else f"returned {describe(answer)}"
    expected = f"one of the legal moves, which are {describe(moves)[1:-1]}"
    raise WrongAnswer(attempt.where, did, expected, mistake)


def _kind_of_non_move(answer: Any, state: State) -> str:
    def is_legal(value: object) -> bool:
        return any(matches(value, move) for move in state.moves())

    if isinstance(answer, State):
        return "next state" if answer in map(state.play, state.moves()) else ""
    if as_number(answer) is not None:
        return "number" if is_pair(state.moves()[0]) else ""
    if isinstance(answer, list | tuple | set | dict) and answer:
        if all(map(is_legal, answer)):
            return "several moves"
        if len(answer) == 2 and any(map(is_legal, answer)):
            has_value = any(as_number(part) is not None for part in answer)
            return "move and value" if has_value else ""
    if is_pair(answer) and hasattr(state, "board"):
        with suppress(IndexError):
            return "taken square" if min(answer) >= 0 and state.board[answer] else ""
    return ""
