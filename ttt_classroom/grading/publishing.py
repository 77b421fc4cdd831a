"""Writing the gradebook, `autograded/`, `feedback/`, `upload/` and `grades.csv` afresh.

Each is a function of the marks alone, so none can keep anything from earlier work.
"""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ttt import files
from ttt.formats.moves import as_spreadsheet_text
from ttt_classroom.exams.questions import NO_NAME, plain_name
from ttt_classroom.grading import gradebook
from ttt_classroom.grading.course import Course, remove
from ttt_classroom.grading.marks import Mark, find_marks
from ttt_classroom.grading.pages import feedback_page, markers_notebook
from ttt_classroom.grading.running import RUN_FILE
from ttt_classroom.grading.uploads import write_uploads
from ttt_classroom.submissions import contents, mirror

RECEIPTS = "timestamp.txt", "submission_secret.txt"  # nbgrader's exchange finds feedback by these
NOTHING = "nothing was handed in"


def publish(course: Course, is_confined: bool | None = None) -> list[Mark]:
    """Each student's mark for each sheet that anyone has handed in."""
    marks = find_marks(course, is_confined)
    for mark in marks:  # so that Formgrader never shows one answer beside the grades of another
        if mark.problem:
            mirror(course.autograded / mark.student / mark.sheet, {}, keep=RUN_FILE)
    roll = gradebook.update(course, marks)

    marked = [mark for mark in marks if not mark.problem]
    _remove_all_but(course.autograded, marks)
    _remove_all_but(course.feedback, marked)
    for mark in marked:
        assert mark.work
        place, name, own = (
            Path(mark.student, mark.sheet),
            mark.work.sheet.file_name,
            mark.work.files,
        )
        notebook = json.dumps(markers_notebook(mark), indent=1).encode()
        mirror(course.autograded / place, own | {name: notebook}, keep=RUN_FILE)
        page = {name.replace(".ipynb", ".html"): feedback_page(mark).encode(errors="replace")}
        mirror(
            course.feedback / place, page | {each: own[each] for each in RECEIPTS if each in own}
        )

    write_uploads(course, marks)

    known = {(mark.student, mark.sheet) for mark in marks}
    for student in sorted({*roll, *(mark.student for mark in marks)}):
        for sheet in _columns(course, marks):
            if (student, sheet) not in known:
                marks.append(Mark(student, sheet, problem=NOTHING))
    files.write(course.root / "grades.csv", grades_table(course, marks))
    return marks


def _remove_all_but(folder: Path, marks: list[Mark]) -> None:
    wanted = {folder / mark.student / mark.sheet for mark in marks}
    wanted |= {path.parent for path in wanted}
    for student in filter(Path.is_dir, contents(folder)):
        for path in {student, *contents(student)} - wanted:
            remove(path)


def _columns(course: Course, marks: list[Mark]) -> list[str]:
    return sorted({mark.sheet for mark in marks} & course.sheets.keys())


def grades_table(course: Course, marks: list[Mark]) -> bytes:
    """A row for each student and a column for each sheet. A number in it is final."""
    rows: dict[str, dict[str, Mark]] = defaultdict(dict)
    users = defaultdict(list)  # of each name in a STUDENT cell
    for mark in sorted(marks, key=lambda mark: (mark.student, mark.sheet)):
        rows[mark.student][mark.sheet] = mark
        for name in _names(mark):
            users[mark.sheet, name].append(mark.student)

    text, sheets = io.StringIO(), _columns(course, marks)
    writer = csv.writer(text)
    titles = [f"{name} (of {course.sheets[name].points:g})" for name in sheets]
    names = {mark.student: as_spreadsheet_text(mark.name) for mark in marks if mark.name}
    writer.writerow(
        ["student", *["name"] * bool(names), *map(as_spreadsheet_text, titles), "notes"]
    )
    for student, row in rows.items():
        totals = [row[name].total if name in row else None for name in sheets]
        notes = [
            f"{mark.sheet}: {note}"
            for mark in row.values()
            for note in [*reasons(mark), *_notes(mark, users)]
        ]
        numbers = ["" if total is None else f"{total:g}" for total in totals]
        writer.writerow(
            [
                as_spreadsheet_text(student),
                *[names.get(student, "")] * bool(names),
                *numbers,
                as_spreadsheet_text("; ".join(notes)),
            ]
        )
    return text.getvalue().encode("utf-8-sig", "replace")


def reasons(mark: Mark) -> Iterator[str]:
    """Why it has no number."""
    if mark.problem:
        yield mark.problem
    yield from doubts(mark)
    if any(mark.points[name] is None for name in mark.points.keys() - _in_doubt(mark)):
        yield "its written answers are still to be marked"


def _in_doubt(mark: Mark) -> list[str]:
    tests = mark.run.results if mark.run and not mark.problem else ()
    return [name for name in tests if mark.points[name] is None]


def doubts(mark: Mark) -> Iterator[str]:
    for name in _in_doubt(mark):
        assert mark.work and mark.run
        why = mark.run.results[name].doubt or "its points were given to an earlier hand-in"
        yield f'"{mark.work.sheet.titles[name]}" is in doubt, so mark it in Formgrader ({why})'


def _names(mark: Mark) -> set[str]:
    return set(map(plain_name, mark.run.students)) if mark.run else set()


def _notes(mark: Mark, users: dict[tuple[str, str], list[str]]) -> Iterator[str]:
    """What the instructor should know, though it changes no mark."""
    yield from mark.receipt.notes if mark.receipt else ()
    yield from mark.upload_notes
    for name in sorted(_names(mark)):
        assert mark.work
        times = mark.work.times_named
        if times != 1:
            yield f"STUDENT is set {times} times" if times else "the STUDENT cell was deleted"
        others = [each for each in users[mark.sheet, name] if each != mark.student]
        if name == NO_NAME:
            yield "its by-hand question was the sample one, which has a published answer"
        elif others:
            yield f"STUDENT is the same as in the work of {', '.join(others)}"
