"""A mark depends on the work, the sheet and the marker, and not on the order of events."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import namedtuple
from contextlib import suppress
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from tests.classroom.courses import RIGHT, TINY, Course, sheet_cell
from ttt import files
from ttt_classroom.grading import gradebook
from ttt_classroom.grading.running import Runner

# Each answer's code, and what it gives for 1 and for 21, given the factor in helper.py.
ANSWERS = {
    RIGHT: lambda factor: (2, 42),
    "double = lambda n: n + 1": lambda factor: (2, 22),
    "from helper import F\ndouble = lambda n: F * n": lambda factor: (factor, 21 * factor),
}
Work = namedtuple("Work", "code factor words is_torn")
WORKS = st.builds(
    Work,
    st.sampled_from(list(ANSWERS)),
    st.sampled_from([2, 3]),
    st.sampled_from(["One reason.", "Another.", ""]),
    st.sampled_from([False] * 5 + [True]),
)
CHANGES = [{"words": "A third."}, {"code": RIGHT}, {"factor": 2}, {"words": ""}, {}]
STUDENTS = st.sampled_from(["ada", "bo [2]"])


class History(RuleBasedStateMachine):
    """The model knows only the present: who has what work, the sheet, and the marker's points."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.sheet = {"hidden": "assert double(21) == 42", "worth": 3}
        self.course = Course.tiny(self.folder / "course", **self.sheet)
        self.blank = self.course.work().notebook
        self.works, self.given, self.shown = {}, {}, {}

    def subjects(self, student):
        """For each question, what the marker's points belong to, and the points without them."""
        work, worth = self.works[student], self.sheet["worth"]
        one, big = ANSWERS[work.code](work.factor)
        automatic = worth * (one == 2 and self.sheet["hidden"].endswith(f"== {big}"))
        return {
            "double-test": ((student, work.code, worth, automatic), automatic),
            "why": ((student, work.words), None if work.words else 0),
        }

    def expected(self, student):
        points = [self.given.get(*each) for each in self.subjects(student).values()]
        return "" if self.works[student].is_torn or None in points else f"{sum(points):g}"

    @initialize(code=st.sampled_from(list(ANSWERS)[::2]))
    def begin(self, code):
        """With points already given, so that every history has some to lose or misplace."""
        self.hand_in("ada", Work(code, 2, "One reason.", False))
        self.grade()
        for (student, name), subject in self.shown.items():
            self.course.mark(student, name, 0.5)
            self.given[subject] = 0.5

    @rule(student=STUDENTS, work=WORKS)
    def hand_in(self, student, work):
        self.works[student], copy = work, self.course.work()
        copy.notebook = nbformat.from_dict(self.blank)
        copy.edit("double-answer", work.code).edit("why", work.words)
        # The name keeps two students' work apart, as it would be.
        others = {"helper.py": f"F = {work.factor}", "name.txt": student}
        copy.hand_in(student, others=others | ({f"{TINY}.ipynb": "{"} if work.is_torn else {}))

    @precondition(lambda self: self.works)
    @rule(data=st.data(), change=st.sampled_from(CHANGES))
    def hand_in_again(self, data, change):
        student = data.draw(st.sampled_from(sorted(self.works)))
        self.hand_in(student, self.works[student]._replace(**change))

    @rule(student=STUDENTS)
    def withdraw(self, student):
        if self.works.pop(student, None):
            shutil.rmtree(self.course.root / "submitted" / student)

    @precondition(lambda self: len(self.works) == 1)
    @rule()
    def move(self):
        [old] = self.works
        new = "ada" if old != "ada" else "bo [2]"
        self.grade()
        for subject, _ in self.subjects(old).values() if not self.works[old].is_torn else ():
            if subject in self.given and (new, *subject[1:]) not in self.given:
                self.given[new, *subject[1:]] = self.given.pop(subject)
        self.works = {new: self.works[old]}
        (self.course.root / "submitted" / old).rename(self.course.root / "submitted" / new)
        self.grade()

    @rule(big=st.sampled_from([22, 42]), worth=st.sampled_from([4, 3]))
    def edit_the_sheet(self, big, worth):
        self.sheet = {"hidden": f"assert double(21) == {big}", "worth": worth}
        self.course.set_sheet(**self.sheet)

    @precondition(lambda self: self.shown)
    @rule(data=st.data(), points=st.sampled_from([0, 1, 1.5]))
    def mark(self, data, points):
        """What the marker sees is from the latest grading, and may since have been replaced."""
        student, name = data.draw(st.sampled_from(sorted(self.shown)))
        self.course.mark(student, name, points)
        self.given[self.shown[student, name]] = points

    @rule(after=st.integers(0, 6))
    def interrupt(self, after):
        """At one of the points where something is about to be stored."""
        count = itertools.count()

        def stopping(store):
            def instead(*arguments):
                if next(count) == after:
                    raise KeyboardInterrupt
                return store(*arguments)

            return instead

        with (
            mock.patch.object(files, "write", stopping(files.write)),
            mock.patch.object(gradebook, "write_ledger", stopping(gradebook.write_ledger)),
        ):
            self.course.grade()
        self.shown = {}

    @rule()
    def grade(self):
        self.course.grade()
        assert self.course.numbers() == {each: self.expected(each) for each in self.works}
        self.shown = {
            (student, name): subject
            for student, work in self.works.items()
            for name, (subject, _) in self.subjects(student).items()
            if not work.is_torn
        }

    def teardown(self):
        try:
            self.grade()
            fresh = Course.tiny(self.folder / "fresh", **self.sheet)
            with suppress(FileNotFoundError):
                shutil.copytree(self.course.root / "submitted", fresh.root / "submitted")
            fresh.grade()
            for (student, name), subject in self.shown.items():
                if subject in self.given:
                    fresh.mark(student, name, self.given[subject])
            fresh.grade()
            assert self.course.rows() == fresh.rows()
            assert self.course.for_students() == fresh.for_students()
        finally:
            shutil.rmtree(self.folder)


