"""Sending agents and games to other processes, wherever they were defined."""

import functools
import io
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # A notebook's function under functools.cache would be sent by name alone, and not found.
        if hasattr(value, "cache_parameters") and not isinstance(value, type):
            module = sys.modules.get(value.__module__)
            named = getattr(module, value.__qualname__, None) is value
            if value.__module__ == "__main__" or not named:
                return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):  # in Python 3.11 it holds a lock
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return functools.lru_cache(**settings)(function)


def dumps(value: Any) -> bytes:
    """Pickle anything that a notebook's cells can define."""
    _Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()
