"""`ttt.check`: runs an exercise's check, and stops an answer that never ends."""

import ctypes
import difflib
import inspect
import io
import os
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from random import Random
from typing import Any

from ttt.arena import seeds
from ttt.classroom.attempt import EXERCISES, Attempt, Unwritten, Wrong

CALL_SECONDS, TOTAL_SECONDS = 3.0, 30.0  # right answers take under a tenth of each
TOPICS = "games", "chance", "search", "tree_search", "strategy", "learning"


class _Stop(BaseException):
    pass


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def check(
    name: str,
    function: Callable[..., Any],
    *,
    seed: int = 0,
    pending: bool = False,
    draw: bool = False,
) -> None:
    """Pass quietly if `function` answers the exercise, or raise AssertionError with a diagnosis.

    Another `seed` gives other test cases. With `pending`, an answer that is not written yet gets a
    reminder and no error. For "alphabeta", `draw` shows the tree that the answer explores.
    """
    __tracebackhide__ = True
    for topic in TOPICS:
        import_module(f"ttt.classroom.checks.{topic}")
    key = str(name).strip().lower().replace("-", "_").replace(" ", "_")
    if key not in EXERCISES:
        near = difflib.get_close_matches(key, EXERCISES, 1)
        advice = f"did you mean {near[0]!r}? " if near else ""
        known = ", ".join(sorted(EXERCISES))
        raise ValueError(f"there is no exercise {name!r}; {advice}the exercises are {known}")
    if draw and key != "alphabeta":
        raise ValueError('draw=True is for the exercise "alphabeta"')
    exercise, seed = EXERCISES[key], seeds.derive(seeds.settle(seed))
    attempt = Attempt(function, exercise.parameters, Random(seed))
    try:
        _require_signature(function, exercise.parameters)
        with seeds.borrowed():
            seeds.reseed(seed + 1)
            if draw:
                from IPython.display import display

                from ttt.classroom.checks.search import explored

                display(*_supervised(explored, attempt))
            _supervised(exercise.examine, attempt)
        return
    except Wrong as wrong:
        message = f"{key} is not right yet.\n\n{wrong}"
    except Unwritten:
        message = f"Still to do: {key}. Replace `raise NotImplementedError()` with your answer."
        if pending and not os.environ.get("NBGRADER_EXECUTION"):  # set while grading or validating
            print(message)
            return
    raise AssertionError(message)


def _require_signature(function: Any, parameters: tuple[str, ...]) -> None:
    wanted = f"({', '.join(parameters)})"
    if not callable(function):
        cause = "pass the function itself, without calling it: no brackets after its name"
        raise Wrong("", f"is {function!r:.60}, which cannot be called", cause=cause)
    try:
        signature = inspect.signature(function)
        signature.bind(*parameters)
    except TypeError:
        raise Wrong("", f"takes {signature}", f"its signature must be {wanted}") from None
    except ValueError:  # a built-in may not tell
        pass


def _supervised(examine: Callable[[Attempt], Any], attempt: Attempt) -> Any:
    """Run a check in a thread, which can be stopped on any system, or at worst be left behind."""
    outcome: list[tuple[Any, BaseException | None]] = []

    def run() -> None:
        try:
            outcome.append((examine(attempt), None))
        except BaseException as error:
            outcome.append((None, error))

    thread, began = threading.Thread(target=run, daemon=True), time.monotonic()
    with redirect_stdout(_Nowhere()), redirect_stderr(_Nowhere()):
        thread.start()
        try:
            while thread.is_alive():
                thread.join(0.05)
                if time.monotonic() - attempt.since > CALL_SECONDS:
                    did = f"was still running after {CALL_SECONDS:g} seconds, and was stopped"
                    cause = (
                        "an endless loop: does every pass move on, as in state = state.play(move)?"
                    )
                    raise Wrong(attempt.where(), did, cause=cause)
                if time.monotonic() - began > TOTAL_SECONDS:
                    did = f"is too slow: the check was stopped after {TOTAL_SECONDS:g} seconds"
                    raise Wrong("", did, cause="it does far more work than the exercise needs")
        finally:
            for _ in range(100):  # more than once, as a bare `except:` swallows it
                if thread.is_alive():
                    target = ctypes.c_ulong(thread.ident or 0)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(_Stop))
                    thread.join(0.005)
    result, error = outcome[0]
    if error:
        raise error
    return result
