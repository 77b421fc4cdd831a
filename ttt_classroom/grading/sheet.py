"""A sheet in `source/`: its cells, what is handed out, and what only marking may see."""

import copy
import re
import symtable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

from ttt_classroom.grading.standalone import standing_alone
from ttt_classroom.submissions import Files, digest, is_clutter

PRIVATE = "private"
IMPORTS = re.compile(r"(?m)(?:^|[;:])\s*(?:from +\w+|import +[\w, ]+)|import_+\w*\(.*")

# "own" is the student's own, or a plain cell of the sheet's, which they may change as they like.
Role = Literal["own", "given", "answer", "test", "written", "task"]
GRADED = "test", "written", "task"


@dataclass(frozen=True)
class Cell:
    kind: str  # "code" or "markdown"
    source: str
    role: Role = "own"
    id: str = ""
    points: float = 0.0
    released: str = ""  # as it is handed out, with no hidden test
    is_leftover: bool = False  # it came with some version of the sheet, and is no part of an answer


class Sheet:
    """nbgrader's own steps, as the course's settings have them, take the solutions out."""

    def __init__(self, folder: Path, config: Any, ignored: list[str]) -> None:
        self.name = folder.name
        paths = [Path(each) for each in sorted(utils.find_all_files(str(folder), ignored))]
        named = {path.relative_to(folder).as_posix(): path for path in paths}
        others = {
            name: path.read_bytes()
            for name, path in named.items()
            if not any(map(is_clutter, name.split("/")))
        }
        notebooks = {name: others.pop(name) for name in list(others) if name.endswith(".ipynb")}
        names = [name for name in notebooks if "/" not in name]  # nbgrader hands out no others
        if not names:
            raise ValueError("it holds no notebook")
        self.file_name = f"{self.name}.ipynb" if f"{self.name}.ipynb" in names else names[0]
        self.solution = notebooks[self.file_name]

        self._released: dict[str, NotebookNode] = {}
        for name in names:
            full, self._released[name] = _without_solutions(notebooks[name], folder, config)
            if name == self.file_name:
                self.notebook = full  # with its hidden tests
            elif any(utils.is_grade(cell) or utils.is_task(cell) for cell in full.cells):
                raise ValueError(f"{name} has points too. Give each sheet a folder of its own")
        self.cells = list(map(_cell, self.notebook.cells, self._released[self.file_name].cells))

        hidden = _named_only_in_hidden_tests(self.cells, others)
        self.private_names = {PRIVATE} | {n for n in hidden if not n.startswith(f"{PRIVATE}/")}
        self.private: Files = {}
        self.public: Files = {}
        for name, data in others.items():
            is_private = name in hidden or name.startswith(f"{PRIVATE}/")
            (self.private if is_private else self.public)[name.removeprefix(f"{PRIVATE}/")] = data
        self.editable = config.Autograde.get("exclude_overwriting", {}).get(self.name, [])

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.cells)

    def _alone(self, address: str) -> dict[str, NotebookNode]:
        return {name: standing_alone(each, address) for name, each in self._released.items()}

    def handed_out(self, address: str) -> Files:
        texts = {name: nbformat.writes(each) + "\n" for name, each in self._alone(address).items()}
        return self.public | {name: text.encode() for name, text in texts.items()}

    def release_digest(self, address: str) -> str:
        """A cell that has no id gets a random one at each reading, so this leaves them out."""
        cells = {
            name: [(cell.source, cell.metadata) for cell in each.cells]
            for name, each in self._alone(address).items()
        }
        return digest(cells, self.public)

    @cached_property
    def digest(self) -> str:
        """It changes with whatever can change a mark."""
        return digest(self.cells, self.public, self.private, self.editable, self.students_names)

    @cached_property
    def students_names(self) -> tuple[list[str], list[str]]:
        """The names that the solution sets, and those that it so much as mentions."""
        assigned, mentioned = set(), set()
        for cell in nbformat.reads(self.solution.decode(), as_version=4).cells:
            source, is_theirs = cell.source * (cell.cell_type == "code"), not utils.is_locked(cell)
            mentioned.update(re.findall(r"\w+", source * is_theirs))
            with suppress(SyntaxError):
                code = TransformerManager().transform_cell(source)
                for name in symtable.symtable(code, "cell", "exec").get_symbols():
                    if name.is_declared_global() or name.is_assigned() and is_theirs:
                        assigned.add(name.get_name())
        return sorted(assigned), sorted(mentioned)

    @cached_property
    def titles(self) -> dict[str, str]:
        """What to call each graded cell: the heading above it, and its id if that is not enough."""
        titles, heading = {}, ""
        for cell in self.cells:
            if cell.kind == "markdown" and cell.role != "written":
                heading = [heading, *re.findall(r"(?m)^#+ +(.+)", cell.released)][-1]
            if cell.role in GRADED:
                titles[cell.id] = re.sub(r" *\([^()]*\bpoints?\b[^()]*\)$", "", heading)
        shared = [title for title in titles.values() if list(titles.values()).count(title) > 1]
        return {
            name: title if title and title not in shared else f"{title} ({name})".strip()
            for name, title in titles.items()
        }


def _without_solutions(data: bytes, folder: Path, config: Any) -> tuple[NotebookNode, NotebookNode]:
    """With its hidden tests, which is when nbgrader would store it, and as it is handed out."""
    notebook = full = nbformat.reads(data.decode(), as_version=4)
    resources = {"metadata": {"path": str(folder)}}
    for step in GenerateAssignment(config=config).preprocessors:
        if step is SaveCells:
            full = copy.deepcopy(notebook)
        else:
            notebook, resources = step(config=config)(notebook, resources)
    return full, notebook


def _cell(cell: NotebookNode, released: NotebookNode) -> Cell:
    about = cell.metadata.get("nbgrader", {})
    role: Role = "given" if utils.is_locked(cell) else "own"
    if utils.is_task(cell):
        role = "task"
    elif utils.is_solution(cell):
        role = "written" if utils.is_grade(cell) else "answer"
    elif utils.is_grade(cell):
        role = "test"
    kind = "code" if cell.cell_type == "code" else "markdown"
    name = "" if role == "own" else about["grade_id"]
    points = float(about["points"]) if role in GRADED else 0.0
    return Cell(kind, cell.source, role, name, points, released.source)


def _named_only_in_hidden_tests(cells: list[Cell], files: Files) -> set[str]:
    """Such files beside a sheet are private too, and so is what only they name."""
    tests = [(cell.kind, cell.source) for cell in cells if cell.role == "test"]
    released = [(cell.kind, cell.released) for cell in cells]
    return _named_by(tests, files) - _named_by(released, files)


def _named_by(texts: list[tuple[str, str]], files: Files) -> set[str]:
    """The files that these import, or mention by name, directly or not. Each has a cell's kind."""
    found: set[str] = set()
    for kind, text in texts:  # the list grows as we go
        imported = re.findall(r"\w+", " ".join(IMPORTS.findall(text))) if kind == "code" else []
        for name in files.keys() - found:
            path = PurePosixPath(name)
            is_imported = path.suffix == ".py" and path.parts[0].removesuffix(".py") in imported
            if is_imported or re.search(rf"\b{re.escape(path.name)}\b", text):
                found.add(name)
                texts += [("code", files[name].decode(errors="replace"))] * (path.suffix == ".py")
    return found
