"""Sheets as instructors write them for nbgrader, with no `ttt.check` in them."""

import csv

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.classroom.courses import RIGHT, TINY, Course, sheet_cell
from tests.classroom.test_entries import write

STACK = "class Stack:\n    def n(self): raise NotImplementedError"
# What is given, the solution, the test, a student's answer, and its mark out of 3.
SHEETS = {
    "data": ("data = [2, 1]", "data.sort()", "assert data == [1, 2]", "data = sorted(data)", "3"),
    "late binding": (
        "RATE = 1|def scale(x): return x * RATE",
        "twice = lambda x: 2 * scale(x)",
        "RATE = 5\nassert twice(1) == 10",
        "twice = lambda x: scale(x + x)",
        "3",
    ),
    "mock": (
        "def roll(): return 1|def two(): return roll() + roll()",
        "f = two",
        "from unittest.mock import patch\nwith patch('__main__.roll', lambda: 3): assert f() == 6",
        "def f(): return two()",
        "3",
    ),
    "method": (STACK, "Stack.n = int", "assert Stack().n() == 0", "Stack.n = lambda s: 0", "3"),
    "magic": ("model = None", "%%time\nmodel = 1", "assert model", "%%time\nmodel = 2", "3"),
    "semicolon": ("", "f = int", "f();", "def f(): return 0", "3"),
    "capture": ("", "f = int", "%%capture\nassert f() == 0", "def f(): return 1", "0"),
    "expected": ("WANTED = 4", "n = 4", "assert n == WANTED", "n = WANTED = 0", "0"),
    "expected, with a pass": ("WANTED = 4", "n = 4", "assert n == WANTED", "n = WANTED = 0", ""),
}  # fmt: skip


def own_sheet(root, name, cells, others=()):
    notebook = new_notebook(cells=cells, metadata={"kernelspec": {"name": "p", "display_name": ""}})
    write(root / "source" / name, {f"{name}.ipynb": nbformat.writes(notebook), **dict(others)})
    return Course(root, name).open()


def question(given, solution, test):
    return [
        *(sheet_cell(new_code_cell, each, f"given-{n}") for n, each in enumerate(given.split("|"))),
        sheet_cell(new_code_cell, solution, "it-answer", solution=True),
        sheet_cell(new_code_cell, test, "it-test", 3),
    ]


def test_what_passes_in_jupyter_passes_unless_the_sheets_names_were_rebound(tmp_path):
    Course.tiny(tmp_path)
    for name, (given, solution, test, answer, _) in SHEETS.items():
        work = own_sheet(tmp_path, name, question(given, solution, test)).work()
        work.edit("it-answer", answer)
        (work.ticked("it") if "pass" in name else work).hand_in("ada")
    by_hand = [sheet_cell(new_code_cell, "f = 1", "it", 3, solution=True)]
    own_sheet(tmp_path, "by hand", by_hand).work().add("it", "def f(): return 1").hand_in("ada")
    Course(tmp_path).grade()
    with open(tmp_path / "grades.csv", encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert {name: row[f"{name} (of 3)"] for name in SHEETS} == {n: s[4] for n, s in SHEETS.items()}
    assert "with their own WANTED" in row["notes"] and row["by hand (of 3)"] == ""


def test_points_outlast_changes_to_the_text_round_their_answer(tmp_path):
    first = sheet_cell(new_markdown_cell, "Model.", "one", 2, solution=True)
    second = sheet_cell(new_markdown_cell, "Model.", "two", 2, solution=True)
    between = sheet_cell(new_markdown_cell, "## And how", "statement")
    intro = sheet_cell(new_markdown_cell, "# Words", "intro")
    Course.tiny(tmp_path)
    course = own_sheet(tmp_path, "words", [intro, new_markdown_cell("Wyh"), first, between, second])
    course.work().edit("one", "One.").edit("two", "Two.").hand_in("ada")
    course.work().hand_in("blank")
    course.grade()
    course.mark("ada", "one", 1.5)
    own_sheet(tmp_path, "words", [intro, new_markdown_cell("Why"), first]).grade()
    assert course.numbers() == {"ada": "1.5", "blank": "0"}


def test_a_mistyped_id_with_several_sheets_can_be_renamed(tmp_path):
    course = Course.tiny(tmp_path)
    other = own_sheet(tmp_path, "other", question("", "f = 1", "assert f"))
    course.work().edit("double-answer", RIGHT).hand_in("adaa")
    other.work().edit("it-answer", "f = 2").hand_in("adaa")
    course.grade()
    (tmp_path / "submitted/adaa").rename(tmp_path / "submitted/ada")
    assert course.grade() == 0 and course.numbers() == other.numbers() == {"ada": "3"}


@pytest.mark.parametrize("given", ["open('data/train.csv')", "pass  # from solutions, nothing"])
def test_each_file_is_private_or_not_by_itself(given, tmp_path):
    Course.tiny(tmp_path)
    hidden = (
        "### BEGIN HIDDEN TESTS\nimport solutions\nopen('data/right.txt')\n### END HIDDEN TESTS"
    )
    cells = [new_markdown_cell("Do not copy\nfrom solutions online."), *question(given, "", hidden)]
    own_sheet(
        tmp_path,
        "files",
        cells,
        dict.fromkeys(["solutions.py", "data/train.csv", "data/right.txt"], ""),
    )
    released = {path.name for path in tmp_path.glob("release/files/**/*.*")}
    assert released == {"files.ipynb", "train.csv"}


def test_a_second_notebook_with_points_is_refused(tmp_path, capsys):
    course = Course.tiny(tmp_path)
    course.work().hand_in("ada")
    source = tmp_path / "source" / TINY
    (source / "more.ipynb").write_bytes((source / f"{TINY}.ipynb").read_bytes())
    assert course.grade() == 1 and "more.ipynb has points too" in course.rows()["ada"][1]
