"""Steps for nbgrader's autograder, so that one slip in a notebook costs no other marks."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, NbGraderPreprocessor

Resources = dict[str, Any]

INSTALLS = re.compile(r"(?m)^(\s*)([%!].*\b(?:pip3?|conda)\b.*\binstall\b.*)$")
MOST_DEATHS = 5


def _id_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


class RestoreCells(NbGraderPreprocessor):
    """Give a submission each of its sheet's cells exactly once, and keep all that was added."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        sheet = {name: cell for cell in self._sheet(resources).cells if (name := _id_of(cell))}
        found: dict[str, NotebookNode] = {}
        for cell in nb.cells:
            if cell.cell_type == "code":
                cell.source = INSTALLS.sub(r"\1pass  # \2", cell.source)
            name = _id_of(cell)
            if name in sheet and name not in found:
                cell.metadata.nbgrader = copy.deepcopy(sheet[name].metadata.nbgrader)
                found[name] = cell
                continue
            cell.metadata.pop("nbgrader", None)  # it stays, and runs, as an ordinary cell
        if not found:
            raise ValueError("it has none of the sheet's cells, so it was not made from the sheet")

        place = 0
        for name, cell in sheet.items():
            if name in found:
                place = next(n for n, each in enumerate(nb.cells) if each is found[name]) + 1
                continue
            if cell.metadata.nbgrader.grade:  # a test goes after any new cell that holds the answer
                while place < len(nb.cells) and not _id_of(nb.cells[place]):
                    place += 1
            nb.cells.insert(place, cell)
            place += 1

        nb.nbformat_minor = 5
        for number, cell in enumerate(nb.cells):
            cell.id = f"cell-{number}"
        return nb, resources

    def _sheet(self, resources: Resources) -> NotebookNode:
        """As it was handed out: with no solutions, and with the hidden tests left for nbgrader."""
        names, course = resources["nbgrader"], CourseDirectory(config=self.config)
        folder = course.format_path(course.release_directory, ".", names["assignment"])
        return nbformat.read(Path(folder, f"{names['notebook']}.ipynb"), as_version=4)


class ExecuteToTheEnd(Execute):
    """If a cell kills the kernel, start again without that cell."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        # IPython's own exit() ends the kernel only after its cell, so the next would get the blame.
        self.extra_arguments = ["--IPKernelApp.exec_lines=from sys import exit, exit as quit"]
        fatal: set[int] = set()
        for _ in range(MOST_DEATHS):
            attempt = copy.deepcopy(nb)
            for index in fatal:
                attempt.cells[index].source = "raise RuntimeError('this cell ended the kernel')"
            try:
                super().preprocess(attempt, resources)
            except DeadKernelError:
                fatal.add(self._running)
                continue
            for index in fatal:
                attempt.cells[index].source = nb.cells[index].source
            return attempt, resources
        raise ValueError(f"it ended the kernel {MOST_DEATHS} times")

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> Any:
        self._running = index
        return super().preprocess_cell(cell, resources, index)
