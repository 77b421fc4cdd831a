"""Saves the course folder and the questions here. Run it with the released library on the path."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from ttt.classroom.exams.problems import KINDS

import ttt
from ttt.__main__ import main

HERE = Path(__file__).parent
SHEET = "04_minimax"
SETTINGS = '\nc.Execute.timeout = 120\nc.ClearSolutions.text_stub = "WRITE HERE"\n'
PRIVATE = "from secret_cases import OPENING\n\nCENTRE = OPENING.play('b2')  # kept from students\n"
HIDDEN_TEST = (
    "import our_answers\nassert minimax(our_answers.CENTRE) in [(0, 0), (0, 2), (2, 0), (2, 2)]"  # noqa: E501
)


def cell(notebook, name):
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)


def nbgrader(course, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)


def set_up(course):
    """Two sheets, settings of the instructor's own, and a file that only a hidden test imports."""
    main(["course", str(course)])
    with Gradebook(f"sqlite:///{course}/gradebook.db", "ttt") as gradebook:
        for folder in sorted(course.glob("source/*"))[1:]:
            if folder.name != SHEET:
                gradebook.remove_assignment(folder.name)
                shutil.rmtree(folder)
                shutil.rmtree(course / "release" / folder.name)
        gradebook.add_student("absent", first_name="On", last_name="The Roll")
    with open(course / "nbgrader_config.py", "a") as file:
        file.write(SETTINGS)

    source = course / "source" / SHEET
    (source / "our_answers.py").write_text(PRIVATE)
    (source / "secret_cases.py").write_text("import ttt\n\nOPENING = ttt.TicTacToe()\n")
    (source / "reading.txt").write_text("For everyone.\n")
    sheet = nbformat.read(source / f"{SHEET}.ipynb", 4)
    test = cell(sheet, "minimax-test")
    test.source = test.source.replace("### END HIDDEN", f"{HIDDEN_TEST}\n### END HIDDEN")
    nbformat.write(sheet, source / f"{SHEET}.ipynb")
    nbgrader(course, "generate_assignment", SHEET, "--force")


def hand_in(course, student, answered, name=f"{SHEET}.ipynb"):
    notebook = nbformat.read(course / "release" / SHEET / f"{SHEET}.ipynb", 4)
    solved = nbformat.read(course / "source" / SHEET / f"{SHEET}.ipynb", 4)
    for each in answered:
        cell(notebook, each).source = cell(solved, each).source
    notebook.cells[3].source = f'STUDENT = "{student}"'
    right = ttt.exam("tree_value", student)._problem.solve("")
    if answered:
        cell(notebook, "tree_value-answer").source = f"def my_answer():\n    return {right}"
    folder = course / "submitted" / student / SHEET
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / name)


def mark_by_hand(course):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "ttt") as gradebook:
        for student, question, points in [
            ("right", "written-1", 1.5),
            ("partial", "written-1", 2),
            ("partial", "quickest_win-test", 1),
        ]:
            grade = gradebook.find_grade(question, SHEET, SHEET, student)
            grade.manual_score, grade.needs_manual_grade = points, False
        comment = gradebook.find_comment("written-1", SHEET, SHEET, "right")
        comment.manual_comment = "Say how many more."
        gradebook.db.commit()


if __name__ == "__main__":
    questions = {}
    for kind in KINDS:
        for student in "your name", "Zoë  O'Neill", "20271234":
            question = ttt.exam(kind, student)
            questions[f"{kind}: {student}"] = [repr(question), question._problem.solve("")]
    (HERE / "questions.json").write_text(json.dumps(questions, indent=0) + "\n")

    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder, "course")
        set_up(course)
        code = ["minimax-answer", "quickest_win-answer", "connect_four-answer"]
        hand_in(course, "right", [*code, "written-1"])
        hand_in(course, "partial", [code[0], "written-1"], f"Copy of {SHEET}.ipynb")
        hand_in(course, "waiting", [code[0], "written-1"])
        hand_in(course, "blank", [])
        (course / "submitted/torn" / SHEET).mkdir(parents=True)
        (course / "submitted/torn" / SHEET / "work.ipynb").write_text("{")
        main(["grade", str(course)])
        mark_by_hand(course)
        main(["grade", str(course)])
        for cache in list(course.rglob("__pycache__")):
            shutil.rmtree(cache)
        shutil.make_archive(str(HERE / "course"), "zip", course)
