"""What kernels need that Numba lacks: the processor's bit operations, and a call to the clock."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from ttt import clock
from ttt.games import bits
from ttt.kernels.wide import BITS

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


def words(like: int) -> int:
    """How many words a set of that kind has in compiled code."""
    return BITS // 64 if like >> 64 else 1


_instruction(words, lambda n: types.int64, lambda b, n: I64(n.type.width // 64))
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
