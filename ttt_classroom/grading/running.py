"""Running a hand-in, to find what its tests give. It is run twice.

The first run has only what the student had, so all that comes out of it may be shown to them. The
second has the hidden tests and the private files, and the student learns only whether each passed.
"""

import base64
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import ttt
from ttt import files
from ttt.supervisor import Limit, ProcessDied, Supervisor
from ttt_classroom.exams.problems import KINDS
from ttt_classroom.grading import notebook_process
from ttt_classroom.grading.hand_ins import HandIn
from ttt_classroom.grading.notebook_process import UNWRITTEN
from ttt_classroom.grading.sheet import PRIVATE
from ttt_classroom.submissions import digest, write_submission

RUN_FILE = ".run.json"  # in the hand-in's folder in autograded/
MOST_BYTES = 5e9  # for the notebook and a check together
MOST_STOPS = 5  # cells that end the process, or run out of time
SECOND_CHANCE_SECONDS = 10.0  # in the second run, for a cell that ran out of time in the first
GRACE_SECONDS = 5.0

# The failures that may come of how the work was run here, and not of the work.
CIRCUMSTANTIAL = re.compile(
    r"\b(Name|Import|ModuleNotFound|Permission|FileNotFound|OS|URL|EOF)Error\b|not permitted"
    rf"|{UNWRITTEN}|was stopped|by force|ended its process|brought down"
)


@dataclass
class Output:
    printed: str = ""
    pictures: list[str] = field(default_factory=list)  # PNGs, in base 64
    error: str = ""
    number: float | None = None  # the value of its last line
    overridden: str = ""  # the names for which the sheet's own values were used, not the student's


@dataclass
class Result:
    """What came of one test."""

    points: float | None  # None if that is in doubt
    failure: str = ""  # for the student
    hidden_failure: str = ""  # for the marker alone, as is the next
    doubt: str = ""


@dataclass
class Run:
    key: str  # a hash of all that it depends on
    results: dict[str, Result] = field(default_factory=dict)  # by the test's id
    outputs: dict[str, Output] = field(default_factory=dict)  # of the first run, by cell number
    students: list[str] = field(default_factory=list)  # whose by-hand questions were set
    problem: str = ""  # why it could not be marked, if so

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        files.write(folder / RUN_FILE, json.dumps(asdict(self)).encode())

    @staticmethod
    def load(folder: Path) -> "Run | None":
        with suppress(OSError, ValueError, TypeError, KeyError):  # it is then simply run again
            saved = json.loads((folder / RUN_FILE).read_bytes())
            saved["results"] = {name: Result(**each) for name, each in saved["results"].items()}
            saved["outputs"] = {name: Output(**each) for name, each in saved["outputs"].items()}
            return Run(**saved)
        return None


def key_of(work: HandIn, seconds: float, is_confined: bool) -> str:
    return digest(work.digest, work.sheet.digest, seconds, is_confined, _library_digest())


def migrated_key_of(work: HandIn) -> str:
    return digest(work.digest, work.sheet.digest)


@cache
def _library_digest() -> str:
    packages = Path(ttt.__file__).parent, Path(__file__).parents[1]
    return digest([path.read_bytes() for each in packages for path in sorted(each.rglob("*.py"))])


