"""nbgrader's configuration for this course. A course folder's nbgrader_config.py calls it."""

from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde
from nbgrader.preprocessors import DeduplicateIds, Execute

from ttt_classroom.grading.export import Grades
from ttt_classroom.grading.repairs import ExecuteToTheEnd, RestoreCells


def configure(c: Any, config_file: str) -> None:
    c.CourseDirectory.course_id = "ttt"
    c.CourseDirectory.root = str(Path(config_file).resolve().parent)
    c.ExportApp.plugin_class = Grades

    # A check stops an endless loop in an answer by itself. This limit is for one anywhere else.
    c.Execute.timeout = 300
    ours = {DeduplicateIds: RestoreCells, Execute: ExecuteToTheEnd}
    for name in "sanitize_preprocessors", "autograde_preprocessors":
        usual = Autograde.class_traits()[name].default()
        c.Autograde[name] = [ours.get(step, step) for step in usual]
    c.GenerateFeedback.force = True  # or a page would keep its marks from before the written ones
