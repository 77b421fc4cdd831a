"""`ttt course` and `ttt grade`."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from ttt.progress import progress
from ttt.supervisor import Supervisor, cores, require_confinement
from ttt_classroom.grading import migration, notebook_process
from ttt_classroom.grading.course import CONFIG, FORMAT, Course
from ttt_classroom.grading.hand_ins import HandIn
from ttt_classroom.grading.marks import NOT_YET, Mark, cell_seconds
from ttt_classroom.grading.publishing import NOTHING, doubts, publish
from ttt_classroom.grading.running import Run, Runner, key_of
from ttt_classroom.grading.sheet import Sheet

PACKAGE = Path(__file__).parents[1]
SOLUTIONS = PACKAGE.parent / "notebooks/solutions"
BYTES_A_WORKER = 1e9  # that must be free


@contextmanager
def opened(folder: Path) -> Iterator[Course]:
    """Locked, in today's format, and with each sheet's release as its source now has it."""
    migration.update_config(folder)
    course = Course(folder)
    with course.locked():
        if course.state["format"] < FORMAT:
            migration.migrate(course)
            publish(course)  # the old pages show hidden tests
        course.write_release()
        for problem in course.broken_sheets.values():
            print(problem, file=sys.stderr)
        yield course


def create(folder: Path) -> int:
    """Add whatever the folder lacks. Sheets that are there already are left as they are."""
    sheets = sorted(SOLUTIONS.glob("*.ipynb"))
    if not sheets:
        raise FileNotFoundError("the sheets are not installed. Run this from a clone of the course")
    if not (folder / CONFIG).exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGE / "templates" / CONFIG, folder / CONFIG)
    migration.update_config(folder)
    course = Course(folder)
    if not (course.root / "gradebook.db").exists() and not course.autograded.exists():
        course.remember("format", FORMAT)
    course.submitted.mkdir(exist_ok=True)
    for sheet in [each for each in sheets if not (course.source / each.stem).exists()]:
        (course.source / sheet.stem).mkdir(parents=True)
        shutil.copyfile(sheet, course.source / sheet.stem / sheet.name)

    with opened(folder) as course:
        publish(course)
    print(f"The sheets to hand out are in {folder / course.release.name}.")
    print(f"Save each student's work in {folder / course.submitted.name / 'STUDENT' / 'SHEET'}.")
    return 1 if course.broken_sheets else 0


def grade(folder: Path, confines: bool) -> int:
    """Returns 1 if any work could not be marked, or is in doubt."""
    with opened(folder) as course:
        if confines:
            require_confinement(course.root)
        marks = publish(course, confines)  # first, so that a stop leaves no number that is stale
        if not marks:
            raise ValueError(f"there is no work in {folder / 'submitted' / 'STUDENT' / 'SHEET'}")
        if to_run := [mark for mark in marks if mark.problem == NOT_YET]:
            _run_all(course, to_run, confines)
            marks = publish(course, confines)

    marks = [mark for mark in marks if mark.problem != NOTHING]
    troubles = [
        f"{mark.student}, {mark.sheet}: {words}"
        for mark in marks
        for words in ([mark.problem] if mark.problem else doubts(mark))
    ]
    for line in troubles:
        print("".join(each for each in line if each.isprintable()))
    final = sum(mark.total is not None for mark in marks)
    unmarked = sum(bool(mark.problem) for mark in marks)
    waiting = len(marks) - final - unmarked
    print(f"{final} final, {waiting} waiting, {unmarked} not marked. See {folder / 'grades.csv'}.")
    if waiting:
        print("Mark what is waiting in Formgrader, and then run this again.")
    return 1 if troubles else 0


def _run_all(course: Course, marks: list[Mark], confines: bool) -> None:
    """Each run is stored as soon as it is complete, and not before."""
    seconds, waiting = cell_seconds(course), iter(marks)
    room = int(psutil.virtual_memory().available // BYTES_A_WORKER)
    workers = max(1, min(cores(), room, len(marks)))
    print(f"Marking {len(marks)}, {workers} at a time ...", flush=True)

    with Supervisor(notebook_process.prepare, confines=confines) as supervisor:

        def keep_busy() -> Iterator[tuple[Mark, Run]]:
            for mark in waiting:
                assert mark.work
                yield mark, Runner(supervisor, mark.work, seconds, confines).run()

        with progress(len(marks), "hand-ins", delay=0) as bar:
            for name in sorted({mark.sheet for mark in marks}):
                for words in _try_solution(course, course.sheets[name], supervisor):
                    bar.write(words)
            for mark, run in supervisor.merged(keep_busy() for _ in range(workers)):
                run.save(course.autograded / mark.student / mark.sheet)
                bar.update()


def _try_solution(course: Course, sheet: Sheet, supervisor: Supervisor) -> Iterator[str]:
    """Once for each version of a sheet. It also fills the compile cache, as no student's may."""
    solution, seconds = HandIn({sheet.file_name: sheet.solution}, sheet), cell_seconds(course)
    key = key_of(solution, seconds, False)
    if course.state.get(f"tried {sheet.name}") == key:
        return
    run = Runner(supervisor, solution, seconds, is_confined=False).run()
    for name, result in run.results.items():
        if result.failure:
            why = result.hidden_failure or result.failure
            yield f'Your own solution to {sheet.name} fails "{sheet.titles[name]}": {why}'
    course.remember(f"tried {sheet.name}", key)


if __name__ == "__main__":  # start.py runs this before Formgrader opens the folder
    with opened(Path(sys.argv[1])):
        pass
