"""Checks on numeric arguments, so that every refusal reads the same."""

import math
from numbers import Integral, Real

from ttt.imports import optional_import


def whole(name: str, value: object, low: int, high: float = math.inf) -> int:
    """`value` as an int, provided that it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"{low} or more" if high == math.inf else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be a whole number, {span}, not {value!r}")
    return int(value)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a float, provided that it is finite and from `low` to `high`."""
    try:
        as_float = float(value) if isinstance(value, Real) else math.nan
    except OverflowError:
        as_float = math.inf
    if isinstance(value, bool) or not math.isfinite(as_float):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if not low <= as_float <= high:
        span = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {span}, not {value!r}")
    return as_float


def time_limit(seconds: object) -> float:
    """A `seconds=` argument as a float, which is infinite where there is no limit."""
    if seconds is None:
        return math.inf
    limit = number("seconds", seconds)
    if limit <= 0:
        raise ValueError(f"seconds must be above 0, not {seconds!r}")
    return limit


def require_memory(games: int, bytes_each: int) -> None:
    """Refuse a count of games that would take over half of the free memory."""
    psutil = optional_import("psutil")
    free = psutil.virtual_memory().available if psutil else 2 * 10**9
    room = free // 2 // bytes_each
    if games > room:
        raise ValueError(f"{games:,} games would not fit in memory; there is room for {room:,}")