TestHistory = History.TestCase
TestHistory.settings = settings(
    max_examples=int(os.environ.get("HISTORIES", 12)),
    stateful_step_count=14,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # to shrink one would take an hour
)


def test_each_event_by_itself(tmp_path):
    history, wrong, helped = History(), *list(ANSWERS)[1:]
    history.hand_in("ada", Work(wrong, 3, "One reason.", False))
    history.grade()
    for name, points in {"why": 2, "double-test": 1}.items():
        history.course.mark("ada", name, points)
        history.given[history.shown["ada", name]] = points
    for change, number in [
        ({}, "3"),  # the same bytes again
        ({"code": helped}, "2"),
        ({"factor": 2}, "5"),  # only the helper has changed
        ({"words": ""}, "3"),
        ({"words": "Another."}, ""),
        ({"words": "One reason."}, "5"),
    ]:
        history.hand_in("ada", history.works["ada"]._replace(**change))
        history.grade()
        assert history.course.numbers() == {"ada": number}
    history.move()
    assert history.course.rows() == {"bo [2]": ("5", "")}
    assert not (history.course.root / "feedback/ada").exists()
    history.edit_the_sheet(22, 3)
    history.grade()
    assert history.course.numbers() == {"bo [2]": "2"}
    history.teardown()


def test_a_new_question_keeps_the_marks_for_the_others_and_a_rerun_runs_nothing(tmp_path):
    course = Course.tiny(tmp_path)
    course.work().edit("double-answer", RIGHT).edit("why", "Words.").hand_in("ada")
    course.grade()
    course.mark("ada", "why", 1)
    path = tmp_path / "source" / TINY / f"{TINY}.ipynb"
    sheet = nbformat.read(path, 4)
    sheet.cells[4].source += " Reworded."
    sheet.cells.insert(4, sheet_cell(nbformat.v4.new_code_cell, "assert double(0) == 0", "more", 4))
    nbformat.write(sheet, path)
    assert course.grade() == 0 and course.numbers() == {"ada": "8"}
    with mock.patch.object(Runner, "run", side_effect=AssertionError):
        assert course.grade() == 0 and course.numbers() == {"ada": "8"}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL", None])
def test_a_command_that_is_stopped_or_run_twice_at_once_gives_the_right_mark(stop, tmp_path):
    course, scratch = Course.tiny(tmp_path / "course"), tmp_path / "scratch"
    scratch.mkdir()
    course.work().hand_in("ada")
    course.grade()
    slow = f"import time\nopen('started', 'w')\ntime.sleep(1)\n{RIGHT}"
    course.work().edit("double-answer", slow).hand_in("ada")
    first = subprocess.Popen(
        [sys.executable, "-m", "ttt", "grade", course.root],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any("started" in names for _, _, names in os.walk(scratch)):
        assert first.poll() is None
    if stop:
        first.send_signal(getattr(signal, stop))
        assert first.wait() != 0 and course.numbers() == {"ada": ""}
    assert course.grade() == 0 and course.numbers() == {"ada": "3"}
    assert stop or first.wait() == 0