class Runner:
    def __init__(
        self, supervisor: Supervisor, work: HandIn, seconds: float, is_confined: bool
    ) -> None:
        self._supervisor, self._work = supervisor, work
        self._seconds, self._is_confined = seconds, is_confined
        self._fatal: dict[int, str] = {}  # each cell that ended the process, and how
        self._late: set[int] = set()
        self._checked: dict[int, list[Any]] = {}
        self._students: list[str] = []

    def run(self) -> Run:
        cells, run = self._work.cells, Run(key_of(self._work, self._seconds, self._is_confined))
        tests = {place: cell for place, cell in enumerate(cells) if cell.role == "test"}
        hidden = [place for place, cell in tests.items() if cell.source != cell.released]
        try:
            shown = self._to_the_end(len(cells), with_secrets=False)
            run.students = self._students
            secret = self._to_the_end(hidden[-1] + 1, with_secrets=True) if hidden else {}
        except ProcessDied as death:
            run.problem = str(death)
            return run
        run.outputs = {str(place): output for place, output in shown.items()}
        for place, test in tests.items():
            final = secret[place] if place in hidden else shown[place]
            run.results[test.id] = self._result(place, final, shown)
        return run

    def _result(self, place: int, final: Output, outputs: dict[int, Output]) -> Result:
        test, shown = self._work.cells[place], outputs[place]
        if not final.error:
            is_part = final.number is not None and 0 <= final.number <= test.points
            return Result(final.number if is_part else test.points)

        failure = shown.error or "A hidden test failed."
        hidden_failure = "" if final.error == shown.error else final.error
        doubt = self._doubt(place, final.error, outputs)
        return Result(None if doubt else 0, failure, hidden_failure, doubt)

    def _doubt(self, place: int, error: str, outputs: dict[int, Output]) -> str:
        """Why the failure of this test may not be the student's, if there is a reason."""
        work, test = self._work, self._work.cells[place]
        by_hand = [failure for name, _, failure in self._checked.get(place, []) if name in KINDS]
        if work.times_named != 1 and any(UNWRITTEN not in failure for failure in by_hand):
            return "it may be the answer to another STUDENT's question"
        if outputs[place].error and work.passes_further_down(test):
            return "a check of it passed for the student, further down their notebook"
        passed_here = not outputs[place].error and re.search(r"check\(|assert", test.released)
        if outputs[place].overridden and outputs[place].error and work.shows_a_pass(test):
            return f"it passed for the student, with their own {outputs[place].overridden}"
        if passed_here or work.shows_a_pass(test):
            earlier = [n for n in outputs if n < place and work.cells[n].role != "test"]
            for text in [*(outputs[n].error for n in reversed(earlier)), error]:
                for line in filter(CIRCUMSTANTIAL.search, text.splitlines()):
                    return f"it passed for the student, but here: {line[:150]}"
        return ""

    def _to_the_end(self, count: int, with_secrets: bool) -> dict[int, Output]:
        """If a cell ends the process, start again without that cell."""
        while True:
            known = len(self._fatal)
            try:
                return dict(self._once(count, with_secrets))
            except ProcessDied:
                if len(self._fatal) == known or len(self._fatal) + len(self._late) >= MOST_STOPS:
                    message = f"{MOST_STOPS} of its cells ended its process or ran out of time"
                    raise ProcessDied(message) from None

    def _once(self, count: int, with_secrets: bool) -> Iterator[tuple[int, Output]]:
        work, sheet = self._work, self._work.sheet
        serve = notebook_process.serve
        with self._supervisor.start(serve, MOST_BYTES, is_trusted=not self._is_confined) as child:
            folder = child.scratch / "work"
            write_submission(work.working_files(), folder)
            for place in [folder, folder / PRIVATE] if with_secrets and sheet.private else []:
                write_submission(sheet.private, place)
            child.send((folder, *sheet.students_names))

            for number, cell in enumerate(work.cells[:count]):
                if number in self._fatal:
                    yield number, Output(error=f"It {self._fatal[number]}.")
                if cell.kind != "code" or number in self._fatal:
                    continue
                request: tuple[Any, ...] = "run_own", cell.source
                if cell.role in ("given", "test"):
                    source = cell.source if with_secrets else cell.released
                    request = "run_sheets", source, self._checked.get(number, [])
                seconds = min(self._seconds, SECOND_CHANCE_SECONDS if number in self._late else 1e9)
                try:
                    limit = Limit(seconds, grace=GRACE_SECONDS)
                    output = child.ask(request, limit, partial(self._read, number))
                except ProcessDied as death:
                    self._fatal[number] = str(death)
                    raise
                if child.waited > seconds:
                    self._late.add(number)
                if len(self._late) >= MOST_STOPS:
                    raise ProcessDied
                yield number, output

    def _read(self, number: int, reply: dict[str, Any]) -> Output:
        """A reply may hold anything, and parts of it go into pages."""
        self._checked[number] = [
            [str(name), int(seed), str(failure)] for name, seed, failure in reply.get("checked", [])
        ]
        self._students = list(map(str, reply.get("students", self._students)))
        pictures = [base64.b64encode(base64.b64decode(each)).decode() for each in reply["pictures"]]
        value = math.nan if reply["number"] is None else float(reply["number"])
        number_or_none = value if math.isfinite(value) else None
        return Output(
            str(reply["printed"]),
            pictures,
            str(reply["error"]),
            number_or_none,
            str(reply.get("overridden", ""))[:150],
        )
