"""The list of exercises, to which each check adds itself."""

from collections.abc import Callable
from dataclasses import dataclass

from ttt.classroom.attempt import Attempt

Check = Callable[[Attempt], None]  # it returns if the answer is right, or raises WrongAnswer


@dataclass(frozen=True)
class Exercise:
    parameters: tuple[str, ...]  # of the function that the student writes
    check: Check


EXERCISES: dict[str, Exercise] = {}


def exercise(*parameters: str) -> Callable[[Check], None]:
    """Register a check under its function's name, for an answer with these parameters."""

    def register(check: Check) -> None:
        EXERCISES[check.__name__] = Exercise(parameters, check)

    return register
