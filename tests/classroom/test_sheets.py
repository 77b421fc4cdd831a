import csv
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.helpers import ROOT
from tools.make_sheets import student_version

SOLUTIONS = sorted((ROOT / "notebooks/solutions").glob("*.ipynb"))
EACH = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)


def run(notebook):
    names = {"__name__": __name__}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)


@EACH
def test_the_students_sheet_is_current_and_runs_untouched(path, capsys):
    sheet = nbformat.read(ROOT / "notebooks/exercises" / path.name, as_version=4)
    assert sheet == student_version(path), "run tools/make_sheets.py"
    run(sheet)
    assert (
        3 <= capsys.readouterr().out.count("Still to do") == str(sheet).count("pending=True") <= 5
    )


@EACH
def test_the_solutions_pass(path, capfd):
    run(nbformat.read(path, as_version=4))
    assert capfd.readouterr() == ("", "")


def test_a_class_goes_through_nbgrader_to_grades(tmp_path):
    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        path = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | path)
        assert done.returncode == 0, done.stderr.decode()

    source = ROOT / "notebooks/solutions/01_boards.ipynb"
    shutil.copy(ROOT / "teaching/nbgrader_config.py", tmp_path)
    (tmp_path / "source/boards").mkdir(parents=True)
    shutil.copy(source, tmp_path / "source/boards")
    nbgrader("generate_assignment", "boards")

    solved = {
        cell.metadata.nbgrader.grade_id: cell.source for cell in nbformat.read(source, 4).cells
    }
    answers = {name: text for name, text in solved.items() if name.endswith("-answer")}
    submissions = {
        "perfect": answers,
        "partial": answers | {"winner-answer": "def winner(board):\n    return None"},
        "blank": {},
        "endless": answers
        | {"count_shapes-answer": "def count_shapes(board):\n    while True: pass"},
        "edited": {name: "pass" for name in solved if name.endswith("-test")},
    }
    for student, cells in submissions.items():
        sheet = nbformat.read(tmp_path / "release/boards" / source.name, 4)
        for cell in sheet.cells:
            cell.source = cells.get(cell.metadata.nbgrader.grade_id, cell.source)
        (folder := tmp_path / "submitted" / student / "boards").mkdir(parents=True)
        nbformat.write(sheet, folder / source.name)
    nbgrader("autograde", "boards")
    nbgrader("export")
    with open(tmp_path / "grades.csv", encoding="utf-8") as file:
        grades = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert grades == {"perfect": 11, "partial": 8, "blank": 0, "endless": 9, "edited": 0}
