"""A class that hands work in as real ones do, taken through the guide's steps in order."""

import copy
import csv
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.classroom.test_contest import play
from tests.classroom.test_entries import RANDOM, write
from tests.helpers import ROOT
from tests.playing.browser import CHROMIUM, QUIET, jupyter
from ttt.__main__ import main
from ttt_classroom.grading.course import _under_its_own_name
from ttt_classroom.grading.export import _doubt_about_name, _typed_names

SHEET = "01_boards"
SOLVED = nbformat.read(ROOT / f"notebooks/solutions/{SHEET}.ipynb", 4)
CRASHES = """import sys
sys.setrecursionlimit(100000)
def winner(board):
    return max(winner(board) for row in board)
"""


def id_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


class Work:
    """A student's copy of the sheet, with every answer right until a test changes it."""

    def __init__(self, course, is_solved=True):
        self.course = course
        self.notebook = nbformat.read(course / f"release/{SHEET}/{SHEET}.ipynb", 4)
        for cell, solved in zip(self.notebook.cells, SOLVED.cells):
            if is_solved and solved.metadata.nbgrader.solution:
                cell.source = solved.source

    def place(self, name):
        return list(map(id_of, self.notebook.cells)).index(name)

    def edit(self, name, source):
        self.notebook.cells[self.place(name)].source = source
        return self

    def add(self, after, cell=None):
        cell = cell or copy.deepcopy(self.notebook.cells[self.place(after)]) | {"id": "copy"}
        self.notebook.cells.insert(self.place(after) + 1, nbformat.from_dict(cell))
        return self

    def delete(self, *names):
        self.notebook.cells = [cell for cell in self.notebook.cells if id_of(cell) not in names]
        return self

    def hand_in(self, student, name=f"{SHEET}.ipynb"):
        write(self.course / "submitted" / student / SHEET, {name: nbformat.writes(self.notebook)})


def grades(course):
    with open(course / "grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return {row["student"]: (row[f"{SHEET} (of 13)"], row["notes"]) for row in rows}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("repository") / "course"
    assert main(["course", str(course)]) == 0

    Work(course).hand_in("ada")
    Work(course, is_solved=False).edit("winner-test", "pass").hand_in("blank")
    Work(course).add("winner-answer").add("nim-test").hand_in("duplicates")
    Work(course).delete("written-1", "count_shapes-answer", "count_shapes-test").hand_in("deletes")
    exits = Work(course).add("winner-test", new_code_cell("exit()"))
    exits.add("nim-answer", new_code_cell("import os\nos._exit(0)")).hand_in("exits")
    endless = "def count_shapes(board):\n    while True: pass"
    Work(course).edit("winner-answer", CRASHES).edit("count_shapes-answer", endless).hand_in(
        "loops"
    )
    colab = Work(course).add("intro", new_code_cell("%pip install --no-index ./no-such-folder"))
    colab.notebook.metadata.kernelspec.name = "colab"
    colab.hand_in("Zoë Colab", f"Copy of {SHEET}.ipynb")

    pasted = nbformat.writes(new_notebook(cells=[new_code_cell("def winner(board): ...")]))
    unmarkable = {"pasted/%s/mine.ipynb": pasted, "torn/%s/a.ipynb": "{", "=pdf/%s/work.pdf": ""}
    write(course / "submitted", {name % SHEET: text for name, text in unmarkable.items()})
    assert main(["grade", str(course)]) == 1
    return course


def test_the_course_folder_has_every_sheet_with_no_answers(course):
    released = list(course.glob("release/*/*.ipynb"))
    assert len(released) == 14 and not any(
        "BEGIN SOLUTION" in each.read_text("utf-8") for each in released
    )


def test_a_slip_in_a_notebook_costs_no_other_marks(course):
    marks = {student: score for student, (score, _) in grades(course).items() if score}
    expected = {"ada": 11, "blank": 0, "duplicates": 11, "deletes": 9, "exits": 11, "loops": 6}
    assert marks == {name: str(score) for name, score in (expected | {"Zoë Colab": 11}).items()}


def test_an_install_line_is_not_run(course):
    marked = (course / f"autograded/Zoë Colab/{SHEET}/{SHEET}.ipynb").read_text("utf-8")
    assert "pass  # %pip install" in marked and "ERROR" not in marked


def test_work_that_could_not_be_marked_has_a_reason_and_no_zero(course):
    reasons = {student: note for student, (score, note) in grades(course).items() if not score}
    assert set(reasons) == {"pasted", "torn", "'=pdf"}
    assert "none of the sheet's cells" in reasons["pasted"] and "not a notebook" in reasons["torn"]
    assert "0 notebooks" in reasons["'=pdf"]


@pytest.fixture(scope="module")
def page():
    if not CHROMIUM:
        pytest.skip("no Chromium was found; set CHROMIUM to its path")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        page.set_default_timeout(90_000)
        yield page


def test_a_mark_given_in_formgrader_reaches_the_feedback_and_survives_a_resubmission(course, page):
    assert "still to be marked" in grades(course)["ada"][1]
    # The server starts above the course folder, as it does under `make lab`.
    with jupyter(course.parent, JUPYTER_CONFIG_PATH=str(course)) as address:
        page.goto(address("formgrader"))
        page.get_by_role("link", name=SHEET).first.wait_for()
        page.goto(address(f"formgrader/gradebook/{SHEET}/{SHEET}"))
        page.locator("tbody tr").nth(6).wait_for()
        page.goto(address(f"formgrader/manage_students/ada/{SHEET}"))
        page.get_by_role("link", name=SHEET).last.click()
        score = page.locator("input#written-1")
        page.wait_for_load_state("networkidle")
        with page.expect_response(re.compile("api/grade/")):
            score.fill("2")
            score.blur()

    main(["grade", str(course)])
    assert grades(course)["ada"] == ("13", "")
    assert "13.0 / 13.0" in (course / f"feedback/ada/{SHEET}/{SHEET}.html").read_text("utf-8")

    Work(course).hand_in("ada")
    Work(course).hand_in("torn", "a.ipynb")
    main(["grade", str(course)])
    score, note = grades(course)["ada"]
    assert score == "13" and "still to be marked" in note  # since her answer may have changed
    assert grades(course)["torn"][0] == "11"


def test_the_standings_page_steps_through_a_game_offline(page, tmp_path):
    play(
        write(tmp_path / "class", {"a&amp;b.py": RANDOM, "c.py": RANDOM}),
        tmp_path,
        "--no-baselines",
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "standings.html").as_uri())
    assert page.get_by_role("link", name="a&amp;b").count() == 1

    game = page.locator("figure").first
    game.get_by_role("slider").fill("0")
    assert game.locator(".mark-1, .mark-2").count() == 4
    game.get_by_role("slider").press("ArrowRight")
    assert game.locator(".mark-1, .mark-2").count() == 5 and "Ply 1." in game.inner_text()
    assert len(requests) == 1


