"""Finding the line at fault, by trying small changes to an answer until one of them passes.

A check knows only the mistakes that its author thought of. This finds others, and what it says is
proved: the changed answer did pass. The student is told the line, and is left to make the change.
"""

import ast
import linecache
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import CodeType, FunctionType

from ttt_classroom.checker.attempt import Attempt, StudentFunction
from ttt_classroom.checker.diagnosis import NotWrittenYet
from ttt_classroom.checker.edits import edits
from ttt_classroom.checker.exercises import EXERCISES
from ttt_classroom.checker.sources import functions_of, nested_code, parts_of
from ttt_classroom.checker.time_limits import processor_seconds

SEARCH_SECONDS = 5.0  # of the processor's time, after which no more changes are tried
MOST_LINES = 3
SHORTEST_LIMIT = 0.05  # on one call of a changed answer, which may well never end

FreshCopy = Callable[[], StudentFunction]  # the answer as it was, with nothing in its caches


def find_lines(failed: Attempt, fresh_copy: FreshCopy) -> dict[str, str]:
    """The text of each line that can mend the answer, with what is wrong with it, if that is sure.

    The search goes on after the first, since a change in one place can hide a fault in another.
    """
    give_up_at = processor_seconds() + SEARCH_SECONDS
    call_seconds = min(failed.call_seconds, max(SHORTEST_LIMIT, 20 * failed.slowest_call))
    trial = replace(failed, explains=False, call_seconds=call_seconds)

    def passes(module: ast.Module, filename: str) -> bool:
        # Changed code can do anything, such as handing the check something that breaks it.
        with suppress(Exception, NotWrittenYet), _changed(fresh_copy(), module, filename) as answer:
            return replace(trial, function=answer).find_fault() is None
        return False

    searches = []
    for filename, module in _definitions(failed.function):
        if passes(module, filename):  # with no change at all, so a pass would prove nothing
            return {}
        searches.append((filename, module, edits(module)))

    found: dict[str, str] = {}
    while searches and processor_seconds() < give_up_at and len(found) < MOST_LINES:
        filename, module, remaining = search = searches.pop(0)  # the functions take turns
        edit = next(remaining, None)
        if edit is None:
            continue
        line = linecache.getline(filename, edit.line).strip()
        if found.get(line) not in (edit.fault, "") and passes(module, filename):
            found[line] = "" if line in found else edit.fault
        searches.append(search)
    return found


def _definitions(answer: StudentFunction) -> list[tuple[str, ast.Module]]:
    """Each `def` or `class` that the answer uses, as a module of its own, with its file's name."""
    found: dict[tuple[str, int], ast.Module] = {}
    for function in functions_of(answer):
        if function is not answer and function.__name__ in EXERCISES:
            continue  # it has a check of its own
        filename, line = function.__code__.co_filename, function.__code__.co_firstlineno
        with suppress(SyntaxError):  # a notebook's cell need not be plain Python
            for statement in ast.parse("".join(linecache.getlines(filename))).body:
                if line <= (statement.end_lineno or 0):
                    found[filename, statement.lineno] = ast.Module([statement], [])
                    break
    return [(filename, module) for (filename, _), module in found.items()]


@contextmanager
def _changed(
    answer: StudentFunction, module: ast.Module, filename: str
) -> Iterator[StudentFunction]:
    """For a while, the answer's functions run the module's code in place of their own."""
    with warnings.catch_warnings(action="ignore"):
        compiled = compile(ast.fix_missing_locations(module), filename, "exec", dont_inherit=True)
    new_code = {_identity(code): code for code in nested_code(compiled)}
    for part in parts_of(answer):
        if hasattr(part, "cache_clear") and not isinstance(part, type):
            part.cache_clear()

    old_code: dict[FunctionType, CodeType] = {}
    try:
        for function in functions_of(answer):
            old_code[function] = function.__code__
            function.__code__ = new_code.get(_identity(function.__code__), function.__code__)
        yield answer
    finally:
        for function, code in old_code.items():
            function.__code__ = code


def _identity(code: CodeType) -> tuple[str, str, int]:
    return code.co_filename, code.co_qualname, code.co_firstlineno
