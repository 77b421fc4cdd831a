"""Running a check so that an answer that never ends can be stopped."""

import ctypes
import io
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import TypeVar

from ttt.classroom.attempt import Attempt
from ttt.classroom.diagnosis import WrongAnswer

# Right answers take under a tenth of each.
CALL_SECONDS = 3.0  # for one call of the student's function
TOTAL_SECONDS = 30.0  # for the whole check

Result = TypeVar("Result")


class _Stop(BaseException):
    """Ends a check's thread. It is not an `Exception`, so `except Exception:` lets it through."""


class _DiscardedOutput(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def run_with_time_limits(check: Callable[[Attempt], Result], attempt: Attempt) -> Result:
    """Run a check in a thread, which can be stopped on any system, or at worst be left behind."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(check(attempt))
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    check_started = time.monotonic()
    with redirect_stdout(_DiscardedOutput()), redirect_stderr(_DiscardedOutput()):
        thread.start()
        try:
            while thread.is_alive():
                thread.join(0.05)
                _require_time_left(attempt, check_started)
        finally:
            _stop(thread)
    if errors:
        raise errors[0]
    return results[0]


def _require_time_left(attempt: Attempt, check_started: float) -> None:
    now = time.monotonic()
    if now - attempt.call_started > CALL_SECONDS:
        did = f"was still running after {CALL_SECONDS:g} seconds, and was stopped"
        cause = "an endless loop: does every pass move on, as in state = state.play(move)?"
        raise WrongAnswer(attempt.describe_call(), did, cause=cause)
    if now - check_started > TOTAL_SECONDS:
        did = f"is too slow: the check was stopped after {TOTAL_SECONDS:g} seconds"
        raise WrongAnswer("", did, cause="it does far more work than the exercise needs")


def _stop(thread: threading.Thread) -> None:
    """Python has no way to kill a thread, but its C interface can raise an exception in one."""
    thread_id = ctypes.c_ulong(thread.ident or 0)
    for _ in range(100):  # more than once, as a bare `except:` swallows it
        if not thread.is_alive():
            return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(_Stop))
        thread.join(0.005)
