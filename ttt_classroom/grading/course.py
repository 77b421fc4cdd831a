"""A course folder: its settings, its sheets, the work in it, and what it hands out."""

import json
import os
import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from ttt import files
from ttt_classroom.grading.receipts import Collection
from ttt_classroom.grading.sheet import PRIVATE, Sheet
from ttt_classroom.submissions import contents, mirror
from ttt_classroom.wheel import WHEEL, build_wheel

CONFIG = "nbgrader_config.py"
STATE = ".ttt.json"  # format 1 had none
FORMAT = 2


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (root / CONFIG).exists():
            raise FileNotFoundError(
                f"{root} is not a course folder. Make one with: ttt course FOLDER"
            )
        try:
            with chdir(self.root):
                self.config = PyFileConfigLoader(CONFIG, path=str(self.root)).load_config()
            self.settings = CourseDirectory(config=self.config, root=str(self.root))
        except Exception as error:
            raise ValueError(f"{root / CONFIG} failed: {type(error).__name__}: {error}") from None
        self.source, self.release, self.submitted, self.autograded, self.feedback = (
            self.root / getattr(self.settings, f"{part}_directory")
            for part in ("source", "release", "submitted", "autograded", "feedback")
        )
        parts = self.source, self.release, self.submitted, self.autograded, self.feedback
        if any(one.is_relative_to(other) for one, other in permutations(parts, 2)):
            raise ValueError(f"{root / CONFIG} must keep the course's five folders apart")
        self.broken_sheets: dict[str, str] = {}  # with what is wrong, once `sheets` has been read

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time. The system lifts the lock if its holder is killed."""
        lock = FileLock(self.root / ".ttt.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another command to finish with {self.root} ...", flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def gradebook(self) -> Gradebook:
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):  # to make one, nbgrader runs `alembic` by name
            os.environ["PATH"] = os.pathsep.join([scripts, path])
        return Gradebook(self.settings.db_url, self.settings.course_id)

    @property
    def state(self) -> dict[str, Any]:
        path = self.root / STATE
        state = json.loads(path.read_bytes()) if path.exists() else {"format": 1}
        if state["format"] > FORMAT:
            raise ValueError(f"{self.root} was made by a later version of ttt. Update this one")
        return state

    def remember(self, name: str, value: object) -> None:
        files.write(self.root / STATE, json.dumps(self.state | {name: value}, indent=1).encode())

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        sheets = {}
        for folder in filter(Path.is_dir, contents(self.source)):
            try:
                with chdir(self.root):  # from which the settings give their paths
                    sheets[folder.name] = Sheet(folder, self.config, self.settings.ignore)
            except Exception as error:  # nbgrader's steps raise errors of many kinds
                self.broken_sheets[folder.name] = f"{folder} cannot be used: {error}"[:500]
        return sheets

    @cached_property
    def collections(self) -> dict[str, Collection]:
        """For each sheet that has been collected from a platform."""
        collections = {name: Collection.load(self.root, name) for name in self.sheets}
        return {name: each for name, each in collections.items() if each.platform}

    def write_release(self, afresh: str = "") -> None:
        """Each sheet that has changed since it was last written. Others may have been edited."""
        state = self.state
        address = state.get("url", "")
        for name, sheet in self.sheets.items():
            is_there = (self.release / name / sheet.file_name).exists() and name != afresh
            if not is_there or state.get(f"released {name}") != sheet.release_digest(address):
                mirror(self.release / name, sheet.handed_out(address))
                self.remember(f"released {name}", sheet.release_digest(address))
                for private in sorted(sheet.private_names - {PRIVATE}):
                    print(f"{name}: {private} is not handed out, as only hidden tests name it.")
            for private in sheet.private_names:  # nbgrader's own command hands out all of them
                remove(self.release / name / private)

    def write_wheel(self) -> None:
        """The released sheets need it unless they have an address."""
        if not self.state.get("url"):
            self.release.mkdir(exist_ok=True)
            files.write(self.release / WHEEL, build_wheel())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
