"""A student's function, wrapped so that a check can call it and explain any error."""

import copy
import inspect
import math
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

import numpy as np

from ttt.agents.checks import refusal
from ttt.classroom.diagnosis import NotWrittenYet, WrongAnswer, describe

StudentFunction = Callable[..., object]  # it may return anything, so a check must look first
Arguments = tuple[object, ...]  # of one call


@dataclass
class Attempt:
    """Call it as you would the function. An error in the function comes back as `WrongAnswer`."""

    function: StudentFunction
    parameters: Sequence[str]
    rng: Random  # from which the check draws its cases
    latest_arguments: Arguments = ()
    call_started: float = math.inf  # by the clock; infinite while no call is in progress

    def __call__(self, *arguments: object) -> object:
        self.latest_arguments = arguments
        with self.running():
            copies = [_copy_if_mutable(argument) for argument in arguments]
            return self.function(*copies)

    def describe_call(self, arguments: Arguments | None = None) -> str:
        """A call's arguments, by default the latest call's, with boards and trees drawn."""
        if arguments is None:
            arguments = self.latest_arguments
        lines = []
        for name, value in zip(self.parameters, arguments):
            if callable(value):
                continue
            if name == "board" and isinstance(value, tuple):
                value = np.array(value)  # which prints one row to a line
            text = describe(value)
            separator = "\n" if "\n" in text else " "
            lines.append(f"{name} ={separator}{text}")
        return "\n".join(lines)

    @contextmanager
    def running(self, where: str = "") -> Iterator[None]:
        """Surrounds any of the student's code."""
        self.call_started = time.monotonic()
        token = refusal.set("the library's own searchers do not run inside a check: write your own")
        try:
            yield
        except NotImplementedError:
            raise NotWrittenYet from None
        except (Exception, SystemExit) as error:
            where = where or self.describe_call()
            did = self._describe_error(error)
            raise WrongAnswer(where, did, cause=_likely_cause(error)) from None
        finally:
            self.call_started = math.inf
            refusal.reset(token)

    def _describe_error(self, error: BaseException) -> str:
        text = f"raised {type(error).__name__}: {error}"
        line = self._failing_line(error)
        return f"{text}, at `{line}`" if line else text

    def _failing_line(self, error: BaseException) -> str | None:
        """The last line of the student's own code that ran, if it can be found."""
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        if code is None:
            return None
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename == code.co_filename:
                return frame.line
        return None


def _copy_if_mutable(value: object) -> object:
    """The check needs its cases afterwards, whatever the student's function does to them."""
    if isinstance(value, list | dict | np.ndarray):
        return copy.deepcopy(value)
    return value


def _likely_cause(error: BaseException) -> str:
    text = str(error)
    if isinstance(error, RecursionError):
        return "the recursion never stops; test for the end first, and recurse on the next state"
    if "Puzzle" in text and isinstance(error, AttributeError):
        return "the check uses other games too, so rely only on what every ttt.State has"
    if "empty" in text and isinstance(error, ValueError | IndexError):
        return "it asks for a move where there is none; test `state.over` first"
    if "NoneType" in text or isinstance(error, UnboundLocalError):
        return "some path sets or returns no value, as when every move loses"
    return ""
