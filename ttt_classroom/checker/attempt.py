"""A student's function, wrapped so that a check can call it and explain any error."""

import copy
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

import numpy as np

from ttt import seeds
from ttt.agents.base import search_disabled
from ttt.core.state import State
from ttt_classroom.checker.describing import PlainBoard
from ttt_classroom.checker.diagnosis import NotWrittenYet, WrongAnswer
from ttt_classroom.checker.exercises import Exercise
from ttt_classroom.checker.sources import has_no_return, is_students_file
from ttt_classroom.checker.time_limits import OutOfTime, deadline, processor_seconds

StudentFunction = Callable[..., Any]  # it may return anything, so a check must look first
Arguments = tuple[Any, ...]  # of one call
Case = TypeVar("Case")

FIXED_SEED = "fixed"
OURS = "ttt.", "ttt_classroom."  # how our modules' names begin
NO_SEARCHERS = "the library's own searchers do not run inside a check"


@dataclass
class Attempt:
    """One run of a check. Call it as you would the student's function."""

    function: StudentFunction
    exercise: Exercise
    seed: int
    call_seconds: float
    # Without `explains`, only the verdict is wanted, and a check stops at the first wrong answer.
    explains: bool = True
    known_cases: dict[object, list[Any]] = field(default_factory=dict)  # attempts may share it

    where: Arguments | str = ()  # the latest call
    has_run: bool = False
    slowest_call: float = 0.0
    _current_case: tuple[list[Any], int] | None = None

    def find_fault(self) -> WrongAnswer | None:
        """Run the check. The student's own random numbers are the same in every run."""
        self._started, self.has_run, self._current_case = processor_seconds(), True, None
        try:
            with seeds.preserve_rng():
                seeds.reseed(0)
                self.exercise.check(self)
        except WrongAnswer as fault:
            if fault.did == "returned None" and has_no_return(self.function):
                fault.mistake = "never returns"
            return fault
        except OutOfTime as stop:
            deadline.clear()
            did = f"was still running after {self.call_seconds:g} seconds, and was stopped"
            line = _students_line(stop)
            seen = f"it was at `{line}`" if line else ""
            return WrongAnswer(self.where, did, "an answer in a moment", seen=seen)
        finally:
            self._bring_current_case_forward()
        return None

    def __call__(self, *arguments: object) -> Any:
        copies = [own_copy(argument) for argument in arguments]
        with self.running(arguments):
            return self.function(*copies)

    @contextmanager
    def running(self, where: Arguments | str) -> Iterator[None]:
        """Surrounds any of the student's code. An error in it comes out as `WrongAnswer`."""
        self.where, began = where, processor_seconds()
        if began - self._started > self.exercise.total_seconds:
            did = f"took over {self.exercise.total_seconds:g} seconds in all, and was stopped"
            raise WrongAnswer("", did, "far less work than that")
        token = search_disabled.set(NO_SEARCHERS)
        deadline.set(self.call_seconds)
        try:
            yield
        except NotImplementedError:
            raise NotWrittenYet from None
        except (OutOfTime, WrongAnswer):
            raise
        except BaseException as error:  # exit() too
            raise _as_wrong_answer(error, where) from None
        finally:
            deadline.clear()
            search_disabled.reset(token)
        self.slowest_call = max(self.slowest_call, processor_seconds() - began)

    def cases(self, make: Callable[[Random], Iterable[Case]], key: object = None) -> Iterator[Case]:
        """The cases that `make` gives from a fixed seed, and then those from this check's seed.

        The fixed ones are enough to decide, so no seed is a lucky one.
        """
        key = key or make
        if key not in self.known_cases:
            fixed, extra = Random(FIXED_SEED), Random(seeds.derive(self.seed))
            self.known_cases[key] = [*make(fixed), *make(extra)]
        return self.in_turn(self.known_cases[key])

    def in_turn(self, cases: list[Case]) -> Iterator[Case]:
        for index, case in enumerate(cases):
            self._current_case = cases, index
            yield case
        self._current_case = None

    def _bring_current_case_forward(self) -> None:
        """A case that has just refuted one version of an answer is likely to refute the next."""
        if self._current_case and not self.explains:
            cases, index = self._current_case
            cases.insert(0, cases.pop(index))


def own_copy(value: object) -> object:
    """The check needs its cases afterwards, whatever the student's function does to them."""
    if isinstance(value, PlainBoard):
        return tuple(value)
    if isinstance(value, list):
        return copy.deepcopy(list(value))  # a plain list, even if ours is marked for drawing
    if isinstance(value, dict | np.ndarray):
        return copy.deepcopy(value)
    return value


def _as_wrong_answer(error: BaseException, where: Arguments | str) -> WrongAnswer:
    line = _students_line(error)
    did = f"raised {type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
    if line:
        did += f", at `{line}`"

    mistake = seen = ""
    if isinstance(error, RecursionError):
        mistake = "endless recursion"
    elif str(error) == NO_SEARCHERS:
        mistake = "library"
    elif isinstance(error, AttributeError) and error.name in ("board", "size", "k", "reverse"):
        is_ours = isinstance(error.obj, State) and type(error.obj).__module__.startswith(OURS)
        mistake = "one game" if is_ours else ""
    elif isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
        seen = f"nothing is called `{error.name}`. Is it misspelt, or has its cell not been run?"
    return WrongAnswer(where, did, mistake=mistake, seen=seen)


def _students_line(error: BaseException) -> str | None:
    """The last line of the student's own code that ran, if it can be found."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_students_file(frame.f_code.co_filename):
            return traceback.FrameSummary(frame.f_code.co_filename, number, "").line
    return None
