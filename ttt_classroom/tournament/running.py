"""Running an entry's code from top to bottom, as Run All would, but carrying on past errors."""

import __future__

import ast
import linecache
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ttt.core.state import Agent

Step = tuple[str, Callable[[], object]]  # where it is in the student's file, and how to run it


class EntryRunner:
    def __init__(self, main: Path, cells: list[str]) -> None:
        self._main, self._cells = main, cells
        self._is_notebook = main.suffix.lower() == ".ipynb"
        self._module = ModuleType("__main__" if self._is_notebook else f"entry_{main.stem}")
        self._flags = 0  # from any `from __future__` that has run
        self.agent: Agent | None = None

    def steps(self) -> Iterator[Step]:
        """One for each statement that is not inside another."""
        self._set_the_scene()
        for number, cell in enumerate(self._cells, start=1):
            filename = f"code cell {number}" if self._is_notebook else self._main.name
            try:
                statements = self._parse(cell, filename)
            except Exception as error:  # Python's parser has many ways to give up
                yield filename, lambda error=error: _raise(error)  # type: ignore[misc]
                continue
            for statement in statements:
                where = f"{filename}, line {statement.lineno}"
                yield where, lambda each=statement, name=filename: self._run(each, name)  # type: ignore[misc]

    def _set_the_scene(self) -> None:
        os.chdir(self._main.parent)
        sys.path.insert(0, str(self._main.parent))
        os.environ["MPLBACKEND"] = "Agg"
        # A dataclass looks its module up, and a saved object looks for its class in __main__.
        sys.modules[self._module.__name__] = sys.modules["__main__"] = self._module
        vars(self._module).update(
            __file__=str(self._main), display=_do_nothing, get_ipython=lambda: _Magics(self)
        )
        # These are for a person to watch, and they change nothing that an agent could use.
        vars(sys.modules["ttt"]).update(check=_do_nothing, play=_do_nothing, rehearse=_do_nothing)

    def _parse(self, cell: str, filename: str) -> list[ast.stmt]:
        cell = cell.replace("\r\n", "\n").lstrip("\ufeff")
        linecache.cache[filename] = len(cell), None, cell.splitlines(True), filename
        try:
            return ast.parse(cell, filename).body
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager  # it is slow to import

            return ast.parse(TransformerManager().transform_cell(cell), filename).body

    def _run(self, statement: ast.stmt, filename: str) -> None:
        module = ast.Module([statement], [])
        code = compile(module, filename, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            exec(code, vars(self._module))
        finally:
            if callable(vars(self._module).get("agent")):
                self.agent = self._module.agent

    def run_text(self, code: str) -> None:
        for statement in self._parse(code, "a magic"):
            self._run(statement, "a magic")


class _Magics:
    """Stands in for IPython. Shell lines and most magics do nothing."""

    def __init__(self, runner: EntryRunner) -> None:
        self._runner = runner

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            self._runner.run_text(line.strip())

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):
            self._runner.run_text(cell)
        elif name == "writefile" and line.strip() == Path(line.strip()).name:
            Path(line.strip()).write_text(cell, encoding="utf-8")

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _do_nothing


def _do_nothing(*arguments: Any, **settings: Any) -> None:
    pass


def _raise(error: Exception) -> None:
    raise error
