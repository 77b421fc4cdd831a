"""nbgrader's configuration for this course. A course folder's nbgrader_config.py calls it."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from ttt_classroom.grading.commands import opened
from ttt_classroom.grading.course import Course
from ttt_classroom.grading.publishing import grades_table, publish


class Refusal(Exporter):
    """It stops one of nbgrader's commands, or Formgrader's buttons, before anything is touched."""

    def __init__(self, parent: Any, **_: Any) -> None:
        words = (
            "In this course, run `ttt grade` to mark work and to write feedback. nbgrader's own "
            "commands would run students' code with your permissions, and show them hidden tests."
        )
        parent.log.error(words)
        raise NbGraderException(words)


class Grades(ExportPlugin):
    """`nbgrader export`, which would otherwise write 0 for whatever has not been marked."""

    def export(self, _: object) -> None:
        with opened(Path(self.config.CourseDirectory.root)) as course:
            marks = publish(course)
        if self.to:
            chosen = [each for each in marks if each.student in (self.student or [each.student])]
            chosen = [each for each in chosen if each.sheet in (self.assignment or [each.sheet])]
            Path(self.to).write_bytes(grades_table(course, chosen))


def configure(c: Any, config_file: str) -> None:
    root = Path(config_file).resolve().parent
    c.CourseDirectory.course_id = "ttt"
    c.CourseDirectory.root = str(root)
    # A check stops an endless loop in an answer by itself. This limit is for one anywhere else.
    c.Execute.timeout = 300

    c.ExportApp.plugin_class = Grades
    c.Autograde.exporter_class = c.GenerateFeedback.exporter_class = Refusal

    def release_in_our_way(notebooks: list[str], **_: object) -> None:
        Course(root).write_release(afresh=Path(notebooks[0]).parent.name)

    c.GenerateAssignment.post_convert_hook = release_in_our_way
