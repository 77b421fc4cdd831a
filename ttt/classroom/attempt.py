"""A student's function as the checks call it, and how they say what is wrong with it."""

import copy
import inspect
import math
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from textwrap import indent
from typing import Any

import numpy as np

from ttt.agents.checks import refusal
from ttt.core.mcts import TreeNode
from ttt.core.state import State
from ttt.formats.moves import is_pair, square_name
from ttt.games.tictactoe import TicTacToe


class Wrong(Exception):
    """The verdict: where an answer fails, what it did, what is right, and the likely cause."""

    def __init__(
        self, where: str, did: str, right: str = "", cause: str = "", hint: str = ""
    ) -> None:
        parts = {"Your function": did, "What is right:": right, "Likely cause:": cause}
        parts["Remember:"] = "" if cause else hint
        lines = [
            f"{label} {text}{'.' * (text[-1] != '?')}" for label, text in parts.items() if text
        ]
        super().__init__("\n".join([where, "", *lines]).strip())


class Unwritten(Exception):
    """The answer is still the stub that came with the sheet."""


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"
    if isinstance(value, set):
        return repr(sorted(value, key=repr))
    if isinstance(value, list) and value and all(isinstance(n, float) for n in value):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, TicTacToe) and (value.reverse or value.k != value.size):
        return f"{value}\n({value.k} in a row {'loses' if value.reverse else 'wins'})"
    if isinstance(value, TreeNode):
        below = (f"{move}: {shown(child)}" for move, child in value.children.items())
        return "\n".join([f"{value.visits} visits", *(indent(text, "    ") for text in below)])
    if is_pair(value):
        return f"{tuple(map(int, value))}, which is {square_name(value)}"
    text = str(value) if isinstance(value, State | np.ndarray) else repr(value)
    return text if len(text) < 1500 else f"{text[:1500]} ..."


@dataclass
class Attempt:
    """Call it as you would the function. Its failures come back as `Wrong`."""

    function: Callable[..., Any]
    parameters: Sequence[str]
    dice: Random
    arguments: tuple[Any, ...] = ()  # of the latest call
    since: float = math.inf  # when the call in progress began

    def where(self, arguments: Sequence[Any] | None = None) -> str:
        """A call's arguments, with boards and trees drawn."""
        lines = []
        for name, value in zip(self.parameters, self.arguments if arguments is None else arguments):
            if isinstance(value, tuple) and name == "board":
                value = np.array(value)
            if not callable(value):
                text = shown(value)
                lines.append(f"{name} =" + ("\n" if "\n" in text else " ") + text)
        return "\n".join(lines)

    def __call__(self, *arguments: Any) -> Any:
        self.arguments = arguments
        with self.running():
            return self.function(*(copy.deepcopy(a) if _mutable(a) else a for a in arguments))

    @contextmanager
    def running(self, where: str = "") -> Iterator[None]:
        """Surrounds any of the student's code."""
        self.since = time.monotonic()
        token = refusal.set("the library's own searchers do not run inside a check: write your own")
        try:
            yield
        except NotImplementedError:
            raise Unwritten from None
        except (Exception, SystemExit) as error:
            raise Wrong(where or self.where(), self._raised(error), cause=_cause(error)) from None
        finally:
            self.since = math.inf
            refusal.reset(token)

    def _raised(self, error: BaseException) -> str:
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if code and frame.filename == code.co_filename]
        at = f", at `{own[-1].line}`" if own and own[-1].line else ""
        return f"raised {type(error).__name__}: {error}{at}"


def _mutable(value: Any) -> bool:
    return isinstance(value, list | dict | np.ndarray)


def _cause(error: BaseException) -> str:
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


NOTHING = "a `return` is missing, on every path or on this one"


def same(answer: Any, right: Any) -> bool:
    """Equal, give or take rounding and the difference between lists, tuples and arrays."""
    try:
        if isinstance(right, set):
            items = [tuple(each) if isinstance(each, list) else each for each in answer]
            return len(items) == len(right) and set(items) == right
        if isinstance(right, Mapping):
            return all(same(answer.get(k, 0), right.get(k, 0)) for k in {*answer, *right})
        if answer is None or right is None or isinstance(answer, str):
            return answer is right
        mine, theirs = np.asarray(answer, float), np.asarray(right, float)
        if mine.size == theirs.size == 0:
            return True
        return mine.shape == theirs.shape and np.allclose(mine, theirs, 1e-5, 1e-6)
    except (TypeError, ValueError, AttributeError):
        return False


def compare(
    attempt: Attempt,
    cases: Iterable[tuple[Any, ...]],
    reference: Callable[..., Any],
    mistakes: Mapping[str, str],
    hint: str,
) -> None:
    """Hold the attempt to `reference` on cases that run from small to large.

    `reference(..., bug=key)` makes the mistake that `mistakes[key]` describes. A mistake is named
    only if it explains every one of the student's answers.
    """
    answers = [(case, attempt(*case)) for case in cases]
    for case, answer in answers:
        if not same(answer, right := reference(*case)):
            fitting = (
                text
                for bug, text in mistakes.items()
                if all(same(given, reference(*each, bug=bug)) for each, given in answers)
            )
            cause = next(fitting, NOTHING if answer is None else "")
            raise Wrong(attempt.where(case), f"returned {shown(answer)}", shown(right), cause, hint)


@dataclass(frozen=True)
class Exercise:
    parameters: tuple[str, ...]
    examine: Callable[[Attempt], None]


EXERCISES: dict[str, Exercise] = {}


def exercise(*parameters: str) -> Callable[[Callable[[Attempt], None]], None]:
    """Register a check under its function's name, for an answer with these parameters."""

    def register(examine: Callable[[Attempt], None]) -> None:
        EXERCISES[examine.__name__] = Exercise(parameters, examine)

    return register
