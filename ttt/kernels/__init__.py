"""Compiled twins of the plain algorithms, each written once for all the built-in games.

Numba takes most of a second to import, so nothing here is loaded until an agent asks for it.
"""

from functools import cache
from importlib import import_module
from typing import Any

from ttt import clock


@cache
def load(name: str) -> Any:
    """One of this package's modules, imported off the clock."""
    clock.pause()
    try:
        return import_module(f"ttt.kernels.{name}")
    finally:
        clock.resume()
