"""`ttt.check`: finds an exercise's check, runs it, and reports what it found."""

import difflib
import inspect
import os
from importlib import import_module
from random import Random

from ttt.arena import seeds
from ttt.classroom.attempt import Attempt, StudentFunction
from ttt.classroom.diagnosis import NotWrittenYet, WrongAnswer
from ttt.classroom.exercises import EXERCISES
from ttt.classroom.time_limits import run_with_time_limits
from ttt.interrupts import uninterrupted

# The modules in `checks`. Importing one registers its exercises.
TOPICS = "boards", "games", "chance", "monte_carlo", "search", "tree_search", "strategy", "learning"


def check(
    name: str,
    function: StudentFunction,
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
    _load_checks()
    name = _exercise_name(name)
    if draw and name != "alphabeta":
        raise ValueError('draw=True is for the exercise "alphabeta"')
    exercise = EXERCISES[name]
    seed = seeds.derive(seeds.settle(seed))
    attempt = Attempt(function, exercise.parameters, Random(seed))

    try:
        _require_signature(function, exercise.parameters)
        with seeds.borrowed():
            seeds.reseed(seed + 1)  # for the student's own random numbers
            if draw:
                _show_explored_trees(attempt)
            run_with_time_limits(exercise.check, attempt)
        return
    except WrongAnswer as diagnosis:
        message = f"{name} is not right yet.\n\n{diagnosis}"
    except NotWrittenYet:
        message = f"Still to do: {name}. Replace `raise NotImplementedError()` with your answer."
        is_grading = bool(os.environ.get("NBGRADER_EXECUTION"))  # set while validating, too
        if pending and not is_grading:
            print(message)
            return
    # Raised out here, it comes without the check's own traceback.
    raise AssertionError(message)


def _load_checks() -> None:
    """They wait until they are needed, to keep `import ttt` quick."""
    with uninterrupted():
        for topic in TOPICS:
            import_module(f"ttt.classroom.checks.{topic}")


def _exercise_name(given: str) -> str:
    """The name as `EXERCISES` has it: "Monte Carlo" is "monte_carlo"."""
    name = str(given).strip().lower()
    name = name.replace("-", "_").replace(" ", "_")
    if name in EXERCISES:
        return name
    nearest = difflib.get_close_matches(name, EXERCISES, n=1)
    advice = f"did you mean {nearest[0]!r}? " if nearest else ""
    known = ", ".join(sorted(EXERCISES))
    raise ValueError(f"there is no exercise {given!r}; {advice}the exercises are {known}")


def _require_signature(function: object, parameters: tuple[str, ...]) -> None:
    if not callable(function):
        cause = "pass the function itself, without calling it: no brackets after its name"
        raise WrongAnswer("", f"is {function!r:.60}, which cannot be called", cause=cause)
    try:
        signature = inspect.signature(function)
        signature.bind(*parameters)
    except TypeError:
        expected = f"its signature must be ({', '.join(parameters)})"
        raise WrongAnswer("", f"takes {signature}", expected) from None
    except ValueError:  # a built-in may not tell
        pass


def _show_explored_trees(attempt: Attempt) -> None:
    with uninterrupted():
        from IPython.display import display

        from ttt.classroom.checks.search_pictures import explored_trees

    pictures = run_with_time_limits(explored_trees, attempt)
    display(*pictures)
