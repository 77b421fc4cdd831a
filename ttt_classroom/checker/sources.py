"""Finding the functions that make up an answer, and their source."""

import ast
import functools
import inspect
import linecache
import os
import sysconfig
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType

Sources = dict[str, list[str]]  # the lines of each file or cell

_LIBRARIES = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    *(f"{Path(__file__).parents[2] / name}{os.sep}" for name in ("ttt", "ttt_classroom")),
)


def is_students_file(filename: str) -> bool:
    return not filename.startswith(_LIBRARIES) and bool(linecache.getlines(filename))


def parts_of(answer: object) -> list[object]:
    """The answer, and every function, class and cache of the student's that it uses."""
    found = [answer]
    for part in found:  # the list grows as we go
        for used in _used_by(part):
            is_code = callable(used) or isinstance(used, property | functools.cached_property)
            if is_code and not any(used is each for each in found):
                found.append(used)
    return found


def functions_of(answer: object) -> list[FunctionType]:
    functions = [part for part in parts_of(answer) if isinstance(part, FunctionType)]
    return [each for each in functions if is_students_file(each.__code__.co_filename)]


def _used_by(part: object) -> Iterator[object]:
    if isinstance(part, FunctionType):
        if is_students_file(part.__code__.co_filename):
            for code in nested_code(part.__code__):
                yield from (part.__globals__.get(name) for name in code.co_names)
            for cell in part.__closure__ or ():
                with suppress(ValueError):  # it has no value yet
                    yield cell.cell_contents
    elif isinstance(part, type):
        yield from vars(part).values()
    elif isinstance(part, property):
        yield part.fget
    elif isinstance(part, MethodType):
        yield type(part.__self__)
    elif isinstance(part, functools.partial | functools.cached_property):
        yield part.func
    else:
        yield getattr(part, "__wrapped__", type(part))


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """That code, and that of every function and comprehension within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def has_no_return(function: object) -> bool:
    """Is it a `def` with no `return` of a value, leaving aside the functions within it?"""

    def returns(node: ast.AST) -> bool:
        if isinstance(node, ast.Return):
            return node.value is not None
        parts = ast.iter_child_nodes(node)
        return any(returns(part) for part in parts if not isinstance(part, ast.FunctionDef))

    if isinstance(function, FunctionType):
        with suppress(OSError, SyntaxError):  # its source cannot be had
            [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
            return isinstance(definition, ast.FunctionDef) and not returns(definition)
    return False


def sources_of(answer: object) -> Sources:
    """A notebook's cells are in no file, so another process must be sent their text."""
    names = {function.__code__.co_filename for function in functions_of(answer)}
    return {name: linecache.getlines(name) for name in names}


def install(sources: Sources) -> None:
    for name, lines in sources.items():
        # With None for its time, an entry is never checked against the disk.
        linecache.cache[name] = (sum(map(len, lines)), None, lines, name)
