"""Sets of squares that outgrow 64 bits: tic-tac-toe from 8×8 to 19×19.

LLVM has integers of any length. This teaches Numba one of 384 bits, so that the same rules
compile for the large boards.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import ConcreteTemplate, infer_global, signature
from numba.extending import NativeValue, lower_builtin, models, register_model, typeof_impl, unbox

WIDE_BITS = 384


class Wide(int):
    """An int that reaches compiled code with all its bits."""

    def raw(self) -> bytes:
        return self.to_bytes(WIDE_BITS // 8, "little")


class WideType(types.Type):
    pass


wide = WideType("wide")
typeof_impl.register(Wide)(lambda value, context: wide)


@register_model(WideType)
class WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.IntType(WIDE_BITS))


@unbox(WideType)
def _unbox(numba_type: Any, value: Any, c: Any) -> NativeValue:
    raw = c.pyapi.call_method(value, "raw")
    start = c.pyapi.bytes_as_string(raw)
    bits = c.builder.load(c.builder.bitcast(start, ir.IntType(WIDE_BITS).as_pointer()), align=1)
    c.pyapi.decref(raw)
    return NativeValue(bits)


def _teach(operators: list[Any], typed: Any, emit: Any) -> None:
    for each in operators:
        infer_global(each)(type("Template", (ConcreteTemplate,), {"key": each, "cases": [typed]}))
        lower_builtin(each, *typed.args)(lambda context, builder, _, args: emit(builder, *args))


def _widen(builder: Any, places: Any) -> Any:
    return builder.zext(places, ir.IntType(WIDE_BITS))


_pair, _shift = signature(wide, wide, wide), signature(wide, wide, types.int64)
_test = signature(types.boolean, wide)
_teach([operator.and_, operator.iand], _pair, ir.IRBuilder.and_)
_teach([operator.or_, operator.ior], _pair, ir.IRBuilder.or_)
_teach([operator.xor, operator.ixor], _pair, ir.IRBuilder.xor)
_teach([operator.invert], signature(wide, wide), ir.IRBuilder.not_)
_teach([operator.lshift], _shift, lambda builder, bits, n: builder.shl(bits, _widen(builder, n)))
_teach([operator.rshift], _shift, lambda builder, bits, n: builder.lshr(bits, _widen(builder, n)))
_teach([bool], _test, lambda builder, bits: builder.icmp_unsigned("!=", bits, bits.type(0)))
_teach(
    [operator.not_], _test, lambda builder, bits: builder.icmp_unsigned("==", bits, bits.type(0))
)
