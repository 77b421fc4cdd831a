"""`ttt course`, `ttt collect` and `ttt grade`."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import psutil

from ttt.progress import progress
from ttt.supervisor import Supervisor, cores, require_confinement
from ttt_classroom.grading import collecting, migration, notebook_process
from ttt_classroom.grading.course import CONFIG, FORMAT, Course
from ttt_classroom.grading.hand_ins import HandIn
from ttt_classroom.grading.marks import NOT_YET, Mark, cell_seconds
from ttt_classroom.grading.publishing import NOTHING, doubts, publish
from ttt_classroom.grading.receipts import Collection
from ttt_classroom.grading.running import Run, Runner, key_of
from ttt_classroom.grading.sheet import Sheet
from ttt_classroom.platforms import downloads
from ttt_classroom.repository import Repository
from ttt_classroom.submissions import plain
from ttt_classroom.wheel import WHEEL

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
        course.write_wheel()
        for problem in course.broken_sheets.values():
            print(problem, file=sys.stderr)
        yield course


def create(folder: Path, address: str | None = None) -> int:
    """Add whatever the folder lacks. Sheets that are there already are left as they are."""
    sheets = sorted(SOLUTIONS.glob("*.ipynb"))
    if not sheets:
        raise FileNotFoundError("the sheets are not installed. Run this from a clone of the course")
    repository = Repository.at(address) if address else None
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
        if address is not None:
            course.remember("url", repository.url if repository else "")
            course.write_release()
            course.write_wheel()
        publish(course)
    url = course.state.get("url")
    source = Repository.at(url).requirement if url else f"{WHEEL}, so hand that out too"
    print(f"The sheets to hand out are in {folder / course.release.name}.")
    print(f"Where the library is missing, they install it from {source}.")
    return 1 if course.broken_sheets else 0


def collect(
    folder: Path,
    sheet: str,
    path: Path,
    gradebook: Path | None = None,
    column: str | None = None,
    due: datetime | None = None,
) -> int:
    """Returns 1 if anything that may be a student's work could not be placed."""
    if column and not gradebook:
        raise ValueError("--column is a column of the --gradebook, so give that too")
    with opened(folder) as course, downloads.opened(path) as download:
        names = [name for name in course.sheets if plain(sheet) in (plain(name), name[:2])]
        if len(names) != 1:
            raise ValueError(f"there is no sheet {sheet}; there are {', '.join(course.sheets)}")
        collection = Collection.load(course.root, names[0])
        if not download.deliveries:
            raise ValueError(f"{path} holds no files named as Moodle, Canvas or Blackboard does")
        if collection.platform not in ("", download.platform):
            raise ValueError(
                f"that is from {download.platform}, but {names[0]} came from {collection.platform}"
            )
        if due and download.platform != downloads.BLACKBOARD:
            raise ValueError(f"--due is for Blackboard. {download.platform} says who was late")
        collection.platform = download.platform
        if gradebook:
            collecting.choose_gradebook(collection, download, gradebook, column)
        try:
            outcomes = list(collecting.collect(course, collection, download, due))
        finally:
            collection.save(course.root)
        marks = publish(Course(folder))  # so that no number outlasts the work that it was for

    counts = Counter(outcome for _, outcome in outcomes)
    taken = collecting.NEW, collecting.CHANGED, collecting.SAME
    unplaced = {each.name: "its name does not say whose it is" for each in download.others}
    unplaced |= {f"{each.name} ({each.id})": why for each, why in outcomes if why not in taken}
    _print(f"Not collected: {name}: {why}." for name, why in (download.skipped | unplaced).items())
    _print(f"{each.name} ({each.id}): {note}." for each, _ in outcomes for note in each.notes)
    refused = [m for m in marks if m.sheet == names[0] and m.problem not in ("", NOT_YET, NOTHING)]
    _print(f"{mark.name} ({mark.student}): {mark.problem}." for mark in refused)
    print(f"From {download.platform}: {', '.join(f'{counts[each]} {each}' for each in taken)}.")
    if counts[collecting.CHANGED]:
        print(f"The earlier work is kept in {folder / 'replaced'}.")
    if collection.column:
        _print([f"Marks will go in the column: {collection.column}"])
    return 1 if unplaced else 0


def _print(lines: Iterable[str]) -> None:
    """A student's text may hold a terminal's control codes."""
    for line in lines:
        print("".join(each for each in line if each.isprintable()))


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
    _print(troubles)
    _print(f"{m.student}, {m.sheet}: {words}" for m in marks for words in m.upload_notes)
    final = sum(mark.total is not None for mark in marks)
    unmarked = sum(bool(mark.problem) for mark in marks)
    waiting = len(marks) - final - unmarked
    print(f"{final} final, {waiting} waiting, {unmarked} not marked.")
    print(f"See {folder / 'grades.csv'}, and read its notes.")
    if course.collections:
        print(f"What is final is in {folder / 'upload'}, ready for the platform.")
    if waiting:
        print("Mark what is waiting in Formgrader, and then run this again.")
    return 1 if troubles else 0


def _run_all(course: Course, marks: list[Mark], confines: bool) -> None:
    """Each run is stored as soon as it is complete, and not before."""
    seconds = cell_seconds(course)
    room = int(psutil.virtual_memory().available // BYTES_A_WORKER)
    workers = max(1, min(cores(), room, len(marks)))
    print(f"Marking {len(marks)}, {workers} at a time ...", flush=True)

    with Supervisor(notebook_process.prepare, confines=confines) as supervisor:

        def run_one(mark: Mark) -> Iterator[tuple[Mark, Run]]:
            assert mark.work
            yield mark, Runner(supervisor, mark.work, seconds, confines).run()

        with progress(len(marks), "hand-ins", delay=0) as bar:
            for name in sorted({mark.sheet for mark in marks}):
                for words in _try_solution(course, course.sheets[name], supervisor):
                    bar.write(words)
            for mark, run in supervisor.share_out(marks, [run_one] * workers):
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
