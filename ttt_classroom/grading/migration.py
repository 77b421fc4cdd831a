"""Bringing a course folder of format 1 up to date, with its settings and its marks.

Every step can be repeated, and the new format is noted last, so it is safe to interrupt.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry, SubmittedNotebook

from ttt import files
from ttt_classroom.grading import gradebook as ledger
from ttt_classroom.grading.course import CONFIG, FORMAT, Course, remove
from ttt_classroom.grading.hand_ins import HandIn
from ttt_classroom.grading.marks import Mark
from ttt_classroom.grading.running import Result, Run, migrated_key_of
from ttt_classroom.grading.sheet import PRIVATE, Sheet
from ttt_classroom.submissions import notebook_cells

BACKUP = "gradebook-format-1.db"
NAME_CELL = re.compile(r"""(?m)^STUDENT *= *(["']?)(.+?)\1 *(?:#.*)?$""")


def update_config(root: Path) -> None:
    """This comes first, since the settings cannot be read without it."""
    with suppress(FileNotFoundError):
        settings = (root / CONFIG).read_bytes()
        if b"ttt.classroom" in settings:
            files.write(root / CONFIG, settings.replace(b"ttt.classroom", b"ttt_classroom"))


def migrate(course: Course) -> None:
    marked = {path.name for path in course.autograded.glob("*/*")} - course.sheets.keys()
    for name in marked & course.broken_sheets.keys():  # its marks could not be read
        raise ValueError(course.broken_sheets[name])
    if not (course.root / BACKUP).exists() and (course.root / "gradebook.db").exists():
        files.write(course.root / BACKUP, (course.root / "gradebook.db").read_bytes())
    for folder in course.submitted.glob("*/*/"):
        _tidy(folder, course.sheets.get(folder.name))
    for name, sheet in course.sheets.items():
        for private in sorted(sheet.private_names - {PRIVATE}):
            os.renames(course.source / name / private, course.source / name / PRIVATE / private)
            remove(course.release / name / private)
            print(f"Only hidden tests use {private}, so it is now in source/{name}/{PRIVATE}/.")
            print("It was in release/ and feedback/, so anyone who was given those has it.")
        with suppress(OSError, ValueError):  # a release that was edited by hand is left as it is
            released = notebook_cells((course.release / name / sheet.file_name).read_bytes())
            if [cell["source"] for cell in released] != [cell.released for cell in sheet.cells]:
                course.remember(f"released {name}", sheet.release_digest(""))
    course.write_release()

    with course.gradebook() as gradebook:
        entries: dict[str, ledger.Row] = {}
        for name, sheet in course.sheets.items():
            with suppress(MissingEntry):
                notebook = sheet.file_name.removesuffix(".ipynb")
                for old in gradebook.notebook_submissions(notebook, name):
                    entries |= _keep_marks(course, sheet, old, gradebook)
        ledger.write_ledger(gradebook, list((ledger.read_ledger(gradebook) | entries).values()))
    course.remember("format", FORMAT)


def _tidy(folder: Path, sheet: Sheet | None) -> None:
    """Format 1 left files of its own among the student's."""
    receipt, copy = folder / ".copied", folder / (sheet.file_name if sheet else "")
    notebooks = [path for path in folder.iterdir() if path.suffix.lower() == ".ipynb"]
    if receipt.exists() and copy in notebooks and len(notebooks) > 1:
        if receipt.read_bytes() == hashlib.sha256(copy.read_bytes()).digest():
            copy.unlink()
    receipt.unlink(missing_ok=True)
    (folder / "not marked.txt").unlink(missing_ok=True)


def _keep_marks(
    course: Course, sheet: Sheet, old: SubmittedNotebook, gradebook: Gradebook
) -> dict[str, ledger.Row]:
    """Store its run if that still stands, and give the ledger's entries for the marker's points."""
    student = old.student.id
    folder = course.autograded / student / sheet.name
    then = now = None
    saved = []
    with suppress(ValueError, OSError):
        data = (folder / sheet.file_name).read_bytes()
        saved, then = notebook_cells(data), HandIn({sheet.file_name: data}, sheet)
    with suppress(ValueError, OSError):
        now = HandIn.read(course.submitted / student / sheet.name, sheet, course.sheets.values())

    grades = {grade.name: grade for grade in old.grades}
    scores = {name: grade.auto_score for name, grade in grades.items()}
    tests = [cell for cell in sheet.cells if cell.role == "test"]
    was_run = any(cell.get("execution_count") for cell in saved)  # or else it was interrupted
    run = Run("")
    for test in tests:
        score = scores.get(test.id)
        run.results[test.id] = Result(score, "" if score == test.points else "A test failed.")
    code = "\n".join(cell["source"] for cell in saved)
    run.students = [name for _, name in NAME_CELL.findall(code)[-1:]]

    is_complete = was_run and all(scores.get(test.id) is not None for test in tests)
    if then and now and is_complete and _is_unchanged(then, now, saved, folder):
        run.key = migrated_key_of(now)
        run.save(folder)

    entries = {}
    mark = Mark(student, sheet.name, then or now, run)
    comments = {comment.name: comment for comment in old.comments}
    for cell, is_comment, entry in ledger.rows_of(mark) if mark.work else ():
        if row := (comments if is_comment else grades).get(cell.id):
            columns = {name: getattr(row, name) for name in row.__table__.columns.keys()}
            if not was_run:  # nobody knows which answer they were given for
                columns["needs_manual_grade"] = True
            entries[entry["id"]] = entry | {"given": ledger.given_in(columns)}
    return entries


def _is_unchanged(then: HandIn, now: HandIn, saved: list[dict[str, object]], folder: Path) -> bool:
    """Are the code, files and tests what they were when it was run? No file's time can tell."""

    def code(work: HandIn) -> list[str]:
        return [cell.source.strip() for cell in work.cells if cell.kind == "code"]

    def is_there(name: str, data: bytes) -> bool:
        places = folder / name, folder / PRIVATE / name
        return any(each.is_file() and each.read_bytes() == data for each in places)

    ran = json.dumps([(cell["source"], cell.get("metadata")) for cell in saved])
    ours = [cell for cell in now.sheet.notebook.cells if cell.cell_type == "code"]
    locked = [cell.metadata.get("nbgrader", {}).get("checksum", "") for cell in ours]
    others = (now.working_files() | now.sheet.private).items()
    return (
        code(then) == code(now)
        and all(checksum in ran for checksum in locked)
        and all(is_there(name, data) for name, data in others if not name.endswith(".ipynb"))
    )
