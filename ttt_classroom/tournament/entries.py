"""Finding the students' entries in a platform's download, or in a folder of them."""

import hashlib
import importlib.util
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath

from ttt_classroom.platforms.downloads import Download
from ttt_classroom.submissions import Files, notebook_cells, plain, read_submission

CODE = ".py", ".ipynb"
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

    paths: dict[str, Path]  # by the names that they have when it runs
    main: str
    digest: str  # it changes whenever any of them does

    def program(self) -> Program:
        return Program(read_submission(self.paths), self.main)


def find_entries(download: Download) -> tuple[dict[str, Entry], dict[str, str], dict[str, str]]:
    """By name: the entries; why each other thing cannot be one; and the ids of any namesakes."""
    paths = [path for path in download.others if not path.name.startswith("__")]
    notebooks = {path.stem for path in paths if path.suffix.lower() == ".ipynb"}
    loose = [path for path in paths if not _is_an_export(path, notebooks)]
    entries: dict[str, Entry] = {}
    problems: dict[str, str] = {}
    ids: dict[str, str] = {}

    def add(wanted: str, read: Callable[[], Entry]) -> str:
        name = wanted = wanted.encode("utf-8", "replace").decode()  # it need not be valid text
        for number in count(2):
            if name not in entries and name not in problems:
                break
            name = f"{wanted} ({number})"  # the class's page shows nobody's id
        try:
            entries[name] = read()
        except (ValueError, OSError) as error:
            problems[name] = str(error)
        return name

    sharing = Counter(delivery.name for delivery in download.deliveries)
    for delivery in download.deliveries:
        name = add(delivery.name or "anonymous", partial(_read_whole, delivery.files))
        if sharing[delivery.name] > 1:
            ids[name] = delivery.id
    counts = Counter(_short_name(path) for path in loose if _may_be_an_entry(path))
    names = {}
    for path in loose:
        is_unique = _may_be_an_entry(path) and counts[_short_name(path)] == 1
        wanted = _short_name(path) if is_unique else path.name
        names[path] = add(wanted, partial(read_entry, path, paths))

    for name in names.values():
        if name in entries and _defines_agent(entries[name].program()):
            for helper in {names.get(each) for each in entries[name].paths.values()} - {name, None}:
                entries.pop(str(helper), None)
                problems.pop(str(helper), None)
    return entries, problems, ids


def read_entry(path: Path, neighbours: list[Path]) -> Entry:
    """A lone file takes with it those neighbours that it names, unless they are entries too."""
    if not _may_be_an_entry(path):
        raise ValueError("it is not a .py file, a notebook, a folder or a zip")
    if path.is_dir() or path.suffix.lower() == ".zip":
        return _read_whole({"": path})
    paths = [path]
    for named in paths:  # the list grows as we go, since a helper may name more
        if named.is_file() and named.suffix.lower() in CODE:
            paths += [each for each in _named_by(named, neighbours) if each not in paths]
    return _read_whole({each.name: each for each in paths}, path.name)


def _read_whole(paths: dict[str, Path], main: str = "") -> Entry:
    contents = read_submission(paths)
    program = Program(contents, main or _main_file(contents))
    return Entry(paths, program.main, _digest(program))


def _read_alone(path: Path) -> Program:
    return Program(read_submission({path.name: path}), path.name)


def _is_an_export(path: Path, notebooks: set[str]) -> bool:
    return path.suffix.lower() == ".py" and path.stem in notebooks and _holds_an_attempt(path)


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
            if is_code and _defines_agent(_read_alone(file)):
                return True
    return False


def _may_be_an_entry(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (*CODE, ".zip")


def _short_name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _named_by(path: Path, neighbours: list[Path]) -> list[Path]:
    code = "\n".join(_read_alone(path).cells())
    import_lines = re.findall(r"(?m)^\s*(?:from +\w+|import +[\w, ]+)", code)
    imported = set(re.findall(r"\w+", " ".join(import_lines)))

    def is_named(other: Path) -> bool:
        if other.is_dir():
            # A word in quotes, such as "max", may name a folder of data, but not one with code.
            has_code = any(each.suffix.lower() in CODE for each in other.rglob("*"))
            end = "/" if has_code else """["'/]"""
            is_in_a_path = re.search(rf"""["'](\./)?{re.escape(other.name)}{end}""", code)
            return other.name != "ttt" and (other.name in imported or bool(is_in_a_path))
        if other.suffix == ".py":
            return other.stem in imported
        is_its_own = other.stem == path.stem and "__file__" in code
        return not _may_be_an_entry(other) and (other.name in code or is_its_own)

    named = [other for other in neighbours if other != path and is_named(other)]
    return [other for other in named if not _holds_an_attempt(other)]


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
    found = [name for name in found if name.count("/") == top_depth]
    found.sort(key=lambda name: (name.lower().endswith(".py"), name))
    stems = {plain(str(PurePosixPath(name).with_suffix(""))) for name in found}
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
