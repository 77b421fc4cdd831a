"""Tables, as HTML and as text. Every value is escaped, so a name stays a name."""

from collections.abc import Hashable, Mapping
from html import escape
from numbers import Integral, Real
from typing import Protocol, TypeVar, runtime_checkable

from ttt.formats.scores import with_interval

RowName = TypeVar("RowName", bound=Hashable)
ColumnName = TypeVar("ColumnName", bound=Hashable)


@runtime_checkable
class Scored(Protocol):
    """Such as a match."""

    @property
    def score(self) -> float: ...

    @property
    def interval(self) -> tuple[float, float]: ...


class Table:
    def __init__(self, rows: list[list[str]]) -> None:
        self._rows = rows

    def _repr_html_(self) -> str:
        head, *body = self._rows
        lines = ["".join(f'<th scope="col">{escape(cell)}</th>' for cell in head)]
        for first, *rest in body:
            cells = "".join(f"<td>{escape(cell)}</td>" for cell in rest)
            lines.append(f'<th scope="row">{escape(first)}</th>{cells}')
        head_row, *rows = (f"<tr>{line}</tr>" for line in lines)
        return f"<table><thead>{head_row}</thead><tbody>{''.join(rows)}</tbody></table>"

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self._rows)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in self._rows)


def table(rows: Mapping[RowName, Mapping[ColumnName, object]], *, corner: str = "") -> Table:
    """A table from {row: {column: value}}. A match, or (share, low, high), shows its interval."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    body = [[_cell(name), *(_cell(row.get(c, "")) for c in columns)] for name, row in rows.items()]
    return Table([[corner, *map(_cell, columns)], *body])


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
