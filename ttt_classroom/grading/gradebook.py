"""nbgrader's gradebook, which is where Formgrader shows the marks and takes the marker's own.

The id of each grade and comment in it is a hash of the student and of `Mark.subject`. One more
table, the ledger, keeps whatever a marker has ever given under such an id. So points never pass to
another answer, even from a page that was left open, and they return if their answer does.
"""

from collections import defaultdict
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.preprocessors import AssignLatePenalties, SaveCells
from sqlalchemy import JSON, Column, MetaData, String, Table, delete, false, insert, select

from ttt_classroom.grading.course import Course
from ttt_classroom.grading.marks import Mark
from ttt_classroom.grading.sheet import GRADED, Cell, Sheet
from ttt_classroom.submissions import digest

GRADES, COMMENTS = Grade.__table__, Comment.__table__
LEDGER = Table(
    "ttt_ledger",
    MetaData(),
    Column("id", String(32), primary_key=True),
    Column("student", String(128)),
    Column("subject", String(64)),
    Column("work", String(64)),  # the hash of the latest hand-in that had this answer
    Column("given", JSON),  # the marker's own columns of the grade or comment, if they set any
)

Row = dict[str, Any]


def rows_of(mark: Mark) -> list[tuple[Cell, bool, Row]]:
    """Each cell that can have a grade or a comment, whether this is its comment, and its entry."""
    assert mark.work
    rows: list[tuple[Cell, bool, Row]] = []
    for cell in mark.work.sheet.cells:
        kinds = [False] * (cell.role in GRADED) + [True] * (cell.role in ("answer", *GRADED[1:]))
        for is_comment in kinds:
            subject = mark.subject(cell, is_comment)
            entry = {"id": digest(mark.student, subject)[:32], "student": mark.student}
            entry |= {"subject": subject, "work": mark.work.digest}
            rows.append((cell, is_comment, entry | {"given": {}}))
    return rows


def read_ledger(gradebook: Gradebook) -> dict[str, Row]:
    """With whatever the marker has changed since it was written. This locks the gradebook."""
    LEDGER.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.execute(delete(LEDGER).where(false()))
    ledger = {row.id: row._asdict() for row in gradebook.db.execute(select(LEDGER))}
    for table in GRADES, COMMENTS:
        for row in gradebook.db.execute(select(table)):
            if row.id in ledger:
                ledger[row.id]["given"] = given_in(row._asdict())
    return ledger


def given_in(row: Row) -> Row:
    names = "manual_score", "extra_credit", "manual_comment"
    given = {name: row[name] for name in names if row.get(name) not in (None, "")}
    is_unconfirmed = "manual_score" in given and row["needs_manual_grade"]
    return given | {"needs_manual_grade": True} if is_unconfirmed else given


def write_ledger(gradebook: Gradebook, entries: list[Row]) -> None:
    gradebook.db.execute(delete(LEDGER))
    if entries:
        gradebook.db.execute(insert(LEDGER), entries)
    gradebook.db.commit()


def update(course: Course, marks: list[Mark]) -> list[str]:
    """Make the gradebook show these marks, and add the marker's points to them. Gives the roll."""
    with course.gradebook() as gradebook:
        for sheet in course.sheets.values():
            _update_sheet(gradebook, course, sheet)
        ledger = read_ledger(gradebook)  # from here on it is one transaction
        notebooks = _update_submissions(gradebook, course, marks)

        held = {(mark.student, mark.work.digest) for mark in marks if mark.work}
        moved = {
            (entry["subject"], entry["work"]): entry
            for entry in ledger.values()
            if entry["given"] and (entry["student"], entry["work"]) not in held
        }
        rows: dict[Table, list[Row]] = defaultdict(list)
        for mark in [mark for mark in marks if not mark.problem]:
            notebook = notebooks[mark.student, mark.sheet]
            for cell, is_comment, entry in rows_of(mark):
                entry["given"] = ledger.get(entry["id"], entry)["given"]
                if not entry["given"] and (old := moved.pop((entry["subject"], entry["work"]), {})):
                    entry["given"], old["given"] = old["given"], {}  # it had been misfiled
                ledger[entry["id"]] = entry
                row = (_comment if is_comment else _grade)(mark, cell, entry["given"])
                row |= {"id": entry["id"], "notebook_id": notebook.id}
                row["cell_id"] = _cell_id(notebook, cell, is_comment)
                rows[COMMENTS if is_comment else GRADES].append(row)
            _apply_lateness(course, mark, notebook)

        for table, new in rows.items():
            gradebook.db.execute(insert(table), new)
        shown = {row["id"] for each in rows.values() for row in each}
        write_ledger(gradebook, [e for e in ledger.values() if e["given"] or e["id"] in shown])
        return [student.id for student in gradebook.students]


