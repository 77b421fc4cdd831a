"""Students' agents, read from .py files and from their exercise notebooks."""

import hashlib
import importlib.util
import sys
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ttt import files
from ttt.classroom.extract import agent_source

MEGABYTES = 50  # a notebook with many pictures is a few


@dataclass(frozen=True)
class Entry:
    """An agent's source. Unpickling it runs that source, so it runs in workers and nowhere else."""

    source: str
    filename: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode(errors="replace")).hexdigest()

    def __reduce__(self) -> Any:
        return _load, (self.source, self.filename)

    def __call__(self, state: Any) -> Any:
        raise RuntimeError("a student's agent runs only in a worker")


def _load(source: str, filename: str) -> Any:
    module = types.ModuleType(f"student_{len(sys.modules)}")
    module.__file__ = filename
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, Path(filename).name, "exec", dont_inherit=True), vars(module))
    if not callable(agent := getattr(module, "agent", None)):
        raise ValueError("it does not define agent(state)")
    return agent


def read_folder(folder: Path) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entries by name, and for each file that cannot be one, the reason."""
    if not folder.is_dir():
        raise FileNotFoundError(f"{folder} is not a folder")
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    stems = [path.stem for path in paths if path.suffix.lower() in (".py", ".ipynb")]
    entries, problems = {}, {}
    for path in paths:
        entry = path.is_file() and path.suffix.lower() in (".py", ".ipynb")
        name = (
            path.stem if entry and stems.count(path.stem) == 1 else path.name + "/" * path.is_dir()
        )
        name = name.encode("utf-8", "replace").decode()  # a file's name need not be valid text
        try:
            if not entry:
                raise ValueError("it is not a .py file or a notebook")
            data = files.read(path, MEGABYTES)
            script = path.suffix.lower() == ".py"
            source = _decoded(data) if script else agent_source(data)
            entries[name] = Entry(source, str(path.resolve()))
        except Exception as error:  # Python's parser has many ways to give up
            problems[name] = str(error) or f"it cannot be read ({type(error).__name__})"
    return entries, problems


def _decoded(data: bytes) -> str:
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        raise ValueError("it is not UTF-8 text; save it as that") from None
