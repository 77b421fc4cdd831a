"""grades.csv, in which work that could not be marked is never a zero."""

import csv
import io
import re
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from ttt import files
from ttt.formats.scores import as_spreadsheet_text
from ttt_classroom.exams.questions import NO_NAME, plain_name
from ttt_classroom.grading.course import REASON_FILE

NAME_CELL = re.compile(r"""(?m)^STUDENT *= *(["']?)(.+?)\1 *(?:#.*)?$""")


class Grades(ExportPlugin):
    """A row for each student and a column for each sheet, as learning platforms import them."""

    def export(self, gradebook: Gradebook) -> None:
        course = CourseDirectory(config=self.config)
        submitted = Path(course.root, course.submitted_directory)
        folders = [folder for folder in submitted.glob("*/*") if folder.is_dir()]
        students = {folder.parent.name for folder in folders} | {s.id for s in gradebook.students}
        handed_in = {folder.name for folder in folders}
        sheets = [each for each in gradebook.assignments if each.name in handed_in]
        sheets = [each for each in sheets if each.name in (self.assignment or handed_in)]

        marked = Path(course.root, course.autograded_directory)
        typed = {sheet.name: _typed_names(marked, sheet.name) for sheet in sheets}

        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["student", *(f"{s.name} (of {s.max_score:g})" for s in sheets), "notes"])
        for student in sorted(students & set(self.student or students)):
            marks = {sheet.name: _mark(gradebook, course, student, sheet.name) for sheet in sheets}
            remarks = [(sheet, note) for sheet, (_, note) in marks.items()]
            remarks += [(sheet, _doubt_about_name(typed[sheet], student)) for sheet in marks]
            notes = "; ".join(f"{sheet}: {note}" for sheet, note in sorted(remarks) if note)
            scores = [score for score, _ in marks.values()]
            writer.writerow([as_spreadsheet_text(student), *scores, as_spreadsheet_text(notes)])
        path = Path(self.to or Path(course.root, "grades.csv"))
        files.write(path, text.getvalue().encode("utf-8-sig", "replace"))


def _mark(
    gradebook: Gradebook, course: CourseDirectory, student: str, sheet: str
) -> tuple[str, str]:
    """The score, or nothing; and anything that the instructor must know about it."""
    submitted = Path(course.format_path(course.submitted_directory, student, sheet))
    marked = Path(course.format_path(course.autograded_directory, student, sheet))
    if not submitted.is_dir():
        return "", "nothing was handed in"
    if (submitted / REASON_FILE).exists():
        return "", f"not marked, as {(submitted / REASON_FILE).read_text(encoding='utf-8')}"
    try:
        submission = gradebook.find_submission(sheet, student)
    except MissingEntry:
        submission = None
    if submission is None or not any(marked.glob("*.ipynb")):
        return "", "not marked yet. Run ttt grade"
    note = "its written answers are still to be marked" if submission.needs_manual_grade else ""
    return f"{max(0, submission.score - submission.late_submission_penalty):g}", note


def _typed_names(marked: Path, sheet: str) -> dict[str, str]:
    """What each student put in the sheet's STUDENT cell, which chooses their question."""
    names = {}
    for path in marked.glob(f"*/{sheet}/*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        found = NAME_CELL.findall("\n".join(cell.source for cell in cells))
        if found:
            names[path.parent.parent.name] = plain_name(found[-1][1])
    return names


def _doubt_about_name(names: dict[str, str], student: str) -> str:
    if names.get(student) == NO_NAME:
        return "STUDENT was left as it was, so its by-hand question has a published answer"
    others = [other for other in names if other != student and names[other] == names.get(student)]
    return f"STUDENT is the same as in the work of {', '.join(sorted(others))}" if others else ""
