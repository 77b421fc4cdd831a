"""How the games' rules reach Numba: `@kernel`, the methods of positions, and machine operations."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, event
from numba.extending import intrinsic, lower_builtin, overload, overload_method, type_callable
from numba.np.unsafe.ndarray import to_fixed_tuple

from ttt import clock
from ttt.games import bits, isolation, othello, tictactoe
from ttt.games.grid import GridState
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


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, once for each game, and keep the result on disk."""
    function.__qualname__ += f"_{_DIGEST}"
    options = OPTIONS | {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return njit(function, cache=True, **options)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return njit(function, **options)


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


class Judge(Protocol):
    """A heuristic in the form that kernels take."""

    def judge(self, position: bits.Position, for_mover: bool) -> float: ...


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


for _name, _model in (vars(bits.Position) | vars(Judge)).items():
    if not _name.startswith("_"):
        _method(_name, _model)
for _rule in bits.RULES:
    inline(_rule)
for _table in bits.TABLES:
    _lookup(_table)


I64 = ir.IntType(64)


def _instruction(function: Callable[..., int], typer: Any, emit: Callable[..., Any]) -> None:
    """Compile each call of `function` to what `emit` writes. `typer` gives the result's type."""
    type_callable(function)(lambda context: typer)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = emit(builder, *args)
        return builder.trunc(result, context.get_value_type(signature.return_type))


def word(squares: int, index: int) -> int:
    """Bits 64 × index and up of a set, as a 64-bit integer."""
    return squares >> 64 * index & (1 << 64) - 1


_instruction(bits.count, lambda n: types.int64, lambda b, n: b.ctpop(n))
_instruction(bits.lowest, lambda n: types.int64, lambda b, n: b.cttz(n, cgutils.false_bit))
_instruction(
    bits.highest,
    lambda n: types.int64,
    lambda b, n: b.sub(n.type(n.type.width - 1), b.ctlz(n, cgutils.false_bit)),
)
_instruction(
    bits.bit,
    lambda square, like: like,
    lambda b, square, like: b.shl(like.type(1), b.zext(square, like.type)),
)
_instruction(
    word,
    lambda squares, index: types.int64,
    lambda b, n, index: b.lshr(n, b.zext(b.mul(index, I64(64)), n.type)),
)


@intrinsic
def deposit(_: Any, value: Any, mask: Any) -> Any:
    """The low bits of `value`, spread over the set bits of `mask`. Needs x86's BMI2."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        shape = ir.FunctionType(I64, [I64, I64])
        pdep = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, args)

    return types.int64(types.int64, types.int64), generate


@intrinsic
def heartbeat(_: Any) -> Any:
    """Ask Python for `clock.now()`. That also lets it raise a pending KeyboardInterrupt."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        name = context.insert_const_string(builder.module, clock.__name__)
        loaded = ir.FunctionType(python.pyobj, [python.cstring])
        lookup = cgutils.get_or_insert_function(builder.module, loaded, "PyImport_AddModule")
        answer = python.call_method(builder.call(lookup, [name]), "now")
        with builder.if_then(cgutils.is_null(builder, answer), likely=False):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        seconds = python.float_as_double(answer)
        python.decref(answer)
        python.gil_release(lock)
        return seconds

    return types.float64(), generate
