"""How the games' rules reach Numba: the decorators for kernels, and the methods of positions."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import binding
from numba import cfunc, njit, types
from numba.core import event
from numba.core.registry import cpu_target
from numba.extending import overload, overload_method
from numba.np.unsafe.ndarray import to_fixed_tuple

from ttt import clock
from ttt.games import bits, isolation, othello, tictactoe
from ttt.games.grid import GridState
from ttt.kernels import machine  # noqa: F401 (it teaches Numba the functions of `bits`)
from ttt.kernels.judges import Judge
from ttt.kernels.wide import Wide

# Kernels never allocate: Python hands them their arrays. So they can do without Numba's reference
# counts (`_nrt`), which would otherwise cost more than a node of the search.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
INLINED = OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

# Numba's cache notices an edit only in the kernel's own file, so each kernel's name carries a
# digest of every file that can be compiled into it.
_SOURCES = [Path(str(module.__file__)) for module in (bits, isolation, othello, tictactoe)]
_SOURCES += sorted(Path(__file__).parent.glob("*.py"))
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:10]


def _cached(jit: Callable[..., Any], function: Callable[..., Any], **options: Any) -> Any:
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return jit(cache=True, **OPTIONS, **options)(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return jit(**OPTIONS, **options)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """For Python to call. It compiles on first use, once for each game, and is kept on disk."""
    return _cached(njit, function, nogil=True, no_cfunc_wrapper=True)


def apart(*parameters: Any) -> Callable[[Callable[..., float]], Any]:
    """Compile a large function once for all the kernels, and not again inside each of them.

    They call it by name, as they would a C function, with an integer for each pointer. So `link`
    it before they run.
    """

    def declare(function: Callable[..., float]) -> Any:
        as_called = types.float64(*[types.int64] * len(parameters))
        name = types.ExternalFunction(f"ttt_{function.__name__}", as_called)
        name.function, name.jit = function, functools.partial(cfunc, types.float64(*parameters))
        return name

    return declare


@functools.cache
def link(name: Any) -> Any:
    compiled = _cached(name.jit, name.function)
    binding.add_symbol(name.symbol, compiled.address)
    return compiled  # which the cache keeps alive


def recursive(function: Callable[..., Any]) -> Any:
    """Let kernels call a function that calls itself. No call of it may pass a literal.

    Numba would compile a second version for that literal, which its cache does not restore.
    """
    return njit(function, **INLINED | {"forceinline": False})


def inline(function: bits.F, **options: Any) -> bits.F:
    """Let kernels call a plain function."""
    choose = functools.wraps(function)(lambda *args: function)
    overload(function, jit_options=INLINED | options, strict=False)(choose)
    return function


def packed(state: GridState[Any]) -> Any:
    """A state's position, with its integers in the form that compiled code takes."""
    position = state._position
    if state._grid.area >> 64:
        own, opp, empty, *rest = position
        return type(position)(Wide(own), Wide(opp), Wide(empty), *rest)
    if max(position) >> 63:
        return position._make([n - (1 << 64) if n >= 1 << 63 else n for n in position])
    return position


class _Stopwatch(event.Listener):
    def on_start(self, _: Any) -> None:
        clock.pause()

    def on_end(self, _: Any) -> None:
        clock.resume()


event.register("numba:compiler_lock", _Stopwatch())


# `position.play(square)` compiles to the method that Python would have called. Dispatching on the
# tuple's class like this is cached between runs, where passing a function as an argument is not.


def _method(name: str, model: Callable[..., Any]) -> None:
    def find(self: Any, *args: Any) -> Any:
        ours = self.instance_class.__module__.startswith("ttt.")
        return getattr(self.instance_class, name, None) if ours else None

    find.__signature__ = inspect.signature(model)  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, jit_options=INLINED, strict=False)(find)


def _lookup(function: Callable[[int], tuple[int, ...]]) -> None:
    rows = np.array([function(square) for square in range(64)], np.uint64).view(np.int64)
    length = rows.shape[1]
    overload(function, jit_options=INLINED)(
        lambda square: lambda square: to_fixed_tuple(rows[square & 63], length)
    )


# Numba's own rules go first, so that a field of someone else's tuple is not taken for one of our
# methods. This also finishes Numba's imports now, while the stop button is held off.
cpu_target.target_context.refresh()
cpu_target.typing_context.refresh()
for _name, _model in (vars(bits.Position) | vars(Judge)).items():
    if inspect.isfunction(_model) and not _name.startswith("_"):
        _method(_name, _model)
for _rule in bits.RULES:
    inline(_rule)
for _table in bits.TABLES:
    _lookup(_table)