def test_a_broken_config_file_stops_the_grading(tmp_path, capsys):
    write(tmp_path, {"nbgrader_config.py": "typo", f"submitted/ada/{SHEET}/a.ipynb": "{}"})
    assert main(["grade", str(tmp_path)]) == 2 and "'typo'" in capsys.readouterr().err


def test_grading_never_replaces_a_notebook_that_was_handed_in(tmp_path):
    write(tmp_path, {f"release/{SHEET}.ipynb": "", "work/Copy.ipynb": "first"})
    own = _under_its_own_name(tmp_path / "work", tmp_path / "release")
    assert own.read_text() == "first"
    write(tmp_path, {"work/Copy.ipynb": "second"})
    assert _under_its_own_name(tmp_path / "work", tmp_path / "release").read_text() == "second"

    own.write_text("third, under the sheet's own name")
    (tmp_path / "work/Copy.ipynb").touch()
    with pytest.raises(ValueError, match=rf"2 notebooks \({SHEET}.ipynb, Copy.ipynb\)"):
        _under_its_own_name(tmp_path / "work", tmp_path / "release")
    assert own.read_text().startswith("third")


def test_a_name_that_was_left_out_or_borrowed_is_noted(tmp_path):
    typed = {
        "a": '"Ada L"',
        "b": "' ada  l'",
        "c": '"your name"',
        "d": '"D\'Arcy"',
        "e": '"D\'Eon"',
    }
    for student, name in typed.items():
        notebook = new_notebook(cells=[new_code_cell(f"STUDENT = {name}  # mine")])
        write(tmp_path, {f"{student}/{SHEET}/{SHEET}.ipynb": nbformat.writes(notebook)})
    notes = [_doubt_about_name(_typed_names(tmp_path, SHEET), student) for student in "abcdef"]
    assert [note[-9:] for note in notes] == ["work of b", "work of a", "ed answer", "", "", ""]
