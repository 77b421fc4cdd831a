"""Compiled code on disk. A cache may save time, but must never change an answer or stop a run.

Numba's own keeps an index of numbered files. Two processes can give one number to different code,
and a damaged file or a failed write raises an error. Here each version of a kernel is one file,
named by a hash of all that it depends on, checked when it is read, and replaced in one step.
"""

import hashlib
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from ttt import files
from ttt.agents import backend
from ttt.core import minimax
from ttt.games import bitboards, heuristics

CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def source_digest() -> str:
    """A hash of every file that can be compiled into a kernel. Numba looks only at the kernel's."""
    modules = {each.__module__ for each in [*bitboards.BITBOARDS, *bitboards.RULES]}
    modules |= {bitboards.__name__, heuristics.__name__, minimax.__name__, backend.__name__}
    paths = {Path(str(sys.modules[name].__file__)) for name in modules}
    paths.update(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()


@cache
def cache_folder() -> Path:
    """Numba chooses one that it can write to. Once confined, a process can still read it."""
    return Path(caching.FunctionCache(_checksum).cache_path)


class _Files:
    """Takes the place of Numba's `IndexDataCacheFile`."""

    def __init__(self, folder: Path, kernel: str) -> None:
        self._folder, self._kernel = folder, kernel

    def _name(self, key: object) -> str:
        """The key holds the arguments' types, and the kind of processor."""
        everything = repr((key, source_digest(), numba.__version__, sys.version))
        return f"{self._kernel}.{hashlib.sha256(everything.encode()).hexdigest()[:24]}.nbc"

    def save(self, key: object, code: object) -> None:
        name, data = self._name(key), serialize.dumps(code)
        files.write(self._folder / name, _checksum(name, data) + data)

    def load(self, key: object) -> object:
        name = self._name(key)
        saved = (self._folder / name).read_bytes()
        checksum, data = saved[:CHECKSUM_BYTES], saved[CHECKSUM_BYTES:]
        return pickle.loads(data) if checksum == _checksum(name, data) else None


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


class _Cache(caching.FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _Files(cache_folder(), self._impl.filename_base)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # whatever is wrong, compiling afresh puts it right
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # the disk may be full, or read-only
            super().save_overload(signature, compiled)


def keep_on_disk(compiler: Any, function: Any) -> None:
    """Give the cache to a dispatcher or a C function, unless there is no folder to write to."""
    with suppress(RuntimeError, OSError):
        compiler._cache = _Cache(function)
