"""Results as HTML tables. Every value is escaped, so a name stays a name."""

import base64
from collections.abc import Iterable, Mapping
from html import escape
from numbers import Integral, Real
from typing import Any

from ttt.games.records import UNFINISHED
from ttt.games.state import DRAW, O, X, has_board, listed
from ttt.intervals import interval, written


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


def table(rows: Mapping[Any, Mapping[Any, Any]], *, corner: str = "") -> Table:
    """A table from {row: {column: value}}. A match, or (share, low, high), shows its interval."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    body = [[_cell(name), *(_cell(row.get(c, "")) for c in columns)] for name, row in rows.items()]
    return Table([[corner, *map(_cell, columns)], *body])


def _cell(value: Any) -> str:
    if hasattr(value, "interval"):
        return written(value.score, *value.interval)
    if isinstance(value, tuple) and len(value) == 3 and all(isinstance(n, Real) for n in value):
        if 0 <= value[1] < value[2] <= 1 and 0 <= value[0] <= 1:
            return written(*value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < 1e300:
        return f"{float(value):,.0f}" if abs(float(value)) >= 1000 else f"{float(value):.4g}"
    return str(value)


def outcomes(winners: Any, lengths: Any) -> Table:
    rows = {}
    for name, side in {"X wins": X, "O wins": O, "draw": DRAW, "unfinished": UNFINISHED}.items():
        if (which := winners == side).any() or (side != UNFINISHED and len(winners)):
            rows[name] = {
                "games": which.sum(),
                "share (95% interval)": (which.mean(), *interval(which)),
                "mean length": f"{lengths[which].mean():.2f}" if which.any() else "",
            }
    return table(rows)


def _forfeits(matches: Iterable[Any], most: float) -> str:
    """Each distinct reason, with how often it was given."""
    games: dict[tuple[str, str, str], list[int]] = {}
    for match in matches:
        for each in match.forfeits:
            other = match.names[match.names[0] == each.agent]
            games.setdefault((each.agent, other, each.reason), []).append(each.game)
    rows = [[*key, ", ".join(map(str, numbers))] for key, numbers in sorted(games.items())]
    if len(rows) > most:
        rows[int(most) :] = [["…", "", f"and {len(rows) - most} more", ""]]
    head = ["forfeited by", "against", "reason", "games"]
    return Table([head, *rows])._repr_html_() if rows else ""


def match_html(match: Any) -> str:
    row = {"against": match.names[1], "won": match.wins, "drawn": match.draws, "lost": match.losses}
    summary = table({match.names[0]: row | {"score (95% interval)": match}})
    return summary._repr_html_() + _forfeits([match], 10)


def tournament_html(result: Any, most_forfeits: float = 10) -> str:
    """The standings, and beside them the cross-table: each row's score against each column."""
    rows = {}
    for name, score in result.scores.items():
        against = {
            f"v {other}": f"{result.matches[name, other].score:.0%}" if other != name else "–"
            for other in result.scores
        }
        rows[name] = {"score (95% interval)": (score, *result.intervals[name]), **against}
    once = [match for (a, b), match in result.matches.items() if a < b]
    return table(rows)._repr_html_() + _forfeits(once, most_forfeits)


def image_html(picture: Any, description: str) -> str:
    data, about = picture._repr_png_()
    source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return f'<img src="{source}" width="{about["width"]}" alt="{escape(description)}">'


def audit_html(report: Any) -> str:
    from ttt.views.pictures import film, side_name

    count = len(report.mistakes)
    html = f"<p><b>{count:,} blunder{'s' * (count != 1)}</b> in {report.positions:,} positions."
    if report.game is None:
        return html + " Its own play never leads it to one." * bool(count) + "</p>"
    game, side = report.game, side_name(report.game.start, report.side)
    plies = enumerate(zip(game.states, game.moves), 1)
    ply, move = next(
        (ply, move)
        for ply, (state, move) in plies
        if state.player == report.side and move in report.mistakes.get(state, ())
    )
    ending = "draws a game that it could have won" if game.winner == DRAW else "loses"
    story = f"Playing {side}, it errs at move {ply} ({listed([move])}) and {ending}: {game}"
    drawn = image_html(film(game.states), str(game)) if has_board(game.start) else ""
    return f"{html} {escape(story)}</p>{drawn}"
