"""A course with one tiny sheet, and the things that students and markers do to it."""

import copy
import csv
import re
import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.api import Gradebook

from tests.classroom.test_entries import write
from tests.helpers import ROOT
from ttt.__main__ import main
from ttt_classroom.grading.commands import opened

TINY = "tiny"
RIGHT = "def double(n):\n    return 2 * n"
HIDDEN = "assert double(21) == 42  # kept from students"


def id_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def sheet_cell(make, source, name, points=None, solution=False):
    about = {"grade_id": name, "schema_version": 3, "task": False, "solution": solution}
    about |= {"grade": points is not None, "locked": not solution}
    return make(source, metadata={"nbgrader": about | ({"points": points} if points else {})})


def tiny_sheet(hidden=HIDDEN, visible="assert abs(double(1) - 2) < 0.1", worth=3):
    """`worth` points for the code, and 2 for the words."""
    answer = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
    test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    cells = [
        sheet_cell(new_code_cell, "import math\nimport ttt", "imports"),
        sheet_cell(new_markdown_cell, "## 1. Double it (3 points)", "double-statement"),
        sheet_cell(new_code_cell, answer, "double-answer", solution=True),
        sheet_cell(new_code_cell, test, "double-test", worth),
        sheet_cell(new_markdown_cell, "## 2. Say why (2 points)", "why-statement"),
        sheet_cell(new_markdown_cell, "The model answer.", "why", 2, solution=True),
        sheet_cell(new_markdown_cell, "The end.", "closing"),
    ]
    return new_notebook(
        cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": ""}}
    )


class Course:
    def __init__(self, root, sheet=TINY):
        self.root, self.sheet = root, sheet

    @classmethod
    def tiny(cls, root, **settings):
        root.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "ttt_classroom/templates/nbgrader_config.py", root)
        (root / ".ttt.json").write_text('{"format": 2}')
        return cls(root).set_sheet(**settings)

    def set_sheet(self, **settings):
        write(self.root, {f"source/{TINY}/{TINY}.ipynb": nbformat.writes(tiny_sheet(**settings))})
        return self.open()

    def open(self):
        with opened(self.root):
            return self

    def configure(self, line):
        with open(self.root / "nbgrader_config.py", "a") as file:
            file.write(f"{line}\n")

    def work(self, is_solved=False):
        return Work(self, is_solved)

    def grade(self, *flags):
        return main(["grade", str(self.root), *flags])

    def rows(self):
        with open(self.root / "grades.csv", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        return {
            row["student"]: (
                next((row[c] for c in row if c.startswith(self.sheet)), ""),
                row["notes"],
            )
            for row in rows
        }

    def numbers(self):
        return {student: number for student, (number, _) in self.rows().items()}

    def page(self, student):
        folder = self.root / "feedback" / student / self.sheet
        return (folder / f"{self.sheet}.html").read_text("utf-8")

    def markers_view(self, student, name):
        path = self.root / "autograded" / student / self.sheet / f"{self.sheet}.ipynb"
        return next(cell for cell in nbformat.read(path, 4).cells if id_of(cell) == name)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "ttt")

    def mark(self, student, name, points, comment=None):
        """As Formgrader's handlers do."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(name, self.sheet, self.sheet, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            if comment:
                gradebook.find_comment(
                    name, self.sheet, self.sheet, student
                ).manual_comment = comment
            gradebook.db.commit()

    def for_students(self):
        """All that is in release/ and feedback/, less the ids that cells get at random."""
        paths = [*self.root.glob("release/**/*"), *self.root.glob("feedback/**/*")]
        return {
            path.relative_to(self.root).as_posix(): re.sub(
                r'"id": "\w+"', "", path.read_text("utf-8")
            )
            for path in paths
            if path.is_file() and path.suffix != ".whl"
        }


class Work:
    """A student's copy of the sheet."""

    def __init__(self, course, is_solved):
        self.course, name = course, f"{course.sheet}/{course.sheet}.ipynb"
        self.notebook = nbformat.read(course.root / "release" / name, 4)
        solutions = nbformat.read(course.root / "source" / name, 4).cells
        for cell, solved in zip(self.notebook.cells, solutions if is_solved else ()):
            if solved.metadata.get("nbgrader", {}).get("solution") and cell.cell_type == "code":
                cell.source = solved.source

    def place(self, name):
        return list(map(id_of, self.notebook.cells)).index(name)

    def edit(self, name, source):
        self.notebook.cells[self.place(name)].source = source
        return self

    def add(self, after, code=None, words=None):
        cell = new_markdown_cell(words) if code is None else new_code_cell(code)
        self.notebook.cells.insert(self.place(after) + 1, cell)
        return self

    def duplicate(self, name, source=None):
        cell = copy.deepcopy(self.notebook.cells[self.place(name)])
        cell.update(id="copy-" + name, source=source or cell.source)
        self.notebook.cells.insert(self.place(name) + 1, cell)
        return self

    def delete(self, *names):
        self.notebook.cells = [cell for cell in self.notebook.cells if id_of(cell) not in names]
        return self

    def ticked(self, name):
        """With the outputs of a test that passed."""
        cell = self.notebook.cells[self.place(f"{name}-test")]
        cell.execution_count = 1
        if "check(" in cell.source:
            cell.outputs = [new_output("display_data", {"text/plain": f"✓ {name} is right."})]
        return self

    def hand_in(self, student, name=None, others=()):
        notebook = {name or f"{self.course.sheet}.ipynb": nbformat.writes(self.notebook)}
        write(self.course.root / "submitted" / student / self.course.sheet, notebook | dict(others))
