"""Each hand-in's mark, as far as it is known: found from the folders, with no code run."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from ttt_classroom.grading.course import Course
from ttt_classroom.grading.hand_ins import HandIn
from ttt_classroom.grading.receipts import Receipt
from ttt_classroom.grading.running import Run, key_of, migrated_key_of
from ttt_classroom.grading.sheet import Cell
from ttt_classroom.submissions import contents, digest, plain

NOT_YET = "not marked yet. Run ttt grade"


@dataclass
class Mark:
    student: str
    sheet: str
    work: HandIn | None = None
    run: Run | None = None
    problem: str = ""  # why there is no mark at all
    receipt: Receipt | None = None  # if it was collected from a platform
    upload_notes: list[str] = field(default_factory=list)
    # These come from the gradebook.
    points: dict[str, float | None] = field(default_factory=dict)  # None for one that is waiting
    comments: dict[str, str] = field(default_factory=dict)
    late_penalty: float = 0.0

    @property
    def total(self) -> float | None:
        """None unless it is final."""
        known = [each for each in self.points.values() if each is not None]
        is_final = not self.problem and len(known) == len(self.points)
        return max(0, sum(known) - self.late_penalty) if is_final else None

    @property
    def name(self) -> str:
        return self.receipt.name if self.receipt else ""

    def automatic_points(self, cell: Cell) -> float | None:
        """None if a person must decide."""
        assert self.work and self.run
        if cell.role == "test":
            return self.run.results[cell.id].points
        return 0.0 if cell.role == "written" and not self.work.answers[cell.id] else None

    def subject(self, cell: Cell, is_comment: bool) -> str:
        """A hash of what a marker judges: a question, its answer and, for a test, how it did.

        Marks that users have kept depend on every part of it.
        """
        assert self.work
        outcome = None if is_comment else self.automatic_points(cell)
        worth = None if is_comment else cell.points
        numbers = [None if each is None else float(each) for each in (worth, outcome)]
        return digest(self.sheet, cell.id, self.work.answers[cell.id], numbers)


def cell_seconds(course: Course) -> float:
    seconds = course.config.Execute.get("timeout", 300)
    return math.inf if seconds is None or seconds < 0 else float(seconds)


def find_marks(course: Course, is_confined: bool | None = None) -> list[Mark]:
    """One for each thing in `submitted/`. With no `is_confined`, a run of either kind will do."""
    sheets = {plain(name): name for name in [*course.sheets, *course.broken_sheets]}
    excluded = course.settings.student_id_exclude.split(",")
    marks: dict[tuple[str, str], Mark] = {}
    for folder in [each for each in contents(course.submitted) if each.name not in excluded]:
        for path in contents(folder) if folder.is_dir() else [folder]:
            mark = Mark(folder.name, sheets.get(plain(path.name), path.name))
            if mark.sheet in course.collections:
                mark.receipt = course.collections[mark.sheet].receipts.get(mark.student)
            try:
                if (mark.student, mark.sheet) in marks:
                    raise ValueError("there are two folders for it")
                mark.work = _hand_in(course, path, mark.sheet)
                mark.run = _stored_run(course, mark.student, mark.work, is_confined)
                if mark.run and mark.run.problem:
                    raise ValueError(mark.run.problem)
                mark.problem = "" if mark.run else NOT_YET
            except (ValueError, OSError) as error:
                mark.problem = f"not marked, as {error}".replace(f"{course.root}/", "")
            marks[mark.student, mark.sheet] = mark
    return list(marks.values())


def _hand_in(course: Course, path: Path, sheet: str) -> HandIn:
    if not path.is_dir():
        raise ValueError(f"it must be in a folder, as in {course.submitted.name}/STUDENT/SHEET/")
    if sheet not in course.sheets:
        raise ValueError(course.broken_sheets.get(sheet, f"there is no sheet called {sheet}"))
    return HandIn.read(path, course.sheets[sheet], course.sheets.values())


def _stored_run(course: Course, student: str, work: HandIn, is_confined: bool | None) -> Run | None:
    run = Run.load(course.autograded / student / work.sheet.name)
    kinds = [True, False] if is_confined is None else [is_confined]
    keys = [migrated_key_of(work), *(key_of(work, cell_seconds(course), each) for each in kinds)]
    return run if run and run.key in keys else None
