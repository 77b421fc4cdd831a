"""How the games' own rules reach a kernel: their values, their methods and their functions."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

import numpy as np
from numba import types
from numba.core.registry import cpu_target
from numba.extending import overload, overload_method
from numba.np.unsafe.ndarray import to_fixed_tuple

from ttt.compiled.bridge import instructions  # noqa: F401 (it teaches Numba `count` and the rest)
from ttt.compiled.bridge.decorators import INLINED, inline
from ttt.compiled.bridge.instructions import Wide
from ttt.games import bitboards
from ttt.games.base import BitboardGame
from ttt.games.bitboards import Bitboard, SquareSet, SquareTable
from ttt.games.heuristics import Evaluator


def packed(state: BitboardGame) -> Bitboard:
    """A state's bitboard, with its integers in the form that compiled code takes."""
    bitboard: Any = state.bitboard
    if state.grid.is_wide:
        sets = _set_fields(type(bitboard))  # type: ignore[arg-type]
        return bitboard._replace(**{name: Wide(getattr(bitboard, name)) for name in sets})
    if max(bitboard) >> 63:  # compiled integers are signed
        return bitboard._make([n - (1 << 64) if n >= 1 << 63 else n for n in bitboard])
    return bitboard


@cache
def _set_fields(kind: type) -> list[str]:
    hints = get_type_hints(kind, include_extras=True)
    return [name for name, hint in hints.items() if hint == SquareSet]


def _teach_method(name: str, model: Callable[..., object]) -> None:
    """`position.play(square)` compiles to the method that Python would have called.

    Choosing by the tuple's class like this can be cached, where passing a function cannot.
    """

    def find(self: Any, *argument_types: Any) -> Any:
        is_ours = self.instance_class.__module__.startswith("ttt.")
        return getattr(self.instance_class, name, None) if is_ours else None

    find.__signature__ = inspect.signature(model)  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, jit_options=INLINED, strict=False)(find)


def _teach_table(function: SquareTable) -> None:
    rows = np.array([function(square) for square in range(64)], np.uint64).view(np.int64)
    length = rows.shape[1]

    def look_up(square):  # type: ignore[no-untyped-def]
        return to_fixed_tuple(rows[square & 63], length)

    look_up.__qualname__ += f"_{function.__name__}"  # so that no two tables' code shares a name
    overload(function, jit_options=INLINED)(lambda square: look_up)


# Numba's own rules go first, so that a field of someone else's tuple is not taken for one of our
# methods. This also finishes Numba's imports now, while the stop button is held off.
cpu_target.target_context.refresh()
cpu_target.typing_context.refresh()
for _name, _model in (vars(Bitboard) | vars(Evaluator)).items():
    if inspect.isfunction(_model) and not _name.startswith("_"):
        _teach_method(_name, _model)
for _rule in bitboards.RULES:
    inline(_rule)
for _table in bitboards.TABLES:
    _teach_table(_table)
