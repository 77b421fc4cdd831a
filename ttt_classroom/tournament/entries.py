"""Finding the students' entries in a folder, laid out as learning platforms deliver them."""

import hashlib
import importlib.util
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ttt_classroom.submissions import (
    CANVAS_NAME,
    Files,
    is_clutter,
    notebook_cells,
    read_submission,
)

CODE = ".py", ".ipynb"
MOODLE_SUFFIX = re.compile(r"_\d+_assignsubmission_file_?$")
DEFINES_AGENT = re.compile(r"(?m)^\s*(def agent\b|agent\s*(:.*)?=|from .* import .*\bagent\b)")


@dataclass(frozen=True)
class Program:
    """All that a process needs to run an entry, even on a machine that cannot see the original."""

    files: Files
    main: str  # the one that defines `agent`

    def cells(self) -> list[str]:
        return code_cells(self.main, self.files[self.main])


@dataclass(frozen=True)
class Entry:
    """Where an entry lies. Its files are read when they are needed, since a class has many."""

    paths: list[Path]
    main: str
    digest: str  # it changes whenever any of them does

    def program(self) -> Program:
        return Program(read_submission(self.paths), self.main)


def read_folder(folder: Path) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entries by name and, for each thing that cannot be one, the reason."""
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is not a folder. If it is the class's zip, unzip it")
    paths = [path for path in sorted(folder.iterdir()) if not _is_ignored(path)]
    counts = Counter(_short_name(path) for path in paths if _may_be_an_entry(path))

    entries, problems, names = {}, {}, {}
    for path in paths:
        is_unique = _may_be_an_entry(path) and counts[_short_name(path)] == 1
        name = _short_name(path) if is_unique else path.name
        name = names[path] = name.encode("utf-8", "replace").decode()  # it need not be valid text
        try:
            entries[name] = read_entry(path, paths)
        except Exception as error:  # a damaged zip has many ways to fail
            problems[name] = str(error) or f"it cannot be read ({type(error).__name__})"

    for entry in list(entries.values()):
        for path in entry.paths[1:] if _defines_agent(entry.program()) else ():
            problems.pop(names[path], None)
            if names[path] in entries and not _defines_agent(entries[names[path]].program()):
                del entries[names[path]]  # it is only a helper
    return entries, problems


def read_entry(path: Path, neighbours: list[Path]) -> Entry:
    """A lone file takes with it those neighbours that it names, unless they are entries too."""
    if not _may_be_an_entry(path):
        raise ValueError("it is not a .py file, a notebook, a folder or a zip")
    paths = [path]
    contents = read_submission(paths)
    if path.is_file() and path.suffix.lower() in CODE:
        main = path.name
        for named in paths:  # the list grows as we go, since a helper may name more
            if named.is_file() and named.suffix.lower() in CODE:
                paths += [each for each in _named_by(named, neighbours) if each not in paths]
        contents = read_submission(paths)
    else:
        main = _main_file(contents)
    return Entry(paths, main, _digest(Program(contents, main)))


def code_cells(name: str, data: bytes) -> list[str]:
    """A notebook's code cells. A .py file counts as one cell."""
    if name.lower().endswith(".py"):
        try:
            return [importlib.util.decode_source(data)]
        except (SyntaxError, ValueError, LookupError):
            raise ValueError("it is not UTF-8 text; save it as that") from None
    return [cell["source"] for cell in notebook_cells(data) if cell["cell_type"] == "code"]


def _holds_an_attempt(path: Path) -> bool:
    """Is it somebody's entry, even if a faulty one? Then no other entry may have it."""
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.suffix.lower() == ".zip" or file.stem.lower() == "agent" and file.suffix in CODE:
            return True
        with suppress(OSError, ValueError):
            is_code = file.suffix.lower() in CODE
            if is_code and _defines_agent(Program(read_submission([file]), file.name)):
                return True
    return False


def _is_ignored(path: Path) -> bool:
    return is_clutter(path.name) or path.name.startswith("__")


def _may_be_an_entry(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (*CODE, ".zip")


def _short_name(path: Path) -> str:
    return MOODLE_SUFFIX.sub("", path.name if path.is_dir() else path.stem)


def _named_by(path: Path, neighbours: list[Path]) -> list[Path]:
    code = "\n".join(code_cells(path.name, read_submission([path])[path.name]))
    import_lines = re.findall(r"(?m)^\s*(?:from +\w+|import +[\w, ]+)", code)
    imported = set(re.findall(r"\w+", " ".join(import_lines)))

    if _canvas_student(path):
        return [o for o in neighbours if o != path and _canvas_student(o) == _canvas_student(path)]

    def is_named(other: Path) -> bool:
        if other.is_dir():
            is_in_a_path = re.search(rf"""["'](\./)?{re.escape(other.name)}["'/]""", code)
            return other.name != "ttt" and (other.name in imported or bool(is_in_a_path))
        if other.suffix == ".py":
            return other.stem in imported
        is_its_own = other.stem == path.stem and "__file__" in code
        return not _may_be_an_entry(other) and (other.name in code or is_its_own)

    named = [other for other in neighbours if other != path and is_named(other)]
    return [other for other in named if not _holds_an_attempt(other)]


def _canvas_student(path: Path) -> str:
    parts = CANVAS_NAME.fullmatch(path.name)
    return parts["student"] if parts else ""


def _defines_agent(program: Program) -> bool:
    return any(map(DEFINES_AGENT.search, program.cells()))


def _main_file(contents: Files) -> str:
    code = [name for name in contents if name.lower().endswith(CODE)]
    if not code:
        raise ValueError("it holds no .py file or notebook")
    named_agent = [name for name in code if PurePosixPath(name).stem.lower() == "agent"]
    found = named_agent or [name for name in code if _defines_agent(Program(contents, name))]
    if not found:
        raise ValueError(f"none of its files defines agent(state): {', '.join(code)}")
    top_depth = min(name.count("/") for name in found)
    found = sorted(name for name in found if name.count("/") == top_depth)
    stems = {PurePosixPath(name).with_suffix("") for name in found}
    if len(stems) > 1 and len({contents[name] for name in found}) > 1:
        advice = "Call just one of them agent.py or agent.ipynb"
        raise ValueError(f"{' and '.join(found)} each define agent. {advice}")
    return found[0]  # a notebook comes before its own export


def _digest(program: Program) -> str:
    """For a lone .py file it is the hash of its text, on which kept journals depend."""
    digest = hashlib.sha256("\0".join(program.cells()).encode(errors="replace"))
    for name, data in sorted(program.files.items()):
        if name != program.main:
            digest.update(name.encode(errors="replace") + hashlib.sha256(data).digest())
    return digest.hexdigest()