def _cell_id(submitted: SubmittedNotebook, cell: Cell, is_comment: bool) -> str:
    notebook = submitted.notebook
    cells = notebook.task_cells + (notebook.solution_cells if is_comment else notebook.grade_cells)
    return next(each.id for each in cells if each.name == cell.id)


def _grade(mark: Mark, cell: Cell, given: Row) -> Row:
    automatic = mark.automatic_points(cell)
    points = given.get("manual_score", automatic)
    is_waiting = points is None or given.get("needs_manual_grade", False)
    mark.points[cell.id] = None if is_waiting else points + given.get("extra_credit", 0)
    row = {"auto_score": automatic, "manual_score": None, "extra_credit": None}
    return row | given | {"needs_manual_grade": is_waiting}


def _comment(mark: Mark, cell: Cell, given: Row) -> Row:
    assert mark.work
    mark.comments[cell.id] = given.get("manual_comment", "")
    is_empty = cell.role != "task" and mark.work.answers[cell.id] in ("", cell.source.strip())
    return {"auto_comment": "No response." if is_empty else None, "manual_comment": None} | given


def _update_sheet(gradebook: Gradebook, course: Course, sheet: Sheet) -> None:
    name = sheet.file_name.removesuffix(".ipynb")
    about = [cell.metadata.get("nbgrader", {}) for cell in sheet.notebook.cells]
    wanted = {each["grade_id"]: each["checksum"] for each in about if "checksum" in each}
    try:
        stored = gradebook.find_notebook(name, sheet.name).source_cells
    except MissingEntry:
        gradebook.update_or_create_assignment(sheet.name)
    else:
        if {cell.name: cell.checksum for cell in stored} == wanted:
            return
        write_ledger(gradebook, list(read_ledger(gradebook).values()))
        gradebook.remove_notebook(name, sheet.name)  # nbgrader cannot change one that has marks
    names = {"notebook": name, "assignment": sheet.name, "db_url": course.settings.db_url}
    SaveCells().preprocess(sheet.notebook, {"nbgrader": names})
    gradebook.db.expire_all()


def _update_submissions(
    gradebook: Gradebook, course: Course, marks: list[Mark]
) -> dict[tuple[str, str], SubmittedNotebook]:
    """Leave one submission for each hand-in, with no grades or comments yet."""
    db, present = gradebook.db, {(mark.student, mark.sheet) for mark in marks}
    students = {student.id: student for student in gradebook.students}
    folders = {mark.student for mark in marks}
    submissions, departed = {}, set()
    for name in course.sheets:
        for submission in list(gradebook.find_assignment(name).submissions):
            for table in GRADES, COMMENTS:
                ids = [notebook.id for notebook in submission.notebooks]
                db.execute(delete(table).where(table.c.notebook_id.in_(ids)))
            student = students[submission.student_id]
            submissions[student.id, name] = submission
            if (student.id, name) not in present:
                for each in [*submission.notebooks, submission]:
                    db.delete(each)
                departed.add(student)
    for student in departed:  # as when their folder's name was mistyped
        is_on_the_roll = student.first_name or student.last_name or student.email
        if student.id not in folders and not (is_on_the_roll or student.lms_user_id):
            db.delete(student)

    notebooks = {}
    for mark in [mark for mark in marks if not mark.problem]:
        assert mark.work
        name, place = mark.work.sheet.file_name.removesuffix(".ipynb"), (mark.student, mark.sheet)
        if mark.student not in students:
            students[mark.student] = Student(id=mark.student)
        if place not in submissions:
            assignment = gradebook.find_assignment(mark.sheet)
            student = students[mark.student]
            submissions[place] = SubmittedAssignment(assignment=assignment, student=student)
            db.add(submissions[place])
        if not any(each.name == name for each in submissions[place].notebooks):
            notebook = gradebook.find_notebook(name, mark.sheet)
            db.add(SubmittedNotebook(notebook=notebook, assignment=submissions[place]))
        [notebooks[place]] = [each for each in submissions[place].notebooks if each.name == name]
    db.flush()
    return notebooks


def _apply_lateness(course: Course, mark: Mark, notebook: SubmittedNotebook) -> None:
    """As nbgrader does, where the instructor has set a date and a penalty, and work is stamped."""
    assert mark.work
    submission = notebook.assignment
    submission.timestamp, notebook.late_submission_penalty = mark.work.timestamp, None
    if submission.total_seconds_late > 0:
        plugin = AssignLatePenalties(config=course.config).plugin_class(config=course.config)
        score, seconds = sum(filter(None, mark.points.values())), submission.total_seconds_late
        penalty = plugin.late_submission_penalty(mark.student, score, seconds)
        notebook.late_submission_penalty = mark.late_penalty = min(score, max(0, penalty or 0))
