"""`ttt course` and `ttt grade`: the thin steps around nbgrader, which does the work."""

import csv
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ttt.progress import progress

REPOSITORY = Path(__file__).parents[3]
REASON_FILE = "not marked.txt"  # in the folder of a submission that could not be
CONFIG = "nbgrader_config.py"


def create(folder: Path) -> int:
    """Add whatever the folder lacks. Sheets that are there already are left as they are."""
    sheets = sorted((REPOSITORY / "notebooks/solutions").glob("*.ipynb"))
    if not sheets:
        raise FileNotFoundError("the sheets are not installed. Run this from a clone of the course")
    for part in "source", "submitted":
        (folder / part).mkdir(parents=True, exist_ok=True)
    if not (folder / CONFIG).exists():
        shutil.copy(REPOSITORY / "teaching" / CONFIG, folder)
    for sheet in sheets:
        source = folder / "source" / sheet.stem
        if not source.exists():
            source.mkdir()
            shutil.copy(sheet, source)
    _require(_nbgrader(folder, "generate_assignment", "*"))
    print(f"The sheets to hand out are in {folder / 'release'}.")
    print(f"Save each student's work in {folder / 'submitted' / 'STUDENT' / 'SHEET'}.")
    return 0


def grade(folder: Path) -> int:
    """Returns 1 if any submission could not be marked."""
    if not (folder / CONFIG).exists():
        raise FileNotFoundError(
            f"{folder} is not a course folder. Make one with: ttt course FOLDER"
        )
    submissions = [
        each for each in sorted(folder.glob("submitted/*/*")) if not each.name.startswith(".")
    ]
    if not submissions:
        raise ValueError(f"there is no work in {folder / 'submitted' / 'STUDENT' / 'SHEET'}")

    unmarked = []
    with progress(len(submissions), "submissions") as bar:
        for submission in submissions:
            reason = _autograde(folder, submission)
            if reason:
                unmarked.append(submission)
                bar.write(f"{submission.parent.name}, {submission.name}: not marked, as {reason}")
            bar.update()

    for sheet in sorted({each.name for each in folder.glob("autograded/*/*")}):
        _require(_nbgrader(folder, "generate_feedback", sheet, "--force"))
    for submission in unmarked:  # its page would be of older work
        pages = folder / "feedback" / submission.parent.name / submission.name
        shutil.rmtree(pages, ignore_errors=True)
    _require(_nbgrader(folder, "export"))
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        waiting = any("still to be marked" in row.get("notes", "") for row in csv.DictReader(file))
    marked = len(submissions) - len(unmarked)
    print(f"{marked} marked, and {len(unmarked)} not. See {folder / 'grades.csv'}.")
    if waiting:
        print(
            "Written answers are waiting, and count as 0 for now. Mark them in Formgrader, and "
            "run this again before you hand back any grades or feedback."
        )
    return 1 if unmarked else 0


def _autograde(folder: Path, submission: Path) -> str:
    """Mark it, unless that has been done since it last changed. Returns why it could not be."""
    student, sheet = submission.parent.name, submission.name
    if not submission.is_dir():
        return f"it must be in a folder that is named after its sheet, inside {submission.parent}"
    (submission / REASON_FILE).unlink(missing_ok=True)
    try:
        notebook = _under_its_own_name(submission, folder / "release" / sheet)
        marked = folder / "autograded" / student / sheet / notebook.name
        if not marked.exists() or marked.stat().st_mtime < _last_change(notebook):
            _require(_nbgrader(folder, "autograde", sheet, f"--student={student}", "--force"))
    except ValueError as error:
        (submission / REASON_FILE).write_text(str(error), encoding="utf-8")
        return str(error)
    return ""


def _under_its_own_name(submission: Path, release: Path) -> Path:
    """nbgrader finds a notebook by its name, and Colab calls it "Copy of ...", so it is copied."""
    if not any(release.glob("*.ipynb")):
        raise ValueError(f"there is no sheet called {release.name}")
    own = submission / min(release.glob("*.ipynb")).name
    notebooks = [each for each in sorted(submission.iterdir()) if each.suffix.lower() == ".ipynb"]
    receipt = submission / ".copied"  # what our copy held, so that only our copy is ever replaced
    is_our_copy = own.exists() and receipt.exists() and receipt.read_bytes() == _digest(own)
    if is_our_copy and len(notebooks) > 1:
        notebooks.remove(own)
    if len(notebooks) != 1:
        names = f" ({', '.join(each.name for each in notebooks)})" if notebooks else ""
        raise ValueError(f"it holds {len(notebooks)} notebooks{names}, and must hold one")
    if not own.exists() or _digest(own) != _digest(notebooks[0]):
        shutil.copyfile(notebooks[0], own)
        receipt.write_bytes(_digest(own))
    return own


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def _last_change(path: Path) -> float:
    """A file that is unzipped or moved into place keeps an old `st_mtime`, but not `st_ctime`."""
    return max(path.stat().st_mtime, path.stat().st_ctime)


def _nbgrader(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    if importlib.util.find_spec("nbgrader") is None:
        raise FileNotFoundError("this needs nbgrader: pip install nbgrader")
    # The kernel is found as `python`, which must be this one.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])
    return subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=folder,
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def _require(done: subprocess.CompletedProcess[str]) -> None:
    # With a broken config file, nbgrader carries on without it, and would export plain zeros.
    if done.returncode == 0 and "Exception while loading config file" not in done.stderr:
        return
    errors = re.findall(r"(?m)^\s*([\w.]*(?:Error|Exception)): (.*)$", done.stderr)
    kind, words = errors[-1] if errors else ("", done.stderr.strip()[-300:])
    if kind.endswith(("NotJSONError", "UnicodeDecodeError")):
        raise ValueError("it is not a notebook: it was cut short, or is another kind of file")
    raise ValueError(words if kind == "ValueError" else f"nbgrader failed: {kind} {words}")
