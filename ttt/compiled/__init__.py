"""Compiled twins of the algorithms in `ttt.core`, each written once for all the built-in games.

There is one way in: `twin_of(state, heuristic)`. It gives a `Twin`, whose methods are the
algorithms, or None if the plain ones must do. docs/architecture.md says how to write a kernel.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ttt import clock
from ttt.compiled.evaluators import NetworkHeuristic
from ttt.core.state import Heuristic, State
from ttt.games.heuristics import FeatureHeuristic, zero
from ttt.games.registry import is_built_in
from ttt.interrupts import uninterrupted

if TYPE_CHECKING:
    from ttt.compiled.twin import Twin


def twin_of(state: State, heuristic: Heuristic = zero) -> "Twin | None":
    """The compiled algorithms for this position, if both its game and the heuristic compile."""
    if is_built_in(state) and isinstance(heuristic, FeatureHeuristic | NetworkHeuristic):
        return _twin_class().of(state, heuristic)
    return None


def cache_folder() -> Path:
    """Where compiled code is kept. Ask before being confined, which leaves it read-only."""
    _twin_class()
    from ttt.compiled.bridge import cache as on_disk

    return on_disk.cache_folder()


@cache
def _twin_class() -> "type[Twin]":
    """Numba takes most of a second to import, so that waits until now, and is off the clock."""
    with clock.paused(), uninterrupted():
        from ttt.compiled.twin import Twin
    return Twin
