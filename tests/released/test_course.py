"""A course folder that 2a41d34 made and marked, opened by today's commands."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from ttt.__main__ import main

SHEET = "04_minimax"
# The release gave "waiting" 4, counting its unmarked words as 0.
MARKS = {"absent": "", "blank": "0", "partial": "7", "right": "13.5", "torn": "", "waiting": ""}


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "2a41d34/course.zip", tmp_path / "course")
    return tmp_path / "course"


def marks(course):
    with open(course / "grades.csv", encoding="utf-8-sig") as file:
        return {row["student"]: row[f"{SHEET} (of 14)"] for row in csv.DictReader(file)}


def replace_in(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize("command", ["course", "grade"])
def test_it_opens_whole_and_nothing_is_run_again(course, command, capsys):
    edited = course / "release/01_boards/01_boards.ipynb"
    replace_in(edited, "Run the cells", "Due on Friday. Run the cells")
    main([command, str(course)])
    assert marks(course) == MARKS
    assert main(["grade", str(course)]) == 1 and marks(course) == MARKS
    assert "Marking" not in capsys.readouterr().out

    assert "Say how many more." in (course / f"feedback/right/{SHEET}/{SHEET}.html").read_text()
    assert "c.Execute.timeout = 120" in (course / "nbgrader_config.py").read_text()
    assert "Due on Friday" in edited.read_text("utf-8")
    assert "%pip install" in (course / f"release/{SHEET}/{SHEET}.ipynb").read_text("utf-8")
    assert (course / f"release/{SHEET}/reading.txt").exists()
    assert (course / f"submitted/partial/{SHEET}/Copy of {SHEET}.ipynb").exists()
    for path in [*course.glob("release/*/*"), *course.glob("feedback/*/*/*")]:
        assert path.suffix != ".py" and b"our_answers" not in path.read_bytes()


def test_marking_goes_on_from_there(course):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "ttt") as gradebook:
        grade = gradebook.find_grade("written-1", SHEET, SHEET, "waiting")
        grade.manual_score, grade.needs_manual_grade = 1, False
        gradebook.db.commit()
    # Before the folder is next opened, one student spoils an answer, and another mends one.
    replace_in(course / f"submitted/right/{SHEET}/{SHEET}.ipynb", "(100 - ply)", "100")
    work = course / f"submitted/partial/{SHEET}/Copy of {SHEET}.ipynb"
    notebook, solved = (
        json.loads(each.read_bytes()) for each in (work, course / f"source/{SHEET}/{SHEET}.ipynb")
    )
    notebook["cells"][12]["source"] = solved["cells"][12]["source"]
    work.write_text(json.dumps(notebook))
    main(["grade", str(course)])
    assert marks(course) == MARKS | {"waiting": "5", "right": "10.5", "partial": "9"}


def test_points_for_words_that_have_since_changed_are_not_kept(course):
    replace_in(course / f"submitted/right/{SHEET}/{SHEET}.ipynb", "give the same board", "are odd")
    main(["grade", str(course)])
    assert marks(course) == MARKS | {"right": ""}


def test_a_changed_test_is_run_and_the_written_marks_stay(course):
    replace_in(
        course / f"source/{SHEET}/{SHEET}.ipynb", "in [(0, 0), (0, 2)", "not in [(0, 0), (0, 2)"
    )
    main(["grade", str(course)])
    assert marks(course) == MARKS | {"right": "11.5", "partial": "5"}


def test_the_documented_nbgrader_command_still_makes_a_release(course):
    main(["course", str(course)])
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", SHEET, "--force"]
    subprocess.run(command, cwd=course, check=True)
    assert "WRITE HERE" in (course / f"release/{SHEET}/{SHEET}.ipynb").read_text("utf-8")
    assert not list(course.glob("release/**/*.py"))
