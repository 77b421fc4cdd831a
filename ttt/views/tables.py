"""Tables, as HTML and as text."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Protocol, TypeVar, runtime_checkable

from ttt.formats.moves import with_interval
from ttt.views.pictures import macros

RowName = TypeVar("RowName", bound=Hashable)
ColumnName = TypeVar("ColumnName", bound=Hashable)


@runtime_checkable
class Scored(Protocol):
    """Such as a match."""

    @property
    def score(self) -> float: ...

    @property
    def interval(self) -> tuple[float, float]: ...


@dataclass(repr=False)
class TextTable:
    rows: list[list[str]]  # the first has the headings

    def _repr_html_(self) -> str:
        return str(macros("reports.html").table(self.rows))

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in self.rows)


def table(rows: Mapping[RowName, Mapping[ColumnName, object]], *, corner: str = "") -> TextTable:
    """A table from {row: {column: value}}. A match, or (share, low, high), shows its interval."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    body = [[_cell(name), *(_cell(row.get(c, "")) for c in columns)] for name, row in rows.items()]
    return TextTable([[corner, *map(_cell, columns)], *body])


def _cell(value: object) -> str:
    if isinstance(value, Scored):
        return with_interval(value.score, *value.interval)
    if isinstance(value, tuple) and len(value) == 3 and all(isinstance(n, Real) for n in value):
        if 0 <= value[1] < value[2] <= 1 and 0 <= value[0] <= 1:
            return with_interval(*value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < 1e300:
        return f"{float(value):,.0f}" if abs(float(value)) >= 1000 else f"{float(value):.4g}"
    return str(value)
