"""A game of one's own from a file, as in `--game FILE.py:Name`."""

import hashlib
import importlib.util
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ttt import files
from ttt.core.state import State
from ttt.games.declaration import require_state

MEGABYTES = 5
_SOURCE = "__game_source__"  # the attribute in which a loaded module keeps its `GameSource`
_loading = threading.RLock()  # a Dask worker has threads, and none may see a file half run


@dataclass(frozen=True)
class GameSource:
    """A game's file. It is sent to workers whole, since they may not see the original."""

    module_name: str
    path: str
    text: str

    def module(self) -> ModuleType:
        """Run the file, once. An agent's own `import` of it then finds the very same classes."""
        module = sys.modules.get(self.module_name)
        if module is not None and getattr(module, _SOURCE, None) == self:
            return module
        module = ModuleType(self.module_name)
        module.__file__ = self.path
        setattr(module, _SOURCE, self)
        sys.modules[self.module_name] = module
        try:
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[self.module_name]
            raise
        return module

    def find(self, qualified_name: str) -> object:
        with _loading:
            found: object = self.module()
        for name in qualified_name.split("."):
            found = getattr(found, name, None)
        return found


def source_of(thing: object) -> GameSource | None:
    """The game's file in which a class or function was defined, if it was."""
    module = sys.modules.get(getattr(thing, "__module__", None) or "")
    source = getattr(module, "__dict__", {}).get(_SOURCE)
    return source if isinstance(source, GameSource) else None


def load_game(file_and_name: str) -> tuple[State, str]:
    """`Name()` from FILE.py:Name, and some text that changes whenever the file or name does."""
    file, _, name = (part.strip() for part in file_and_name.rpartition(":"))
    if not file.lower().endswith(".py") or not name.removesuffix("()").isidentifier():
        raise ValueError(
            f"a game of your own is given as FILE.py:Name, as in nim.py:Nim, not {file_and_name}"
        )
    name = name.removesuffix("()")
    source = _read(Path(file).expanduser().resolve())
    try:
        module = source.module()
    except (Exception, SystemExit) as error:
        raise ValueError(f"{file} did not run: {type(error).__name__}: {error}") from None

    make = getattr(module, name, None)
    if not callable(make):
        defined = [
            each.__name__
            for each in vars(module).values()
            if isinstance(each, type) and issubclass(each, State) and source_of(each)
        ]
        games = f"its games are {', '.join(defined)}" if defined else "it has no ttt.State in it"
        raise ValueError(f"{file} has no class or function called {name}; {games}")
    try:
        start = make()
        require_state(start)
    except Exception as error:
        raise ValueError(f"{name}() must give the starting state, but: {error}") from None
    return start, f"{name} in {hashlib.sha256(source.text.encode()).hexdigest()}"


def _read(path: Path) -> GameSource:
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path}")
    try:
        text = importlib.util.decode_source(files.read(path, MEGABYTES))
    except (SyntaxError, UnicodeError, LookupError):
        raise ValueError(f"{path} is not UTF-8 text; save it as that") from None
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it

    # It takes its file's name, as if imported, unless that would hide another module.
    name = path.stem
    other = sys.modules.get(name)
    is_taken = name in sys.stdlib_module_names or (other and not hasattr(other, _SOURCE))
    return GameSource(f"game_{name}" if is_taken else name, str(path), text)
