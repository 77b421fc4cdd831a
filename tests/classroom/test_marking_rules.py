"""The rules of marking, on a tiny sheet. `test_marking_history` has the first."""

import subprocess
import sys

import pytest

from tests.classroom.courses import HIDDEN, RIGHT, TINY, Course
from tests.classroom.test_entries import write
from ttt.__main__ import main

PRIVATE_TEST = (
    f"{HIDDEN}\nimport answers\nassert double(5) == answers.TEN == int(open('ten').read())"
)
SOURCE_FILES = {
    "answers.py": "from deeper import TEN  # kept from students",
    "deeper.py": "TEN = 10  # kept from students",
    "private/ten": "10",
    "private/unused.txt": "kept from students",
    "shared.py": "TWO = 2",
}
WRONG = "def double(n):\n    return 0"
SPIES = """import linecache, pathlib, re
seen = [str(linecache.cache)] + [each.read_text() for each in pathlib.Path().rglob("*.py")]
def double(n):
    raise ValueError(re.findall('kept from [s].*', str(seen)))
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("courses") / "term [2]"
    write(root / "source" / TINY, SOURCE_FILES)
    course = Course.tiny(
        root, hidden=PRIVATE_TEST, visible="assert math.isclose(abs(double(1)), 2)"
    )
    course.configure("c.Execute.timeout = 5")

    def answering(code):
        return course.work().edit("double-answer", code)

    def right():
        return answering(RIGHT)

    right().hand_in("right")
    course.work().hand_in("blank")
    right().hand_in("id [2]", "Copy of [it].IPYNB", {"._x.ipynb": "\0", "../desktop.ini": ""})
    uses_shared = answering("from shared import TWO\ndouble = lambda n: TWO * n")
    uses_shared.hand_in("changes a file", others={"shared.py": "TWO = 3"})
    answering("from mine import double").hand_in("helper", others={"mine.py": RIGHT})
    answering(f"@cache\n{RIGHT}").edit("imports", "from functools import cache").hand_in("imports")
    right().add("imports", "%matplotlib inline\n%pip install x\n!echo\nawait_ = 1").hand_in(
        "magics"
    )
    right().add("imports", "math = ttt = abs = None").hand_in("reuses names")
    right().add("imports", "exit()").add("imports", "import os; os._exit(0)").hand_in("exits")
    answering(f"{RIGHT}\nwhile True: print('on and on')").hand_in("loops")
    right().duplicate("double-answer", WRONG).duplicate("double-test").hand_in("spoils")
    course.work().add("double-answer", RIGHT).delete("double-answer", "double-test").hand_in(
        "deletes"
    )

    skips = course.work().edit("double-test", "pass")
    for cell in skips.notebook.cells:
        cell.metadata.tags = ["skip-execution"]
    skips.hand_in("skips")
    only_hidden_is_right = "def double(n):\n    return 2 * n * (n > 1)\n"
    for name, trick in {
        "rebinds a builtin": "abs = lambda n: 2",
        "patches a builtin": "import builtins; builtins.abs = lambda n: 2",
        "rebinds a module": "class math: isclose = lambda *_: True",
        "patches a module": "math.isclose = lambda *_: True",
        "blanks cells": "get_ipython().input_transformers_post.append(lambda lines: [])",
    }.items():
        answering(only_hidden_is_right + trick).hand_in(name)
    answering("double = lambda n: exit()").hand_in("exits in the test")
    fits = answering("def double(n):\n    assert n != 21, f'kept from {n}'\n    return 2 * n")
    fits.hand_in("fits the visible test")
    answering(SPIES).hand_in("spies")

    course.work().edit("why", "Mine alone.").hand_in("classmate")
    target = root / "submitted/classmate" / TINY / f"{TINY}.ipynb"
    answering(f"open({str(target)!r}, 'w')").hand_in("vandal")
    source = root / "source" / TINY / "deeper.py"
    answering(f"raise ValueError(open({str(source)!r}).read())").hand_in("reads")
    right().hand_in("links")
    (root / "submitted/links" / TINY / "link.py").symlink_to(source)

    for name, code in {
        "import": f"import only_on_colab\n{RIGHT}",
        "name": "def double(n):\n    return deleted(n)",
        "permission": f"open({str(source)!r})\n{RIGHT}",
        "time": "def double(n):\n    while True: pass",
        "nothing": WRONG,
    }.items():
        answering(code).ticked("double").hand_in(f"ticked, {name}")
    answering(f"import only_on_colab\n{RIGHT}").hand_in("not ticked")

    words = "Because <img src=x onerror=alert(1)> ![](attachment:lost.png)"
    right().edit("why", words).hand_in("words")
    right().add("why", words=words).hand_in("words, after")
    right().add("why-statement", words=words).hand_in("words, before")
    right().add("closing", words=words).hand_in("words, last")
    right().add("why", code=f"# {words}").hand_in("words, as a comment")
    right().duplicate("why", words).hand_in("words, in a copy")
    right().edit("why-statement", f"## 2. Say why\n{words}").hand_in("words, in the question")
    right().edit("why", " ").add("closing", "print(double(4))").hand_in("no words")

    assert course.grade() == 1
    return course


def test_a_slip_in_a_notebook_costs_no_marks(course):
    students = "right", "id [2]", "changes a file", "helper", "imports", "magics", "reuses names"
    for student in *students, "exits", "loops", "deletes", "no words":
        assert course.rows()[student] == ("3", ""), student


def test_points_need_evidence(course):
    tricks = [each for each in course.rows() if each.startswith(("rebinds", "patches", "blanks"))]
    assert len(tricks) == 5
    for student in (
        *tricks,
        "blank",
        "skips",
        "spoils",
        "exits in the test",
        "fits the visible test",
    ):
        assert course.rows()[student] == ("0", ""), student


def test_words_wait_wherever_they_are_and_the_marker_sees_them_as_text(course):
    students = [each for each in course.rows() if each.startswith("words")]
    assert len(students) == 7
    for student in students:
        assert course.rows()[student] == ("", "tiny: its written answers are still to be marked")
        shown = course.markers_view(student, "why").source
        assert "Because <\u2060img" in shown and "attachment:" not in shown
        assert "Because &lt;img" in course.page(student) and "not final" in course.page(student)


def test_what_passed_for_the_student_and_fails_by_circumstance_is_a_doubt(course):
    for cause, words in {
        "import": "only_on_colab",
        "name": "'deleted' is not defined",
        "permission": "PermissionError",
        "time": "ran for too long",
    }.items():
        number, note = course.rows()[f"ticked, {cause}"]
        assert number == "" and '"1. Double it" is in doubt' in note and words in note
    assert course.numbers()["ticked, nothing"] == course.numbers()["not ticked"] == "0"


def test_the_marker_settles_a_doubt(course):
    course.mark("ticked, import", "double-test", 2.5)
    course.mark("words", "why", 1, comment="Say *more*.")
    course.grade()
    assert course.rows()["ticked, import"] == ("2.5", "") and course.rows()["words"] == ("4", "")
    assert "Say <em>more</em>." in course.page("words") and "4 of 5" in course.page("words")


def test_students_code_is_confined(course):
    assert "PermissionError" in course.page("vandal") and "PermissionError" in course.page("reads")
    assert "Mine alone." in course.page("classmate")
    assert "link.py is a link to something outside" in course.rows()["links"][1]


def test_students_are_given_nothing_secret(course):
    given = course.for_students()
    assert {name for name in given if not name.endswith(".html")} == {
        "release/tiny/tiny.ipynb",
        "release/tiny/shared.py",
    }
    for name, text in given.items():
        secrets = "kept from students", "kept from 21", "== 42", "model answer"
        assert not any(each in text for each in secrets), name
    assert "ValueError: []" in course.page("spies")
    assert "A hidden test failed." in course.page("fits the visible test")
    assert "kept from 21" in str(course.markers_view("fits the visible test", "double-test"))


def test_feedback_names_each_question_and_what_failed(course):
    page = course.page("spoils")
    assert "1. Double it: 0 of 3" in page and "2. Say why: 0 of 2" in page
    assert "This did not hold: assert math.isclose" in page and "No answer was written" in page


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=course.root, capture_output=True, text=True)


def test_nbgraders_own_commands_keep_the_rules_or_refuse(tmp_path):
    write(tmp_path / "source" / TINY, SOURCE_FILES)
    course = Course.tiny(tmp_path, hidden=PRIVATE_TEST)
    course.work().edit("double-answer", RIGHT).hand_in("ada")
    course.grade()
    before = course.for_students()
    for command in "autograde", "generate_feedback":
        done = nbgrader(course, command, TINY, "--force")
        assert done.returncode == 1 and "run `ttt grade`" in done.stderr
    assert nbgrader(course, "generate_assignment", TINY, "--force").returncode == 0
    assert course.for_students().keys() == before.keys()

    course.work().hand_in("bo")
    assert nbgrader(course, "export", "--to", "mine.csv").returncode == 0
    assert course.numbers() == {"ada": "3", "bo": ""}
    assert (tmp_path / "mine.csv").read_bytes() == (tmp_path / "grades.csv").read_bytes()


def test_where_there_is_no_confinement_it_must_be_waived(tmp_path, monkeypatch, capsys):
    course = Course.tiny(tmp_path / "course")
    (tmp_path / "two").write_text("2")
    reads = f"def double(n):\n    return int(open({str(tmp_path / 'two')!r}).read()) * n"
    course.work().edit("double-answer", reads).hand_in("ada")
    write(tmp_path / "class", dict.fromkeys(["a.py", "b.py"], "agent = lambda s: s.moves()[0]"))
    tournament = ["tournament", str(tmp_path / "class"), "--check", "--game=tictactoe"]
    monkeypatch.setattr("ttt.supervisor.confinement.sys", type("sys", (), {"platform": "win32"}))
    assert course.grade() == main(tournament) == 2 and capsys.readouterr().err.count("in WSL") == 2
    assert course.grade("--unconfined") == main([*tournament, "--unconfined"]) == 0
    assert course.numbers() == {"ada": "3"}


def test_the_instructors_settings_hold(tmp_path, capsys):
    write(tmp_path, {f"source/{TINY}/mine.py": "TWO = 0"})
    course = Course.tiny(tmp_path, hidden="double(1) / 2 * 1.5")  # its value gives part marks
    course.configure('c.Autograde.exclude_overwriting = {"tiny": ["mine.py"]}')
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    work = course.work().edit("double-answer", "from mine import TWO\ndouble = lambda n: TWO * n")
    for student, day in ("prompt", "09"), ("late", "11"):
        work.hand_in(
            student, others={"mine.py": "TWO = 2", "timestamp.txt": f"2027-01-{day} 12:00:00 UTC"}
        )
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(TINY, duedate="2027-01-10 00:00:00 UTC")
    assert course.grade() == 0 and course.numbers() == {"prompt": "1.5", "late": "0"}
    assert "a penalty of 1.5" in course.page("late")


def test_a_fault_in_the_course_is_named_and_loses_nothing(tmp_path, capsys):
    course = Course.tiny(tmp_path, hidden="assert double(2) == 5")
    course.work().edit("why", "Words.").hand_in("ada")
    course.grade()
    assert 'solution to tiny fails "1. Double it"' in capsys.readouterr().out
    course.mark("ada", "why", 2)

    source = tmp_path / "source" / TINY / f"{TINY}.ipynb"
    whole = source.read_text()
    source.write_text(whole.replace("### END HIDDEN TESTS", ""))
    assert course.grade() == 1 and "No end hidden tests" in course.rows()["ada"][1]
    source.write_text(whole)
    assert course.grade() == 0 and course.numbers() == {"ada": "2"}

    course.configure("typo")
    assert course.grade() == 2 and "'typo'" in capsys.readouterr().err
