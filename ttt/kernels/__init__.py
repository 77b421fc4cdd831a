"""Compiled twins of the plain algorithms, each written once for all the built-in games.

Numba takes most of a second to import, so what needs it is loaded only when an agent asks.
"""

from functools import cache
from importlib import import_module
from typing import Any

from ttt import clock
from ttt.interrupts import uninterrupted


@cache
def load(name: str) -> Any:
    """One of this package's modules, imported off the clock."""
    clock.pause()
    try:
        with uninterrupted():
            return import_module(f"ttt.kernels.{name}")
    finally:
        clock.resume()
