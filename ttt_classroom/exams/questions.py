"""`ttt.exam`: a question that shows itself in a notebook, and marks an answer."""

import unicodedata
from dataclasses import replace
from html import escape
from random import Random

from ttt.imports import late_import
from ttt_classroom.checker.run import mark, name_in

NO_NAME = "your name"  # what a sheet has until the student types theirs


def plain_name(student: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


class Question:
    __slots__ = "name", "student", "_problem", "_exercise"  # so `check` cannot be rebound

    def __init__(self, name: str, student: str) -> None:
        marking = late_import("ttt_classroom.exams.marking")  # they take a while to import
        problems = late_import("ttt_classroom.exams.problems")
        self.name, self.student = name_in(problems.KINDS, name, "question"), student
        seed = plain_name(student)
        self._problem = marking.choose(problems.KINDS[self.name], Random(f"{self.name} {seed}"))
        self._exercise = marking.as_exercise(self._problem)

    def check(self, answer: object, *, pending: bool = False) -> None:
        """Like `ttt.check`. The answer is a list, or a function that returns one."""
        __tracebackhide__ = True
        function = answer if callable(answer) else lambda: answer
        mark(self.name, self._exercise, function, seed=0, pending=pending, draw=False)

    def __repr__(self) -> str:
        return f"For {self.student}: {self._problem.words}\n\n{self._problem.figure}".strip()

    def _repr_html_(self) -> str:
        problem = self._problem
        html = f"<p><b>For {escape(self.student)}:</b> {escape(problem.words)}</p>"
        if plain_name(self.student) == NO_NAME:
            html = (
                "<p><b>This is only a sample.</b> To get your own question, type your name into "
                f"the <code>STUDENT</code> cell above, and run both cells again.</p>{html}"
            )
        picture = problem.draw() if problem.draw else None
        if picture:
            html += replace(picture, description=problem.figure)._repr_html_()
        elif problem.figure:
            html += f"<pre>{escape(problem.figure)}</pre>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def exam(name: str, student: str | int) -> Question:
    """A question to work by hand. The same student always gets the same one.

    `student` is a name or a number, in which letter case and extra spaces make no difference.
    """
    if not isinstance(student, str | int) or not str(student).strip():
        raise ValueError(f'student must be a name or a number, such as "Ada", not {student!r}')
    return Question(name, str(student).strip())
